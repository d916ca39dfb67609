"""Opening, training and viewing an experiment."""

from dataclasses import replace
from typing import Any

from engine.core import progress
from engine.core.blocks import Figure
from engine.core.errors import InputError
from engine.core.focus import Focus
from engine.core.messages import Message
from engine.core.predictor import Predictor
from engine.core.registry import all_methods
from engine.core.serialising import Json, Serialiser
from engine.core.values import Style, as_number
from engine.experiment.experiment import Experiment
from engine.experiment.sources import with_defaults
from engine.experiment.suggesting import (
    check_target,
    first_methods,
    refusal,
    retargeted,
    task_of,
    without_idle_target,
)
from engine.experiment.views import view
from engine.service.request import Request

_MOST_LISTED_CLASSES = 100


def start(request: Request) -> Json:
    """A first experiment on some `data`, with the `models` given or else suitable ones."""
    data = with_defaults(request.arguments["data"])
    request.runner.cache.begin_run()
    check_target(request.runner.load(data).table)
    parts = first_methods(request.runner, data)
    parts["models"] = request.arguments.get("models") or parts["models"]
    return _opened(request, Experiment.from_json({"data": data, **parts}))


def open_experiment(request: Request) -> Json:
    """Check an experiment before the page adopts it. `new_target` says that its target changed."""
    experiment = request.experiment
    request.runner.cache.begin_run()
    if request.arguments.get("new_target"):
        table = request.runner.table(experiment)
        check_target(table)
        experiment = retargeted(experiment, table)
    return _opened(request, experiment)


def _opened(request: Request, experiment: Experiment) -> Json:
    experiment = without_idle_target(experiment, request.runner.table(experiment))
    loaded = request.runner.load(experiment.data)
    table = loaded.table
    labels = () if table.target is None else table.target_column.labels
    return {
        "experiment": experiment.to_json(),
        "summary": {
            "rows": len(table),
            "columns": [
                {"name": column.name, "kind": column.kind, "role": column.role}
                for column in table.columns
            ],
            "target": table.target,
            "task": task_of(table),
            "classes": labels[:_MOST_LISTED_CLASSES],
            "is_tested": experiment.is_tested if experiment.models else table.target is not None,
            "class_count": len(labels),
            "notes": [request.style.text(note) for note in loaded.notes],
            "names": [request.style.text(name) for name in experiment.model_names()],
        },
    }


def train(request: Request) -> list[Json]:
    """Fit and test every model. One that fails says why, and does not stop the others."""
    experiment, runner, text = request.experiment, request.runner, request.style.text
    outcomes: list[Json] = []
    for position, method in enumerate(progress.over(experiment.models, len(experiment.models))):
        try:
            with progress.part(0, 0.15 if isinstance(method, Predictor) else 1):
                figure = runner.model(experiment, position).headline()
            if isinstance(method, Predictor):
                with progress.part(0.15, 1):
                    figure = runner.result(experiment, position).headline()
            outcomes.append(_headline(figure, request.style) if figure else {})
        except InputError as error:
            outcomes.append({"error": text(error.message), "remedy": _remedy(error, request.style)})
        outcomes[-1]["seconds"] = runner.seconds(experiment, position)
    return outcomes


def _remedy(error: InputError, style: Style) -> Json | None:
    """A step that would let the model run."""
    if error.message.key != "core.errors.many_rows":
        return None
    rows = error.message.values["most"]
    label = style.text(Message("experiment.sample_first", rows=rows))
    return {"label": label, "step": {"method": "sample", "params": {"rows": rows}}}


def _headline(figure: Figure, style: Style) -> Json:
    value = figure.value
    return {
        "label": style.text(figure.label),
        "value": style.text(value),
        "number": as_number(value),
    }


def show(request: Request) -> list[Json]:
    """The document at a `focus`, or the folded section or download at a `path` inside it."""
    blocks = view(request.runner, request.experiment, Focus(request.arguments["focus"]))
    return Serialiser(request.style).at(blocks, tuple(request.arguments.get("path", ())))


def refusals(request: Request) -> dict[str, str]:
    """For each method that cannot run on the prepared data, the reason."""
    table = request.runner.prepared(request.experiment)
    errors = {name: refusal(method(), table) for name, method in all_methods().items()}
    firm = {
        name: error for name, error in errors.items() if error and not _remedy(error, request.style)
    }
    return {name: request.style.text(error.message) for name, error in firm.items()}


def columns(request: Request) -> list[Json]:
    """The columns after the experiment's steps, for the forms that choose among them."""
    table = request.runner.prepared(request.experiment)
    features = {column.name for column in table.features}
    return [
        {"name": column.name, "kind": column.kind, "is_feature": column.name in features}
        for column in table.columns
        if column.role in ("feature", "label") or column.name == table.target
    ]


def warm_up(request: Request) -> None:
    """Run a small experiment, so that the user's first one finds its code imported."""
    data = {"data": {"source": "sample:weather_numeric"}}
    opened = start(replace(request, arguments=data))
    rehearsal = replace(request, arguments={**opened, "focus": {"view": "model"}})
    train(rehearsal)
    show(rehearsal)


OPERATIONS: dict[str, Any] = {
    "warm_up": warm_up,
    "start": start,
    "open": open_experiment,
    "train": train,
    "view": show,
    "refusals": refusals,
    "columns": columns,
}
