"""Methods that predict a target: a class, a number, or either."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Self

import numpy as np

from engine.core import progress
from engine.core.arrays import Array, Floats, Integers, first_best, tied_for_best
from engine.core.blocks import Block, Cell, Grid, Text, rows_grid
from engine.core.column import Column
from engine.core.document import Document
from engine.core.errors import InputError
from engine.core.focus import Focus
from engine.core.frames import as_class_column, as_column
from engine.core.matching import MOST_NUMBERED_CLASSES, as_classes, as_numbers, match_column
from engine.core.messages import Message
from engine.core.method import Method, Task
from engine.core.table import Table

MOST_CLASSES = 1000
_MOST_FLOAT_CLASSES = 10
"""To a method that does both tasks, so few whole floats in `y`, like 0.0 and 1.0, are classes."""


class Predictor(Method):
    """A subclass also writes `probabilities` or `estimates`, and `prediction_working`.

    `learn` sees only rows with a known target and a positive weight. The other three are given
    tables that `match` has already recoded.
    """

    tasks: ClassVar[tuple[Task, ...]] = ("classification", "regression")

    def probabilities(self, table: Table) -> Floats:
        """rows × classes; each row adds up to 1."""
        raise NotImplementedError

    def estimates(self, table: Table) -> Floats:
        """The predicted number for each row."""
        raise NotImplementedError

    def prediction_working(self, row: Table, focus: Focus) -> list[Block]:
        """How the one row of a table gets its prediction. The verdict is added around it."""
        raise NotImplementedError

    def decide(self, probabilities: Floats) -> Integers:
        """The class code for each row: the likeliest, and on a tie the earliest."""
        return first_best(np.ascontiguousarray(probabilities.T), axis=0)

    def task_for(self, table: Table) -> Task:
        if self.can("classification") and self.can("regression"):
            return "regression" if table.target_column.is_number else "classification"
        return "classification" if self.can("classification") else "regression"

    def typed_target(self, table: Table) -> Column:
        """The target as classes or as numbers, whichever this method predicts."""
        target = table.target_column
        if self.task_for(table) == "regression":
            try:
                return target if target.is_number else as_numbers(target)
            except InputError:
                message = Message("core.errors.needs_numbers", name=target.name)
                raise InputError(message, "target") from None
        target = as_classes(target)
        count = len(target.labels)
        if count > MOST_CLASSES:
            message = Message(
                "core.errors.many_classes", name=target.name, count=count, most=MOST_CLASSES
            )
            raise InputError(message, "target")
        if count == 1:
            raise one_class_error(target)
        return target

    def admit(self, table: Table) -> Table:
        target = self.typed_target(table)
        usable = table.usable(target)
        if len(table) and not usable.any():
            raise InputError(Message("core.errors.empty_target", name=target.name), "target")
        table = table.replacing(target)
        return super().admit(table if usable.all() else table.take(usable))

    def gather(self, data: Any, y: Any = None, sample_weight: Any = None) -> Table:
        self._given_classes: Array | None = None
        return super().gather(data, y, sample_weight)

    def as_target(self, name: str, y: Any) -> Column:
        column = as_column(name, y)
        if not self.can("classification"):
            return column
        if column.is_number:
            distinct = np.unique(column.values[column.known])
            is_whole = not (distinct % 1).any()
            is_float = np.asarray(y).dtype.kind == "f"
            most = _MOST_FLOAT_CLASSES if is_float else MOST_NUMBERED_CLASSES
            if self.can("regression") and not (is_whole and len(distinct) <= most):
                return column
            if not is_whole:
                raise InputError(Message("core.errors.needs_classes", name=name), "target")
        column, self._given_classes = as_class_column(name, y)
        return column

    def remember(self, given: Table, admitted: Table) -> None:
        super().remember(given, admitted)
        self.target_ = admitted.target_column
        self.task_: Task = "regression" if self.target_.is_number else "classification"
        if self.task_ == "classification":
            classes = getattr(self, "_given_classes", None)
            self.classes_: Array = (
                np.array(self.target_.labels, object) if classes is None else classes
            )

    def fit_each(self, table: Table, samples: Sequence[Integers]) -> Iterator[Self]:
        """A fresh model for each sample of row positions (which may repeat): folds, bootstraps.

        Model i gets `sample_seed(i)`. A method that can share work between samples overrides this.
        """
        for position, rows in enumerate(progress.over(samples, len(samples))):
            yield self.clone(seed=self.sample_seed(position)).fit(table.take(rows))

    def predict_each(
        self, table: Table, samples: Sequence[Integers], questions: Table, asked: Sequence[Integers]
    ) -> Iterator[tuple[Self, Array]]:
        """Each model of `fit_each`, with its `raw_predictions` for its own rows of `questions`."""
        for model, rows in zip(self.fit_each(table, samples), asked, strict=True):
            yield model, model.raw_predictions(questions.take(rows))

    def raw_predictions(self, data: Any) -> Array:
        """Each row's probabilities, or its number."""
        return self.predict_proba(data) if self.task_ == "classification" else self.predict(data)

    def sample_seed(self, position: int) -> int:
        return (self.seed * 1_000_003 + position + 1) % 2**32

    def predict_proba(self, data: Any) -> Floats:
        """Each row's probability of each of `classes_`."""
        table = self.match(data)
        if self.task_ != "classification":
            raise InputError(Message("core.errors.no_probabilities", name=self.target_.name))
        return self.probabilities(table) if len(table) else np.empty((0, len(self.classes_)))

    def predict(self, data: Any) -> Array:
        """Each row's class, or its number."""
        self.require_fitted()
        if self.task_ == "classification":
            return self.classes_[self.decide(self.predict_proba(data))]
        table = self.match(data)
        return self.estimates(table) if len(table) else np.empty(0)

    def score(self, data: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Accuracy for classes and R² for numbers, over the rows whose target is known."""
        predicted = self.predict(data)
        truth = data[self.target_.name] if y is None else y
        given = truth if isinstance(truth, Column) else as_column(self.target_.name, truth)
        actual, known = match_column(given, self.target_).values, given.known
        if sample_weight is None:
            sample_weight = data.weights if isinstance(data, Table) else np.ones(len(known))
        weights = np.asarray(sample_weight)[known]
        if not weights.sum():
            raise InputError(Message("core.errors.empty_target", name=self.target_.name))
        actual, predicted = actual[known], predicted[known]
        if self.task_ == "classification":
            right = (actual >= 0) & (self.classes_[np.maximum(actual, 0)] == predicted)
            return float(np.average(right, weights=weights))
        spread = weights @ (actual - np.average(actual, weights=weights)) ** 2
        return float(1 - weights @ (actual - predicted) ** 2 / spread) if spread else np.nan

    def explain_prediction(self, data: Any, row: int = 0, **focus: Any) -> Document:
        """Why one row of some data gets its prediction."""
        table = self.match(data)
        position = Focus(row=row).index("row", len(table))
        return Document(self.row_working(table.take([position]), Focus(focus)))

    def respond(self, focus: Focus) -> list[Block]:
        if "row" not in focus:
            return self.working(focus)
        row = self.training_.take([focus.index("row", len(self.training_))])
        return [rows_grid(row), *self.row_working(row, focus)]

    def row_working(self, row: Table, focus: Focus) -> list[Block]:
        """The verdict on one matched row, then how it was reached."""
        if self.task_ == "regression":
            value = float(self.estimates(row)[0])
            verdict = Message("core.predicts", name=self.target_.name, value=value)
            return [Text(verdict, "result"), *self.prediction_working(row, focus)]
        shares = self.probabilities(row)
        labels, winner = self.target_.labels, int(self.decide(shares)[0])
        blocks: list[Block] = [
            Text(Message("core.predicts", name=self.target_.name, value=labels[winner]), "result"),
            *self.prediction_working(row, focus),
            Grid(
                [Message("core.class"), Message("core.probability")],
                [
                    [Cell(label, class_code=code), Cell(share, bar=share, strong=code == winner)]
                    for code, (label, share) in enumerate(
                        zip(labels, shares[0].tolist(), strict=True)
                    )
                ],
            ),
        ]
        tied = tied_for_best(shares[0])
        if len(tied) > 1 and winner in tied:
            blocks.append(Text(Message("core.class_tie", names=[labels[i] for i in tied]), "note"))
        return blocks


class Classifier(Predictor):
    tasks: ClassVar[tuple[Task, ...]] = ("classification",)


def one_class_error(target: Column) -> InputError:
    label = target.labels[int(target.values.max(initial=0))]
    return InputError(Message("core.errors.one_class", name=target.name, value=label), "target")
