"""How good the clusters are: SSE and its elbow, the silhouette, and clusters against classes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from engine.algorithms.clusters import quality
from engine.algorithms.clusters.naming import cluster_cell, cluster_name, colours, legend
from engine.algorithms.clusters.profiles import MOST_CLUSTERS, MOST_TERMS, space_notes
from engine.algorithms.plotting import (
    thinned,
)
from engine.algorithms.similarity.working import row_name
from engine.core.arrays import Floats, first_best
from engine.core.blocks import Block, Cell, Figure, Figures, Grid, Section, Text
from engine.core.column import Column
from engine.core.focus import Focus
from engine.core.formula import Step
from engine.core.messages import Message
from engine.core.pictures import Axis, Chart, Mark
from engine.core.values import Value
from engine.formulas import clustering, impurity

if TYPE_CHECKING:
    from engine.algorithms.clusters.clusterer import Clusterer

_MOST_BARS = 400
_MOST_CELLS_FOR_OPEN_ELBOW = 3000


def overview(model: "Clusterer") -> list[Block]:
    figures = [Figure(Message("clusters.clusters"), model.cluster_count_)]
    if model.is_euclidean:
        figures.append(_figure("sse", model.sse_))
    figures.append(_figure("silhouette", model.silhouette_))
    classes = quality.classes_of(model.training_)
    against: list[Block] = []
    if classes is not None and model.cluster_count_:
        counts = _counts(model, classes)
        figures += [
            _figure("purity", purity_step(counts[:-1]).value),
            _figure("entropy", entropy_steps(counts[:-1])[-1].value),
        ]
        against = [Section(Message("clusters.against"), [_classes_grid(classes, counts)])]
    blocks: list[Block] = [Figures(figures)]
    if (model.labels_ < 0).any():
        blocks.append(Text(Message("clusters.without_noise"), "note"))
    blocks += [*against, *_silhouette_plot(model)]
    if "k" in model.parameters:
        is_quick = len(model.training_) * len(model.inputs_) <= _MOST_CELLS_FOR_OPEN_ELBOW
        title = Message("clusters.elbow.title")
        blocks += _elbow(model) if is_quick else [Section(title, lambda: _elbow(model))]
    return blocks


def detail(model: "Clusterer", focus: Focus) -> list[Block]:
    """The working behind one part of the overview; nothing if the focus names none."""
    if "silhouette" in focus:
        return _row_silhouette(model, focus.index("silhouette", len(model.silhouettes_.rows)))
    classes = quality.classes_of(model.training_)
    match focus.get("measure"):
        case "sse" if model.is_euclidean:
            return _sse_working(model)
        case "silhouette":
            values = model.silhouettes_.values
            label = Message("clusters.mean_silhouette")
            mean = clustering.MEAN_SILHOUETTE.step(label, values=values, rows=len(values))
            return [Text(Message("clusters.meaning.silhouette")), mean]
        case "purity" if classes is not None:
            step = purity_step(_counts(model, classes)[:-1])
            return [Text(Message("clusters.meaning.purity")), step]
        case "entropy" if classes is not None:
            steps = entropy_steps(_counts(model, classes)[:-1])
            return [Text(Message("clusters.meaning.entropy")), *steps[-MOST_CLUSTERS - 1 :]]
    return []


def purity_step(counts: Floats) -> Step:
    """`counts` is clusters × classes."""
    label = Message("clusters.purity")
    return clustering.PURITY.step(label, majorities=counts.max(axis=1), rows=counts.sum())


def entropy_steps(counts: Floats) -> list[Step]:
    """Each cluster's entropy of classes, then their weighted mean."""
    sizes = counts.sum(axis=1)
    entropies: list[Step | float] = list(impurity.ENTROPY(counts=counts.T, rows=sizes))
    for at in range(min(len(counts), MOST_CLUSTERS)):
        own = counts[at][counts[at] > 0]
        name = f"entropy:{at}"
        entropies[at] = impurity.ENTROPY.step(cluster_name(at), id=name, counts=own, rows=sizes[at])
    formula = replace(impurity.WEIGHTED_IMPURITY, tex="H", legend="clusters.entropy_legend")
    label = Message("clusters.entropy")
    mean = formula.step(label, sizes=sizes, rows=sizes.sum(), impurities=entropies)
    return [*(each for each in entropies if isinstance(each, Step)), mean]


def silhouette_steps(own: Sequence[float], rival: Sequence[float]) -> list[Step]:
    """From a row's distances to the rest of its cluster, and to the nearest other cluster."""
    cohesion = clustering.COHESION.step(Message("clusters.cohesion"), distances=own, rows=len(own))
    separation = clustering.SEPARATION.step(
        Message("clusters.separation"), distances=rival, rows=len(rival)
    )
    larger = clustering.LARGER.step(Message("clusters.larger"), both=[cohesion, separation])
    silhouette = clustering.SILHOUETTE.step(
        Message("clusters.silhouette"), separation=separation, cohesion=cohesion, larger=larger
    )
    return [cohesion, separation, larger, silhouette]


