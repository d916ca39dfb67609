"""A table seen as baskets of items, and the counting of itemsets in them."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from engine.core.arrays import Array, Booleans, Integers
from engine.core.column import Column
from engine.core.table import Table
from engine.core.values import concatenated

_WORDS_AT_ONCE = 1 << 16
_ZERO_ONE = {"0", "1"}


def item_columns(table: Table) -> list[Column]:
    """The columns that supply items, the target among them, as categories or item sets."""
    columns = [_as_items(each) for each in table.columns if _takes_part(each, table)]
    usable = [column for column in columns if column is not None]
    if all(column.is_category and set(column.labels) <= _ZERO_ONE for column in usable):
        # Nothing but 0 and 1 is a matrix of purchases, where what was not bought is no item.
        return [replace(column, asymmetric=True) for column in usable]
    return usable


def left_out(table: Table) -> list[str]:
    """The names of the columns that should take part but hold no items."""
    names = {column.name for column in item_columns(table)}
    return [c.name for c in table.columns if _takes_part(c, table) and c.name not in names]


def _takes_part(column: Column, table: Table) -> bool:
    return column.role == "feature" or column.name == table.target


def _as_items(column: Column) -> Column | None:
    if column.is_category or column.kind == "items":
        return column
    if column.kind == "numeric":
        known = column.values[column.known]
        if len(known) and ((known == 0) | (known == 1)).all():
            return column.as_nominal()
    return None


class Baskets:
    """Entry e says that basket `rows[e]` holds item `items[e]`, which is `names[items[e]]`.

    Items are numbered as a textbook orders them: by column, and in a basket alphabetically.
    """

    def __init__(self, table: Table) -> None:
        columns = item_columns(table)
        plain_names = sum(column.kind == "items" for column in columns) == 1
        self.names: list[str] = []
        rows, items = [], []
        for column in columns:
            is_basket = column.kind == "items"
            where, codes, labels = _set_entries(column) if is_basket else _value_entries(column)
            rows.append(where)
            items.append(codes + len(self.names))
            prefix = () if is_basket and plain_names else (column.name, "=")
            self.names += [concatenated(*prefix, label) for label in labels]
        self.rows: Integers = np.concatenate(rows)
        self.items: Integers = np.concatenate(items)
        self.size = len(table)
        self.weights = table.weights if table.is_weighted else None
        self.total: float = self.size if self.weights is None else _tidy(self.weights.sum())

    @cached_property
    def item_counts(self) -> Array:
        return self.item_counts_among(np.ones(self.size, bool))

    def item_counts_among(self, chosen: Booleans) -> Array:
        """Each item's count over some of the baskets."""
        entries = slice(None) if chosen.all() else chosen[self.rows]
        weights = None if self.weights is None else self.weights[self.rows[entries]]
        counts: Array = _tidy(np.bincount(self.items[entries], weights, len(self.names)))
        return counts

    def holding(self, itemset: list[int]) -> Booleans:
        """Which baskets contain every item of one set."""
        held = np.bincount(self.rows[np.isin(self.items, itemset)], minlength=self.size)
        holding: Booleans = held == len(itemset)
        return holding

    def count(self, itemset: list[int]) -> float:
        holding = self.holding(itemset)
        return int(holding.sum()) if self.weights is None else _tidy(self.weights[holding].sum())

    def contents(self, row: int) -> list[str]:
        return [self.names[item] for item in np.sort(self.items[self.rows == row])]


