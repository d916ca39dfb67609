"""C4.5's pruning: by an upper bound on each leaf's error rate, with subtree raising."""

from typing import NamedTuple

import numpy as np

from engine.algorithms.trees.error_bounds import expected_errors
from engine.algorithms.trees.flat_tree import LEAF, FlatTree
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
from engine.algorithms.trees.sorting import bits_for
from engine.core.arrays import Array, Booleans, Floats, Integers

C45_MARGIN = 0.1
"""The simpler tree wins unless it is expected to make this many more errors."""
_MARGIN = C45_MARGIN + C45_TOLERANCE
_PIECES_IN_A_PASS = 60_000
"""Trying about so many pieces together shares the calls, and wastes little on wrong guesses."""


def raise_children(tree: FlatTree, nodes: Integers, children: Integers) -> None:
    """Give each node the split and the children of one of its own children."""
    tree.split[nodes], tree.first_child[nodes] = tree.split[children], tree.first_child[children]
    tree.parent[tree.children_of(nodes)] = np.repeat(nodes, tree.branch_counts(nodes))


def by_bound(job: Job) -> Decisions:
    raising = _Raising(job)
    if not job.pruning.subtree_raising:
        return prune_upwards(job, raising.as_leaf, margin=_MARGIN)
    return raising.prune()


class _Guess(NamedTuple):
    """Some nodes, children before parents, pruned as if no subtree were ever raised."""

    nodes: Array
    as_subtree: Array
    is_cut: Array
    rounds: int


