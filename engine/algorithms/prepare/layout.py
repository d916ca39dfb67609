"""Parts that the workings of several steps share."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from engine.algorithms.prepare.columns import CALENDAR
from engine.core.arrays import Integers
from engine.core.blocks import Block, Cell, Figure, Figures, Grid, Section, Text
from engine.core.column import Column
from engine.core.controls import Choice, Controls
from engine.core.focus import Focus
from engine.core.messages import Message
from engine.core.table import Table, brief
from engine.core.values import Value

MOST_LISTED = 30
MOST_ROWS = 8
MOST_COLUMNS = 12


def column_grid(
    header: Sequence[Value], columns: Sequence[Column], cells: Callable[[int], list[Value]]
) -> Block:
    """A line for each of the first columns, which links to that column's working."""
    rows = [
        [Cell(value, {"column": position}) for value in (column.name, *cells(position))]
        for position, column in enumerate(columns[:MOST_LISTED])
    ]
    return Grid([Message("core.column"), *header], rows, omitted=len(columns) - len(rows))


def column_by_column(
    columns: Sequence[Column],
    focus: Focus,
    overview: Callable[[], list[Block]],
    detail: Callable[[int], list[Block]],
    picture_first: bool = False,
    shown: int = 0,
) -> list[Block]:
    """The overview and then one column of the reader's choice; for a link, that column alone.

    With `picture_first`, the grid that ends the overview moves below that column's picture.
    """
    if "column" in focus:
        return detail(focus.index("column", len(columns)))
    shown = focus.position("shown", len(columns), shown)
    options = [(position, column.name) for position, column in enumerate(columns)]
    picker = Controls([Choice("shown", Message("prepare.show_column"), shown, options)])
    summary, chosen = overview(), [*([picker] if len(columns) > 1 else []), *detail(shown)]
    if not picture_first:
        return [*summary, *chosen]
    return [*summary[:-1], *chosen, Section(Message("prepare.all_columns"), summary[-1:])]


def banding_note(table: Table, classes: Column | None) -> list[Block]:
    """Says so if `classes_of` had to cut the target into bands."""
    if classes is None or not table.target_column.is_number or classes.kind != "ordinal":
        return []
    message = Message("prepare.banded_target", name=classes.name, bands=classes.labels)
    return [Text(message, "note")]


def rows_kept(before: int, after: int, note: str = "prepare.training_only") -> list[Block]:
    """The headline of a step that changes the rows."""
    figures = [
        Figure(Message("prepare.rows_before"), before),
        Figure(Message("prepare.rows_after"), after),
    ]
    return [Figures(figures), Text(Message(note), "note")]


def lost_classes(before: Table, after: Table) -> list[Block]:
    """A warning if a step leaves some class with no rows."""
    if before.target is None or not before.target_column.is_category:
        return []
    lost = np.flatnonzero((before.class_weights() > 0) & (after.class_weights() == 0))
    names = brief([before.target_column.labels[code] for code in lost])
    return [Text(Message("prepare.lost_classes", names=names), "warning")] if names else []


def row_number(table: Table, position: int) -> int:
    """As the data grid numbers it."""
    return int(table.row_ids[position]) + 1


def change_grid(
    table: Table,
    before: Sequence[Column],
    after: Sequence[Column],
    link: Mapping[str, int],
    rows: Sequence[int] | Integers | None = None,
) -> Grid:
    """Some rows' old values and then their new ones, which link to that row's working."""
    rows = range(len(table)) if rows is None else rows
    before, after = before[:MOST_COLUMNS], after[:MOST_COLUMNS]
    cells: list[list[Value | Cell]] = [
        [
            row_number(table, row),
            *(column.show(column.values[row]) for column in before),
            *(
                Cell(rounded(column, column.values[row]), {**link, "row": row}, strong=True)
                for column in after
            ),
        ]
        for row in map(int, rows[:MOST_ROWS])
    ]
    old = [column.name for column in before]
    new = [Message("prepare.new_value") if each.name in old else each.name for each in after]
    return Grid([Message("core.row"), *old, *new], cells, omitted=len(rows) - len(cells))


def rounded(column: Column, value: float) -> Value:
    """A value that a step worked out, which is rounded for display as given data is not."""
    if column.kind == "date" and not np.isnan(value):
        return column.show(np.clip(round(value * 1440) / 1440, *CALENDAR))
    return float(value) if column.is_number and not np.isnan(value) else column.show(value)


def date_note(*columns: Column) -> list[Block]:
    has_dates = any(column.kind == "date" for column in columns)
    return [Text(Message("prepare.dates_as_days"), "note")] if has_dates else []
