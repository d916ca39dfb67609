"""Nothing about a test row, or about any new row's class, may shape what a step does."""

from dataclasses import replace

import numpy as np
import pytest

import engine
from engine.core.preparation import Preparation
from engine.core.registry import find
from tests.support import crawl, random_table, table_of

STEPS = [
    name
    for name in engine.methods()
    if issubclass(find(name), Preparation) and find(name).family() == "prepare"
]
_NEEDED = {
    "derive": {"expression": "n0 / n1"},
    "discretize": {"cuts": [0]},
    "aggregate": {"by": ["y", "c0"]},
    "select": {"k": 2, "folds": 2},
}


def variants():
    """Each step with its defaults, and with each other option and flag in turn."""
    for name in STEPS:
        changes = [{}]
        for key, parameter in find(name).parameters.items():
            options = [not parameter.default] if parameter.kind == "flag" else []
            options += parameter.details.get("options", [])
            changes += [{key: option} for option in options if option != parameter.default]
        for change in changes:
            step = engine.create(name, **_NEEDED.get(name, {}) | change)
            yield pytest.param(step, id=f"{name} {change}")


VARIANTS = list(variants())


@pytest.mark.parametrize("step", VARIANTS)
def test_no_step_sees_a_test_folds_rows(step, monkeypatch):
    table, events = random_table(0, missing=0.1), []
    kind = type(step)
    learn, transform = kind.learn, kind.transform

    def learning(self, rows):
        self.seen = set(rows.row_ids.tolist())
        learn(self, rows)

    def transforming(self, rows):
        events.append((self.seen, set(rows.row_ids.tolist())))
        return transform(self, rows)

    monkeypatch.setattr(kind, "learn", learning)
    monkeypatch.setattr(kind, "transform", transforming)
    engine.evaluate(engine.Pipeline([step, "naive_bayes"]), table)
    assert sorted(row for _, tested in events for row in tested) == list(range(len(table)))
    assert all(seen.isdisjoint(tested) for seen, tested in events)


@pytest.mark.parametrize("step", VARIANTS)
def test_a_new_row_is_prepared_without_its_class_or_its_neighbours(step):
    step, new = step.clone().fit(random_table(0, missing=0.1)), random_table(1, 12, missing=0.3)
    together = step.transform(new)
    relabelled = new.replacing(replace(new["y"], values=(new["y"].values + 1) % 3))
    for row in range(len(new)):
        for column in step.transform(relabelled.take([row])).features:
            expected = together[column.name].values[row]
            assert column.values[0] == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("step", VARIANTS)
@pytest.mark.parametrize(
    "shape", [{}, {"classes": 0, "weighted": True}], ids=["classes", "numbers"]
)
def test_every_variant_shows_its_working(step, shape):
    assert crawl(step.clone().fit(random_table(2, 30, missing=0.15, **shape)).explain, most=8)


def test_selecting_among_noise_does_not_beat_chance():
    honest, leaky = [], []
    for seed in range(6):
        random = np.random.default_rng(seed)
        noise = {f"x{i}": random.choice(["a", "b"], 40) for i in range(500)}
        table = table_of("y", **noise, y=random.permutation(["yes", "no"] * 20))
        select, model = engine.create("select", k=5), engine.create("naive_bayes")
        honest.append(engine.evaluate(engine.Pipeline([select, model]), table).accuracy)
        leaky.append(engine.evaluate(model, select.fit_transform(table)).accuracy)
    assert np.mean(honest) == pytest.approx(0.5, abs=0.1)
    assert np.mean(leaky) > 0.7


@pytest.mark.parametrize("settings", [{"by_class": True}, {"strategy": "model"}])
def test_filling_gaps_does_not_carry_the_class_into_a_test_row(settings):
    random = np.random.default_rng(0)
    noise = np.where(random.random(400) < 0.8, np.nan, random.normal(size=400))
    table = table_of("y", x=noise, other=random.normal(size=400), y=random.choice(["a", "b"], 400))
    pipeline = engine.Pipeline([engine.create("impute", **settings), "knn"])
    assert engine.evaluate(pipeline, table).accuracy == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("derive", {"expression": "n0 + 0 * Y"}),
        ("derive", {"expression": '"y"'}),
        *((name, {"columns": ["n0", "y"]}) for name in ("aggregate", "pca", "svd", "impute")),
    ],
)
def test_no_feature_can_be_built_from_the_target(name, settings):
    with pytest.raises(engine.InputError, match="“y” is the target"):
        engine.create(name, **settings).fit(random_table(0, classes=0))


