"""What every measure offers once it is fitted on a table."""

from collections.abc import Iterator
from itertools import pairwise
from typing import ClassVar

import numpy as np

from engine.algorithms.similarity.inverted import Term
from engine.algorithms.similarity.points import Points, Scale
from engine.core import progress
from engine.core.arrays import Floats, Integers
from engine.core.column import UNSEEN
from engine.core.errors import InputError
from engine.core.messages import Message
from engine.core.table import Table

BLOCK_CELLS = 2**16
SLOWER = 4
_COLUMNS_PER_SET = 10
"""Comparing two sets of items costs as much as this many columns, and one more per two items."""
NOISE = 1e-13
"""What is left, relative to their size, when two equal sums are subtracted."""


class Distance:
    """A measure with the ranges it learned. A similarity s is given as the distance 1 − s."""

    is_similarity: ClassVar[bool] = False

    def __init__(self, table: Table, measure: str, normalization: str) -> None:
        self.measure = measure
        self.scale = Scale(table, normalization)

    def points(self, table: Table) -> Points:
        """The rows of the training table, or of a table matched to it, ready to compare."""
        return self.scale.points(table)

    def between(self, first: Points, second: Points) -> Floats:
        """first's rows × second's rows. It takes memory for a few such matrices."""
        raise NotImplementedError

    def blocks(self, first: Points, second: Points) -> Iterator[tuple[slice, Floats]]:
        """`between` in bounded memory: some of first's rows, and their distances to all second."""
        for rows in slices(len(first), BLOCK_CELLS // max(len(second), 1)):
            yield rows, self.between(first.take(rows), second)

    def matrix(self, points: Points) -> Floats:
        """rows × rows. A row with a gap may be at some distance from itself."""
        matrix = np.empty((len(points), len(points)))
        for rows, block in self.blocks(points, points):
            matrix[rows] = block
        return matrix


def refuse_past(most_differences: float, pairs: int, points: Points, is_quick: bool) -> None:
    """Refuse at once what would take minutes. A matrix product is quick; other ways cost more."""
    columns = len(points.numbers) + len(points.codes)
    if points.sets is not None:
        columns += _COLUMNS_PER_SET + len(points.sets.codes) // max(2 * len(points), 1)
    most = int(most_differences / max(columns, 1) / (1 if is_quick else SLOWER))
    if pairs > most:
        raise InputError(Message("similarity.errors.many_pairs", pairs=pairs, most=most))


def slices(count: int, size: int) -> Iterator[slice]:
    """`0 … count − 1` in pieces of that size, or of 1, with progress reported."""
    starts = range(0, count, max(size, 1))
    for start in progress.over(starts, len(starts)):
        yield slice(start, min(start + starts.step, count))


def over_shared_items(
    first: Points, second: Points, term: Term = lambda own, theirs: theirs != 0
) -> Floats:
    """first × second: the sum of a term of the two amounts over shared items, or their number."""
    sums = np.zeros((len(first), len(second)))
    if first.sets is not None:
        starts, codes, amounts = first.sets
        for row, (start, end) in enumerate(pairwise(starts.tolist())):
            sums[row] = second.by_item.sums(codes[start:end], amounts[start:end], term)
    return sums


def never_equal(codes: Integers) -> Integers:
    """The codes, with a missing or unseen one changed so that it equals no other row's."""
    return np.where(codes < 0, UNSEEN - 1, codes)


def equal_codes(first: Integers, second: Integers) -> Floats:
    """first × second, given each as columns × rows: how many known codes two rows share."""
    counts = np.zeros((first.shape[1], second.shape[1]), dtype=np.min_scalar_type(len(first)))
    for own, theirs in zip(never_equal(first), second, strict=True):
        counts += (own[:, None] == theirs).view(np.uint8)
    return counts.astype(np.float64)
