"""Growing rectangles that each hold rows of one class, and never touch those of another."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.algorithms.neighbours.r_tree import gaps_to
from engine.algorithms.similarity.points import Points
from engine.core import progress
from engine.core.arrays import Array, Booleans, Floats, Integers

BATCH = 24
"""How many of the nearest rows a rectangle tries to take in at a time."""
_COLUMNS_AT_ONCE = 4


@dataclass
class Boxes:
    """Columns × boxes: an interval per number, and a bit per value of each category.

    Beyond 64 values some share a bit. That can only make two boxes seem to touch when they do not.
    """

    low: Floats
    high: Floats
    bits: Array

    @classmethod
    def around_each(cls, points: Points) -> "Boxes":
        bits = np.uint64(1) << ((points.codes + 1) % 64).astype(np.uint64)
        bits = bits.astype(np.min_scalar_type(int(bits.max(initial=0))))
        return cls(points.numbers.copy(), points.numbers.copy(), bits)

    def __len__(self) -> int:
        return int(self.low.shape[1])

    def take(self, boxes: Array) -> "Boxes":
        return Boxes(*(each.take(boxes, axis=1) for each in (self.low, self.high, self.bits)))

    def put(self, boxes: Array, box: "Boxes") -> None:
        self.low[:, boxes], self.high[:, boxes], self.bits[:, boxes] = box.low, box.high, box.bits

    def stretched(self, box: "Boxes") -> "Boxes":
        """Each of these, grown just enough to hold that one box."""
        return Boxes(
            np.minimum(self.low, box.low), np.maximum(self.high, box.high), self.bits | box.bits
        )

    def envelope(self) -> "Boxes":
        return Boxes(
            self.low.min(axis=1, keepdims=True),
            self.high.max(axis=1, keepdims=True),
            np.bitwise_or.reduce(self.bits, axis=1, keepdims=True),
        )

    def touch(self, box: "Boxes") -> Booleans:
        """Which of these have a point in common with that one box."""
        touching = np.ones(len(self), dtype=bool)
        if len(self.low):
            touching &= ((self.low <= box.high) & (self.high >= box.low)).all(axis=0)
        if len(self.bits):
            touching &= (self.bits & box.bits != 0).all(axis=0)
        return touching

    def touching(self, box: "Boxes", among: Booleans) -> "Boxes":
        """Those of some that touch one box. A few columns rule out most, before any is copied."""
        for start in range(0, len(self.low), _COLUMNS_AT_ONCE):
            some = slice(start, start + _COLUMNS_AT_ONCE)
            meet = (self.low[some] <= box.high[some]) & (self.high[some] >= box.low[some])
            among = among & meet.all(axis=0)
            if np.count_nonzero(among) * 50 < len(self):
                break
        left = self.take(np.flatnonzero(among))
        touches = left.touch(box)
        return left if touches.all() else left.take(np.flatnonzero(touches))

    def squares_from(self, box: "Boxes") -> Floats:
        """For boxes that are single rows: their squared distances from one box."""
        squares: Floats = (gaps_to(self.low, box.low, box.high) ** 2).sum(axis=0)
        squares += (self.bits & box.bits == 0).sum(axis=0)
        return squares


def generalise(points: Points, classes: Integers) -> Integers:
    """The exemplar that each row ends up in, numbered in the order of their first rows."""
    boxes = Boxes.around_each(points)
    # Whole rows are copied many times faster than single numbers.
    by_row = np.ascontiguousarray(points.numbers.T)
    owners = np.full(len(points), -1)
    # An exemplar's box is kept in the place of its first row, and its other rows drop out.
    stands = np.ones(len(points), dtype=bool)
    count = 0
    for seed in range(len(points)):
        if owners[seed] < 0:
            progress.report(float((owners >= 0).mean()))
            alike = classes == classes[seed]
            free = np.flatnonzero(alike & (owners < 0))
            obstacles = partial(boxes.touching, among=stands & ~alike)
            numbers = np.ascontiguousarray(by_row.take(free, axis=0).T)
            rows = Boxes(numbers, numbers, boxes.bits.take(free, axis=1))
            box, taken = _grow(rows, obstacles)
            owners[free[taken]], stands[free[taken][1:]] = count, False
            boxes.put(free[:1], box)
            count += 1
    return owners


def _grow(rows: Boxes, obstacles: Callable[[Boxes], Boxes]) -> tuple[Boxes, Booleans]:
    """Grow the first row's box towards the nearest rows, while most of them can be taken in."""
    box = rows.take(np.zeros(1, dtype=np.intp))
    untried = np.arange(len(rows)) > 0
    if len(obstacles(box)):
        return box, ~untried
    while True:
        squares = rows.squares_from(box)
        outside = np.flatnonzero(untried & (squares > 0))
        batch = outside[_smallest(squares[outside], BATCH)]
        if not len(batch):
            return box, squares == 0
        untried[batch] = False
        box, refused = _take_in(box, rows.take(batch), obstacles)
        if 2 * refused > len(batch):
            return box, rows.touch(box)


def _smallest(values: Floats, count: int) -> Integers:
    """Positions, from the smallest value up; on a tie, the earlier."""
    limit = np.partition(values, count)[count] if len(values) > count else np.inf
    small = np.flatnonzero(values <= limit * (1 + 1e-6))
    # Fewer digits make equal on paper equal here. A power of two scales them without rounding.
    scaled = np.ldexp(values[small], -np.frexp(values[small].max(initial=0))[1])
    return small[np.argsort(scaled.astype(np.float32), kind="stable")[:count]]


def _take_in(box: Boxes, batch: Boxes, obstacles: Callable[[Boxes], Boxes]) -> tuple[Boxes, int]:
    """Stretch the box to each row in turn, unless it would touch an obstacle; count refusals."""
    whole = batch.stretched(box).envelope()
    near = obstacles(whole)
    if not len(near):
        return whole, 0
    refused = 0
    for row in range(len(batch)):
        parts = (each[:, row : row + 1] for each in (batch.low, batch.high, batch.bits))
        stretched = box.stretched(Boxes(*parts))
        if near.touch(stretched).any():
            refused += 1
        else:
            box = stretched
    return box, refused
