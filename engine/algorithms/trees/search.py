"""Choosing each node's split: every column makes its best offer, and the highest score wins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from engine.algorithms.trees.flat_tree import LEAF
from engine.algorithms.trees.groupings import Groupings, OrderedCuts
from engine.algorithms.trees.level import Level, key_of, mixed
from engine.algorithms.trees.multiway import (
    MOST_LISTED_VALUES,
    DynamicRanges,
    Multiway,
    MultiwayOnValuesMet,
    StaticRanges,
)
from engine.algorithms.trees.policy import Forced, Policy
from engine.algorithms.trees.ranked import Ranked
from engine.algorithms.trees.splits import THRESHOLD, Splits
from engine.algorithms.trees.splitter import Offers, Splitter, columns_at
from engine.algorithms.trees.thresholds import Thresholds
from engine.core.arrays import Array, Booleans, Integers
from engine.core.column import Column

C45_AVERAGE_MARGIN = 1e-3
C45_MANY_VALUES = 0.3


def splitter_for(column: Column, policy: Policy) -> type[Splitter]:
    if column.is_number:
        kinds = {"ranges": DynamicRanges, "static_ranges": StaticRanges}
        return kinds.get(policy.numeric_split, Thresholds)
    if column.kind == "ordinal" and policy.ordinal_split == "binary":
        return OrderedCuts
    if column.kind == "nominal" and policy.nominal_split == "binary":
        return Groupings
    return Multiway if len(column.labels) <= MOST_LISTED_VALUES else MultiwayOnValuesMet


@dataclass
class Contest:
    """Arrays are lines × nodes. On a tie the earlier line wins."""

    columns: Array
    """This alone may be lines × 1."""
    gain: Array
    ratio: Array
    """The gain ratio if that is the criterion, and otherwise the gain again."""
    score: Array
    """−∞ for a column that cannot win."""
    average_gain: Array | None
    offers: Sequence[tuple[Integers, Booleans, Offers]]
    """For each kind of split: its lines, where in those lines it applies, and its offers."""

    def winners(self, tolerance: float) -> tuple[Array, Array]:
        """The nodes that have a winner, and its line."""
        best = np.maximum.reduce(self.score, initial=-np.inf)
        (nodes,) = (best > -np.inf).nonzero()
        return nodes, (self.score >= best - tolerance).argmax(axis=0)[nodes]

    def splits(self, nodes: Integers, lines: Integers) -> list[tuple[Integers, Splits]]:
        """Some offers as splits, in groups of one kind, each with its nodes."""
        groups = []
        for own_lines, applies, offers in self.offers:
            (mine,) = columns_at(applies, lines, nodes).nonzero()
            if len(mine):
                own = nodes[mine]
                groups.append((own, offers.make(own_lines.searchsorted(lines[mine]), own)))
        return groups


class _Share(NamedTuple):
    """A splitter's part of a contest."""

    splitter: Splitter
    lines: Integers
    applies: Booleans
    """Where, in all the lines, the column is of its kind."""
    columns: Integers


