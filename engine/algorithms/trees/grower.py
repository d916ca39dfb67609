"""Hunt's algorithm, a whole level at a time, for one tree or for several at once."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from engine.algorithms.trees.copies import merged
from engine.algorithms.trees.flat_tree import LEAF, FlatTree
from engine.algorithms.trees.level import Level, key_of, mixed
from engine.algorithms.trees.policy import Policy
from engine.algorithms.trees.ranked import Ranked
from engine.algorithms.trees.routing import Division, Pieces, divide, with_shares
from engine.algorithms.trees.search import Search
from engine.algorithms.trees.segments import grouped, repeated, starts_of
from engine.algorithms.trees.splits import Splits
from engine.core import progress
from engine.core.arrays import Array, Booleans, Floats, Integers

MOST_PIECES_IN_A_LEVEL = 200_000


def root_pieces(data: Ranked, samples: Sequence[Integers]) -> Pieces:
    """The rows of sample i, in node i."""
    rows = np.concatenate(samples).astype(np.intp, copy=False)
    trees = np.repeat(np.arange(len(samples)), [len(sample) for sample in samples])
    weights = np.broadcast_to(data.weights[0], len(rows)) if data.is_even else data.weights[rows]
    return Pieces(rows, weights, trees)


class Grower:
    """Grows a tree for each sample of rows. A sample may hold a row more than once."""

    def __init__(
        self, data: Ranked, policy: Policy, samples: Sequence[Integers], seeds: Sequence[int]
    ) -> None:
        self.data, self.policy = data, policy
        rows = np.array([len(sample) for sample in samples])
        self.search = Search(data, policy, rows, np.array(seeds, dtype=np.uint64))
        pieces, trees = root_pieces(data, samples), np.arange(len(samples))
        copies = merged(data, policy, pieces)
        pieces = copies or pieces
        lengths = np.bincount(pieces.nodes, minlength=len(samples))
        summary = data.target.summarise(pieces, len(samples))
        keys = np.repeat(key_of(()), len(samples))
        self.top = Level(data.target, pieces, lengths, summary, trees, trees, keys, 0)
        self.top.row_weight = float(data.weights[0]) if copies else 0

    def grow(self) -> FlatTree:
        """The trees, end to end."""
        record, top = _Record(self.top.summary), self.top
        weight = top.sizes.sum()
        pending = [top.select(self._is_open(top.summary, top.roots, top.keys, 0))]
        while pending:
            level = pending.pop()
            if not len(level):
                continue
            if len(level) > 1 and len(level.pieces.rows) > self._most_pieces:
                first_half = np.arange(len(level)) < len(level) // 2
                pending += [level.select(first_half), level.select(~first_half)]
                continue
            if self.policy.min_spread:
                level = level.select(~self.is_alike(level) | self.search.is_forced(level.keys))
            splits, split = self.search.choose(level)
            if len(splits):
                division = divide(
                    splits,
                    split,
                    self.data.values,
                    level.pieces,
                    self.policy.fractional,
                    level.spread,
                )
                pending.append(self._descend(level, splits, split, division, record))
            progress.report(1 - sum(each.sizes.sum() for each in pending) / weight)
        return self.finished(record.tree())

    def finished(self, tidy: FlatTree) -> FlatTree:
        return with_shares(tidy, self.data.target.sizes(tidy.summary), self.policy.fractional)

    @property
    def _most_pieces(self) -> int:
        """Only rows that break into fractions can make a level outgrow the first."""
        return max(MOST_PIECES_IN_A_LEVEL, len(self.top.pieces.rows))

    def stops(self, summary: Floats, roots: Integers, depth: int) -> dict[str, Booleans]:
        """For each rule that makes a leaf before any search, the nodes that it applies to."""
        policy, target = self.policy, self.data.target
        sizes = target.sizes(summary)
        stops = {"empty": sizes == 0.0, "pure": target.is_pure(summary)}
        if policy.max_depth is not None and depth >= policy.max_depth:
            stops["depth"] = np.ones(len(sizes), dtype=bool)
        stops["few_rows"] = sizes < max(policy.min_split, 2 * policy.min_leaf) - policy.tolerance
        if policy.min_deviation:
            at_root = (target.errors(self.top.summary) / self.top.sizes)[roots]
            stops["steady"] = target.errors(summary) < policy.min_deviation**2 * at_root * sizes
        return stops

    def is_alike(self, level: Level, spread: float | None = None) -> Booleans:
        """Where categories agree and numbers span at most a share of their whole column's range."""
        spread = self.policy.min_spread if spread is None else spread
        alike = np.ones(len(level), dtype=bool)
        for position, column in enumerate(self.data.columns):
            values = self.data.values[position, level.pieces.rows]
            span = np.fmax.reduceat(values, level.starts) - np.fmin.reduceat(values, level.starts)
            alike &= ~(span > spread * self.data.extents[position] * column.is_number)
        return alike

    def node(self, pieces: Pieces, branches: tuple[int, ...]) -> Level:
        """One node of the first tree as a level, so that its search can be repeated."""
        summary, first = self.data.target.summarise(pieces, 1), np.zeros(1, dtype=np.intp)
        keys, lengths = key_of(branches), np.array([len(pieces.rows)])
        return Level(self.data.target, pieces, lengths, summary, first, first, keys, len(branches))

    def _is_open(self, summary: Floats, roots: Integers, keys: Array, depth: int) -> Booleans:
        stops = self.stops(summary, roots, depth)
        is_open: Booleans = ~reduce(np.logical_or, stops.values())
        if self.policy.forced:
            is_open |= self.search.is_forced(keys) & ~stops["empty"]
        return is_open

    def _descend(
        self, level: Level, splits: Splits, split: Array, division: Division, record: "_Record"
    ) -> Level:
        """Record the children, and gather those that need a search into the next level."""
        counts, moved = splits.branch_counts(split), division.pieces
        parent = np.arange(len(level)).repeat(counts)
        children, first = np.arange(len(parent)), starts_of(counts)
        outcomes = level.outcomes if division.in_order else None
        summary = self.data.target.summarise(moved, len(parent) + 1, outcomes)[:-1]
        ids = record.add(level.ids, splits, split, first, parent, summary)
        roots, keys, branch = level.roots[parent], level.keys[parent], children - first[parent]
        keys = mixed(keys, branch) if self.search.reads_keys else keys
        (nodes,) = self._is_open(summary, roots, keys, level.depth + 1).nonzero()
        # Whole rows keep their parents' order, so a sort by branch alone brings siblings together.
        places = branch if division.in_order else children
        last = int(places.max()) + 1
        place = np.full(len(parent) + 1, last, np.min_scalar_type(last))
        place[nodes] = places[nodes]
        nodes, key = nodes[place[nodes].argsort(kind="stable")], place[moved.nodes]
        (kept,) = grouped(key[None], last)
        lengths = np.bincount(moved.nodes, minlength=len(parent))[nodes]
        owners = repeated(np.arange(len(nodes)), starts_of(lengths), len(kept))
        by_node = lengths, summary[nodes], ids[nodes], roots[nodes], keys[nodes]
        below = Level(level.target, moved.take(kept, owners), *by_node, level.depth + 1)
        below.row_weight = level.row_weight
        if level.sorting and division.in_order and len(kept) and not self.search.draws:
            below.sorting = level.sorting.followed(key, last, kept)
        return below


