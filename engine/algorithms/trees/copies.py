"""A bootstrap sample holds many rows more than once. With two classes their copies travel as one
piece, which saves a third of the sorting, and cuts are scored from running counts of rows."""

from collections.abc import Callable

import numpy as np

from engine.algorithms.trees.counted_entropy import count_table
from engine.algorithms.trees.criteria import Criterion, Gini
from engine.algorithms.trees.level import Level
from engine.algorithms.trees.policy import Policy
from engine.algorithms.trees.ranked import Ranked
from engine.algorithms.trees.routing import Pieces
from engine.algorithms.trees.segments import UNIT, changes, line_offsets, pick, starts_of
from engine.algorithms.trees.sides import Sides, two_way_information
from engine.algorithms.trees.sorting import Lines
from engine.algorithms.trees.sweeps import Scored, Sweep
from engine.algorithms.trees.targets import Classes
from engine.core.arrays import Array, Booleans, Integers

MOST_COPIES = 15
"""A piece's count shares a few bits with its class."""


def merged(data: Ranked, policy: Policy, pieces: Pieces) -> Pieces | None:
    """Neighbouring copies of a row as one heavier piece; None where that would not pay."""
    has_two_classes = isinstance(data.target, Classes) and data.target.count == 2
    is_plain = data.is_even and not data.any_gaps and not policy.forced
    if not has_two_classes or not is_plain or policy.criterion == "error":
        return None
    firsts = np.flatnonzero(changes(pieces.rows) | changes(pieces.nodes))
    copies = np.diff(firsts, append=len(pieces.rows))
    if len(firsts) > 0.8 * len(pieces.rows) or copies.max() > MOST_COPIES:
        return None
    return pieces.take(firsts)._replace(weights=copies * data.weights[0])


class Copies:
    """What all the lines of a level of merged pieces share. Counts run on from node to node."""

    def __init__(self, level: Level, criterion: Criterion) -> None:
        self.level = level
        self.by_class = np.rint(level.summary.T / level.row_weight).astype(np.intp)
        """classes × nodes. No count is 0, since a pure node is never searched."""
        self.rows = self.by_class.sum(axis=0)
        self.before = starts_of(self.rows)
        self.units: Array | None = None
        self.gains = self._gini() if isinstance(criterion, Gini) else self._entropy()

    def _entropy(self) -> Callable[[Array, Array], Array]:
        # By running count: f(passed) + f(to come) − f(all) for its node, with f = x log x. It is 0
        # at both ends of a node, so the count on a border may stand for either node.
        table = count_table(int(self.rows.sum()).bit_length())
        zeros, ones, both = (
            np.append(0, table.steps(lengths).cumsum()) for lengths in (*self.by_class, self.rows)
        )
        self.units = table.units(self.rows)

        def gains(passed: Array, passed_ones: Array) -> Array:
            sums: Array = zeros[passed - passed_ones]
            sums += ones[passed_ones]
            sums -= both[passed]
            return sums

        return gains

    def _gini(self) -> Callable[[Array, Array], Array]:
        ones = self.by_class[1]
        before, rows, ones_before, share = self.level.spread(
            np.array([self.before, self.rows, starts_of(ones), ones / self.rows])
        )

        def gains(passed: Array, passed_ones: Array) -> Array:
            left = passed - before
            excess = passed_ones - ones_before - left * share
            excess *= excess
            excess /= np.maximum(left * (rows - left), 1) * (0.5 / UNIT)
            whole: Array = excess.astype(np.int64)
            return whole

        return gains


class CopiedSides(Sides):
    """Here a line's labels are twice the number of copies, plus the class."""

    def __init__(self, copies: Copies, lines: Lines) -> None:
        self.level, self.lines, self.copies = copies.level, lines, copies
        labels = lines.labels.astype(np.intp)
        counts = labels >> 1
        self.passed = counts.cumsum(axis=1, dtype=np.intp)
        self.passed_ones = (counts * (labels & 1)).cumsum(axis=1, dtype=np.intp)

    def sweep(self) -> Sweep:
        gains = self.copies.gains(self.passed, self.passed_ones)
        return Scored(self.level, lambda _: gains, self.copies.units)

    def known(self) -> Array:
        return self.level.sizes

    def information(self, places: Integers) -> Array:
        passed = pick(self.passed, places + line_offsets(self.passed))
        return two_way_information(abs(passed - self.copies.before) / self.copies.rows)

    def weigh_at_least(self, least: Array | float) -> Booleans:
        level, copies = self.level, self.copies
        rows = np.minimum(np.ceil(least / level.row_weight), copies.rows).astype(np.intp)
        if rows.max() <= 1:
            inside = np.ones(self.passed.shape[1], dtype=bool)
            inside[level.ends] = False
            return inside
        enough: Booleans = self.passed >= level.spread(copies.before + rows)
        enough &= self.passed <= level.spread(copies.before + copies.rows - rows)
        return enough
