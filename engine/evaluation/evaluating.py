"""Training and testing a method on the splits of a scheme."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from engine.core import parameters
from engine.core.arrays import Array, Integers
from engine.core.column import UNSEEN, Column
from engine.core.errors import InputError
from engine.core.matching import match_column
from engine.core.messages import Message
from engine.core.pipeline import without_repeats
from engine.core.predictor import MOST_CLASSES, Predictor, one_class_error
from engine.core.registry import read_method, split_spec
from engine.core.settings import Settings
from engine.core.table import Table
from engine.evaluation.result import Plan, Result
from engine.evaluation.schemes import (
    SCHEMES,
    Bootstrap,
    Scheme,
    SeparateFile,
    Split,
    Training,
    evenly_spaced,
)
from engine.evaluation.scores import ClassScores, NumberScores, Scores, weighted_mean

MOST_PROBABILITIES = 30_000_000


def evaluate(
    model: Any,
    table: Table,
    scheme: str | Scheme | None = None,
    *,
    seed: int = 1,
    test: Table | None = None,
    **scheme_parameters: Any,
) -> Result:
    """How well a method or Pipeline predicts: by stratified 10-fold, or on `test` if it is given.

    Only fresh copies of the method are trained, each on the training rows of one split. A method
    whose settings were made from the table's rows gets the scheme `training`, unless it has `test`.

    >>> import engine
    >>> table = Table([Column.of_labels("play", ["yes"] * 9 + ["no"] * 3)], "play")
    >>> result = evaluate(engine.create("zero_r"), table, k=3)
    >>> result.accuracy, result.confusion.tolist()
    (0.75, [[9, 0], [3, 0]])
    """
    method = read_method("model", model, ("classification", "regression"))
    assert isinstance(method, Predictor)
    if not isinstance(table, Table):
        raise InputError(Message("evaluation.errors.not_a_table"))
    scheme = read_scheme(scheme or ("kfold" if test is None else "test_file"), **scheme_parameters)
    plan = plan_test(method, table, scheme, parameters.seed().read("seed", seed), test)
    return run(method.clone(), plan)


def plan_test(
    method: Predictor, table: Table, scheme: Scheme, seed: int, test: Table | None
) -> Plan:
    if isinstance(scheme, SeparateFile) != (test is not None):
        key = "evaluation.errors." + ("no_test_file" if test is None else "unused_test_file")
        raise InputError(Message(key), "file")
    if test is None and has_seen_rows(method):
        scheme = Training(costs=scheme.get_params()["costs"])

    scored = _usable(table, method.typed_target(table))
    usable = without_repeats(method, scored) if test is None else scored
    target = usable.target_column
    if not target.is_number and (target.values == target.values[0]).all():
        raise one_class_error(target)
    splits = scheme.splits(usable, seed)
    tested = usable
    if test is not None:
        tested = _usable(test, _test_target(test, target))
        splits = [Split(splits[0].train, np.arange(len(tested)))]
    skipped = len(table) - len(scored) if test is None else len(test) - len(tested)
    return Plan(scheme, seed, usable, tested, splits, skipped, len(scored) - len(usable))


def has_seen_rows(part: Any) -> bool:
    """Whether a method, or any method inside it, says that it was made from the data's rows."""
    if not isinstance(part, Settings):
        return isinstance(part, tuple) and any(map(has_seen_rows, part))
    values = part.get_params(deep=False)
    return values.get("has_seen_rows") or any(map(has_seen_rows, values.values()))


def read_scheme(scheme: Any, **changes: Any) -> Scheme:
    """A scheme from itself, its id or its spec."""
    if isinstance(scheme, Scheme):
        return scheme.clone(**changes)
    scheme_id, values = split_spec("scheme", scheme)
    if scheme_id not in SCHEMES:
        raise parameters.invalid("scheme", "choice", scheme_id, options=list(SCHEMES))
    return SCHEMES[scheme_id](**values | changes)


class Outcome(NamedTuple):
    """What the model of one split says of its test rows, and how it does on its own rows."""

    predicted: Array
    beside: Array
    resubstitution: dict[str, float]


