"""The working of one itemset or one rule. Links name them by their items' numbers."""

from collections.abc import Sequence
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from engine.algorithms.association.baskets import Baskets
from engine.core.arrays import TOLERANCE, from_largest
from engine.core.blocks import Block, Cell, Grid, Section, Text
from engine.core.errors import InputError
from engine.core.focus import Focus
from engine.core.formula import Step
from engine.core.messages import Message
from engine.core.pictures import RuleList, RuleRow
from engine.core.table import brief
from engine.core.values import Datum, Joined, Value
from engine.formulas.itemsets import CONFIDENCE, CONSEQUENT_SUPPORT, LIFT, RULE_SUPPORT, SUPPORT

if TYPE_CHECKING:
    from engine.algorithms.association.apriori import Apriori

MEASURES = [Message(f"association.{name}") for name in ("support", "confidence", "lift")]
_MOST_BASKETS = 20
_MOST_SUPERSETS = 20
_LARGEST_SET_WITH_ALL_RULES = 6


def rule_steps(both: float, antecedent: float, consequent: float, baskets: float) -> list[Step]:
    """Support, confidence, the consequent's support and lift, from four counts."""
    support = RULE_SUPPORT.step(Message("association.step.support"), both=both, baskets=baskets)
    confidence = CONFIDENCE.step(
        Message("association.step.confidence"), both=both, antecedent=antecedent
    )
    expected = CONSEQUENT_SUPPORT.step(
        Message("association.step.consequent"), count=consequent, baskets=baskets
    )
    lift = LIFT.step(Message("association.step.lift"), confidence=confidence, consequent=expected)
    return [support, confidence, expected, lift]


def braced(baskets: Baskets, items: Sequence[int]) -> Value:
    return Joined(["{", [baskets.names[item] for item in items], "}"], "")


def itemset_cell(baskets: Baskets, items: Sequence[int]) -> Cell:
    return Cell(braced(baskets, items), {"itemset": list(items)})


def rule_row(
    baskets: Baskets, left: list[int], right: list[int], measures: Sequence[float]
) -> RuleRow:
    support, confidence, lift = map(float, measures)
    link = {"antecedent": left, "consequent": right}
    return RuleRow(
        [baskets.names[item] for item in left],
        [baskets.names[item] for item in right],
        [Cell(support, link), Cell(confidence, link, bar=confidence), Cell(lift, link)],
        focus=link,
    )


def read_items(baskets: Baskets, focus: Focus, key: str) -> list[int]:
    """The items that a focus lists, by number or by name."""
    given = focus.get(key)
    if not isinstance(given, list | tuple | set | frozenset) or not given:
        raise InputError(Message("core.errors.no_focus", name=key, value=str(given)[:40]), key)
    names = baskets.names
    numbers = (names.index(each) if each in names else each for each in given)
    return sorted({Focus({key: number}).index(key, len(names)) for number in numbers})


def rule_working(model: "Apriori", focus: Focus) -> list[Block]:
    baskets = model.baskets_
    left, right = (read_items(baskets, focus, key) for key in ("antecedent", "consequent"))
    whole = sorted({*left, *right})
    counts = [baskets.count(items) for items in (whole, left, right)]
    steps = rule_steps(counts[0], counts[1], counts[2], baskets.total)
    lift = steps[-1].value
    effect = "none" if abs(lift - 1) <= TOLERANCE else "raises" if lift > 1 else "lowers"
    return [
        Text(Joined([braced(baskets, left), "→", braced(baskets, right)]), "result"),
        Grid(
            ["", Message("association.itemset"), Message("association.count")],
            [
                [symbol, itemset_cell(baskets, items), count]
                for symbol, items, count in zip(
                    ("X ∪ Y", "X", "Y"), (whole, left, right), counts, strict=True
                )
            ],
        ),
        *steps,
        *([] if np.isnan(lift) else [Text(Message(f"association.effect.{effect}"), "note")]),
        Section(Message("association.covered"), lambda: [_baskets_grid(model, left, right)]),
    ]


def itemset_working(model: "Apriori", focus: Focus) -> list[Block]:
    baskets = model.baskets_
    items = read_items(baskets, focus, "itemset")
    count = baskets.count(items)
    frequent = bool(model.is_frequent(np.array(count)))
    verdict = "association.is_frequent" if frequent else "association.is_rare"
    blocks: list[Block] = [
        Text(braced(baskets, items), "result"),
        SUPPORT.step(Message("association.step.itemset"), count=count, baskets=baskets.total),
        Text(Message(verdict, needs=threshold(model))),
    ]
    if count:
        blocks.append(_baskets_grid(model, items, []))
    if frequent:
        blocks.append(Section(Message("association.supersets"), lambda: _supersets(model, items)))
    if frequent and 1 < len(items) <= _LARGEST_SET_WITH_ALL_RULES:
        blocks.append(Section(Message("association.its_rules"), lambda: _all_rules(model, items)))
    return blocks


def threshold(model: "Apriori") -> Message:
    """What it takes to be frequent, as a count."""
    if model.baskets_.weights is None:
        return Message("association.needs.count", count=model.min_count_)
    weight = model.min_count or model.min_support * model.baskets_.total
    return Message(f"association.needs.weight_{model.comparison}", weight=weight)


def _baskets_grid(model: "Apriori", items: list[int], outcome: list[int]) -> Grid:
    """The baskets that hold the items. Those that hold the outcome too are ticked."""
    baskets = model.baskets_
    rows = np.flatnonzero(baskets.holding(items))
    shown = rows[:_MOST_BASKETS]
    cells: list[list[Value]] = [
        [int(model.training_.row_ids[row]) + 1, brief(baskets.contents(row))] for row in shown
    ]
    return Grid(
        [Message("core.row"), Message("association.items")],
        cells,
        Message("association.ticked" if outcome else "association.holders"),
        chosen=np.flatnonzero(baskets.holding(outcome)[shown]).tolist() if outcome else (),
        omitted=len(rows) - len(shown),
    )


def _supersets(model: "Apriori", items: list[int]) -> list[Block]:
    baskets = model.baskets_
    counts = baskets.item_counts_among(baskets.holding(items))
    own = counts[items[0]]
    counts[items] = 0
    best = counts.max()
    status = "open" if best == own else "closed" if model.is_frequent(best) else "maximal"
    added = from_largest(counts, int(np.count_nonzero(counts))).tolist()
    rows: list[list[Value | Cell]] = [
        [itemset_cell(baskets, sorted([*items, item])), counts[item]]
        for item in added[:_MOST_SUPERSETS]
    ]
    header = [Message("association.superset"), Message("association.count")]
    return [
        Text(Message(f"association.status.{status}", own=own, best=best)),
        *([Grid(header, rows, omitted=len(added) - len(rows))] if rows else []),
    ]


def _all_rules(model: "Apriori", items: list[int]) -> list[Block]:
    baskets = model.baskets_
    sizes = range(len(items), 0, -1)
    counts = {each: baskets.count(list(each)) for n in sizes for each in combinations(items, n)}
    rows = []
    for left in list(counts)[1:]:
        right = tuple(item for item in items if item not in left)
        steps = rule_steps(counts[tuple(items)], counts[left], counts[right], baskets.total)
        support, confidence, _, lift = (step.value for step in steps)
        row = rule_row(baskets, list(left), list(right), [support, confidence, lift])
        row.state = "lit" if model.is_confident(np.array(confidence)) else "faded"
        rows.append(row)
    sentence = Message("association.splits", confidence=Datum(model.min_confidence))
    return [Text(sentence), RuleList(Message("association.rules"), MEASURES, rows)]
