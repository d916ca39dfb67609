"""C4.5's pruning: by an upper bound on each leaf's error rate, with subtree raising."""

from functools import cache
from statistics import NormalDist

import numpy as np

from engine.algorithms.trees.flat_tree import LEAF, FlatTree
from engine.algorithms.trees.formulas import (
    BOUND_BETWEEN,
    CORRECTED_RATE,
    FLAWLESS_BOUND,
    UPPER_BOUND,
)
from engine.algorithms.trees.policy import C45_TOLERANCE
from engine.algorithms.trees.pruning import (
    CUT,
    KEPT,
    RAISED,
    Decisions,
    Families,
    Job,
    prune_upwards,
)
from engine.algorithms.trees.routing import Pieces, pour
from engine.algorithms.trees.segments import changes, stable_order
from engine.algorithms.trees.signposts import Signposts, is_plain
from engine.core.arrays import Array, Floats, Integers

C45_MARGIN = 0.1
"""The simpler tree wins unless it is expected to make this many more errors."""
_MARGIN = C45_MARGIN + C45_TOLERANCE


@cache
def z_for(confidence: float) -> float:
    return -NormalDist().inv_cdf(confidence)


def expected_errors(rows: Floats, errors: Floats, confidence: float) -> Array:
    """What leaves are charged. The normal bound fails below one error, so there it is exact for
    none and linear in between."""
    sizes = np.where(rows, rows, 1.0)
    rate = np.minimum(CORRECTED_RATE(errors=np.maximum(errors, 1.0), rows=sizes), 1.0)
    normal = UPPER_BOUND(rate=rate, rows=sizes, z=z_for(confidence))
    bound = np.where(rate < 1.0, normal, 1.0 / np.minimum(sizes, 1.0))
    flawless = FLAWLESS_BOUND(confidence=confidence, rows=sizes)
    charges: Array = rows * BOUND_BETWEEN(none=flawless, one=bound, errors=np.minimum(errors, 1.0))
    return charges


def raise_children(tree: FlatTree, nodes: Integers, children: Integers) -> None:
    """Give each node the split and the children of one of its own children."""
    tree.split[nodes], tree.first_child[nodes] = tree.split[children], tree.first_child[children]
    tree.parent[tree.children_of(nodes)] = np.repeat(nodes, tree.branch_counts(nodes))


def by_bound(job: Job) -> Decisions:
    raising = _Raising(job)
    if not job.pruning.subtree_raising:
        return prune_upwards(job, raising.cost, margin=_MARGIN)
    return raising.prune()


