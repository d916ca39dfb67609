"""The nodes of one depth that are still to be split, with their rows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.algorithms.trees.routing import Pieces
from engine.algorithms.trees.segments import fixed, pick, repeated, starts_of
from engine.algorithms.trees.sorting import Tracked
from engine.algorithms.trees.targets import Target
from engine.core.arrays import Array, Booleans, Floats, Integers

_WORTH_SUMS = 1500
"""For fewer pieces, looking each one up is quicker than the calls of a running sum."""


@dataclass(eq=False)
class Level:
    """`pieces` come node by node, and no node is empty. The other arrays have an entry per node."""

    target: Target
    pieces: Pieces
    lengths: Array
    """How many pieces the node has."""
    summary: Floats
    ids: Array
    """The node's number in the growing tree."""
    roots: Array
    """Which of the trees it belongs to."""
    keys: Array
    """A hash of the branches that lead to it, if the search needs one."""
    depth: int
    sorting: Tracked | None = None
    row_weight: float = 0
    """Where each piece stands for all the copies of a row: what one copy weighs."""

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def starts(self) -> Array:
        return starts_of(self.lengths)

    @cached_property
    def ends(self) -> Array:
        """The position of each node's last piece."""
        ends: Array = self.starts + self.lengths - 1
        return ends

    @cached_property
    def sizes(self) -> Array:
        return self.target.sizes(self.summary)

    @cached_property
    def is_even(self) -> bool:
        return self.pieces.are_whole or bool((self.pieces.weights == self.pieces.weights[0]).all())

    @cached_property
    def shares(self) -> Array:
        """Each piece's share of its node, in fixed point."""
        return fixed(self.pieces.weights / self.spread(self.sizes))

    @cached_property
    def outcomes(self) -> Array:
        """Each piece's target."""
        return pick(self.target.values, self.pieces.rows)

    def spread(self, by_node: Array) -> Array:
        """Values that are listed by node, listed by piece."""
        if by_node.ndim == 1 and len(self.pieces.rows) < _WORTH_SUMS:
            return by_node[self.pieces.nodes]
        return repeated(by_node, self.starts, len(self.pieces.rows))

    def gather(self, matrix: Array, columns: Integers) -> Array:
        """lines × pieces from a matrix of columns × rows. `columns` is lines × nodes, or × 1."""
        first = columns * matrix.shape[1]
        first = first if columns.shape[1] == 1 else self.spread(first)
        return pick(matrix, first + self.pieces.rows)

    def select(self, wanted: Booleans) -> "Level":
        if np.count_nonzero(wanted) == len(wanted):
            return self
        pieces = self.pieces.take(np.flatnonzero(self.spread(wanted)))
        pieces = pieces.at((np.cumsum(wanted) - 1)[pieces.nodes])
        by_node = {
            name: getattr(self, name)[wanted]
            for name in ("lengths", "summary", "ids", "roots", "keys")
        }
        return replace(self, pieces=pieces, sorting=None, **by_node)


def mixed(keys: Array, salt: Array | int) -> Array:
    """A well-scattered 64-bit hash of two integers (the SplitMix finaliser)."""
    bits = keys + (np.atleast_1d(salt).astype(np.uint64) + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> 27)) * np.uint64(0x94D049BB133111EB)
    hashed: Array = bits ^ (bits >> 31)
    return hashed


def key_of(branches: tuple[int, ...]) -> Array:
    """The key, as an array of one, of the node that some branches lead to."""
    key = np.zeros(1, dtype=np.uint64)
    for branch in branches:
        key = mixed(key, branch)
    return key
