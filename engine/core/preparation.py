"""Methods that turn a table into another."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from engine.core.column import CATEGORIES, NUMBERS, Kind
from engine.core.errors import InputError
from engine.core.messages import Message
from engine.core.method import Method, Task
from engine.core.table import Table


class Preparation(Method):
    """A subclass also writes `apply`, `apply_in_training`, or both."""

    tasks: ClassVar[tuple[Task, ...]] = ("preparation",)
    accepts: ClassVar[tuple[Kind, ...]] = (*NUMBERS, *CATEGORIES, "text", "items")

    def apply(self, table: Table) -> Table:
        """What happens to any matched table. It keeps every row and never reads the target."""
        return table

    def apply_in_training(self, table: Table) -> Table:
        """What happens to the training table alone: rows may go, and the target may be read."""
        return self.apply(table)

    def without_repeats(self, table: Table, prepared: Callable[[], Table]) -> Table:
        """Unfitted: the raw table, less the rows that this step takes for copies of others.

        `prepared` gives the same rows after the earlier steps.
        """
        return table

    def transform(self, data: Any) -> Any:
        """A Table for a Table; for an array or a data frame, an array of the features."""
        return _like(data, self.apply(self.match(data)))

    def fit_transform(self, data: Any, y: Any = None, sample_weight: Any = None) -> Any:
        table = self.apply_in_training(self.fit(data, y, sample_weight).training_)
        same_rows = np.array_equal(table.row_ids, self.training_.row_ids)
        if not isinstance(data, Table) and not same_rows:
            raise InputError(Message("core.errors.changes_rows", method=self.title()))
        return _like(data, table)


def _like(data: Any, table: Table) -> Any:
    if isinstance(data, Table):
        return table
    features = table.expanded().features
    if all(column.is_number for column in features):
        return np.array([column.values for column in features]).reshape(-1, len(table)).T
    return np.array([column.to_list() for column in features], dtype=object).T
