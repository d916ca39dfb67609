"""EM step by step. Each position is one mixture with the probabilities that it gives the rows."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from engine.algorithms.clusters import mixture, profiles
from engine.algorithms.clusters.mixture import LEAST_DEVIATION, Mixture
from engine.algorithms.clusters.naming import COLOURS, cluster_name
from engine.algorithms.clusters.plane import Plane
from engine.algorithms.clusters.profiles import MOST_CLUSTERS, MOST_COLUMNS, MOST_TERMS
from engine.core.arrays import Floats, first_best, largest
from engine.core.blocks import Block, Figure, Figures, Grid, Section, Text
from engine.core.focus import Focus
from engine.core.formula import Step
from engine.core.messages import Message
from engine.core.pictures import Mark
from engine.core.values import Joined, Value, concatenated
from engine.formulas import probability, statistics
from engine.formulas.clustering import LOG_LIKELIHOOD
from engine.formulas.summary import as_given

if TYPE_CHECKING:
    from engine.algorithms.clusters.em import EM

# Bayes' rule, with clusters in the place of classes.
_JOINT = replace(probability.JOINT, legend="clusters.em.joint_legend")
_POSTERIOR = replace(probability.POSTERIOR, legend=None)
_SOFTMAX = replace(probability.SOFTMAX, legend="clusters.em.softmax_legend")


def model_working(model: "EM", focus: Focus) -> list[Block]:
    position, control = profiles.stepper(focus, len(model.history_))
    if "cluster" in focus:
        return _cluster_working(model, focus.index("cluster", model.cluster_count_), position)
    fitted, scope = model.history_[position], {"iteration": position}
    shares, logs = mixture.expect(model.observations_, fitted)
    if "likelihood" in focus:
        return _likelihood_working(logs * model.training_.weights)
    labels, plane = first_best(shares, axis=0), Plane(model, focus, scope)
    means = model.in_units(fitted)[0]
    columns = np.column_stack([means, *(each.argmax(axis=1) for each in fitted.categories)]).T
    x, y = [*columns[plane.axes], np.zeros(len(means))][:2]
    marks = [*_contours(model, fitted, plane), plane.dots(labels[plane.shown])]
    is_settled = model.converged_ and position == len(model.history_) - 1
    event = "start" if not position else "settled" if is_settled else "moved"
    title = Message("clusters.em.likelihood")
    grid = profiles.rows_by_cluster(model, shares, labels, "clusters.em.grid", scope)
    sizes = fitted.priors * model.training_.weights.sum()
    return [
        control,
        Text(Message(f"clusters.em.{event}", iteration=position)),
        *plane.picture([*marks, plane.centre_mark(x, y)], plane.handles(means)),
        profiles.profile_grid(
            model.space_, _describe(model, fitted), sizes, scope, "clusters.em.parameters_grid"
        ),
        Figures([Figure(title, model.log_likelihoods_[position], {"likelihood": True, **scope})]),
        profiles.progress_chart(title, model.log_likelihoods_, position),
        profiles.folded_unless_small(model, "clusters.em.probabilities", grid),
        *profiles.start_notes(model, model.converged_),
        Text(Message(f"clusters.em.notes.{model.covariance}"), "note"),
    ]


def _describe(model: "EM", fitted: Mixture) -> list[list[Value]]:
    space = model.space_
    means, deviations = model.in_units(fitted)
    described = []
    for cluster in range(min(len(means), MOST_CLUSTERS)):
        numbers = zip(space.numeric, means[cluster], deviations[cluster], strict=True)
        cells: list[Value] = [
            Joined([profiles.number_text(column, mean), "±", deviation])
            for column, mean, deviation in numbers
        ]
        categories = zip(space.nominal, fitted.categories, strict=True)
        cells += [profiles.commonest(column, shares[cluster]) for column, shares in categories]
        described.append(cells[:MOST_COLUMNS])
    return described


def _contours(model: "EM", fitted: Mixture, plane: Plane) -> list[Mark]:
    """Each cluster's ellipse at two deviations or, with one column, its weighted bell."""
    data, varying = model.observations_, model.observations_.varying.tolist()
    if not set(plane.axes) <= set(varying):
        return []
    axes = [varying.index(axis) for axis in plane.axes]
    turn, marks = np.linspace(0, 2 * np.pi, 61), []
    peaks = fitted.priors / np.sqrt(fitted.variances[:, axes[0]])
    for cluster in range(min(len(peaks), MOST_CLUSTERS)):
        spread = fitted.spreads[cluster]
        covariance = spread[np.ix_(axes, axes)] if data.full else np.diag(spread[axes])
        variances, directions = np.linalg.eigh(covariance)
        shape = np.array([2 * np.cos(turn), 2 * np.sin(turn)] if axes[1:] else [turn - np.pi])
        scores = directions * np.sqrt(np.abs(variances)) @ shape + fitted.means[cluster, axes, None]
        bell = 0.9 * peaks[cluster] / peaks.max() * np.exp(-(shape[0] ** 2) / 2)
        x, y = [*(scores * data.unit[axes, None] + data.origin[axes, None]), bell][:2]
        marks.append(Mark("line", x, y, series=cluster % COLOURS, faint=True))
    return marks