class Search:
    """`rows` and `seeds` have an entry per tree: the size of its sample, and its seed."""

    def __init__(self, data: Ranked, policy: Policy, rows: Integers, seeds: Array) -> None:
        self.data, self.policy, self.rows, self.seeds = data, policy, rows, seeds
        kinds = [splitter_for(column, policy) for column in data.columns]
        self.splitters = [kind(data, policy) for kind in dict.fromkeys(kinds)]
        order = list(dict.fromkeys(kinds))
        self.splitter_of = np.array([order.index(kind) for kind in kinds], dtype=np.intp)
        self.every_column = np.arange(len(kinds))[:, None]
        self._own_columns = [self.every_column[self.splitter_of == i] for i in range(len(order))]
        self._whole_shares = self._shares(self.every_column)
        self._label_counts = np.array([len(column.labels) for column in data.columns], np.intp)
        self._least_in_average = np.where(self._label_counts, -np.inf, policy.tolerance)
        self.forced = {int(key_of(path)[0]): each for path, each in policy.forced.items()}
        self.draws = (policy.columns_per_node or len(kinds)) < len(kinds)
        self.reads_keys = self.draws or bool(self.forced)

    def choose(self, level: Level) -> tuple[Splits, Array]:
        """The splits of a level, and each node's position among them, or LEAF."""
        groups: list[tuple[Integers, Splits]] = []
        undecided = np.ones(len(level), dtype=bool)
        for node in self.is_forced(level.keys).nonzero()[0].tolist():
            alone = level.select(np.arange(len(level)) == node)
            splits = self.forced_split(alone, self.forced[int(level.keys[node])])
            groups += [] if splits is None else [(np.array([node]), splits)]
            undecided[node] = False
        for start, end in self.rounds():
            (positions,) = undecided.nonzero()
            if not len(positions):
                break
            part = level.select(undecided)
            contest = self.contest(part, self.drawn(part, start, end))
            nodes, lines = contest.winners(self.policy.tolerance)
            groups += [(positions[each], splits) for each, splits in contest.splits(nodes, lines)]
            undecided[positions[nodes]] = False
        split, count = np.full(len(level), LEAF), 0
        for nodes, _ in groups:
            split[nodes] = np.arange(count, count := count + len(nodes))
        return Splits.join([splits for _, splits in groups]), split

    def rounds(self) -> list[tuple[int, int]]:
        """A node whose drawn columns allow no split draws as many again, until it has tried all."""
        count = len(self.every_column)
        ends = [min(self.policy.columns_per_node or count, count)]
        while ends[-1] < count:
            ends.append(min(2 * ends[-1], count))
        return list(pairwise([0, *ends])) if count else []

    def drawn(self, level: Level, start: int, end: int) -> Array:
        """Part of a shuffle of the columns that depends only on the seed and the node's place."""
        if not self.draws:
            return self.every_column
        count, nodes = len(self.every_column), np.arange(len(level))
        keys = mixed(level.keys, self.seeds[level.roots])
        lines = np.arange(end)[:, None]
        swaps = (mixed(keys, lines) >> 33).astype(np.intp) % (count - lines) + lines
        shuffle = np.repeat(self.every_column.astype(np.min_scalar_type(count)), len(level), axis=1)
        for line, other in enumerate(swaps):
            shuffle[line], shuffle[other, nodes] = shuffle[other, nodes], shuffle[line].copy()
        return shuffle[start:end].astype(np.intp)

    def contest(self, level: Level, columns: Array) -> Contest:
        """`columns` is lines × nodes, or lines × 1."""
        shares = self._whole_shares if columns is self.every_column else self._shares(columns)
        offered = [
            (lines, applies, splitter.offers(level, own))
            for splitter, lines, applies, own in shares
        ]
        if len(offered) == 1:
            gain, information, _ = offered[0][2]
        else:
            shape = (len(columns), len(level))
            gain, information = np.full(shape, -np.inf), np.zeros(shape)
            for lines, applies, offers in offered:
                gain[lines] = np.where(applies[lines], offers.gain, gain[lines])
                information[lines] += applies[lines] * offers.split_information
        competes, average = gain >= self.policy.least_gain, None
        ratio = gain
        if self.policy.criterion == "gain_ratio" and len(columns):
            ratio = gain / np.maximum(information, 1e-12)
            if self.policy.safeguards:
                average = self._average_gain(level, columns, gain)
                competes &= gain >= average - C45_AVERAGE_MARGIN
        score = np.where(competes, ratio, -np.inf)
        return Contest(columns, gain, ratio, score, average, offered)

    def _shares(self, columns: Array) -> list[_Share]:
        """One for each splitter that has work to do."""
        shares: list[_Share] = []
        for position, splitter in enumerate(self.splitters):
            applies = self.splitter_of[columns] == position
            lines, own = np.flatnonzero(applies.any(axis=1)), self._own_columns[position]
            if columns is not self.every_column:
                # A line may hold columns of several kinds. The others' places are filled, in vain.
                own = np.where(applies, columns, own[0])[lines]
            shares += [_Share(splitter, lines, applies, own)] if len(lines) else []
        return shares

    def in_average(self, level: Level, columns: Array, gain: Array) -> Booleans:
        """C4.5's average leaves out numbers that gain nothing, and categories with very many
        values unless all the columns are such."""
        counted: Booleans = gain > self._least_in_average[columns]
        if np.count_nonzero(values := self._label_counts):
            many = C45_MANY_VALUES * self.rows[level.roots] - self.policy.tolerance
            counted &= (values[columns] < many) | (values.min() >= many)
        return counted

    def _average_gain(self, level: Level, columns: Array, gain: Array) -> Array:
        counted = self.in_average(level, columns, gain)
        total, count = np.where(counted, gain, 0.0).sum(axis=0), counted.sum(axis=0, dtype=float)
        return np.where(count, total / np.maximum(count, 1.0), np.inf)

    def is_forced(self, keys: Array) -> Booleans:
        if not self.forced:
            return np.zeros(len(keys), dtype=bool)
        return np.isin(keys, np.array(list(self.forced), dtype=np.uint64))

    def forced_split(self, node: Level, forced: Forced) -> Splits | None:
        """The column's best split, under the usual minimums if they allow one."""
        if forced.column is None:
            return None
        column, first = np.array([forced.column]), np.zeros(1, dtype=np.intp)
        if forced.threshold is not None:
            return Splits.plain(THRESHOLD, column, 2, forced.threshold)
        kind = splitter_for(self.data.columns[forced.column], self.policy)
        for policy in self.policy, replace(self.policy, min_leaf=0, safeguards=False):
            offers = kind(self.data, policy).offers(node, column[:, None])
            if offers.gain[0, 0] > -np.inf:
                return offers.make(first, first)
        return None
