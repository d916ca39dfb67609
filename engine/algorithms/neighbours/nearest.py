"""What k-NN for classes and k-NN for numbers have in common: finding the neighbours."""

import math
from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from engine.algorithms.neighbours.brute_force import BruteForce
from engine.algorithms.neighbours.ordered import Lexicographic, RangeQueries, Widening
from engine.algorithms.neighbours.r_tree import RTree
from engine.algorithms.neighbours.search import TIES, Found, Search
from engine.algorithms.neighbours.votes import WEIGHTINGS, strengths
from engine.algorithms.similarity.distance import SLOWER, refuse_past
from engine.algorithms.similarity.factored import can_factor
from engine.algorithms.similarity.measures import COMPARABLE, Measured
from engine.algorithms.similarity.minkowski import POWERS, Minkowski
from engine.algorithms.similarity.points import Points
from engine.core.arrays import Floats, Integers
from engine.core.blocks import Block
from engine.core.column import Kind
from engine.core.focus import Focus
from engine.core.parameters import choice, integer
from engine.core.predictor import Predictor
from engine.core.table import Table

INDEXES = {"b_plus_tree": Lexicographic, "range_queries": RangeQueries, "r_tree": RTree}
_INDEXED_MEASURES = (*POWERS, "minkowski", "mahalanobis")
_FEWEST_INDEXED_ROWS = 1000
_FEWEST_INDEXED_QUERIES = 200
_MOST_INDEXED_COLUMNS = 16
MOST_DIFFERENCES = 250e9


class Nearest(Measured, Predictor):
    accepts: ClassVar[tuple[Kind, ...]] = COMPARABLE

    k: int = integer(5, minimum=1)
    weighting: str = choice("equal", WEIGHTINGS)
    ties: str = choice("all", TIES, advanced=True)
    search: str = choice(
        "automatic",
        ("automatic", "brute_force", *INDEXES),
        advanced=True,
        shown_when={"measure": _INDEXED_MEASURES},
    )
    page_size: int | None = integer(
        None, minimum=2, maximum=1000, advanced=True, shown_when={"measure": _INDEXED_MEASURES}
    )

    def learn(self, table: Table) -> None:
        self.k_ = min(self.k, len(table))
        self.distance_ = self.fit_distance(table)
        self.points_ = self.distance_.points(table)
        self._searches: dict[str, Search] = {}

    @property
    def can_index(self) -> bool:
        """An index needs coordinates, and a distance that never falls as one of them moves away."""
        points = self.points_
        has_columns = len(points.numbers) + len(points.codes) > 0
        return isinstance(self.distance_, Minkowski) and points.sets is None and has_columns

    def structure(self, name: str) -> Search:
        """An index, built when it is first needed; or brute force, where none applies."""
        if name not in INDEXES or not self.can_index:
            return BruteForce(self.distance_, self.points_)
        if name not in self._searches:
            assert isinstance(self.distance_, Minkowski)
            # Small pages for small data, so that there is a tree to look at.
            size = self.page_size or min(max(math.isqrt(len(self.points_)), 4), 64)
            self._searches[name] = INDEXES[name](self.distance_, self.points_, size)
        return self._searches[name]

    def fastest_search(self, queries: Points) -> Search:
        """The R-tree if there are queries enough to repay it, and a trial shows that it prunes."""
        columns = len(queries.numbers) + len(queries.codes)
        if (
            self.can_index
            and len(self.points_) >= _FEWEST_INDEXED_ROWS
            and len(queries) >= _FEWEST_INDEXED_QUERIES
            and columns <= _MOST_INDEXED_COLUMNS
        ):
            tree = self.structure("r_tree")
            assert isinstance(tree, RTree)
            trial = queries.take(slice(0, None, len(queries) // 24))
            # How many rows brute force measures in the time that the tree takes for one.
            cost = 6 if can_factor(tree.distance, queries) else 2
            if tree.share_measured(trial, self.k_) * cost < 1:
                return tree
        return self.structure("brute_force")

    def neighbours(self, queries: Points) -> Iterator[tuple[Found, Floats]]:
        """The neighbours of a few queries at a time, and the vote of each."""
        automatic = self.search == "automatic"
        search = self.fastest_search(queries) if automatic else self.structure(self.search)
        if not (automatic and isinstance(search, RTree)):
            is_quick = isinstance(search, BruteForce) and search.screens(queries)
            most = MOST_DIFFERENCES / (SLOWER if isinstance(search, Widening) else 1)
            refuse_past(most, len(queries) * len(self.points_), queries, is_quick)
        for found in search.nearest(queries, self.k_, self.ties):
            yield found, strengths(found, self.training_.weights[found.rows], self.weighting)

    def distinct_queries(self, table: Table) -> tuple[Points, Integers]:
        """The rows without their repeats, and which of those each row is."""
        points = self.distance_.points(table)
        firsts: dict[bytes, int] = {}
        copies = [firsts.setdefault(key, row) for row, key in enumerate(points.fingerprints())]
        rows = np.fromiter(firsts.values(), np.intp)
        return points.take(rows), np.searchsorted(rows, copies)

    def working(self, focus: Focus) -> list[Block]:
        from engine.algorithms.neighbours.working import model_working

        return model_working(self, focus)

    def prediction_working(self, row: Table, focus: Focus) -> list[Block]:
        from engine.algorithms.neighbours.working import query_working

        return query_working(self, row, focus)