def run(
    method: Predictor, plan: Plan, on_training: int = 0, outcomes: Sequence[Outcome] = ()
) -> Result:
    """Each model is also scored on up to `on_training` of the rows that it learned from.

    `outcomes` are those of all the splits, if they have been found elsewhere.
    """
    labels, prices = plan.tested.target_column.labels, plan.prices()
    if len(plan.rows) * len(labels) > MOST_PROBABILITIES:
        raise InputError(
            Message("evaluation.errors.many_predictions", rows=len(plan.rows), count=len(labels))
        )
    if not outcomes:
        samples, asked = zip(*plan.splits, strict=True)
        tested = method.predict_each(plan.table, samples, _questions(plan.tested), asked)
        outcomes = [
            _outcome(model, outputs, plan, split, on_training)
            for (model, outputs), split in zip(tested, plan.splits, strict=True)
        ]
    truth = plan.tested.with_columns([plan.tested.target_column]).take(plan.rows)
    scores = _score(truth, [(each.predicted, each.beside) for each in outcomes], prices)
    resubstitution = [each.resubstitution for each in outcomes if each.resubstitution]
    return Result(method, plan, scores, resubstitution)


def outcome_alone(method: Predictor, plan: Plan, position: int) -> Outcome:
    """The outcome that `run` finds for one split, without the others."""
    model, split = plan.train(method, position), plan.splits[position]
    questions = _questions(plan.tested).take(split.test)
    return _outcome(model, model.raw_predictions(questions), plan, split)


def _questions(table: Table) -> Table:
    """What a model may see of the rows that it is tested on."""
    return table.with_columns(each for each in table.columns if each.name != table.target)


def _outcome(
    model: Predictor, outputs: Array, plan: Plan, split: Split, on_training: int = 0
) -> Outcome:
    answer = _answer(model, outputs, plan.table, split.train)
    if isinstance(plan.scheme, Bootstrap):
        on_training = on_training or len(plan.table)
    if not on_training:
        return Outcome(*answer, {})
    seen = plan.table.take(evenly_spaced(split.train, min(on_training, len(split.train))))
    again = _answer(model, model.raw_predictions(_questions(seen)), plan.table, split.train)
    own = _score(seen, [again], None)
    return Outcome(*answer, {each: own.measure(each) for each in (own.main, own.averaged)})


def _answer(model: Predictor, outputs: Array, table: Table, train: Integers) -> tuple[Array, Array]:
    """The predictions, with their class probabilities or else the mean that they should beat."""
    target = table.target_column
    if target.is_number:
        mean = weighted_mean(target.values[train], table.weights[train])
        return outputs, np.full(len(outputs), mean)
    return model.decide(outputs), outputs


def _score(truth: Table, answers: list[tuple[Array, Array]], prices: Array | None) -> Scores:
    predicted, beside = map(np.concatenate, zip(*answers, strict=True))
    target = truth.target_column
    if target.is_number:
        return NumberScores(target.values, predicted, truth.weights, beside)
    if unseen := len(target.labels) - beside.shape[1]:
        beside = np.pad(beside, ((0, 0), (0, unseen)))
    actual = target.values.astype(np.intp)
    return ClassScores(actual, predicted, truth.weights, beside, target.labels, prices)


def _usable(table: Table, target: Column) -> Table:
    """The rows that can be scored: those with a known target and some weight."""
    if not len(table):
        raise InputError(Message("core.errors.no_rows"))
    if not (np.isfinite(table.weights) & (table.weights >= 0)).all():
        raise InputError(Message("core.errors.bad_weights"))
    usable = table.usable(target)
    if not usable.any():
        raise InputError(Message("core.errors.empty_target", name=target.name), "target")
    table = table.replacing(target).with_target(target.name)
    return table if usable.all() else table.take(usable)


def _test_target(test: Table, trained: Column) -> Column:
    """Coded as in training. A class that training never saw is added, so it counts as a mistake."""
    if trained.name not in test:
        raise InputError(Message("evaluation.errors.no_test_target", name=trained.name), "file")
    given = test[trained.name]
    matched = match_column(given, trained)
    if trained.is_number:
        return matched
    unseen = (given.as_nominal() if given.is_number else given).take(matched.values == UNSEEN)
    labels = (*trained.labels, *dict.fromkeys(unseen.to_list()))
    if len(labels) > MOST_CLASSES or (given.known.any() and not matched.known.any()):
        raise InputError(Message("evaluation.errors.other_classes", name=trained.name), "file")
    return match_column(given, replace(trained, labels=labels))
