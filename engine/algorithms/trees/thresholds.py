"""Two-way splits of a number: every cut of every node is scored in one sweep per column."""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from engine.algorithms.trees.copies import MOST_COPIES, CopiedSides, Copies
from engine.algorithms.trees.cuts import Cuts, CutsWithFewTies
from engine.algorithms.trees.formulas import CUT_COST
from engine.algorithms.trees.level import Level
from engine.algorithms.trees.packing import Packer
from engine.algorithms.trees.policy import Policy
from engine.algorithms.trees.ranked import Ranked
from engine.algorithms.trees.segments import blocks, pick
from engine.algorithms.trees.sides import EvenSides, Sides
from engine.algorithms.trees.sorting import Lines, Sorting, Tracked
from engine.algorithms.trees.splits import THRESHOLD, Splits
from engine.algorithms.trees.splitter import Offers, Splitter, columns_at
from engine.algorithms.trees.sweeps import Sweep
from engine.algorithms.trees.targets import Classes
from engine.core.arrays import Array, Booleans, Floats, Integers

_THIS_AND_NEXT = np.array([[0], [1]])

_DECADES = np.array([float(f"1e{power}") for power in range(-8, 14)])
_SCALES = np.array([float(f"1e{power}") for power in range(22, -1, -1)])
"""What makes 14 digits whole, by how many of those decades a number reaches."""

C45_LARGEST_MINIMUM = 25


