"""A column becomes one or more columns of zeros and ones."""

from dataclasses import replace

import numpy as np

from engine.algorithms.prepare import layout
from engine.algorithms.prepare.columns import chosen, exchanged, free_names
from engine.algorithms.prepare.formulas import BITS
from engine.core import parameters
from engine.core.arrays import Array
from engine.core.blocks import Block, Cell, Grid, Text
from engine.core.column import CATEGORIES, MISSING, Column, number_text
from engine.core.errors import InputError
from engine.core.focus import Focus
from engine.core.messages import Message
from engine.core.preparation import Preparation
from engine.core.table import MOST_EXPANDED_CELLS, Table, brief
from engine.core.values import Numbered, Value, concatenated
from engine.formulas.summary import Summary


class Binarize(Preparation, id="binarize"):
    """Gives a category a column per value or a binary code, or tests a number against a threshold.

    >>> Binarize().fit_transform([["red"], ["blue"], ["red"]]).tolist()
    [[1.0, 0.0], [0.0, 1.0], [1.0, 0.0]]
    """

    strategy: str = parameters.choice("one_hot", ["one_hot", "binary_code", "threshold"])
    threshold: float | None = parameters.real(None, shown_when={"strategy": ["threshold"]})
    columns: tuple[str, ...] = parameters.columns((*CATEGORIES, "numeric"))

    def learn(self, table: Table) -> None:
        by_threshold = self.strategy == "threshold"
        columns = chosen(table, self.columns, ["numeric"] if by_threshold else CATEGORIES)
        # A column that is already 0 or 1 could only lose by a threshold meant for measurements.
        skipped = by_threshold and not self.columns
        self.columns_ = [
            each
            for each in columns
            if table.weights[each.known].any() and not (skipped and each.asymmetric)
        ]
        self.thresholds_ = {each.name: self._limit(each) for each in self.columns_ if by_threshold}
        wanted = [self._names(column) for column in self.columns_]
        cells = len(table) * sum(map(len, wanted))
        if self.strategy == "one_hot" and cells > MOST_EXPANDED_CELLS:
            name = max(self.columns_, key=lambda column: len(column.labels)).name
            message = Message("binarize.too_many", cells=cells, most=MOST_EXPANDED_CELLS, name=name)
            raise InputError(message, "strategy")
        names = iter(free_names((name for each in wanted for name in each), table.names))
        self.names_ = {
            column.name: [next(names) for _ in each]
            for column, each in zip(self.columns_, wanted, strict=True)
        }

    def _limit(self, column: Column) -> float:
        if self.threshold is not None:
            return self.threshold
        summary = Summary(column.values, self.training_.weights)
        median = float(f"{summary.quantile(0.5):.15g}")
        # Nothing exceeds a median that is also the maximum, so the next value down is taken.
        lower = summary.values[summary.values < median]
        return float(lower.max()) if median == summary.high and len(lower) else median

    def _names(self, column: Column) -> list[str]:
        if self.strategy == "threshold":
            threshold = Numbered(number_text(self.thresholds_[column.name]))
            return [concatenated(column.name, " > ", threshold)]
        if self.strategy == "one_hot":
            return [concatenated(column.name, " = ", label) for label in column.labels]
        bits = max(1, int(BITS(values=len(column.labels))))
        return [f"{column.name}: bit {bit + 1}" for bit in range(bits)]

    def apply(self, table: Table) -> Table:
        return exchanged(table, {name: self._binary(table[name]) for name in self.names_})

    def _binary(self, column: Column) -> list[Column]:
        names, values, unknown = self.names_[column.name], column.values, ~column.known
        # new columns × rows
        ones: Array
        if self.strategy == "threshold":
            ones = values[None] > self.thresholds_[column.name]
        elif self.strategy == "one_hot":
            # A new label is known to be none of the old ones.
            ones, unknown = values == np.arange(len(names))[:, None], values == MISSING
        else:
            ones = values >> np.arange(len(names))[::-1, None] & 1
        asymmetric = self.strategy == "one_hot"
        return [
            Column(name, "numeric", each, asymmetric=asymmetric)
            for name, each in zip(names, np.where(unknown, np.nan, ones), strict=True)
        ]

    def working(self, focus: Focus) -> list[Block]:
        if not self.columns_:
            by_threshold = self.strategy == "threshold"
            return [
                Text(Message("prepare.no_numbers" if by_threshold else "binarize.no_categories"))
            ]

        def cells(position: int) -> list[Value]:
            return [brief(self.names_[self.columns_[position].name], 4)]

        def overview() -> list[Block]:
            grid = layout.column_grid([Message("binarize.becomes")], self.columns_, cells)
            return [Text(Message(f"binarize.how.{self.strategy}")), grid]

        return layout.column_by_column(self.columns_, focus, overview, self._column_working)

    def _column_working(self, position: int) -> list[Block]:
        table, column = self.training_, self.columns_[position]
        if self.strategy == "threshold":
            changes = layout.change_grid(
                table, [column], self._binary(column), {"column": position}
            )
            if self.threshold is not None:
                return [changes]
            summary = Summary(column.values, table.weights)
            place, median = summary.quantile_steps(Message("statistics.median"), 0.5)
            lowered = not np.isclose(median.value, self.thresholds_[column.name], 1e-12, 0)
            notes = [Text(Message("binarize.lowered"), "note")] if lowered else []
            return [*summary.sorted_values(), place, median, *notes, changes]
        labels = column.labels[: layout.MOST_LISTED]
        codes = self._binary(replace(column, values=np.arange(len(labels))))[: layout.MOST_COLUMNS]
        rows: list[list[Value | Cell]] = [
            [label, code, *(Cell(each.values[code], shade=each.values[code] / 2) for each in codes)]
            for code, label in enumerate(labels)
        ]
        header: list[Value] = [
            column.name,
            Message("binarize.number"),
            *(each.name for each in codes),
        ]
        grid = Grid(header, rows, omitted=len(column.labels) - len(rows))
        if self.strategy == "one_hot":
            return [grid]
        bits = BITS.step(Message("binarize.bits", name=column.name), values=len(column.labels))
        return [bits, grid]
