"""Cut points that divide numbers into intervals. A value on a cut belongs to the lower interval.

Every function skips missing values and returns its cuts in rising order. There may be fewer than
were asked for, since equal values are never separated.

>>> temperatures = np.array([64, 65, 68, 69, 70, 71, 72, 72, 75, 75, 80, 81, 83, 85.0])
>>> equal_width(temperatures, 3).tolist(), k_medians(temperatures, 2).tolist()
([71.0, 78.0], [77.5])
>>> np.bincount(bin_codes(temperatures, equal_width(temperatures, 3))).tolist()
[6, 4, 4]
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.algorithms.prepare.formulas import EQUAL_WIDTH_CUT, MDL_THRESHOLD, delta_formula
from engine.algorithms.prepare.medians import best_groups
from engine.core.arrays import TOLERANCE, Floats, Integers, first_best
from engine.core.column import MISSING, Column, date_text, number_text
from engine.core.values import Numbered
from engine.formulas.impurity import ENTROPY


def equal_width(values: Floats, bins: int) -> Floats:
    """Intervals of the same length, from the least value to the greatest."""
    known = values[~np.isnan(values)]
    if not len(known) or known.min() == known.max():
        return np.empty(0)
    low, high = known.min(), known.max()
    cuts = EQUAL_WIDTH_CUT(low=low, high=high, number=np.arange(1, bins), bins=bins)
    return np.unique(_tidy(cuts, (high - low) / bins))


def equal_frequency(values: Floats, bins: int, weights: Floats | None = None) -> Floats:
    """Each interval takes as near an equal share of the rows left as ties allow; else the lower."""
    distinct, amounts = tally(values, weights)
    reached = np.cumsum(amounts)
    last_values: list[int] = []
    start, taken = 0, 0.0
    for bins_left in range(bins, 1, -1):
        if start >= len(distinct) - 1:
            break
        ideal = taken + (reached[-1] - taken) / bins_left
        last = start + int(first_best(-np.abs(reached[start:-1] - ideal)))
        last_values.append(last)
        start, taken = last + 1, reached[last]
    return _after(distinct, np.array(last_values, dtype=np.intp))


def k_medians(values: Floats, bins: int, weights: Floats | None = None) -> Floats:
    """The intervals whose values lie, in total, closest to their interval's median."""
    distinct, amounts = tally(values, weights)
    if len(distinct) <= bins:
        return _after(distinct, np.arange(len(distinct) - 1))
    return _after(distinct, best_groups(distinct, amounts, bins) - 1)


def entropy_mdl(
    values: Floats, classes: Integers, weights: Floats | None = None, count_cuts: bool = False
) -> Floats:
    """Fayyad and Irani's method: cut where the entropy falls most, for as long as that pays.

    Naming a cut costs log₂(N − 1) bits or, with `count_cuts`, log₂ of the number of candidates.
    """
    attempts = entropy_attempts(values, classes, weights, count_cuts)
    return np.sort([attempt.cut for attempt in attempts if attempt.is_kept])


@dataclass(frozen=True)
class Attempt:
    """The search for a cut in one interval. `left` and `right` are the best cut's class weights."""

    low: float
    high: float
    candidates: Floats
    entropies: Floats
    """The weighted entropy that each candidate would leave."""
    cut: float
    left: Floats
    right: Floats
    choices: float
    """How many places the cut is taken to be chosen from."""

    @property
    def is_kept(self) -> bool:
        counts = np.stack([self.left + self.right, self.left, self.right], axis=1)
        rows, present = counts.sum(axis=0), (counts > 0).sum(axis=0)
        whole, left, right = ENTROPY(counts=counts, rows=rows)
        delta = delta_formula(present[0])(
            classes=present[0],
            entropy=whole,
            left_classes=present[1],
            left_entropy=left,
            right_classes=present[2],
            right_entropy=right,
        )
        needed = MDL_THRESHOLD(choices=self.choices, delta=delta, rows=rows[0])
        return bool(whole - self.entropies.min() > max(needed, TOLERANCE))


def entropy_attempts(
    values: Floats, classes: Integers, weights: Floats | None = None, count_cuts: bool = False
) -> Iterator[Attempt]:
    """Every interval that `entropy_mdl` examines, each before its two parts."""
    weights = np.ones(len(values)) if weights is None else weights
    rows = np.flatnonzero(~np.isnan(values) & (classes >= 0) & (weights > 0))
    rows = rows[np.argsort(values[rows])]
    values, classes, weights = values[rows], classes[rows], weights[rows]
    class_count = int(classes.max(initial=0)) + 1
    earlier = _earlier_in_class(classes, weights)
    pending = deque([(0, len(rows))])
    while pending:
        start, end = pending.popleft()
        part, own, weight = values[start:end], classes[start:end], weights[start:end]
        places = np.flatnonzero(part[:-1] < part[1:])
        if not len(places) or (own == own[0]).all():
            continue
        before = (
            earlier[start:end] - np.bincount(classes[:start], weights[:start], class_count)[own]
        )
        entropies = _split_entropies(own, weight, before)[places]
        size = int(places[first_best(-entropies)]) + 1
        attempt = Attempt(
            low=part[0],
            high=part[-1],
            candidates=part[places] / 2 + part[places + 1] / 2,
            entropies=entropies,
            cut=_after(part, np.array([size - 1]))[0],
            left=np.bincount(own[:size], weight[:size], class_count) * 1.0,
            right=np.bincount(own[size:], weight[size:], class_count) * 1.0,
            choices=len(places) if count_cuts else max(float(weight.sum()) - 1, 1),
        )
        yield attempt
        if attempt.is_kept:
            pending += [(start, start + size), (start + size, end)]


