"""A tree's paths as rules, and C4.5rules' way of making each one more general."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.algorithms.rules.rule import Condition, Rule
from engine.algorithms.trees import flat_tree
from engine.algorithms.trees.error_bounds import expected_errors
from engine.core.arrays import TOLERANCE, Floats, first_best
from engine.core.table import Table


def as_conditions(path: Iterable[flat_tree.Condition], table: Table) -> tuple[Condition, ...]:
    """A tree's conditions, which name a feature by position and may bound it on both sides."""
    conditions, features = [], table.features
    for each in path:
        name = features[each.column].name
        if each.codes is not None:
            conditions.append(Condition(name, "=", codes=each.codes))
        if each.above > -math.inf:
            conditions.append(Condition(name, ">", each.above))
        if each.at_most < math.inf:
            conditions.append(Condition(name, "≤", each.at_most))
    return tuple(conditions)


def leaf_rules(tree: flat_tree.FlatTree, answers: Floats, table: Table) -> Iterator[Rule]:
    """One rule for each leaf that some row could reach, from left to right."""
    classes = first_best(answers)
    for leaf, path in tree.leaf_paths(table.features):
        tight = flat_tree.tightest(path)
        if path and all(each.codes != () and each.above < each.at_most for each in tight):
            yield Rule(as_conditions(tight, table), int(classes[leaf]))


class Round(NamedTuple):
    """A rule as it stands, then without each of its conditions: an entry for each in the arrays."""

    rule: Rule
    rows: Floats
    errors: Floats
    bounds: Floats
    dropped: int | None
    """The position of the condition that goes."""


def generalise(rule: Rule, table: Table, confidence: float) -> Iterator[Round]:
    """Drop the condition that lowers the pessimistic error most, while that does not rise."""
    # conditions × rows. Dropping a condition lets in the rows that fail it and no other.
    fails = np.array([~each.holds(table[each.name]) for each in rule.conditions])
    failures = fails.sum(0, dtype=np.int16)
    left, classes = list(range(len(fails))), table.target_column.values
    while True:
        near = np.flatnonzero(failures <= 1)
        failed = np.arange(1, len(left) + 1) @ fails.take(near, axis=1)[left]
        weights = table.weights[near]
        rows, errors = (
            np.bincount(failed, amounts, len(left) + 1) * 1.0
            for amounts in (weights, weights * (classes[near] != rule.class_code))
        )
        rows[1:] += rows[0]
        errors[1:] += errors[0]
        # A rule that covers nothing has no evidence in its favour.
        empty = rows == 0
        bounds = np.where(empty, 1, expected_errors(rows, errors, confidence) / (rows + empty))
        best = int(first_best(-bounds[1:]))
        improves = len(left) > 1 and bounds[best + 1] <= bounds[0] + TOLERANCE
        yield Round(rule, rows, errors, bounds, best if improves else None)
        if not improves:
            return
        failures -= fails[left.pop(best)]
        rule = Rule(rule.conditions[:best] + rule.conditions[best + 1 :], rule.class_code)


@dataclass(frozen=True)
class Leaf:
    """A leaf's rule, and what is left of it once conditions are dropped."""

    original: Rule
    general: Rule
    bound: float = 0.0
