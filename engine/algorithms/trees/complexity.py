"""CART's cost-complexity pruning: cut the weakest link for as long as it is weaker than α."""

import heapq
from typing import NamedTuple

import numpy as np

from engine.algorithms.trees.flat_tree import LEAF, FlatTree
from engine.algorithms.trees.grower import Grower, root_pieces
from engine.algorithms.trees.pruning import (
    CUT,
    KEPT,
    Decisions,
    Families,
    Job,
    dealt,
    held_out_losses,
)
from engine.core import progress
from engine.core.arrays import Array, Floats, Integers, first_best

FOLDS = 5
_SLACK = 1 + 1e-9


class Trials(NamedTuple):
    """Values of α, and the cross-validated error of the tree pruned with each."""

    alphas: Floats
    errors: Floats

    @property
    def best(self) -> float:
        """On a tie, the largest, which gives the smaller tree."""
        return float(self.alphas[::-1][first_best(-self.errors[::-1] / (self.errors.max() or 1))])


def link_strengths(tree: FlatTree, errors: Floats) -> Array:
    """For each inner node, the α at which it is better as a leaf than as its best subtree.

    A subtree keeps a heap of its links, each with the error that it saves and the leaves that it
    adds. A link stronger than the node above it is never cut by itself, so it merges into that one.
    """
    inner = np.flatnonzero(tree.split != LEAF)
    savings = np.maximum(errors[inner] - Families(tree, inner).totals(errors), 0)
    extras, parents = tree.branch_counts(inner) - 1, tree.parent[inner]
    strengths = np.zeros(len(tree))
    heaps: dict[int, list[tuple[float, float, int]]] = {}
    figures = (each[::-1].tolist() for each in (inner, parents, savings, extras))
    for node, parent, saved, added in zip(*figures, strict=True):
        heap = heaps.pop(node, [])
        while heap and -heap[0][0] >= saved / added:
            _, more_saved, more_added = heapq.heappop(heap)
            saved, added = saved + more_saved, added + more_added
        strengths[node] = saved / added
        heapq.heappush(heap, (-saved / added, saved, added))
        smaller, heaps[parent] = sorted((heap, heaps.get(parent, [])), key=len)
        for link in smaller:
            heapq.heappush(heaps[parent], link)
    return strengths


def vanishing_points(tree: FlatTree, strengths: Floats) -> Array:
    """The α at which each split goes, by itself or with an ancestor."""
    points = strengths.copy()
    for nodes in tree.levels(tree.roots)[1:]:
        points[nodes] = np.minimum(points[nodes], points[tree.parent[nodes]])
    return points


def _strengths(job: Job) -> Array:
    return np.where(job.protected, np.inf, link_strengths(job.tree, job.errors / job.root_sizes()))


def cost_complexity(job: Job, alphas: Floats) -> Decisions:
    """`alphas` has an entry per tree. Each tree's last decision keeps its weakest link left."""
    tree, strengths = job.tree, _strengths(job)
    by_itself = (strengths == vanishing_points(tree, strengths)) & (tree.split != LEAF)
    links = np.flatnonzero(by_itself & ~job.protected)[::-1]
    links = links[np.argsort(strengths[links], kind="stable")]
    owner = np.searchsorted(tree.roots, links, side="right") - 1
    cut = strengths[links] <= alphas[owner] * _SLACK + 1e-15 * strengths[links].max(initial=0)
    tree.split[links[cut]] = LEAF
    weakest_kept = links[~cut][np.unique(owner[~cut], return_index=True)[1]]
    outcomes = np.repeat([CUT, KEPT], [cut.sum(), len(weakest_kept)])
    return Decisions.of(np.concatenate([links[cut], weakest_kept]), outcomes)


def try_alphas(job: Job, samples: list[Integers], seeds: list[int]) -> list[Trials]:
    """For each tree, one α for each of its subtrees, tested on trees grown on folds of its rows."""
    points = vanishing_points(job.tree, _strengths(job))
    usable = (job.tree.split != LEAF) & ~job.protected
    own_points = np.split(np.where(usable, points, 0), job.tree.roots[1:])
    trials = []
    for own, rows, seed in progress.over(
        zip(own_points, samples, seeds, strict=True), len(samples)
    ):
        steps = np.unique(np.append(own, 0))
        # The geometric middle of the range of α that gives each subtree.
        alphas = np.append(np.sqrt(steps[:-1]) * np.sqrt(steps[1:]), 2 * steps[-1])
        trials.append(Trials(alphas, _cross_validate(job, rows, seed, alphas)))
    return trials


def _cross_validate(job: Job, rows: Integers, seed: int, alphas: Floats) -> Array:
    data, fold = job.data, dealt(job.data, rows, seed) % FOLDS
    folds = range(fold.max() + 1)
    if len(alphas) == 1 or len(folds) == 1:
        return np.zeros(len(alphas))
    grower = Grower(data, job.grower.policy, [rows[fold != i] for i in folds], [seed] * len(folds))
    tree, tests = grower.grow(), root_pieces(data, [rows[fold == i] for i in folds])
    inner = Job.of(tree, grower, job.pruning, tests)
    _, as_leaf, as_split = held_out_losses(tree, data, inner.held_out)
    nodes = np.flatnonzero(tree.split != LEAF)
    points = vanishing_points(tree, _strengths(inner))[nodes]
    # When a split goes, its node answers the rows that its children did.
    rises = as_leaf[nodes] - as_split[nodes] - Families(tree, nodes).totals(as_leaf)
    gone = np.bincount(np.searchsorted(alphas * _SLACK, points), rises, len(alphas) + 1)
    errors: Array = (as_split.sum() + np.cumsum(gone[:-1])) / tests.weights.sum()
    return errors
