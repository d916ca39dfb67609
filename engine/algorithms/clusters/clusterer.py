"""What every clustering method has in common."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from engine.algorithms.clusters import assessment, quality
from engine.algorithms.clusters.space import Space
from engine.core.arrays import Floats, Integers
from engine.core.blocks import Block, Figure, Text, rows_grid
from engine.core.column import Column
from engine.core.errors import InputError
from engine.core.focus import Focus
from engine.core.messages import Message
from engine.core.method import Method, Task
from engine.core.table import Table
from engine.core.values import Value


class Clusterer(Method):
    """A subclass writes `learn`, `working` and `row_working`, and `assign` if it can predict.

    Clusters count from 0 in `labels_`, where −1 is noise, and from 1 wherever a person reads them.
    The target is never an input.
    """

    tasks: ClassVar[tuple[Task, ...]] = ("clustering",)

    labels_: Integers
    cluster_count_: int
    space_: Space

    def assign(self, table: Table) -> Integers:
        """The cluster of each row of a matched table."""
        raise InputError(Message("clusters.errors.no_prediction", method=self.title()))

    def row_working(self, row: int, focus: Focus) -> list[Block]:
        """Why the training row at a position is in its cluster."""
        raise NotImplementedError

    def elbow(self) -> tuple[Value, Sequence[float]]:
        """For a method with a `k`: a measure of fit, and its value with 1, 2, 3 … clusters."""
        raise NotImplementedError

    def elbow_table(self) -> Table:
        """The rows that `elbow` measures."""
        return self.training_

    @property
    def is_euclidean(self) -> bool:
        """Whether the distances are those of `space_`, so that SSE has a meaning."""
        return True

    def distances(self, rows: Integers, others: Integers) -> Floats:
        """rows × others, both being positions of training rows."""
        return self.space_.distances(rows, others)

    def steady_labels(self) -> Integers:
        """The clusters by which the picture's axes are chosen."""
        return self.labels_

    def admit(self, table: Table) -> Table:
        table = super().admit(table)
        if not table.weights.any():
            raise InputError(Message("core.errors.no_rows"))
        if not any(column.known.any() for column in table.features):
            raise InputError(Message("clusters.errors.no_columns"))
        names = [column for column in table.features if _names_the_rows(column)]
        if sum(column.known.any() for column in table.features) == len(names):
            return table
        return table.replacing(*(replace(column, role="label") for column in names))

    def remember(self, given: Table, admitted: Table) -> None:
        super().remember(given, admitted)
        self._given = given
        self._silhouettes: quality.Silhouettes | None = None

    def predict(self, data: Any) -> Integers:
        """The cluster of each row of new data."""
        table = self.match(data)
        return self.assign(table) if len(table) else np.empty(0, np.intp)

    def fit_predict(self, data: Any, y: Any = None, sample_weight: Any = None) -> Integers:
        return self.fit(data, y, sample_weight).labels_

    @property
    def sse_(self) -> float:
        """The sum of squared distances from the rows to their clusters' means, noise left out."""
        return quality.sse(self.space_, self.labels_) if self.is_euclidean else np.nan

    @property
    def silhouettes_(self) -> quality.Silhouettes:
        if self._silhouettes is None:
            rows = quality.silhouette_rows(self.labels_, len(self.inputs_), self.generator(0, 1))
            distances = self.distances(rows, rows)
            self._silhouettes = quality.silhouettes(rows, self.labels_[rows], distances)
        return self._silhouettes

    @property
    def silhouette_(self) -> float:
        """The mean silhouette, noise left out; NaN with fewer than two clusters."""
        return self.silhouettes_.mean

    def result_columns(self) -> list[Column]:
        """What `clustered_table` adds to the data."""
        names = (*(str(number + 1) for number in range(self.cluster_count_)), "noise")
        noise = self.labels_ < 0
        codes = np.where(noise, self.cluster_count_, self.labels_).astype(np.int32)
        return [Column("cluster", "nominal", codes, names if noise.any() else names[:-1])]

    def clustered_table(self) -> Table:
        """The rows as they were given, with their clusters in further columns."""
        self.require_fitted()
        table = self._given
        for column in self.result_columns():
            while column.name in table:
                column = replace(column, name=column.name + "_")
            table = table.replacing(column)
        return table

    def result_tables(self) -> dict[str, Callable[[], Table]]:
        return {"clusters": self.clustered_table}

    def respond(self, focus: Focus) -> list[Block]:
        if detail := self._detail(focus):
            return detail
        table, blocks = self.training_, self.working(focus)
        # A file's last column becomes the target unasked, and a measurement there is easily missed.
        if not focus and table.target is not None and quality.classes_of(table) is None:
            blocks.append(Text(Message("clusters.unused_target", name=table.target), "warning"))
        return blocks

    def assessment(self, focus: Focus) -> list[Block]:
        return self._detail(focus) or assessment.overview(self)

    def _detail(self, focus: Focus) -> list[Block]:
        if "row" not in focus:
            return assessment.detail(self, focus)
        row = focus.index("row", len(self.training_))
        return [rows_grid(self.training_.take([row])), *self.row_working(row, focus)]

    def headline(self) -> Figure:
        return Figure(Message("clusters.silhouette"), self.silhouette_)


def _names_the_rows(column: Column) -> bool:
    """A category in which every row differs, such as p1, p2 …, would only add to every distance."""
    if column.kind != "nominal" or not 4 <= len(column) <= len(column.labels):
        return False
    return bool(column.known.all()) and len(np.unique(column.values)) == len(column)
