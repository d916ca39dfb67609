"""The weight on each side of a cut after each piece, as a share of its node: lines × pieces."""

from functools import cached_property

import numpy as np

from engine.algorithms.trees.level import Level
from engine.algorithms.trees.segments import (
    UNIT,
    line_offsets,
    pick,
    real,
    remaining,
    repeated,
    running,
    starts_of,
)
from engine.algorithms.trees.sorting import Lines
from engine.core.arrays import Array, Booleans, Integers

TINY = 1e-300


def x_log_x(amounts: Array) -> Array:
    products: Array = amounts * np.log2(amounts + TINY)
    return products


def two_way_information(left: Array, right: Array | None = None) -> Array:
    """The entropy of two branches' shares, with any rows that lack a value as a third."""
    rest = abs(1 - left)
    others = x_log_x(rest) if right is None else x_log_x(right) + x_log_x(abs(rest - right))
    information: Array = -x_log_x(left) - others
    return information


class Sides:
    """For any weights and gaps. `shares` are the pieces', in the lines' order, in fixed point."""

    def __init__(self, level: Level, lines: Lines, shares: Array) -> None:
        self.level, self.lines, self.shares = level, lines, shares

    @cached_property
    def both(self) -> tuple[Array, Array]:
        level, left = self.level, running(self.shares, self.level.starts)
        return real(left), real(level.spread(left[:, level.ends]) - left)

    @property
    def left(self) -> Array:
        return self.both[0]

    @property
    def right(self) -> Array:
        return self.both[1]

    def known(self) -> Array:
        """lines × nodes: the weight of the rows that have a value."""
        weights: Array = self.left[:, self.level.ends] * self.level.sizes
        return weights

    def information(self, places: Integers) -> Array:
        """lines × nodes: the split information of the cuts at some places in their lines."""
        flat = places + line_offsets(self.left)
        return two_way_information(pick(self.left, flat), pick(self.right, flat))

    def weigh_at_least(self, least: Array | float) -> Booleans:
        level = self.level
        # A share loses up to one unit of the fixed point when it is rounded down.
        floors = level.spread(np.maximum(least / level.sizes - level.lengths / UNIT, 0.5 / UNIT))
        enough: Booleans = (self.left >= floors) & (self.right >= floors)
        return enough

    @cached_property
    def groups(self) -> tuple[Array, Array, Array]:
        """For each class in each node, in class order: its start, its length and its node."""
        counts = self._class_counts()
        (present,) = counts.nonzero()
        lengths = counts[present]
        return starts_of(lengths), lengths, present % len(self.level)

    def _class_counts(self) -> Array:
        level = self.level
        return np.bincount(level.outcomes.astype(np.intp) * len(level) + level.pieces.nodes)

    def within_classes(self) -> tuple[Array, Array, Array]:
        """In class order, in fixed point: each piece's weight, and its class's weight in its node
        up to it and after it."""
        shares, starts = self._shares_by_class(), self.groups[0]
        return shares, running(shares, starts), remaining(shares, starts)

    def _shares_by_class(self) -> Array:
        return pick(self.shares, self.lines.by_class)


class EvenSides(Sides):
    """Where all pieces weigh the same and no value is missing, positions say it all, and one line
    holds for every column."""

    def __init__(self, level: Level, lines: Lines) -> None:
        self.level, self.lines = level, lines

    @cached_property
    def both(self) -> tuple[Array, Array]:
        before, after = counted(self.level.lengths)[:, None]
        share = self.level.spread(1 / self.level.lengths)
        return (before + 1) * share, after * share

    def known(self) -> Array:
        return self.level.sizes

    def information(self, places: Integers) -> Array:
        return two_way_information(abs(places - (self.level.starts - 1)) / self.level.lengths)

    def weigh_at_least(self, least: Array | float) -> Booleans:
        level = self.level
        pieces = np.ceil(np.minimum(least / level.pieces.weights[0], level.lengths))
        pieces = np.maximum(pieces.astype(np.intp), 1)
        first, beyond = level.starts + pieces - 1, level.ends - pieces + 1
        # A running parity turns on at each node's first cut, and off beyond its last.
        turns = np.zeros(len(level.pieces.rows), dtype=bool)
        turns[first] = turns[beyond] = first < beyond
        enough: Booleans = np.logical_xor.accumulate(turns)
        return enough

    def _class_counts(self) -> Array:
        counts: Array = self.level.summary.T * (1 / self.level.pieces.weights[0]) + 0.5
        return counts.astype(np.intp).ravel()

    def _shares_by_class(self) -> Array:
        starts, _, nodes = self.groups
        shares = self.level.shares[None, self.level.starts[nodes]]
        return repeated(shares, starts, len(self.level.pieces.rows))


def counted(lengths: Integers) -> Array:
    """For each element of some runs: how many of its run come before it, and how many after it."""
    ends = lengths.cumsum()
    before, after = steps = np.empty((2, ends[-1]), np.intp)
    before[:], after[:] = 1, -1
    before[0], before[ends[:-1]] = 0, 1 - lengths[:-1]
    after[ends - lengths] = lengths - 1
    return np.add.accumulate(steps, 1, np.intp, steps)
