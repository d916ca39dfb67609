"""Names for the kinds of array that the engine passes around, and its one rule for ties."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.floating[Any]]
Integers: TypeAlias = NDArray[np.integer[Any]]
Booleans: TypeAlias = NDArray[np.bool_]

TOLERANCE = 1e-9
"""Scores closer than this are equal on paper and differ only by rounding."""


def first_best(scores: Array, axis: int = -1) -> Integers:
    """The position of the highest score along an axis; on a tie, the earliest."""
    best: Integers = np.argmax(scores >= scores.max(axis, keepdims=True) - TOLERANCE, axis)
    return best


def tied_for_best(scores: Array) -> list[int]:
    """Every position of a vector that shares the highest score, the winner first."""
    return [int(position) for position in np.flatnonzero(scores >= scores.max() - TOLERANCE)]


def from_largest(sizes: Array, most: int | None = None) -> Integers:
    """The positions of all, or of the `most` largest, the largest first; on a tie, the earlier."""
    return np.argsort(-sizes, kind="stable")[:most]


def largest(sizes: Array, most: int) -> list[int]:
    """The positions of the `most` largest, in their own order. On a tie the earlier is kept."""
    return sorted(from_largest(sizes, most).tolist())


def ranges(starts: Integers, lengths: Integers) -> Integers:
    """The ranges `start, start + 1, …` of the given lengths, joined end to end."""
    joined: Integers = (starts - lengths.cumsum() + lengths).repeat(lengths)
    joined += np.arange(len(joined))
    return joined
