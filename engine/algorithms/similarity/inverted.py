"""Sets of items, filed by item, to compare one more set with all of them."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from engine.core.arrays import Array, Floats, Integers
from engine.core.column import ItemSets

Term: TypeAlias = Callable[[Any, Floats], Array]
"""Of one row's amounts and the other rows'. It must be 0 where theirs is 0."""

_COMMON_SHARE = 1 / 8
_FEWEST_COMMON = 200


class InvertedIndex:
    """For each item, the rows that hold it and their amounts.

    The work follows the number of shared entries, never the size of the vocabulary. Most of those
    belong to a few common items, which get a full column each: adding is cheaper than looking up.
    """

    def __init__(self, sets: ItemSets) -> None:
        self.size = len(sets.starts) - 1
        counts = np.bincount(sets.codes)
        narrow = sets.codes.astype(np.min_scalar_type(len(counts)))
        order = np.argsort(narrow, kind="stable")
        rows, amounts = sets.rows[order], sets.amounts[order]
        self._common: dict[int, Floats] = {}
        self._rare: dict[int, tuple[Integers, Floats]] = {}
        held, ends = np.flatnonzero(counts), np.cumsum(counts)
        least = max(_COMMON_SHARE * self.size, _FEWEST_COMMON)
        for item, count, end in np.c_[held, counts[held], ends[held]].tolist():
            entries = rows[end - count : end], amounts[end - count : end]
            if count >= least:
                self._common[item] = np.bincount(*entries, self.size) * 1.0
            else:
                self._rare[item] = entries

    def sums(self, items: Integers, amounts: Floats, term: Term) -> Floats:
        """For each row, the term added up over the items that it shares with one more set."""
        sums = np.zeros(self.size)
        own, shared = [], []
        for item, amount in zip(items.tolist(), amounts.tolist(), strict=True):
            if item in self._common:
                sums += term(amount, self._common[item])
            elif item in self._rare:
                own.append(amount)
                shared.append(self._rare[item])
        if shared:
            rows, theirs = map(np.concatenate, zip(*shared, strict=True))
            repeated = np.repeat(own, [len(holders) for holders, _ in shared])
            sums += np.bincount(rows, term(repeated, theirs), self.size)
        return sums
