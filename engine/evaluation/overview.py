"""The first view of a report: every model's measures, ROC curves and the confusion matrix."""

from collections.abc import Sequence

import numpy as np

from engine.algorithms.plotting import thinned
from engine.core.arrays import Array, largest
from engine.core.blocks import Block, Cell, Figure, Figures, Grid, SideBySide, Text
from engine.core.controls import Choice, Controls
from engine.core.focus import Focus
from engine.core.messages import Message
from engine.core.pictures import Axis, Chart, Handle, Mark
from engine.core.table import brief
from engine.core.values import Joined, Percent, Value
from engine.evaluation import curve_working
from engine.evaluation.confusion import confusion_grid, two_by_two
from engine.evaluation.entries import Entry, chosen_class, chosen_entry, class_choice, controls
from engine.evaluation.metric_working import left_out_note
from engine.evaluation.result import Plan, metric_name
from engine.evaluation.schemes import KFold, Training
from engine.evaluation.scores import AVERAGES, LOWER_IS_BETTER, PER_CLASS

OWN_ANSWERS = -1
MOST_DOTS = 1500
MOST_CLASSES_BESIDE = 4


def classes_view(entries: Sequence[Entry], focus: Focus) -> list[Block]:
    entry = chosen_entry(entries, focus)
    positive = chosen_class(entry, focus)
    left, right, driven = _roc_and_matrix(entries, entry, positive, focus)
    count = len(entry.classes.labels)
    matrix = [confusion_grid(driven)] if count > 2 else []
    beside, below = (matrix, []) if count <= MOST_CLASSES_BESIDE else ([], matrix)
    notes = how_tested(entry.result.plan)
    return [
        *(note for note in notes if note.tone == "warning"),
        metrics_grid(entries, positive if count == 2 else None),
        *controls(entries, entry, class_choice(entry, positive)),
        SideBySide([[left], [*beside, *right]]),
        *(note for note in notes if note.tone != "warning"),
        *below,
        _per_class_grid(entry),
        *left_out_note(entry, PER_CLASS),
    ]


def how_tested(plan: Plan) -> list[Text]:
    scheme, target = plan.scheme, plan.table.target_column
    sentences = [scheme.describe(len(plan.tested))]
    if getattr(scheme, "stratified", False) and not target.is_number:
        sentences.append(Message("evaluation.notes.stratified"))
    if scheme.runs > 1:
        sentences.append(Message("evaluation.notes.repeated", count=scheme.runs))
    if plan.tested.is_weighted:
        sentences.append(Message("evaluation.notes.weighted"))
    if plan.skipped:
        sentences.append(Message("evaluation.notes.skipped", count=plan.skipped))
    if plan.copies:
        sentences.append(Message("evaluation.notes.copies", count=plan.copies))
        if not isinstance(scheme, Training):
            sentences.append(Message("evaluation.notes.no_twins"))
    blocks = [Text(Joined(sentences), "warning" if isinstance(scheme, Training) else "plain")]
    if isinstance(scheme, KFold) and not target.is_number:
        sizes = np.bincount(target.values)
        rare = np.flatnonzero((sizes > 0) & (sizes < scheme.splits_per_run(len(plan.table))))
        if len(rare):
            names = brief([f"{target.labels[code]} ({sizes[code]})" for code in rare])
            blocks.append(Text(Message("evaluation.notes.rare", names=names), "note"))
    if unseen := plan.tested.target_column.labels[len(target.labels) :]:
        blocks.append(Text(Message("evaluation.notes.unseen", names=brief(unseen)), "warning"))
    return blocks


