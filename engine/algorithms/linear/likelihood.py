"""Newton's method for the coefficients under which the training classes are likeliest."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.algorithms.linear.least_squares import conjugate_gradient
from engine.algorithms.linear.terms import Design
from engine.core.arrays import Floats, Integers

_SETTLED = 1e-13
"""Stop when a step promises to lower the mean loss by less than this."""
_MOST_INNER_STEPS = 200
_MOST_HALVINGS = 40
_CAUTION, _FADING = 0.5, 0.3
"""How much of an overshoot is remembered, and how much of that is left after each step."""


@dataclass
class Point:
    coefficients: Floats
    """outputs × (1 + terms); the first of each is the level."""
    loss: float
    shares: Floats
    """outputs × rows: the probability of each class that has a score of its own."""
    is_settled: bool = False


def with_baseline(scores: Floats, classes: int) -> Floats:
    """With two classes only the second has a score, and the first's is 0."""
    return np.vstack([np.zeros_like(scores), scores]) if classes == 2 else scores


class Likelihood:
    """The loss −Σ weight × ln P(class of the row) + ridge/2 × Σ coefficient²."""

    def __init__(
        self, design: Design, variances: Floats, codes: Integers, weights: Floats, ridge: float
    ) -> None:
        self.design, self.weights = design, weights
        self.codes, self.rows = codes, np.arange(len(codes))
        self.counts = np.bincount(codes, weights)
        self.outputs = 1 if len(self.counts) == 2 else len(self.counts)
        self.variances = np.r_[1, variances]
        self.penalties = np.r_[0, np.full(len(variances), ridge)]
        truth = codes == np.arange(len(self.counts))[-self.outputs :, None]
        self.observed = self._against(truth * weights)

    def descend(self) -> Iterator[Point]:
        """The start, where only the class frequencies count, and then the point after each step."""
        logs = np.log(self.counts)
        start = np.zeros((self.outputs, len(self.penalties)))
        start[:, 0] = logs[1] - logs[0] if len(logs) == 2 else logs - logs.mean()
        point, total = self._at(start), self.weights.sum()
        # A row that looks certain adds no curvature, so a step can throw it far over the boundary,
        # and under very unequal weights nearly every step would. Such rows are remembered, and
        # count as less certain in the next Hessians. The slope is untouched, so the answer is too.
        doubt: Floats | None = None
        while True:
            yield point
            step, promise = self._newton_step(point, doubt)
            if promise <= _SETTLED * total and doubt is not None:
                doubt = None
                step, promise = self._newton_step(point, doubt)
            if promise <= _SETTLED * total:
                point.is_settled = True
                return
            overshoot = None
            for halvings in range(_MOST_HALVINGS):
                trial = self._at(point.coefficients + step / 2**halvings)
                if trial.loss < point.loss - 1e-4 * promise / 2**halvings:
                    break
                overshoot = trial
            else:
                # No step lowers the loss any more within the precision of a float.
                point.is_settled = True
                return
            if doubt is not None:
                doubt *= _FADING
            if overshoot is not None:
                swing = _CAUTION * np.abs(overshoot.shares - point.shares)
                doubt = swing if doubt is None else np.maximum(doubt, swing)
            point = trial

    def _at(self, coefficients: Floats) -> Point:
        scores = with_baseline(self._times(coefficients), len(self.counts))
        scores -= scores.max(axis=0)
        shares = np.exp(scores)
        sums = shares.sum(axis=0)
        surprise = self.weights @ (np.log(sums) - scores[self.codes, self.rows])
        loss = surprise + (self.penalties * coefficients**2).sum() / 2
        return Point(coefficients, float(loss), shares[-self.outputs :] / sums)

    def _newton_step(self, point: Point, doubt: Floats | None) -> tuple[Floats, float]:
        """The step to the bottom of the loss's parabola, and twice the fall that it promises."""
        shares = point.shares
        weighted = shares * self.weights
        downhill = self.observed - self._against(weighted) - self.penalties * point.coefficients
        if doubt is not None:
            # With two classes, the one without a score has swung just as far.
            shares = (shares + doubt) / (
                1 + (2 * doubt if self.outputs == 1 else doubt.sum(axis=0))
            )
            weighted = shares * self.weights
        # Were every row to couple the classes as the average one does, and the terms unrelated,
        # the Hessian would be diagonal along these axes.
        coupling = np.diag(weighted.sum(axis=1)) - weighted @ shares.T
        bends, axes = np.linalg.eigh(coupling)
        # Along a flat axis, such as raising all scores alike, the slope is only rounding noise.
        bends[bends < 1e-10 * bends[-1]] = bends[-1]
        diagonal = np.maximum(bends, 1e-12)[:, None] * self.variances + self.penalties
        diagonal[:, self.variances == 0] = np.inf

        def roughly_solve(slopes: Floats) -> Floats:
            solved: Floats = axes @ (axes.T @ slopes / diagonal)
            return solved

        # Far from the answer a rough step does as well as an exact one.
        distance = (downhill * roughly_solve(downhill)).sum() / self.weights.sum()
        tolerance = min(0.3, max(abs(distance) ** 0.25, 1e-2))
        curvature = partial(self._curvature, shares, weighted)
        step, _ = conjugate_gradient(
            curvature, downhill, roughly_solve, tolerance, _MOST_INNER_STEPS
        )
        return step, float((step * downhill).sum())

    def _curvature(self, shares: Floats, weighted: Floats, direction: Floats) -> Floats:
        """The Hessian of the loss times a direction."""
        changes = self._times(direction)
        changes -= (shares * changes).sum(axis=0)
        product: Floats = self._against(weighted * changes) + self.penalties * direction
        return product

    def _times(self, coefficients: Floats) -> Floats:
        return coefficients[:, :1] + self.design.times(coefficients[:, 1:])

    def _against(self, residuals: Floats) -> Floats:
        return np.hstack([residuals.sum(axis=1, keepdims=True), self.design.against(residuals)])
