"""What every kind of split offers the grower."""

from collections.abc import Callable
from typing import NamedTuple

from engine.algorithms.trees.criteria import criterion_for
from engine.algorithms.trees.level import Level
from engine.algorithms.trees.policy import Policy
from engine.algorithms.trees.ranked import Ranked
from engine.algorithms.trees.splits import Splits
from engine.core.arrays import Array, Integers


class Offers(NamedTuple):
    """The best split of each node on each of some columns. Arrays are lines × nodes."""

    gain: Array
    """−∞ where the column allows no split."""
    split_information: Array
    make: Callable[[Integers, Integers], Splits]
    """Builds the splits of the given lines and nodes."""


class Splitter:
    """Searches one kind of split, in every node of a level at once."""

    def __init__(self, data: Ranked, policy: Policy) -> None:
        self.data, self.policy = data, policy
        self.criterion = criterion_for(policy.criterion, data.target)

    def offers(self, level: Level, columns: Integers) -> Offers:
        """`columns` is lines × nodes, or lines × 1 when all the nodes try the same ones."""
        raise NotImplementedError


def columns_at(columns: Array, lines: Integers, nodes: Integers) -> Array:
    """The column that each of some lines holds for the node beside it."""
    held: Array = columns.ravel()[lines] if columns.shape[1] == 1 else columns[lines, nodes]
    return held
