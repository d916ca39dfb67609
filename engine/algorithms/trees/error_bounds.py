"""The errors that C4.5 expects of a leaf: an upper bound on its error rate, times its rows."""

from functools import cache
from statistics import NormalDist

import numpy as np

from engine.algorithms.trees.formulas import (
    BOUND_BETWEEN,
    CORRECTED_RATE,
    FLAWLESS_BOUND,
    UPPER_BOUND,
)
from engine.core.arrays import Array, Floats


@cache
def z_for(confidence: float) -> float:
    return -NormalDist().inv_cdf(confidence)


def expected_errors(rows: Floats, errors: Floats, confidence: float) -> Array:
    """What leaves are charged. The normal bound fails below one error, so there it is exact for
    none and linear in between."""
    sizes = np.where(rows, rows, 1.0)
    rate = np.minimum(CORRECTED_RATE(errors=np.maximum(errors, 1.0), rows=sizes), 1.0)
    normal = UPPER_BOUND(rate=rate, rows=sizes, z=z_for(confidence))
    bound = np.where(rate < 1.0, normal, 1.0 / np.minimum(sizes, 1.0))
    flawless = FLAWLESS_BOUND(confidence=confidence, rows=sizes)
    charges: Array = rows * BOUND_BETWEEN(none=flawless, one=bound, errors=np.minimum(errors, 1.0))
    return charges