def metrics_grid(entries: Sequence[Entry], positive: int | None = None) -> Grid:
    """A line per model. Measures of one class are those of `positive`, or else averages."""
    first = entries[0]
    columns: dict[str, list[Cell]] = {}
    for metric in first.scores.metrics:
        if positive is None:
            columns[metric] = [entry.cell(metric) for entry in entries]
        elif metric in PER_CLASS:
            values = [entry.classes.per_class(metric)[positive] for entry in entries]
            cells = zip(entries, values, strict=True)
            columns[metric] = [entry.cell(metric, value, of=positive) for entry, value in cells]
        else:
            columns[metric] = [entry.cell(metric, positive=positive) for entry in entries]
        if len(entries) > 1:
            _mark_best(columns[metric], metric)
        if metric == "accuracy":
            columns["interval"] = list(map(_interval_cell, entries))
    if first.result.resubstitution:
        kind = Percent if first.scores.averaged == "accuracy" else float
        columns["estimate_632"] = [
            Cell(kind(each.result.estimate_632), each.link(metric="estimate_632"))
            for each in entries
        ]
    caption, scheme = None, first.result.plan.scheme.title()
    if "auc" in columns:
        caption = Message("evaluation.averaged", scheme=scheme)
        if positive is not None:
            label = first.classes.labels[positive]
            caption = Message("evaluation.of_positive", scheme=scheme, value=label)
    rows = [[entry.name, *cells] for entry, *cells in zip(entries, *columns.values(), strict=True)]
    header = [Message("evaluation.model"), *map(metric_name, columns)]
    return Grid(header, rows, caption, sortable=len(entries) > 1)


def _mark_best(cells: Sequence[Cell], metric: str) -> None:
    values = np.array([cell.value for cell in cells], dtype=np.float64)
    best = (np.fmin if metric in LOWER_IS_BETTER else np.fmax).reduce(values)
    for cell, value in zip(cells, values, strict=True):
        cell.strong = bool(np.isclose(value, best, rtol=1e-9, atol=0))


def _interval_cell(entry: Entry) -> Cell:
    ends = [Percent(end) for end in entry.result.interval]
    return Cell(Joined(ends, "–"), entry.link(metric="interval"))


def _roc_and_matrix(
    entries: Sequence[Entry], entry: Entry, positive: int, focus: Focus
) -> tuple[Block, list[Block], Entry]:
    """The chart, what goes beside it, and the answers at the threshold of its handle."""
    scores = entry.classes
    curve = scores.curve(positive)
    if np.isnan(curve.auc):
        note = Text(Message("evaluation.curve.undefined"), "note")
        return note, [two_by_two(entry, positive)], entry

    def link(point: int) -> dict[str, int]:
        return entry.link(positive=positive, point=point)

    cheapest = [] if scores.costs is None else [scores.cheapest_point(positive)]
    stops = np.union1d(curve.spaced(curve_working.MOST_DOTS), cheapest).astype(np.intp)
    # A position means something on one curve only, so each curve has a key of its own.
    key = f"threshold_{entry.position}_{positive}"
    stop = OWN_ANSWERS if focus.number(key, -1) < 0 else focus.position(key, len(stops))
    driven = entry if stop == OWN_ANSWERS else entry.at_point(positive, int(stops[stop]))

    marks = [curve_working.line(each.classes.curve(positive), each.position) for each in entries]
    marks.append(curve_working.dots(curve, stops, entry.position, link))
    options: dict[int, Value] = {OWN_ANSWERS: Message("evaluation.curve.own_answers")}
    if stop != OWN_ANSWERS:
        options[stop] = curve_working.threshold_name(curve, int(stops[stop]))
    for point in cheapest:
        label = Message("evaluation.curve.cheapest", value=curve_working.threshold(curve, point))
        options[int(np.searchsorted(stops, point))] = label
        x, y = [curve.fpr[point]], [curve.tpr[point]]
        marks.append(
            Mark(
                "cross", x, y, series=entry.position, labels=[label], links=[link(point)], size=1.3
            )
        )
    x_now, y_now = (float(driven.classes.per_class(rate)[positive]) for rate in ("fpr", "recall"))
    along = list(zip(curve.fpr[stops].tolist(), curve.tpr[stops].tolist(), strict=True))
    handle = Handle(
        key, Message("evaluation.curve.threshold"), x_now, y_now, along, series=entry.position
    )
    chart = curve_working.roc_chart(marks, [each.name for each in entries], [handle])
    choice = Choice(key, Message("evaluation.curve.answers"), stop, list(options.items()), True)
    beside: list[Block] = [two_by_two(driven, positive), _figures(driven, positive)]
    hint = Text(Message("evaluation.curve.drag"), "hint")
    return chart, [*beside, Controls([choice]) if len(options) > 1 else hint], driven


