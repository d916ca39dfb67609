"""The calculations of a tree, as steps made from counts alone."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from engine.algorithms.trees import formulas
from engine.algorithms.trees.error_bounds import z_for
from engine.core.formula import Formula, Step
from engine.core.messages import Message
from engine.core.values import Datum, Value, bracketed
from engine.formulas.impurity import (
    ENTROPY,
    GAIN,
    GAIN_RATIO,
    GINI,
    MISCLASSIFICATION,
    SPLIT_INFORMATION,
    WEIGHTED_IMPURITY,
)

IMPURITIES: Mapping[str, Formula] = {
    "gini": GINI,
    "entropy": ENTROPY,
    "gain_ratio": ENTROPY,
    "error": MISCLASSIFICATION,
}


def impurity_name(criterion: str) -> Message:
    return Message(f"trees.impurity.{'entropy' if criterion == 'gain_ratio' else criterion}")


def impurity_step(criterion: str, counts: Sequence[float], of: Value, id: str = "impurity") -> Step:
    """The impurity of some class counts. `of` says whose they are.

    >>> round(impurity_step("entropy", [9, 5], "play").value, 3)
    0.94
    """
    shown = [count for count in counts if count or len(counts) <= 3]
    label = Message(
        "trees.step.impurity", name=impurity_name(criterion), of=of, counts=bracketed(shown)
    )
    return IMPURITIES[criterion].step(label, id=id, counts=shown, rows=sum(counts))


def variance_step(rows: float, squares: float, of: Value, id: str = "impurity") -> Step:
    label = Message("trees.step.variance", of=of)
    return formulas.VARIANCE.step(label, id=id, squares=squares, rows=rows)


def gain_steps(
    before: Step,
    branches: Sequence[Step],
    missing: float = 0,
    cuts: int = 0,
    ratio: bool = False,
) -> list[Step]:
    """From the impurities of a node's known rows and of its branches to the split's score.

    `missing` is the weight of the rows that lack the value. `cuts` is the number of thresholds that
    C4.5 charges for having tried.

    >>> parts = [impurity_step("entropy", each, "") for each in ([9, 5], [3, 4], [6, 1])]
    >>> round(gain_steps(parts[0], parts[1:])[-1].value, 3)
    0.152
    """
    sizes, known = [branch.inputs["rows"] for branch in branches], before.inputs["rows"]
    after = WEIGHTED_IMPURITY.step(
        Message("trees.step.weighted"), sizes=sizes, rows=known, impurities=list(branches)
    )
    steps = [after, GAIN.step(Message("trees.step.gain"), before=before, after=after)]
    rows = known + missing
    if missing:
        label = Message("trees.step.known_gain")
        steps.append(formulas.KNOWN_GAIN.step(label, known=known, rows=rows, gain=steps[-1]))
    if cuts > 1:
        cost = formulas.CUT_COST.step(Message("trees.step.cut_cost"), cuts=cuts, rows=rows)
        label = Message("trees.step.corrected_gain")
        steps += [cost, formulas.CORRECTED_GAIN.step(label, gain=steps[-1], cost=cost)]
    if ratio:
        label = Message("trees.step.information_with_gaps" if missing else "trees.step.information")
        parts = [*sizes, missing] if missing else sizes
        information = SPLIT_INFORMATION.step(label, sizes=parts, rows=rows)
        label = Message("trees.step.gain_ratio")
        steps += [
            information,
            GAIN_RATIO.step(label, gain=steps[-1], split_information=information),
        ]
    return steps


def split_steps(
    criterion: str, branches: Sequence[Sequence[float]], names: Sequence[Value]
) -> list[Step]:
    """The whole calculation for a split, given the class counts of each branch."""
    totals = [sum(counts) for counts in zip(*branches, strict=True)]
    before = impurity_step(criterion, totals, Message("trees.this_node"))
    parts = [
        impurity_step(criterion, counts, name, f"branch_{position}")
        for position, (counts, name) in enumerate(zip(branches, names, strict=True))
        if sum(counts)
    ]
    return [before, *parts, *gain_steps(before, parts, ratio=criterion == "gain_ratio")]


class Size(NamedTuple):
    """What the pruners weigh about a leaf or a subtree."""

    errors: float
    leaves: int = 1
    tests: int = 0


def pessimistic_step(label: Value, size: Size, rows: float, penalty: float, id: str = "") -> Step:
    """
    >>> pessimistic_step("as a leaf", Size(errors=10), rows=30, penalty=0.5).value
    0.35
    """
    return formulas.PESSIMISTIC_ERROR.step(
        label, id=id, errors=size.errors, leaves=size.leaves, rows=rows, penalty=Datum(penalty)
    )


def description_step(
    label: Value, size: Size, rows: float, columns: int, classes: int, id: str = ""
) -> Step:
    return formulas.DESCRIPTION_LENGTH.step(
        label, id=id, rows=rows, columns=columns, classes=classes, **size._asdict()
    )


def bound_steps(errors: float, rows: float, confidence: float, id: str = "bound") -> list[Step]:
    """C4.5's upper bound on a leaf's error rate, which is the last step.

    >>> round(bound_steps(5, 14, 0.25)[-1].value, 4)
    0.4829
    """
    label = Message("trees.step.bound", errors=errors, rows=rows)
    if errors < 1:
        none = formulas.FLAWLESS_BOUND.step(
            Message("trees.step.bound", errors=0, rows=rows),
            id=f"{id}_none",
            confidence=Datum(confidence),
            rows=rows,
        )
        if errors < 1e-12:
            return [none]
        one = bound_steps(1, rows, confidence, f"{id}_one")
        between = formulas.BOUND_BETWEEN.step(label, id=id, none=none, one=one[-1], errors=errors)
        return [none, *one, between]
    if errors + 0.5 >= rows:
        label = Message("trees.step.all_wrong", errors=errors, rows=rows)
        return [formulas.ERROR_RATE.step(label, id=id, errors=max(rows, errors), rows=rows)]
    rate = formulas.CORRECTED_RATE.step(
        Message("trees.step.rate", errors=errors, rows=rows),
        id=f"{id}_rate",
        errors=errors,
        rows=rows,
    )
    return [
        rate,
        formulas.UPPER_BOUND.step(label, id=id, rate=rate, rows=rows, z=z_for(confidence)),
    ]
