"""What every pruner shares, and those that compare two sums of costs from the leaves up."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.algorithms.trees.flat_tree import LEAF, FlatTree
from engine.algorithms.trees.formulas import DESCRIPTION_LENGTH
from engine.algorithms.trees.grower import Grower
from engine.algorithms.trees.policy import C45_TOLERANCE
from engine.algorithms.trees.ranked import Ranked
from engine.algorithms.trees.routing import Pieces, step_down
from engine.algorithms.trees.segments import starts_of
from engine.core.arrays import Array, Booleans, Floats, Integers, ranges

KEPT, CUT, COLLAPSED, RAISED = range(4)

C45_COLLAPSE_MARGIN = 1e-3


@dataclass(frozen=True)
class Pruning:
    """The fields mean what the tree's parameters of the same names do."""

    method: str = "none"
    confidence: float = 0.25
    subtree_raising: bool = True
    penalty: float = 0.5
    alpha: float | None = None
    validation_share: float = 1 / 3


class Decisions(NamedTuple):
    """What a pruner decided, in order. Nodes are numbered as in the grown tree."""

    nodes: Array
    outcomes: Array
    raised: Array
    """For RAISED, the child that took the node's place."""

    @classmethod
    def of(cls, nodes: Integers, outcomes: Array) -> "Decisions":
        return cls(nodes, outcomes, nodes)

    @classmethod
    def join(cls, parts: Sequence["Decisions"]) -> "Decisions":
        nothing = cls(*np.empty((3, 0), dtype=np.intp))
        return cls(*map(np.concatenate, zip(nothing, *parts, strict=True)))

    def take(self, positions: Array | slice) -> "Decisions":
        return Decisions(*(each[positions] for each in self))

    def within(self, start: int, end: int) -> "Decisions":
        """Those about one of several trees, numbered from its root."""
        nodes, outcomes, raised = self.take((self.nodes >= start) & (self.nodes < end))
        return Decisions(nodes - start, outcomes, raised - start)


@dataclass
class Job:
    """Trees to prune, in place. Nodes marked `protected` were split by hand, and stay."""

    tree: FlatTree
    grower: Grower
    pruning: Pruning
    protected: Booleans
    held_out: Pieces
    """The validation rows, each at the root of its tree."""

    @classmethod
    def of(cls, tree: FlatTree, grower: Grower, pruning: Pruning, held_out: Pieces) -> "Job":
        """`held_out` holds the rows for tree i in node i."""
        protected = np.zeros(len(tree), dtype=bool)
        for root in tree.roots.tolist():
            for branches, forced in grower.policy.forced.items():
                node = tree.find(branches, root)
                if node is not None and forced.column is not None:
                    protected[tree.path(node)] = True
        return cls(tree, grower, pruning, protected, held_out.at(tree.roots[held_out.nodes]))

    @property
    def data(self) -> Ranked:
        return self.grower.data

    @property
    def errors(self) -> Array:
        return self.data.target.errors(self.tree.summary)

    def root_sizes(self) -> Array:
        """For each node, the weight of its whole tree."""
        roots = self.tree.roots
        sizes = self.data.target.sizes(self.tree.summary[roots])
        return np.repeat(sizes, np.diff(roots, append=len(self.tree)))


def prune_upwards(
    job: Job, as_leaf: Array, as_split: Array | float = 0, margin: Array | float | None = None
) -> Decisions:
    """Make a leaf of each node that costs no more so than with its pruned children."""
    tree, cost, decided = job.tree, as_leaf.copy(), []
    as_split = np.broadcast_to(as_split, len(tree))
    limit = as_leaf - (1e-9 * np.abs(as_leaf) if margin is None else margin)
    is_open = (tree.split != LEAF) & ~job.protected
    for level in reversed(tree.levels(tree.roots)):
        nodes = level[is_open[level]]
        as_subtree = as_split[nodes] + Families(tree, nodes).totals(cost)
        cut = nodes[limit[nodes] <= as_subtree]
        cost[nodes] = as_subtree
        cost[cut], tree.split[cut] = as_leaf[cut], LEAF
        decided.append(nodes)
    nodes = np.concatenate(decided)
    return Decisions.of(nodes, np.where(tree.split[nodes] == LEAF, CUT, KEPT))


