import numpy as np
import pytest
from sklearn import datasets, linear_model
from sklearn.preprocessing import StandardScaler

import engine
from engine.algorithms.linear import linear_regression
from engine.core.column import ItemSets
from tests.support import crawl, random_table, table_of


def with_items(table, width=6):
    amounts = np.random.default_rng(5).poisson(0.4, (len(table), width)) * 1.0
    rows, codes = np.nonzero(amounts)
    store = ItemSets(np.searchsorted(rows, range(len(table) + 1)), codes, amounts[rows, codes])
    return table.replacing(engine.Column.of_items("bag", store, [f"w{i}" for i in range(width)]))


def encoded(table, standardize):
    """The usual preparation by hand: means for gaps, and a column per category and per item."""
    parts = []
    for column in table.expanded().features:
        if column.is_category:
            part = np.where(column.known[:, None], np.eye(3)[column.values], np.nan)
        else:
            part = column.values[:, None]
        is_scaled = standardize and column.name.startswith("n")
        scaler = StandardScaler(with_std=is_scaled).fit(part, sample_weight=table.weights)
        parts.append(np.nan_to_num(scaler.transform(part)))
    return np.hstack(parts)


@pytest.mark.parametrize("by_steps", [False, True])
@pytest.mark.parametrize(("ridge", "standardize"), [(0, True), (7, True), (7, False)])
def test_linear_regression_agrees_with_scikit_learn(ridge, standardize, by_steps, monkeypatch):
    if by_steps:
        monkeypatch.setattr(linear_regression, "_MOST_DIRECT_WORK", 0)
    table = with_items(random_table(3, classes=0, missing=0.1, weighted=True))
    inputs = encoded(table, standardize)
    peer = linear_model.Ridge(ridge) if ridge else linear_model.LinearRegression()
    peer.fit(inputs, table["y"].values, table.weights)
    model = engine.LinearRegression(ridge=ridge, standardize=standardize).fit(table)
    assert model.predict(table) == pytest.approx(peer.predict(inputs), abs=1e-7)
    assert model.converged_


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(("ridge", "standardize"), [(1, True), (0.05, False), (0, True)])
def test_logistic_regression_agrees_with_scikit_learn(ridge, standardize, classes):
    table = with_items(random_table(4, 400, classes=classes, missing=0.2, weighted=True))
    inputs = encoded(table, standardize)
    peer = linear_model.LogisticRegression(
        C=1 / ridge if ridge else np.inf, solver="newton-cg", tol=1e-10
    ).fit(inputs, table["y"].values, table.weights)
    model = engine.LogisticRegression(ridge=ridge, standardize=standardize).fit(table)
    assert model.predict_proba(table) == pytest.approx(peer.predict_proba(inputs), abs=1e-5)
    assert model.converged_
    assert (np.diff(model.losses_) < 0).all()


def test_logistic_regression_converges_under_extreme_weights():
    pixels, digits = datasets.load_digits(return_X_y=True)
    weights = np.exp(8 * np.random.default_rng(8).normal(size=len(digits)))
    weights /= weights.mean()
    model = engine.LogisticRegression(ridge=1e-3).fit(pixels, digits, weights)
    assert model.converged_

    inputs = StandardScaler().fit_transform(pixels, sample_weight=weights)
    peer = linear_model.LogisticRegression(C=1e3, solver="newton-cholesky", tol=1e-12, max_iter=999)
    shares = peer.fit(inputs, digits, weights).predict_proba(inputs)
    gaps = np.abs(model.predict_proba(pixels) - shares).max(axis=1)
    assert np.average(gaps, weights=weights) < 1e-7


def test_the_later_of_collinear_columns_is_dropped_and_named():
    a, b = np.random.default_rng(0).normal(size=(2, 30))
    table = table_of("y", a=a, b=b, both=a * 1000 - b, same=[0.1] * 30, y=2 * a + 3 * b + 1)
    model = engine.LinearRegression().fit(table)
    assert [model.intercept_, *model.coef_] == pytest.approx([1, 2, 3, 0, 0])
    assert "terms before it: both." in str(model.explain())
    assert "the same in every row: same." in str(model.explain())


def test_columns_far_from_zero_and_nearly_collinear_keep_their_precision():
    years = np.arange(1990.0, 2025)
    heights = 0.5 * (years - 2000) ** 2 - 3 * years
    model = engine.LinearRegression().fit(np.c_[years, years**2], heights)
    assert model.coef_ == pytest.approx([-2003, 0.5], rel=1e-10)


def test_thousands_of_categories_give_each_its_mean():
    random = np.random.default_rng(0)
    codes, heights = np.arange(9000) % 3000, random.normal(size=9000)
    table = table_of("y", shop=[f"s{code}" for code in codes], y=heights)
    model = engine.LinearRegression().fit(table)
    assert model.predict(table) == pytest.approx((np.bincount(codes, heights) / 3)[codes])
    assert model.predict([{"shop": "new"}]) == pytest.approx(heights.mean())
    assert len(str(model.explain()).splitlines()) < 60


def test_a_line_is_worked_out_as_by_hand():
    model = engine.LinearRegression().fit({"x": [1, 2, 3, 4, 5]}, [2, 4, 5, 4, 5])
    assert [step.value for step in model.explain(term=0).steps()[:5]] == pytest.approx(
        [3, 4, 6, 10, 0.6]
    )
    assert model.explain(intercept=True).steps()[-1].value == pytest.approx(2.2)
    assert "y = 2.200 + 0.600 × x" in " ".join(str(model.explain()).split())


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("ridge", [0, 4])
def test_each_coefficients_working_gives_that_coefficient(ridge, weighted):
    table = with_items(random_table(1, 20, classes=0, missing=0.1, weighted=weighted), 2)
    model = engine.LinearRegression(ridge=ridge).fit(table)
    workings = {term: model.explain(term=term).steps() for term in range(len(model.terms_))}
    found = {term: s.value for term, steps in workings.items() for s in steps if s.id == "slope"}
    assert len(found) == (4 if ridge else 8)
    assert found == pytest.approx({term: model.coef_[term] for term in found})
    assert model.explain(intercept=True).steps()[-1].value == pytest.approx(model.intercept_)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_logistic_model_of_one_column_is_drawn_and_worked_out(classes):
    table = random_table(0, numeric=1, nominal=0, classes=classes)
    model = engine.LogisticRegression().fit(table)
    shown = [step.value for step in model.explain_prediction(table, 5).steps()[-classes:]]
    assert sorted(shown) == pytest.approx(sorted(model.predict_proba(table)[5]))
    assert {"row": 0} in crawl(model.explain, most=15)


def test_separable_classes_without_a_penalty_end_with_a_warning():
    model = engine.LogisticRegression(ridge=0).fit([[1], [2], [3], [4]], [*"aabb"])
    assert model.predict([[2.4], [2.6]]).tolist() == ["a", "b"]
    assert "grow without limit" in str(model.explain())


def test_a_class_that_training_lacks_gets_no_probability():
    table = random_table(0)
    for kept in ([0, 2], [1]):
        model = engine.LogisticRegression().fit(table.take(np.isin(table["y"].values, kept)))
        assert model.predict_proba(table)[:, kept].sum(axis=1) == pytest.approx(1)


def test_too_many_rows_times_classes_are_refused():
    rows = np.arange(20_000)
    with pytest.raises(engine.InputError, match="20000 × 1000"):
        engine.create("logistic_regression").fit(rows[:, None], rows % 1000)
