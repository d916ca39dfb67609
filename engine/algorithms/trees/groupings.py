"""Two-way splits of a category: the best grouping of its values, or the best cut in their order."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from engine.algorithms.trees.criteria import Variance
from engine.algorithms.trees.level import Level
from engine.algorithms.trees.segments import blocks, starts_of
from engine.algorithms.trees.sides import TINY, two_way_information
from engine.algorithms.trees.splits import GROUPS, ORDERED, Splits
from engine.algorithms.trees.splitter import Offers, columns_at
from engine.algorithms.trees.tallies import Cells, Tallying, cells_of
from engine.core.arrays import Array, Booleans, Integers, first_best

MOST_VALUES_IN_FULL = 12
"""Up to this many values in a node, every grouping is tried."""
MOST_CLASS_ORDERS = 8


class Groupings(Tallying):
    """In the arrays here, `stats` is figures × values × pairs: pairs with as many values as each
    other are searched together."""

    def offers(self, level: Level, columns: Integers) -> Offers:
        shape = (len(columns), len(level))
        gain, information = np.empty(shape), np.empty(shape)
        pairs, values, sides = [], [], []
        for block, tally in self.tallies(level, columns):
            cells = tally.listed()
            least = np.tile(self.policy.least_weight / level.sizes, len(gain[block]))
            gain[block].ravel()[:], goes_right = self._search(cells, least)
            sizes = self.criterion.size(cells.stats)
            weights = np.bincount(2 * cells.pair + goes_right, sizes, 2 * len(least))
            information[block].ravel()[:] = two_way_information(weights[::2], weights[1::2])
            pairs.append(cells.pair + block.start * len(level))
            values.append(cells.value)
            sides.append(goes_right)

        def make(lines: Integers, nodes: Integers) -> Splits:
            column = columns_at(columns, lines, nodes)
            owner, cells, _ = cells_of(np.concatenate(pairs), lines * len(level) + nodes)
            value, branch = np.concatenate(values)[cells], np.concatenate(sides)[cells]
            return self.splits(column, owner, value, branch.astype(np.intp))

        return Offers(gain, information, make)

    def splits(self, columns: Integers, owner: Integers, value: Array, branch: Integers) -> Splits:
        return Splits.marked(GROUPS, columns, owner, value, branch)

    def _search(self, cells: Cells, least: Array) -> tuple[Array, Booleans]:
        """Each pair's best gain, and which cells that grouping sends to the right."""
        gain, goes_right = np.full(len(least), -np.inf), np.zeros(len(cells.pair), dtype=bool)
        lengths = np.bincount(cells.pair, minlength=len(least))
        starts, figures = starts_of(lengths), len(cells.stats)
        for values in (np.flatnonzero(np.bincount(lengths)[2:]) + 2).tolist():
            alike = np.flatnonzero(lengths == values)
            in_full = self.tries_all(values, figures)
            for block in blocks(len(alike), figures * (2 ** (values - 1) if in_full else values)):
                pairs = alike[block]
                members = starts[pairs] + np.arange(values)[:, None]
                search = self._try_all if in_full else self._try_orders
                gain[pairs], left = search(cells.stats[:, members], least[pairs])
                goes_right[members] = left != left[0]
        return gain, goes_right

    def tries_all(self, values: int, figures: int) -> bool:
        """Ordering finds the best for two classes unless a minimum weight rules that grouping out.

        A tree of randomly drawn columns has no use for the very best.
        """
        if self.policy.columns_per_node is not None:
            return values <= 3
        return values <= (MOST_VALUES_IN_FULL if figures > 2 or self.policy.min_leaf > 1 else 5)

    def orders(self, stats: Array) -> Iterator[Array]:
        """Scores, values × pairs, by which to line the values up before trying each cut.

        For two classes or a number, the best grouping is a cut in the order of a class's share or
        of the mean (Breiman). For more there is no such order, so several likely ones are tried.
        """
        sizes = self.criterion.size(stats)
        shares = stats / sizes
        if len(stats) == 2 or isinstance(self.criterion, Variance):
            yield shares[1]
            return
        centred = shares - stats.sum(axis=1, keepdims=True) / sizes.sum(axis=0)
        spreads = (centred**2 * sizes).sum(axis=1)
        telling = np.argsort(-spreads, axis=0, kind="stable")[:MOST_CLASS_ORDERS]
        by_class = np.take_along_axis(centred, telling[:, None], axis=0)
        yield from by_class
        # Power iteration, towards the direction in which the values' class shares differ most.
        scores = by_class[0]
        for _ in range(8):
            direction = (centred * (scores * sizes)).sum(axis=1, keepdims=True)
            scores = (centred * direction).sum(axis=0)
            scores /= np.abs(scores).max(axis=0) + TINY
        yield scores

    def _try_all(self, stats: Array, least: Array) -> tuple[Array, Booleans]:
        groupings = all_groupings(stats.shape[1])
        gain, best = self._best(stats, (groupings * 1.0) @ stats, least)
        return gain, groupings[best].T

    def _try_orders(self, stats: Array, least: Array) -> tuple[Array, Booleans]:
        gain, left = np.full(len(least), -np.inf), np.zeros(stats.shape[1:], dtype=bool)
        pairs = np.arange(len(least))
        for scores in self.orders(stats):
            order = np.argsort(scores, axis=0, kind="stable")
            gains, best = self._best(stats, np.cumsum(stats[:, order[:-1], pairs], axis=1), least)
            better = np.flatnonzero(gains > gain + self.policy.tolerance)
            gain[better] = gains[better]
            left[order[:, better], better] = np.arange(len(order))[:, None] <= best[better]
        return gain, left

    def _best(self, stats: Array, left: Array, least: Array) -> tuple[Array, Array]:
        """The best gain among the left sides, which are figures × groupings × pairs, and which."""
        purity, size = self.criterion.purity, self.criterion.size
        whole = stats.sum(axis=1, keepdims=True)
        right = whole - left
        # Rounding can leave a weight just below zero; a weighted sum may really be there.
        weights = right[:1] if isinstance(self.criterion, Variance) else right
        np.abs(weights, out=weights)
        allowed = (size(left) >= least) & (size(right) >= least)
        gains = np.where(allowed, purity(left) + purity(right) - purity(whole), -np.inf)
        best = first_best(gains, axis=0)
        return gains[best, np.arange(len(best))], best


class OrderedCuts(Groupings):
    """Ordinal values keep their order."""

    def tries_all(self, values: int, figures: int) -> bool:
        return False

    def orders(self, stats: Array) -> Iterator[Array]:
        yield np.zeros(stats.shape[1:], dtype=np.uint8)

    def splits(self, columns: Integers, owner: Integers, value: Array, branch: Integers) -> Splits:
        last_on_the_left = np.zeros(len(columns))
        np.maximum.at(last_on_the_left, owner, value * (1.0 - branch))
        return Splits.plain(ORDERED, columns, 2, last_on_the_left)


@cache
def all_groupings(values: int) -> Booleans:
    """The 2^(v−1) − 1 ways to divide v values in two, as groupings × values: true on the left."""
    numbers = np.arange(1, 2**values - 1, 2)
    groupings: Booleans = (numbers[:, None] >> np.arange(values)) & 1 == 1
    return groupings
