"""Packed records, blocks, guesses and joint predictions change the speed, and nothing else."""

from itertools import pairwise

import numpy as np
import pytest

import engine
from engine.algorithms.trees.cuts import CutsWithFewTies
from engine.algorithms.trees.packing import Packer
from engine.algorithms.trees.pruning import RAISED
from engine.algorithms.trees.segments import in_words
from engine.algorithms.trees.thresholds import Thresholds, midpoints
from engine.core.predictor import Predictor
from engine.formulas.impurity import ENTROPY
from tests.support import random_table

SETTINGS = [
    ("c45", {"min_leaf": 1}),
    ("c45", {"columns_per_node": 2}),
    ("cart", {}),
    ("tree", {"criterion": "entropy"}),
    ("tree", {"criterion": "error"}),
    ("tree", {"numeric_split": "static_binary", "bins": 9}),
]


def crowded(seed, rows, classes):
    """Some numbers are equal, and some differ by less than C4.5's gap, in chains too."""
    table = random_table(seed, rows, numeric=4, nominal=1, classes=classes)
    random = np.random.default_rng(seed)
    spreads = {"n1": 1e-4, "n2": 0.1}
    return table.replacing(
        *(
            engine.Column.of_numbers(name, table[name].values + random.random(rows) * spread)
            for name, spread in spreads.items()
        )
    )


def outline(model):
    tree = model.grown_
    own = tree.split[tree.split >= 0]
    return tree.parent.tolist(), *(
        each[own].tolist() for each in (tree.splits.column, tree.splits.threshold)
    )


@pytest.mark.reference
@pytest.mark.parametrize(("method", "settings"), SETTINGS)
@pytest.mark.parametrize(("rows", "classes"), [(90, 2), (1500, 2), (700, 5), (3000, 300)])
def test_packed_records_and_blocks_grow_the_same_trees(
    monkeypatch, method, settings, rows, classes
):
    table = crowded(rows, rows, classes)
    drawn = np.sort(np.random.default_rng(0).integers(rows, size=(2, rows)))

    def grown():
        model = engine.create(method, **settings, max_depth=9)
        return [outline(each) for each in (model.fit(table), *model.fit_each(table, list(drawn)))]

    packed = grown()
    monkeypatch.setattr(Packer, "pays", lambda *_: False)
    monkeypatch.setattr("engine.algorithms.trees.segments.BLOCK", rows)
    assert grown() == packed


@pytest.mark.parametrize(("method", "settings"), [*SETTINGS, ("c45", {"min_leaf": 7})])
@pytest.mark.parametrize("classes", [2, 4])
def test_ties_count_the_same_as_a_list_and_as_a_mask(monkeypatch, method, settings, classes):
    table = crowded(classes, 400, classes)

    def grown(listed):
        monkeypatch.setattr(CutsWithFewTies, "pays", lambda _: listed)
        model = engine.create(method, **settings).fit(table)
        grower = model.fit_.grower()
        profile = Thresholds(grower.data, grower.policy).profile(grower.top, 1)
        return outline(model), np.array(profile).tolist()

    assert grown(True) == grown(False)


@pytest.mark.reference
@pytest.mark.parametrize("kind", [bool, np.uint8, np.uint16, np.uint64])
@pytest.mark.parametrize("width", [7001, 7008])
def test_an_operation_in_words_is_the_plain_operation(kind, width):
    lines = np.random.default_rng(0).integers(4, size=(3, width)).astype(kind)
    for other in (True, lines[1], lines[::-1]):
        assert np.array_equal(in_words(np.bitwise_xor, lines, other), lines ^ other)


@pytest.mark.parametrize("power", range(-9, 14))
def test_a_midpoint_is_the_one_on_paper_at_every_scale(power):
    below, middle, above = np.array(
        [
            [float(f"{digits + step}e{power - 2}") for digits in range(-200, 200)]
            for step in range(3)
        ]
    )
    assert midpoints(below, above).tolist() == middle.tolist()


@pytest.mark.parametrize("seed", range(8))
def test_c45_makes_no_cut_between_close_numbers_and_is_charged_for_none(seed):
    whole = crowded(seed, 200, 2)
    table = whole.with_columns([whole["n1"], whole["y"]])
    order = np.argsort(table["n1"].values)
    numbers, classes = table["n1"].values[order], table["y"].values[order]

    def entropy(part):
        return ENTROPY(counts=np.bincount(part), rows=len(part)) * len(part) / len(classes)

    cuts = [at for at, (low, high) in enumerate(pairwise(numbers), 1) if high > low + 1e-5]
    allowed = [at for at in cuts if 10 <= at <= 190]
    gains = [entropy(classes) - entropy(classes[:at]) - entropy(classes[at:]) for at in allowed]
    assert len(allowed) < 170

    grower = engine.C45().fit(table).fit_.grower()
    offer = grower.search.contest(grower.top, grower.search.every_column)
    assert offer.gain[0, 0] == pytest.approx(max(gains) - np.log2(len(allowed)) / 200, abs=1e-9)


@pytest.mark.parametrize("missing", [0, 0.1])
@pytest.mark.parametrize("in_a_pass", [400, 10**6])
def test_guessing_that_nothing_is_raised_changes_no_decision(monkeypatch, missing, in_a_pass):
    table = random_table(0, rows=500, missing=missing)
    samples = [np.flatnonzero(np.arange(500) % 5 != fold) for fold in range(5)]

    def decided(pieces):
        monkeypatch.setattr("engine.algorithms.trees.raising._PIECES_IN_A_PASS", pieces)
        models = engine.Tree(pruning="c45", criterion="gain_ratio").fit_each(table, samples)
        return [sorted(np.transpose(each.fit_.decisions).tolist()) for each in models]

    with_no_guess = decided(1e-9)
    assert sum(outcome == RAISED for each in with_no_guess for _, outcome, _ in each) >= 10
    assert decided(in_a_pass) == with_no_guess


@pytest.mark.parametrize("missing", [0, 0.2])
@pytest.mark.parametrize("settings", [{}, {"nominal_split": "binary"}, {"min_spread": 0.1}])
def test_trees_that_classify_together_say_what_each_would_alone(missing, settings):
    table = random_table(3, rows=120, missing=missing)
    asked = [np.arange(fold, 120, 5)[: 4 * fold + 1] for fold in range(5)]
    samples = [np.setdiff1d(np.arange(120), rows) for rows in asked]
    method = engine.C45(**settings)
    together = method.predict_each(table, samples, table, asked)
    alone = Predictor.predict_each(method, table, samples, table, asked)
    for (_, one), (_, other) in zip(together, alone, strict=True):
        assert one.tolist() == other.tolist()


def test_targets_that_differ_only_by_rounding_do_not_disturb_other_nodes():
    random = np.random.default_rng(0)
    side, step = random.integers(2, size=600), random.random(600)
    alike = np.where(random.random(600) < 0.5, 0.3, 0.1 + 0.2)
    target = np.where(side == 0, alike, np.where(step < 0.4, 10.0, 11.0))
    model = engine.RegressionTree(pruning="none", max_depth=2).fit(np.c_[side, step], target)
    assert model.predict(np.c_[side, step]) == pytest.approx(target)
    assert model.predict([[1, 0.39], [1, 0.41]]).tolist() == [10, 11]
