"""Sending rows down a tree, all together and a level at a time."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from engine.algorithms.trees.flat_tree import LEAF, FlatTree
from engine.algorithms.trees.segments import changes, pick, starts_of
from engine.algorithms.trees.splits import Splits, Spread
from engine.core.arrays import Array, Floats, Integers, ranges
from engine.core.column import MISSING, UNSEEN
from engine.core.errors import InputError
from engine.core.messages import Message

MOST_PIECES = 20_000_000
_BATCH = 200_000


class Pieces(NamedTuple):
    """Rows on their way down. A row that lacks a tested value breaks into a piece per branch."""

    rows: Array
    weights: Array
    nodes: Array

    @classmethod
    def at_root(cls, rows: Integers, weights: Floats) -> "Pieces":
        return cls(rows, weights, np.zeros(len(rows), dtype=np.intp))

    @classmethod
    def join(cls, parts: "list[Pieces]") -> "Pieces":
        rows, weights, nodes = map(np.concatenate, zip(*parts, strict=True))
        if len(rows) and all(part.are_whole for part in parts):
            weights = np.broadcast_to(weights[0], len(rows))
        return cls(rows, weights, nodes)

    @property
    def are_whole(self) -> bool:
        """Equal weights are held as one number that is broadcast, and need never be moved."""
        return self.weights.strides == (0,)

    def take(self, positions: Array | slice, nodes: Array | None = None) -> "Pieces":
        """Those at distinct positions, or where a mask is true; in other `nodes`, if given."""
        if isinstance(positions, np.ndarray) and positions.dtype.kind == "b":
            (positions,) = positions.nonzero()
        rows = self.rows[positions]
        weights = self.weights[: len(rows)] if self.are_whole else self.weights[positions]
        return Pieces(rows, weights, self.nodes[positions] if nodes is None else nodes)

    def at(self, nodes: Array) -> "Pieces":
        return Pieces(self.rows, self.weights, nodes)


class Division(NamedTuple):
    """Training rows after one level of splits. The children are numbered from 0, by parent."""

    pieces: Pieces
    in_order: bool
    """Whether every piece went on whole, and kept its position."""


def divide(
    splits: Splits,
    split: Integers,
    values: Floats,
    pieces: Pieces,
    fractional: bool,
    spread: Spread | None = None,
) -> Division:
    """Apply each node's split to its training rows. Those of a leaf go to one past the last child.

    A row with no branch is shared out as the others divide or, unless `fractional`, joins the most.
    """
    counts = splits.branch_counts(split)
    first, children = starts_of(counts), int(counts.sum())
    spread = spread or partial(pick, positions=pieces.nodes)
    branch = splits.branch(split, values, pieces.rows, spread)
    if np.count_nonzero(counts) < len(counts):
        branch *= spread(np.sign(counts))
        first = np.where(counts, first, children)
    moved = pieces.at(spread(first) + branch)
    if branch.min(initial=0) >= 0:
        return Division(moved, True)
    known, parent = moved.take(branch >= 0), np.arange(len(counts)).repeat(counts)
    weights = np.bincount(known.nodes, known.weights, children)[:children] * 1.0
    shared = _share_out(
        pieces.take(branch < 0), first, counts, _shares(weights, parent, fractional)
    )
    return Division(Pieces.join([known, shared]), False)


def with_shares(tree: FlatTree, sizes: Floats, fractional: bool) -> FlatTree:
    """For tidy trees. Sharing out the rows that lack a value left the proportions as they were."""
    share = _shares(sizes, tree.parent + 1, fractional)
    return replace(tree, share=np.where(tree.parent < 0, 1.0, share))


def _shares(weights: Floats, parent: Integers, fractional: bool) -> Floats:
    """Each child's share of a row whose value is missing."""
    weights = weights + (np.bincount(parent, weights) == 0)[parent]
    if not fractional:
        order = np.lexsort((-weights, parent))
        weights = np.bincount(order[changes(parent[order])], minlength=len(parent)) * 1.0
    each: Floats = weights / np.bincount(parent, weights)[parent]
    return each


