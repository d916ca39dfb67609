"""Rows in the form that measures compare: scaled numbers, category codes and sparse items."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from engine.algorithms.similarity.inverted import InvertedIndex
from engine.core.arrays import Array, Floats, Integers
from engine.core.column import Column, ItemSets
from engine.core.table import Table
from engine.formulas.summary import as_floats


@dataclass(frozen=True, eq=False)
class Points:
    numbers: Floats
    """Numeric and ordinal columns × rows; NaN where missing."""
    codes: Integers
    """Nominal columns × rows; negative where missing or unseen."""
    sets: ItemSets | None = None
    """Every column of items, as one."""
    extras: dict[str, Array] = field(default_factory=dict)
    """What a measure works out once per row, with the rows as the last axis."""

    def __len__(self) -> int:
        return int(self.numbers.shape[1])

    def take(self, rows: Integers | slice) -> "Points":
        if isinstance(rows, slice):
            rows = np.arange(*rows.indices(len(self)))
        return Points(
            self.numbers.take(rows, axis=1),
            self.codes.take(rows, axis=1),
            None if self.sets is None else self.sets.take(rows),
            {name: values.take(rows, axis=-1) for name, values in self.extras.items()},
        )

    def item_totals(self, power: float) -> Floats:
        """Each row's sum of |amount| to a power; the power 0 counts its items."""
        if self.sets is None:
            return np.zeros(len(self))
        return np.bincount(self.sets.rows, np.abs(self.sets.amounts) ** power, len(self)) * 1.0

    def fingerprints(self) -> list[bytes]:
        """A value per row, which is the same for two rows only if they are identical."""
        parts = [self.numbers, self.codes, np.zeros(len(self)), *self.extras.values()]
        # Adding 0 turns −0 into 0, and NaN has many spellings.
        cells = np.vstack(parts).T + 0.0
        cells = np.ascontiguousarray(np.where(np.isnan(cells), np.nan, cells))
        keys: list[bytes] = cells.view(f"V{cells[:1].nbytes or 8}").ravel().tolist()
        if self.sets is None:
            return keys
        starts, codes, amounts = self.sets
        entries = np.c_[codes, amounts][np.lexsort((codes, self.sets.rows))]
        bounds = zip(keys, starts[:-1], starts[1:], strict=True)
        return [key + entries[start:end].tobytes() for key, start, end in bounds]

    @cached_property
    def by_item(self) -> InvertedIndex:
        assert self.sets is not None
        return InvertedIndex(self.sets)


class Scale:
    """Which columns are compared, and how their numbers are normalized: (value − origin) / unit.

    An ordinal column is the number of its rank. Amounts of items are never normalized.
    """

    def __init__(self, table: Table, normalization: str) -> None:
        self.normalization = normalization
        self.numeric = [c for c in table.features if c.is_number or c.kind == "ordinal"]
        self.nominal = [c for c in table.features if c.kind == "nominal"]
        self.sparse = [c for c in table.features if c.kind == "items"]
        self.item_count = sum(len(column.labels) for column in self.sparse)
        summaries = np.array([_summary(column) for column in self.numeric], float).reshape(-1, 4)
        self.low, self.high, self.mean, self.deviation = summaries.T
        self.origin, self.unit = {
            "min_max": (self.low, self.high - self.low),
            "z_score": (self.mean, self.deviation),
            "none": (np.zeros(len(summaries)), np.ones(len(summaries))),
        }[normalization]

    def normalized(self, numbers: Floats) -> Floats:
        """Columns × rows. A column that never varied in training becomes 0 throughout."""
        unit: Floats = np.where(self.unit, self.unit, np.inf)
        shifted: Floats = numbers - self.origin[:, None]
        return shifted / unit[:, None]

    def raw_numbers(self, table: Table, fill: bool = False) -> Floats:
        """Columns × rows. With `fill`, the training mean takes the place of a missing value."""
        columns = [as_floats(table[column.name]) for column in self.numeric]
        numbers = np.array(columns, dtype=np.float64).reshape(len(columns), len(table))
        return np.where(np.isnan(numbers), self.mean[:, None], numbers) if fill else numbers

    def filled_numbers(self, table: Table) -> Floats:
        """Normalized, and with no gaps."""
        return self.normalized(self.raw_numbers(table, fill=True))

    def points(self, table: Table) -> Points:
        codes = np.array([table[column.name].values for column in self.nominal], dtype=np.int32)
        return Points(
            self.normalized(self.raw_numbers(table)),
            codes.reshape(len(self.nominal), len(table)),
            _joined([table[column.name] for column in self.sparse]) if self.sparse else None,
        )


def _summary(column: Column) -> tuple[float, float, float, float]:
    """The lowest and highest value, the mean and the sample deviation."""
    known = column.values[column.known].astype(np.float64)
    if not len(known):
        return 0, 0, 0, 0
    low, high = known.min(), known.max()
    mean, deviation = low, 0
    if high > low:
        mean, deviation = known.mean(), (known / (high - low)).std(ddof=1) * (high - low)
    if column.kind == "ordinal":
        low, high = 0, len(column.labels) - 1
    return low, high, mean, deviation


def _joined(columns: Sequence[Column]) -> ItemSets:
    """Several columns of items as one, each with codes of its own, and no zero amounts."""
    parts = [column.item_sets() for column in columns]
    offsets = np.cumsum([0, *(len(column.labels) for column in columns[:-1])])
    rows = np.concatenate([part.rows for part in parts])
    codes = np.concatenate([part.codes + at for part, at in zip(parts, offsets, strict=True)])
    amounts = np.concatenate([part.amounts for part in parts]).astype(np.float64)
    order = np.argsort(rows, kind="stable")
    order = order[amounts[order] != 0]
    starts = np.searchsorted(rows[order], np.arange(len(columns[0]) + 1))
    return ItemSets(starts, codes[order], amounts[order])
