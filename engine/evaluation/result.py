"""What an evaluation found, and all that is needed to show how."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from engine.core.arrays import Floats, Integers
from engine.core.blocks import Figure
from engine.core.document import Document
from engine.core.focus import Focus
from engine.core.messages import Message
from engine.core.pipeline import Pipeline
from engine.core.predictor import Predictor
from engine.core.table import Table
from engine.core.values import Percent, Value, as_number
from engine.evaluation.schemes import Scheme, Split, Training
from engine.evaluation.scores import AVERAGES, PER_CLASS, ClassScores, Scores
from engine.formulas import measures
from engine.formulas.costs import cost_matrix

Made = TypeVar("Made")

PERCENTAGES = ("accuracy", "error", "rae", "rrse")
_MOST_KEPT = 32


@dataclass(frozen=True, eq=False, repr=False)
class Plan:
    """Which rows train and test each model. `tested` is `table` unless there is a test file."""

    scheme: Scheme
    seed: int
    table: Table
    tested: Table
    splits: list[Split]
    skipped: int = 0
    """How many rows could not be tested, for want of a target or a weight."""
    copies: int = 0
    """How many more were dropped before splitting, as duplicates of others."""

    def prices(self) -> Floats | None:
        """The scheme's cost matrix, if it has one and the target has classes."""
        costs, labels = getattr(self.scheme, "costs", None), self.tested.target_column.labels
        return cost_matrix(costs, labels) if costs and labels else None

    def train(self, method: Predictor, split: int) -> Predictor:
        """The model that `fit_each` gives for one split."""
        fresh = method.clone(seed=method.sample_seed(split))
        return fresh.fit(self.table.take(self.splits[split].train))

    @cached_property
    def rows(self) -> Integers:
        """For each prediction, its row's position in `tested`."""
        return np.concatenate([split.test for split in self.splits])

    @cached_property
    def starts(self) -> Integers:
        """Split i makes the predictions from `starts[i]` up to `starts[i + 1]`."""
        return np.cumsum([0, *(len(split.test) for split in self.splits)])


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The predictions of all splits, pooled. It lends the attributes of its `scores`.

    For classes: `accuracy`, `error`, `precision`, `recall`, `f_measure`, `auc`, `kappa`, `cost`,
    `confusion`, `labels`, `per_class(metric)` and `average(metric, "macro")`.
    For numbers: `rmse`, `mae`, `rae`, `rrse` and `r2`. An undefined measure is NaN.
    """

    method: Predictor
    plan: Plan
    scores: Scores
    resubstitution: list[dict[str, float]] = field(default_factory=list)
    """Where it was asked for: how each split's model does on its own training rows."""
    _kept: dict[Any, Any] = field(default_factory=dict)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or "scores" not in vars(self):
            raise AttributeError(name)
        scores = self.scores
        return scores.measure(name) if name in scores.metrics else getattr(scores, name)

    def __repr__(self) -> str:
        main = self.scores.main
        return f"<Result: {main} {self.scores.measure(main):.3f} by {self.plan.scheme!r}>"

    def __str__(self) -> str:
        return str(self.explain())

    def _repr_html_(self) -> str:
        return self.explain().html()

    @property
    def last_step(self) -> Any:
        """The method itself, without the preparation before it."""
        return self.method.steps[-1] if isinstance(self.method, Pipeline) else self.method

    def with_costs(self, costs: Any) -> "Result":
        """The same predictions under another cost matrix. Nothing is trained again."""
        plan = replace(self.plan, scheme=self.plan.scheme.clone(costs=costs))
        scores = self.scores
        if isinstance(scores, ClassScores):
            scores = replace(scores, costs=plan.prices(), _latest={})
        return Result(self.method, plan, scores, self.resubstitution)

    def kept(self, key: Hashable, make: Callable[[], Made]) -> Made:
        """Something dear that a view needs, made once. The least recently used is dropped."""
        made: Made = self._kept.pop(key) if key in self._kept else make()
        self._kept[key] = made
        if len(self._kept) > _MOST_KEPT:
            del self._kept[next(iter(self._kept))]
        return made

    def model_of(self, split: int) -> Predictor:
        """The model that a split tested. It is trained again, since keeping all costs too much."""
        return self.trained(split, lambda: self.plan.train(self.method, split))

    def trained(self, key: Hashable, fit: Callable[[], Predictor]) -> Predictor:
        """Models are large, so only the latest that a view has asked for is kept."""
        if self._kept.get("model", (None,))[0] != key:
            self._kept["model"] = (key, fit())
        model: Predictor = self._kept["model"][1]
        return model

    def split_scores(self, split: int) -> Scores:
        return self.scores.take(slice(*self.plan.starts[split : split + 2]))

    def by_split(self, metric: str) -> Floats:
        """A measure on the test rows of each split."""
        parts = (self.scores.take(slice(*ends)) for ends in pairwise(self.plan.starts))
        return self.kept(("by split", metric), lambda: np.array([p.measure(metric) for p in parts]))

    def on_training(self, metric: str) -> float:
        return float(np.mean([each[metric] for each in self.resubstitution] or np.nan))

    @property
    def estimate_632(self) -> float:
        """For the bootstrap: accuracy (or MAE) on the rows left out, blended with training's."""
        metric = self.scores.averaged
        left_out, training = self.scores.measure(metric), self.on_training(metric)
        return float(measures.ESTIMATE_632(left_out=left_out, training=training))

    @property
    def rows_per_run(self) -> int:
        """Repeats test the same data again, so they add nothing to the size of the evidence."""
        return round(len(self.plan.rows) / self.plan.scheme.runs)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% confidence interval for the accuracy."""
        values = {"accuracy": self.accuracy, "rows": self.rows_per_run, "z": measures.Z_95}
        low, high = measures.WILSON_LOW(**values), measures.WILSON_HIGH(**values)
        return max(float(low), 0.0), min(float(high), 1.0)

    def headline(self) -> Figure:
        main = self.scores.main
        name = metric_name(main)
        if isinstance(self.plan.scheme, Training):
            name = Message("evaluation.on_training", name=name)
        return Figure(name, shown(main, self.scores.measure(main)))

    def explain(self, focus: dict[str, Any] | None = None, /, **more: Any) -> Document:
        """The report, or one part of it, such as `metric="kappa"` or `view="learning"`."""
        from engine.evaluation.report import working

        return Document(working([(self.last_step.title(), self)], Focus((focus or {}) | more)))

    def to_json(self) -> dict[str, Any]:
        """Undefined measures are None."""
        scores = self.scores
        written: dict[str, Any] = {
            "scheme": self.plan.scheme.id,
            "predictions": len(self.plan.rows),
            **{metric: as_number(scores.measure(metric)) for metric in scores.metrics},
        }
        if self.resubstitution:
            written["estimate_632"] = as_number(self.estimate_632)
        if isinstance(scores, ClassScores):
            written |= {
                "interval": list(self.interval),
                "classes": list(scores.labels),
                "confusion": scores.confusion.tolist(),
                "per_class": {m: list(map(as_number, scores.per_class(m))) for m in PER_CLASS},
            }
            for average in AVERAGES:
                written[average] = {m: as_number(scores.average(m, average)) for m in PER_CLASS}
        return written


def metric_name(metric: str, averaged: bool = False) -> Message:
    """With `averaged`, a measure of one class is named as the average that `measure` gives."""
    name = Message(f"evaluation.metrics.{metric}")
    return Message("evaluation.as_average", name=name) if averaged and metric in PER_CLASS else name


def shown(metric: str, value: float) -> Value:
    return Percent(value) if metric in PERCENTAGES else float(value)
