"""Splits with a branch for each value of a category, or for each range of a number."""

from collections.abc import Callable

import numpy as np

from engine.algorithms.prepare.cuts import bin_codes
from engine.algorithms.trees.level import Level
from engine.algorithms.trees.segments import starts_of
from engine.algorithms.trees.sides import x_log_x
from engine.algorithms.trees.splits import GROUPS, RANGES, VALUES, Splits
from engine.algorithms.trees.splitter import Offers, columns_at
from engine.algorithms.trees.tallies import Tallying, cells_of
from engine.core.arrays import Array, Floats, Integers, ranges

MOST_LISTED_VALUES = 100
"""A column with more values than this gets no branch for those that a node's rows lack."""


class Multiway(Tallying):
    """A split is allowed if at least two of its branches are heavy enough."""

    def offers(self, level: Level, columns: Integers) -> Offers:
        shape = (len(columns), len(level))
        gain, information = np.empty(shape), np.zeros(shape)
        pairs, values = [], []
        for block, cells in self.tallies(level, columns):
            sizes, lines = self.criterion.size(cells.stats), len(gain[block])
            whole = np.stack([cells.total(each) for each in cells.stats])
            gains = cells.total(self.criterion.purity(cells.stats)) - self.criterion.purity(whole)
            least = np.tile(self.policy.least_weight / level.sizes, lines)
            allowed = cells.total(sizes >= cells.spread(least)) >= 2
            gain[block] = np.where(allowed, gains, -np.inf).reshape(lines, -1)
            if self.policy.criterion == "gain_ratio":
                unknown = x_log_x(abs(1 - self.criterion.size(whole)))
                information[block] = (-cells.total(x_log_x(sizes)) - unknown).reshape(lines, -1)
            if not self.lists_every_value:
                listed = cells.listed()
                pairs.append(listed.pair + block.start * len(level))
                values.append(listed.value)

        def make(lines: Integers, nodes: Integers) -> Splits:
            column = columns_at(columns, lines, nodes)
            if self.lists_every_value:
                return self.splits(level, column, nodes)
            owner, cells, lengths = cells_of(np.concatenate(pairs), lines * len(level) + nodes)
            branch = np.arange(len(cells)) - starts_of(lengths)[owner]
            return Splits.marked(GROUPS, column, owner, np.concatenate(values)[cells], branch)

        return Offers(gain, information, make)

    lists_every_value = True

    def splits(self, level: Level, columns: Integers, nodes: Integers) -> Splits:
        return Splits.plain(VALUES, columns, self.data.distinct[columns])


class MultiwayOnValuesMet(Multiway):
    """For a column with very many values, where empty leaves would be most of the tree."""

    lists_every_value = False


class StaticRanges(Multiway):
    """The ranges were fixed before the tree began to grow."""

    def splits(self, level: Level, columns: Integers, nodes: Integers) -> Splits:
        return _range_splits(columns, [self.data.cuts[column] for column in columns.tolist()])


class DynamicRanges(Multiway):
    """Each node cuts each column into ranges afresh."""

    def codes(self, level: Level, columns: Integers) -> tuple[Array, int]:
        numbers, cut = level.gather(self.data.values, columns), self._cutter(level)
        codes = np.empty(numbers.shape, dtype=np.intp)
        for node, (start, length) in enumerate(zip(level.starts, level.lengths, strict=True)):
            for line, own in enumerate(numbers[:, start : start + length]):
                codes[line, start : start + length] = bin_codes(own, cut(node, own))
        values = int(codes.max(initial=0)) + 1
        return np.where(codes < 0, values, codes), values

    def splits(self, level: Level, columns: Integers, nodes: Integers) -> Splits:
        rows, cut = np.split(level.pieces.rows, level.starts[1:]), self._cutter(level)
        pairs = zip(columns.tolist(), nodes.tolist(), strict=True)
        cuts = [cut(node, self.data.values[column, rows[node]]) for column, node in pairs]
        return _range_splits(columns, cuts)

    def _cutter(self, level: Level) -> Callable[[int, Floats], Floats]:
        outcomes = np.split(level.outcomes, level.starts[1:])
        weights = np.split(level.pieces.weights, level.starts[1:])
        return lambda node, numbers: self.policy.cuts(numbers, outcomes[node], weights[node])


def _range_splits(columns: Integers, cuts: list[Floats]) -> Splits:
    lengths = np.array([len(each) + 1 for each in cuts])
    ends = np.concatenate([np.append(each, np.inf) for each in cuts])
    owner = np.repeat(np.arange(len(cuts)), lengths)
    return Splits.marked(RANGES, columns, owner, ends, ranges(0 * lengths, lengths))
