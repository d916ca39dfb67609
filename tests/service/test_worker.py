"""The worker's boundary, spoken to in JSON as the page does."""

import json

import pytest

import engine
from engine.core.method import Method
from engine.experiment.experiment import Experiment
from engine.io.samples import SAMPLES
from engine.service.worker import Worker
from tests.support import foci_in

FLOWERS = b"petal,colour,kind\n" + b"1,red,a\n2,red,a\n3,blue,a\n7,blue,b\n8,red,b\n9,blue,b\n" * 3


class Page:
    def __init__(self):
        self.progress = []
        self.worker = Worker(self.progress.append)
        self.worker.files["file:1/flowers.csv"] = FLOWERS

    def reply(self, op, locale="en", **args):
        request = {
            "id": 7,
            "op": op if "." in op else f"experiment.{op}",
            "args": args,
            "locale": locale,
        }
        reply = json.loads(self.worker.handle(json.dumps(request)))
        assert reply["id"] == 7
        return reply

    def ask(self, op, **args):
        reply = self.reply(op, **args)
        assert "error" not in reply, (reply, args.get("focus"))
        return reply["result"]

    def start(self, source="file:1/flowers.csv", **args):
        return self.ask("start", data={"source": source}, **args)["experiment"]


@pytest.fixture
def page():
    return Page()


@pytest.fixture
def fits(monkeypatch):
    """The id of each method as it is fitted."""
    fitted, remember = [], Method.remember
    monkeypatch.setattr(
        Method, "remember", lambda self, *tables: fitted.append(self.id) or remember(self, *tables)
    )
    return fitted


def test_a_new_experiment_spells_out_every_default(page):
    experiment = page.start()
    assert experiment["models"] == [engine.create("c45").spec()]
    assert experiment["evaluation"]["params"]["k"] == 10
    assert page.ask("open", experiment=experiment)["experiment"] == experiment


@pytest.mark.parametrize("name", SAMPLES)
def test_every_sample_trains_and_every_tab_of_it_opens(page, name):
    experiment = page.start(f"sample:{name}")
    assert not any("error" in outcome for outcome in page.ask("train", experiment=experiment))
    for tab in ("model", "evaluation", "predict", "explore"):
        blocks = page.ask("view", experiment=experiment, focus={"view": tab}, locale="it")
        links = list(foci_in(blocks))
        for link in links[:1] + links[-1:]:
            assert page.ask("view", experiment=experiment, focus=link | {"alone": True})


def test_changing_one_model_refits_no_other_and_a_view_refits_nothing(page, fits):
    experiment = page.start(models=["zero_r", "naive_bayes"])
    page.ask("train", experiment=experiment)
    experiment["models"][1] = "one_r"
    fits.clear()
    page.ask("train", experiment=experiment)
    assert set(fits) == {"one_r"}
    fits.clear()
    for tab in ("model", "evaluation", "predict"):
        page.ask("view", experiment=experiment, focus={"view": tab})
    assert fits == []


def test_progress_only_rises(page):
    experiment = page.start(models=["zero_r", "naive_bayes"])
    page.progress.clear()
    page.ask("train", experiment=experiment)
    assert page.progress == pytest.approx(sorted(page.progress))
    assert 0.9 < page.progress[-1] <= 1


def test_a_parameter_out_of_range_is_named_by_its_label_in_the_readers_language(page):
    experiment = page.start()
    experiment["evaluation"]["params"]["k"] = 1
    error = page.reply("open", experiment=experiment, locale="it")["error"]
    assert (error["code"], error["field"]) == ("input", "evaluation.k")
    assert "deve essere almeno 2" in error["message"]
    assert not error["message"].startswith("k ")


def test_a_model_that_cannot_run_does_not_stop_the_others(page):
    experiment = page.start(models=["linear_regression", "zero_r"])
    refused, trained = page.ask("train", experiment=experiment)
    assert "predicts numbers" in refused["error"]
    assert trained["value"].endswith("%")
    assert "predicts numbers" in page.ask("refusals", experiment=experiment)["linear_regression"]


