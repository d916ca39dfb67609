"""One typed, immutable column."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Any, Literal, NamedTuple, Self, TypeAlias

import numpy as np

from engine.core.arrays import Array, Booleans, Floats, Integers, ranges
from engine.core.messages import Message
from engine.core.values import Datum, Value

Kind: TypeAlias = Literal["numeric", "date", "nominal", "ordinal", "text", "items"]
Role: TypeAlias = Literal["feature", "label", "weight", "ignored"]

NUMBERS: tuple[Kind, ...] = ("numeric", "date")
CATEGORIES: tuple[Kind, ...] = ("nominal", "ordinal")

MISSING = -1
UNSEEN = -2
"""The code of a label that the model was not trained with."""

LARGEST_NUMBER = 1e100
"""Past this, sums of squares could overflow."""

EPOCH = datetime(1970, 1, 1)


class ItemSets(NamedTuple):
    """Sparse rows: row r holds `codes[starts[r]:starts[r + 1]]`, each with its amount."""

    starts: Integers
    codes: Integers
    amounts: Floats

    @property
    def rows(self) -> Integers:
        """The row that each entry belongs to."""
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    def take(self, rows: Integers) -> "ItemSets":
        lengths = self.starts[rows + 1] - self.starts[rows]
        entries = ranges(self.starts[rows], lengths)
        return ItemSets(np.r_[0, np.cumsum(lengths)], self.codes[entries], self.amounts[entries])


@dataclass(frozen=True, eq=False)
class Column:
    """`values` has one entry per row, and the kind says what an entry is.

    - numeric, date: a float, NaN where missing; a date counts days from 1970.
    - nominal, ordinal, text: a code into `labels`, or MISSING, or UNSEEN.
    - items (a basket, a bag of words): a row of `store`, whose codes point into `labels`.
    """

    name: str
    kind: Kind
    values: Array
    labels: tuple[str, ...] = ()
    role: Role = "feature"
    scale: Literal["interval", "ratio"] = "ratio"
    asymmetric: bool = False
    """For a binary column: only presence counts, which is the number 1 or the last label."""
    store: ItemSets | None = None

    def __post_init__(self) -> None:
        frozen = self.values.view()
        frozen.flags.writeable = False
        object.__setattr__(self, "values", frozen)

    @classmethod
    def of_numbers(cls, name: str, numbers: Array | Sequence[float | None]) -> Self:
        return cls(name, "numeric", np.array(numbers, dtype=np.float64))

    @classmethod
    def of_labels(
        cls,
        name: str,
        cells: Iterable[str | None],
        labels: Sequence[str] = (),
        kind: Kind = "nominal",
    ) -> Self:
        """Codes follow `labels`, and after those the order of first appearance."""
        cells = list(cells)
        ordered = tuple(label for label in dict.fromkeys([*labels, *cells]) if label is not None)
        code_of = {label: code for code, label in enumerate((None, *ordered), MISSING)}
        codes = np.fromiter(map(code_of.__getitem__, cells), np.int32, len(cells))
        return cls(name, kind, codes, ordered)

    @classmethod
    def of_items(cls, name: str, store: ItemSets, labels: Sequence[str]) -> Self:
        return cls(name, "items", np.arange(len(store.starts) - 1), tuple(labels), store=store)

    def __len__(self) -> int:
        return len(self.values)

    def __repr__(self) -> str:
        return f"<Column {self.name!r}: {self.kind}, {len(self)} rows>"

    @property
    def is_number(self) -> bool:
        return self.kind in NUMBERS

    @property
    def is_category(self) -> bool:
        return self.kind in CATEGORIES

    @property
    def known(self) -> Booleans:
        """Where the value is neither missing nor unseen."""
        known: Booleans = ~np.isnan(self.values) if self.is_number else self.values >= 0
        return known

    def item_sets(self) -> ItemSets:
        assert self.store is not None
        return self.store.take(self.values)

    def take(self, rows: Array | slice) -> Self:
        # Done for every column of every fold, where `replace` would cost more than the rows.
        taken = object.__new__(type(self))
        values = self.values[rows]
        values.setflags(write=False)
        taken.__dict__.update(self.__dict__, values=values)
        return taken

    def to_list(self) -> list[Any]:
        """Plain Python values, with None where missing."""
        if self.kind == "items":
            starts, codes, _ = self.item_sets()
            names = [self.labels[code] for code in codes.tolist()]
            return [names[start:end] for start, end in pairwise(starts)]
        if not self.is_number:
            return [self.labels[code] if code >= 0 else None for code in self.values.tolist()]
        convert = to_datetime if self.kind == "date" else float
        return [None if math.isnan(number) else convert(number) for number in self.values.tolist()]

    def show(self, entry: float) -> Value:
        """An entry of `values`, or a threshold between two, as a reader should see it."""
        if self.kind == "items":
            return list(replace(self, values=np.array([entry])).to_list()[0])
        if self.is_number:
            if math.isnan(entry):
                return "?"
            if self.kind == "date":
                return date_text(entry)
            # A value that fills every digit was computed, by a mean or a rescaling, not typed.
            is_computed = f"{entry:.10g}" != f"{entry:.12g}" and entry % 1 and abs(entry) < 1e6
            return float(entry) if is_computed else Datum(entry)
        if entry == UNSEEN:
            return Message("core.unseen")
        return "?" if entry == MISSING else self.labels[int(entry)]

    def as_nominal(self) -> Self:
        """Numbers as labels, in rising order."""
        known = self.known
        distinct = np.unique(self.values[known])
        codes = np.where(known, np.searchsorted(distinct, self.values), MISSING).astype(np.int32)
        write = date_text if self.kind == "date" else number_text
        return replace(self, kind="nominal", values=codes, labels=tuple(map(write, distinct)))


def to_datetime(days: float) -> datetime:
    return EPOCH + timedelta(milliseconds=round(days * 86_400_000))


def to_days(moment: datetime) -> float:
    return (moment - EPOCH) / timedelta(days=1)


def date_text(days: float) -> str:
    return to_datetime(days).isoformat(" ").removesuffix(" 00:00:00")


def number_text(number: float) -> str:
    """The shortest digits that read back as the same number: 3, not 3.0."""
    return repr(float(number) + 0.0).removesuffix(".0")
