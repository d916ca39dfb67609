"""The impurity measures in the forms that make a search quick. Tests tie them to the formulas.

Weights here are shares of their node. A part's purity is minus its weight times its impurity, up to
a term that cancels, so a split's gain is its branches' purities less that of their union. Rows with
a missing value weigh nothing, which scales the gain by the known share, as C4.5 does.
"""

import numpy as np

from engine.algorithms.trees.counted_entropy import CountedEntropy
from engine.algorithms.trees.level import Level
from engine.algorithms.trees.segments import (
    UNIT,
    fixed,
    real,
    remaining,
    running,
    starts_of,
)
from engine.algorithms.trees.sides import TINY, EvenSides, Sides, x_log_x
from engine.algorithms.trees.sorting import Lines
from engine.algorithms.trees.sweeps import Scored, Sweep
from engine.algorithms.trees.targets import Classes, Target
from engine.core.arrays import Array


class Criterion:
    """`stats` has the classes as its first axis; for a number, the weight and the weighted sum."""

    def purity(self, stats: Array) -> Array:
        raise NotImplementedError

    def sweep(self, sides: Sides) -> Sweep:
        raise NotImplementedError

    def size(self, stats: Array) -> Array:
        sizes: Array = stats.sum(axis=0)
        return sizes

    def tally(self, level: Level, cells: Array, shifts: Array | int, count: int) -> Array:
        """The stats of each cell. A piece's cell is `cells + shifts`, which is lines × pieces."""
        assert isinstance(level.target, Classes)
        cells += level.outcomes.astype(np.intp) * count + shifts
        weights = None if level.is_even else np.tile(level.pieces.weights, len(cells))
        stats = np.bincount(cells.ravel(), weights, level.target.count * count).reshape(-1, count)
        weighted: Array = stats * (level.pieces.weights[0] if level.is_even else 1.0)
        return weighted


class Entropy(Criterion):
    def purity(self, stats: Array) -> Array:
        purity: Array = x_log_x(stats).sum(axis=0) - x_log_x(self.size(stats))
        return purity

    def sweep(self, sides: Sides) -> Sweep:
        # Passing a piece changes only its own class's terms, so the cost is not per class. The
        # changes cancel over a whole node, so one running sum serves all the nodes.
        if isinstance(sides, EvenSides):
            return CountedEntropy(sides)
        steps, sizes = _terms(sides)

        def gains(lines: Lines) -> Array:
            sums = lines.from_classes(steps)
            sums.cumsum(axis=1, out=sums)
            sums -= sizes
            return sums

        return Scored(sides.level, gains)


def _terms(sides: Sides) -> tuple[Array, Array]:
    """In class order, each piece's change to the classes' terms; and each cut's term for sizes."""
    level, starts = sides.level, sides.groups[0]
    _, own, rest = sides.within_classes()
    terms = fixed(x_log_x(real(own)) + x_log_x(real(rest)))
    steps = terms.copy()
    steps[:, 1:] -= terms[:, :-1]
    steps[:, starts] = terms[:, starts] - terms[:, np.append(starts[1:], 0) - 1]
    sizes = fixed(x_log_x(sides.left) + x_log_x(sides.right))
    return steps, sizes - level.spread(sizes[:, level.ends])


class Gini(Criterion):
    def purity(self, stats: Array) -> Array:
        purity: Array = (stats * stats).sum(axis=0) / (self.size(stats) + TINY)
        return purity

    def sweep(self, sides: Sides) -> Sweep:
        level = sides.level
        assert isinstance(level.target, Classes)
        if level.target.count == 2:
            # With two classes the index is twice the variance of the class's code.
            if isinstance(sides, EvenSides):
                return _two_class_sweep(sides)
            centred = level.outcomes - level.spread(level.summary[:, 1] / level.sizes)
            return _variance_sweep(sides, centred * np.sqrt(2))
        shares, own, rest = sides.within_classes()
        left_steps = _square(own) - _square(own - shares)
        right_steps = _square(rest + shares) - _square(rest)
        per_left, per_right = 1 / (sides.left + 1 / UNIT), 1 / (sides.right + 1 / UNIT)

        def gains(lines: Lines) -> Array:
            purity = running(lines.from_classes(left_steps), level.starts) * per_left
            purity -= level.spread(purity[:, level.ends])
            purity += remaining(lines.from_classes(right_steps), level.starts) * per_right
            whole: Array = purity.astype(np.int64)
            return whole

        return Scored(level, gains)


