"""Fitting new data to what a model was trained on: by name and label, never by position or code."""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

import numpy as np

from engine.core.column import MISSING, UNSEEN, Column, ItemSets, to_days
from engine.core.errors import InputError
from engine.core.messages import Message
from engine.core.table import Table

MOST_NUMBERED_CLASSES = 100


def match_table(table: Table, trained: Sequence[Column]) -> Table:
    """The table with each trained column recoded as it was in training. Others stay as they are."""
    given = [table[column.name] for column in trained]
    matched = list(map(match_column, given, trained))
    return table if matched == given else table.replacing(*matched)


def match_column(column: Column, trained: Column) -> Column:
    if column.kind == trained.kind and column.labels == trained.labels:
        return column if column.role == trained.role else replace(column, role=trained.role)
    if (column.kind == "items") != (trained.kind == "items"):
        raise InputError(Message("core.errors.other_kind", name=column.name))
    if trained.is_number:
        values = column.values if column.is_number else as_numbers(column, trained.kind).values
        return replace(trained, values=values)
    if column.is_number:
        column = column.as_nominal()
    if trained.kind == "text":
        return replace(column, kind="text", role=trained.role)
    # The last two entries are what the codes −2 and −1 index, so those stay as they are.
    recode = np.array([*_codes_in(trained.labels, column.labels), UNSEEN, MISSING], dtype=np.int32)
    if trained.kind != "items":
        return replace(trained, values=recode[column.values])
    sets = column.item_sets()
    codes = recode[sets.codes]
    kept = codes >= 0
    starts = np.r_[0, np.cumsum(kept)][sets.starts]
    store = ItemSets(starts, codes[kept], sets.amounts[kept])
    return replace(trained, values=np.arange(len(column)), store=store)


def as_numbers(column: Column, kind: str = "numeric") -> Column:
    """Labels read as numbers or ISO dates; refused if one of them is neither."""
    numbers = np.full(len(column.labels) + 2, np.nan)
    for code in np.unique(column.values[column.known]):
        label = column.labels[code]
        try:
            numbers[code] = (
                to_days(datetime.fromisoformat(label)) if kind == "date" else float(label)
            )
        except (ValueError, TypeError):
            numbers[code] = np.inf
        if np.isinf(numbers[code]):
            raise InputError(Message("core.errors.not_a_number", name=column.name, value=label))
    return replace(column, kind="numeric", values=numbers[column.values], labels=())


def as_classes(column: Column) -> Column:
    """A target as categories. Numbers qualify when they are a few whole codes, such as 0 and 1."""
    if column.is_category:
        return column
    if column.kind == "text":
        return replace(column, kind="nominal")
    if column.kind == "numeric":
        distinct = np.unique(column.values[column.known])
        if len(distinct) <= MOST_NUMBERED_CLASSES and (distinct % 1 == 0).all():
            return column.as_nominal()
    raise InputError(Message("core.errors.needs_classes", name=column.name), "target")


def _codes_in(trained: Sequence[str], labels: Sequence[str]) -> list[int]:
    """Each label's code among the trained labels: the same spelling, or else the only close one."""
    exact = {label: code for code, label in enumerate(trained)}
    close: dict[str | float, int] = {}
    for code, label in enumerate(trained):
        close[_loosely(label)] = UNSEEN if _loosely(label) in close else code
    return [
        exact[label] if label in exact else close.get(_loosely(label), UNSEEN) for label in labels
    ]


def _loosely(label: str) -> str | float:
    """What `Yes` and `yes`, or `1` and `1.0`, have in common."""
    try:
        number = float(label)
    except ValueError:
        return label.strip().casefold()
    return number if math.isfinite(number) else label.casefold()
