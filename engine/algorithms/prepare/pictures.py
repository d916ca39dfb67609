"""Histograms, scatter plots and rankings, for the steps' workings and for exploring."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

import numpy as np

from engine.algorithms.plotting import (
    axis_of,
    colouring,
)
from engine.algorithms.prepare.layout import rounded
from engine.core.arrays import Floats, Integers, from_largest
from engine.core.blocks import Block, Link, Text
from engine.core.column import Column
from engine.core.messages import Message
from engine.core.pictures import Axis, Chart, Mark
from engine.core.table import Table
from engine.core.values import Datum, Joined, Value

MOST_BARS = 12
MOST_DOTS = 2000
_LONGEST_LABEL = 60


def counts_by_class(codes: Integers, count: int, weights: Floats, classes: Column | None) -> Floats:
    """(classes + 1) × codes. The last row is for rows with no class; negative codes are skipped."""
    class_count = 0 if classes is None else len(classes.labels)
    # Slot 0 of each class takes the negative codes, which is cheaper than masking them out.
    slots = np.maximum(codes, -1).astype(np.intp) + 1
    if classes is not None:
        slots += np.where(classes.values < 0, class_count, classes.values) * (count + 1)
    counts = np.bincount(slots, weights, (class_count + 1) * (count + 1)) * 1.0
    return counts.reshape(class_count + 1, count + 1)[:, 1:]


def label_counts(column: Column, weights: Floats, classes: Column | None) -> Floats:
    """`counts_by_class` for a column's labels or items."""
    codes = column.values
    if column.kind == "items":
        sets = column.item_sets()
        codes, rows = sets.codes, sets.rows
        weights, classes = weights[rows], None if classes is None else classes.take(rows)
    return counts_by_class(codes, len(column.labels), weights, classes)


