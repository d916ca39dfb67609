"""How much each column does in a tree."""

from collections.abc import Callable, Sequence

import numpy as np

from engine.algorithms.trees.fitting import Fit
from engine.algorithms.trees.flat_tree import LEAF
from engine.algorithms.trees.formulas import IMPORTANCE
from engine.algorithms.trees.pruning import Families
from engine.algorithms.trees.steps import IMPURITIES
from engine.algorithms.trees.targets import Classes
from engine.algorithms.trees.wording import place_text
from engine.core.arrays import Array, Floats, from_largest
from engine.core.blocks import Block, Cell, Grid, Link, Text
from engine.core.column import Column
from engine.core.messages import Message
from engine.core.values import Percent, Value

MOST_LISTED = 50


def impurity_removed(fit: Fit) -> tuple[Array, Array]:
    """The inner nodes, and for each its share of all the rows times its gain."""
    tree, target = fit.tree, fit.data.target
    sizes, amounts = target.sizes(tree.summary), target.errors(tree.summary)
    if isinstance(target, Classes):
        amounts = sizes * IMPURITIES[fit.policy.criterion](counts=tree.summary.T, rows=sizes)
    inner = np.flatnonzero(tree.split != LEAF)
    removed = amounts[inner] - Families(tree, inner).totals(amounts)
    return inner, np.maximum(removed, 0) / sizes[0]


def importances(fit: Fit) -> Floats:
    inner, removed = impurity_removed(fit)
    columns = fit.tree.splits.column[fit.tree.split[inner]]
    totals = np.bincount(columns, removed, len(fit.data.columns)) * 1.0
    return totals / (totals.sum() or 1)


def importance_grid(
    inputs: Sequence[Column], shares: Floats, link: Callable[[int], Link] = lambda column: None
) -> Grid:
    order = from_largest(shares, MOST_LISTED).tolist()
    longest = shares.max(initial=0) or 1
    rows: list[list[Value | Cell]] = [
        [inputs[each].name, Cell(Percent(shares[each]), link(each), bar=shares[each] / longest)]
        for each in order
    ]
    header = [Message("core.column"), Message("trees.importance.name")]
    return Grid(header, rows, Message("trees.importance.caption"), omitted=len(inputs) - len(rows))


def importance_working(fit: Fit, column: int) -> list[Block]:
    """The nodes that test a column, and their part in all the impurity removed."""
    tree, inputs = fit.tree, fit.data.columns
    inner, removed = impurity_removed(fit)
    own = np.flatnonzero(tree.splits.column[tree.split[inner]] == column)
    if not len(own) or not removed.any():
        return [Text(Message("trees.importance.unused", name=inputs[column].name), "result")]
    own = own[from_largest(removed[own])]
    sizes = fit.data.target.sizes(tree.summary)
    nodes, shares = inner[own], sizes[inner[own]] / sizes[0]
    gains = removed[own] / shares
    rows: list[list[Value | Cell]] = [
        [Cell(place_text(tree, node, inputs), {"node": node}), sizes[node], gain]
        for node, gain in zip(nodes[:MOST_LISTED].tolist(), gains, strict=False)
    ]
    header = [Message("trees.node.name"), Message("trees.rows"), Message("trees.gain")]
    label = Message("trees.importance.of", name=inputs[column].name)
    return [
        Grid(header, rows, omitted=len(own) - len(rows)),
        IMPORTANCE.step(label, sizes=sizes[nodes], rows=sizes[0], gains=gains, all=removed.sum()),
    ]
