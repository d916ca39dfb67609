"""The linear models in the nodes of a model tree, after Quinlan's M5: fitted, pruned, smoothed."""

from typing import NamedTuple

import numpy as np

from engine.algorithms.linear.least_squares import least_squares
from engine.algorithms.linear.terms import Terms
from engine.algorithms.trees.fitting import Fit
from engine.algorithms.trees.flat_tree import LEAF, FlatTree
from engine.algorithms.trees.formulas import ADJUSTED_ERROR
from engine.algorithms.trees.grower import root_pieces
from engine.algorithms.trees.pruning import CUT, KEPT, Decisions, Families, Job
from engine.algorithms.trees.routing import pour
from engine.algorithms.trees.segments import stable_order
from engine.core import progress
from engine.core.arrays import Array, Floats
from engine.core.table import Table

MOST_VALUES_AS_TERMS = 20
"""A category with more values can be split on, but is left out of the equations."""
_EXACT = 1e-7
"""An error below this share of the target's deviation is only rounding."""


class NodeModels(NamedTuple):
    """An entry per node of the grown tree."""

    coefficients: Floats
    """nodes × (the intercept, then each term)."""
    squares: Floats
    """The squared error on the node's rows."""

    @property
    def parameters(self) -> Array:
        counts: Array = 1 + np.count_nonzero(self.coefficients[:, 1:], axis=1)
        return counts


def terms_for(fit: Fit) -> Terms:
    tested = (fit.data.columns[column] for column in fit.grown.used_columns.tolist())
    columns = [column for column in tested if len(column.labels) <= MOST_VALUES_AS_TERMS]
    return Terms(fit.table.with_columns(columns).take(fit.rows), standardize=False)


def term_values(terms: Terms, table: Table) -> Floats:
    """terms × rows, with each gap filled by the training mean."""
    return terms.design(table).matrix() + terms.means[:, None]


def adjusted_errors(squares: Array, rows: Array, parameters: Array) -> Array:
    """The training error, raised for each parameter; infinite unless the rows outnumber them."""
    errors = ADJUSTED_ERROR(squares=squares, rows=rows, parameters=parameters)
    return np.where(rows > parameters + 1e-9, errors, np.inf)


def fit_models(fit: Fit, terms: Terms) -> NodeModels:
    """A leaf has its mean. An inner node has an equation in the columns that its subtree tests."""
    tree, data, inputs = fit.grown, fit.data, term_values(terms, fit.table)
    inner = np.flatnonzero(tree.split != LEAF)
    tested = np.zeros((len(tree), len(data.columns)), dtype=bool)
    tested[inner, tree.splits.column[tree.split[inner]]] = True
    positions = {column.name: position for position, column in enumerate(data.columns)}
    usable = tree.totals(tested)[:, [positions[terms.column(i).name] for i in range(len(terms))]]
    usable[:, terms.baselines] = False
    models = NodeModels(np.zeros((len(tree), 1 + len(terms))), tree.summary[:, 2].copy())
    models.coefficients[:, 0] = data.target.answers_of(tree)[:, 0]
    pieces, done = root_pieces(data, [fit.rows]), 0
    for nodes, level in pour(tree, tree.roots, data.values, pieces, fit.policy.fractional):
        level = level.take(stable_order(level.nodes))
        starts = np.searchsorted(level.nodes, np.arange(len(nodes) + 1))
        for position in np.flatnonzero(usable[nodes].any(axis=1)).tolist():
            node, own = nodes[position], level.take(slice(*starts[position : position + 2]))
            if len(own.rows):
                used = np.flatnonzero(usable[node])
                own_inputs, targets = inputs[used[:, None], own.rows], data.target.values[own.rows]
                line, models.squares[node] = _simplest_fit(own_inputs, targets, own.weights * 1.0)
                models.coefficients[node, np.append(0, used + 1)] = line
        done += len(nodes)
        progress.report(done / len(tree))
    return models


def _simplest_fit(inputs: Floats, targets: Floats, weights: Floats) -> tuple[Floats, float]:
    """Least squares, then the least useful term is dropped while the adjusted error does not rise.

    With P the inverse of the terms' products, dropping term j adds wⱼ²/Pⱼⱼ to the squared error,
    and the other coefficients follow from P with no new fit.
    """
    rows, solution = float(weights.sum()), least_squares(inputs, targets, weights)
    means, mean = inputs @ weights / rows, targets @ weights / rows
    kept = np.flatnonzero(solution.used)
    centred = inputs[kept] - means[kept, None]
    scales = np.sqrt(centred**2 @ weights)
    centred /= scales[:, None]
    inverse, slopes = np.linalg.inv((centred * weights) @ centred.T), solution.coefficients[kept]
    slopes = slopes * scales
    squares = float((targets - mean - slopes @ centred) ** 2 @ weights)
    rounding = _EXACT**2 * float((targets - mean) ** 2 @ weights)
    while len(kept):
        rises = slopes**2 / inverse.diagonal()
        weakest = int(rises.argmin())
        both = np.array([squares, squares + rises[weakest]]) + rounding
        now, without = adjusted_errors(both, np.array(rows), len(kept) + np.array([1, 0]))
        if without > now:
            break
        others = np.arange(len(kept)) != weakest
        carried = inverse[others, weakest] / inverse[weakest, weakest]
        slopes, squares = slopes[others] - carried * slopes[weakest], squares + rises[weakest]
        inverse = inverse[others][:, others] - carried[:, None] * inverse[weakest, others]
        kept, scales = kept[others], scales[others]
    line = np.zeros(1 + len(inputs))
    line[1 + kept] = slopes / scales
    line[0] = mean - line[1:] @ means
    return line, squares


def prune(job: Job, models: NodeModels) -> Decisions:
    """From the leaves up, a node's equation replaces its subtree if it is expected to do as well.

    A subtree's parameters are those of its leaves, and one for each split.
    """
    tree, decided = job.tree, []
    rows, squares, parameters = tree.summary[:, 0], models.squares.copy(), models.parameters
    rounding = _EXACT * np.sqrt(tree.summary[0, 2] / rows[0])
    for level in reversed(tree.levels()):
        nodes = level[(tree.split[level] != LEAF) & ~job.protected[level]]
        below = Families(tree, nodes).totals(squares)
        count = Families(tree, nodes).totals(parameters) + 1
        as_leaf = adjusted_errors(squares[nodes], rows[nodes], parameters[nodes])
        cut = as_leaf <= adjusted_errors(below, rows[nodes], count) + rounding
        tree.split[nodes[cut]] = LEAF
        squares[nodes[~cut]], parameters[nodes[~cut]] = below[~cut], count[~cut]
        decided.append(Decisions.of(nodes, np.where(cut, CUT, KEPT)))
    return Decisions.join(decided)


def smoothed(tree: FlatTree, coefficients: Floats, smoothing: float) -> Floats:
    """Each node's equation blended with those above it, the more so the fewer rows it has.

    The blend is defined from the leaf up, but is linear, so it can be gathered from the root down.
    """
    own, above = np.ones(len(tree)), np.zeros(coefficients.shape)
    for nodes in tree.levels()[1:]:
        parents, rows = tree.parent[nodes], tree.summary[nodes, 0]
        own[nodes] = own[parents] * rows / (rows + smoothing + (rows == 0))
        above[nodes] = above[parents] + (own[parents] - own[nodes])[:, None] * coefficients[parents]
    blended: Floats = own[:, None] * coefficients + above
    return blended
