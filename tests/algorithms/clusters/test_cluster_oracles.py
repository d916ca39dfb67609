"""The clustering methods against SciPy and scikit-learn, and against their own workings."""

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from sklearn import cluster, datasets, metrics, mixture

import engine
from engine.core.column import ItemSets
from engine.core.focus import Focus
from tests.support import crawl, random_table


def blobs(seed, rows=300, columns=3, centres=4, spread=2.5):
    return datasets.make_blobs(
        rows, columns, centers=centres, cluster_std=spread, random_state=seed
    )[0]


def raw(method, data, **parameters):
    return engine.create(method, normalization="none", **parameters).fit(data)


@pytest.mark.parametrize("linkage", ["single", "complete", "average", "centroid", "ward"])
@pytest.mark.parametrize("seed", range(3))
def test_linkages_match_scipy(linkage, seed):
    points = blobs(seed, columns=2 + 10 * seed)
    model, expected = (
        raw("hierarchical", points, linkage=linkage),
        hierarchy.linkage(points, linkage),
    )
    assert model.merges_ == pytest.approx(expected)
    height = expected[-12:, 2].mean()
    flat = hierarchy.fcluster(expected, height, "distance")
    assert metrics.rand_score(model.clone(height=height).fit_predict(points), flat) == 1


@pytest.mark.parametrize(("rows", "k"), [(50, 1), (300, 4), (300, 25), (6000, 9)])
def test_kmeans_from_the_same_centres_matches_scikit_learn(rows, k):
    points = blobs(k, rows)
    model = raw("kmeans", points, centres=points[:k])
    expected = cluster.KMeans(k, init=points[:k], n_init=1, tol=0).fit(points)
    assert model.labels_.tolist() == expected.labels_.tolist()
    assert model.centres_ == pytest.approx(expected.cluster_centers_)
    assert model.sse_ == pytest.approx(expected.inertia_)
    assert model.iterations_ == expected.n_iter_


def test_kmeans_on_categories_is_kmeans_on_their_indicators():
    table = random_table(0, rows=2000, numeric=2, nominal=3)
    parts = [np.eye(3)[c.values] / 2**0.5 if c.labels else c.values for c in table.features]
    points = np.column_stack(parts) * 1.0
    model = raw("kmeans", table, k=5, restarts=1)
    start = model.run_.history[2] * np.r_[1, 1, [0.5**0.5] * 9]
    expected = cluster.KMeans(5, init=start, n_init=1, tol=0).fit(points)
    assert model.labels_.tolist() == expected.labels_.tolist()
    distances = [step.value for step in model.explain(row=7).steps()]
    assert distances == pytest.approx(expected.transform(points[[7]])[0])
    assert model.silhouette_ == pytest.approx(metrics.silhouette_score(points, model.labels_))


@pytest.mark.parametrize("rows", [1000, 20_000])
def test_restarts_find_clusters_as_good_as_scikit_learns(rows):
    points = np.vstack([blobs(1, rows, centres=7, spread=1), blobs(2, 4, centres=1) + 500])
    expected = cluster.KMeans(8, n_init=10, random_state=0).fit(points)
    assert raw("kmeans", points, k=8).sse_ <= 1.001 * expected.inertia_


@pytest.mark.parametrize("measure", ["euclidean", "manhattan", "cosine"])
@pytest.mark.parametrize("seed", range(3))
def test_dbscan_matches_scikit_learn(measure, seed):
    points, least = blobs(seed, 700, columns=2 + 3 * seed), 3 + 2 * seed
    kth = np.sort(metrics.pairwise_distances(points, metric=measure))[:, least - 1]
    eps = 1.001 * np.median(kth)
    model = raw("dbscan", points, eps=eps, min_points=least, measure=measure)
    expected = cluster.DBSCAN(eps, min_samples=least, metric=measure).fit(points)
    assert model.labels_.tolist() == expected.labels_.tolist()
    assert np.flatnonzero(model.core_).tolist() == expected.core_sample_indices_.tolist()
    assert model.predict(points).tolist() == model.labels_.tolist()
    assert model.k_distances_ == pytest.approx(np.sort(kth))


def test_dbscan_finds_two_moons_with_its_defaults():
    points, moons = datasets.make_moons(500, noise=0.05, random_state=0)
    labels = engine.create("dbscan").fit_predict(points)
    assert metrics.adjusted_rand_score(labels, moons) > 0.9


