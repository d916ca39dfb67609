"""Sorting and summing many runs of an array at once. The runs lie along the last axis."""

import numpy as np

from engine.core.arrays import Array, Booleans, Floats, Integers

UNIT = float(2**52)
"""What 1 is in fixed point. Running sums of integers are exact, and quicker than those of reals."""

_INTEGERS = {size: np.dtype(f"i{size}") for size in (1, 2, 4, 8)}

_WORTH_WORDS = 20_000
"""On fewer elements, the calls that working in words takes cost more than it saves."""

BLOCK = 200_000
"""About this many elements are worked on at a time."""


def blocks(lines: int, width: int) -> list[slice]:
    step = max(1, BLOCK // width)
    return [slice(start, start + step) for start in range(0, lines, step)]


def pick(values: Array, positions: Array) -> Array:
    """The elements at some flat positions."""
    return values.ravel()[positions]


def repeated(values: Array, starts: Integers, length: int) -> Array:
    """Each value through the whole of its run. No run is empty.

    A running sum of the differences between the values' bits is exact, and quicker than `repeat`.
    """
    if values.ndim > 1:
        in_line = starts + np.arange(0, len(values) * length, length)[:, None]
        return repeated(values.ravel(), in_line.ravel(), len(values) * length).reshape(-1, length)
    bits = values.view(_INTEGERS[values.itemsize])
    steps = np.zeros(length, bits.dtype)
    steps[starts] = bits
    steps[starts[1:]] -= bits[:-1]
    return np.add.accumulate(steps, 0, bits.dtype, steps).view(values.dtype)


def in_words(operation: np.ufunc, lines: Array, other: Array | int) -> Array:
    """A bitwise operation between some lines and a line or a number, eight bytes at a time.

    An element costs the same whatever its size.
    """
    if lines.size < _WORTH_WORDS:
        plain: Array = operation(lines, other)
        return plain
    result = np.empty_like(lines)
    own, given = result.ravel(), lines.ravel()
    whole = len(own) & -8
    words = own[:whole].view(np.uint64)
    if isinstance(other, int):
        word = np.array([other] * (8 // lines.itemsize), lines.dtype)
        operand, rest = word.view(np.uint64), word[0]
    else:
        result[:] = other
        operand, rest = words, own[whole:]
    operation(operand, given[:whole].view(np.uint64), words)
    operation(rest, given[whole:], own[whole:])
    return result


def fixed(numbers: Array) -> Array:
    whole: Array = (numbers * UNIT).astype(np.int64)
    return whole


def real(numbers: Array) -> Array:
    reals: Array = numbers * (1 / UNIT)
    return reals


def starts_of(lengths: Integers) -> Array:
    starts: Array = lengths.cumsum() - lengths
    return starts


def changes(keys: Array) -> Booleans:
    """Where a new run of equal keys starts."""
    is_new = np.empty(len(keys), bool)
    is_new[:1] = True
    np.not_equal(keys[1:], keys[:-1], is_new[1:])
    return is_new


def running(steps: Array, starts: Integers) -> Array:
    """The sum of each run up to and including each step."""
    sums = steps.copy()
    sums[..., starts[1:]] -= np.add.reduceat(steps, starts, axis=-1)[..., :-1]
    return sums.cumsum(axis=-1, out=sums)


def remaining(steps: Array, starts: Integers) -> Array:
    """The sum of each run after each step."""
    sums = -steps
    sums[..., starts] += np.add.reduceat(steps, starts, axis=-1)
    return sums.cumsum(axis=-1, out=sums)


def line_offsets(matrix: Array) -> Array:
    """What turns positions within each line of a matrix into flat positions."""
    return np.arange(0, matrix.size, matrix.shape[1])[:, None]


def flat_positions(positions: Array) -> Array:
    """The same, in place, for a matrix of positions within its own lines."""
    if len(positions) > 1:
        positions += line_offsets(positions)
    return positions


def stable_order(*keys: Array) -> Array:
    """The order by non-negative integer keys, the most significant last.

    numpy sorts keys of up to 16 bits in linear time, so larger ones are sorted a half at a time.
    """
    digits: list[Array] = []
    for key in keys:
        largest = 256**key.itemsize - 1 if key.itemsize <= 2 else int(key.max(initial=0))
        digits.append(key.astype(np.uint8 if largest < 256 else np.uint16, copy=False))
        if largest >= 2**16:
            digits += [(key >> 16).astype(np.min_scalar_type(largest >> 16))]
    if len(digits) == 1:
        return digits[0].argsort(kind="stable")
    return np.lexsort(np.broadcast_arrays(*digits), axis=-1)


def grouped(keys: Array, groups: int) -> Array:
    """The flat positions that put each line's keys below `groups` in stable order.

    Every line holds the same keys. For two groups, finding each is quicker than sorting.
    """
    if groups > 2:
        order = flat_positions(stable_order(keys))
        return order[:, : np.count_nonzero(keys[0] < groups)]
    return found_in_turn(*(keys == group for group in range(groups)))


def found_in_turn(*masks: Booleans) -> Array:
    """In each line, the flat positions where the first mask is true, then the next, and so on."""
    return np.concatenate([each.ravel().nonzero()[0].reshape(len(each), -1) for each in masks], 1)


@np.errstate(over="ignore")
def in_order(numbers: Floats) -> tuple[Array, Array]:
    """The flat positions that put each line in rising order with gaps last, and the lines so put.

    The bits of the nearest 32-bit floats sort in linear time, and the few numbers that this leaves
    out of place cost a merge sort almost nothing.
    """
    bits = numbers.astype(np.float32).view(np.int32)
    rising = bits ^ ((bits >> 31) | np.int32(-(2**31)))
    halves = rising.view(np.uint16)
    order = flat_positions(np.lexsort((halves[:, ::2], halves[:, 1::2])))
    ordered = pick(numbers, order)
    if (ordered[:, 1:] >= ordered[:, :-1]).all():
        return order, ordered
    repair = flat_positions(ordered.argsort(kind="stable"))
    return pick(order, repair), pick(ordered, repair)
