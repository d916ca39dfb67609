"""Conditions and splits in words."""

import math
from collections.abc import Sequence

from engine.algorithms.trees.flat_tree import Condition, FlatTree, tightest
from engine.core.column import Column
from engine.core.messages import Message
from engine.core.table import brief
from engine.core.values import Datum, Joined, Value

MOST_NAMED_VALUES = 6


def row_count(weight: float) -> Datum:
    """Fractions of rows to one decimal, since 7,041 rows would read as thousands."""
    return Datum(round(weight, 1) or float(f"{weight:.1g}"))


def outcome_text(condition: Condition, inputs: Sequence[Column]) -> Value:
    """A condition without its column's name, as on an edge: "= sunny", "≤ 75"."""
    column, codes = inputs[condition.column], condition.codes
    if codes is None:
        above, at_most = condition.above, condition.at_most
        if above == -math.inf:
            return Joined(["≤", column.show(at_most)])
        if at_most == math.inf:
            return Joined([">", column.show(above)])
        return Joined(["∈ (", [column.show(above), column.show(at_most)], "]"], "")
    if len(codes) == 1:
        return Joined(["=", column.labels[codes[0]]])
    if column.kind == "ordinal" and codes and codes[-1] - codes[0] == len(codes) - 1:
        if codes[0] == 0:
            return Joined(["≤", column.labels[codes[-1]]])
        if codes[-1] == len(column.labels) - 1:
            return Joined(["≥", column.labels[codes[0]]])
    labels = [column.labels[code] for code in codes[: MOST_NAMED_VALUES + 1]]
    return Joined(["∈ {", brief(labels, MOST_NAMED_VALUES), "}"], "")


def condition_text(condition: Condition, inputs: Sequence[Column]) -> Value:
    return Joined([inputs[condition.column].name, outcome_text(condition, inputs)])


def split_text(branches: Sequence[Condition], inputs: Sequence[Column]) -> Value:
    """The column's name, with the first branch's outcome where the name alone would not say it."""
    first, column = branches[0], inputs[branches[0].column]
    if len(branches) > 2 or (first.codes and len(column.labels) == 2):
        return column.name
    return condition_text(min(branches, key=lambda each: len(each.codes or ())), inputs)


def place_text(tree: FlatTree, node: int, inputs: Sequence[Column]) -> Value:
    """Where a node is: the conditions that lead to it."""
    conditions = tightest(tree.conditions(node, inputs))
    if not conditions:
        return Message("trees.root")
    return Joined([condition_text(each, inputs) for each in conditions], " ∧ ")
