"""Of rows that repeat one another, only the first is kept."""

from collections.abc import Callable

import numpy as np

from engine.algorithms.prepare import layout
from engine.algorithms.prepare.groups import first_alike
from engine.core import parameters
from engine.core.arrays import Integers
from engine.core.blocks import Block, Grid, Text, rows_grid
from engine.core.column import Column
from engine.core.focus import Focus
from engine.core.messages import Message
from engine.core.preparation import Preparation
from engine.core.table import Table, brief


class Deduplicate(Preparation, id="deduplicate"):
    """Drops each row that equals an earlier one: in training, and before a test splits the data.

    >>> table = Table([Column.of_numbers("x", [1, 2, 1, None, None])])
    >>> Deduplicate().fit_transform(table)["x"].to_list()
    [1.0, 2.0, None]
    """

    columns: tuple[str, ...] = parameters.columns()

    def learn(self, table: Table) -> None:
        self.columns_ = [table[name] for name in self.columns] or identifying(table)
        self.first_ = originals(self.columns_, table)

    def apply_in_training(self, table: Table) -> Table:
        return table.take(self.first_ == np.arange(len(table)))

    def without_repeats(self, table: Table, prepared: Callable[[], Table]) -> Table:
        # Rows that only an earlier step makes alike, as binning does, are different records and
        # are all tested. So those steps are run only for a column that they make.
        made = table if all(name in table for name in self.columns) else prepared()
        columns = [(table if name in table else made)[name] for name in self.columns]
        return table.take(originals(columns or identifying(table), table) == np.arange(len(table)))

    def working(self, focus: Focus) -> list[Block]:
        table, kept = self.training_, self.apply_in_training(self.training_)
        names = brief([column.name for column in self.columns_])
        compared = Text(Message("deduplicate.compared", names=names))
        if len(kept) == len(table):
            return [compared, Text(Message("deduplicate.none"), "result")]
        return [
            compared,
            *layout.rows_kept(len(table), len(kept), "deduplicate.in_tests"),
            *layout.lost_classes(table, kept),
            repeats_grid(table, self.first_),
        ]


def identifying(table: Table) -> list[Column]:
    """The columns that tell rows apart. Two people alike in all but their names are still two."""
    return [column for column in table.columns if column.role in ("feature", "label")]


def originals(columns: list[Column], table: Table) -> Integers:
    """For each row, the copy that stays: the first that a model can learn from, if any is such."""
    usable = table.weights > 0 if table.target is None else table.usable(table.target_column)
    order = np.argsort(~usable, kind="stable")
    first = np.empty_like(order)
    first[order] = order[first_alike([each.take(order) for each in columns], len(table))]
    return first


def repeats_grid(table: Table, first: Integers, most: int = layout.MOST_LISTED) -> Grid:
    """The rows that repeat another, each with the number of that row."""
    repeats = np.flatnonzero(first != np.arange(len(table)))
    kept = [layout.row_number(table, row) for row in first[repeats[:most]]]
    extra = [(Message("deduplicate.same_as"), kept)]
    return rows_grid(table.take(repeats), most, Message("deduplicate.repeats"), extra)
