"""Which columns move together: Pearson's r for numbers, Cramér's V for categories."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from engine.algorithms.prepare import layout, relevance
from engine.algorithms.prepare.pictures import scatter
from engine.algorithms.prepare.select_working import chi_square_working
from engine.algorithms.products import long_product
from engine.algorithms.similarity.steps import correlation_steps
from engine.core import progress
from engine.core.arrays import Floats, from_largest
from engine.core.blocks import Block, Cell, Grid, Text
from engine.core.column import Column
from engine.core.controls import Choice, Controls
from engine.core.expression import Symbol, sqrt
from engine.core.focus import Focus
from engine.core.formula import Formula
from engine.core.messages import Message
from engine.core.pictures import Axis, Chart, Mark
from engine.core.table import Table
from engine.core.values import Joined, Value
from engine.explore.choices import explored, linked_column, place
from engine.formulas.distance import CORRELATION
from engine.formulas.summary import MOST_TERMS, Summary, as_data

CRAMERS_V = Formula(
    "cramers_v",
    "V",
    sqrt(Symbol("chi_square", r"\chi^2") / (Symbol("rows", "N") * (Symbol("values", "m") - 1))),
    "explore.correlation.legend",
)

MOST_MAPPED = 20
MOST_WRITTEN = 12
MOST_CATEGORIES = 30
MOST_PAIRS = 10
_MOST_WORK = {"pearson": 1_000_000_000, "cramer": 40_000_000}
"""Of rows × columns². Past this only the first columns are compared, so the view stays quick."""


def view(table: Table, focus: Focus) -> list[Block]:
    suitable = {
        "pearson": [column for column in explored(table) if column.is_number],
        "cramer": [column for column in explored(table) if _is_tabulable(column)],
    }
    measures = [name for name, columns in suitable.items() if len(columns) > 1]
    if not measures:
        return [Text(Message("explore.correlation.nothing"), "note")]
    measure = focus.choice("measure", measures)
    options = [(name, Message(f"explore.correlation.{name}")) for name in measures]
    control = Choice("measure", Message("explore.choose.measure"), measure, options)
    blocks: list[Block] = [Controls([control])] if len(measures) > 1 else []
    columns = suitable[measure]
    most = max(2, min(math.isqrt(_MOST_WORK[measure] // max(len(table), 2000)), 700))
    notes: list[Message] = [Message(f"explore.correlation.key_{measure}")]
    if len(columns) > most:
        notes.append(Message("explore.correlation.first_columns", shown=most, total=len(columns)))
        columns = sorted(columns, key=lambda column: column.name != table.target)[:most]
    matrix = (pearson if measure == "pearson" else cramer)(columns, table.weights)
    pairs = _strongest(matrix)
    mapped = sorted([*dict.fromkeys(at for pair in pairs for at in pair)][:MOST_MAPPED])
    if len(columns) <= MOST_MAPPED:
        mapped = list(range(len(columns)))
    else:
        notes.append(Message("explore.correlation.strongest_only", shown=len(mapped)))
    rows: list[list[Value | Cell]] = [
        [
            columns[x].name,
            columns[y].name,
            Cell(matrix[x, y], link(table, columns[x], columns[y]), shade=matrix[x, y]),
        ]
        for x, y in pairs[:MOST_PAIRS]
    ]
    header = [Message("core.column"), Message("core.column"), Message(f"explore.{measure}")]
    return [
        *blocks,
        _map(table, [columns[at] for at in mapped], matrix[np.ix_(mapped, mapped)]),
        *(Text(note, "note") for note in notes),
        *([Grid(header, rows, Message("explore.correlation.strongest"))] if rows else []),
    ]


def link(table: Table, x: Column, y: Column) -> dict[str, str | int]:
    return {"about": "pair", "first": place(table, x), "second": place(table, y)}


def pearson(columns: Sequence[Column], weights: Floats) -> Floats:
    """Each pair's correlation over the rows where both are known; NaN where either is constant."""
    # columns × rows. Centring first keeps the sums of squares from cancelling.
    values = np.array([each.values - Summary(each.values).mean for each in columns])
    known = ~np.isnan(values)
    values[~known] = 0
    # On one scale, no product of two sums of squares overflows or vanishes.
    sizes = np.abs(values).max(axis=1, keepdims=True)
    values /= np.where(sizes, sizes, 1)
    weighted = values * weights
    products = long_product(weighted, values.T)
    # [x, y]: the sum of x, the sum of its squares and the weight, over the rows where y is known.
    sums, squares, sizes = (
        part.sum(axis=1, keepdims=True) + 0 * products
        if known.all()
        else long_product(part, known.T * 1.0)
        for part in (weighted, weighted * values, known * weights)
    )
    means = sums / np.where(sizes > 0, sizes, 1)
    spreads = squares - sums * means
    spreads[spreads <= 1e-12 * squares] = np.nan
    correlations: Floats = CORRELATION(
        both=products - sums * means.T, first=spreads, second=spreads.T
    )
    return correlations.clip(-1, 1)