@pytest.mark.parametrize("method", ["dbscan", "hierarchical", "kmeans"])
def test_baskets_can_be_clustered(method):
    codes = np.array([[0, 1], [0, 1], [2, 3], [2, 3]] * 3).ravel()
    store = ItemSets(np.arange(0, 25, 2), codes, np.ones(24))
    table = engine.Table([engine.Column.of_items("items", store, list("abcd"))])
    model = engine.create(method, **({"measure": "jaccard"} if method == "dbscan" else {"k": 2}))
    assert metrics.rand_score(model.fit_predict(table), [0, 0, 1, 1] * 3) == 1
    assert model.silhouette_ == 1
    assert crawl(model.explain, most=8)
    assert engine.Document(model.assessment(Focus())).text()


@pytest.mark.parametrize("covariance", ["diagonal", "full"])
def test_em_matches_scikit_learn_from_the_same_start(covariance):
    points = blobs(3) * [1, 10, 100]
    model = engine.create("em", covariance=covariance, max_iterations=8, tolerance=0).fit(points)
    first, units = model.history_[0], points.std(axis=0, ddof=1)
    is_full = covariance == "full"
    spreads = first.spreads * (np.outer(units, units) if is_full else units**2)
    expected = mixture.GaussianMixture(
        3,
        covariance_type="full" if is_full else "diag",
        weights_init=first.priors,
        means_init=model.in_units(first)[0],
        precisions_init=np.linalg.inv(spreads) if is_full else 1 / spreads,
        max_iter=8,
        tol=0,
        reg_covar=0,
    )
    with pytest.warns(UserWarning, match="converge"):
        expected.fit(points)
    assert model.means_ == pytest.approx(expected.means_)
    assert model.probabilities_ == pytest.approx(expected.predict_proba(points))
    assert model.log_likelihoods_[-1] == pytest.approx(expected.score(points) * len(points))


@pytest.mark.parametrize("seed", range(16))
def test_ems_likelihood_never_falls_and_its_working_agrees(seed):
    table = random_table(seed, 12 + 20 * (seed % 4), seed % 3, 2, 3, seed % 5 / 10, seed % 2)
    covariance = "full" if seed % 4 > 1 else "diagonal"
    model = engine.create("em", k=2 + seed % 4, covariance=covariance, max_iterations=40).fit(table)
    assert np.diff(model.log_likelihoods_).min() >= -1e-8
    posteriors = model.explain(row=seed % 12).steps()[-model.k :]
    assert [step.value for step in posteriors] == pytest.approx(model.probabilities_[seed % 12])
    assert model.explain(likelihood=True).steps()[-1].value == pytest.approx(
        model.log_likelihoods_[-1]
    )
    steps = [step.value for step in model.explain(cluster=0).steps()]
    assert steps[0] == pytest.approx(model.priors_[0])
    if seed % 3:
        assert steps[1] == pytest.approx(model.means_[0, 0])


@pytest.mark.parametrize("fuzziness", [1.1, 2, 3.5])
def test_fuzzy_cmeans_ends_where_both_textbook_equations_hold(fuzziness):
    points = blobs(5, 120)
    model = raw("fuzzy_cmeans", points, k=4, fuzziness=fuzziness, tolerance=1e-10)
    distances = cdist(points, model.centres_)
    ratios = (distances[:, :, None] / distances[:, None, :]) ** (2 / (fuzziness - 1))
    assert model.memberships_ == pytest.approx(1 / ratios.sum(axis=2))
    weights = model.memberships_.T**fuzziness
    assert model.centres_ == pytest.approx(weights @ points / weights.sum(axis=1)[:, None])
    assert np.diff(model.objectives_).max() <= 1e-9
    assert [s.value for s in model.explain(row=3).steps()[4:]] == pytest.approx(
        model.memberships_[3]
    )
    assert [s.value for s in model.explain(cluster=1).steps()] == pytest.approx(model.centres_[1])


def test_silhouettes_match_scikit_learn_and_their_working():
    points = np.vstack([blobs(7), [[99, 99, 99]]])
    model = raw("hierarchical", points, k=5)
    expected = metrics.silhouette_samples(points, model.labels_)
    assert model.silhouettes_.values == pytest.approx(expected)
    assert model.headline().value == pytest.approx(expected.mean())
    assert model.explain(silhouette=11).steps()[-1].value == pytest.approx(expected[11])
    assert "is alone" in str(model.explain(silhouette=300))


def test_the_elbow_is_the_sse_of_each_number_of_clusters():
    points = blobs(8, spread=0.5)
    for method in ("kmeans", "hierarchical"):
        _, scores = raw(method, points, k=2).elbow()
        assert len(scores) == 10
        assert scores[0] == pytest.approx(((points - points.mean(axis=0)) ** 2).sum())
        assert scores[3] == pytest.approx(
            cluster.KMeans(4, n_init=5, random_state=0).fit(points).inertia_
        )


