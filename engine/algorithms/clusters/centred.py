"""Methods that look for k centres, and the ways of choosing where those start."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self

import numpy as np

from engine.algorithms.clusters import lloyd
from engine.algorithms.clusters.clusterer import Clusterer
from engine.algorithms.clusters.space import Space
from engine.core import progress
from engine.core.arrays import Floats, Integers
from engine.core.errors import InputError
from engine.core.messages import Message
from engine.core.parameters import choice, integer, invalid, numbers, read_number, structure
from engine.core.table import Table, brief

MOST_CLUSTERS = 200
_MOST_ELBOW_CELLS = 50_000
_FEWEST_ELBOW_ROWS = 2000
_AUTOMATIC: dict[str, list[Any]] = {"centres": [None], "start_rows": [""]}


def _read_centres(name: str, value: Any) -> tuple[tuple[float, ...], ...] | None:
    """A list of points. With one column, each point may be a bare number."""
    if isinstance(value, str):
        value = numbers().read(name, value)
    if value is None:
        return None
    if not isinstance(value, list | tuple | np.ndarray) or len(value) > MOST_CLUSTERS:
        raise invalid(name, "shape", value)
    points = (each if isinstance(each, list | tuple | np.ndarray) else [each] for each in value)
    return tuple(tuple(read_number(name, cell) for cell in point) for point in points) or None


def _read_rows(name: str, value: Any) -> str:
    rows = [integer(1, minimum=1).read(name, each) for each in numbers().read(name, value)]
    if len(rows) > MOST_CLUSTERS:
        raise invalid(name, "shape", value)
    return ", ".join(map(str, rows))


class Centred(Clusterer):
    """Typed centres win over named rows, and either decides how many clusters there are."""

    k: int = integer(3, minimum=1, maximum=MOST_CLUSTERS, shown_when=_AUTOMATIC)
    start: str = choice("spread", ["spread", "random"], advanced=True, shown_when=_AUTOMATIC)
    restarts: int = integer(10, minimum=1, maximum=1000, advanced=True, shown_when=_AUTOMATIC)
    start_rows: str = structure(
        _read_rows, "", "text", lines=1, advanced=True, shown_when={"centres": [None]}
    )
    centres: tuple[tuple[float, ...], ...] | None = structure(
        _read_centres, kind="matrix", advanced=True
    )
    max_iterations: int = integer(300, minimum=1, maximum=10_000, advanced=True)

    def remember(self, given: Table, admitted: Table) -> None:
        super().remember(given, admitted)
        self._undragged: Integers | None = None

    def steady_labels(self) -> Integers:
        """Those found without the given centres, so that dragging one leaves the axes alone."""
        if self.centres is not None and self._undragged is None:
            self._undragged = self.labels_
            with suppress(InputError):
                other = self.clone(centres=None, k=self.cluster_count_)
                self._undragged = other.fit(self.training_).labels_
        return self.labels_ if self._undragged is None else self._undragged

    def given_centres(self, table: Table, space: Space) -> Floats | None:
        if self.centres is not None:
            return self._typed_centres(space, self.centres)
        if not self.start_rows:
            return None
        positions = []
        for number in map(int, self.start_rows.split(",")):
            found = np.flatnonzero(table.row_ids + 1 == number)
            if not len(found):
                raise InputError(Message("clusters.errors.no_row", number=number), "start_rows")
            positions.append(found[0])
        return space.centres_at(space.rows.take(np.array(positions)))

    def _typed_centres(self, space: Space, points: tuple[tuple[float, ...], ...]) -> Floats:
        names = [column.name for column in space.numeric]
        if not names or any(len(point) != len(names) for point in points):
            message = Message("clusters.errors.centre_width", count=len(names), names=brief(names))
            raise InputError(message, "centres")
        # Categories cannot be typed, so every centre starts with the whole table's shares.
        overall = space.means(space.rows, np.zeros(len(space.rows), np.intp), 1)
        centres = np.repeat(overall, len(points), axis=0)
        centres[:, : len(names)] = space.scale.normalized(np.array(points).T).T
        return centres

    def search(self, space: Space, count: int, most_moves: int = 300) -> lloyd.Run:
        """The best of the restarts of k-means."""
        spread = self.start == "spread"
        return lloyd.best_run(space, count, self.restarts, most_moves, self.generator, spread)

    def starting_centres(self, table: Table, space: Space) -> Floats:
        """Those given, or else those that k-means finds."""
        given = self.given_centres(table, space)
        return self.search(space, self.k).history[-1] if given is None else given

    def elbow_table(self) -> Table:
        """Ten fits of a large table take long, and a sample gives a curve of the same shape."""
        table = self.training_
        most = max(_FEWEST_ELBOW_ROWS, _MOST_ELBOW_CELLS // max(len(table.features), 10))
        return table.take(np.sort(self.generator().permutation(len(table))[:most]))

    def with_each_count(self, score: Callable[[Self], float]) -> list[float]:
        """A score of this method with 1, 2, 3 … clusters, for as many as the data allows."""
        scores, most = [], min(max(10, self.cluster_count_ + 2), 20)
        table = self.elbow_table()
        for count in progress.over(range(1, most + 1), most):
            other = self.clone(k=count, centres=None, start_rows="")
            try:
                scores.append(score(other.fit(table)))
            except InputError:
                break
        return scores
