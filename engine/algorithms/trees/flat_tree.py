"""A tree as flat arrays, and the conditions along its paths."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from engine.algorithms.trees.splits import GROUPS, ORDERED, RANGES, THRESHOLD, Splits
from engine.core.arrays import Array, Integers, ranges
from engine.core.column import Column

LEAF = -1


@dataclass(frozen=True)
class Condition:
    """What a row must satisfy to take one branch. `column` is a position in the model's `inputs_`.

    A category must have one of `codes`. A number, for which `codes` is None, must satisfy
    `above < x ≤ at_most`, where either end may be infinite.
    """

    column: int
    codes: tuple[int, ...] | None = None
    above: float = -math.inf
    at_most: float = math.inf


def tightest(conditions: Sequence[Condition]) -> list[Condition]:
    """The same requirement with one condition per column."""
    by_column: dict[int, Condition] = {}
    for new in conditions:
        old = by_column.get(new.column, new)
        codes = None if new.codes is None else tuple(sorted({*new.codes} & {*(old.codes or ())}))
        ends = max(old.above, new.above), min(old.at_most, new.at_most)
        by_column[new.column] = Condition(new.column, codes, *ends)
    return list(by_column.values())


def conditions_of(splits: Splits, split: int, inputs: Sequence[Column]) -> list[Condition]:
    """The condition of each branch of one split."""
    kind, column = splits.kind[split], int(splits.column[split])
    threshold, branches = float(splits.threshold[split]), int(splits.branches[split])
    if kind in (THRESHOLD, RANGES):
        ends = [threshold, math.inf] if kind == THRESHOLD else splits.marks_of(split)[0].tolist()
        return [Condition(column, None, *pair) for pair in pairwise([-math.inf, *ends])]
    groups: list[list[int]] = [[code] for code in range(branches)]
    if kind == ORDERED:
        codes = list(range(len(inputs[column].labels)))
        groups = [codes[: int(threshold) + 1], codes[int(threshold) + 1 :]]
    elif kind == GROUPS:
        groups = [[] for _ in range(branches)]
        for code, branch in zip(*(each.tolist() for each in splits.marks_of(split)), strict=True):
            groups[branch].append(int(code))
    return [Condition(column, tuple(group)) for group in groups]


@dataclass(eq=False)
class FlatTree:
    """Each array has an entry per node. A node's children are neighbours, in branch order.

    A model's tree is numbered breadth first from the root, 0. While trees are being grown and
    pruned, one FlatTree holds several of them, end to end.
    """

    splits: Splits
    split: Array
    """A position in `splits`, or LEAF."""
    first_child: Array
    parent: Array
    """−1 for a root."""
    summary: Array
    """nodes × class weights or, for a numeric target, nodes × (weight, mean, squared error)."""
    share: Array
    """How much of a row the node gets when the value that its parent tests is missing."""
    origin: Array
    """The node that stood in this place before pruning."""

    @classmethod
    def join(cls, trees: Sequence["FlatTree"]) -> "FlatTree":
        """Trees that share their splits, end to end."""
        joined = cls(
            trees[0].splits, *map(np.concatenate, zip(*map(cls._arrays, trees), strict=True))
        )
        lengths = np.array(list(map(len, trees)))
        before = (lengths.cumsum() - lengths).repeat(lengths)
        joined.first_child += before
        joined.parent += before * (joined.parent >= 0)
        return joined

    def __len__(self) -> int:
        return len(self.split)

    def is_leaf(self, node: int) -> bool:
        return bool(self.split[node] == LEAF)

    def children(self, node: int) -> range:
        first = int(self.first_child[node])
        return range(first, first + int(self.splits.branch_counts(self.split[node])))

    def path(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        nodes = [node]
        while self.parent[nodes[-1]] >= 0:
            nodes.append(int(self.parent[nodes[-1]]))
        return nodes[::-1]

    def branches_to(self, node: int) -> tuple[int, ...]:
        """The branch taken at each step from the root down to a node."""
        steps = pairwise(self.path(node))
        return tuple(child - int(self.first_child[parent]) for parent, child in steps)

    def find(self, branches: Sequence[int], node: int = 0) -> int | None:
        """The node that some branches lead to, if there is one."""
        for branch in branches:
            if branch >= len(self.children(node)):
                return None
            node = self.children(node)[branch]
        return node

    def branch_conditions(self, node: int, inputs: Sequence[Column]) -> list[Condition]:
        """The condition that leads to each child."""
        if self.is_leaf(node):
            return []
        return conditions_of(self.splits, int(self.split[node]), inputs)

    def conditions(self, node: int, inputs: Sequence[Column]) -> list[Condition]:
        """The conditions from the root down to a node."""
        return [
            self.branch_conditions(parent, inputs)[child - self.first_child[parent]]
            for parent, child in pairwise(self.path(node))
        ]

    def leaf_paths(self, inputs: Sequence[Column]) -> Iterator[tuple[int, tuple[Condition, ...]]]:
        """Each leaf from left to right, with the conditions from the root down to it."""
        pending: list[tuple[int, tuple[Condition, ...]]] = [(0, ())]
        while pending:
            node, conditions = pending.pop()
            if self.is_leaf(node):
                yield node, conditions
            branches = zip(self.children(node), self.branch_conditions(node, inputs), strict=True)
            pending += [(child, (*conditions, each)) for child, each in branches][::-1]

    def branch_counts(self, nodes: Integers) -> Array:
        return self.splits.branch_counts(self.split[nodes])

    def children_of(self, nodes: Integers) -> Array:
        return ranges(self.first_child[nodes], self.branch_counts(nodes))

    def levels(self, tops: Integers | Sequence[int] = (0,)) -> list[Array]:
        """The given nodes, then their children, and so on down."""
        levels = [np.asarray(tops, dtype=np.intp)]
        while len(below := self.children_of(levels[-1])):
            levels.append(below)
        return levels

    def leaves_under(self, node: int) -> Array:
        nodes = np.concatenate(self.levels([node]))
        leaves: Array = nodes[self.split[nodes] == LEAF]
        return leaves

    def totals(self, amounts: Array) -> Array:
        """For each node, the sum of some amount over it and its descendants."""
        totals = amounts.copy()
        for nodes in self.levels(self.roots)[:0:-1]:
            np.add.at(totals, self.parent[nodes], totals[nodes])
        return totals

    @property
    def roots(self) -> Array:
        return np.flatnonzero(self.parent < 0)

    @property
    def used_columns(self) -> Array:
        return np.flatnonzero(np.bincount(self.splits.column[self.split[self.split != LEAF]]))

    def copy(self) -> "FlatTree":
        return self._take(np.arange(len(self)))

    def cut_at(self, nodes: Array) -> "FlatTree":
        """The same numbering with some nodes made leaves. `tidied` drops what lay below them."""
        split = self.split.copy()
        split[nodes] = LEAF
        return replace(self, split=split)

    def tidied(self) -> "FlatTree":
        """Only the nodes that can be reached, one tree after another, each breadth first."""
        levels = self.levels(self.roots)
        owner = np.arange(len(self))
        for nodes in levels[1:]:
            owner[nodes] = owner[self.parent[nodes]]
        kept = np.concatenate(levels)
        kept = kept[owner[kept].argsort(kind="stable")]
        position = np.full(len(self) + 1, -1)
        position[kept] = np.arange(len(kept))
        tree = self._take(kept)
        tree.first_child, tree.parent = position[tree.first_child], position[tree.parent]
        return tree

    def separated(self) -> list["FlatTree"]:
        """Each of several tidy trees by itself."""
        trees = []
        for start, end in pairwise([*self.roots.tolist(), len(self)]):
            tree = self._take(slice(start, end))
            tree.first_child = np.maximum(tree.first_child - start, 0)
            tree.parent = np.maximum(tree.parent - start, -1)
            tree.origin = tree.origin - tree.origin[0]
            trees.append(tree)
        return trees

    def _take(self, nodes: Array | slice) -> "FlatTree":
        return FlatTree(self.splits, *[each[nodes] for each in self._arrays()])

    def _arrays(self) -> tuple[Array, ...]:
        return self.split, self.first_child, self.parent, self.summary, self.share, self.origin
