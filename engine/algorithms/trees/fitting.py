"""From rows to finished trees: hold some rows out, grow, prune."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from engine.algorithms.trees import pruning as pruners
from engine.algorithms.trees.complexity import Trials, cost_complexity, try_alphas
from engine.algorithms.trees.flat_tree import LEAF, FlatTree
from engine.algorithms.trees.grower import Grower, root_pieces
from engine.algorithms.trees.policy import Policy
from engine.algorithms.trees.pruning import Decisions, Job, Pruning
from engine.algorithms.trees.raising import by_bound
from engine.algorithms.trees.ranked import Ranked
from engine.algorithms.trees.routing import Pieces, arrivals, pieces_in
from engine.algorithms.trees.signposts import Signposts, is_plain
from engine.core import progress
from engine.core.arrays import Array, Floats, Integers
from engine.core.blocks import Block
from engine.core.table import Table
from engine.core.values import Value

PRUNERS: Mapping[str, Callable[[Job], Decisions]] = {
    "reduced_error": pruners.reduced_error,
    "optimistic": pruners.optimistic,
    "pessimistic": pruners.pessimistic,
    "c45": by_bound,
    "mdl": pruners.description_length,
}


class LeafModels(Protocol):
    """The working of leaves that answer with more than their mean."""

    def name(self, leaf: int) -> Value: ...

    def listing(self) -> list[Block]: ...

    def leaf_working(self, leaf: int) -> list[Block]: ...

    def comparison(self, tree: FlatTree, node: int) -> list[Block]:
        """The arithmetic of pruning one node."""


@dataclass(eq=False)
class Fit:
    """One finished tree, and what its working needs that the tree alone cannot reveal."""

    data: Ranked
    policy: Policy
    pruning: Pruning
    seed: int
    rows: Integers
    """The rows that it grew on, as positions in the data."""
    held_out: Integers
    grown: FlatTree
    decisions: Decisions
    tree: FlatTree
    trials: Trials | None
    leaves: LeafModels | None = None

    @property
    def table(self) -> Table:
        return self.data.table

    @cached_property
    def answers(self) -> Array:
        return self.data.target.answers_of(self.tree)

    def grower(self) -> Grower:
        return Grower(self.data, self.policy, [self.rows], [self.seed])

    def pieces_in(self, tree: FlatTree, node: int) -> Pieces:
        pieces = root_pieces(self.data, [self.rows])
        return pieces_in(tree, node, self.data.values, pieces, self.policy.fractional)


def fit_trees(
    data: Ranked, policy: Policy, pruning: Pruning, samples: Sequence[Integers], seeds: list[int]
) -> list[Fit]:
    """A tree for each sample of rows. They grow and are pruned together, which shares the calls."""
    parts = [
        pruners.hold_out(data, rows, pruning.validation_share, seed)
        if pruning.method == "reduced_error"
        else (rows, rows[:0])
        for rows, seed in zip(samples, seeds, strict=True)
    ]
    growing, held_out = [rows for rows, _ in parts], [rows for _, rows in parts]
    grower = Grower(data, policy, growing, seeds)
    searches_alpha = pruning.method == "cost_complexity" and pruning.alpha is None
    growth = 0.2 if searches_alpha else 0.9
    with progress.part(0, growth):
        grown = grower.grow()
    if policy.lowers_thresholds:
        _lower_searched_thresholds(data, policy, grown, samples)
    job = Job.of(grown.copy(), grower, pruning, root_pieces(data, held_out))
    decided = [pruners.collapse(job)] if policy.safeguards else []
    trials: Sequence[Trials | None] = [None] * len(samples)
    if pruning.method == "cost_complexity":
        job.tree.split[:] = _reachable_splits(job.tree)
        alphas = [pruning.alpha] * len(samples)
        if searches_alpha:
            with progress.part(growth, 1):
                trials = tried = try_alphas(job, growing, seeds)
            alphas = [each.best for each in tried]
        decided.append(cost_complexity(job, np.array(alphas)))
    elif pruning.method != "none":
        decided.append(PRUNERS[pruning.method](job))
    decisions, grown_trees = Decisions.join(decided), grown.separated()
    pruned = grower.finished(job.tree.tidied()).separated() if len(decisions.nodes) else grown_trees
    fits = []
    for i, start in enumerate(grown.roots.tolist()):
        own = decisions.within(start, start + len(grown_trees[i]))
        settings, trees = (data, policy, pruning, seeds[i]), (grown_trees[i], own, pruned[i])
        fits.append(Fit(*settings, growing[i], held_out[i], *trees, trials[i]))
    return fits


def _reachable_splits(tree: FlatTree) -> Array:
    reachable = np.concatenate(tree.levels(tree.roots))
    split = np.full(len(tree), LEAF)
    split[reachable] = tree.split[reachable]
    return split


def _lower_searched_thresholds(
    data: Ranked, policy: Policy, tree: FlatTree, samples: Sequence[Integers]
) -> None:
    """All but those that were given by hand."""
    searched = tree.split != LEAF
    for branches, forced in policy.forced.items():
        found = (tree.find(branches, root) for root in tree.roots.tolist())
        searched[[node for node in found if node is not None]] &= forced.threshold is None
    nodes = np.flatnonzero(searched)
    owners = np.searchsorted(tree.roots, nodes, side="right") - 1
    data.lower_thresholds(tree.splits, tree.split[nodes], owners, samples)


def predictions(
    tree: FlatTree, answers: Floats, values: Floats, roots: Integers | None = None
) -> Floats:
    """An answer for each row: its leaf's, or a mixture of those it reaches.

    `roots` says where each row starts, if there are several trees.
    """
    rows = np.arange(values.shape[1])
    roots = np.zeros_like(rows) if roots is None else roots
    if is_plain(tree, values):
        return answers.take(Signposts(tree, values).leaves(rows, roots), axis=0, mode="clip")
    mixed = np.zeros((answers.shape[1], len(rows)))
    for arrived in arrivals(tree, values, Pieces(rows, np.ones(len(rows)), roots)):
        for sums, own in zip(mixed, answers.T, strict=True):
            np.add.at(sums, arrived.rows, arrived.weights * own[arrived.nodes])
    return np.ascontiguousarray(mixed.T)
