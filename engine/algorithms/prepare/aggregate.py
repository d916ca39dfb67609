"""Several columns become one, or several rows do."""

from dataclasses import replace
from functools import reduce

import numpy as np

from engine.algorithms.prepare.columns import chosen, free_names, with_new_columns
from engine.algorithms.prepare.groups import commonest_of_groups, first_alike, of_groups, of_rows
from engine.core import parameters
from engine.core.arrays import Integers
from engine.core.blocks import Block
from engine.core.column import CATEGORIES, NUMBERS, Column, ItemSets, Kind
from engine.core.errors import InputError
from engine.core.focus import Focus
from engine.core.matching import match_column
from engine.core.messages import Message
from engine.core.preparation import Preparation
from engine.core.table import Table, brief
from engine.core.values import concatenated

_FOR_COLUMNS = {"combine": ["columns"]}


class Aggregate(Preparation, id="aggregate"):
    """Combines columns into a new one, or each group of training rows into one row.

    >>> Aggregate(function="sum").fit_transform([[1, 2], [3, 4]]).tolist()
    [[1.0, 2.0, 3.0], [3.0, 4.0, 7.0]]
    """

    combine: str = parameters.choice("columns", ["columns", "rows"])
    columns: tuple[str, ...] = parameters.columns((*NUMBERS, *CATEGORIES), shown_when=_FOR_COLUMNS)
    by: tuple[str, ...] = parameters.columns(shown_when={"combine": ["rows"]})
    function: str = parameters.choice("mean", ["mean", "sum", "median", "minimum", "maximum"])
    name: str = parameters.text(shown_when=_FOR_COLUMNS)
    keep: bool = parameters.flag(True, shown_when=_FOR_COLUMNS)

    def learn(self, table: Table) -> None:
        if self.combine == "rows":
            if not self.by:
                raise InputError(Message("aggregate.no_groups"), "by")
            first = first_alike([table[name] for name in self.by], len(table))
            self.first_, self.groups_ = np.unique(first, return_inverse=True)
            return
        kinds: tuple[Kind, ...] = (*NUMBERS, *CATEGORIES) if self.columns else ("numeric",)
        self.columns_ = chosen(table, self.columns, kinds)
        if len({"nominal" if each.is_category else each.kind for each in self.columns_}) > 1:
            raise InputError(Message("aggregate.mixed"), "columns")
        names = brief([column.name for column in self.columns_], 4)
        self.joined_: Column | None = None
        if self.columns_ and self.columns_[0].is_category:
            [self.name_] = free_names([self.name.strip() or " & ".join(names)], table.names)
            self.joined_ = self._joined(table)
        else:
            automatic = f"{_SIGNS[self.function]}({', '.join(names)})"
            [self.name_] = free_names([self.name.strip() or automatic], table.names)

    def apply(self, table: Table) -> Table:
        if self.combine == "rows" and self.makes_totals:
            raise InputError(Message("aggregate.sums"), "function")
        if self.combine == "rows" or not self.columns_:
            return table
        return with_new_columns(table, [self.combined(table)], [] if self.keep else self.columns_)

    def apply_in_training(self, table: Table) -> Table:
        if self.combine == "columns":
            return self.apply(table)
        return Table(
            map(self.grouped, table.columns), table.target, None, table.row_ids[self.first_]
        )

    @property
    def makes_totals(self) -> bool:
        """Whether grouping adds features up, so that a single row is on another scale."""
        table = self.training_
        summed = [c for c in table.features if c.kind == "numeric" and c.name not in self.by]
        return self.function == "sum" and len(self.first_) < len(table) and bool(summed)

    def function_for(self, column: Column) -> str:
        """Dates have no sum, and a target must stay comparable with that of a single new row."""
        is_target = column.name == self.training_.target
        no_sum = self.function == "sum" and (column.kind == "date" or is_target)
        return "mean" if no_sum else self.function

    def combined(self, table: Table) -> Column:
        if self.joined_ is not None:
            return match_column(self._joined(table), self.joined_)
        first = self.columns_[0]
        matrix = np.column_stack([table[column.name].values for column in self.columns_])
        result = of_rows(self.function_for(first), matrix)
        return Column(self.name_, first.kind, result, scale=first.scale)

    def _joined(self, table: Table) -> Column:
        """A category for each combination of values; missing where any part is."""
        parts = [table[column.name] for column in self.columns_]
        firsts, groups = np.unique(first_alike(parts, len(table)), return_inverse=True)
        combinations = zip(*(part.take(firsts).to_list() for part in parts), strict=True)
        labels = (None if None in each else reduce(_both, each) for each in combinations)
        return Column.of_labels(self.name_, labels).take(groups)

    def grouped(self, column: Column) -> Column:
        """The column with one entry for each group of training rows."""
        groups, count, weights = self.groups_, len(self.first_), self.training_.weights
        if column.name in self.by:
            return column.take(self.first_)
        if column.kind == "items":
            return replace(column, values=np.arange(count), store=_united(column, groups, count))
        if not column.is_number:
            return replace(
                column, values=commonest_of_groups(column.values, groups, count, weights)
            )
        values = of_groups(self.function_for(column), column.values, groups, count, weights)
        return replace(column, values=values)

    def working(self, focus: Focus) -> list[Block]:
        from engine.algorithms.prepare import aggregate_working

        if self.combine == "rows":
            return aggregate_working.of_rows(self, focus)
        return aggregate_working.of_columns(self, focus)


_SIGNS = {"mean": "μ", "sum": "Σ", "median": "med", "minimum": "min", "maximum": "max"}


def _both(first: str, second: str) -> str:
    return concatenated(first, " & ", second)


def _united(column: Column, groups: Integers, count: int) -> ItemSets:
    """Each group's items together, with their amounts added up."""
    sets, width = column.item_sets(), max(len(column.labels), 1)
    keys = groups[sets.rows].astype(np.int64) * width + sets.codes
    pairs, places = np.unique(keys, return_inverse=True)
    starts = np.searchsorted(pairs // width, np.arange(count + 1))
    return ItemSets(
        starts, (pairs % width).astype(np.int32), np.bincount(places, sets.amounts) * 1.0
    )
