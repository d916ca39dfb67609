"""Logistic regression: a linear score for each class, turned into probabilities."""

from itertools import islice
from typing import ClassVar

import numpy as np

from engine.algorithms.linear import logistic_working
from engine.algorithms.linear.likelihood import Likelihood, with_baseline
from engine.algorithms.linear.model import LinearModel
from engine.algorithms.linear.terms import Terms
from engine.core import progress
from engine.core.arrays import Floats
from engine.core.blocks import Block
from engine.core.errors import InputError
from engine.core.focus import Focus
from engine.core.messages import Message
from engine.core.method import Task
from engine.core.parameters import integer
from engine.core.table import Table
from engine.formulas.probability import softmax

MOST_SCORES = 10_000_000


class LogisticRegression(LinearModel, id="logistic_regression"):
    """With two classes, the second has the probability 1/(1 + exp(−s)), where s = w₀ + Σ wⱼxⱼ.

    With more, each has a score of its own. `present_` holds the codes of the classes in training.

    >>> hours, results = [[1], [2], [3], [4]], ["fail", "fail", "pass", "pass"]
    >>> LogisticRegression().fit(hours, results).predict([[0], [5]]).tolist()
    ['fail', 'pass']
    """

    tasks: ClassVar[tuple[Task, ...]] = ("classification",)

    ridge: float = 1
    max_iterations: int = integer(1000, minimum=1, maximum=10_000, advanced=True)

    def admit(self, table: Table) -> Table:
        table = super().admit(table)
        sizes = {"rows": len(table), "classes": len(table.target_column.labels)}
        if sizes["rows"] * sizes["classes"] > MOST_SCORES:
            raise InputError(Message("linear.many_scores", **sizes, most=MOST_SCORES))
        return table

    def learn(self, table: Table) -> None:
        terms = self.terms_ = Terms(table, self.standardize)
        self.present_ = np.flatnonzero(table.class_weights())
        likelihood = Likelihood(
            terms.design_for_reuse(table),
            (terms.deviations / terms.units) ** 2,
            np.searchsorted(self.present_, self.target_.values),
            table.weights,
            self.ridge,
        )
        self.losses_: list[float] = []
        for point in islice(likelihood.descend(), self.max_iterations + 1):
            self.losses_.append(point.loss)
            progress.report(1 - 0.8 ** len(self.losses_))
        self.converged_ = point.is_settled
        self.keep(point.coefficients[:, 0], point.coefficients[:, 1:])
        self.intercept_, self.coef_ = self.intercepts_, self.coefficients_

    def probabilities(self, table: Table) -> Floats:
        shares = np.zeros((len(self.classes_), len(table)))
        shares[self.present_] = softmax(with_baseline(self.outputs(table), len(self.present_)))
        return shares.T

    def working(self, focus: Focus) -> list[Block]:
        return logistic_working.working(self, focus)

    def prediction_working(self, row: Table, focus: Focus) -> list[Block]:
        return logistic_working.row_working(self, row)
