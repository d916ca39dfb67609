"""The working of the rectangles: where they lie, and how a row is placed among them."""

from typing import TYPE_CHECKING

import numpy as np

from engine.algorithms.neighbours.gaps import gap_step, gaps_working, interval, rectangle_step
from engine.algorithms.neighbours.plane import Plane, outlines, sample
from engine.algorithms.neighbours.votes import vote_steps
from engine.algorithms.neighbours.working import query_grid, votes_working
from engine.core.arrays import Floats, Integers, from_largest
from engine.core.blocks import Block, Cell, Grid, Section, SideBySide, Text, rows_grid
from engine.core.column import Column
from engine.core.controls import Controls
from engine.core.focus import Focus
from engine.core.formula import Step
from engine.core.messages import Message
from engine.core.pictures import Mark, RuleList, RuleRow
from engine.core.table import Table, brief
from engine.core.values import Joined, Value

if TYPE_CHECKING:
    from engine.algorithms.neighbours.rectangles import Rectangles

_MOST_DRAWN = 150
_MOST_RULES = 30
_MOST_CONDITIONS = 8
_NEAREST_SHOWN = 5


def model_working(model: "Rectangles", focus: Focus) -> list[Block]:
    if "members" in focus:
        return _members(model, focus.index("members", len(model.class_of_)))
    columns = [*model.scale_.numeric, *model.scale_.nominal]
    plane = Plane(columns, model.target_, focus) if columns else None
    query = plane.query(model.training_) if plane else model.training_.take([0])
    if "gaps" in focus or "neighbour" in focus:
        return query_working(model, query, focus)
    sizes = np.bincount(model.owners_)
    ranked = from_largest(sizes)
    singles = int((sizes == 1).sum())
    summary = Message("neighbours.rectangles.how", count=len(sizes) - singles, singles=singles)
    if not plane:
        return [Text(summary), _rules(model, ranked)]
    label = model.target_.labels[int(model.decide(model.probabilities(query))[0])]
    answer = [
        Text(Message("core.predicts", name=model.target_.name, value=label), "result"),
        query_grid(query),
        Section(Message("neighbours.rectangles.why"), lambda: query_working(model, query, focus)),
    ]
    return [
        *([Controls(plane.controls())] if plane.controls() else []),
        Text(summary),
        SideBySide([_picture(model, plane, query, ranked[: len(sizes) - singles]), answer]),
        _rules(model, ranked),
    ]


def query_working(model: "Rectangles", query: Table, focus: Focus) -> list[Block]:
    if "gaps" in focus:
        return _gaps(model, query, focus.index("gaps", len(model.class_of_)))
    if "neighbour" in focus:
        return model.nearest_row_.prediction_working(query, focus)
    distances = model.distances(model.points(query))
    _, deciding = model.deciding(distances)
    nearest = np.argsort(distances[0], kind="stable")[:_NEAREST_SHOWN].tolist()
    labels = model.target_.labels
    grid = Grid(
        [Message("neighbours.gaps.rectangle"), model.target_.name, Message("neighbours.distance")],
        [
            [
                _name(each),
                Cell(labels[model.class_of_[each]], class_code=int(model.class_of_[each])),
                Cell(distances[0, each], {**focus, "gaps": each}),
            ]
            for each in nearest
        ],
        Message("neighbours.rectangles.nearest"),
        chosen=[at for at, each in enumerate(nearest) if each in deciding],
    )
    if not len(deciding):
        outside = Text(Message("neighbours.rectangles.outside"))
        return [grid, outside, *votes_working(model.nearest_row_, query, focus)]
    key = "closest" if distances.min() else "inside"
    classes, weights = model.class_of_[deciding].tolist(), model.weights_[deciding].tolist()
    tied = len(deciding) > 1
    steps = vote_steps(labels, classes, [0] * len(classes), weights=weights if tied else None)
    return [
        Text(Message(f"neighbours.rectangles.{key}", name=_name(int(deciding[0])))),
        grid,
        *_gaps(model, query, int(deciding[0])),
        *([Text(Message("neighbours.rectangles.tie"), "note"), *steps] if tied else steps),
    ]


def _name(rectangle: int) -> str:
    return f"R{rectangle + 1}"


def _corners(model: "Rectangles", rectangles: Integers) -> tuple[Floats, Floats]:
    """columns × rectangles. A category is drawn from its first code to its last."""
    low, high = (np.full((len(model.codes_), len(model.class_of_)), x) for x in (np.inf, -np.inf))
    for codes, lows, highs in zip(model.codes_, low, high, strict=True):
        np.minimum.at(lows, model.owners_, np.maximum(codes, 0) - 0.2)
        np.maximum.at(highs, model.owners_, np.maximum(codes, 0) + 0.2)
    return np.r_[model.low_, low][:, rectangles], np.r_[model.high_, high][:, rectangles]


