"""Finding the best cut of every node in some lines, from the gain of a cut after each piece."""

from collections.abc import Callable

import numpy as np

from engine.algorithms.trees.cuts import Cuts
from engine.algorithms.trees.level import Level
from engine.algorithms.trees.segments import BLOCK, UNIT, line_offsets
from engine.algorithms.trees.sorting import Lines
from engine.core.arrays import Array, Booleans, Floats

_BAND = 4
"""Gains lie between 0 and 1, and a band of this height leaves room for any rounding."""


def unit_for(count: int) -> int:
    """What 1 may be in fixed point, if the bands of so many things must fit in 64 bits.

    There is room to spare for a block of several lines, even where a piece stands for many rows.
    """
    return 1 << (56 - max(count, BLOCK).bit_length())


class Sweep:
    """Each node's gains are lifted to a band of their own, above those of the nodes and lines
    before it. One running maximum then serves them all, and it can be searched since it rises."""

    lifts: Array
    """What is added after each piece, in every line."""

    def __init__(self, level: Level, units: Array) -> None:
        """`units` is what a gain of 1 is in each node, in fixed point."""
        self.level, self.units = level, units
        tops = (_BAND * units).cumsum()
        self.bottoms, self.line_height = tops - _BAND * units, tops[-1]
        self.zeros = self.bottoms + (units >> 1)

    def lifted(self, lines: Lines, line_lifts: Array) -> Array:
        """lines × pieces: each cut's gain, plus its node's zero and its line's lift."""
        raise NotImplementedError

    def sink(self, places: Booleans) -> None:
        """Put the cuts at some places of every line below their bands."""
        np.subtract(self.lifts, self.line_height, out=self.lifts, where=places)

    def best(self, lines: Lines, cuts: Cuts, tolerance: float) -> tuple[Array, Floats]:
        """lines × nodes: the place of the first cut that is as good as any, and its gain or −∞."""
        line_lifts = np.arange(len(lines.records), dtype=np.int64)[:, None] * self.line_height
        offsets, zeros = line_offsets(lines.records), self.zeros + line_lifts
        highest = cuts.cleared(self.lifted(lines, line_lifts)).ravel()
        np.maximum.accumulate(highest, out=highest)
        best = highest[self.level.ends + offsets]
        found = highest.searchsorted(best - (tolerance * self.units).astype(np.int64))
        gains = (highest[found] - zeros) / self.units
        return found - offsets, np.where(best > self.bottoms + line_lifts, gains, -np.inf)

    def profile(self, line: Lines, cuts: Cuts) -> tuple[Array, Floats]:
        """The place and the gain of each cut of one node in one line."""
        lifted = cuts.cleared(self.lifted(line, np.zeros((1, 1), np.int64)))[0]
        (places,) = (lifted > self.bottoms).nonzero()
        return places, (lifted[places] - self.zeros) / self.units


class Scored(Sweep):
    """From a function that gives the gains: in `units` if given, or else as UNIT is to 1."""

    def __init__(
        self, level: Level, gains: Callable[[Lines], Array], units: Array | None = None
    ) -> None:
        unit, self.gains = unit_for(len(level)), gains
        self.coarser = int(UNIT).bit_length() - unit.bit_length() if units is None else 0
        super().__init__(level, np.full(len(level), unit, np.int64) if units is None else units)
        self.lifts = level.spread(self.zeros)

    def lifted(self, lines: Lines, line_lifts: Array) -> Array:
        gains = self.gains(lines)
        if self.coarser:
            gains >>= self.coarser
        gains += self.lifts
        gains[1:] += line_lifts[1:]
        return gains
