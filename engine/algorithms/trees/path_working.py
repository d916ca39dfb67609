"""How a leaf answers, and how a row finds its leaf."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from engine.algorithms.trees.fitting import Fit
from engine.algorithms.trees.flat_tree import FlatTree
from engine.algorithms.trees.formulas import LEAF_MEAN, MIXTURE
from engine.algorithms.trees.pictures import MOST_NODES_IN_A_STEP, Drawing, State
from engine.algorithms.trees.routing import Pieces, reach
from engine.algorithms.trees.wording import outcome_text, place_text
from engine.core.arrays import Floats, first_best, from_largest, tied_for_best
from engine.core.blocks import Block, Cell, Grid, Text
from engine.core.formula import Step
from engine.core.messages import Message
from engine.core.table import Table
from engine.core.values import Value
from engine.formulas.statistics import SHARE

MOST_LISTED = 50
MOST_NODES_BESIDE_A_PATH = 40


def _answering(fit: Fit, tree: FlatTree, node: int) -> int:
    """The node itself or, if it is empty, the nearest one above it that has rows."""
    return next(each for each in tree.path(node)[::-1] if fit.data.target.sizes(tree.summary[each]))


def answer_step(fit: Fit, tree: FlatTree, node: int, code: int) -> Step:
    """A node's probability of one class, or its mean."""
    summary = tree.summary[_answering(fit, tree, node)]
    target, size = fit.table.target_column, float(fit.data.target.sizes(summary))
    if target.labels:
        label = Message("trees.step.share", value=target.labels[code])
        return SHARE.step(label, id=f"share_{node}", count=float(summary[code]), rows=size)
    label = Message("trees.step.mean", name=target.name)
    return LEAF_MEAN.step(label, id=f"mean_{node}", sum=float(summary[1]) * size, rows=size)


def answer_working(fit: Fit, tree: FlatTree, node: int) -> list[Block]:
    if fit.leaves and tree is fit.tree:
        return fit.leaves.leaf_working(node)
    drawing, target = Drawing(fit, tree), fit.table.target_column
    verdict = Message("trees.leaf.answer", name=target.name, value=drawing.answer(node))
    step = answer_step(fit, tree, node, drawing.class_code(node) or 0)
    blocks: list[Block] = [Text(verdict, "result"), step]
    tied = tied_for_best(tree.summary[_answering(fit, tree, node)]) if target.labels else []
    if len(tied) > 1:
        names = [target.labels[code] for code in tied]
        blocks.append(Text(Message("core.class_tie", names=names), "note"))
    return blocks


def path_working(
    fit: Fit, row: Table, values: Floats, at_rest: Callable[[int], list[Block]] | None = None
) -> list[Block]:
    """`at_rest` gives the working of the node where the row rests, ending on its answer."""
    tree, inputs = fit.tree, fit.data.columns
    arrived = reach(tree, values, Pieces.at_root(np.zeros(1, dtype=np.intp), np.ones(1)))
    arrived = arrived.take(from_largest(arrived.weights))
    ends: list[int] = arrived.nodes.tolist()
    paths = [tree.path(end) for end in ends[:MOST_NODES_IN_A_STEP]]
    lit: dict[int, State] = {node: "lit" for path in paths for node in path}
    blocks: list[Block] = [
        Drawing(fit, tree).picture(lit, most=MOST_NODES_BESIDE_A_PATH, first=lit),
        _tests(fit, row, paths),
    ]
    for end in ends[:MOST_LISTED]:
        if not tree.is_leaf(end):
            name = inputs[tree.splits.column[tree.split[end]]].name
            blocks.append(Text(Message("trees.path.unseen", name=name), "note", {"node": end}))
        elif _answering(fit, tree, end) != end:
            blocks.append(Text(Message("trees.path.empty"), "note", {"node": end}))
    code = int(first_best(arrived.weights @ fit.answers[arrived.nodes]))
    workings: list[list[Block]] = [
        at_rest(end) if at_rest else [answer_step(fit, tree, end, code)]
        for end in ends[:MOST_LISTED]
    ]
    if len(ends) == 1:
        return [*blocks, *workings[0]]
    return [*blocks, *_mixture(fit, arrived, workings, code, at_rest)]


def _tests(fit: Fit, row: Table, paths: list[list[int]]) -> Grid:
    """Each test that the row meets, its value, and where that sends it."""
    tree, inputs = fit.tree, fit.data.columns
    taken: dict[int, set[int]] = {}
    for path in paths:
        for parent, child in pairwise(path):
            taken.setdefault(parent, set()).add(child)
        if not tree.is_leaf(path[-1]):
            taken[path[-1]] = set()
    rows: list[list[Value | Cell]] = []
    for node in sorted(taken)[:MOST_LISTED]:
        conditions = tree.branch_conditions(node, inputs)
        column = row[inputs[conditions[0].column].name]
        branch: Value = Message(
            "trees.path.every_branch" if taken[node] else "trees.path.no_branch"
        )
        if len(taken[node]) == 1:
            branch = outcome_text(conditions[min(taken[node]) - tree.first_child[node]], inputs)
        rows.append([Cell(column.name, {"node": node}), column.show(column.values[0]), branch])
    if not rows:
        rows.append([Cell(Message("trees.root"), {"node": 0}), "", ""])
    header = [Message(f"trees.path.{key}") for key in ("test", "value", "branch")]
    return Grid(header, rows, omitted=max(len(taken) - len(rows), 0))


def _mixture(
    fit: Fit,
    arrived: Pieces,
    workings: list[list[Block]],
    code: int,
    at_rest: Callable[[int], list[Block]] | None,
) -> list[Block]:
    ends, labels = arrived.nodes.tolist(), fit.table.target_column.labels
    answers = [working[-1] for working in workings]
    others = ends[len(answers) :]
    answers += (
        [at_rest(end)[-1] for end in others] if at_rest else fit.answers[others, code].tolist()
    )
    rows = [
        [Cell(place_text(fit.tree, end, fit.data.columns), {"node": end}), weight, step.shown]
        for end, weight, step in zip(
            ends[:MOST_LISTED], arrived.weights.tolist(), answers, strict=False
        )
        if isinstance(step, Step)
    ]
    what = Message("trees.step.share", value=labels[code]) if labels else Message("trees.answer")
    return [
        Text(Message("trees.path.shared")),
        Grid([Message("trees.leaf.name"), Message("core.weight"), what], rows, omitted=len(others)),
        MIXTURE.step(Message("trees.step.mixture"), weights=arrived.weights, answers=answers),
    ]
