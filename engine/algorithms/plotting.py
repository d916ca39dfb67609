"""What every picture of a table's rows needs: axes, colours, and fewer points than rows."""

from collections.abc import Sequence

import numpy as np

from engine.core.arrays import Array, from_largest
from engine.core.column import Column
from engine.core.controls import Choice, Control
from engine.core.focus import Focus
from engine.core.messages import Message
from engine.core.pictures import Axis

MOST_COLOURS = 12
_MOST_TICKS = 20
_MOST_ROWS_JUDGED = 2000


def axis_of(column: Column) -> Axis:
    """Categories stand at their codes, and where they are many only some are named."""
    if column.is_number:
        return Axis(column.name, scale="date" if column.kind == "date" else "linear")
    count = len(column.labels)
    ticks = list(enumerate(column.labels))[:: count // _MOST_TICKS + 1]
    return Axis(column.name, (-0.5, max(count, 1) - 0.5), ticks=ticks)


def colouring(classes: Column | None) -> Column | None:
    """The classes, if they are few enough to tell apart by colour."""
    if classes is None or not classes.is_category or len(classes.labels) > MOST_COLOURS:
        return None
    return classes


def thinned(values: Array, most: int) -> Array:
    """At most that many of the values, evenly spaced from the first to the last."""
    count = min(len(values), most)
    return values[np.linspace(0, len(values) - 1, count).round().astype(np.intp)]


def by_interest(columns: Sequence[Column], target: Column | None) -> list[int]:
    """The columns' positions, from the best axis to the worst: the one that says most of a target.

    Numbers come before categories, unless a category says far more.
    """
    rows = thinned(np.arange(len(columns[0]) if columns else 0), _MOST_ROWS_JUDGED)
    answers = None if target is None or target.kind == "items" else target.take(rows)
    scores = [_interest(column.take(rows), answers) for column in columns]
    ranked: list[int] = from_largest(np.round(scores, 9)).tolist()
    return ranked


def _interest(column: Column, target: Column | None) -> float:
    distinct = len(np.unique(column.values[column.known]))
    if distinct < 2:
        return -1
    # A column of few values draws stripes, and one of many labels draws nothing legible.
    is_smooth = column.is_number and distinct >= min(8, len(column) // 2)
    if not column.is_number and len(column.labels) > _MOST_TICKS:
        return -0.5
    explained = 0 if target is None else _explained(column, target)
    return explained + 0.1 if is_smooth else explained / 4


def _explained(column: Column, target: Column) -> float:
    """The share of a column's variance that the target accounts for."""
    both = column.known & target.known
    values, answers = column.values[both], target.values[both]
    if not both.any() or not np.ptp(values) or not np.ptp(answers):
        return 0
    parts = values[None] if column.is_number else np.unique(values)[:, None] == values
    offsets = (parts - parts.mean(axis=1, keepdims=True)) / np.ptp(parts * 1.0)
    if target.is_number:
        trend = (answers - answers.mean()) / np.ptp(answers)
        between = ((offsets @ trend) ** 2).sum() / (trend @ trend)
    else:
        sizes = np.maximum(np.bincount(answers), 1)
        between = sum((np.bincount(answers, each) ** 2 / sizes).sum() for each in offsets)
    return float(between / (offsets**2).sum())


def chosen_axes(columns: Sequence[Column], focus: Focus, ranked: Sequence[int]) -> list[int]:
    """The positions of the columns that the focus names as x and y; else of the two best."""
    names = [column.name for column in columns]
    return [
        names.index(focus.choice(key, names, names[usual]))
        for key, usual in zip("xy", sorted(ranked[:2]), strict=False)
    ]


def axis_controls(offered: Sequence[Column], shown: Sequence[Column]) -> list[Control]:
    """What `chosen_axes` reads. With only two columns there is nothing to choose."""
    options = [(column.name, column.name) for column in offered]
    return [
        Choice(key, Message(f"prepare.axis.{key}"), column.name, options)
        for key, column in zip("xy", shown, strict=False)
        if len(options) > 2
    ]