def bin_codes(values: Floats, cuts: Floats) -> Integers:
    """Each value's interval, counted from 0, or MISSING."""
    return np.where(np.isnan(values), MISSING, np.searchsorted(cuts, values)).astype(np.int32)


def interval_labels(column: Column, cuts: Floats) -> tuple[str, ...]:
    """Names such as "(71, 78]", with enough digits to be true of every value in the column."""
    if column.kind == "date":
        # A cut at noon between two whole days says no more than the earlier day does.
        days = np.floor(cuts)
        ends = list(map(date_text, days if _divides_alike(column, cuts, days) else cuts))
    else:
        digits = 3 - min(0, int(np.log10(np.abs(cuts[cuts != 0]).min(initial=1))))
        rounded = (np.array([round(cut, n) for cut in cuts.tolist()]) for n in range(digits, 13))
        shown = next((each for each in rounded if _divides_alike(column, cuts, each)), cuts)
        ends = [number_text(cut).replace("-", "−") for cut in shown]
    inner = [f"({low}, {high}]" for low, high in pairwise(["−∞", *ends])]
    return tuple(map(Numbered, [*inner, f"({ends[-1] if ends else '−∞'}, ∞)"]))


def binned(column: Column, cuts: Floats) -> Column:
    """A column of numbers as an ordinal column of intervals."""
    codes = bin_codes(column.values, cuts)
    return Column(column.name, "ordinal", codes, interval_labels(column, cuts), column.role)


def tally(values: Floats, weights: Floats | None = None) -> tuple[Floats, Floats]:
    """The distinct known values in rising order, and the weight of each."""
    if weights is None or (weights == 1).all():
        distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
        return distinct, counts * 1.0
    usable = ~np.isnan(values) & (weights > 0)
    distinct, codes = np.unique(values[usable], return_inverse=True)
    return distinct, np.bincount(codes, weights[usable]) * 1.0


def _divides_alike(column: Column, cuts: Floats, others: Floats) -> bool:
    moved = cuts != others
    return bool((np.diff(others) > 0).all()) and np.array_equal(
        np.searchsorted(cuts[moved], column.values), np.searchsorted(others[moved], column.values)
    )


def _after(ordered: Floats, positions: Integers) -> Floats:
    """Halfway from the values at some positions to the next ones."""
    below, above = ordered[positions], ordered[positions + 1]
    middle = _tidy(below / 2 + above / 2, above - below)
    # Two neighbouring floats have nothing between them.
    return np.where(middle < above, middle, below)


def _tidy(cuts: Floats, spacing: Floats | float) -> Floats:
    """Without rounding noise, so that 0.3 falls below a cut that is 0.3 on paper."""
    short = np.array([float(f"{cut:.13g}") for cut in cuts])
    short[np.abs(cuts) < 1e-13 * spacing] = 0
    return np.where(np.abs(short - cuts) < 1e-6 * spacing, short, cuts)


def _earlier_in_class(classes: Integers, weights: Floats) -> Floats:
    """For each row, the weight of the rows of its class that come before it."""
    order = np.argsort(classes.astype(np.min_scalar_type(classes.max(initial=0))), kind="stable")
    totals = np.bincount(classes, weights)
    earlier = np.empty(len(classes))
    earlier[order] = np.cumsum(weights[order])
    return earlier - weights - (np.cumsum(totals) - totals)[classes]


def _split_entropies(classes: Integers, weights: Floats, before: Floats) -> Floats:
    """The weighted entropy of a cut after each row.

    With f(x) = x log x, a side's weight times its entropy is f(weight) − Σ f(class weight). Moving
    the cut past a row changes only its own class's terms, so a running sum gives every cut.
    """

    def f(amount: Floats) -> Floats:
        product: Floats = amount * np.log2(np.maximum(amount, 1e-300))
        return product

    totals = np.bincount(classes, weights) * 1.0
    after = totals[classes] - before
    changes = f(before + weights) - f(before) + f(after - weights) - f(after)
    left = np.cumsum(weights)
    entropies: Floats = f(left) + f(left[-1] - left) - f(totals).sum() - np.cumsum(changes)
    return entropies / float(left[-1])
