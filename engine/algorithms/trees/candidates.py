"""The splits that one node could have had: the search repeated, and each column's calculation."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.algorithms.trees.fitting import Fit
from engine.algorithms.trees.flat_tree import Condition, conditions_of
from engine.algorithms.trees.policy import Forced
from engine.algorithms.trees.routing import Pieces
from engine.algorithms.trees.search import Contest, splitter_for
from engine.algorithms.trees.splits import Splits
from engine.algorithms.trees.steps import gain_steps, impurity_step, variance_step
from engine.algorithms.trees.targets import Classes
from engine.algorithms.trees.thresholds import Thresholds
from engine.algorithms.trees.wording import condition_text
from engine.core.arrays import Floats
from engine.core.formula import Step
from engine.core.messages import Message
from engine.core.values import Value

_FIRST = np.zeros(1, dtype=np.intp)


class Outcome(NamedTuple):
    """What a split does to a node's rows."""

    conditions: list[Condition]
    branches: Floats
    """The summary of each branch, over the rows whose value is known."""
    known: Floats
    missing: float


def summary_step(fit: Fit, summary: Floats, of: Value, id: str = "impurity") -> Step:
    """The impurity of one node's summary."""
    if isinstance(fit.data.target, Classes):
        return impurity_step(fit.policy.criterion, summary.tolist(), of, id)
    return variance_step(float(summary[0]), float(summary[2]), of, id)


def without_noise(scores: Floats, unit: float = 1) -> Floats:
    """The search's scores in their `unit`, less the digits that its fixed point leaves in doubt."""
    return np.round(scores * unit, 10 - math.ceil(math.log10(max(unit, 1e-290)))) + 0.0


class Candidates:
    """For one node of the grown tree that has rows."""

    def __init__(self, fit: Fit, node: int) -> None:
        self.fit, self.node, self.inputs = fit, node, fit.data.columns
        self.grower, self.branches = fit.grower(), fit.grown.branches_to(node)
        self.search = self.grower.search
        self.level = self.grower.node(fit.pieces_in(fit.grown, node), self.branches)
        self.forced = fit.policy.forced.get(self.branches)

    @cached_property
    def contest(self) -> Contest:
        """The last round of the search: the only one, unless columns are drawn at random."""
        for start, end in self.search.rounds() or [(0, 0)]:
            contest = self.search.contest(self.level, self.search.drawn(self.level, start, end))
            if (contest.score > -np.inf).any():
                break
        return contest

    @property
    def gain_unit(self) -> float:
        """The search measures a numeric target's gains as shares of the node's variance."""
        target = self.fit.data.target
        if isinstance(target, Classes):
            return 1
        return float(target.errors(self.level.summary)[0] / self.level.sizes[0])

    def offer(self, line: int) -> Splits | None:
        """The best split of one line of the contest, if it has one."""
        if self.contest.gain[line, 0] == -np.inf:
            return None
        return self.contest.splits(_FIRST, np.array([line]))[0][1]

    def split_on(self, column: int) -> Splits | None:
        """The split that choosing a column by hand gives, or gave."""
        is_chosen = self.forced is not None and self.forced.column == column
        forced = self.forced if self.forced and is_chosen else Forced(column)
        return self.search.forced_split(self.level, forced)

    def conditions(self, splits: Splits) -> list[Condition]:
        """With the threshold that the tree would use."""
        if self.fit.policy.lowers_thresholds and not (
            self.forced and self.forced.threshold is not None
        ):
            rows = np.concatenate([self.fit.rows, self.fit.held_out])
            self.fit.data.lower_thresholds(splits, _FIRST, _FIRST, [rows])
        return conditions_of(splits, 0, self.inputs)

    def outcome(self, splits: Splits) -> Outcome:
        pieces, target = self.level.pieces, self.fit.data.target
        branch = splits.branch(pieces.nodes, self.fit.data.values, pieces.rows)
        known: Pieces = pieces.take(branch >= 0)
        return Outcome(
            self.conditions(splits),
            target.summarise(known.at(branch[branch >= 0]), int(splits.branches[0])),
            target.summarise(known, 1)[0],
            float(pieces.weights[branch < 0].sum()),
        )

    def thresholds(self, column: int) -> tuple[Floats, Floats] | None:
        """Every allowed threshold of a column that is split in two, and the gain of each."""
        if splitter_for(self.inputs[column], self.fit.policy) is not Thresholds:
            return None
        thresholds, gains = Thresholds(self.fit.data, self.fit.policy).profile(self.level, column)
        return thresholds, without_noise(gains, self.gain_unit)

    def steps(self, outcome: Outcome, cuts: int) -> tuple[Step, list[Step], list[Step]]:
        """The impurity before, that of each branch that has rows, and the rest of the way."""
        fit = self.fit
        whose = Message("trees.known_rows" if outcome.missing else "trees.this_node")
        before = summary_step(fit, outcome.known, whose)
        sizes = fit.data.target.sizes(outcome.branches)
        parts = [
            summary_step(
                fit,
                outcome.branches[branch],
                condition_text(outcome.conditions[branch], self.inputs),
                f"branch_{branch}",
            )
            for branch in np.flatnonzero(sizes).tolist()
        ]
        charged, ratio = cuts if fit.policy.safeguards else 0, fit.policy.criterion == "gain_ratio"
        return before, parts, gain_steps(before, parts, outcome.missing, charged, ratio)
