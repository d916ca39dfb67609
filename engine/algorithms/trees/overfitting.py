"""Training and test error against the size of the tree."""

import numpy as np

from engine.algorithms.trees.complexity import link_strengths, vanishing_points
from engine.algorithms.trees.fitting import Fit, predictions
from engine.algorithms.trees.flat_tree import LEAF, FlatTree
from engine.algorithms.trees.formulas import ERROR_RATE
from engine.algorithms.trees.grower import Grower
from engine.algorithms.trees.pruning import hold_out
from engine.core import progress
from engine.core.arrays import Integers, first_best, from_largest
from engine.core.blocks import Block, Text
from engine.core.focus import Focus
from engine.core.formula import Step
from engine.core.messages import Message
from engine.core.pictures import Axis, Chart, Mark

MOST_SIZES = 25


def total_loss(fit: Fit, tree: FlatTree, rows: Integers) -> float:
    """The weight of the rows that a tree gets wrong, or its squared error on them."""
    data, copies = fit.data, np.bincount(rows)
    distinct = np.flatnonzero(copies)
    answers = predictions(tree, data.target.answers_of(tree), data.values[:, distinct])
    losses = data.target.losses(data.target.guesses(answers), distinct)
    return float(losses @ (copies[distinct] * data.weights[distinct]))


def error_step(fit: Fit, tree: FlatTree, rows: Integers, part: str = "training") -> Step:
    """The error rate, or the mean squared error, on the training or the test rows."""
    kind = "error" if fit.table.target_column.labels else "squares"
    errors, weight = total_loss(fit, tree, rows), float(fit.data.weights[rows].sum())
    return ERROR_RATE.step(Message(f"trees.{part}_{kind}"), id=part, errors=errors, rows=weight)


class Sizes:
    """One unpruned tree on two thirds of the rows, cut back by dropping its weakest links first."""

    def __init__(self, fit: Fit) -> None:
        self.fit, rows = fit, np.concatenate([fit.rows, fit.held_out])
        self.growing, self.testing = hold_out(fit.data, rows, 1 / 3, fit.seed)
        tree = self.tree = Grower(fit.data, fit.policy, [self.growing], [fit.seed]).grow()
        points = vanishing_points(tree, link_strengths(tree, fit.data.target.errors(tree.summary)))
        inner = np.flatnonzero(tree.split != LEAF)
        # A parent is numbered before its children, so on a tie it is kept before them.
        self.inner = inner[from_largest(points[inner])]
        self.leaves = 1 + np.append(0, np.cumsum(tree.branch_counts(self.inner) - 1))
        """For each number of splits."""

    def errors(self, splits: int) -> list[Step]:
        tree = self.tree.cut_at(self.inner[splits:])
        parts = {"training": self.growing, "test": self.testing}
        return [error_step(self.fit, tree, rows, part) for part, rows in parts.items()]


def size_working(fit: Fit, focus: Focus) -> list[Block]:
    sizes = Sizes(fit)
    splits = focus.index("size", len(sizes.leaves))
    return [Text(Message("trees.size.tree", count=sizes.leaves[splits])), *sizes.errors(splits)]


def overfitting_view(fit: Fit) -> list[Block]:
    with progress.part(0, 0.5):
        sizes = Sizes(fit)
    if not len(sizes.testing):
        return [Text(Message("trees.size.few_rows"), "note")]
    counts = list(range(len(sizes.leaves)))
    if len(counts) > MOST_SIZES:
        counts = sorted({round(each) - 1 for each in np.geomspace(1, len(counts), MOST_SIZES)})
    with progress.part(0.5, 1):
        steps = [sizes.errors(count) for count in progress.over(counts, len(counts))]
    errors, leaves = np.array(steps, dtype=float).T, sizes.leaves[counts]
    best = int(leaves[first_best(-errors[1] / (errors[1].max() or 1))])
    marks, links = [Mark("vertical", [best], faint=True)], [{"size": count} for count in counts]
    for series, own in enumerate(errors):
        marks.append(Mark("line", leaves, own, series=series))
        marks.append(Mark("dot", leaves, own, series=series, links=links))
    has_classes = bool(fit.table.target_column.labels)
    error = Message("trees.size.error_rate" if has_classes else "trees.size.squares")
    how = Message("trees.size.how", growing=len(sizes.growing), testing=len(sizes.testing))
    return [
        Chart(
            Message("trees.size.title"),
            Axis(Message("trees.leaves"), scale="log" if leaves[-1] > 40 else "whole"),
            Axis(error, scale="percent" if has_classes else "linear"),
            marks,
            [Message("trees.size.training"), Message("trees.size.test")],
            palette="other",
        ),
        Text(Message("trees.size.best", count=best)),
        Text(how, "note"),
    ]