class Families:
    """Some inner nodes and their children."""

    def __init__(self, tree: FlatTree, nodes: Integers) -> None:
        self.nodes, self.counts = nodes, tree.branch_counts(nodes)
        self.starts = starts_of(self.counts)
        self.children = ranges(tree.first_child[nodes], self.counts)

    def totals(self, amounts: Array) -> Array:
        """For each node, the sum over its children."""
        return np.add.reduceat(amounts[self.children], self.starts)

    def heaviest(self, sizes: Floats) -> Array:
        """Each node's heaviest child. On a tie, the last."""
        own = sizes[self.children]
        most = np.maximum.reduceat(own, self.starts).repeat(self.counts)
        return np.maximum.reduceat(self.children * (own >= most - C45_TOLERANCE), self.starts)


def collapse(job: Job) -> Decisions:
    """C4.5 always drops the splits that correct no training error."""
    decisions = prune_upwards(job, job.errors, margin=C45_COLLAPSE_MARGIN)
    nodes = decisions.nodes[decisions.outcomes == CUT]
    return Decisions.of(nodes, np.full(len(nodes), COLLAPSED))


def optimistic(job: Job) -> Decisions:
    return prune_upwards(job, job.errors)


def pessimistic(job: Job) -> Decisions:
    return prune_upwards(job, job.errors + job.pruning.penalty)


def description_length(job: Job) -> Decisions:
    sizes = {"columns": len(job.data.columns), "classes": job.tree.summary.shape[1]}
    as_leaf = DESCRIPTION_LENGTH(
        tests=0, leaves=1, errors=job.errors, rows=job.root_sizes(), **sizes
    )
    as_split = DESCRIPTION_LENGTH(tests=1, leaves=0, errors=0, rows=1, **sizes)
    return prune_upwards(job, as_leaf, as_split)


def reduced_error(job: Job) -> Decisions:
    _, as_leaf, as_split = held_out_losses(job.tree, job.data, job.held_out)
    # With no row to test on, nothing speaks against any split.
    tested = np.isin(job.tree.roots, job.held_out.nodes)
    job.protected |= np.repeat(~tested, np.diff(job.tree.roots, append=len(job.tree)))
    return prune_upwards(job, as_leaf, as_split)


def held_out_losses(tree: FlatTree, data: Ranked, pieces: Pieces) -> Floats:
    """Three figures per node: the weight of the rows that reach it, their loss if it answers them
    all, and the loss of those that it must answer because it has no branch for them."""
    guesses = data.target.guesses(data.target.answers_of(tree))
    figures = np.zeros((3, len(tree)))

    def losses(pieces: Pieces) -> Array:
        each: Array = pieces.weights * data.target.losses(guesses[pieces.nodes], pieces.rows)
        return each

    while len(pieces.rows):
        np.add.at(figures[0], pieces.nodes, pieces.weights)
        np.add.at(figures[1], pieces.nodes, losses(pieces))
        staying, pieces = step_down(tree, data.values, pieces)
        np.add.at(figures[2], staying.nodes, losses(staying))
    return figures


def dealt(data: Ranked, rows: Integers, seed: int) -> Array:
    """Each row's place in a shuffle that is then sorted by target, for dealing out even parts.

    The copies of a row in a bootstrap sample share a place, so that none is tested on its twin.
    """
    _, first, copy_of = np.unique(data.table.row_ids[rows], return_index=True, return_inverse=True)
    distinct = rows[first]
    shuffled = np.random.default_rng(seed).permutation(len(distinct))
    order = shuffled[np.argsort(data.target.values[distinct[shuffled]], kind="stable")]
    place = np.empty(len(distinct), dtype=np.intp)
    place[order] = np.arange(len(distinct))
    places: Array = place[copy_of]
    return places


def hold_out(data: Ranked, rows: Integers, share: float, seed: int) -> tuple[Array, Array]:
    """The rows to grow on, and a stratified share of them to test on."""
    place = dealt(data, rows, seed)
    held = np.floor((place + 1) * share + 1e-9) > np.floor(place * share + 1e-9)
    held &= place > 0
    return rows[~held], rows[held]
