"""The ranking of the columns, and how each score or round of the search came about."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from engine.algorithms.prepare import cuts, layout, relevance
from engine.algorithms.prepare.formulas import CHI_SQUARE, EXPECTED_COUNT, GAIN_WITH_GAPS
from engine.algorithms.prepare.pictures import ranking
from engine.algorithms.prepare.select import MEASURES, Select
from engine.core.arrays import TOLERANCE, Floats, from_largest, tied_for_best
from engine.core.blocks import Block, Cell, Grid, Section, Text, Within
from engine.core.focus import Focus
from engine.core.formula import Step
from engine.core.messages import Message
from engine.core.table import brief
from engine.core.values import Joined, Percent, Value, bracketed
from engine.formulas import impurity
from engine.formulas.summary import MOST_TERMS

MOST_BARS = 15
MOST_WORKED_VALUES = 12


def working(step: Select, focus: Focus) -> list[Block]:
    if step.strategy in MEASURES and "column" in focus:
        return _score_working(step, focus.index("column", len(step.candidates_)))
    if step.strategy == "tree" and focus.inner("tree"):
        return _tree_working(step, focus.inner("tree"))
    kept = Message(
        "select.kept",
        kept=len(step.kept_),
        total=len(step.candidates_),
        names=brief(step.selected_),
    )
    blocks = [Text(kept, "result"), *layout.banding_note(step.training_, step.by_)]
    if step.strategy == "forward":
        return [*blocks, *_search_working(step)]
    blocks += _ranking(step)
    if step.strategy == "tree":
        return [*blocks, Section(Message("select.tree"), partial(_tree_working, step, Focus()))]
    best = step.kept_[0]
    return [*blocks, Section(step.candidates_[best].name, _score_working(step, best))]


def _tree_working(step: Select, focus: Focus) -> list[Block]:
    return [Within("tree", {}, step.tree_.respond(focus))]


def _ranking(step: Select) -> list[Block]:
    measure, kept = Message(f"select.measures.{step.strategy}"), len(step.kept_)
    order = step.ranking_[: layout.MOST_LISTED].tolist()
    names, scores = [step.candidates_[each].name for each in order], step.scores_[order].tolist()
    links = [{"column": each} if step.strategy in MEASURES else None for each in order]
    rows = [
        [name, Cell(score, link)] for name, score, link in zip(names, scores, links, strict=True)
    ]
    header, omitted = [Message("core.column"), measure], len(step.ranking_) - len(rows)
    drawn = slice(MOST_BARS)
    blocks: list[Block] = [
        ranking(Message("select.chart"), measure, names[drawn], scores[drawn], kept, links[drawn]),
        Grid(header, rows, chosen=list(range(min(kept, len(rows)))), omitted=omitted),
    ]
    border = step.scores_[step.ranking_[kept - 1 : kept + 1]]
    if step.strategy == "tree":
        is_leaf = not step.scores_.any()
        blocks.append(Text(Message("select.leaf" if is_leaf else "select.by_tree"), "note"))
    if len(border) == 2 and border[0] - border[1] <= TOLERANCE:
        blocks.append(Text(Message("select.tie"), "note"))
    return blocks


def _score_working(step: Select, position: int) -> list[Block]:
    (column, item), name = step.candidates_[position], step.candidates_[position].name
    classes, weights = step.by_, step.training_.weights
    counts = relevance.contingency(column, classes, weights)[:, :, item or 0]
    values: Sequence[Value] = column.labels
    blocks: list[Block] = []
    if item is not None:
        values = [Message("select.absent"), Message("select.present")]
    elif column.is_number:
        values = cuts.interval_labels(column, relevance.cuts_for(column, classes, weights))
        note = "select.intervals" if len(values) > 1 else "select.one_interval"
        blocks.append(Text(Message(note, name=name)))
    if not counts.any():
        return [Text(Message("prepare.no_values", name=name))]
    if counts.size > 2 * MOST_TERMS:
        measure = Message(f"select.measures.{step.strategy}")
        result = Text(Joined([measure, step.scores_[position]], ": "), "result")
        observed = _counts_grid(name, values, classes.labels, counts, Message("select.observed"))
        return [*blocks, observed, result]
    if step.strategy == "chi_square":
        return [*blocks, *chi_square_working(name, values, classes.labels, counts)[0]]
    values, labels, counts = _occurring(values, classes.labels, counts)
    rows = float(weights[classes.known].sum())
    return [
        *blocks,
        _counts_grid(name, values, labels, counts, Message("select.observed")),
        *gain_steps(values, counts, rows, step.strategy == "gain_ratio"),
    ]


def chi_square_working(
    name: str, values: Sequence[Value], labels: Sequence[str], counts: Floats
) -> tuple[list[Block], Step]:
    """The observed and expected counts and what leads to χ²; and that last step."""
    values, labels, counts = _occurring(values, labels, counts)
    *expected, total = chi_square_steps(values, labels, counts)
    grid = np.reshape([each.value for each in expected], counts.shape)
    blocks = [
        _counts_grid(name, values, labels, counts, Message("select.observed")),
        expected[0],
        _counts_grid(name, values, labels, grid, Message("select.expected")),
        total,
    ]
    return blocks, total


def _occurring(
    values: Sequence[Value], labels: Sequence[str], counts: Floats
) -> tuple[list[Value], list[str], Floats]:
    """A table of counts without its empty rows and columns."""
    rows, columns = (np.flatnonzero(counts.sum(axis)).tolist() for axis in (1, 0))
    return (
        [values[at] for at in rows],
        [labels[at] for at in columns],
        counts[np.ix_(rows, columns)],
    )


def _counts_grid(
    name: str, values: Sequence[Value], labels: Sequence[str], counts: Floats, caption: Message
) -> Grid:
    rows = [
        [value, *row[: layout.MOST_COLUMNS], sum(row)]
        for value, row in zip(values, counts[: layout.MOST_LISTED].tolist(), strict=False)
    ]
    header: list[Value] = [name, *labels[: layout.MOST_COLUMNS], Message("core.rows")]
    return Grid(header, rows, caption, omitted=len(values) - len(rows))


def chi_square_steps(values: Sequence[Value], labels: Sequence[str], counts: Floats) -> list[Step]:
    """The expected count of each cell of a values × classes table, and then χ²."""
    expected = [
        EXPECTED_COUNT.step(
            Message("select.expected_of", value=value, label=label),
            with_value=with_value,
            in_class=in_class,
            rows=counts.sum(),
        )
        for value, with_value in zip(values, counts.sum(axis=1), strict=True)
        for label, in_class in zip(labels, counts.sum(axis=0), strict=True)
    ]
    title = Message("select.measures.chi_square")
    return [*expected, CHI_SQUARE.step(title, observed=counts.ravel(), expected=expected)]


def gain_steps(values: Sequence[Value], counts: Floats, rows: float, as_ratio: bool) -> list[Step]:
    """From a values × classes table to the gain. `rows` also counts those with no value."""

    def entropy(key: str, row: Floats, value: Value = "") -> Step:
        label = Message(key, value=value, counts=bracketed(row[: layout.MOST_COLUMNS].tolist()))
        return impurity.ENTROPY.step(label, counts=row[row > 0], rows=row.sum())

    sizes, known = counts.sum(axis=1), counts.sum()
    before = entropy("select.entropy", counts.sum(axis=0))
    parts = [entropy("select.entropy_of", *each) for each in zip(counts, values, strict=True)]
    label = Message("select.entropy_after")
    after = impurity.WEIGHTED_IMPURITY.step(label, sizes=sizes, rows=known, impurities=parts)
    gain = impurity.GAIN.step(
        Message("select.measures.information_gain"), before=before, after=after
    )
    steps = [before, *parts[:MOST_WORKED_VALUES], after, gain]
    if rows - known > TOLERANCE:
        gain = GAIN_WITH_GAPS.step(Message("select.gaps"), known=known, rows=rows, gain=gain)
        steps.append(gain)
        sizes = np.r_[sizes, rows - known]
    if as_ratio and len(sizes) > 1:
        spread = impurity.SPLIT_INFORMATION.step(Message("select.spread"), sizes=sizes, rows=rows)
        label = Message("select.measures.gain_ratio")
        steps += [spread, impurity.GAIN_RATIO.step(label, gain=gain, split_information=spread)]
    return steps


def _search_working(step: Select) -> list[Block]:
    measure = Message("select.r_squared" if step.by_.is_number else "select.accuracy")
    shown = float if step.by_.is_number else Percent
    how = Message("select.forward", model=step.model.title(), folds=step.folds)

    def round_working(number: int) -> list[Block]:
        each = step.rounds_[number]
        order = from_largest(each.scores.round(9), layout.MOST_LISTED)
        rows = [[step.candidates_[each.tried[at]].name, shown(each.scores[at])] for at in order]
        header, omitted = [Message("select.added"), measure], len(each.tried) - len(rows)
        grid = Grid(header, rows, chosen=[0] * each.improves, omitted=omitted)
        is_tied = each.improves and len(tied_for_best(each.scores)) > 1
        return [grid, *([Text(Message("select.tie"), "note")] if is_tied else [])]

    summary: list[list[Value | Cell]] = [
        [number, step.candidates_[each.winner].name, shown(each.scores.max())]
        for number, each in enumerate(step.rounds_, 1)
    ]
    header = [Message("select.round"), Message("select.added"), measure]
    return [
        Text(how),
        Grid(header, summary, chosen=list(range(len(step.kept_)))),
        *([] if step.rounds_[-1].improves else [Text(Message("select.stopped"))]),
        Text(Message("select.optimistic"), "note"),
        *(
            Section(Message("select.of_round", number=number + 1), partial(round_working, number))
            for number in range(len(step.rounds_))
        ),
    ]