@pytest.mark.parametrize("name", ["aggregate", "pca", "svd", "normalize"])
def test_all_columns_does_not_include_a_numeric_target(name):
    table = random_table(0, classes=0)
    other = table.replacing(replace(table["y"], values=table["y"].values[::-1] * 5))
    first, second = (engine.create(name).fit_transform(each) for each in (table, other))
    assert [each.to_list() for each in first.features] == [
        each.to_list() for each in second.features
    ]
    assert first["y"] is table["y"]


def test_sums_of_groups_are_not_tested_on_single_rows():
    table, step = random_table(0), engine.create("aggregate", combine="rows", by="c0, c1")
    assert engine.evaluate(engine.Pipeline([step, "knn"]), table).confusion.sum() == len(table)
    with pytest.raises(engine.InputError, match="sums of groups"):
        engine.evaluate(engine.Pipeline([step.clone(function="sum"), "knn"]), table)


def noise_entered_twice(rows=100):
    random = np.random.default_rng(0)
    once = table_of(
        "y",
        a=random.random(rows).tolist(),
        b=random.random(rows).tolist(),
        y=random.choice(["p", "q"], rows).tolist(),
    )
    return once, once.take(np.arange(2 * rows) % rows)


@pytest.mark.parametrize("scheme", ["kfold", "holdout", "leave_one_out", "bootstrap", "training"])
@pytest.mark.parametrize("before", [[], ["normalize"]])
def test_duplicates_are_removed_before_the_rows_are_split(scheme, before):
    once, twice = noise_entered_twice()
    model = engine.Pipeline([*before, "deduplicate", engine.create("knn", k=1)])
    result, clean = (engine.evaluate(model, each, scheme) for each in (twice, once))
    assert result.to_json() == clean.to_json()
    assert result.accuracy < 0.65 or scheme == "training"
    assert "100 duplicate rows are removed" in str(result)
    assert ("no test row has a twin" in str(result)) == (scheme != "training")
    assert "duplicate rows" not in str(clean)


def test_no_curve_or_sweep_brings_the_duplicates_back():
    model = engine.Pipeline(["deduplicate", engine.create("knn", k=1)])
    clean, result = (engine.evaluate(model, each) for each in noise_entered_twice())
    for view in ("learning", "sweep"):
        assert str(result.explain(view=view)) == str(clean.explain(view=view))


def test_duplicates_are_found_by_a_derived_column_and_inside_an_ensemble():
    once, twice = noise_entered_twice()
    derive = engine.create("derive", name="key", expression="a + b")
    by_key = engine.Pipeline([derive, engine.create("deduplicate", columns=["key"]), "zero_r"])
    bagged = engine.create("bagging", base=engine.Pipeline(["deduplicate", "zero_r"]))
    for model in (by_key, bagged):
        assert len(engine.evaluate(model, twice).plan.rows) == len(once)


def test_naming_a_derived_column_leaves_the_others_compared_before_binning():
    once, twice = noise_entered_twice()
    derive = engine.create("derive", name="nought", expression="0 * a")
    deduplicate = engine.create("deduplicate", columns=["a", "b", "nought"])
    model = engine.Pipeline([derive, "discretize", deduplicate, "zero_r"])
    assert len(engine.evaluate(model, twice).plan.rows) == len(once)


@pytest.mark.parametrize("lacking", ["target", "weight"])
def test_the_copy_that_stays_is_one_to_learn_from_in_a_test_and_in_training(lacking):
    classes = ["yes", "no"] * 15
    first_five = np.arange(30) < 5
    if lacking == "target":
        classes[:5] = [None] * 5
    columns = [
        engine.Column.of_numbers("id", np.arange(30) % 20),
        engine.Column.of_labels("class", classes),
    ]
    table = engine.Table(columns, "class", 1.0 - first_five * (lacking == "weight"))
    deduplicate = engine.create("deduplicate", columns=["id"])
    tested = engine.evaluate(engine.Pipeline([deduplicate, "zero_r"]), table).plan.table
    assert deduplicate.fit_transform(table).row_ids.tolist() == list(range(5, 25))
    assert tested.row_ids.tolist() == list(range(5, 25))


def test_rows_that_only_binning_makes_alike_and_those_of_a_test_file_are_all_tested():
    once, twice = noise_entered_twice()
    model = engine.Pipeline(["discretize", "deduplicate", "zero_r"])
    assert len(engine.evaluate(model, twice).plan.rows) == len(once)
    assert len(engine.evaluate(model, twice, test=twice).plan.rows) == len(twice)
