"""Distances made of one difference per column: Manhattan to maximum, and Mahalanobis."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.algorithms.products import gram
from engine.algorithms.similarity.distance import NOISE, Distance, never_equal, over_shared_items
from engine.algorithms.similarity.points import Points
from engine.core.arrays import Array, Floats, Integers
from engine.core.errors import InputError
from engine.core.messages import Message
from engine.core.table import Table

POWERS = {"manhattan": 1.0, "euclidean": 2.0, "maximum": math.inf}


class Minkowski(Distance):
    """Categories differ by 0 or 1, and a missing value is as far away as it could be.

    The farther end of a range is |value − middle| + half the range away. So in `points` a missing
    number stands at the middle, with that half as its `slack`, which is added to any difference.
    """

    def __init__(self, table: Table, measure: str, normalization: str, power: float) -> None:
        super().__init__(table, measure, normalization)
        self.power = power
        low, high = self.scale.normalized(np.c_[self.scale.low, self.scale.high]).T
        if normalization == "min_max":
            high = np.ones_like(high)
        self.middle: Floats = (low + high) / 2
        self.half_range: Floats = (high - low) / 2

    def points(self, table: Table) -> Points:
        points = super().points(table)
        missing = np.isnan(points.numbers)
        if missing.any():
            points = replace(
                points,
                numbers=np.where(missing, self.middle[:, None], points.numbers),
                extras={"slack": missing * self.half_range[:, None]},
            )
        if points.sets is not None and self.power < math.inf:
            points.extras["item_total"] = points.item_totals(self.power)
        return points

    def between(self, first: Points, second: Points) -> Floats:
        totals = self.totals(first, np.arange(len(first))[:, None], second, None)
        if first.sets is not None and self.power == math.inf:
            np.maximum(totals, _largest_item_difference(first, second), out=totals)
        elif first.sets is not None:
            totals += self._item_differences(first, second)
        return self.root(totals)

    def paired(self, first: Points, own: Integers, second: Points, theirs: Integers) -> Floats:
        """The distance from each row `own[i]` to the row `theirs[i]`, for rows without items."""
        return self.root(self.totals(first, own, second, theirs))

    def accumulate(self, totals: Floats, differences: Floats) -> None:
        """Add one column's differences to the totals. Both arrays are overwritten."""
        if self.power == 2:
            np.square(differences, out=differences)
        else:
            np.abs(differences, out=differences)
            if 1 < self.power < math.inf:
                differences **= self.power
        (np.maximum if self.power == math.inf else np.add)(totals, differences, out=totals)

    def raised(self, distances: Floats) -> Floats:
        """The totals whose roots these are."""
        return distances**self.power if 1 < self.power < math.inf else distances

    def root(self, totals: Floats) -> Floats:
        return totals ** (1 / self.power) if 1 < self.power < math.inf else totals

    def totals(
        self, first: Points, own: Integers, second: Points, theirs: Integers | None
    ) -> Floats:
        """`paired` before its root is taken; with no `theirs`, against every row of `second`.

        If `second` was taken with a matrix of positions, `theirs` picks whole lines of it.
        """

        def chosen(values: Array) -> Array:
            return values if theirs is None else values.take(theirs, axis=0)

        leading = () if theirs is None else (len(theirs),)
        shape = np.broadcast_shapes(own.shape, leading + second.numbers.shape[1 + len(leading) :])
        totals = np.zeros(shape)
        own_slack, their_slack = first.extras.get("slack"), second.extras.get("slack")
        for column, (x, y) in enumerate(zip(first.numbers, second.numbers, strict=True)):
            if theirs is None:
                differences = y - x[own]
            else:
                differences = chosen(y)
                differences -= x[own]
            if own_slack is not None or their_slack is not None:
                np.abs(differences, out=differences)
            if own_slack is not None:
                differences += own_slack[column][own]
            if their_slack is not None:
                differences += chosen(their_slack[column])
            self.accumulate(totals, differences)
        if len(first.codes):
            unequal = np.zeros(shape, dtype=np.int32)
            for codes, others in zip(never_equal(first.codes[:, own]), second.codes, strict=True):
                unequal += codes != chosen(others)
            totals = np.maximum(totals, unequal > 0) if self.power == math.inf else totals + unequal
        return totals

    def _item_differences(self, first: Points, second: Points) -> Floats:
        """Every amount as if the other row lacked the item, put right for the shared items."""

        def correction(x: Floats, y: Floats) -> Floats:
            if self.power == 2:
                return 2 * x * y
            return np.abs(x) ** self.power + np.abs(y) ** self.power - np.abs(x - y) ** self.power

        apart = first.extras["item_total"][:, None] + second.extras["item_total"]
        totals = apart - over_shared_items(first, second, correction)
        return np.where(totals > NOISE * apart, totals, 0)


def _largest_item_difference(first: Points, second: Points) -> Floats:
    assert first.sets is not None and second.sets is not None
    largest = np.zeros((len(first), len(second)))
    starts, codes, amounts = first.sets
    their_rows = second.sets.rows
    for row, maxima in enumerate(largest):
        own = slice(starts[row], starts[row + 1])
        unshared = ~np.isin(second.sets.codes, codes[own])
        np.maximum.at(maxima, their_rows[unshared], np.abs(second.sets.amounts[unshared]))
        shared_codes, shared_rows, shared_amounts = (
            part[~unshared] for part in (second.sets.codes, their_rows, second.sets.amounts)
        )
        for code, amount in zip(codes[own], amounts[own], strict=True):
            holders = shared_codes == code
            differences = np.full(len(second), amount)
            differences[shared_rows[holders]] -= shared_amounts[holders]
            np.maximum(maxima, np.abs(differences), out=maxima)
    return largest


class Mahalanobis(Minkowski):
    """Euclidean distance once the numbers are whitened, since Σ⁻¹ = WᵀW.

    A missing number is taken as its column's mean. Directions in which the data never varies are
    left out, which is the pseudo-inverse on the scale of correlations.
    """

    def __init__(self, table: Table, covariance: Sequence[Sequence[float]] | None) -> None:
        super().__init__(table, "mahalanobis", "none", 2)
        if covariance is None:
            centred = self._centred(table)
            self.covariance: Floats = gram(centred) / max(len(table) - 1, 1)
        else:
            self.covariance = _checked(np.array(covariance), len(self.scale.numeric))
        deviations = np.sqrt(np.diag(self.covariance))
        deviations[deviations == 0] = np.inf
        variances, directions = np.linalg.eigh(self.covariance / deviations / deviations[:, None])
        kept = variances > 1e-12 * variances.max(initial=0)
        self.whitening: Floats = (directions[:, kept] / np.sqrt(variances[kept])).T / deviations

    def points(self, table: Table) -> Points:
        centred = self._centred(table)
        # A matrix product may round equal rows differently; these sums cannot.
        numbers = np.zeros((len(self.whitening), len(table)))
        for weights, values in zip(self.whitening.T, centred, strict=True):
            numbers += weights[:, None] * values
        points = super().points(table)
        points.extras.pop("slack", None)
        return replace(points, numbers=numbers)

    def _centred(self, table: Table) -> Floats:
        centred: Floats = self.scale.filled_numbers(table) - self.scale.mean[:, None]
        return centred


def _checked(covariance: Array, columns: int) -> Floats:
    if covariance.shape != (columns, columns):
        raise InputError(Message("similarity.errors.covariance_size", size=columns), "covariance")
    if not np.allclose(covariance, covariance.T) or np.linalg.eigvalsh(covariance).min() <= 0:
        raise InputError(Message("similarity.errors.covariance_invalid"), "covariance")
    return covariance