class _Raising:
    """Raising is rare, and dear to try. So each pass guesses that it never pays, and then tries it
    at all the guessed nodes together. The guesses above a raised node are dropped, and its subtree
    has new rows, so both wait for the next pass. The pieces rest in the leaves that they last
    reached."""

    def __init__(self, job: Job) -> None:
        self.job, self.tree, self.data = job, job.tree, job.data
        self.target, self.fractional = job.data.target, job.grower.policy.fractional
        self.sizes = self.target.sizes(self.tree.summary)
        self.weight = job.grower.top.sizes.sum()
        self.as_leaf = self._charge(self.tree.summary)
        self.cost = self.as_leaf.copy()
        self.waiting = np.zeros(len(self.tree), dtype=bool)
        self.settled_in = np.arange(len(self.tree))
        """For each node, the highest settled node above it, or itself."""
        # With signposts no row is ever shared out, and more rows cannot change where the others go.
        is_whole = is_plain(self.tree, self.data.values)
        self.signposts = Signposts(self.tree, self.data.values) if is_whole else None

    def prune(self) -> Decisions:
        decided, pieces = [], self._start()
        while np.count_nonzero(self.waiting):
            decided.append(decisions := self._decide(self._guess(len(pieces.rows)), pieces))
            if np.count_nonzero(is_raised := decisions.outcomes == RAISED):
                pieces = self._raise(decisions.take(is_raised), pieces)
        return Decisions.join(decided)

    def _start(self) -> Pieces:
        tree, pieces = self.tree, self.job.grower.top.pieces
        if not self.signposts:
            return self._recount(tree.roots, pieces)
        self._set_waiting(np.concatenate(tree.levels(tree.roots)))
        return pieces.at(self.signposts.leaves(pieces.rows, tree.roots[pieces.nodes]))

    def _guess(self, pieces: int) -> _Guess:
        """Each round takes the nodes whose children wait no more."""
        (waiting,), rounds, weight = self.waiting.nonzero(), [], 0.0
        # With signposts only the lighter children's rows are tried, so more nodes fit.
        most = _PIECES_IN_A_PASS * (2 if self.signposts else 1) * self.weight / pieces
        while len(waiting) and weight < most:
            is_blocked = np.zeros(len(self.tree) + 1, dtype=bool)
            is_blocked[self.tree.parent[waiting]] = True
            nodes, waiting = waiting[~is_blocked[waiting]], waiting[is_blocked[waiting]]
            as_leaf, as_subtree = self.as_leaf[nodes], Families(self.tree, nodes).totals(self.cost)
            is_cut = as_leaf <= as_subtree + _MARGIN
            self.cost[nodes] = np.where(is_cut, as_leaf, as_subtree)
            rounds.append((nodes, as_subtree, is_cut))
            weight += self.sizes[nodes].sum()
        nodes, as_subtree, is_cut = map(np.concatenate, zip(*rounds, strict=True))
        return _Guess(nodes, as_subtree, is_cut, len(rounds))

    def _decide(self, guess: _Guess, pieces: Pieces) -> Decisions:
        """Those of the guessed nodes that have nothing raised under them."""
        nodes, as_subtree, is_cut, rounds = guess
        families, splits = Families(self.tree, nodes), self.tree.split[nodes]
        heaviest = families.heaviest(self.sizes)
        self._set_splits(nodes[is_cut], LEAF)
        as_branch = self._as_branch(families, heaviest, rounds, pieces)
        is_cut &= self.as_leaf[nodes] <= as_branch + _MARGIN
        is_raised = ~is_cut & (as_branch <= as_subtree + _MARGIN)
        stands = ~self._is_above(nodes[is_raised])[nodes]
        self._set_splits(nodes, np.where(is_cut & stands, LEAF, splits))
        self.waiting[nodes[stands]] = False
        settled = families.children[stands.repeat(families.counts)]
        self.settled_in = self._climbed(settled, rounds)[self.settled_in]
        outcomes = np.where(is_cut, CUT, np.where(is_raised, RAISED, KEPT))
        return Decisions(nodes, outcomes, heaviest).take(stands)

    def _set_splits(self, nodes: Integers, splits: Integers | int) -> None:
        self.tree.split[nodes] = splits
        if self.signposts:
            self.signposts.update(nodes)

    def _is_above(self, nodes: Integers) -> Booleans:
        """For each node, whether one of these lies under it."""
        is_above = np.zeros(len(self.tree) + 1, dtype=bool)
        is_above[-1] = True
        while len(nodes):
            parents = self.tree.parent[nodes]
            nodes = parents[~is_above[parents]]
            is_above[nodes] = True
        return is_above

    def _climbed(self, climbing: Integers, steps: int) -> Array:
        """Where each node ends if only some may move to their parents, up to so many times."""
        ends = np.arange(len(self.tree))
        ends[climbing] = self.tree.parent[climbing]
        for _ in range(bits_for(steps)):
            ends[climbing] = ends[ends[climbing]]
        return ends

    def _as_branch(
        self, families: Families, heaviest: Integers, rounds: int, pieces: Pieces
    ) -> Array:
        """What each node would cost if its heaviest child took its place, and all its rows."""
        costs = np.full(len(heaviest), np.inf)
        (tried,) = (self.tree.split[heaviest] != LEAF).nonzero()
        if len(tried):
            trial, tops = np.full(len(costs), -1), heaviest[tried]
            trial[tried] = np.arange(len(tried))
            feeds, children = np.full(len(self.tree), -1), families.children
            feeds[children] = trial.repeat(families.counts)
            if self.signposts:
                feeds[tops] = -1
            feeder = self._climbed(children[feeds[children] < 0], rounds)
            fed = self._fed(pieces.at(feeder[self.settled_in][pieces.nodes]), feeds, feeder)
            costs[tried] = (self._with_more_rows if self.signposts else self._with_rows)(tops, fed)
        return costs

    def _fed(self, pieces: Pieces, feeds: Integers, feeder: Integers) -> Pieces:
        """Each piece in every trial that it takes part in, on its way up.

        By node: `feeds` is the trial that gets its rows, or −1, and `feeder` the nearest node from
        it upwards that has one, if any has.
        """
        fed = []
        while len(pieces.rows):
            pieces = pieces.take((feeds >= 0)[pieces.nodes])
            fed.append(pieces.at(feeds[pieces.nodes]))
            pieces = pieces.at(feeder[self.tree.parent[pieces.nodes]])
        return Pieces.join(fed)

    def _with_more_rows(self, tops: Integers, pieces: Pieces) -> Array:
        """The cost of each subtree with further rows: only the leaves that they reach change."""
        assert self.signposts
        reached = self.signposts.leaves(pieces.rows, tops[pieces.nodes])
        order = stable_order(reached, pieces.nodes)
        pieces, reached = pieces.take(order), reached[order]
        is_first = changes(reached) | changes(pieces.nodes)
        (firsts,) = is_first.nonzero()
        leaves = reached[firsts]
        more = self.target.summarise(pieces.at(is_first.cumsum() - 1), len(leaves))
        extra = self._charge(self.tree.summary.take(leaves, axis=0) + more) - self.cost[leaves]
        costs: Array = self.cost[tops] + np.bincount(pieces.nodes[firsts], extra, len(tops))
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
        owners = position[self.settled_in][pieces.nodes]
        again, others = pieces.at(owners).take(owners >= 0), pieces.take(owners < 0)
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
        self.cost[nodes] = self.as_leaf[nodes] = self._charge(tree.summary[nodes])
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