@pytest.mark.parametrize("seed", range(3))
def test_the_suggested_radius_finds_thin_and_touching_shapes(seed):
    shapes = [
        datasets.make_moons(200 + 100 * seed, noise=0.05, random_state=50 + seed),
        datasets.make_circles(400, noise=0.04, factor=0.5, random_state=50 + seed),
        datasets.make_blobs(300, 6, centers=4, random_state=50 + seed),
    ]
    for points, truth in shapes:
        assert metrics.adjusted_rand_score(truth, engine.DBSCAN().fit_predict(points)) > 0.95


def test_the_suggested_radius_separates_groups_in_many_columns_and_many_rows():
    blobs = datasets.make_blobs(4000, 30, centers=8, cluster_std=3.5, random_state=70)
    for (points, truth), least in ((blobs, 0.9), (datasets.load_digits(return_X_y=True), 0.5)):
        assert metrics.adjusted_rand_score(truth, engine.DBSCAN().fit_predict(points)) > least


@pytest.mark.parametrize("rows", [600, 2100, 5000])
def test_the_suggested_radius_depends_neither_on_rounding_nor_on_the_number_of_rows(rows):
    blobs = datasets.make_blobs(rows, 2, centers=[[0, 0], [15, 15], [0, 15]], random_state=80)
    moons = datasets.make_moons(rows, noise=0.04, random_state=80)
    for points, truth in blobs, (blobs[0].round(), blobs[1]), ((12 * moons[0]).round(), moons[1]):
        model = engine.DBSCAN().fit(points)
        assert model.cluster_count_ == truth.max() + 1
        assert metrics.adjusted_rand_score(truth, model.labels_) > 0.95


def test_a_few_much_repeated_rows_are_a_cluster_each():
    model = engine.DBSCAN().fit(np.repeat(np.arange(6.0), 20)[:, None])
    assert (model.eps_, model.cluster_count_) == (0, 6)


@pytest.mark.parametrize("rows", [300, 3000])
def test_the_suggested_radius_finds_no_groups_in_evenly_spread_rows(rows):
    assert engine.DBSCAN().fit(np.random.default_rng(1).random((rows, 2))).cluster_count_ == 1


@pytest.mark.parametrize(("name", "count"), [("moons", 2), ("blobs", 3), ("wine", 2)])
def test_the_suggested_radius_suits_the_samples(name, count):
    model = engine.DBSCAN().fit(engine.sample(name))
    assert model.cluster_count_ == count and (model.labels_ < 0).mean() < 0.2


@pytest.mark.parametrize("missing", [0, 0.3])
def test_dbscan_over_many_columns_uses_the_true_distances(missing):
    table = random_table(0, 200, numeric=5, missing=missing)
    model = engine.DBSCAN().fit(table.take(np.arange(230) % 200))
    matrix, rows = model.distance_.matrix(model.points_), np.arange(230)
    assert model.distances(rows, rows) == pytest.approx(matrix, rel=1e-10, abs=0)
    np.fill_diagonal(matrix, 0)
    expected = cluster.DBSCAN(model.eps_, metric="precomputed").fit_predict(matrix)
    assert model.labels_.tolist() == expected.tolist()


def test_moving_the_cut_merges_nothing_again():
    table = random_table(0)
    model = engine.Hierarchical().fit(table)
    assert model.clone(height=0.5).fit(table).hierarchy_ is model.hierarchy_
    assert model.clone(linkage="single").fit(table).merges_[-1, 2] < model.merges_[-1, 2]
    assert len(model.clone().fit(table.take(slice(20))).merges_) == 19


def test_em_takes_a_column_with_no_values():
    model = engine.EM(k=2).fit({"empty": [np.nan] * 4, "colour": list("aabb")})
    assert metrics.rand_score(model.labels_, [0, 0, 1, 1]) == 1


def test_the_default_linkage_finds_groups_and_suits_any_measure():
    points, truth = datasets.load_wine(return_X_y=True)
    assert metrics.adjusted_rand_score(truth, engine.Hierarchical().fit_predict(points)) > 0.7
    assert engine.Hierarchical(measure="cosine").fit(points).linkage_ == "average"


def test_fuzzy_centres_are_kept_apart_unless_the_fuzziness_is_given():
    points, model = datasets.load_digits().data[:200], engine.create("fuzzy_cmeans", k=6)
    assert "Try a lower fuzziness" in model.clone(fuzziness=2).fit(points).explain().text()
    assert model.fit(points).fuzziness_ < 2 and not model.has_collapsed_
    assert model.clone(k=3).fit(engine.sample("iris")).fuzziness_ == 2