def _figures(entry: Entry, positive: int) -> Figures:
    cells = {
        name: entry.cell(metric, entry.classes.per_class(metric)[positive], of=positive)
        for name, metric in (("tpr", "recall"), ("fpr", "fpr"), ("precision", "precision"))
    }
    for metric in ("accuracy", "cost"):
        if metric in entry.scores.metrics:
            cells[metric] = entry.cell(metric, positive=positive)
    return Figures([Figure(metric_name(name), c.value, c.focus) for name, c in cells.items()])


def _per_class_grid(entry: Entry) -> Grid:
    scores = entry.classes
    values = {metric: scores.per_class(metric) for metric in PER_CLASS}
    shown = largest(scores.class_sizes, 100)
    rows: list[list[Value | Cell]] = [
        [
            Cell(scores.labels[code], class_code=code),
            scores.class_sizes[code],
            *(entry.cell(metric, values[metric][code], of=code) for metric in PER_CLASS),
        ]
        for code in shown
    ]
    for average in AVERAGES:
        cells = (entry.cell(m, scores.average(m, average), average=average) for m in PER_CLASS)
        rows.append([Cell(Message(f"evaluation.averages.{average}"), strong=True), "", *cells])
    header = [Message("core.class"), Message("core.rows"), *map(metric_name, PER_CLASS)]
    caption = Message("evaluation.per_class", name=entry.name)
    return Grid(header, rows, caption, omitted=len(scores.labels) - len(shown))


def numbers_view(entries: Sequence[Entry], focus: Focus) -> list[Block]:
    entry = chosen_entry(entries, focus)
    plan, scores = entry.result.plan, entry.scores
    shown = thinned(np.arange(len(plan.rows)), MOST_DOTS)
    actual, predicted = scores.actual[shown], scores.predicted[shown]
    numbers = (plan.tested.row_ids[plan.rows[shown]] + 1).tolist()
    labels = [Joined([Message("core.row"), number]) for number in numbers]
    links = [entry.link(tested=each) for each in shown.tolist()]
    low, high = float(min(actual.min(), predicted.min())), float(max(actual.max(), predicted.max()))

    def chart(title: str, x: str, y: str, guide: Mark, xs: Array, ys: Array) -> list[Block]:
        dots = Mark("dot", xs, ys, series=entry.position, labels=labels, links=links, size=0.7)
        name = plan.table.target_column.name
        across, up = (Axis(Message(f"evaluation.numbers.{key}", name=name)) for key in (x, y))
        heading = Message(f"evaluation.numbers.{title}")
        return [Chart(heading, across, up, [guide, dots], shape="square", palette="other")]

    diagonal = Mark("segment", [low], [low], [high], [high], series=-1, faint=True)
    zero = Mark("horizontal", y=[0], series=-1, faint=True)
    charts = [
        chart("against", "actual", "predicted", diagonal, actual, predicted),
        chart("residuals", "predicted", "residual", zero, predicted, actual - predicted),
    ]
    blocks = [*how_tested(plan), metrics_grid(entries), *controls(entries, entry)]
    blocks.append(SideBySide(charts))
    if len(shown) < len(plan.rows):
        note = Message("evaluation.notes.some_dots", shown=len(shown), rows=len(plan.rows))
        blocks.append(Text(note, "note"))
    return blocks
