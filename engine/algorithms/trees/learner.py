"""What every method that grows one tree has in common."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import fields
from itertools import groupby
from typing import Any, Self

import numpy as np

from engine.algorithms.trees.by_hand import Structure, forced_nodes, read_structure
from engine.algorithms.trees.fitting import Fit, fit_trees, predictions
from engine.algorithms.trees.flat_tree import FlatTree
from engine.algorithms.trees.importance import importances
from engine.algorithms.trees.path_working import path_working
from engine.algorithms.trees.policy import Policy
from engine.algorithms.trees.pruning import Pruning
from engine.algorithms.trees.ranked import Ranked, weight_scale
from engine.algorithms.trees.splits import value_matrix
from engine.algorithms.trees.views import working
from engine.core import parameters, progress
from engine.core.arrays import Array, Floats, Integers
from engine.core.blocks import Block
from engine.core.errors import InputError
from engine.core.focus import Focus
from engine.core.messages import Message
from engine.core.predictor import Predictor
from engine.core.table import Table

CELLS_GROWN_TOGETHER = 2_000_000
"""Growing trees together saves calls, which stops mattering at about so many rows × columns."""
LIGHTEST_ROW = 0.01
"""Without a floor, fractions of rows with missing values would be split almost without end."""

ALPHA = parameters.real(None, minimum=0, shown_when={"pruning": ["cost_complexity"]})
VALIDATION_SHARE = parameters.real(
    1 / 3, above=0, below=1, shown_when={"pruning": ["reduced_error"]}
)
_DISCRETIZED = {"numeric_split": ["ranges", "static_binary", "static_ranges"]}


class TreeLearner(Predictor):
    """After `fit`, `tree_` is the FlatTree that predicts, and `grown_` the unpruned one."""

    nominal_split: str = parameters.choice("multiway", ["multiway", "binary"])
    ordinal_split: str = parameters.choice("multiway", ["multiway", "binary"], advanced=True)
    numeric_split: str = parameters.choice(
        "binary", ["binary", *_DISCRETIZED["numeric_split"]], advanced=True
    )
    strategy: str = parameters.choice(
        "equal_frequency",
        ["equal_width", "equal_frequency", "k_medians", "entropy"],
        shown_when=_DISCRETIZED,
        advanced=True,
    )
    bins: int = parameters.integer(
        3,
        minimum=2,
        maximum=100,
        shown_when={**_DISCRETIZED, "strategy": ["equal_width", "equal_frequency", "k_medians"]},
        advanced=True,
    )
    threshold: str = parameters.choice(
        "midpoint",
        ["midpoint", "observed"],
        shown_when={"numeric_split": ["binary"]},
        advanced=True,
    )
    missing: str = parameters.choice("fractional", ["fractional", "largest"], advanced=True)
    max_depth: int | None = parameters.integer(None, minimum=0)
    min_leaf: int = parameters.integer(1, minimum=1)
    min_split: int = parameters.integer(2, minimum=2, advanced=True)
    min_gain: float = parameters.real(0, minimum=0, advanced=True)
    min_spread: float = parameters.real(0, minimum=0, maximum=1, advanced=True)
    columns_per_node: int | None = parameters.integer(None, minimum=1, advanced=True)
    structure: Structure = parameters.structure(read_structure, ())

    def check(self) -> None:
        if self.strategy == "entropy" and not self.can("classification"):
            raise InputError(Message("trees.errors.entropy_needs_classes"), "strategy")

    def learn(self, table: Table) -> None:
        policy = self._policy(table, table.weights)
        rows = np.arange(len(table))
        (fit,) = fit_trees(Ranked(table, policy), policy, self._pruning(), [rows], [self.seed])
        self.adopt(fit)

    def adopt(self, fit: Fit) -> None:
        self.fit_, self.tree_, self.grown_ = fit, fit.tree, fit.grown

    def fit_each(self, table: Table, samples: Sequence[Integers]) -> Iterator[Self]:
        """The trees share one sort of the columns, and small ones grow together."""
        admitted = self.admit(table)
        policy = self._policy(admitted, admitted.weights)
        # Those two settings learn from whole columns, of which a tree may see only its own rows.
        if policy.is_static or policy.min_spread or len(admitted) < len(table):
            yield from super().fit_each(table, samples)
            return
        if not all(map(len, samples)):
            raise InputError(Message("core.errors.no_rows"))
        data = Ranked(admitted, policy)
        # A row costs what a few columns do however few are tried, and so does each class.
        tried = min(policy.columns_per_node or len(data.columns), len(data.columns))
        columns = max(tried, 5, len(admitted.target_column.labels))
        together = max(1, CELLS_GROWN_TOGETHER // columns // max(map(len, samples), default=1))
        starts, unfitted = range(0, len(samples), together), self.clone()
        for start in progress.over(starts, len(starts)):
            for fit in self._fit_together(data, samples[start : start + together], start):
                model = copy(unfitted)
                model.seed = fit.seed
                model.remember(table, admitted)
                model.adopt(fit)
                yield model

    def predict_each(
        self, table: Table, samples: Sequence[Integers], questions: Table, asked: Sequence[Integers]
    ) -> Iterator[tuple[Self, Array]]:
        """Trees that grew together also classify together, if the rows are few."""
        cells = sum(map(len, asked)) * len(table.columns)
        if self.task_for(table) != "classification" or cells > CELLS_GROWN_TOGETHER:
            yield from super().predict_each(table, samples, questions, asked)
            return
        fitted = zip(self.fit_each(table, samples), asked, strict=True)
        for _, batch in groupby(fitted, lambda pair: pair[0].tree_.splits):
            models, rows = zip(*batch, strict=True)
            trees, counts = FlatTree.join([each.tree_ for each in models]), list(map(len, rows))
            matched = models[0].match(questions.take(np.concatenate(rows)))
            answers = models[0].fit_.data.target.answers_of(trees)
            values, roots = models[0].values_of(matched, trees), trees.roots.repeat(counts)
            outputs = np.split(predictions(trees, answers, values, roots), np.cumsum(counts[:-1]))
            yield from zip(models, outputs, strict=True)

    def _fit_together(self, data: Ranked, samples: Sequence[Integers], first: int) -> Iterator[Fit]:
        """Only samples whose weights lead to the same settings can share a pass."""

        def settings(numbered: tuple[int, Integers]) -> tuple[float, Policy]:
            weights = data.table.weights[numbered[1]]
            return weight_scale(weights), self._policy(data.table, weights)

        for (scale, policy), group in groupby(enumerate(samples, first), settings):
            own = {self.sample_seed(at): np.asarray(rows, dtype=np.intp) for at, rows in group}
            scaled = data if scale == data.scale else data.scaled(scale)
            yield from fit_trees(scaled, policy, self._pruning(), list(own.values()), list(own))

    def probabilities(self, table: Table) -> Floats:
        return predictions(self.tree_, self.fit_.answers, self.values_of(table))

    def estimates(self, table: Table) -> Floats:
        return self.probabilities(table)[:, 0]

    def values_of(self, table: Table, tree: FlatTree | None = None) -> Floats:
        """Matched data as the splits read it: columns × rows."""
        columns = [table[column.name] for column in self.inputs_]
        return value_matrix(columns, len(table), (tree or self.tree_).used_columns)

    @property
    def feature_importances_(self) -> Floats:
        """Each of `inputs_`' share of the impurity that the tree removes."""
        return importances(self.fit_)

    def working(self, focus: Focus) -> list[Block]:
        return working(self.fit_, self.structure, focus)

    def prediction_working(self, row: Table, focus: Focus) -> list[Block]:
        return path_working(self.fit_, row, self.values_of(row))

    def _policy(self, table: Table, weights: Floats) -> Policy:
        settings = self._settings(Policy)
        lightest = float(weights.min()) * weight_scale(weights)
        if (self.min_leaf, self.min_split) == (1, 2) and lightest < 1:
            # The least minimum is one row, and some rows weigh less than 1.
            row = max(lightest, LIGHTEST_ROW)
            settings |= {"min_leaf": row, "min_split": 2 * row}
        return Policy(**settings, forced=forced_nodes(self.structure, table.features))

    def _pruning(self) -> Pruning:
        return Pruning(getattr(self, "pruning", "none"), **self._settings(Pruning))

    def _settings(self, record: Any) -> dict[str, Any]:
        names = (each.name for each in fields(record))
        return {name: getattr(self, name) for name in names if name in self.parameters}