class _Raising:
    """Each round decides every node whose children are settled. A raised subtree has new rows, so
    its nodes wait to be decided again. The pieces rest in the leaves that they last reached."""

    def __init__(self, job: Job) -> None:
        self.job, self.tree, self.data = job, job.tree, job.data
        self.target, self.fractional = job.data.target, job.grower.policy.fractional
        self.sizes = self.target.sizes(self.tree.summary)
        self.cost = self._charge(self.tree.summary)
        self.waiting = np.zeros(len(self.tree), dtype=bool)
        self.settled_in = np.arange(len(self.tree))
        """For each node, the highest settled node above it, or itself."""
        # With signposts no row is ever shared out, and more rows cannot change where the others go.
        is_whole = is_plain(self.tree, self.data.values)
        self.signposts = Signposts(self.tree, self.data.values) if is_whole else None

    def prune(self) -> Decisions:
        tree, decided, pieces = self.tree, [], self._start()
        while len(ready := self._ready()):
            families = Families(tree, ready)
            decided.append(decisions := self._decide(families, pieces))
            above = np.arange(len(tree))
            above[families.children] = ready.repeat(families.counts)
            self.settled_in = above[self.settled_in]
            if np.count_nonzero(is_raised := decisions.outcomes == RAISED):
                pieces = self._raise(decisions.take(is_raised), pieces)
        return Decisions.join(decided)

    def _start(self) -> Pieces:
        tree, pieces = self.tree, self.job.grower.top.pieces
        if not self.signposts:
            return self._recount(tree.roots, pieces)
        self._set_waiting(np.concatenate(tree.levels(tree.roots)))
        return pieces.at(self.signposts.leaves(pieces.rows, tree.roots[pieces.nodes]))

    def _ready(self) -> Array:
        (waiting,) = self.waiting.nonzero()
        is_free = np.ones(len(self.tree) + 1, dtype=bool)
        is_free[self.tree.parent[waiting]] = False
        ready: Array = waiting[is_free[waiting]]
        return ready

    def _decide(self, families: Families, pieces: Pieces) -> Decisions:
        nodes, heaviest = families.nodes, families.heaviest(self.sizes)
        as_leaf, as_subtree = self.cost[nodes], families.totals(self.cost)
        as_branch = self._as_branch(families, heaviest, pieces)
        cut = as_leaf <= np.minimum(as_subtree, as_branch) + _MARGIN
        outcomes = np.where(cut, CUT, np.where(as_branch <= as_subtree + _MARGIN, RAISED, KEPT))
        self.tree.split[nodes[cut]] = LEAF
        self.cost[nodes] = np.where(cut, as_leaf, as_subtree)
        self.waiting[nodes] = False
        if self.signposts:
            self.signposts.update(nodes[cut])
        return Decisions(nodes, outcomes, heaviest)

    def _as_branch(self, families: Families, heaviest: Integers, pieces: Pieces) -> Array:
        """What each node would cost if its heaviest child took its place, and all its rows."""
        costs = self.cost[families.nodes]
        (tried,) = (self.tree.split[heaviest] != LEAF).nonzero()
        if len(tried):
            trial, tops = np.full(len(costs), -1), heaviest[tried]
            trial[tried] = np.arange(len(tried))
            feeds = np.full(len(self.tree), -1)
            feeds[families.children] = trial.repeat(families.counts)
            if self.signposts:
                feeds[tops] = -1
            fed = self._within(feeds, pieces)
            costs[tried] = (self._with_more_rows if self.signposts else self._with_rows)(tops, fed)
        return costs

    def _within(self, positions: Integers, pieces: Pieces) -> Pieces:
        """The pieces under the settled nodes that have a position other than −1, in that one."""
        owners = positions[self.settled_in][pieces.nodes]
        (inside,) = (owners >= 0).nonzero()
        return pieces.take(inside, owners[inside])

    def _with_more_rows(self, tops: Integers, pieces: Pieces) -> Array:
        """The cost of each subtree with further rows: only the leaves that they reach change."""
        assert self.signposts
        reached = self.signposts.leaves(pieces.rows, tops[pieces.nodes])
        (leaves,) = np.bincount(reached).nonzero()
        owner, position = np.empty((2, len(self.tree)), np.intp)
        owner[reached], position[leaves] = pieces.nodes, np.arange(len(leaves))
        more = self.target.summarise(pieces.at(position[reached]), len(leaves))
        extra = self._charge(self.tree.summary[leaves] + more) - self.cost[leaves]
        costs: Array = self.cost[tops] + np.bincount(owner[leaves], extra, len(tops))
        return costs

    def _with_rows(self, tops: Integers, pieces: Pieces) -> Array:
        """The cost of each subtree if it held just these rows."""
        owner, owners, summaries = np.arange(len(tops)), [], []
        for nodes, level in pour(
            self.tree, tops, self.data.values, _reunited(pieces), self.fractional
        ):
            counts = self.tree.branch_counts(nodes)
            summaries.append(self.target.summarise(level, len(nodes))[counts == 0])
            owners.append(owner[counts == 0])
            owner = np.repeat(owner, counts)
        charges = self._charge(np.concatenate(summaries))
        return np.bincount(np.concatenate(owners), charges, len(tops))

    def _raise(self, decisions: Decisions, pieces: Pieces) -> Pieces:
        position = np.full(len(self.tree), -1)
        position[decisions.nodes] = np.arange(len(decisions.nodes))
        again = self._within(position, pieces)
        others = pieces.take((position < 0)[self.settled_in][pieces.nodes])
        raise_children(self.tree, decisions.nodes, decisions.raised)
        if self.signposts:
            self.signposts.update(decisions.nodes)
        again = again if self.signposts else _reunited(again)
        return Pieces.join([others, self._recount(decisions.nodes, again)])

    def _recount(self, tops: Integers, pieces: Pieces) -> Pieces:
        """Count some subtrees' rows afresh and set them waiting. Returns the leaves' pieces."""
        tree, resting, seen = self.tree, [], []
        for nodes, level in pour(tree, tops, self.data.values, pieces, self.fractional):
            tree.summary[nodes] = self.target.summarise(level, len(nodes))
            arrived = level.take((tree.split[nodes] == LEAF)[level.nodes])
            resting.append(arrived.at(nodes[arrived.nodes]))
            seen.append(nodes)
        nodes = np.concatenate(seen)
        self.sizes[nodes] = self.target.sizes(tree.summary[nodes])
        self.cost[nodes] = self._charge(tree.summary[nodes])
        self.settled_in[nodes] = nodes
        self._set_waiting(nodes)
        return Pieces.join(resting)

    def _set_waiting(self, nodes: Integers) -> None:
        self.waiting[nodes] = (self.tree.split[nodes] != LEAF) & ~self.job.protected[nodes]

    def _charge(self, summary: Floats) -> Array:
        sizes, errors = self.target.sizes(summary), self.target.errors(summary)
        return expected_errors(sizes, errors, self.job.pruning.confidence)


def _reunited(pieces: Pieces) -> Pieces:
    """The pieces of one row in one node as one piece, so that they are not broken up twice."""
    pieces = pieces.take(stable_order(pieces.rows, pieces.nodes))
    is_first = changes(pieces.rows) | changes(pieces.nodes)
    weights = np.bincount(np.cumsum(is_first) - 1, pieces.weights)
    return Pieces(pieces.rows[is_first], weights, pieces.nodes[is_first])