def short(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"


def histogram(
    column: Column,
    weights: Floats,
    classes: Column | None = None,
    lines: Sequence[float] | Floats = (),
    title: Value = None,
) -> Chart:
    """Bars stacked by class. `lines` are drawn across a column of numbers."""
    classes = colouring(classes)
    legend = () if classes is None else classes.labels
    title = column.name if title is None else title
    rows = Axis(Message("core.rows"), scale="whole")
    palette: Literal["classes", "other"] = "classes" if legend else "other"
    if not column.is_number:
        counts, names = _commonest(column, weights, classes)
        bars, low, high, series = _stacked(counts)
        tips = _tips([names[bar] for bar in bars], series, high - low, legend)
        mark = Mark("rect", low, [names[bar] for bar in bars], high, series=series, labels=tips)
        return Chart(title, rows, Axis(), [mark], legend, palette=palette)
    edges, codes = _bars_of(column)
    bars, low, high, series = _stacked(counts_by_class(codes, len(edges) - 1, weights, classes))
    spans = [_span(column, edges[bar], edges[bar + 1]) for bar in bars]
    tips = _tips(spans, series, high - low, legend)
    marks = [Mark("rect", edges[bars], low, edges[bars + 1], high, series, labels=tips)]
    if len(lines):
        marks.append(
            Mark("vertical", np.asarray(lines), labels=[rounded(column, line) for line in lines])
        )
    return Chart(title, axis_of(column), rows, marks, legend, palette=palette)


def scatter(
    table: Table,
    x: Column,
    y: Column,
    colour: Column | None,
    title: Value,
    link: Callable[[int], Link],
) -> list[Block]:
    """A dot for each row, or for a fixed random choice of them, and a note of what is left out."""
    known = np.flatnonzero(x.known & y.known)
    rows, random = known, np.random.default_rng(0)
    if len(known) > MOST_DOTS:
        # The extremes are always drawn, so that the picture keeps its true extent.
        extremes = [pick(each.values[known]) for each in (x, y) for pick in (np.argmin, np.argmax)]
        rows = known[np.union1d(random.choice(len(known), MOST_DOTS - 4, replace=False), extremes)]
    across, up = (
        each.values[rows] + (0 if each.is_number else random.uniform(-0.25, 0.25, len(rows)))
        for each in (x, y)
    )
    names = [Message("prepare.of_row", row=number + 1) for number in table.row_ids[rows].tolist()]
    dots = Mark("dot", across, up, labels=names, links=list(map(link, rows.tolist())))
    dots.size = 1 if len(rows) <= MOST_DOTS // 4 else 0.6
    classes, notes = colouring(colour), []
    if classes is not None:
        dots.series = np.maximum(classes.values[rows], -1)
    elif colour is not None and colour.is_number and colour.known.any():
        low, high = np.nanmin(colour.values), np.nanmax(colour.values)
        dots.shade = np.nan_to_num(2 * (colour.values[rows] - low) / (high - low or 1) - 1)
        ends = {"low": colour.show(low), "high": colour.show(high)}
        notes.append(Message("prepare.shaded", name=colour.name, **ends))
    if len(rows) < len(known):
        notes.append(Message("prepare.some_dots", shown=len(rows), rows=len(known)))
    if len(known) < len(table):
        notes.append(Message("prepare.no_dots", count=len(table) - len(known)))
    legend = () if classes is None else classes.labels
    chart = Chart(title, axis_of(x), axis_of(y), [dots], legend, shape="square")
    return [chart, *(Text(note, "note") for note in notes)]


def ranking(
    title: Value,
    measure: Value,
    names: Sequence[Value],
    scores: Sequence[float],
    kept: int,
    links: Sequence[Link] = (),
) -> Chart:
    """Horizontal bars in the order given, grey after the first `kept`."""
    series = [0 if position < kept else -1 for position in range(len(names))]
    bars = Mark("rect", [0] * len(names), names, scores, series=series, links=links)
    return Chart(title, Axis(measure), Axis(), [bars], palette="other")


def _commonest(
    column: Column, weights: Floats, classes: Column | None
) -> tuple[Floats, list[Value]]:
    """The counts of the commonest labels or items, and their names."""
    counts = label_counts(column, weights, classes)
    shown: Integers = np.arange(len(column.labels))
    if len(shown) > MOST_BARS or column.kind == "items":
        shown = from_largest(counts.sum(axis=0), MOST_BARS)
        shown = np.sort(shown) if column.kind == "ordinal" else shown
    names: list[Value] = [column.labels[code] for code in shown]
    others = len(column.labels) - len(shown)
    if not others or column.kind == "items":
        return counts[:, shown], names
    rest = np.delete(counts, shown, axis=1).sum(axis=1)
    return np.c_[counts[:, shown], rest], [*names, Message("prepare.others", count=others)]


def _bars_of(column: Column) -> tuple[Floats, Integers]:
    """Round edges, and each row's bar. As with intervals, a value on an edge goes below it."""
    known = column.values[column.known]
    if not len(known):
        return np.zeros(1), np.full(len(column), -1)
    low, high = float(known.min()), float(known.max())
    rough = (high - low) / np.clip(3 * len(known) ** (1 / 3), 5, 24) or 1
    rough = max(rough, 1e-12 * abs(high), 1e-300)
    power = 10 ** np.floor(np.log10(rough))
    width = power * next(step for step in (1, 2, 5, 10) if step * power * 1.4 >= rough)
    if width <= 1 and (known == np.floor(known)).all():
        edges = np.arange(low - 0.5, high + 1)
    else:
        steps = np.arange(np.ceil(low / width - 1e-9) - 1, np.ceil(high / width - 1e-9) + 1)
        edges = np.array([float(f"{edge:.14g}") for edge in steps * width])
    return edges, np.where(column.known, np.searchsorted(edges[1:-1], column.values), -1)


def _span(column: Column, start: float, end: float) -> Value:
    """What a bar holds: one whole number, or a range."""
    if end - start == 1 and start % 1 == 0.5:
        return column.show(start + 0.5)
    show = partial(rounded, column) if column.kind == "date" else column.show
    return Joined([show(start), show(end)], " – ")


def _stacked(counts: Floats) -> tuple[Integers, Floats, Floats, Integers]:
    """Each piece that is not empty: its bar, where it starts and ends, and its series."""
    bars, layers = np.nonzero(counts.T)
    tops = np.cumsum(counts, axis=0)[layers, bars]
    has_classes = len(counts) > 1
    series = np.where((layers == len(counts) - 1) & has_classes, -1, layers)
    return bars, tops - counts[layers, bars], tops, series


def _tips(
    places: Sequence[Value], series: Integers, sizes: Floats, legend: Sequence[str]
) -> list[Value]:
    return [
        Joined([place, *legend[code : code + 1], Message("prepare.rows", count=Datum(size))], " · ")
        for place, code, size in zip(places, series.tolist(), sizes.round(3).tolist(), strict=True)
    ]
