"""A training table in the form that the search reads. Trees grown on samples of it share one."""

import copy
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from engine.algorithms.prepare.cuts import bin_codes
from engine.algorithms.trees.policy import Policy
from engine.algorithms.trees.segments import blocks, in_order, line_offsets, pick, stable_order
from engine.algorithms.trees.splits import THRESHOLD, Splits, value_matrix
from engine.algorithms.trees.targets import Classes, Numbers
from engine.core.arrays import Array, Floats, Integers
from engine.core.table import Table

C45_GAP = 1e-5


def weight_scale(weights: Floats) -> float:
    """Minimums and error bounds count rows, so weights that are mere shares are scaled to rows."""
    total, rows = float(weights.sum()), len(weights)
    return rows / total if 0 < total <= max(1 + 1e-6, rows / 10) else 1


class Ranked:
    """`values` and `ranks` are columns × rows. The other arrays have an entry per column.

    A rank is a category's code, a number's place among the column's distinct values, or its range
    under static discretization. Columns are sorted here, once.
    """

    def __init__(self, table: Table, policy: Policy) -> None:
        self.table, self.columns = table, table.features
        target = table.target_column
        self.target = Numbers(target) if target.is_number else Classes(target)
        rows = len(table)
        self.scale = weight_scale(table.weights)
        self.weights = table.weights * self.scale
        self.is_even = bool((self.weights == self.weights[0]).all())
        self.values = value_matrix(self.columns, rows)
        self.has_gaps = np.asarray(np.isnan(self.values).any(axis=1))
        self.any_gaps = bool(self.has_gaps.any())
        self.distinct = np.array([len(column.labels) for column in self.columns], dtype=np.intp)
        """How many ranks there are."""
        self.numbers = np.flatnonzero([column.is_number for column in self.columns])
        """The positions of the numeric columns."""
        most = max(rows << policy.safeguards, int(self.distinct.max(initial=0)), policy.bins)
        self.ranks = np.empty(self.values.shape, np.uint16 if most < 2**16 - 2 else np.uint32)
        self.no_rank = most + 2
        self.examples = np.empty_like(self.ranks)
        """By column and place: a row that has that number."""
        self.reach: Array | None = None
        """By column and place: the highest place that is too close to it for a cut in between.

        Only where some numbers are so close. A number's rank is then twice its place, plus 1 if
        it has such a neighbour.
        """
        self.cuts: dict[int, Floats] = {}
        for position, column in enumerate(self.columns):
            if not column.is_number:
                self.ranks[position] = column.values
            elif policy.is_static:
                self.ranks[position] = self._range(position, policy)
        for block in [] if policy.is_static else blocks(len(self.numbers), rows):
            self._rank(self.numbers[block], policy)
        if self.reach is not None:
            self._mark_close(self.reach)
        for position in self.has_gaps.nonzero()[0].tolist():
            self.ranks[position, np.isnan(self.values[position])] = self.no_rank

    def places(self, ranks: Integers) -> Integers:
        """From the ranks of numbers."""
        return ranks if self.reach is None else ranks >> 1

    def scaled(self, scale: float) -> "Ranked":
        """The same ranks, for a sample whose weights need another scale."""
        other = copy.copy(self)
        other.scale, other.weights = scale, self.table.weights * scale
        return other

    def _range(self, column: int, policy: Policy) -> Integers:
        numbers = self.values[column]
        cuts = self.cuts[column] = policy.cuts(numbers, self.target.values, self.weights)
        self.distinct[column] = len(cuts) + 1
        return bin_codes(numbers, cuts)

    def _rank(self, columns: Integers, policy: Policy) -> None:
        order, ordered = in_order(self.values.take(columns, axis=0))
        is_new = np.ones(order.shape, dtype=bool)
        np.greater(ordered[:, 1:], ordered[:, :-1], out=is_new[:, 1:])
        places = is_new.cumsum(axis=1, dtype=np.intp) - 1
        self.distinct[columns] = places[:, -1] + 1
        # Summing into bins of one element each is quicker than assigning to them.
        self.ranks[columns] = np.bincount(order.ravel(), places.ravel()).reshape(order.shape)
        rows = order - line_offsets(order)
        for line, column in enumerate(columns.tolist()):
            (firsts,) = is_new[line].nonzero()
            self.examples[column, : len(firsts)] = rows[line][firsts]
            if policy.safeguards:
                self._note_close(column, ordered[line][firsts])

    def _note_close(self, column: int, distinct: Floats) -> None:
        # C4.5's fixed gap would rule out every cut in a column of tiny numbers.
        extent = float(distinct[-1]) - float(distinct[0])
        floors = distinct + C45_GAP * (1 if extent > 1e-3 else extent)
        close = (distinct[1:] <= floors[:-1]).nonzero()[0]
        if len(close):
            if self.reach is None:
                self.reach = np.zeros_like(self.ranks)
            self.reach[column, close] = distinct.searchsorted(floors[close], "right") - 1

    def _mark_close(self, reach: Array) -> None:
        for column in self.numbers:
            places = self.ranks[column].astype(np.intp)
            self.ranks[column] = 2 * places + (reach[column][places] > 0)
        self.distinct[self.numbers] *= 2

    def lower_thresholds(
        self, splits: Splits, which: Integers, owners: Integers, samples: Sequence[Integers]
    ) -> None:
        """Move some thresholds down to the nearest value in their owner's sample of rows.

        No row of that sample changes sides.
        """
        is_member = np.zeros((len(samples), len(self.table)), dtype=bool)
        for members, rows in zip(is_member, samples, strict=True):
            members[rows] = True
        columns = np.where(splits.kind[which] == THRESHOLD, splits.column[which], -1)
        for column in set(columns.tolist()) - {-1}:
            order = stable_order(self.ranks[column])
            ordered, own = pick(self.values[column], order), columns == column
            places = ordered.searchsorted(splits.threshold[which[own]], "right") - 1
            while (strangers := ~is_member[owners[own], order[places]]).any():
                places -= strangers
            splits.threshold[which[own]] = ordered[places]

    @cached_property
    def ranks_by_row(self) -> Array:
        return np.ascontiguousarray(self.ranks.T)

    @cached_property
    def extents(self) -> Array:
        """Each column's greatest value minus its least."""
        extents: Array = np.fmax.reduce(self.values, axis=1) - np.fmin.reduce(self.values, axis=1)
        return extents
