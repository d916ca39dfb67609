"""The tests that inner nodes apply, as one table of arrays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from engine.algorithms.trees.segments import pick
from engine.core.arrays import Array, Floats, Integers
from engine.core.column import MISSING, UNSEEN, Column

Spread: TypeAlias = Callable[[Array], Array]
"""Turns values that are listed by node into values that are listed by row."""

THRESHOLD = 0
"""A number: at most the threshold, or above it."""
ORDERED = 1
"""An ordinal value: its code is at most the threshold, or above it."""
VALUES = 2
"""A category: the branch is its code."""
GROUPS = 3
"""A category: each code that was met has a mark, which names its branch."""
RANGES = 4
"""A number: each branch has a mark, which is its upper end."""

_NO_MARKS = np.empty(0, dtype=np.complex128), np.empty(0, dtype=np.intp)


@dataclass(frozen=True, eq=False)
class Splits:
    """An entry per split in the first four arrays, and an entry per mark in the last two."""

    kind: Array
    column: Array
    threshold: Array
    branches: Array
    marks: Array
    """Split + value·i, rising. Complex numbers sort as pairs, so one search serves every split."""
    mark_branch: Array

    @classmethod
    def plain(
        cls, kind: int, column: Integers, branches: Integers | int, threshold: Floats | float = 0
    ) -> "Splits":
        arrays = [np.empty(len(column), each) for each in (np.int8, np.float64, np.intp)]
        for array, value in zip(arrays, (kind, threshold, branches), strict=True):
            array[:] = value
        return cls(arrays[0], column, arrays[1], arrays[2], *_NO_MARKS)

    @classmethod
    def marked(
        cls, kind: int, column: Integers, owner: Integers, value: Array, branch: Integers
    ) -> "Splits":
        """`owner` is each mark's split. Marks come by split, and within one by value."""
        splits = cls.plain(kind, column, 0)
        np.maximum.at(splits.branches, owner, branch + 1)
        marks = _pairs(owner, value)
        return cls(splits.kind, column, splits.threshold, splits.branches, marks, branch)

    @classmethod
    def join(cls, parts: Sequence["Splits"]) -> "Splits":
        parts = [part for part in parts if len(part)] or [cls.plain(0, np.empty(0, np.intp), 0)]
        if len(parts) == 1:
            return parts[0]
        before = np.cumsum([0, *map(len, parts)])[:-1]
        return cls(
            np.concatenate([part.kind for part in parts]),
            np.concatenate([part.column for part in parts]),
            np.concatenate([part.threshold for part in parts]),
            np.concatenate([part.branches for part in parts]),
            np.concatenate([part.marks + count for part, count in zip(parts, before, strict=True)]),
            np.concatenate([part.mark_branch for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.kind)

    def branch_counts(self, split: Integers) -> Array:
        """How many branches each split has; −1 stands for a leaf, which has none."""
        return self._branches_or_none[split]

    @cached_property
    def _branches_or_none(self) -> Array:
        counts = np.zeros(len(self) + 1, np.intp)
        counts[:-1] = self.branches
        return counts

    @cached_property
    def _has_other_kinds(self) -> bool:
        return bool(np.count_nonzero(self.kind != THRESHOLD))

    def branch(
        self, split: Integers, matrix: Floats, rows: Integers, spread: Spread = np.asarray
    ) -> Array:
        """The branch that each row takes at its split, or MISSING, or UNSEEN if it has none.

        `matrix` is columns × rows. `split` has an entry per row, or per node if `spread` is given.
        """
        values = pick(matrix, spread(pick(self.column, split) * matrix.shape[1]) + rows)
        branch: Array = (values > spread(pick(self.threshold, split))).astype(np.intp)
        missing = np.isnan(values)
        if self._has_other_kinds:
            kind = spread(pick(self.kind, split))
            coded = (kind == VALUES) | ((kind == ORDERED) & (values == UNSEEN))
            branch = np.where(coded & ~missing, values, branch).astype(np.intp)
            if len(self.marks):
                marked = np.flatnonzero((kind >= GROUPS) & ~missing)
                wanted = _pairs(spread(split)[marked], values[marked])
                found = np.minimum(np.searchsorted(self.marks, wanted), len(self.marks) - 1)
                met = (kind[marked] == RANGES) | (self.marks[found] == wanted)
                branch[marked] = np.where(met, self.mark_branch[found], UNSEEN)
        return np.where(missing, MISSING, branch) if np.count_nonzero(missing) else branch

    def marks_of(self, split: int) -> tuple[Floats, Integers]:
        """One split's marked values, and the branch of each."""
        start, end = np.searchsorted(self.marks, [complex(split + side, 0) for side in (-0.5, 0.5)])
        return self.marks[start:end].imag, self.mark_branch[start:end]


def _pairs(split: Integers, value: Array) -> Array:
    pairs = split.astype(np.complex128)
    pairs.imag = value
    return pairs


def value_matrix(columns: Sequence[Column], rows: int, used: Integers | None = None) -> Floats:
    """columns × rows, as splits read them: numbers, or codes, with NaN for every gap.

    Given `used`, only those columns are filled in.
    """
    matrix = np.empty((len(columns), rows))
    for position in range(len(columns)) if used is None else used:
        column = columns[position]
        matrix[position] = column.values
        if not column.is_number:
            matrix[position, column.values == MISSING] = np.nan
    return matrix
