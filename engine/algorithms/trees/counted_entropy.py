"""Entropy's sweep where all rows weigh the same, so that a table takes the logarithm's place."""

from functools import cache

import numpy as np

from engine.algorithms.trees.sides import EvenSides, counted, x_log_x
from engine.algorithms.trees.sorting import Lines
from engine.algorithms.trees.sweeps import Sweep, unit_for
from engine.core.arrays import Array, Integers

_AS_REAL = 2**62
"""With this added, a 64-bit integer's bits are an ordinary float's, and can be moved as such."""
_LONG_RUN = 50
"""From this length on, slices of the table are quicker than its entries one by one."""


class CountTable:
    """With f = x log x in fixed point: f(n + 1) − f(n) for each count n of so many bits."""

    def __init__(self, bits: int) -> None:
        self.unit = unit_for(2**bits - 1)
        self.rises = np.diff((x_log_x(np.arange(2.0**bits)) * self.unit).astype(np.int64))

    def units(self, counts: Integers) -> Array:
        """What a gain of 1 comes to in nodes of so many rows."""
        return counts.astype(np.int64) * self.unit

    def steps(self, lengths: Integers) -> Array:
        """The change in f(passed) + f(to come) at each element of some runs."""
        if lengths.sum() > _LONG_RUN * len(lengths):
            runs = [self.rises[:length] for length in lengths.tolist()]
            passed, to_come = np.concatenate(runs), np.concatenate([run[::-1] for run in runs])
        else:
            passed, to_come = (self.rises[counts] for counts in counted(lengths))
        passed -= to_come
        return passed


count_table = cache(CountTable)


class CountedEntropy(Sweep):
    """The gain is the running sum of the classes' steps, less that of the whole node's."""

    def __init__(self, sides: EvenSides) -> None:
        level = sides.level
        table = count_table(len(level.pieces.rows).bit_length())
        super().__init__(level, table.units(level.lengths))
        runs = np.concatenate([sides.groups[1], level.lengths])
        by_class, by_node = table.steps(runs).reshape(2, 1, -1) + _AS_REAL
        # The node's steps also take that addition back, and make the lift from node to node.
        self.by_class, steps = by_class, -by_node[0]
        steps[level.starts] += self.zeros
        steps[level.starts[1:]] -= self.zeros[:-1]
        self.lifts = steps.cumsum(out=steps)

    def lifted(self, lines: Lines, line_lifts: Array) -> Array:
        sums = lines.from_classes(self.by_class.view(np.float64)).view(np.int64)
        sums[:, :1] += line_lifts
        sums.cumsum(axis=1, out=sums)
        sums += self.lifts
        return sums