class SupportCounter:
    """Counts many itemsets at once, all of them made of the `chosen` items."""

    def __init__(self, baskets: Baskets, chosen: Integers) -> None:
        self.baskets = baskets
        self.width = len(chosen)
        self.words = -(-baskets.size // 64)
        self.rank = np.full(len(baskets.names), -1)
        self.rank[chosen] = np.arange(len(chosen))
        ranks = self.rank[baskets.items]
        self.rows, self.ranks = baskets.rows[ranks >= 0], ranks[ranks >= 0]

    @cached_property
    def bits(self) -> Array:
        """chosen items × words: a bit for each basket, so an AND intersects 64 of them at once."""
        packed = np.zeros(self.width * self.words * 8, np.uint8)
        # No entry repeats, so adding its bit is the same as setting it.
        bit = (128 >> (self.rows & 7)).astype(np.uint8)
        np.add.at(packed, self.ranks * (self.words * 8) + (self.rows >> 3), bit)
        return packed.view(np.uint64).reshape(self.width, self.words)

    def count(self, itemsets: Integers, parents: Integers, added: Integers) -> Array:
        """The count of each `itemsets[parent]` with one item added. `parents` is sorted."""
        if itemsets.shape[1] == 1 and self._pair_counts is not None:
            first, second = self.rank[itemsets[parents, 0]], self.rank[added]
            return self._pair_counts[self._pair_position(first, second)]
        weights = self.baskets.weights
        counts = np.empty(len(parents), np.int64 if weights is None else np.float64)
        stride = max(1, _WORDS_AT_ONCE // self.words // (1 if weights is None else 8))
        for start in range(0, len(parents), stride):
            block = slice(start, start + stride)
            is_new = np.diff(parents[block], prepend=-1) > 0
            members = self.rank[itemsets[parents[block][is_new]]].T
            shared = np.bitwise_and.reduce(self.bits.take(members, axis=0))
            held = shared.take(np.cumsum(is_new) - 1, axis=0)
            held &= self.bits.take(self.rank[added[block]], axis=0)
            if weights is None:
                counts[block] = np.bitwise_count(held).sum(axis=1, dtype=np.uint32)
            else:
                counts[block] = np.unpackbits(held.view(np.uint8), 1, len(weights)) @ weights
        tidy: Array = _tidy(counts)
        return tidy

    @cached_property
    def _pair_counts(self) -> Array | None:
        """Every pair's count from one walk over the baskets, where they are short enough to pay."""
        pairs = self.width * (self.width - 1) // 2
        lengths = np.bincount(self.rows).astype(np.float64)
        if 20 * (lengths @ lengths) > pairs * self.words:
            return None
        order = np.lexsort((self.ranks, self.rows))
        rows, ranks = np.append(self.rows[order], -1), self.ranks[order]
        weights = self.baskets.weights
        counts = np.zeros(pairs, np.int32 if weights is None else np.float64)
        entries = np.arange(len(ranks))
        for gap in range(1, int(lengths.max(initial=0))):
            entries = entries[rows[entries + gap] == rows[entries]]
            positions = self._pair_position(ranks[entries], ranks[entries + gap])
            np.add.at(counts, positions, np.int32(1) if weights is None else weights[rows[entries]])
        tidy: Array = _tidy(counts)
        return tidy

    def _pair_position(self, first: Integers, second: Integers) -> Integers:
        position: Integers = first * (2 * self.width - first - 3) // 2 + second - 1
        return position


def _value_entries(column: Column) -> tuple[Integers, Integers, list[str]]:
    labels = list(column.labels)
    if not column.asymmetric or not labels:
        rows = np.flatnonzero(column.values >= 0)
        return rows, column.values[rows], labels
    present = "1" if set(labels) <= _ZERO_ONE else labels[-1]
    code = labels.index(present) if present in labels else len(labels)
    rows = np.flatnonzero(column.values == code)
    return rows, np.zeros_like(rows), [present]


def _set_entries(column: Column) -> tuple[Integers, Integers, list[str]]:
    sets, width = column.item_sets(), max(len(column.labels), 1)
    order = sorted(range(len(column.labels)), key=lambda code: column.labels[code].casefold())
    keys = sets.rows.astype(np.int64) * width + np.argsort(order)[sets.codes]
    keys = np.sort(keys[sets.amounts != 0])
    rows, codes = np.divmod(keys[np.diff(keys, prepend=-1) > 0], width)
    return rows.astype(np.intp), codes.astype(np.intp), [column.labels[code] for code in order]


def _tidy(counts: Any) -> Any:
    """Sums of the same weights must be equal, in whatever order they were added."""
    return counts.round(9) if counts.dtype.kind == "f" else counts