def _figure(measure: str, value: float) -> Figure:
    note = Message(f"clusters.better.{measure}")
    return Figure(Message(f"clusters.{measure}"), value, {"measure": measure}, note)


def _counts(model: "Clusterer", classes: Column) -> Floats:
    weights = model.training_.weights
    return quality.contingency(model.labels_, model.cluster_count_, classes, weights)


def _classes_grid(classes: Column, counts: Floats) -> Grid:
    shown = list(range(min(len(counts) - 1, MOST_CLUSTERS)))
    rows: list[list[Value | Cell]] = []
    for cluster in shown + [-1] * bool(counts[-1].any()):
        own, main = counts[cluster], int(first_best(counts[cluster]))
        cells = [Cell(count, shade=count / (own.sum() or 1)) for count in own.tolist()]
        verdict = classes.labels[main] if cluster >= 0 and own.any() else ""
        rows.append([cluster_cell(cluster), *cells, verdict])
    header: list[Value] = [
        Message("clusters.cluster"),
        *classes.labels,
        Message("clusters.main_class"),
    ]
    caption = Message("clusters.against_caption", name=classes.name)
    return Grid(header, rows, caption, omitted=len(counts) - 1 - len(shown))


def _sse_working(model: "Clusterer") -> list[Block]:
    table = model.training_
    rows, squares = quality.squared_errors(model.space_, model.labels_)
    labels, weights = model.labels_[rows], table.weights[rows]
    parts: list[Step | float] = list(np.bincount(labels, weights * squares))
    for cluster in range(min(len(parts), MOST_CLUSTERS)):
        own = labels == cluster
        if own.sum() <= MOST_TERMS:
            formula = clustering.WEIGHTED_SSE if table.is_weighted else clustering.CLUSTER_SSE
            parts[cluster] = formula.step(
                cluster_name(cluster),
                id=f"sse:{cluster}",
                squares=squares[own],
                weights=weights[own],
            )
    return [
        Text(Message("clusters.meaning.sse")),
        *(part for part in parts if isinstance(part, Step)),
        clustering.SSE.step(Message("clusters.sse"), parts=parts),
        *space_notes(model),
    ]


def _silhouette_plot(model: "Clusterer") -> list[Block]:
    rows, values, _ = model.silhouettes_
    if not len(rows):
        return [Text(Message("clusters.no_silhouette"), "note")]
    order = np.lexsort((-values, model.labels_[rows]))
    order = thinned(order, _MOST_BARS)
    x = np.arange(len(order))
    bars = Mark(
        "rect",
        x,
        x * 0,
        x + 1,
        values[order],
        colours(model.labels_[rows[order]]),
        labels=[row_name(model.training_, row) for row in rows[order]],
        links=[{"silhouette": at} for at in order.tolist()],
    )
    blocks: list[Block] = [
        Chart(
            Message("clusters.silhouette_chart"),
            Axis(Message("clusters.rows_by_cluster"), (0, len(order)), ticks=[]),
            Axis(Message("clusters.silhouette"), (min(0, float(values.min())), 1)),
            [bars, Mark("horizontal", y=[values.mean()], faint=True)],
            legend(model.cluster_count_),
        ),
        Text(Message("clusters.meaning.silhouette"), "note"),
    ]
    if len(rows) < (model.labels_ >= 0).sum():
        blocks.append(Text(Message("clusters.sampled_silhouette", rows=len(rows)), "note"))
    return blocks


def _row_silhouette(model: "Clusterer", at: int) -> list[Block]:
    rows, _, rivals = model.silhouettes_
    labels, distances = model.labels_[rows], model.distances(rows[[at]], rows)[0]
    own = (labels == labels[at]) & (rows != rows[at])
    name, cluster = row_name(model.training_, rows[at]), cluster_name(labels[at])
    if not own.any():
        return [Text(Message("clusters.lone_silhouette", name=name, cluster=cluster))]
    rival = cluster_name(rivals[at])
    return [
        Text(Message("clusters.row_silhouette", name=name, cluster=cluster, rival=rival)),
        *silhouette_steps(distances[own].tolist(), distances[labels == rivals[at]].tolist()),
    ]


def _elbow(model: "Clusterer") -> list[Block]:
    name, scores = model.elbow()
    counts = np.arange(1, len(scores) + 1)
    marks = [
        Mark("vertical", [model.cluster_count_], faint=True),
        Mark("line", counts, scores),
        Mark("dot", counts, scores),
    ]
    axis = Axis(Message("clusters.elbow.count"), scale="whole")
    rows = len(model.elbow_table())
    sampled = [Message("clusters.elbow.sampled", rows=rows)] if rows < len(model.training_) else []
    return [
        Chart(Message("clusters.elbow.chart"), axis, Axis(name), marks),
        *(Text(note, "note") for note in (Message("clusters.elbow.hint"), *sampled)),
    ]