def _share_out(pieces: Pieces, first: Integers, counts: Integers, share: Floats) -> Pieces:
    """A smaller piece in each child that has a share."""
    takers = np.flatnonzero(share)
    start = np.searchsorted(takers, first[pieces.nodes])
    copies = np.searchsorted(takers, (first + counts)[pieces.nodes]) - start
    if copies.sum(dtype=np.int64) > MOST_PIECES:
        raise InputError(Message("trees.errors.many_pieces", most=MOST_PIECES), "missing")
    children = takers[ranges(start, copies)]
    weights = np.repeat(pieces.weights, copies) * share[children]
    return Pieces(np.repeat(pieces.rows, copies), weights, children)


def pour(
    tree: FlatTree, tops: Integers, values: Floats, pieces: Pieces, fractional: bool
) -> Iterator[tuple[Integers, Pieces]]:
    """Training rows through subtrees, with the shares worked out afresh.

    Yields each level's nodes, and its pieces, whose `nodes` are positions in that list.
    """
    nodes = tops
    while len(nodes):
        yield nodes, pieces
        split, nodes = tree.split[nodes], tree.children_of(nodes)
        if len(nodes):
            going = pieces.take((split != LEAF)[pieces.nodes])
            pieces = divide(tree.splits, split, values, going, fractional).pieces


def step_down(tree: FlatTree, values: Floats, pieces: Pieces) -> tuple[Pieces, Pieces]:
    """One level by the tree's own shares: the pieces that stay where they are, and the others.

    A piece stays in a leaf, or in a node that has no branch for its value.
    """
    split = pick(tree.split, pieces.nodes)
    stays = split == LEAF
    staying = pieces.take(np.flatnonzero(stays))
    if len(staying.rows):
        going = np.flatnonzero(~stays)
        pieces, split = pieces.take(going), pick(split, going)
    branch = tree.splits.branch(split, values, pieces.rows)
    moved = pieces.at(pick(tree.first_child, pieces.nodes) + branch)
    if branch.min(initial=0) >= 0:
        return staying, moved
    counts = tree.splits.branch_counts(tree.split)
    shared = _share_out(pieces.take(branch == MISSING), tree.first_child, counts, tree.share)
    staying = Pieces.join([staying, pieces.take(branch == UNSEEN)])
    return staying, Pieces.join([moved.take(branch >= 0), shared])


def arrivals(tree: FlatTree, values: Floats, pieces: Pieces) -> Iterator[Pieces]:
    """Where the pieces come to rest, a batch at a time."""
    pending, resting = [pieces], []
    while pending:
        pieces = pending.pop()
        count = len(pieces.rows)
        if count > _BATCH:
            pending += [pieces.take(slice(count // 2)), pieces.take(slice(count // 2, None))]
        elif count:
            staying, moved = step_down(tree, values, pieces)
            pending.append(moved)
            resting.append(staying)
        elif resting:
            yield Pieces.join(resting)
            resting = []


def reach(tree: FlatTree, values: Floats, pieces: Pieces) -> Pieces:
    """Where the pieces come to rest."""
    return Pieces.join([pieces.take(slice(0)), *arrivals(tree, values, pieces)])


def pieces_in(
    tree: FlatTree, node: int, values: Floats, pieces: Pieces, fractional: bool
) -> Pieces:
    """The training rows of one node, given those of the root."""
    for parent, child in pairwise(tree.path(node)):
        pieces = divide(tree.splits, tree.split[[parent]], values, pieces, fractional).pieces
        pieces = pieces.take(pieces.nodes == child - tree.first_child[parent])
        pieces = Pieces.at_root(pieces.rows, pieces.weights)
    return pieces.take(np.argsort(pieces.rows, kind="stable"))
