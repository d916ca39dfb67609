"""The methods as scikit-learn estimators, on arrays and on data frames."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import is_classifier, is_regressor
from sklearn.datasets import load_diabetes, load_iris
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import engine
from engine.core.registry import find

IRIS = load_iris(as_frame=True)
FORMS = {
    "arrays": (IRIS.data.to_numpy(), IRIS.target.to_numpy()),
    "frames": (IRIS.data, IRIS.target.map(dict(enumerate(IRIS.target_names)))),
}
CLASSIFIERS = [each for each in engine.methods() if "classification" in find(each).tasks]
REGRESSORS = [each for each in engine.methods() if engine.create(each).can("regression")]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("method", CLASSIFIERS)
def test_cross_val_score_is_that_of_fitting_each_fold(method, form):
    data, target = FORMS[form]
    rows, classes = np.asarray(data), np.asarray(target)
    expected = [
        np.mean(
            engine.create(method).fit(rows[train], classes[train]).predict(rows[test])
            == classes[test]
        )
        for train, test in StratifiedKFold(2).split(rows, classes)
    ]
    found = cross_val_score(engine.create(method), data, target, cv=2, error_score="raise")
    assert found == pytest.approx(expected)


@pytest.mark.parametrize("method", REGRESSORS)
def test_regressors_are_scored_by_r2(method):
    data, target = (part[:100] for part in load_diabetes(return_X_y=True, as_frame=True))
    own, named = (
        cross_val_score(
            engine.create(method), data, target, cv=KFold(2), scoring=how, error_score="raise"
        )
        for how in (None, "r2")
    )
    assert own == pytest.approx(named)


@pytest.mark.parametrize("form", FORMS)
def test_a_parallel_grid_search_reaches_into_a_pipeline_and_an_ensemble(form):
    pipeline = make_pipeline(StandardScaler(), engine.create("bagging", base="knn", size=3))
    grid = {"bagging__base__k": [3, 70], "bagging__combine": ["majority", "probabilities"]}
    search = GridSearchCV(
        pipeline, grid, cv=3, n_jobs=2, scoring="roc_auc_ovr", error_score="raise"
    )
    search.fit(*FORMS[form])
    assert search.best_params_["bagging__base__k"] == 3
    assert search.best_score_ > 0.95
    assert np.mean(search.predict(FORMS[form][0]) == FORMS[form][1]) > 0.9


@pytest.mark.parametrize("form", FORMS)
def test_our_steps_work_before_our_models_and_before_scikit_learns(form):
    for pipeline in (
        make_pipeline(engine.create("discretize"), engine.create("naive_bayes")),
        make_pipeline(engine.create("normalize"), DecisionTreeClassifier(random_state=0)),
    ):
        assert cross_val_score(pipeline, *FORMS[form], cv=3, error_score="raise").mean() > 0.85


def test_a_frame_with_words_and_gaps_needs_no_encoding():
    penguins = engine.sample("penguins")
    frame = pd.DataFrame({column.name: column.to_list() for column in penguins.features})
    species = pd.Series(penguins.target_column.to_list(), dtype="category")
    assert cross_val_score(engine.create("vote"), frame, species, error_score="raise").mean() > 0.9


@pytest.mark.parametrize("base", ["linear_regression", "model_tree", "naive_bayes"])
def test_an_unfitted_ensemble_is_of_its_members_kind(base):
    bagged = engine.create("bagging", base=base)
    vote = engine.create("vote", members=[base, "zero_r"])
    for model in (bagged, vote, engine.Pipeline(["normalize", bagged])):
        assert is_classifier(model) == (base == "naive_bayes") != is_regressor(model)