def _picture(model: "Rectangles", plane: Plane, query: Table, ranked: Integers) -> list[Block]:
    drawn = ranked[:_MOST_DRAWN]
    low, high = _corners(model, drawn)
    low, high, classes = (
        plane.pick(low, -0.3),
        plane.pick(high, 0.3),
        plane.series(model.class_of_[drawn]),
    )
    names, links = [*map(_name, drawn)], [{"members": each} for each in drawn.tolist()]
    marks = [
        Mark("rect", low[0], low[1], high[0], high[1], classes, (), names, links, faint=True),
        outlines(low, high, classes),
        plane.dots(
            plane.scattered(plane.place(model.training_)), sample(np.arange(len(model.training_)))
        ),
    ]
    blocks = plane.chart(Message("neighbours.rectangles.picture"), marks, plane.place(query), True)
    if len(ranked) > len(drawn):
        blocks.append(Text(Message("neighbours.rectangles.largest", count=len(drawn)), "note"))
    return blocks


def _ends(model: "Rectangles", rectangle: int) -> list[tuple[Value, Value]]:
    def shown(column: Column, end: float) -> Value:
        # The mean that stands for a missing rank falls between two labels.
        return column.show(end) if column.is_number or end.is_integer() else end

    ends = zip(
        model.scale_.numeric, model.low_[:, rectangle], model.high_[:, rectangle], strict=True
    )
    return [(shown(column, low), shown(column, high)) for column, low, high in ends]


def _value_sets(model: "Rectangles", rectangle: int) -> list[Value]:
    held = (np.unique(codes[model.owners_ == rectangle]).tolist() for codes in model.codes_)
    return [
        Joined(["{", brief([column.labels[c] if c >= 0 else "?" for c in codes], 6), "}"], "")
        for column, codes in zip(model.scale_.nominal, held, strict=True)
    ]


def _rule(model: "Rectangles", rectangle: int, most_conditions: int) -> RuleRow:
    conditions: list[Value] = [
        Joined([column.name, "=", low] if low == high else [low, "≤", column.name, "≤", high])
        for column, (low, high) in zip(model.scale_.numeric, _ends(model, rectangle), strict=True)
    ]
    members = model.owners_ == rectangle
    sets = zip(model.scale_.nominal, model.codes_, _value_sets(model, rectangle), strict=True)
    conditions += [
        Joined([column.name, "∈", values])
        for column, codes, values in sets
        if not np.isin(codes, codes[members]).all()
    ]
    if len(conditions) > most_conditions:
        conditions[most_conditions:] = ["…"]
    code, rows = int(model.class_of_[rectangle]), int(members.sum())
    label = model.target_.labels[code]
    return RuleRow(conditions, label, [_name(rectangle), rows], code, {"members": rectangle})


def _rules(model: "Rectangles", ranked: Integers, conditions: int = _MOST_CONDITIONS) -> RuleList:
    rules = [_rule(model, each, conditions) for each in ranked[:_MOST_RULES].tolist()]
    measures = [Message("neighbours.gaps.rectangle"), Message("core.rows")]
    return RuleList(
        Message("neighbours.rectangles.list"), measures, rules, len(ranked) - len(rules)
    )


def _members(model: "Rectangles", rectangle: int) -> list[Block]:
    rows = np.flatnonzero(model.owners_ == rectangle)
    return [
        Text(Message("neighbours.rectangles.grown", name=_name(rectangle), count=len(rows))),
        _rules(model, np.array([rectangle]), conditions=100),
        rows_grid(model.training_.take(rows), link=lambda at: {"row": int(rows[at])}),
    ]


def _gaps(model: "Rectangles", query: Table, rectangle: int) -> list[Block]:
    scale = model.scale_
    numbers = scale.raw_numbers(query, fill=True)[:, 0]
    bounds = np.c_[
        numbers, model.low_[:, rectangle], model.high_[:, rectangle], scale.unit
    ].tolist()
    gaps: list[Step | float] = [
        gap_step(column.name, *line) for column, line in zip(scale.numeric, bounds, strict=True)
    ]
    gaps += [
        int(query[column.name].values[0] not in codes[model.owners_ == rectangle])
        for column, codes in zip(scale.nominal, model.codes_, strict=True)
    ]
    columns = [query[column.name] for column in (*scale.numeric, *scale.nominal)]
    extents = [
        *(interval(*ends) for ends in _ends(model, rectangle)),
        *_value_sets(model, rectangle),
    ]
    values = [column.show(column.values[0]) for column in columns]
    filled = Text(Message("similarity.notes.mean"), "note")
    return [
        *gaps_working([column.name for column in columns], values, extents, gaps),
        *([filled] if np.isnan(scale.raw_numbers(query)).any() else []),
        rectangle_step(gaps),
    ]
