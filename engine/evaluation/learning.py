"""The learning curve: the same test, with fewer and fewer rows to learn from."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

import numpy as np

from engine.core import progress
from engine.core.blocks import Block, Cell, Grid, Text, Within
from engine.core.errors import InputError
from engine.core.focus import Focus
from engine.core.messages import Message
from engine.core.pictures import Axis, Chart, Mark
from engine.core.values import Value
from engine.evaluation.entries import Entry, chosen_entry, controls, metric_axis
from engine.evaluation.evaluating import run
from engine.evaluation.result import Plan, Result, metric_name, shown
from engine.evaluation.schemes import (
    Bootstrap,
    KFold,
    LeaveOneOut,
    Split,
    Training,
    dealing_order,
    evenly_spaced,
)

SHARES = (0.05, 0.1, 0.2, 0.4, 0.7, 1.0)
MOST_TRAINING_SCORED = 2000
"""Per split. Scoring every training row would take nine times as long as the test itself."""


def learning_curve(result: Result) -> dict[int, Result]:
    """An evaluation for each number of training rows that the method accepts."""
    return result.kept("learning", lambda: _learn(result))


def _learn(result: Result) -> dict[int, Result]:
    plan = _plan(result.plan)
    most = min(len(split.train) for split in plan.splits)
    sizes = sorted({max(round(share * most), min(most, 2)) for share in SHARES})
    random = Random(plan.seed)
    targets = plan.table.with_columns([plan.table.target_column])
    orders = [each.train[dealing_order(targets.take(each.train), random)] for each in plan.splits]
    curve = {}
    for size in progress.over(sizes, len(sizes)):
        splits = [
            Split(np.sort(evenly_spaced(order, size)), split.test) if size < most else split
            for order, split in zip(orders, plan.splits, strict=True)
        ]
        try:
            curve[size] = run(result.method, replace(plan, splits=splits), MOST_TRAINING_SCORED)
        except InputError:
            continue
    return curve


def _plan(plan: Plan) -> Plan:
    """One run of the scheme. Those that cannot test on unseen rows quickly give way to 10-fold."""
    scheme = plan.scheme
    if isinstance(scheme, LeaveOneOut | Training | Bootstrap):
        scheme = KFold(costs=scheme.costs)
        return replace(plan, scheme=scheme, splits=scheme.splits(plan.table, plan.seed))
    splits = plan.splits[: scheme.splits_per_run(len(plan.table))]
    return replace(
        plan, scheme=scheme.clone(repeats=1) if scheme.runs > 1 else scheme, splits=splits
    )


def view(entries: Sequence[Entry], focus: Focus) -> list[Block]:
    entry = chosen_entry(entries, focus)
    metric = entry.scores.main
    curves = [learning_curve(each.result) for each in progress.over(entries, len(entries))]
    marks, columns = [], []
    for each, curve in zip(entries, curves, strict=True):
        values = [trial.scores.measure(metric) for trial in curve.values()]
        links = [each.link(size=size) for size in curve]
        marks.append(Mark("line", list(curve), values, series=each.position))
        marks.append(Mark("dot", list(curve), values, series=each.position, links=links))
        cells = (Cell(shown(metric, v), link) for v, link in zip(values, links, strict=True))
        columns.append(dict(zip(curve, cells, strict=True)))
    own = {size: trial.on_training(metric) for size, trial in curves[entry.position].items()}
    marks.append(Mark("line", list(own), list(own.values()), series=len(entries)))
    columns.append({s: Cell(shown(metric, v), entry.link(size=s)) for s, v in own.items()})

    across = Message("evaluation.learning.rows")
    names = [*(each.name for each in entries), Message("evaluation.learning.own", name=entry.name)]
    title, scheme = Message("evaluation.charts.learning"), _plan(entry.result.plan).scheme
    up = metric_axis(metric, np.concatenate([np.asarray(mark.y) for mark in marks]))
    sizes = sorted(set().union(*curves))
    rows: list[list[Value | Cell]] = [[s, *(each.get(s) for each in columns)] for s in sizes]
    return [
        Text(Message("evaluation.learning.how", scheme=scheme.title())),
        *controls(entries, entry),
        Chart(title, Axis(across, scale="whole"), up, marks, names, palette="other"),
        Grid([across, *names], rows, metric_name(metric)),
    ]


def size_working(entry: Entry, focus: Focus) -> list[Block]:
    curve, metric = learning_curve(entry.result), entry.scores.main
    size = focus.index("size", len(entry.result.plan.table) + 1)
    if size not in curve:
        raise InputError(Message("core.errors.no_focus", name="size", value=size), "size")
    trial = curve[size]
    values = {"name": metric_name(metric), "value": shown(metric, trial.on_training(metric))}
    return [
        Text(Message("evaluation.learning.point", rows=size, **values)),
        trial_working(trial, entry.link(size=size), focus, metric),
    ]


def trial_working(trial: Result, scope: dict[str, object], focus: Focus, metric: str) -> Within:
    """The working of one measure in an evaluation that a view ran for itself."""
    return Within("trial", scope, trial.explain(focus.inner("trial") or {"metric": metric}).blocks)