def test_a_target_of_another_kind_brings_a_model_that_suits_it(page):
    experiment = page.start("sample:iris")
    experiment["data"]["target"] = None
    opened = page.ask("open", experiment=experiment, new_target=True)
    assert [model["method"] for model in opened["experiment"]["models"]] == ["kmeans"]


def test_a_typed_row_is_predicted_through_the_steps(page):
    experiment = page.start(models=["naive_bayes"]) | {"steps": ["normalize"]}
    for petal, verdict in [("1,5", "kind = a"), ("8.5", "kind = b"), ("long", "must be a number")]:
        focus = {"view": "predict", "value.petal": petal, "value.colour": ""}
        assert verdict in json.dumps(page.ask("view", experiment=experiment, focus=focus))


def test_a_file_is_predicted_by_column_name(page):
    page.worker.files["file:2/new.csv"] = b"colour,petal\ngreen,9\nred,1\n"
    focus = {"view": "predict", "mode": "file", "file": "file:2/new.csv"}
    question = {"experiment": page.start(), "focus": focus}
    button = next(block for block in page.ask("view", **question) if block["kind"] == "Download")
    (file,) = page.ask("view", **question, path=button["path"])
    predicted = engine.read(file["text"].encode(), target=None)
    assert predicted["→ kind"].to_list() == ["b", "a"]


@pytest.mark.parametrize(
    "change",
    [
        {"format": 2},
        {"data": {}},
        {"data": {"source": "sample:nothing"}},
        {"data": {"source": "file:9/gone.csv"}},
        {"seed": -1},
        {"models": "c45"},
        {"models": [{"method": "c45", "params": []}]},
        {"models": [{"method": "c45", "params": {"self": 1}}]},
        {"models": ["normalize"]},
        {"models": ["working"]},
        {"steps": ["c45"]},
        {"evaluation": {"method": "c45"}},
    ],
)
def test_a_damaged_experiment_is_the_users_error_not_ours(page, change):
    assert page.reply("open", experiment=page.start() | change)["error"]["code"] == "input"


def test_a_part_that_is_gone_has_its_own_code(page):
    focus = {"view": "model", "model.node": 999}
    assert page.reply("view", experiment=page.start(), focus=focus)["error"]["code"] == "focus"


@pytest.mark.parametrize("scheme", ["kfold", "bootstrap"])
@pytest.mark.parametrize("model", ["c45", "ripper", "random_forest", "bagging"])
@pytest.mark.parametrize("copies", [0, 1])
def test_splits_shared_among_workers_give_the_result_of_one(monkeypatch, model, scheme, copies):
    monkeypatch.setattr("engine.service.pool_operations.LEAST_SECONDS", 0)
    alone, main, helper = Page(), Page(), Page()
    few = {"size": 3} if model in ("random_forest", "bagging") else {}
    experiment = alone.start("sample:penguins") | {
        "models": [{"method": model, "params": few}],
        "evaluation": {"method": scheme, "params": {"k" if scheme == "kfold" else "repeats": 3}},
        "steps": [{"method": "deduplicate", "params": {"columns": ["bill length"]}}] * copies,
        "seed": 5,
    }
    (long,) = main.ask("pool.survey", experiment=experiment)
    outcomes = [
        (main, helper)[split % 2].ask("pool.split", experiment=experiment, model=0, split=split)
        for split in range(long["splits"])
    ]
    main.ask("pool.gather", experiment=experiment, model=0, outcomes=outcomes)
    assert main.ask("pool.survey", experiment=experiment) == []
    shared, whole = (
        each.worker.runner.result(Experiment.from_json(experiment), 0) for each in (main, alone)
    )
    assert shared.to_json() == whole.to_json() and bool(shared.plan.copies) == bool(copies)
    assert shared.probabilities.tolist() == whole.probabilities.tolist()


def test_forms_are_offered_the_target_and_the_names_of_rows(page):
    roles = {"petal": {"role": "label"}}
    data = {"source": "file:1/flowers.csv", "columns": roles}
    offered = page.ask("columns", experiment={"data": data})
    features = {each["name"]: each["is_feature"] for each in offered}
    assert features == {"petal": False, "colour": True, "kind": False}
