"""DBSCAN: clusters are dense regions, and rows outside them are noise."""

from typing import ClassVar

import numpy as np

from engine.algorithms.clusters import dbscan_working, density, radius
from engine.algorithms.clusters.pairwise import MOST_DIFFERENCES, Pairwise
from engine.algorithms.similarity.distance import refuse_past
from engine.algorithms.similarity.factored import Factored, can_factor
from engine.algorithms.similarity.minkowski import Minkowski
from engine.core.arrays import TOLERANCE, Floats, Integers
from engine.core.blocks import Block
from engine.core.column import Column
from engine.core.errors import InputError
from engine.core.focus import Focus
from engine.core.messages import Message
from engine.core.parameters import integer, real
from engine.core.table import Table

MOST_PAIRS = 1_000_000_000


class DBSCAN(Pairwise, id="dbscan"):
    """`core_` says which rows are core points, and `eps_` is the radius used.

    >>> model = DBSCAN(eps=1, min_points=3, normalization="none").fit([[1], [2], [3], [9]])
    >>> model.labels_.tolist(), model.core_.tolist()
    ([0, 0, 0, -1], [False, True, False, False])
    """

    most_rows: ClassVar[int | None] = 100_000

    eps: float | None = real(None, minimum=0)
    min_points: int = integer(5, minimum=1, maximum=100_000)

    def learn(self, table: Table) -> None:
        self.measure_rows(table)
        points = self.points_
        # A matrix product gives the same distances, and over several columns it is quicker.
        by_product = len(points.numbers) > 3 and can_factor(self.distance_, points)
        self._factored = Factored(self.distance_, points, points) if by_product else None
        self._k_distances: Floats | None = None
        self.eps_ = (
            radius.suggested_radius(
                self.k_distances_, self.distances, len(table), self.min_points, self.generator(1)
            )
            if self.eps is None
            else self.eps
        )
        near = density.Neighbourhoods(
            self.distances, self._widest_column(), self.eps_, table.weights, self._check_pairs
        )
        self.neighbour_counts_ = near.counts
        self.core_ = near.counts >= self.min_points - TOLERANCE
        self.labels_, self.cluster_count_ = np.full(len(table), -1), 0
        for first in np.flatnonzero(self.core_).tolist():
            if self.labels_[first] >= 0:
                continue
            pending = [first]
            while pending:
                reached = near.claim(pending.pop())
                self.labels_[reached] = self.cluster_count_
                pending += reached[self.core_[reached]].tolist()
            self.cluster_count_ += 1

    def distances(self, rows: Integers, others: Integers) -> Floats:
        if self._factored:
            return self._factored.distances(rows, others)
        return super().distances(rows, others)

    def _check_pairs(self, pairs: int) -> None:
        if pairs > MOST_PAIRS:
            raise InputError(Message("clusters.errors.many_pairs", pairs=pairs, most=MOST_PAIRS))
        refuse_past(MOST_DIFFERENCES, pairs, self.points_, self._factored is not None)

    def _widest_column(self) -> Floats:
        """No column differs by more than a Minkowski distance; other measures give no bound."""
        numbers = self.points_.numbers
        if not isinstance(self.distance_, Minkowski) or not len(numbers):
            return np.zeros(len(self.points_))
        widest: Floats = numbers[numbers.std(axis=1).argmax()]
        return widest

    @property
    def k_distances_(self) -> Floats:
        if self._k_distances is None:
            self._k_distances = radius.k_distances(
                self.distances, len(self.points_), self.min_points, self.generator()
            )
        return self._k_distances

    def assign(self, table: Table) -> Integers:
        """The first cluster with a core point in reach, as for a border point; else noise."""
        cores, none = np.flatnonzero(self.core_), self.cluster_count_
        labels = np.full(len(table), none)
        if len(cores):
            new = self.distance_.points(table)
            for rows, distances in self.distance_.blocks(new, self.points_.take(cores)):
                near = density.within(distances, self.eps_)
                labels[rows] = np.where(near, self.labels_[cores], none).min(axis=1)
        return np.where(labels == none, -1, labels)

    @property
    def kinds_(self) -> Column:
        codes = np.where(self.core_, 0, np.where(self.labels_ >= 0, 1, 2)).astype(np.int32)
        return Column("point", "nominal", codes, ("core", "border", "noise"))

    def result_columns(self) -> list[Column]:
        return [*super().result_columns(), self.kinds_]

    def working(self, focus: Focus) -> list[Block]:
        return dbscan_working.model_working(self, focus)

    def row_working(self, row: int, focus: Focus) -> list[Block]:
        return dbscan_working.row_working(self, row)
