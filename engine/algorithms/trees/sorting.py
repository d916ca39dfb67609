"""Each node's pieces in the order of each numeric column: sorted once, and passed down."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from engine.algorithms.trees.segments import (
    blocks,
    flat_positions,
    found_in_turn,
    grouped,
    in_words,
    pick,
    stable_order,
)
from engine.core.arrays import Array, Booleans, Integers

_RECORD = np.dtype([("tag", np.uint32), ("rank", np.uint32)])
"""Moving an element costs the same whatever its size, so all that a sweep reads moves as one. The
tag is the piece's id, followed by some bits for its class."""


def bits_for(count: int) -> int:
    """How many bits tell so many things apart."""
    return max(count - 1, 0).bit_length()


@dataclass(eq=False)
class Sorting:
    """A record is an unsigned integer. Its lowest bits are the piece's class."""

    columns: Array
    records: Array
    """lines × pieces, node by node."""
    classes: int
    rank_bits: range
    """Where in a record its rank lies."""

    def ranks_in(self, records: Array) -> Array:
        ranks: Array = (records >> self.rank_bits.start) & (2 ** len(self.rank_bits) - 1)
        return ranks.astype(np.intp)


@dataclass(eq=False)
class Tracked(Sorting):
    """Records that also say which piece they are, by its position in the level that was sorted."""

    ids: Array
    """The id of each piece of the level."""
    id_count: int

    @classmethod
    def of(
        cls, columns: Integers, ranks: Array, nodes: Array, labels: Array, classes: int
    ) -> "Tracked":
        """`ranks` is lines × pieces. `nodes` and `labels` have an entry per piece."""
        ids, bits = np.arange(len(nodes)), bits_for(classes)
        if len(ids) << bits > 2**32:
            raise MemoryError
        unsorted, records = np.empty(ranks.shape, np.uint64), np.empty(ranks.shape, np.uint64)
        fields = unsorted.view(_RECORD)
        fields["tag"], fields["rank"] = (ids.astype(np.uint32) << bits) + labels, ranks
        for block in blocks(*ranks.shape):
            order = _by_node_and_rank(ranks[block], nodes)
            records[block] = pick(unsorted[block], flat_positions(order))
        return cls(columns, records, classes, range(32, 64), ids, len(ids))

    def ranks_in(self, records: Array) -> Array:
        return records.view(_RECORD)["rank"].view(np.int32)

    def ids_in(self, records: Array) -> Array:
        ids: Array = records.view(_RECORD)["tag"] >> bits_for(self.classes)
        return ids.view(np.int32)

    def by_id(self, values: Array) -> Array:
        """Values that are listed by piece, listed by id."""
        listed = np.zeros(self.id_count, dtype=values.dtype)
        listed[self.ids] = values
        return listed

    def followed(self, branch: Array, branches: int, kept: Integers) -> "Tracked":
        """For the level below, which holds the pieces `kept`: those with a `branch` below
        `branches`.

        A stable sort by branch keeps each parent's pieces together and in their order.
        """
        branch_of = self.by_id(branch)
        records = np.empty((len(self.records), len(kept)), dtype=np.uint64)
        for block in blocks(*self.records.shape):
            own = self.records[block]
            records[block] = pick(own, grouped(branch_of[self.ids_in(own)], branches))
        return replace(self, records=records, ids=pick(self.ids, kept))


def _by_node_and_rank(ranks: Array, nodes: Array) -> Array:
    """The pieces come node by node, so 256 nodes at a time can be sorted on a key of one byte."""
    if not nodes[-1]:
        return stable_order(ranks)
    edges = nodes.searchsorted(np.arange(0, nodes[-1] + 257, 256)).tolist()
    keys = nodes.astype(np.uint8)
    parts = [
        stable_order(ranks[:, start:end], keys[start:end]) + start for start, end in pairwise(edges)
    ]
    return np.concatenate(parts, axis=1)


class Lines:
    """A few lines of a Sorting, to be swept from left to right. Arrays are lines × pieces."""

    def __init__(self, sorting: Sorting, block: slice) -> None:
        self.sorting, self.records = sorting, sorting.records[block]
        self.known: Booleans | None = None
        """Where the column has a value, if it has any gaps."""

    @property
    def tracked(self) -> Tracked:
        assert isinstance(self.sorting, Tracked)
        return self.sorting

    @cached_property
    def ids(self) -> Array:
        return self.tracked.ids_in(self.records)

    @cached_property
    def labels(self) -> Array:
        bits = bits_for(self.sorting.classes)
        ends = self.records.astype(np.uint8 if bits <= 8 else np.uint16)
        return in_words(np.bitwise_and, ends, 2**bits - 1)

    def ties(self) -> Booleans:
        """Where the next piece has no higher rank. At the end of a node this means nothing."""
        below_rank = 2**self.sorting.rank_bits.start - 1
        floors = in_words(np.bitwise_or, self.records, below_rank).ravel()
        ties = np.empty(self.records.shape, dtype=bool)
        ties[-1, -1] = True
        np.less_equal(self.records.ravel()[1:], floors[:-1], out=ties.ravel()[:-1])
        return ties

    def odd_ranks(self) -> Array:
        """Their flat positions."""
        byte, bit = divmod(self.sorting.rank_bits.start, 8)
        holding = self.records.ravel().view(np.uint8)[byte :: self.records.itemsize]
        odd: Array = (holding & (1 << bit)).astype(bool).nonzero()[0]
        return odd

    def read(self, by_id: Array) -> Array:
        """An amount per piece in the lines' order, with 0 where the column's value is missing."""
        amounts = pick(by_id, self.ids)
        return amounts if self.known is None else np.where(self.known, amounts, 0)

    @cached_property
    def by_class(self) -> Array:
        """The flat positions that put each line in order of class, then node, then value."""
        if self.sorting.classes != 2:
            return flat_positions(self.labels.argsort(axis=1, kind="stable"))
        is_second = self.labels.view(bool)
        return found_in_turn(in_words(np.bitwise_xor, is_second, True), is_second)

    def from_classes(self, amounts: Array) -> Array:
        """Back from that order: reals, or integers of up to 53 bits. One line may serve for all.

        Summing into bins of one element each is twice as quick as assigning to them.
        """
        reals = amounts.repeat(len(self.records), axis=0) if len(amounts) == 1 else amounts
        placed = np.bincount(self.by_class.ravel(), reals.ravel())
        return placed.reshape(self.records.shape).astype(amounts.dtype, copy=False)
