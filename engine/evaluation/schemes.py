"""Ways of choosing which rows a model learns from and which it is tested on."""

from collections.abc import Iterator
from random import Random
from typing import Any, ClassVar, NamedTuple

import numpy as np

from engine.core import parameters
from engine.core.arrays import Booleans, Integers
from engine.core.errors import InputError
from engine.core.messages import Message
from engine.core.settings import Settings
from engine.core.table import Table
from engine.core.values import Percent
from engine.formulas.costs import Costs, costs_parameter

MOST_TRAINING_ROWS = 25_000_000
"""Added up over all the splits of a scheme."""


class Split(NamedTuple):
    """Positions of rows. Those in `train` may repeat."""

    train: Integers
    test: Integers


class Scheme(Settings):
    """Its splits depend only on the table and the seed, so every model gets the same ones."""

    least_rows: ClassVar[int] = 2

    def splits(self, table: Table, seed: int = 1) -> list[Split]:
        rows, count = len(table), self.runs * self.splits_per_run(len(table))
        if rows < self.least_rows:
            raise InputError(Message("evaluation.errors.one_row"))
        if count > 1 and count * rows > MOST_TRAINING_ROWS:
            values = {"count": count, "rows": rows, "most": MOST_TRAINING_ROWS // rows}
            raise InputError(Message("evaluation.errors.many_splits", **values))
        random = Random(seed)
        return [split for _ in range(self.runs) for split in self.one_run(table, random)]

    def one_run(self, table: Table, random: Random) -> Iterator[Split]:
        raise NotImplementedError

    @property
    def runs(self) -> int:
        return int(getattr(self, "repeats", 1))

    def splits_per_run(self, rows: int) -> int:
        return 1

    def describe(self, rows: int) -> Message:
        """What is done to a table of so many rows, in a sentence."""
        return Message(f"evaluation.{self.id}.done", rows=rows)


class KFold(Scheme, id="kfold"):
    """Each of k parts is tested in turn. With fewer than k rows, each row is a part.

    >>> from engine import Column
    >>> table = Table([Column.of_labels("y", "aaaabb")], "y")
    >>> [table.take(split.test)["y"].to_list().count("b") for split in KFold(k=2).splits(table)]
    [1, 1]
    """

    k: int = parameters.integer(10, minimum=2, maximum=1000)
    repeats: int = parameters.integer(1, minimum=1, maximum=100, advanced=True)
    stratified: bool = parameters.flag(True, advanced=True)
    costs: Costs = costs_parameter()

    def splits_per_run(self, rows: int) -> int:
        return min(self.k, rows)

    def one_run(self, table: Table, random: Random) -> Iterator[Split]:
        count = self.splits_per_run(len(table))
        folds = np.empty(len(table), dtype=np.int32)
        folds[dealing_order(table, random, self.stratified)] = np.arange(len(table)) % count
        return (_testing(folds == fold) for fold in range(count))

    def describe(self, rows: int) -> Message:
        return Message("evaluation.kfold.done", rows=rows, k=self.splits_per_run(rows))


class Holdout(Scheme, id="holdout"):
    """A share of the rows is kept back for the test.

    >>> from engine import Column
    >>> [len(part) for part in Holdout().splits(Table([Column.of_labels("y", "aaabbb")], "y"))[0]]
    [4, 2]
    """

    test_share: float = parameters.real(1 / 3, above=0, below=1)
    repeats: int = parameters.integer(1, minimum=1, maximum=100, advanced=True)
    stratified: bool = parameters.flag(True, advanced=True)
    costs: Costs = costs_parameter()

    def _tested(self, rows: int) -> int:
        return min(max(int(rows * self.test_share + 0.5), 1), rows - 1)

    def one_run(self, table: Table, random: Random) -> Iterator[Split]:
        order = dealing_order(table, random, self.stratified)
        held = np.zeros(len(table), dtype=bool)
        held[evenly_spaced(order, self._tested(len(table)))] = True
        yield _testing(held)

    def describe(self, rows: int) -> Message:
        tested = self._tested(rows)
        values = {"trained": rows - tested, "tested": tested, "share": Percent(tested / rows)}
        return Message("evaluation.holdout.done", **values)


class LeaveOneOut(Scheme, id="leave_one_out"):
    """Each row is tested by a model trained on all the others."""

    costs: Costs = costs_parameter()

    def splits_per_run(self, rows: int) -> int:
        return rows

    def one_run(self, table: Table, random: Random) -> Iterator[Split]:
        return (_testing(np.arange(len(table)) == row) for row in range(len(table)))


class Bootstrap(Scheme, id="bootstrap"):
    """Trains on n rows drawn with replacement, and tests on those that were never drawn."""

    repeats: int = parameters.integer(20, minimum=1, maximum=1000)
    costs: Costs = costs_parameter()

    def one_run(self, table: Table, random: Random) -> Iterator[Split]:
        # On a tiny table a sample may take every row, which leaves nothing to test.
        copies = np.ones(len(table), dtype=np.intp)
        while copies.all():
            drawn = _random_words(random, len(table), "<u8") % len(table)
            copies = np.bincount(drawn.astype(np.intp), minlength=len(table))
        rows = np.arange(len(table), dtype=np.int32).repeat(copies)
        yield Split(rows, np.flatnonzero(copies == 0))


class Training(Scheme, id="training"):
    """Tests on the very rows that the model learned from."""

    least_rows: ClassVar[int] = 1

    costs: Costs = costs_parameter()

    def one_run(self, table: Table, random: Random) -> Iterator[Split]:
        yield Split(np.arange(len(table)), np.arange(len(table)))


class SeparateFile(Scheme, id="test_file"):
    """Trains on every row, and tests on the table that `evaluate` is given as `test`."""

    least_rows: ClassVar[int] = 1

    file: Any = parameters.structure(lambda name, source: source, kind="file")
    costs: Costs = costs_parameter()

    def one_run(self, table: Table, random: Random) -> Iterator[Split]:
        yield Split(np.arange(len(table)), np.arange(0))


SCHEMES: dict[str, type[Scheme]] = {
    scheme.id: scheme for scheme in (KFold, Holdout, LeaveOneOut, Bootstrap, Training, SeparateFile)
}


def dealing_order(table: Table, random: Random, stratified: bool = True) -> Integers:
    """Shuffled positions, class after class: dealt out like cards, every hand gets the same mix."""
    order = np.lexsort(_random_words(random, 3 * len(table), "<u2").reshape(3, -1))
    target = table.target_column
    if not stratified or target.is_number:
        return order
    return order[np.argsort(target.values[order].astype(np.uint16), kind="stable")]


def _random_words(random: Random, count: int, kind: str) -> Integers:
    """Not numpy's generators: loading them would add a tenth to the page's start."""
    return np.frombuffer(random.randbytes(count * np.dtype(kind).itemsize), kind)


def evenly_spaced(order: Integers, count: int) -> Integers:
    """The middle entry of each of `count` equal stretches."""
    return order[(2 * np.arange(count, dtype=np.int64) + 1) * len(order) // (2 * count)]


def _testing(tested: Booleans) -> Split:
    return Split(np.flatnonzero(~tested).astype(np.int32), np.flatnonzero(tested))
