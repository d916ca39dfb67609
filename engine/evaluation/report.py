"""The Evaluation tab: its views of several models, and the working behind each link in them."""

from collections.abc import Callable, Sequence

from engine.core.blocks import Block, Section, Text, Within
from engine.core.controls import view_tabs
from engine.core.focus import Focus
from engine.core.messages import Message
from engine.core.values import Joined, Value
from engine.evaluation import (
    comparison,
    confusion,
    curve_views,
    curve_working,
    learning,
    metric_working,
    overview,
    regions,
    sweep,
)
from engine.evaluation.entries import Entry, chosen_class
from engine.evaluation.evaluating import has_seen_rows
from engine.evaluation.result import Result
from engine.evaluation.schemes import Training
from engine.evaluation.scores import ClassScores

View = Callable[[Sequence[Entry], Focus], list[Block]]
Page = Callable[[Entry, Focus], list[Block]]

_SHARED_VIEWS: dict[str, View] = {
    "comparison": comparison.view,
    "learning": learning.view,
    "sweep": sweep.view,
    "regions": regions.view,
}
NUMBER_VIEWS: dict[str, View] = {"results": overview.numbers_view, **_SHARED_VIEWS}
CLASS_VIEWS: dict[str, View] = {
    "results": overview.classes_view,
    "curves": curve_views.curves_view,
    "costs": curve_views.costs_view,
    **_SHARED_VIEWS,
}

# The key of a focus that asks for each kind of working. No control uses any of them.
NUMBER_PAGES: dict[str, Page] = {
    "tested": confusion.row_working,
    "metric": metric_working.working,
    "spread": comparison.spread_working,
    "size": learning.size_working,
    "swept": sweep.value_working,
    "dot": regions.dot_working,
}
CLASS_PAGES: dict[str, Page] = NUMBER_PAGES | {
    "actual": confusion.cell_working,
    "outcome": confusion.cell_working,
    "point": curve_views.point_working,
}


def working(results: Sequence[tuple[Value, Result]], focus: Focus) -> list[Block]:
    """For models that were evaluated on the same table, by the same scheme and seed.

    Those whose scores cannot be set beside the others' get a report of their own, below.
    """
    if not results:
        return []
    tested = [result for _, result in results if not isinstance(result.plan.scheme, Training)]
    footing = _footing(tested[0] if tested else results[0][1])
    alike = [each for each in results if _footing(each[1]) == footing]
    others = [each for each in results if _footing(each[1]) != footing]

    def rest() -> list[Block]:
        return [Within("other", {"apart": True}, working(others, focus.inner("other")))]

    if others and "apart" in focus:
        return rest()
    entries = [
        Entry(name, result, result.scores, {"model": position})
        for position, (name, result) in enumerate(alike)
    ]
    if detail := _detail(entries, focus):
        return detail
    views = CLASS_VIEWS if isinstance(entries[0].scores, ClassScores) else NUMBER_VIEWS
    if any(has_seen_rows(entry.result.method) for entry in entries):
        # Fewer rows to learn from would hide none from it.
        views = {name: view for name, view in views.items() if name != "learning"}
    view, tabs = view_tabs(focus, [(name, Message(f"evaluation.views.{name}")) for name in views])
    blocks = [tabs, *views[view](entries, focus)]
    if others:
        is_seen = all(has_seen_rows(result.method) for _, result in others)
        title = Message("evaluation.seen_rows" if is_seen else "evaluation.other_kind")
        blocks.insert(
            1, Text(Message("evaluation.apart", names=[name for name, _ in others]), "note")
        )
        blocks.append(Section(title, rest()))
    return blocks


def _footing(result: Result) -> tuple[type, str, int]:
    """Whole numbers may be classes to one method, and a pipeline may drop duplicates of its own."""
    return type(result.scores), result.plan.scheme.id, result.plan.copies


def _detail(entries: Sequence[Entry], focus: Focus) -> list[Block]:
    """The working that a link asks for, under a line that says whose it is. Else nothing."""
    has_classes = isinstance(entries[0].scores, ClassScores)
    if "versus" in focus:
        first, second = (entries[focus.index(key, len(entries))] for key in ("model", "versus"))
        return comparison.versus_working(first, second, focus)
    pages = CLASS_PAGES if has_classes else NUMBER_PAGES
    asked = next((page for key, page in pages.items() if key in focus), None)
    if asked is None:
        return []
    entry = entries[focus.index("model", len(entries))]
    heading = [entry.name]
    if "split" in focus:
        split = focus.index("split", len(entry.result.plan.splits))
        entry = entry.in_split(split)
        heading.append(Message("evaluation.split_number", number=split + 1))
    if has_classes and "at" in focus:
        positive = chosen_class(entry, focus)
        curve = entry.classes.curve(positive)
        point = focus.index("at", len(curve))
        entry = entry.at_point(positive, point)
        heading.append(curve_working.threshold_name(curve, point))
    return [Text(Joined(heading, " · "), "note"), *asked(entry, focus)]
