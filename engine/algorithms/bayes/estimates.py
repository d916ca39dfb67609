"""What Naive Bayes learns about one column: how likely each value is within each class.

Every estimate has `log_factors(values)`, which is classes × rows, with 0 for a skipped factor.
"""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np

from engine.algorithms.trees.segments import in_order
from engine.core.arrays import Booleans, Floats, Integers
from engine.core.column import Column
from engine.core.errors import InputError
from engine.core.formula import Formula
from engine.core.messages import Message
from engine.formulas.probability import (
    FREQUENCY,
    LAPLACE,
    LOG_NORMAL_DENSITY,
    M_ESTIMATE,
    NORMAL_AREA,
)

SMOOTHINGS = {"none": FREQUENCY, "laplace": LAPLACE, "m_estimate": M_ESTIMATE}
DEVIATIONS_PER_GAP = 6
"""The least deviation is the one that fits ±3σ into one gap between a column's values."""
LEAST_AREA = 1e-75
MOST_CELLS = 20_000_000
_GAP_OF_ONE_VALUE = 0.01
_FEW_CLASSES = 4
"""Up to here a matrix product is quicker than `bincount`."""


@dataclass(frozen=True)
class Classes:
    """The training rows' class codes and weights (None if all are 1), and how many classes."""

    codes: Integers
    weights: Floats | None
    count: int

    def where(self, kept: Booleans) -> "Classes":
        weights = None if self.weights is None else self.weights[kept]
        return Classes(self.codes[kept], weights, self.count)

    @cached_property
    def sizes(self) -> Floats:
        return np.bincount(self.codes, self.weights, self.count).astype(np.float64)

    def totals(self, values: Floats) -> Floats:
        """The weighted sum of some values in each class."""
        values = values if self.weights is None else self.weights * values
        if self.count <= _FEW_CLASSES:
            return self._membership @ values
        return np.bincount(self.codes, values, self.count).astype(np.float64)

    @cached_property
    def _membership(self) -> Floats:
        """classes × rows, of 0 and 1."""
        membership: Floats = (self.codes == np.arange(self.count)[:, None]) * 1.0
        return membership


@dataclass
class Frequencies:
    """A column of categories."""

    column: Column
    counts: Floats
    """classes × labels"""
    present: Booleans
    """Which labels count as values of the column. The others are skipped."""
    smoothing: str = "laplace"
    size: float = 1
    priors: list[Any] = field(default_factory=list)
    """For the m-estimate, each label's prior probability."""

    @classmethod
    def count(cls, column: Column, classes: Classes) -> Self:
        # Two spare places at the start take the codes of missing and unseen values.
        width = len(column.labels) + 2
        cells = classes.codes * width + (column.values + 2)
        counts = np.bincount(cells, classes.weights, classes.count * width)
        known = counts.reshape(classes.count, width)[:, 2:].astype(np.float64)
        return cls(column, known, known.sum(axis=0) > 0)

    @property
    def formula(self) -> Formula:
        return SMOOTHINGS[self.smoothing]

    @property
    def is_useful(self) -> bool:
        return bool(self.present.any())

    def probabilities(self) -> Floats:
        """classes × labels. A class with no known value favours none of them."""
        values = int(self.present.sum())
        estimates = self.formula(
            count=self.counts,
            rows=self.counts.sum(axis=1, keepdims=True),
            values=values,
            size=self.size,
            prior=np.array(self.priors, dtype=np.float64),
        )
        return np.where(np.isnan(estimates), 1 / max(values, 1), estimates)

    def uses(self, value: float) -> bool:
        return value >= 0 and bool(self.present[int(value)])

    def log_factors(self, values: Integers) -> Floats:
        logs = np.zeros((len(self.counts), len(self.present) + 2))
        with np.errstate(divide="ignore"):
            logs[:, :-2] = np.log(np.where(self.present, self.probabilities(), 1))
        return logs[:, values]


