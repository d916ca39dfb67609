"""The calculations that a student does by hand."""

import math

import numpy as np
import pytest

import engine
from engine.algorithms.trees import steps
from engine.algorithms.trees.error_bounds import expected_errors, z_for
from engine.algorithms.trees.formulas import UPPER_BOUND
from engine.core.blocks import Grid, Section
from engine.core.values import Style
from tests.support import table_of

pytestmark = pytest.mark.reference


def values(model, **focus):
    return {step.id: step.value for step in model.explain(**focus).steps()}


def column_values(model, name, node=0, **more):
    position = [column.name for column in model.inputs_].index(name)
    return values(model, node=node, column=position, **more)


def counted(name, kind="nominal", **counts):
    """One column, from the class counts of each of its values."""
    rows = [
        (v, f"c{c}") for v, each in counts.items() for c, n in enumerate(each) for _ in range(n)
    ]
    cells, classes = zip(*rows, strict=True)
    column = engine.Column.of_labels(name, cells, list(counts), kind)
    return engine.Table([column, engine.Column.of_labels("y", classes, ["c0", "c1"])], "y")


def tried(model, name):
    """The weighted impurity of every two-way split of a column at the root."""
    position = [column.name for column in model.inputs_].index(name)
    blocks = model.explain(node=0, column=position).blocks
    (grid,) = next(block for block in blocks if isinstance(block, Section)).open()
    return {Style().text(row[0].value): row[-1].value for row in grid.rows}


def test_worked_example_1_entropy_and_gain():
    model = engine.ID3().fit(engine.sample("weather"))
    expected = {
        "outlook": (0.693536, 0.246750),
        "temperature": (0.911063, 0.029223),
        "humidity": (0.788450, 0.151836),
        "windy": (0.892159, 0.048127),
    }
    for name, pair in expected.items():
        found = column_values(model, name)
        assert found["impurity"] == pytest.approx(0.940286, abs=1e-6)
        assert (found["weighted_impurity"], found["gain"]) == pytest.approx(pair, abs=1e-6)
    outlook = column_values(model, "outlook")
    assert [outlook[f"branch_{i}"] for i in range(3)] == pytest.approx([0.970951, 0, 0.970951])


@pytest.mark.parametrize("method", ["id3", "c45"])
def test_the_root_of_weather_shows_every_candidate_ranked(method):
    document = engine.create(method).fit(engine.sample("weather")).explain(node=0)
    assert "= 0.940" in str(document)
    grid = next(block for block in document.blocks if isinstance(block, Grid))
    shown = [(row[0].value, Style().text(row[1].value), row[1].focus) for row in grid.rows]
    assert shown == [
        ("outlook", "0.247", {"node": 0, "column": 0}),
        ("humidity", "0.152", {"node": 0, "column": 2}),
        ("windy", "0.048", {"node": 0, "column": 3}),
        ("temperature", "0.029", {"node": 0, "column": 1}),
    ]


def test_worked_example_2_gain_ratio():
    table = engine.sample("weather").replacing(engine.Column.of_labels("ID", "abcdefghijklmn"))
    model = engine.Tree(criterion="gain_ratio").fit(table)
    expected = {
        "outlook": (0.246750, 1.577406, 0.156428),
        "temperature": (0.029223, 1.556657, 0.018773),
        "humidity": (0.151836, 1.000000, 0.151836),
        "windy": (0.048127, 0.985228, 0.048849),
        "ID": (0.940286, 3.807355, 0.246966),
    }
    for name, figures in expected.items():
        found = column_values(model, name)
        keys = "gain", "split_information", "gain_ratio"
        assert [found[key] for key in keys] == pytest.approx(figures, abs=1e-6)
    assert str(model.explain()).startswith("ID = a")


def test_worked_example_3_the_whole_tree():
    table = engine.sample("weather")
    model = engine.ID3().fit(table)
    for node, gains in (1, [0.570951, 0.970951, 0.019973]), (3, [0.019973, 0.019973, 0.970951]):
        found = [
            column_values(model, n, node)["gain"] for n in ("temperature", "humidity", "windy")
        ]
        assert found == pytest.approx(gains, abs=1e-6)
    assert str(model.explain()).splitlines()[:7] == [
        "outlook = sunny",
        "│   humidity = high: no [0, 3]",
        "│   humidity = normal: yes [2, 0]",
        "outlook = overcast: yes [4, 0]",
        "outlook = rainy",
        "│   windy = TRUE: no [0, 2]",
        "│   windy = FALSE: yes [3, 0]",
    ]
    assert (len(model.tree_), model.score(table)) == (8, 1)


def test_worked_example_4_three_impurity_measures():
    expected = {
        (0, 6): (0, 0, 0),
        (1, 5): (5 / 18, 0.6500, 1 / 6),
        (2, 4): (4 / 9, 0.9183, 1 / 3),
        (3, 3): (1 / 2, 1, 1 / 2),
        (2, 3, 4): (52 / 81, 1.5305, 5 / 9),
    }
    for counts, figures in expected.items():
        found = [
            steps.impurity_step(each, counts, "").value for each in ("gini", "entropy", "error")
        ]
        assert found == pytest.approx(figures, abs=1e-4)


