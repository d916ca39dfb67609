"""Where some lines may be cut: between two different values, with enough weight on each side."""

import numpy as np

from engine.algorithms.trees.level import Level
from engine.algorithms.trees.segments import in_words
from engine.core.arrays import Array, Booleans

_PIECES_FOR_A_TIE = 32
"""Dealing with one listed tie costs less than passing over so many pieces."""


class Cuts:
    """A cut falls after a piece. `ties` is lines × pieces; `enough` is that, or one line."""

    def __init__(self, level: Level, enough: Booleans, ties: Booleans) -> None:
        self.level, self.barred = level, in_words(np.bitwise_or, ties, ~enough)

    def counts(self) -> Array:
        """lines × nodes."""
        lengths, barred = self.level.lengths, self.barred.view(np.uint8)
        counter = np.min_scalar_type(lengths.max())
        counts: Array = lengths - np.add.reduceat(barred, self.level.starts, 1, counter)
        return counts

    def cleared(self, lifted: Array) -> Array:
        """A sweep's gains, sunk below their band where there is no cut."""
        return np.where(self.barred, 0, lifted)


class CutsWithFewTies(Cuts):
    """For a sweep that has itself sunk the cuts that leave too little on a side."""

    def __init__(self, level: Level, enough: Booleans, ties: Booleans) -> None:
        self.level, self.enough, self.lines = level, enough, len(ties)
        (self.ties,) = ties.ravel().nonzero()

    @staticmethod
    def pays(ties: Booleans) -> bool:
        return int(np.count_nonzero(ties)) * _PIECES_FOR_A_TIE < ties.size

    def counts(self) -> Array:
        level, (line, piece) = self.level, divmod(self.ties, len(self.enough))
        cells = line * len(level) + level.pieces.nodes[piece]
        tied = np.bincount(cells, self.enough[piece], self.lines * len(level))
        untied = np.add.reduceat(self.enough, level.starts, dtype=np.intp)
        counts: Array = untied - tied.reshape(self.lines, -1)
        return counts

    def cleared(self, lifted: Array) -> Array:
        lifted.put(self.ties, 0)
        return lifted