class _Record:
    """The nodes made so far."""

    def __init__(self, summary: Floats) -> None:
        self.count, self.split_count = len(summary), 0
        self.summaries = [summary]
        self.parents = [np.full(self.count, -1)]
        self.splits: list[Splits] = []
        self.decided: list[tuple[Array, Array, Array]] = []

    def add(
        self,
        nodes: Integers,
        splits: Splits,
        split: Array,
        first: Integers,
        parent: Integers,
        summary: Floats,
    ) -> Array:
        """Give some nodes their splits and first children. Returns all the children's numbers.

        `parent` and `summary` have an entry per child.
        """
        (inner,) = (split != LEAF).nonzero()
        self.decided.append(
            (nodes[inner], split[inner] + self.split_count, first[inner] + self.count)
        )
        self.splits.append(splits)
        self.summaries.append(summary)
        self.parents.append(nodes[parent])
        self.count, self.split_count = self.count + len(parent), self.split_count + len(splits)
        return np.arange(self.count - len(parent), self.count)

    def tree(self) -> FlatTree:
        split, first_child = np.full(self.count, LEAF), np.zeros(self.count, dtype=np.intp)
        for nodes, own_split, own_first in self.decided:
            split[nodes], first_child[nodes] = own_split, own_first
        parent, summary = map(np.concatenate, (self.parents, self.summaries))
        splits, share = Splits.join(self.splits), np.ones(self.count)
        tree = FlatTree(splits, split, first_child, parent, summary, share, split).tidied()
        tree.origin = np.arange(len(tree))
        return tree