class Thresholds(Splitter):
    def __init__(self, data: Ranked, policy: Policy) -> None:
        super().__init__(data, policy)
        self._packer = cache(partial(Packer, data))

    def offers(self, level: Level, columns: Integers) -> Offers:
        sorting = self._sorting(level, columns)
        shape = (len(columns), len(level))
        gain, information, places = np.empty(shape), np.zeros(shape), np.empty(shape, np.intp)
        for block, sweep, lines, cuts, sides in self._sweeps(level, sorting, columns):
            places[block], gain[block] = sweep.best(lines, cuts, self.policy.tolerance)
            if self.policy.safeguards:
                gain[block] -= CUT_COST(cuts=np.maximum(cuts.counts(), 1.0), rows=level.sizes)
            if self.policy.criterion == "gain_ratio":
                information[block] = sides.information(places[block])

        def make(lines: Integers, nodes: Integers) -> Splits:
            column = columns_at(columns, lines, nodes)
            thresholds = self._after(sorting, lines, places[lines, nodes], column)
            return Splits.plain(THRESHOLD, column, 2, thresholds)

        return Offers(gain, information, make)

    def profile(self, node: Level, column: int) -> tuple[Floats, Floats]:
        """Every allowed threshold of one node, rising, and its gain before any correction."""
        columns = np.array([[column]])
        sorting = self._sorting(node, columns)
        _, sweep, line, cuts, _ = next(self._sweeps(node, sorting, columns))
        places, gains = sweep.profile(line, cuts)
        return self._after(sorting, 0, places, column), gains

    def least_side(self, known: Array) -> Array:
        """What C4.5 asks each side to weigh: more where many rows have a value."""
        assert isinstance(self.data.target, Classes)
        tenth = np.minimum(0.1 * known / self.data.target.count, C45_LARGEST_MINIMUM)
        least: Array = np.maximum(tenth, self.policy.min_leaf)
        return least

    def _sorting(self, level: Level, columns: Integers) -> Sorting:
        if level.sorting and level.sorting.columns is columns:
            return level.sorting
        target = self.data.target
        classes = target.count if isinstance(target, Classes) else 0
        labels = level.outcomes if classes else np.zeros(1, dtype=np.uint8)
        if level.row_weight:
            copies = (level.pieces.weights * (1 / level.row_weight) + 0.5).astype(np.uint8)
            labels, classes = 2 * copies + labels, 2 * (MOST_COPIES + 1)
        if classes and (level.row_weight or level.is_even) and not self._has_gaps(columns):
            packer = self._packer(classes)
            if packer.pays(level):
                return packer.sorted(level, columns, labels)
        ranks = level.gather(self.data.ranks, columns)
        level.sorting = Tracked.of(columns, ranks, level.pieces.nodes, labels, classes)
        return level.sorting

    def _has_gaps(self, columns: Integers) -> bool:
        return self.data.any_gaps and bool(self.data.has_gaps[columns].any())

    def _sweeps(
        self, level: Level, sorting: Sorting, columns: Integers
    ) -> Iterator[tuple[slice, Sweep, Lines, Cuts, Sides]]:
        """By blocks of lines, with the cuts that are allowed."""
        shares = shared = None
        copies = Copies(level, self.criterion) if level.row_weight else None
        for block in blocks(*sorting.records.shape):
            lines = Lines(sorting, block)
            if self._has_gaps(columns[block]):
                lines.known = sorting.ranks_in(lines.records) != self.data.no_rank
            ties, kind = lines.ties(), Cuts
            if self.data.reach is not None:
                ties.put(self._too_close(level, lines, columns[block], ties), True)
            sides: Sides
            sweep: Sweep
            if copies:
                sides = CopiedSides(copies, lines)
                sweep, enough = sides.sweep(), self._heavy_enough(sides)
            elif level.is_even and lines.known is None:
                if shared is None:
                    sides = EvenSides(level, lines)
                    sweep, enough = self.criterion.sweep(sides), self._heavy_enough(sides)
                    sweep.sink(~enough)
                    shared = sides, sweep, enough
                sides, sweep, enough = shared
                kind = CutsWithFewTies if CutsWithFewTies.pays(ties) else Cuts
            else:
                shares = lines.tracked.by_id(level.shares) if shares is None else shares
                sides = Sides(level, lines, lines.read(shares))
                sweep, enough = self.criterion.sweep(sides), self._heavy_enough(sides)
            yield block, sweep, lines, kind(level, enough, ties), sides

    def _too_close(self, level: Level, lines: Lines, columns: Integers, ties: Booleans) -> Array:
        """The flat positions where the value rises by too little for C4.5 to cut there."""
        assert self.data.reach is not None
        found: Array = lines.odd_ranks()
        found = found[~pick(ties, found)]
        ranks = lines.sorting.ranks_in(pick(lines.records, found + _THIS_AND_NEXT))
        (own, following), (line, piece) = self.data.places(ranks), divmod(found, ties.shape[1])
        column = columns_at(columns, line, level.pieces.nodes[piece])
        close: Array = found[following <= self.data.reach[column, own]]
        return close

    def _heavy_enough(self, sides: Sides) -> Booleans:
        if self.policy.safeguards:
            return sides.weigh_at_least(self.least_side(sides.known()) - self.policy.tolerance)
        return sides.weigh_at_least(self.policy.least_weight)

    def _after(
        self, sorting: Sorting, lines: Integers | int, places: Integers, column: Integers | int
    ) -> Floats:
        """The threshold of a cut after each place."""
        pair = sorting.records[lines, places + _THIS_AND_NEXT]
        ranks = sorting.ranks_in(np.ascontiguousarray(pair))
        if self.policy.is_static:
            pairs = zip(np.broadcast_to(column, len(places)), ranks[0], strict=True)
            return np.array([self.data.cuts[each][rank] for each, rank in pairs])
        first = column * self.data.values.shape[1]
        rows = pick(self.data.examples, self.data.places(ranks) + first)
        return midpoints(*pick(self.data.values, rows.astype(np.intp) + first))


@np.errstate(all="ignore")
def midpoints(below: Floats, above: Floats) -> Floats:
    """Halfway, to 14 digits, so that a midpoint that is 0.15 on paper is exactly that."""
    middle = below * 0.5 + above * 0.5
    scale = _SCALES[_DECADES.searchsorted(np.maximum(-below, above), "right")]
    rounded = np.rint(middle * scale) / scale
    middle = np.where(abs(rounded - middle) < 1e-3 * (above - below), rounded, middle)
    # Two neighbouring floats have nothing between them.
    return np.where(middle < above, middle, below)