def _square(amounts: Array) -> Array:
    squares: Array = (real(amounts) * amounts).astype(np.int64)
    return squares


class Misclassification(Criterion):
    def purity(self, stats: Array) -> Array:
        purity: Array = stats.max(axis=0)
        return purity

    def sweep(self, sides: Sides) -> Sweep:
        level = sides.level
        shares, own, rest = sides.within_classes()
        # Lifting each node above the one before makes a running maximum start afresh there.
        lift = 2.0 * level.pieces.nodes

        def gains(lines: Lines) -> Array:
            left = np.maximum.accumulate(lines.from_classes(real(own)) + lift, axis=1)
            onwards = lines.from_classes(real(rest + shares)) - lift
            right = np.maximum.accumulate(onwards[:, ::-1], axis=1)[:, ::-1]
            whole = level.spread(left[:, level.ends])
            return fixed(left - whole + np.roll(right + lift, -1, axis=1))

        return Scored(level, gains)


class Variance(Criterion):
    """Gains are shares of the node's variance, so the target's unit does not matter."""

    def purity(self, stats: Array) -> Array:
        purity: Array = stats[1] ** 2 / (stats[0] + TINY)
        return purity

    def size(self, stats: Array) -> Array:
        sizes: Array = stats[0]
        return sizes

    def sweep(self, sides: Sides) -> Sweep:
        return _variance_sweep(sides, _standardised(sides.level))

    def tally(self, level: Level, cells: Array, shifts: Array | int, count: int) -> Array:
        cells += shifts
        amounts = level.pieces.weights, level.pieces.weights * _standardised(level)
        return np.stack(
            [np.bincount(cells.ravel(), np.tile(each, len(cells)), count) for each in amounts]
        )


def _standardised(level: Level) -> Array:
    sizes, means, errors = level.summary.T
    deviations = np.sqrt(errors / sizes) + (errors == 0)
    scores: Array = (level.outcomes - level.spread(means)) / level.spread(deviations)
    return scores


def _variance_sweep(sides: Sides, centred: Array) -> Sweep:
    """With s the left side's sum of distances from the mean, the gain is s²/left + s²/right."""
    level = sides.level
    moments = (level.shares * centred).astype(np.int64)
    # Where targets differ only in their last digits, the rounded mean is far from their centre.
    excess = level.spread(real(np.add.reduceat(moments, level.starts)))
    moments = sides.lines.tracked.by_id(moments - (excess * level.shares).astype(np.int64))
    known = sides.left + sides.right
    product = sides.left * sides.right
    scale = known / np.where(product > 0, product * UNIT, np.inf)

    def gains(lines: Lines) -> Array:
        sums = running(lines.read(moments), level.starts).astype(np.float64)
        if lines.known is not None:
            # The mean is that of the rows whose value is known.
            totals = level.spread(sums[:, level.ends])
            sums -= totals * sides.left / (known + TINY)
        sums *= sums
        sums *= scale
        # No rounding, under however unequal weights, may take a gain out of its node's band.
        return np.minimum(sums, 2 * UNIT, out=sums).astype(np.int64)

    return Scored(level, gains)


def _two_class_sweep(sides: Sides) -> Sweep:
    """The same where all pieces weigh alike, for which a count of one class is enough."""
    level = sides.level
    ones = np.add.reduceat(level.outcomes, level.starts, dtype=np.intp)
    expected = level.spread(starts_of(ones) * 1.0) + sides.left * level.spread(ones * 1.0)
    scale = level.spread(2 * UNIT / level.lengths / level.lengths) / (
        sides.left * sides.right + 1e-18
    )
    scale[:, level.ends] = 0

    def gains(lines: Lines) -> Array:
        sums = lines.labels.cumsum(axis=1, dtype=np.uint32) - expected
        sums *= sums
        sums *= scale
        whole: Array = sums.astype(np.int64)
        return whole

    return Scored(level, gains)


def criterion_for(name: str, target: Target) -> Criterion:
    if not isinstance(target, Classes):
        return Variance()
    return {"gini": Gini, "error": Misclassification}.get(name, Entropy)()
