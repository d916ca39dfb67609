"""Typed columns with a target, row weights and stable row ids. No I/O and no statistics."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from engine.core.arrays import Array, Booleans, Floats, Integers
from engine.core.column import Column
from engine.core.errors import InputError
from engine.core.messages import Message

MOST_EXPANDED_CELLS = 20_000_000


class Table:
    """An immutable table. Every change returns a new one that shares the unchanged columns.

    `row_ids` are the rows' positions in the data as it was read; they survive `take`, so a
    working can always say which row it means.
    """

    def __init__(
        self,
        columns: Iterable[Column],
        target: str | None = None,
        weights: Floats | None = None,
        row_ids: Integers | None = None,
    ) -> None:
        self.columns = tuple(columns)
        self._by_name = {column.name: column for column in self.columns}
        if len(self._by_name) < len(self.columns):
            name = Counter(self.names).most_common(1)[0][0]
            raise InputError(Message("core.errors.repeated_column", name=name))
        lengths = [len(column.values) for column in self.columns]
        self.row_ids: Integers = np.arange(max(lengths, default=0)) if row_ids is None else row_ids
        self.weights: Floats = np.ones(len(self)) if weights is None else weights
        if {len(self.weights), *lengths} != {len(self)}:
            raise InputError(Message("core.errors.unequal_lengths"))
        self.target = None if target is None else self[target].name

    def __len__(self) -> int:
        return len(self.row_ids)

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Column:
        if name not in self._by_name:
            raise InputError(Message("core.errors.no_column", name=name, names=brief(self.names)))
        return self._by_name[name]

    def __repr__(self) -> str:
        return f"<Table: {len(self)} rows, {len(self.columns)} columns, target {self.target!r}>"

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def features(self) -> tuple[Column, ...]:
        """The columns that a method may learn from."""
        return tuple(
            column
            for column in self.columns
            if column.role == "feature" and column.name != self.target
        )

    @property
    def target_column(self) -> Column:
        if self.target is None:
            raise InputError(Message("core.errors.no_target"), "target")
        return self[self.target]

    @property
    def is_weighted(self) -> bool:
        return bool((self.weights != 1).any())

    def usable(self, column: Column) -> Booleans:
        """The rows that count for a column: those with a value in it, and some weight."""
        return column.known & (self.weights > 0)

    def class_weights(self) -> Floats:
        """The total weight of each class, over the rows whose class is known."""
        target = self.target_column
        known = target.known
        return np.bincount(target.values[known], self.weights[known], len(target.labels)) * 1.0

    def take(self, rows: Array | Sequence[int] | slice) -> "Table":
        """The rows at some positions, which may repeat, or where a mask is true."""
        if not isinstance(rows, slice):
            rows = np.asarray(rows)
            rows = np.flatnonzero(rows) if rows.dtype == bool else rows.astype(np.intp, copy=False)
        columns = [column.take(rows) for column in self.columns]
        return Table(columns, self.target, self.weights[rows], self.row_ids[rows])

    def with_columns(self, columns: Iterable[Column]) -> "Table":
        """The same rows with other columns. The target stays if it is among them."""
        columns = tuple(columns)
        stays = any(column.name == self.target for column in columns)
        return Table(columns, self.target if stays else None, self.weights, self.row_ids)

    def replacing(self, *changed: Column) -> "Table":
        """Columns replace those of the same name, in place; new names go last."""
        return self.with_columns((self._by_name | {each.name: each for each in changed}).values())

    def with_target(self, name: str | None) -> "Table":
        return Table(self.columns, name, self.weights, self.row_ids)

    def with_weights(self, weights: Floats) -> "Table":
        return Table(self.columns, self.target, weights, self.row_ids)

    def expanded(self) -> "Table":
        """Each feature of item sets as one numeric column per item."""
        sparse = {column.name for column in self.features if column.kind == "items"}
        if not sparse:
            return self
        cells = len(self) * sum(len(self[name].labels) for name in sparse)
        if cells > MOST_EXPANDED_CELLS:
            raise InputError(
                Message("core.errors.too_sparse", cells=cells, most=MOST_EXPANDED_CELLS)
            )
        return self.with_columns(
            part
            for column in self.columns
            for part in (_one_column_per_item(column) if column.name in sparse else [column])
        )


def _one_column_per_item(column: Column) -> list[Column]:
    sets = column.item_sets()
    amounts = np.zeros((len(column.labels), len(column)))
    amounts[sets.codes, sets.rows] = sets.amounts
    template = Column("", "numeric", np.empty(0), asymmetric=True)
    return [
        replace(template, name=f"{column.name}: {label}", values=values)
        for label, values in zip(column.labels, amounts, strict=True)
    ]


def brief(names: Sequence[str], most: int = 12) -> list[str]:
    """The first few of some names, for a message."""
    return [*names[:most], "…"] if len(names) > most else list(names)
