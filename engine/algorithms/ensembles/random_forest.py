"""Breiman's random forest: bagged trees that each try a few random columns in every node."""

import math
from collections.abc import Iterator, Sequence
from typing import ClassVar

import numpy as np

from engine.algorithms.ensembles.bagging import Bagged
from engine.algorithms.ensembles.ensemble import ballots
from engine.algorithms.trees.fitting import predictions
from engine.algorithms.trees.importance import importance_grid
from engine.algorithms.trees.learner import TreeLearner
from engine.algorithms.trees.regression_tree import RegressionTree
from engine.algorithms.trees.splits import value_matrix
from engine.algorithms.trees.tree import Tree
from engine.core import parameters
from engine.core.arrays import Floats
from engine.core.blocks import Block, Cell, Grid, Section, Text
from engine.core.column import CATEGORIES, NUMBERS, Kind
from engine.core.focus import Focus
from engine.core.messages import Message
from engine.core.method import Task
from engine.core.predictor import Predictor
from engine.core.table import Table
from engine.core.values import Percent, Value
from engine.formulas.statistics import MEAN


class RandomForest(Bagged, id="random_forest"):
    """Unpruned trees on bootstrap samples. The random columns make their errors differ.

    >>> rows, classes = [[x, x % 3] for x in range(30)], ["low"] * 15 + ["high"] * 15
    >>> RandomForest(size=20).fit(rows, classes).predict([[2, 0], [27, 0]]).tolist()
    ['low', 'high']
    """

    accepts: ClassVar[tuple[Kind, ...]] = (*NUMBERS, *CATEGORIES)

    size: int = 100
    columns_per_node: int | None = parameters.integer(None, minimum=1)
    max_depth: int | None = parameters.integer(None, minimum=1)
    min_leaf: int = parameters.integer(1, minimum=1, advanced=True)
    criterion: str = parameters.choice("gini", ["gini", "entropy"], advanced=True)

    def templates_for(self, task: Task) -> Sequence[Predictor]:
        settings = {
            "columns_per_node": self.columns_per_node or self._usual_columns(task),
            "max_depth": self.max_depth,
            "min_leaf": self.min_leaf,
            "nominal_split": "binary",
            "ordinal_split": "binary",
            "missing": "largest",
            "pruning": "none",
        }
        if task == "regression":
            return [RegressionTree().set_params(**settings)]
        return [Tree(criterion=self.criterion).set_params(**settings)]

    def _usual_columns(self, task: Task) -> int:
        """⌊log₂ m⌋ + 1 of m columns, or more where that would rarely find a useful one."""
        count = len(getattr(self, "inputs_", ()))
        return max(1, count.bit_length(), count // 3 if task == "regression" else math.isqrt(count))

    @property
    def _trees(self) -> list[TreeLearner]:
        return [member for member in self.members_ if isinstance(member, TreeLearner)]

    def answers(self, table: Table) -> Iterator[Floats]:
        """The trees share their columns, so the data is laid out for them once."""
        values = value_matrix([table[column.name] for column in self.inputs_], len(table))
        for tree in self._trees:
            answers = predictions(tree.tree_, tree.fit_.answers, values)
            if self.task_ == "regression":
                yield answers[:, 0]
            else:
                yield ballots(tree, answers) if self.combine == "majority" else answers

    @property
    def feature_importances_(self) -> Floats:
        """For each of `inputs_`, its mean share of the impurity that a tree removes."""
        means: Floats = self._importances().mean(axis=0)
        return means

    def _importances(self) -> Floats:
        """trees × columns."""
        return np.array([tree.feature_importances_ for tree in self._trees])

    def overview(self, focus: Focus) -> list[Block]:
        if "importance" in focus:
            return self._importance_working(focus.index("importance", len(self.inputs_)))
        blocks = super().overview(focus)
        if "together" in focus or "alone" in focus:
            return blocks
        drawn = min(self._trees[0].columns_per_node or 0, len(self.inputs_))
        note = Message("random_forest.drawn", count=drawn, columns=len(self.inputs_))
        importances = Section(Message("random_forest.importance"), self._importance_grid)
        return [*blocks, Text(note, "note"), importances]

    def _importance_grid(self) -> list[Block]:
        shares = self.feature_importances_
        return [importance_grid(self.inputs_, shares, lambda column: {"importance": column})]

    def _importance_working(self, column: int) -> list[Block]:
        shares = self._importances()[:, column].tolist()
        label = Message("random_forest.mean_importance", name=self.inputs_[column].name)
        rows: list[list[Value | Cell]] = [
            [member + 1, Cell(Percent(share), {"member": member, "member.importance": column})]
            for member, share in enumerate(shares)
        ]
        header = [Message("random_forest.tree"), Message("trees.importance.name")]
        return [MEAN.step(label, values=shares, rows=len(shares)), Grid(header, rows)]
