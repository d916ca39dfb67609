"""Apriori's results as a whole: the rules, the itemsets, and how far the search went."""

from typing import TYPE_CHECKING

import numpy as np

from engine.algorithms.association import calculation
from engine.algorithms.association.baskets import left_out
from engine.algorithms.association.calculation import MEASURES, itemset_cell, rule_row
from engine.algorithms.association.lattice import MOST_CANDIDATES
from engine.algorithms.association.levels import level_working
from engine.algorithms.plotting import (
    thinned,
)
from engine.core.arrays import Integers, from_largest
from engine.core.blocks import Block, Cell, Figure, Figures, Grid, Text
from engine.core.controls import Choice, Controls
from engine.core.focus import Focus
from engine.core.messages import Message
from engine.core.pictures import Axis, Chart, Handle, Mark, RuleList
from engine.core.table import brief
from engine.core.values import Datum, Joined, Percent, Value
from engine.formulas.itemsets import CONFIDENCE, SUPPORT

if TYPE_CHECKING:
    from engine.algorithms.association.apriori import Apriori

_MOST_RULES = 50
_MOST_ITEMSETS = 100
_MOST_POINTS = 1000
_MOST_OPTIONS = 1000


def model_working(model: "Apriori", focus: Focus) -> list[Block]:
    if "antecedent" in focus:
        return calculation.rule_working(model, focus)
    if "itemset" in focus:
        return calculation.itemset_working(model, focus)
    views = {"rules": _rules, "itemsets": _itemsets, "levels": level_working}
    usual = "levels" if "level" in focus else "rules" if len(model.rule_set_) else "itemsets"
    view = focus.choice("view", list(views), usual)
    return [
        _figures(model),
        *_notices(model),
        Controls([_choice("view", view, list(views), tabs=True)]),
        *views[view](model, focus),
    ]


def assessment(model: "Apriori", focus: Focus) -> list[Block]:
    """What each level cost and gave, and how many rules beat chance."""
    if "antecedent" in focus or "itemset" in focus or "level" in focus:
        return model_working(model, focus)
    lattice, rules = model.lattice_, model.rule_set_
    closed, maximal = (
        np.split(each, lattice.starts[1:-1]) for each in (lattice.closed, lattice.maximal)
    )
    rows: list[list[Value | Cell]] = []
    for at, level in enumerate(lattice.levels):
        searched = level is not lattice.levels[-1] or lattice.ending == "complete"
        kinds = [int(each[at].sum()) if searched else "?" for each in (closed, maximal)]
        pruned = level.joined - level.counted
        rows.append([Cell(level.size, {"level": at}), level.joined, pruned, len(level), *kinds])
    names = ("size", "candidates", "pruned", "frequent", "closed", "maximal")
    sizes = np.arange(1, len(rows) + 1)
    heights = np.diff(lattice.starts)
    blocks: list[Block] = [
        _figures(model),
        *_notices(model),
        Chart(
            Message("association.by_size"),
            Axis(Message("association.size"), scale="whole"),
            Axis(Message("association.itemsets"), scale="whole"),
            [Mark("rect", sizes - 0.35, heights * 0, sizes + 0.35, heights)],
        ),
        Grid([Message(f"association.{name}") for name in names], rows),
    ]
    if len(rules):
        useful = int((rules.lift.round(9) > 1).sum())
        blocks.append(Text(Message("association.above_chance", useful=useful, rules=len(rules))))
    return blocks


def _figures(model: "Apriori") -> Figures:
    confidence = Message(
        f"association.needs.confidence_{model.comparison}", value=Datum(model.min_confidence)
    )
    needs = calculation.threshold(model)
    return Figures(
        [
            Figure(Message("association.baskets"), model.baskets_.total),
            Figure(Message("association.itemsets"), len(model.lattice_), note=needs),
            Figure(Message("association.rules"), len(model.rule_set_), note=confidence),
        ]
    )


def _notices(model: "Apriori") -> list[Block]:
    """Whatever is missing from the result, and why."""
    lattice, rules = model.lattice_, model.rule_set_
    warnings = []
    if lattice.ending in ("itemsets", "candidates"):
        most = model.max_itemsets if lattice.ending == "itemsets" else MOST_CANDIDATES
        key = f"association.capped.{lattice.ending}"
        warnings.append(Message(key, most=most, size=len(lattice.levels)))
    if rules.cut_at is not None:
        warnings.append(Message("association.capped.rules", most=len(rules), size=rules.cut_at))
    if not len(rules):
        warnings.append(_why_no_rules(model))
    blocks: list[Block] = [Text(warning, "warning") for warning in warnings]
    if names := left_out(model.training_):
        blocks.append(Text(Message("association.left_out", names=brief(names)), "note"))
    return blocks


def _why_no_rules(model: "Apriori") -> Message:
    lattice, baskets = model.lattice_, model.baskets_
    if not len(lattice):
        if not len(baskets.items):
            return Message("association.empty.baskets")
        item = int(baskets.item_counts.argmax())
        count = baskets.item_counts[item]
        share = Percent(SUPPORT(count=count, baskets=baskets.total))
        return Message(
            "association.empty.itemsets", item=baskets.names[item], best=count, share=share
        )
    confidences = [
        CONFIDENCE(both=level.counts[:, None], antecedent=below.counts[level.subsets]).max()
        for below, level in zip(lattice.levels, lattice.levels[1:], strict=False)
        if len(level)
    ]
    if not confidences:
        return Message("association.empty.pairs")
    if model.is_confident(max(confidences)):
        return Message("association.empty.lift")
    return Message("association.empty.rules", best=max(confidences))


