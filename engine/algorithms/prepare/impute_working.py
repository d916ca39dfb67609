"""Where the gaps are, and what went into them."""

from functools import partial

import numpy as np

from engine.algorithms.prepare import cuts, layout
from engine.algorithms.prepare.impute import Impute, gaps, typical
from engine.algorithms.prepare.pictures import ranking
from engine.core.arrays import Floats, from_largest, tied_for_best
from engine.core.blocks import Block, Cell, Grid, Section, Text, Within, rows_grid
from engine.core.column import Column
from engine.core.focus import Focus
from engine.core.messages import Message
from engine.core.predictor import Predictor
from engine.core.values import Datum, Percent, Value
from engine.formulas.summary import Summary, as_floats


def working(step: Impute, focus: Focus) -> list[Block]:
    table, blocks = step.training_, _of_features(step, focus)
    if "column" not in focus and table.target and (count := int(gaps(table.target_column).sum())):
        blocks.append(Text(Message("impute.target_gaps", name=table.target, count=count), "note"))
    return blocks


def _of_features(step: Impute, focus: Focus) -> list[Block]:
    columns = [column for column in step.columns_ if gaps(column).any()]
    if not columns:
        return [Text(Message("impute.no_gaps" if step.strategy != "drop" else "impute.no_rows"))]
    if step.strategy == "drop":
        return _dropping(step, columns)

    def cells(position: int) -> list[Value]:
        empty = gaps(columns[position])
        return [int(empty.sum()), Percent(empty.mean()), *_filling(step, columns[position])]

    def overview() -> list[Block]:
        header = [Message(f"impute.{key}") for key in ("gaps", "share", "filled_with")]
        blocks: list[Block] = [
            Text(Message(f"impute.how.{step.strategy}")),
            layout.column_grid([*header, Message("prepare.value")], columns, cells),
        ]
        if step.by_ is not None:
            blocks.append(Text(Message("impute.by_class"), "note"))
        return [*blocks, *layout.banding_note(step.training_, step.by_)]

    def detail(position: int) -> list[Block]:
        return _column_working(step, columns[position], position, focus)

    return layout.column_by_column(columns, focus, overview, detail)


def _dropping(step: Impute, columns: list[Column]) -> list[Block]:
    table, complete = step.training_, step.complete_rows()
    worst = sorted(columns, key=lambda column: -gaps(column).sum())[:15]
    names, counts = [each.name for each in worst], [int(gaps(each).sum()) for each in worst]
    return [
        *layout.rows_kept(len(table), int(complete.sum())),
        *layout.lost_classes(table, table.take(complete)),
        ranking(Message("impute.gaps_chart"), Message("impute.gaps"), names, counts, len(names)),
        rows_grid(table.take(~complete), layout.MOST_ROWS, Message("impute.dropped")),
    ]


def _model(step: Impute, column: Column) -> Predictor | None:
    model = step.model_for(column.name) if step.strategy == "model" else None
    return model if isinstance(model, Predictor) else None


def _filling(step: Impute, column: Column) -> list[Value]:
    """What fills a column and, where that is one value, the value."""
    if model := _model(step, column):
        return [model.title(), Message("impute.by_row")]
    statistic = step.statistic(column)
    name = Message("impute.constant" if statistic == "constant" else f"statistics.{statistic}")
    if step.by_ is not None:
        return [name, Message("impute.per_class")]
    filled = step.filled(step.training_, column.name)
    return [name, layout.rounded(filled, filled.values[gaps(column).argmax()])]


def _column_working(step: Impute, column: Column, position: int, focus: Focus) -> list[Block]:
    table, statistic = step.training_, step.statistic(column)
    rows, filled = np.flatnonzero(gaps(column)), step.filled_in_training(column.name)
    before = [column] if step.by_ is None else [step.by_, column]
    changes = layout.change_grid(table, before, [filled], {"column": position}, rows)
    row = focus.index("row", len(table), int(rows[0]))
    if model := _model(step, column):
        if focus.inner("model"):
            return _model_working(model, position, focus.inner("model"))
        one, scope = model.match(table.take([row])), {"column": position, "row": row}
        title = Message("impute.predicted", name=column.name, row=layout.row_number(table, row))
        prediction = Within("model", scope, model.row_working(one, Focus()))
        whole = partial(_model_working, model, position, Focus())
        return [
            Section(title, [prediction]),
            Section(Message("impute.whole_model", name=column.name), whole),
            changes,
        ]
    blocks: list[Block] = []
    if step.strategy == "model":
        reason = getattr(step.model_for(column.name), "message", "")
        blocks.append(Text(Message("impute.no_model", reason=reason), "note"))
    if statistic == "constant":
        value = Datum(step.number) if column.is_number else filled.show(filled.values[rows[0]])
        return [Text(Message("impute.constant_for", name=column.name, value=value)), changes]
    if step.by_ is not None:
        codes = np.unique(step.by_.values[[row] if "row" in focus else rows])
        for code in codes[codes >= 0][: layout.MOST_ROWS]:
            members = step.by_.values == code
            title = Message("impute.in_class", name=step.by_.labels[code])
            part = statistic_working(statistic, column.take(members), table.weights[members])
            blocks.append(Section(title, part))
    overall = statistic_working(statistic, column, table.weights)
    if step.by_ is not None:
        overall = [Section(Message("impute.overall"), overall)]
    return [*blocks, *overall, changes]


def _model_working(model: Predictor, position: int, focus: Focus) -> list[Block]:
    return [Within("model", {"column": position}, model.respond(focus))]


def statistic_working(statistic: str, column: Column, weights: Floats) -> list[Block]:
    """How a column's mean, median or mode is found."""
    summary = Summary(as_floats(column), weights)
    if not summary.size:
        return [Text(Message("prepare.no_values", name=column.name))]
    label = Message("impute.statistic", kind=Message(f"statistics.{statistic}"), name=column.name)
    dates = layout.date_note(column)
    if statistic == "mean":
        return [summary.mean_step(label), *dates]
    if statistic == "median" and column.is_number:
        return [*summary.sorted_values(), *summary.quantile_steps(label, 0.5), *dates]
    distinct, amounts = cuts.tally(as_floats(column), weights)
    winner = int(np.searchsorted(distinct, typical(statistic, column, weights)))
    shown = from_largest(amounts, layout.MOST_ROWS)
    if statistic == "median":
        shown = np.arange(len(distinct))[max(winner - 10, 0) : winner + 10]
    rows: list[list[Value | Cell]] = [
        [column.show(distinct[each]), Cell(amounts[each], bar=amounts[each] / amounts.max())]
        for each in shown
    ]
    header = [Message("prepare.value"), Message("core.rows")]
    chosen = np.flatnonzero(shown == winner).tolist()
    grid = Grid(header, rows, label, chosen, omitted=len(distinct) - len(rows))
    is_tied = statistic == "mode" and len(tied_for_best(amounts)) > 1
    return [grid, *([Text(Message("impute.tie"), "note")] if is_tied else [])]