def test_worked_example_5_best_split_by_gini():
    table = engine.sample("loan")
    owner, status, income = (column.name for column in table.features)
    model = engine.CART().fit(table)
    thresholds = "65", "72.5", "80", "87.5", "92.5", "97.5", "110", "122.5", "172.5"
    ginis = 0.4, 0.375, 0.3429, 0.4167, 0.4, 0.3, 0.3429, 0.375, 0.4
    expected = {f"{income} ≤ {at}": gini for at, gini in zip(thresholds, ginis, strict=True)}
    assert tried(model, income) == pytest.approx(expected, abs=1e-4)
    groups = {"single": 0.3667, "married": 0.3, "divorced": 0.4}
    expected = {f"{status} = {value}": gini for value, gini in groups.items()}
    assert tried(model, status) == pytest.approx(expected, abs=1e-4)
    assert column_values(model, owner)["weighted_impurity"] == pytest.approx(0.3429, abs=1e-4)
    best = column_values(model, income)
    assert (best["impurity"], best["gain"]) == pytest.approx((0.42, 0.12))
    assert column_values(engine.Tree().fit(table), status)["gain"] == pytest.approx(0.12)
    assert f"These columns tie: {status}, {income}." in str(model.explain(node=0))


def test_worked_example_6_two_way_splits_of_categories():
    cars = counted("car", family=[1, 3], sports=[8, 0], luxury=[1, 7])
    shirts = counted("size", "ordinal", small=[3, 2], medium=[3, 4], large=[2, 2], extra=[2, 2])
    for table, gini in (cars, 0.1625), (shirts, 0.491429):
        found = values(engine.Tree().fit(table), node=0, column=0)["weighted_impurity"]
        assert found == pytest.approx(gini, abs=1e-6)
    model = engine.CART().fit(cars)
    expected = {"car = family": 0.46875, "car = sports": 0.166667, "car = luxury": 0.3125}
    assert tried(model, "car") == pytest.approx(expected, abs=1e-6)
    assert column_values(model, "car")["groupings"] == 3
    assert "Split: car = sports" in str(model.explain(node=0, column=0))
    found = tried(engine.CART().fit(shirts), "size")
    assert list(found.values()) == pytest.approx([0.493333, 0.5, 0.5], abs=1e-6)


def test_worked_example_8_pessimistic_pruning():
    table = counted("x", a=[8, 4], b=[3, 4], c=[4, 1], d=[5, 1])
    model = engine.Tree(pruning="pessimistic").fit(table)
    assert (len(model.grown_), len(model.tree_)) == (5, 1)
    assert values(model, decision=0) == pytest.approx({"as_leaf": 10.5 / 30, "as_subtree": 11 / 30})
    assert len(engine.Tree(pruning="optimistic").fit(table).tree_) == 5
    trees = steps.Size(errors=4, leaves=7), steps.Size(errors=6, leaves=4)
    for penalty, expected in (0.5, [0.3125, 0.3333]), (1, [0.4583, 0.4167]):
        found = [steps.pessimistic_step("", tree, 24, penalty).value for tree in trees]
        assert found == pytest.approx(expected, abs=1e-4)


def test_worked_example_9_pruning_with_a_confidence_bound():
    errors, rows = np.array([2, 1, 5]), np.array([6, 2, 14])
    assert z_for(0.25) == pytest.approx(0.674490, abs=1e-6)
    for z, expected in (0.69, [0.4740, 0.7192, 0.4489]), (z_for(0.25), [0.4708, 0.7152, 0.4468]):
        assert UPPER_BOUND(rate=errors / rows, rows=rows, z=z) == pytest.approx(expected, abs=1e-4)
    bounds = expected_errors(rows, errors, 0.25) / rows
    assert bounds == pytest.approx([0.5536, 0.8957, 0.4829], abs=1e-4)
    model = engine.Tree(pruning="c45").fit(counted("x", a=[4, 2], b=[1, 1], c=[4, 2]))
    found = values(model, decision=0)
    assert (found["as_leaf"] / 14, found["as_subtree"] / 14) == pytest.approx(
        (0.4829, 0.6024), abs=1e-4
    )
    assert (len(model.grown_), len(model.tree_)) == (4, 1)


def test_worked_example_10_minimum_description_length():
    trees = steps.Size(errors=7, leaves=3, tests=2), steps.Size(errors=4, leaves=5, tests=4)
    for rows, expected in (8, [35, 38]), (16, [42, 42]), (200, [67.5070, 56.5754]):
        found = [steps.description_step("", tree, rows, 16, 3).value for tree in trees]
        assert found == pytest.approx(expected, abs=1e-4)
    # With 2 columns and 2 classes a split costs 2 bits more than a leaf, and an error log₂ 8.
    table = table_of("y", a=list("pppppppq"), b=list("rrrrrrrr"), y=list("nnnnnnny"))
    model = engine.Tree(pruning="mdl").fit(table)
    assert values(model, decision=0) == {"as_leaf": 1 + math.log2(8), "as_subtree": 3}
    assert len(model.tree_) == 3
