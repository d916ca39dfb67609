"""What may be wrong with the data, and which step would put it right."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from engine.algorithms.prepare import layout
from engine.algorithms.prepare.deduplicate import identifying, repeats_grid
from engine.algorithms.prepare.groups import first_alike
from engine.algorithms.prepare.limits import Limits
from engine.core import progress
from engine.core.arrays import from_largest
from engine.core.blocks import Block, Cell, Grid, Section, Text, rows_grid
from engine.core.column import Column
from engine.core.focus import Focus
from engine.core.messages import Message
from engine.core.table import Table, brief
from engine.core.values import Datum, Percent, Value
from engine.explore.calculations import link
from engine.explore.choices import explored
from engine.formulas.statistics import SHARE
from engine.formulas.summary import Summary

IMBALANCE = 3
"""Classes are imbalanced when the commonest has this many times the rows of the rarest."""
FEWEST_IDENTIFYING_ROWS = 10
_MOST_LISTED = 10


class Finding(NamedTuple):
    verdict: Message
    details: Sequence[Block] = ()
    """Empty when nothing is wrong."""


def view(table: Table, focus: Focus) -> list[Block]:
    names = progress.over(CHECKS, len(CHECKS))
    findings = {name: finding for name in names if (finding := CHECKS[name](table))}
    rows: list[list[Value | Cell]] = [
        [
            "⚠" if finding.details else "✓",
            Cell(Message(f"explore.{name}.title"), strong=bool(finding.details)),
            finding.verdict,
        ]
        for name, finding in findings.items()
    ]
    return [
        Grid(["", Message("explore.check"), Message("explore.finding")], rows),
        *(
            Section(
                Message(f"explore.{name}.title"),
                [Text(Message(f"explore.{name}.advice")), *finding.details],
            )
            for name, finding in findings.items()
            if finding.details
        ),
    ]


def missing(table: Table) -> Finding:
    columns = explored(table)
    counts = [len(table) - int(np.count_nonzero(column.known)) for column in columns]
    if not any(counts):
        return Finding(Message("explore.none_found"))
    complete = np.ones(len(table), bool)
    for column in columns:
        complete &= column.known
    rows = len(table) - int(complete.sum())
    share = Percent(rows / len(table))
    verdict = Message("explore.missing.found", count=sum(counts), rows=rows, share=share)
    return Finding(verdict, [_count_grid(table, columns, counts, "missing")])


def duplicates(table: Table) -> Finding:
    first = first_alike(identifying(table), len(table))
    count = int((first != np.arange(len(table))).sum())
    if not count:
        return Finding(Message("explore.none_found"))
    verdict = Message("explore.duplicates.found", count=count, share=Percent(count / len(table)))
    return Finding(verdict, [repeats_grid(table, first, _MOST_LISTED)])


def conflicts(table: Table) -> Finding | None:
    """Rows with the same features and different classes."""
    if table.target is None or not table.target_column.is_category or not table.features:
        return None
    table = table.take(table.target_column.known)
    first, classes = first_alike(table.features, len(table)), table.target_column.values
    is_mixed = np.bincount(first, classes != classes[first], len(table)) > 0
    rows = np.flatnonzero(is_mixed[first])
    if not len(rows):
        return Finding(Message("explore.none_found"))
    together = table.take(rows[np.argsort(first[rows], kind="stable")])
    verdict = Message("explore.conflicts.found", count=len(rows))
    return Finding(verdict, [rows_grid(together, _MOST_LISTED)])


def outliers(table: Table) -> Finding | None:
    columns = [column for column in explored(table) if column.is_number]
    if not columns:
        return None
    counts = [
        int(Limits(Summary(column.values, table.weights)).outside(column.values).sum())
        for column in progress.over(columns, len(columns))
    ]
    if not any(counts):
        return Finding(Message("explore.none_found"))
    verdict = Message("explore.outliers.found", count=sum(counts))
    return Finding(verdict, [_count_grid(table, columns, counts, "outliers")])


def constants(table: Table) -> Finding:
    def values(column: Column) -> list[Value]:
        known = column.values[column.known]
        return [column.show(known[0]) if len(known) else Message("explore.constants.empty")]

    return _listed([each for each in explored(table) if _is_constant(each)], "value", values)


def identifiers(table: Table) -> Finding:
    def use(column: Column) -> list[Value]:
        return [Message(f"explore.identifiers.{'used' if column.role == 'feature' else 'unused'}")]

    return _listed([column for column in table.columns if _is_identifier(column)], "use", use)


def imbalance(table: Table) -> Finding | None:
    if table.target is None or not table.target_column.is_category:
        return None
    counts, labels = table.class_weights(), table.target_column.labels
    order = [code for code in from_largest(counts).tolist() if counts[code]]
    if len(order) < 2:
        return None
    most, least = order[0], order[-1]
    ratio = counts[most] / counts[least]
    if ratio < IMBALANCE:
        return Finding(Message("explore.imbalance.even", ratio=Datum(round(ratio, 1))))
    names = {"most": labels[most], "least": labels[least]}
    rows: list[list[Value | Cell]] = [
        [Cell(labels[code], class_code=code), counts[code], Cell(Percent(share), bar=share)]
        for code in order[: layout.MOST_LISTED]
        for share in [counts[code] / counts.sum()]
    ]
    header = [Message("core.class"), Message("core.rows"), Message("explore.headers.share")]
    label = Message("explore.imbalance.baseline", name=labels[most])
    baseline = SHARE.step(label, count=counts[most], rows=counts.sum())
    verdict = Message("explore.imbalance.found", ratio=Datum(round(ratio, 1)), **names)
    return Finding(verdict, [Grid(header, rows, omitted=len(order) - len(rows)), baseline])


CHECKS: Mapping[str, Callable[[Table], Finding | None]] = {
    check.__name__: check
    for check in (missing, duplicates, conflicts, outliers, constants, identifiers, imbalance)
}
"""A check gives None where it does not apply to the table."""


def _is_constant(column: Column) -> bool:
    known = column.values[column.known]
    return column.kind != "items" and bool((known == known[:1]).all())


def _is_identifier(column: Column) -> bool:
    """A name for the rows, a category that nearly never repeats, or a count of the rows."""
    if column.role == "label":
        return True
    if len(column) < FEWEST_IDENTIFYING_ROWS:
        return False
    if column.kind == "numeric":
        return bool((np.diff(column.values) == 1).all())
    if column.kind != "nominal":
        return False
    return bool(np.count_nonzero(np.bincount(column.values[column.known])) > 0.9 * len(column))


def _listed(columns: Sequence[Column], key: str, cells: Callable[[Column], list[Value]]) -> Finding:
    if not columns:
        return Finding(Message("explore.none_found"))
    rows = [[column.name, *cells(column)] for column in columns[: layout.MOST_LISTED]]
    header = [Message("core.column"), Message(f"explore.headers.{key}")]
    verdict = Message("explore.these_columns", names=brief([each.name for each in columns], 5))
    return Finding(verdict, [Grid(header, rows, omitted=len(columns) - len(rows))])


def _count_grid(table: Table, columns: Sequence[Column], counts: list[int], what: str) -> Grid:
    """The columns with the highest counts, each linked to its rows."""
    found = sorted((at for at, count in enumerate(counts) if count), key=lambda at: -counts[at])
    rows: list[list[Value | Cell]] = [
        [
            columns[at].name,
            Cell(counts[at], link(table, columns[at], what)),
            Cell(Percent(counts[at] / len(table)), bar=counts[at] / len(table)),
        ]
        for at in found[: layout.MOST_LISTED]
    ]
    header = [
        Message("core.column"),
        *(Message(f"explore.headers.{key}") for key in (what, "share")),
    ]
    return Grid(header, rows, omitted=len(found) - len(rows))
