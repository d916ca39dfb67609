"""The two searches on B⁺-trees: one tree over all the columns, or one tree for each."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.algorithms.neighbours.b_plus_tree import BPlusTree
from engine.algorithms.neighbours.search import Found, Index, coordinates, kth_smallest, reach
from engine.algorithms.similarity.minkowski import Minkowski
from engine.algorithms.similarity.points import Points
from engine.core import progress
from engine.core.arrays import Floats, Integers


class Round(NamedTuple):
    """The state of a search after one widening."""

    spans: list[range]
    """The positions read so far in each tree."""
    rows: Integers
    distances: Floats
    radius: float
    """The k-th smallest of those distances; infinite while they are too few."""
    half_width: float = math.nan


class Widening(Index):
    """A search that looks farther and farther, one query at a time."""

    def rounds(self, query: Points, k: int) -> Iterator[Round]:
        raise NotImplementedError

    def candidates(self, queries: Points, k: int) -> Iterator[Found]:
        for query in progress.over(range(len(queries)), len(queries)):
            *_, last = self.rounds(queries.take(slice(query, query + 1)), k)
            near = last.distances <= reach(last.radius)
            yield Found(np.full(near.sum(), query), last.rows[near], last.distances[near])

    def interval(self, column: int, value: float, radius: float) -> tuple[float, float]:
        """The values of a column that a row within that distance can have."""
        margin = float(reach(reach(radius)))
        if margin == math.inf or (self.is_code[column] and margin >= 1):
            return -math.inf, math.inf
        return (value, value) if self.is_code[column] else (value - margin, value + margin)


def _radius(distances: Floats, k: int, before: float = math.inf) -> float:
    """The k-th smallest distance. More rows can only lower it, so the farther ones are skipped."""
    near = distances[distances <= before]
    return float(kth_smallest(near, k)) if len(near) >= k else math.inf


class Lexicographic(Widening):
    """One tree, sorted by the first column, then the second, and so on.

    Rows that are near in space can be far apart in that order, so the search must read on until
    the first column alone rules out the rest.
    """

    def __init__(self, distance: Minkowski, points: Points, page_size: int) -> None:
        super().__init__(distance, points, page_size)
        self.tree = BPlusTree(self.coordinates, page_size)
        self._sorted = points.take(self.tree.order)

    def _stored(self, span: range) -> Points:
        """The rows at some positions. They lie side by side, so none need be copied."""
        points, part = self._sorted, slice(span.start, span.stop)
        extras = {name: values[..., part] for name, values in points.extras.items()}
        return Points(points.numbers[:, part], points.codes[:, part], None, extras)

    def rounds(self, query: Points, k: int) -> Iterator[Round]:
        tree, key = self.tree, coordinates(query)[:, 0].tolist()
        leaf = tree.descend(key).pages[-1]
        rows, distances = np.empty(0, dtype=np.intp), np.empty(0)
        wanted = tree.entries(-1, leaf)
        read, radius = wanted[:0], math.inf
        while wanted != read:
            sides = range(wanted.start, read.start), range(read.stop, wanted.stop)
            rows = np.concatenate([rows, *map(tree.rows, sides)])
            measured = (
                self.distance.between(query, self._stored(side))[0] for side in sides if side
            )
            distances = np.concatenate([distances, *measured])
            read, radius = wanted, _radius(distances, k, radius)
            yield Round([read], rows, distances, radius)
            needed = tree.between(*self.interval(0, key[0], radius))
            wanted = range(
                min(read.start, max(needed.start, read.start - len(read))),
                max(read.stop, min(needed.stop, read.stop + len(read))),
            )


class RangeQueries(Widening):
    """A tree per column. The rows in a box are those that every column's range query returns.

    The box grows until the ball out to the k-th neighbour lies inside it.
    """

    def __init__(self, distance: Minkowski, points: Points, page_size: int) -> None:
        super().__init__(distance, points, page_size)
        self.trees = [BPlusTree(column[None], page_size) for column in self.coordinates]
        ends = np.array([tree.keys[[0, -1], 0] for tree in self.trees])
        widths = np.where(self.is_code, 1, ends[:, 1] - ends[:, 0])
        self._width = float(widths.mean()) or 1.0

    def rounds(self, query: Points, k: int) -> Iterator[Round]:
        values = coordinates(query)[:, 0].tolist()
        # Twice this first box would hold about k rows, if they were spread evenly.
        guess = self._width / 4 * (k / len(self.points)) ** (1 / len(self.trees))
        half_width = float(f"{guess:.1g}") or self._width
        rows, distances = np.empty(0, dtype=np.intp), np.empty(0)
        while True:
            spans = [
                tree.between(*self.interval(column, value, half_width))
                for column, (tree, value) in enumerate(zip(self.trees, values, strict=True))
            ]
            new = np.setdiff1d(self._intersection(spans), rows, assume_unique=True)
            rows, distances = np.r_[rows, new], np.r_[distances, self.measure(query, new)]
            radius = _radius(distances, k)
            yield Round(spans, rows, distances, radius, half_width)
            if len(rows) == len(self.points) or (len(rows) >= k and radius <= reach(half_width)):
                return
            half_width = radius if len(rows) >= k else 2 * half_width

    def _intersection(self, spans: list[range]) -> Integers:
        answers = sorted(map(BPlusTree.rows, self.trees, spans), key=len)
        rows = answers[0]
        for answer in answers[1:]:
            if len(rows) and len(answer) < len(self.points):
                is_returned = np.zeros(len(self.points), dtype=bool)
                is_returned[answer] = True
                rows = rows[is_returned[rows]]
        return rows
