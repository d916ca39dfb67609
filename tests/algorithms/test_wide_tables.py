"""Tables whose shape or scale is extreme get the right answer, or a refusal before the work."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs

import engine
from engine.algorithms.products import gram, long_product
from engine.core.column import ItemSets
from engine.core.focus import Focus
from engine.explore.correlation import pearson
from tests.support import random_table, table_of


def wide(rows, columns):
    values = np.random.default_rng(0).random(rows)
    values[0] = np.nan
    features = [engine.Column(f"x{at}", "numeric", values) for at in range(columns)]
    return engine.Table([*features, engine.Column.of_labels("y", "ab" * (rows // 2))], "y")


@pytest.mark.parametrize(
    ("method", "parameters", "rows", "columns"),
    [
        ("hierarchical", {}, 5_000, 700),
        ("dbscan", {"eps": 5, "measure": "manhattan"}, 30_000, 20),
        ("rectangles", {}, 20_000, 110),
        ("select", {"strategy": "forward", "k": 100}, 40, 500),
        ("impute", {"strategy": "model"}, 1_000, 400),
    ],
)
def test_minutes_of_work_are_refused(method, parameters, rows, columns):
    with pytest.raises(engine.InputError, match="the limit is"):
        engine.create(method, **parameters).fit(wide(rows, columns))


def test_knn_refuses_to_compare_too_many_rows():
    table = random_table(0, 100_000, numeric=7, nominal=0)
    with pytest.raises(engine.InputError, match="the limit is"):
        engine.KNN(measure="mixed").fit(table).predict(table)


@pytest.mark.parametrize("shape", [(1, 1), (3, 700), (300, 5), (129, 257)])
def test_products_in_blocks(shape):
    matrix = np.random.default_rng(0).normal(size=shape)
    assert np.allclose(gram(matrix), matrix @ matrix.T)
    assert np.allclose(long_product(matrix[:2], matrix.T), matrix[:2] @ matrix.T)


@pytest.mark.parametrize("unit", [1e-90, 1e90])
def test_the_unit_changes_neither_correlations_nor_rectangles(unit):
    table = random_table(0, nominal=0)
    scaled = table.replacing(
        *(engine.Column(c.name, c.kind, c.values * unit) for c in table.features)
    )
    assert np.allclose(*(pearson(each.features, table.weights) for each in (table, scaled)))
    first, second = (engine.Rectangles(normalization="none").fit(each) for each in (table, scaled))
    assert first.owners_.tolist() == second.owners_.tolist()


def test_a_search_box_may_reach_past_the_calendar():
    days = engine.Column("day", "date", np.array([-7e5, 0, 1, 2.9e6]))
    model = engine.KNN(k=4).fit(table_of("y", y=list("aabb")).replacing(days))
    assert "BETWEEN" in model.explain(Focus(view="range_queries")).text(unfold=1)


def test_noise_keeps_dates_in_the_calendar():
    days = engine.Column("day", "date", np.tile([0, 2_932_896.0], 10))
    noisy = engine.create("add_noise", percent=100).fit_transform(engine.Table([days]))
    assert max(noisy["day"].to_list()).year == 9999


def many_baskets(rows):
    """With the same amounts as a matrix. A few items are in most baskets, and the rest are rare."""
    random = np.random.default_rng(0)
    amounts = (random.random((rows, 40)) < 1 / np.arange(1, 41)) * random.random((rows, 40))
    owners, codes = amounts.nonzero()
    sets = ItemSets(np.searchsorted(owners, np.arange(rows + 1)), codes, amounts[owners, codes])
    basket = engine.Column("b", "items", np.arange(rows), tuple(map(str, range(40))), store=sets)
    return engine.Table([basket, engine.Column.of_labels("y", "ab" * (rows // 2))], "y"), amounts


@pytest.mark.parametrize("measure", ["euclidean", "manhattan", "cosine", "jaccard"])
def test_common_and_rare_items_are_measured_alike(measure):
    table, amounts = many_baskets(600)
    model = engine.KNN(measure=measure).fit(table)
    points = amounts > 0 if measure == "jaccard" else amounts
    expected = cdist(points, points, measure.replace("manhattan", "cityblock"))
    assert model.distance_.matrix(model.points_) == pytest.approx(expected, abs=1e-7)


def test_slow_searches_are_refused_sooner():
    baskets, _ = many_baskets(80_000)
    numbers = random_table(0, 70_000, numeric=4)
    for model, table in ((engine.KNN(), baskets), (engine.KNN(search="b_plus_tree"), numbers)):
        with pytest.raises(engine.InputError, match="pairs of rows"):
            model.fit(table).predict(table)


def test_the_elbow_of_a_large_table_is_that_of_a_sample():
    points, _ = make_blobs(2500, 60, centers=4, random_state=0)
    model = engine.KMeans(restarts=2).fit(points)
    scores = model.elbow()[1]
    assert scores[3] < scores[2] / 5 and scores[4] > 0.9 * scores[3]
    assert "sample of 2000 rows" in engine.Document(model.assessment(Focus())).text(unfold=1)