def _likelihood_working(logs: Floats) -> list[Block]:
    terms = logs if len(logs) <= MOST_TERMS else [*logs[:3], logs[3:].sum()]
    notes = [] if len(logs) <= MOST_TERMS else [Text(Message("clusters.rest_summed"), "note")]
    return [
        Text(Message("clusters.em.likelihood_meaning")),
        LOG_LIKELIHOOD.step(Message("clusters.em.likelihood"), logs=terms),
        *notes,
    ]


def _cluster_working(model: "EM", cluster: int, position: int) -> list[Block]:
    """The M step: the parameters, from the probabilities that the mixture before gave."""
    data, space, table = model.observations_, model.space_, model.training_
    before = mixture.expect(data, model.history_[position - 1])[0] if position else None
    weights = (model.first_shares_ if before is None else before)[cluster] * table.weights
    label = Message("clusters.em.prior", number=cluster + 1)
    blocks: list[Block] = [
        Text(cluster_name(cluster), "result"),
        Text(Message("clusters.em.m_step")),
        statistics.SHARE.step(label, count=weights.sum(), rows=table.weights.sum()),
    ]
    for at, unit in zip(data.varying[:MOST_COLUMNS], data.unit, strict=False):
        column = space.numeric[at]
        values = np.where(column.known, column.values, space.scale.mean[at])
        own = weights if data.full else weights * column.known
        if not own.any():
            continue
        mean = profiles.mean_step(Message("clusters.mean_of", name=column.name), values, own)
        deviation = statistics.POPULATION_OF_SQUARES.step(
            Message("clusters.em.deviation_of", name=column.name),
            squares=own @ (values - mean.value) ** 2,
            rows=own.sum(),
        )
        blocks += [mean, deviation]
        if deviation.value < LEAST_DEVIATION * unit:
            blocks.append(Text(Message("clusters.em.floor", least=LEAST_DEVIATION * unit), "note"))
    blocks += [profiles.share_step(column, weights) for column in space.nominal[:MOST_COLUMNS]]
    if data.full and 1 < len(data.varying) <= MOST_COLUMNS:
        names = [space.numeric[at].name for at in data.varying]
        matrix = model.history_[position].spreads[cluster] * np.outer(data.unit, data.unit)
        rows = [[name, *row] for name, row in zip(names, matrix.tolist(), strict=True)]
        blocks.append(Grid(["", *names], rows, Message("clusters.em.covariances")))
    return blocks


def row_working(model: "EM", row: int, focus: Focus) -> list[Block]:
    """The E step for one row, which is Bayes' rule."""
    fitted = model.history_[profiles.stepper(focus, len(model.history_))[0]]
    data = model.observe(model.training_.take([row]))
    shares, (log_total,) = mixture.expect(data, fitted)
    clusters = largest(shares[:, 0], MOST_CLUSTERS)
    verdict = Message("clusters.em.likeliest", number=int(first_best(shares[:, 0])) + 1)
    blocks: list[Block] = [Text(verdict, "result")]
    labels = [Message("clusters.em.posterior", number=each + 1) for each in clusters]
    if abs(log_total) > 300 or len(model.inputs_) > 5 * MOST_COLUMNS:
        scores = np.log(np.maximum(shares[clusters, 0], 1e-300)) + log_total
        return [
            *blocks,
            Text(Message("clusters.em.in_logarithms")),
            *(
                _SOFTMAX.step(label, score=score, scores=scores)
                for label, score in zip(labels, scores, strict=True)
            ),
        ]
    joints = []
    for cluster in clusters:
        factors = _factors(model, fitted, row, cluster)
        label = Message("clusters.em.joint", number=cluster + 1)
        prior = fitted.priors[cluster]
        values = [value for _, value in factors]
        joints.append(_JOINT.step(label, id=f"joint:{cluster}", factors=values, prior=prior))
        blocks += [_factors_section(cluster, factors), joints[-1]]
    return blocks + [
        _POSTERIOR.step(label, id=f"posterior:{cluster}", joint=joint, joints=joints)
        for cluster, label, joint in zip(clusters, labels, joints, strict=True)
    ]


def _factors(
    model: "EM", fitted: Mixture, row: int, cluster: int
) -> list[tuple[Value, Step | float]]:
    space, data = model.space_, model.observe(model.training_.take([row]))
    factors: list[tuple[Value, Step | float]] = []
    if data.full:
        density = float(np.exp(mixture.log_densities(data, fitted)[cluster, 0]))
        factors.append((Message("clusters.em.joint_density"), density))
    means, deviations = (each[cluster] for each in model.in_units(fitted))
    for at in [] if data.full else data.varying:
        column = space.numeric[at]
        if column.known[row]:
            step = statistics.NORMAL_DENSITY.step(
                Message("clusters.em.density_of", name=column.name),
                id=f"density:{cluster}:{column.name}",
                value=as_given(column.values[row]),
                mean=means[at],
                deviation=deviations[at],
            )
            factors.append((column.name, step))
    for column, shares in zip(space.nominal, fitted.categories, strict=True):
        if (code := column.values[row]) >= 0:
            factors.append(
                (concatenated(column.name, " = ", column.labels[code]), shares[cluster, code])
            )
    return factors


def _factors_section(cluster: int, factors: list[tuple[Value, Step | float]]) -> Section:
    header = [Message("core.column"), Message("clusters.em.factor")]
    grid = Grid(header, [[name, float(value)] for name, value in factors])
    steps = [value for _, value in factors if isinstance(value, Step)]
    return Section(Message("clusters.em.factors", number=cluster + 1), lambda: [grid, *steps])
