"""Preparation steps and a model, fitted together so that no step can see a test row."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, Self

from engine.core import parameters
from engine.core.arrays import Array, Floats, Integers
from engine.core.blocks import Block, Section, Within, rows_grid
from engine.core.errors import InputError
from engine.core.focus import Focus
from engine.core.frames import as_table
from engine.core.messages import Message
from engine.core.method import Method, Task
from engine.core.predictor import Predictor
from engine.core.preparation import Preparation
from engine.core.registry import read_method
from engine.core.table import Table

_ANY_TASK: tuple[Task, ...] = (
    "preparation",
    "classification",
    "regression",
    "clustering",
    "association",
)


def _read_steps(name: str, value: Any) -> tuple[Method, ...]:
    if not isinstance(value, list | tuple) or not value:
        raise parameters.invalid(name, "list", value)
    leading = (read_method(name, step, ["preparation"]) for step in value[:-1])
    return (*leading, read_method(name, value[-1], _ANY_TASK))


class Pipeline(Predictor, id="pipeline"):
    """It does whatever its last method does, and lends that method's fitted attributes.

    The methods given are left unfitted; their fitted copies are `steps_`.
    """

    steps: tuple[Method, ...] = parameters.structure(_read_steps)

    def __init__(self, steps: Sequence[Any], seed: int = 1) -> None:
        self.set_params(steps=steps, seed=seed)

    def __repr__(self) -> str:
        return f"Pipeline({list(self.steps)!r})"

    def __getattr__(self, name: str) -> Any:
        if name.endswith("_") and not name.endswith("__") and "steps_" in vars(self):
            return getattr(self.steps_[-1], name)
        raise AttributeError(name)

    def can(self, task: Task) -> bool:
        return self.steps[-1].can(task)

    def admit(self, table: Table) -> Table:
        # Each step judges the table that reaches it; only the target's type is settled here.
        if isinstance(self.steps[-1], Predictor) and table.target is not None:
            return table.replacing(self.typed_target(table))
        return table

    def remember(self, given: Table, admitted: Table) -> None:
        Method.remember(self, given, admitted)
        vars(self).pop("classes_", None)
        if getattr(self, "_given_classes", None) is not None:
            vars(self)["classes_"] = self._given_classes

    def match(self, data: Any) -> Table:
        # Each step matches for itself. Recoding here would hide new texts from a bag of words.
        self.require_fitted()
        return as_table(data, list(self.feature_names_in_))

    def learn(self, table: Table) -> None:
        # Seed 1, the default, leaves each step its own seed; any other moves them all.
        self.steps_ = [step.clone(seed=(step.seed + self.seed - 1) % 2**32) for step in self.steps]
        for step in self._preparation():
            table = step.fit_transform(table)
        if not isinstance(self.steps_[-1], Preparation):
            self.steps_[-1].fit(table)

    def fit_each(self, table: Table, samples: Sequence[Integers]) -> Iterator[Self]:
        return super().fit_each(self.admit(table), samples)

    def transform(self, data: Any) -> Table:
        """The data after every preparation step."""
        return self._prepare(self.match(data))

    def predict(self, data: Any) -> Array:
        self.require_fitted()
        last = self.steps_[-1]
        if not isinstance(last, Predictor) and hasattr(last, "predict"):
            clusters: Array = last.predict(self.transform(data))
            return clusters
        self._model()
        return super().predict(data)

    def probabilities(self, table: Table) -> Floats:
        return self._model().predict_proba(self._prepare(table))

    def estimates(self, table: Table) -> Floats:
        return self._model().predict(self._prepare(table))

    def decide(self, probabilities: Floats) -> Integers:
        return self._model().decide(probabilities)

    def working(self, focus: Focus) -> list[Block]:
        position = focus.index("step", len(self.steps_), default=len(self.steps_) - 1)
        blocks = self.steps_[position].respond(focus.inner("step"))
        earlier = [] if focus else list(enumerate(self.steps_[:-1]))
        return [
            *(Section(step.title(), self._opener(number)) for number, step in earlier),
            Within("step", {"step": position}, blocks),
        ]

    def row_working(self, row: Table, focus: Focus) -> list[Block]:
        model = self._model()
        prepared = model.match(self._prepare(row))
        return [
            rows_grid(prepared, caption=Message("core.after_preparation")),
            Within("step", {}, model.row_working(prepared, focus.inner("step"))),
        ]

    def _opener(self, position: int) -> Any:
        return lambda: self.working(Focus(step=position))

    def _preparation(self) -> list[Preparation]:
        return [step for step in self.steps_ if isinstance(step, Preparation)]

    def _prepare(self, table: Table) -> Table:
        for step in self._preparation():
            table = step.transform(table)
        return table

    def _model(self) -> Predictor:
        model = self.steps_[-1]
        if not isinstance(model, Predictor):
            raise InputError(Message("core.errors.no_predictions", method=model.title()))
        return model


def without_repeats(part: Any, table: Table, earlier: tuple[Method, ...] = ()) -> Table:
    """The table less the rows that any step inside a method takes for copies of others.

    A test drops them before it splits, or a test row could have its twin in training.
    """
    if isinstance(part, Preparation):
        return part.without_repeats(table, partial(_prepared, earlier, table))
    if isinstance(part, Method):
        return without_repeats(tuple(part.get_params(deep=False).values()), table, earlier)
    for each in part if isinstance(part, tuple) else ():
        table = without_repeats(each, table, earlier)
        earlier += (each,) if isinstance(each, Preparation) else ()
    return table


def _prepared(steps: Sequence[Method], table: Table) -> Table:
    return Pipeline(steps).fit(table).transform(table) if steps else table
