"""The radius that the data suggests for DBSCAN."""

import math
from typing import NamedTuple

import numpy as np

from engine.algorithms.clusters.density import PAIRS_AT_ONCE, Distances
from engine.algorithms.clusters.linkage import agglomerate
from engine.algorithms.similarity.distance import slices
from engine.core.arrays import TOLERANCE, Floats, Integers

MOST_ROWS_SEARCHED = 2000
_PAIRS_FOR_K_DISTANCES = 10_000_000
_ABOVE_KNEE = 1.5
"""At the knee itself, thin clusters such as rings break into pieces."""
_AROUND_KNEE = (0.5, 2.5)
_SMALLEST_SHARE = 0.03
_LEAST_COVERED = 0.4
_LEAST_STEADY = 1.1
_LEAST_APART = 0.3
_LEAST_GROWTH = 2
"""Evenly spread rows also fall into large pieces, but these join before the neighbours double."""


def k_distances(distances: Distances, count: int, k: int, random: "np.random.Generator") -> Floats:
    """In rising order, each row's distance to its k-th nearest, itself being the first.

    On a large table, a sample of rows is measured against all of them.
    """
    rows = random.permutation(count)[: max(200, _PAIRS_FOR_K_DISTANCES // count)]
    place, found = min(k, count) - 1, []
    for block in slices(len(rows), PAIRS_AT_ONCE // count):
        measured = distances(rows[block], np.arange(count))
        measured[np.arange(len(measured)), rows[block]] = 0
        found.append(np.partition(measured, place, axis=1)[:, place].copy())
    return np.sort(np.concatenate(found))


class Levels(NamedTuple):
    """The large clusters at every radius. Entry i holds from `radii[i]` up to the next radius."""

    radii: Floats
    counts: Integers
    covered: Floats
    """The share of the rows that they hold."""
    apart: Floats
    """The same without the largest cluster."""


def suggested_radius(
    rising: Floats, distances: Distances, count: int, k: int, random: "np.random.Generator"
) -> float:
    """Somewhat above the knee of the k-distances, unless large clusters are clearer elsewhere."""
    rows = np.sort(random.permutation(count)[:MOST_ROWS_SEARCHED])
    matrix = distances(rows, rows)
    np.fill_diagonal(matrix, 0)
    knee = _knee(rising) or _grain(matrix, k)
    if not knee:
        return 0.0
    value = _ABOVE_KNEE * knee
    if k < len(rows):
        own = np.partition(matrix, k - 1, axis=1)[:, k - 1]
        is_sample = len(rows) < count
        own_knee = (_knee(np.sort(own)) or knee) if is_sample else knee
        levels = _levels(matrix, own, k, own_knee)
        if found := _steadiest_range(levels) or _most_apart(levels, matrix):
            low, high = found
            if not is_sample:
                value = float(np.clip(value, 1.01 * low, 0.98 * high))
            elif high < levels.radii[-1]:
                # The rows outside the sample can only join clusters sooner, so keep well below.
                value = min(value, math.sqrt(low * high * knee / own_knee))
            else:
                # The clusters are far apart, and a wider radius keeps their fringes with them.
                value = min(_ABOVE_KNEE * own_knee, _AROUND_KNEE[1] * knee)
    # Up to three digits, so that the radius shown is the radius used.
    digits = 2 - math.floor(math.log10(value))
    return round(math.ceil(value * 10.0**digits - 1e-7) / 10.0**digits, digits)


def _knee(rising: Floats) -> float:
    below = np.linspace(rising[0], rising[-1], len(rising)) - rising
    return float(rising[below.argmax()] if below.max() > 0 else rising[len(rising) // 2])


def _grain(matrix: Floats, k: int) -> float:
    """Where most rows have k copies, as whole numbers do: the usual k-distance without them.

    It is 0 if the different rows are so few that each is a large cluster in itself.
    """
    (firsts,) = ((matrix <= TOLERANCE).argmax(axis=1) == np.arange(len(matrix))).nonzero()
    if len(firsts) <= max(k, 1 / _SMALLEST_SHARE):
        return 0.0
    return float(np.median(np.partition(matrix[np.ix_(firsts, firsts)], k - 1)[:, k - 1]))


def _levels(matrix: Floats, k_distances: Floats, k: int, knee: float) -> Levels:
    """Two rows are linked core points once the radius reaches their distance and both their
    k-distances. So single linkage on the largest of the three gives the clusters at every radius.
    """
    tree = agglomerate(np.maximum(matrix, np.maximum.outer(k_distances, k_distances)), "single")
    is_large = tree.sizes >= max(k, 2, _SMALLEST_SHARE * tree.rows)
    held = is_large * tree.sizes / tree.rows
    counts, covered = (
        np.cumsum(amounts[tree.rows :] - amounts[tree.children].sum(axis=1))
        for amounts in (is_large * 1, held)
    )
    radii = np.r_[tree.heights, np.inf].clip(*np.multiply(_AROUND_KNEE, knee))
    return Levels(radii, counts, covered, covered - np.maximum.accumulate(held[tree.rows :]))


def _steadiest_range(levels: Levels) -> tuple[float, float] | None:
    """The widest range of radii over which several large clusters keep their number."""
    counts = np.where(levels.covered < _LEAST_COVERED, 0, levels.counts)
    starts = np.flatnonzero(np.diff(counts, prepend=-1))
    edges = levels.radii[np.r_[starts, -1]]
    widths = np.where(counts[starts] > 1, edges[1:] / edges[:-1], 0)
    best = int(widths.argmax())
    return (edges[best], edges[best + 1]) if widths[best] >= _LEAST_STEADY else None


def _most_apart(levels: Levels, matrix: Floats) -> tuple[float, float] | None:
    """Many clusters may merge one after another, so that no number of them is steady.

    If they stay apart for long, this is where the most rows lie outside the largest.
    """
    split = np.flatnonzero(levels.apart >= _LEAST_APART)
    if not len(split):
        return None
    first, last = ((matrix <= levels.radii[at]).sum() for at in (split[0], split[-1] + 1))
    if last < _LEAST_GROWTH * first:
        return None
    best = int(levels.apart.argmax())
    return levels.radii[best], levels.radii[best + 1]
