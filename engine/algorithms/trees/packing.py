"""In a small table a piece's node, rank and class fit in 16 bits, which numpy sorts in linear time.

Sorting those afresh at each level costs a third of passing tracked records down.
"""

from functools import cached_property
from itertools import pairwise

import numpy as np

from engine.algorithms.trees.level import Level
from engine.algorithms.trees.ranked import Ranked
from engine.algorithms.trees.sorting import Sorting, bits_for
from engine.core.arrays import Array, Integers

_PIECES_FOR_A_CALL = 100
"""Each call of the sort costs what packing saves on about so many pieces."""


class Packer:
    """For columns with no gaps, and pieces that differ only in a label below `classes`."""

    def __init__(self, data: Ranked, classes: int) -> None:
        self.data, self.classes = data, classes
        lowest = bits_for(classes)
        self.rank_bits = range(lowest, lowest + bits_for(int(data.distinct[data.numbers].max())))
        self.nodes_at_once = 2**16 >> self.rank_bits.stop
        """How many nodes the remaining bits tell apart."""

    def pays(self, level: Level) -> bool:
        calls = 8 + len(level.pieces.rows) // _PIECES_FOR_A_CALL
        return len(level) <= calls * self.nodes_at_once

    def sorted(self, level: Level, columns: Integers, labels: Array) -> Sorting:
        if columns.shape[1] == 1 and columns.ravel().tolist() == self.data.numbers.tolist():
            # Taking whole rows is several times quicker than taking their entries one by one.
            ranks = self._by_row.take(level.pieces.rows, axis=0, mode="clip").T
        else:
            ranks = level.gather(self.data.ranks, columns) << self.rank_bits.start
        rest = (level.pieces.nodes << self.rank_bits.stop).astype(np.uint16) + labels
        records = np.add(ranks, rest, dtype=np.uint16, order="C")
        for start, end in pairwise([*level.starts[:: self.nodes_at_once].tolist(), None]):
            records[:, start:end].sort(kind="stable")
        return Sorting(columns, records, self.classes, self.rank_bits)

    @cached_property
    def _by_row(self) -> Array:
        ranks = self.data.ranks[self.data.numbers].T
        return np.left_shift(ranks, self.rank_bits.start, order="C")
