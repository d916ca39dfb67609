"""Every column at a glance: its histogram, split by class, and its statistics."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.algorithms.prepare import layout
from engine.algorithms.prepare.pictures import histogram, label_counts, short
from engine.algorithms.text.words import Splitter, count_words
from engine.core.arrays import first_best, from_largest
from engine.core.blocks import Block, Cell, Figure, Figures, Grid, SideBySide, Text
from engine.core.column import Column
from engine.core.controls import Controls
from engine.core.focus import Focus
from engine.core.messages import Message
from engine.core.pictures import Chart
from engine.core.table import Table
from engine.core.values import Percent, Value
from engine.explore import calculations
from engine.explore.calculations import OF_NUMBERS, missing_cell, number_cells
from engine.explore.choices import Split, explored, linked_column, page, place
from engine.formulas.impurity import ENTROPY
from engine.formulas.summary import Summary

COLUMNS_ON_A_PAGE = 12
MOST_TEXTS_READ = 2000


def view(table: Table, focus: Focus) -> list[Block]:
    columns, split = explored(table), Split.of(table, focus)
    # The target comes first, since its histogram is the key to all the others.
    columns.sort(key=lambda column: column.name != table.target)
    shown, turner = page(columns, focus, COLUMNS_ON_A_PAGE)
    charts = [[_small(_chart(table, column, split), column)] for column in shown]
    return [
        Controls([split.control, *turner]),
        SideBySide(charts),
        _headline(table, columns),
        *_number_grid(table, [each for each in shown if each.is_number], split),
        *_label_grid(
            table, [each for each in shown if each.is_category or each.kind == "text"], split
        ),
        *_item_grid(table, [each for each in shown if each.kind == "items"], split),
        *([Text(Message("explore.weighted"), "note")] if table.is_weighted else []),
    ]


def _headline(table: Table, columns: Sequence[Column]) -> Figures:
    cells = len(table) * len(columns)
    missing = cells - sum(int(np.count_nonzero(column.known)) for column in columns)
    return Figures(
        [
            Figure(Message("explore.rows"), len(table)),
            Figure(Message("explore.features"), len(table.features)),
            Figure(
                Message("explore.missing_values"),
                missing,
                note=Percent(missing / cells) if missing else "",
            ),
        ]
    )


def _chart(table: Table, column: Column, split: Split) -> Chart:
    if column.kind != "text":
        return histogram(column, table.weights, split.classes)
    rows, title = np.arange(len(table)), Message("explore.common_words", name=column.name)
    if len(rows) > MOST_TEXTS_READ:
        rows = np.random.default_rng(0).choice(len(rows), MOST_TEXTS_READ, replace=False)
        title = Message("explore.sampled_words", name=column.name, rows=len(rows))
    texts = Column.of_labels(column.name, column.take(rows).to_list())
    counts = count_words(texts.labels, Splitter(shortest=2, stop_words="both"))
    words = Column.of_items(column.name, counts.of_rows(texts.values), counts.words)
    classes = None if split.classes is None else split.classes.take(rows)
    return histogram(words, table.weights[rows], classes, title=title)


def _small(chart: Chart, column: Column) -> Chart:
    """The title already names the column, so its axis need not."""
    across = replace(chart.x, label="") if column.is_number else chart.x
    return replace(chart, x=across, shape="small")


def _lengths(column: Column) -> Column:
    """The number of words in each text, or of items in each set."""
    if column.kind == "items":
        return Column.of_numbers(column.name, np.diff(column.item_sets().starts))
    words = np.array([*(len(text.split()) for text in column.labels), np.nan, np.nan])
    return Column.of_numbers(column.name, words[column.values])


def _name(table: Table, column: Column, split: Split) -> Cell:
    return Cell(column.name, {"about": "column", "column": place(table, column), **split.link})


def _header(*keys: str) -> list[Value]:
    return [Message("core.column"), *(Message(f"explore.headers.{key}") for key in keys)]


def _number_grid(table: Table, columns: Sequence[Column], split: Split) -> list[Block]:
    rows = [
        [
            _name(table, column, split),
            missing_cell(table, column),
            *number_cells(table, column, Summary(column.values, table.weights), OF_NUMBERS, {}),
        ]
        for column in columns
    ]
    return [Grid(_header("missing", *OF_NUMBERS), rows, Message("explore.numbers"))] * bool(rows)


def _label_grid(table: Table, columns: Sequence[Column], split: Split) -> list[Block]:
    def cells(column: Column) -> list["Value | Cell"]:
        counts = label_counts(column, table.weights, None)[0]
        total = counts.sum()
        if not total:
            return [0, "–", "–", "–"]
        mode, entropy = int(first_best(counts)), abs(ENTROPY(counts=counts, rows=total))
        commonest = calculations.link(table, column, "mode")
        return [
            int(np.count_nonzero(counts)),
            Cell(short(column.labels[mode]), commonest),
            Cell(Percent(counts[mode] / total), commonest),
            Cell(entropy, calculations.link(table, column, "entropy")),
        ]

    rows = [
        [_name(table, each, split), missing_cell(table, each), *cells(each)] for each in columns
    ]
    header = _header("missing", "values", "mode", "share", "entropy")
    return [Grid(header, rows, Message("explore.categories"))] * bool(rows)


def _item_grid(table: Table, columns: Sequence[Column], split: Split) -> list[Block]:
    def cells(column: Column) -> list["Value | Cell"]:
        sizes = Summary(_lengths(column).values, table.weights)
        return [len(column.labels), sizes.mean, sizes.high, int((sizes.values == 0).sum())]

    rows = [[_name(table, column, split), *cells(column)] for column in columns]
    header = _header("items", "mean_size", "largest", "empty")
    return [Grid(header, rows, Message("explore.item_sets"))] * bool(rows)


def column_working(table: Table, focus: Focus) -> list[Block]:
    """One column, class by class."""
    column, split = linked_column(table, focus, "column"), Split.of(table, focus)
    chart = _chart(table, column, split)
    if column.is_number:
        return [chart, class_grid(table, column, split, ("mean", "deviation", "median"))]
    counts = label_counts(column, table.weights, split.classes)
    totals = counts.sum(axis=0)
    order = from_largest(totals, layout.MOST_LISTED)
    rows: list[list[Value | Cell]] = [
        [short(column.labels[code]), totals[code], *counts[:-1, code].tolist()]
        for code in (np.sort(order) if column.kind == "ordinal" else order)
    ]
    classes = () if split.classes is None else split.classes.labels
    header: list[Value] = [Message("prepare.value"), Message("core.rows"), *classes]
    blocks: list[Block] = [chart, Grid(header, rows, omitted=len(totals) - len(rows))]
    if column.kind in ("items", "text"):
        title = Message(f"explore.lengths.{column.kind}", name=column.name)
        blocks.append(histogram(_lengths(column), table.weights, split.classes, title=title))
    return blocks


def groups_of(table: Table, column: Column, split: Split) -> list[tuple[int, Value, Summary]]:
    """The code, name and summary of each class that has values; then of all rows, with code −1."""
    groups: list[tuple[int, Value, Summary]] = []
    if split.classes is not None:
        for code, label in enumerate(split.classes.labels):
            rows = np.flatnonzero(split.classes.values == code)
            groups.append((code, label, Summary(column.values[rows], table.weights[rows])))
    whole = (-1, Message("explore.all_rows"), Summary(column.values, table.weights))
    return [*(group for group in groups if group[2].size), whole]


def class_grid(table: Table, column: Column, split: Split, statistics: Sequence[str]) -> Grid:
    rows: list[list[Value | Cell]] = []
    for code, label, summary in groups_of(table, column, split):
        group = {**split.link, "class": code} if code >= 0 else {}
        name = Cell(label, class_code=code if code >= 0 else None)
        rows.append([name, summary.size, *number_cells(table, column, summary, statistics, group)])
    first = "" if split.classes is None else split.classes.name
    return Grid([first, Message("core.rows"), *_header(*statistics)[1:]], rows)