def _rules(model: "Apriori", focus: Focus) -> list[Block]:
    lattice, rules = model.lattice_, model.rule_set_
    if not len(rules):
        return []
    controls, shown = [], np.ones(len(rules), bool)
    for key, ids in (("item", rules.whole), ("then", rules.consequent)):
        control, item = _item_filter(model, focus, key, ids)
        controls.append(control)
        if item is not None:
            shown &= lattice.containing(item)[ids]
    measures = {"confidence": rules.confidence, "support": rules.support, "lift": rules.lift}
    order = focus.choice("order", list(measures))
    chosen = np.flatnonzero(shown)
    chosen = chosen[from_largest(measures[order][chosen])]
    rows = [
        rule_row(
            model.baskets_,
            lattice.items(rules.antecedent[rule]),
            lattice.items(rules.consequent[rule]),
            [rules.support[rule], rules.confidence[rule], rules.lift[rule]],
        )
        for rule in chosen[:_MOST_RULES]
    ]
    controls.append(_choice("order", order, list(measures)))
    if not rows:
        return [Controls(controls), Text(Message("association.no_match"), "note")]
    listed = RuleList(Message("association.rules"), MEASURES, rows, len(chosen) - len(rows))
    note = Message("association.chart_note", shown=min(len(chosen), _MOST_POINTS))
    picture = [_rule_chart(model, chosen), Text(note, "note")]
    # A few rules are best read; many are best seen first as a cloud.
    return [Controls(controls), *([*picture, listed] if listed.omitted else [listed, *picture])]


def _rule_chart(model: "Apriori", chosen: Integers) -> Chart:
    lattice, rules, baskets = model.lattice_, model.rule_set_, model.baskets_
    # Rules spread evenly through the list show the whole cloud, where its head would show a band.
    drawn = thinned(chosen, _MOST_POINTS)
    sides = [
        (lattice.items(rules.antecedent[r]), lattice.items(rules.consequent[r])) for r in drawn
    ]
    lift = rules.lift[drawn]
    dots = Mark(
        "dot",
        rules.support[drawn],
        rules.confidence[drawn],
        size=(0.6 + 0.8 * lift / lift.max()).round(2),
        labels=[
            Joined([calculation.braced(baskets, left), "→", calculation.braced(baskets, right)])
            for left, right in sides
        ],
        links=[{"antecedent": left, "consequent": right} for left, right in sides],
    )
    lowest = max(0, model.min_confidence - 0.1)
    label = model.message("parameters.min_confidence.label")
    return Chart(
        Message("association.chart"),
        Axis(MEASURES[0], (0, min(1, 1.1 * float(rules.support.max()))), "percent"),
        Axis(MEASURES[1], (lowest, 1), "percent"),
        [dots],
        handles=[Handle("min_confidence", label, y=model.min_confidence, parameter=True)],
    )


def _itemsets(model: "Apriori", focus: Focus) -> list[Block]:
    lattice = model.lattice_
    if not len(lattice):
        return []
    kinds = {
        "frequent": np.ones(len(lattice), bool),
        "closed": lattice.closed,
        "maximal": lattice.maximal,
    }
    kind = focus.choice("kind", list(kinds))
    control, item = _item_filter(model, focus, "item", np.arange(len(lattice)))
    chosen = np.flatnonzero(kinds[kind] if item is None else kinds[kind] & lattice.containing(item))
    if len(chosen) > _MOST_ITEMSETS:
        chosen = chosen[from_largest(lattice.counts[chosen])]
    rows: list[list[Value | Cell]] = []
    for each in chosen[:_MOST_ITEMSETS]:
        items, count = lattice.items(each), lattice.counts[each]
        support = float(SUPPORT(count=count, baskets=model.baskets_.total))
        marks = [
            "?" if np.isnan(lattice.best_superset[each]) else "✓" if kinds[name][each] else ""
            for name in ("closed", "maximal")
        ]
        share = Cell(support, {"itemset": items}, bar=support)
        rows.append([itemset_cell(model.baskets_, items), len(items), count, share, *marks])
    names = ("itemset", "size", "count", "support", "closed", "maximal")
    header = [Message(f"association.{name}") for name in names]
    return [
        Controls([_choice("kind", kind, list(kinds)), control]),
        Grid(header, rows, sortable=True, omitted=len(chosen) - len(rows)),
        Text(Message("association.kinds_note"), "note"),
    ]


def _item_filter(
    model: "Apriori", focus: Focus, key: str, ids: Integers
) -> tuple[Choice, int | None]:
    """A choice among the items that occur in some itemsets, and the item chosen."""
    lattice, baskets = model.lattice_, model.baskets_
    used = np.split(np.bincount(ids, minlength=len(lattice)) > 0, lattice.starts[1:-1])
    members = [level.items[each].ravel() for level, each in zip(lattice.levels, used, strict=True)]
    items = np.flatnonzero(np.bincount(np.concatenate(members)))
    offered = items[from_largest(baskets.item_counts[items], _MOST_OPTIONS)]
    name = focus.text(key)
    item = baskets.names.index(name) if name in baskets.names else None
    names = [baskets.names[each] for each in np.sort(offered)]
    options: list[tuple[str, Value]] = [
        ("", Message("association.any_item")),
        *zip(names, names, strict=True),
    ]
    label = Message(f"association.filter.{key}")
    return Choice(key, label, "" if item is None else name, options), item


def _choice(key: str, value: str, options: list[str], tabs: bool = False) -> Choice:
    labelled = [(each, Message(f"association.{key}.{each}")) for each in options]
    return Choice(key, Message(f"association.{key}.label"), value, labelled, tabs)