def cramer(columns: Sequence[Column], weights: Floats) -> Floats:
    matrix = np.eye(len(columns))
    pairs = list(combinations(range(len(columns)), 2))
    for x, y in progress.over(pairs, len(pairs)):
        counts = relevance.contingency(columns[x], columns[y], weights)
        rows, values = counts.sum(), _fewer_values(counts[:, :, 0])
        [chi_square] = relevance.score("chi_square", counts, rows)
        strength = CRAMERS_V(chi_square=chi_square, rows=rows, values=values)
        matrix[x, y] = matrix[y, x] = min(strength, 1) if values > 1 else np.nan
    return matrix


def _is_tabulable(column: Column) -> bool:
    return column.is_category and len(column.labels) <= MOST_CATEGORIES


def _fewer_values(counts: Floats) -> int:
    return min(int(np.count_nonzero(counts.sum(axis))) for axis in (0, 1))


def _strongest(matrix: Floats) -> list[tuple[int, int]]:
    """The first pairs, by falling size of their correlation."""
    first, second = np.nonzero(np.triu(~np.isnan(matrix), 1))
    order = from_largest(np.abs(matrix[first, second]).round(9), MOST_MAPPED**2)
    return list(zip(first[order].tolist(), second[order].tolist(), strict=True))


def _map(table: Table, columns: Sequence[Column], matrix: Floats) -> Block:
    title, names = Message("explore.correlation.chart"), [column.name for column in columns]
    if len(columns) <= MOST_WRITTEN:
        rows: list[list[Value | Cell]] = [
            [
                x.name,
                *(
                    Cell(value, link(table, x, y), shade=value)
                    for y, value in zip(columns, row, strict=True)
                ),
            ]
            for x, row in zip(columns, matrix.round(12).tolist(), strict=True)
        ]
        return Grid(["", *names], rows, title)
    pairs = [(x, y) for y in columns for x in columns]
    cells = Mark(
        "rect",
        [x.name for x, _ in pairs],
        [y.name for _, y in pairs],
        shade=np.nan_to_num(matrix.ravel()),
        labels=[
            Joined([x.name, y.name, value], " · ")
            for (x, y), value in zip(pairs, matrix.ravel().tolist(), strict=True)
        ],
        links=[link(table, x, y) for x, y in pairs],
    )
    return Chart(title, Axis(), Axis(), [cells], shape="square")


def pair_working(table: Table, focus: Focus) -> list[Block]:
    x, y = (linked_column(table, focus, key) for key in ("first", "second"))
    both = table.usable(x) & y.known
    heading = Text(Message("explore.correlation.pair", x=x.name, y=y.name, count=int(both.sum())))
    undefined = Text(Message("explore.correlation.undefined"), "result")
    if _is_tabulable(x) and _is_tabulable(y):
        counts = relevance.contingency(x, y, table.weights)[:, :, 0]
        if _fewer_values(counts) < 2:
            return [heading, undefined]
        blocks, chi_square = chi_square_working(x.name, x.labels, y.labels, counts)
        inputs = {"chi_square": chi_square, "rows": counts.sum(), "values": _fewer_values(counts)}
        return [heading, *blocks, CRAMERS_V.step(Message("explore.cramer"), **inputs)]
    if not (x.is_number and y.is_number) or np.isnan(pearson([x, y], table.weights)[0, 1]):
        return [heading, undefined]
    title = Message("explore.scatter.chart", x=x.name, y=y.name)
    chart = scatter(table, x, y, None, title, lambda row: {"about": "row", "row": row})[0]
    steps = _pearson_steps(x.values[both], y.values[both], table.weights[both])
    return [heading, chart, *steps, *layout.date_note(x, y)]


def _pearson_steps(x: Floats, y: Floats, weights: Floats) -> Sequence[Block]:
    if len(x) <= MOST_TERMS and (weights == 1).all():
        return correlation_steps(as_data(x), as_data(y))
    x, y = (each - Summary(each, weights).mean for each in (x, y))
    step = CORRELATION.step(
        Message("explore.pearson"),
        both=x * y @ weights,
        first=x * x @ weights,
        second=y * y @ weights,
    )
    return [Text(Message("explore.correlation.sums")), step]