@dataclass
class Normals:
    """A column of numbers, as one normal curve per class."""

    column: Column
    rows: Floats
    """Each class's weight among the rows where the column is known."""
    means: Floats
    measured: Floats
    """Each class's deviation before the floor; 0 where it has none."""
    deviations: Floats
    is_sample: bool
    """Whether the variance divides by n − 1."""
    gap: float | None = None
    """The mean gap between the column's values, where the floor needed it."""
    is_useful: bool = True

    @classmethod
    def measure(cls, column: Column, classes: Classes, is_sample: bool) -> Self:
        values, classes = _known(column, classes)
        rows, means, measured = _moments(values, classes, is_sample)
        normals = cls(column, rows, means, measured, measured, is_sample)
        if measured.all():
            return normals
        if not len(values) or values.min() == values.max():
            normals.is_useful = False
            return normals
        # Only now is the column sorted, which costs more than all the rest.
        normals.gap = mean_gap(values)
        normals.deviations = np.where(measured > 0, measured, normals.gap / DEVIATIONS_PER_GAP)
        if not rows.all():
            everyone = Classes(np.zeros_like(classes.codes), classes.weights, 1)
            _, mean, deviation = _moments(values, everyone, is_sample)
            normals.means[rows == 0] = mean[0]
            normals.deviations[rows == 0] = deviation[0] or normals.gap
        return normals

    def uses(self, value: float) -> bool:
        return self.is_useful and not math.isnan(value)

    def as_used(self, values: Floats) -> Floats:
        return values

    def log_factors(self, values: Floats) -> Floats:
        if not self.is_useful:
            return np.zeros((len(self.means), len(values)))
        with np.errstate(over="ignore"):
            logs: Floats = LOG_NORMAL_DENSITY(
                value=values, mean=self.means[:, None], deviation=self.deviations[:, None]
            )
        logs[:, np.isnan(values)] = 0
        return logs


class RoundedNormals(Normals):
    """Weka's way: values are rounded to the column's precision, and a factor is an area."""

    gap: float

    @classmethod
    def round(cls, column: Column, classes: Classes) -> Self:
        values, classes = _known(column, classes)
        gap = mean_gap(values)
        rows, means, measured = _moments(np.rint(values / gap) * gap, classes, is_sample=False)
        deviations = np.maximum(measured, gap / DEVIATIONS_PER_GAP)
        return cls(column, rows, means, measured, deviations, False, gap)

    def as_used(self, values: Floats) -> Floats:
        rounded: Floats = np.rint(values / self.gap) * self.gap
        return rounded

    def area_bounds(self, rounded: Floats) -> dict[str, Any]:
        """The inputs of NORMAL_AREA, each classes × values."""
        distances, deviations = rounded - self.means[:, None], self.deviations[:, None]
        return {
            "upper": _cumulative((distances + self.gap / 2) / deviations),
            "lower": _cumulative((distances - self.gap / 2) / deviations),
            "precision": self.gap,
        }

    def log_factors(self, values: Floats) -> Floats:
        distinct, positions = np.unique(self.as_used(values), return_inverse=True)
        logs: Floats = np.log(np.maximum(NORMAL_AREA(**self.area_bounds(distinct)), LEAST_AREA))
        logs[:, np.isnan(distinct)] = 0
        return logs[:, positions]


Estimate: TypeAlias = Frequencies | Normals


def check_size(cells: int) -> None:
    if cells > MOST_CELLS:
        raise InputError(Message("bayes.many_cells", cells=cells, most=MOST_CELLS))


def mean_gap(values: Floats) -> float:
    gaps = np.diff(in_order(values[None])[1][0])
    if not gaps.any():
        return _GAP_OF_ONE_VALUE
    # The gaps are added in order, as the last bit decides how a value halfway between two rounds.
    return float(gaps.cumsum()[-1] / np.count_nonzero(gaps))


def _known(column: Column, classes: Classes) -> tuple[Floats, Classes]:
    known = column.known
    return (column.values, classes) if known.all() else (column.values[known], classes.where(known))


def _moments(values: Floats, classes: Classes, is_sample: bool) -> tuple[Floats, Floats, Floats]:
    """Each class's weight, mean and deviation."""
    rows = classes.sizes
    divisors = np.where(rows > 0, rows, np.inf)

    def first_two_moments(offsets: Floats) -> tuple[Floats, Floats]:
        shifts = classes.totals(offsets) / divisors
        return shifts, np.maximum(classes.totals(offsets * offsets) / divisors - shifts**2, 0)

    # Moving the origin changes no spread, and a near one keeps the squares from cancelling. Where
    # one is not near enough for all, each class is measured from a member of its own, which also
    # gives a constant class a deviation of exactly 0.
    origins = np.full(classes.count, values[0] if len(values) else 0.0)
    shifts, variances = first_two_moments(values - origins[0])
    if (variances < 1e-3 * shifts**2).any():
        origins[classes.codes] = values
        shifts, variances = first_two_moments(values - origins[classes.codes])
    if is_sample:
        # Weights that add up to less than the rows, such as shares, are only relative.
        sizes = (
            rows
            if classes.weights is None
            else np.maximum(rows, replace(classes, weights=None).sizes)
        )
        variances *= sizes / np.where(sizes > 1, sizes - 1, np.inf)
    means, deviations = np.where(rows > 0, origins + shifts, 0), np.sqrt(variances)
    deviations[deviations <= 1e-14 * np.abs(means)] = 0
    return rows, means, deviations


def _cumulative(scores: Floats) -> Floats:
    """The standard normal distribution function, which numpy lacks."""
    tails = map(math.erfc, (scores / -math.sqrt(2)).ravel().tolist())
    return np.fromiter(tails, np.float64, scores.size).reshape(scores.shape) / 2
