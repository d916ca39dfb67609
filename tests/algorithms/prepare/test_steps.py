import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import engine
from engine.algorithms.prepare.groups import first_alike
from engine.core.values import Style
from tests.support import crawl, random_table, table_of

GAPS = table_of(
    "y", x=[1, 3, None, 10, 10, None], colour=["r", None, "g", "b", "b", None], y=list("aaabbb")
)


def prepared(name, table, /, **settings):
    return engine.create(name, **settings).fit_transform(table)


@pytest.mark.parametrize(
    ("settings", "numbers", "colours"),
    [
        ({}, [6, 6], ["b", "b"]),
        ({"strategy": "median"}, [6.5, 6.5], ["b", "b"]),
        ({"strategy": "mode"}, [10, 10], ["b", "b"]),
        ({"by_class": True}, [2, 10], ["r", "b"]),
        ({"strategy": "constant"}, [0, 0], ["unknown", "unknown"]),
    ],
)
def test_impute_fills(settings, numbers, colours):
    table = prepared("impute", GAPS, **settings)
    assert table.take([2, 5])["x"].to_list() == numbers
    assert table.take([1, 5])["colour"].to_list() == colours


def test_impute_by_class_gives_new_rows_the_overall_value():
    step = engine.create("impute", by_class=True).fit(GAPS)
    assert step.transform(GAPS)["x"].to_list() == [1, 3, 6, 10, 10, 6]


def test_impute_predicts_even_a_column_that_was_whole_in_training():
    step = engine.create("impute", strategy="model").fit(table_of(x=[1, 2, 3], z=[2, 4, 6]))
    assert step.transform(table_of(x=[5], z=[None]))["z"].to_list() == [pytest.approx(10)]


def test_impute_falls_back_where_no_model_can_learn():
    step = engine.create("impute", strategy="model")
    assert step.fit_transform(table_of(x=[1, 2, 3], c=["a", "a", None]))["c"].to_list() == ["a"] * 3
    assert "only one class" in str(step.explain())


def test_impute_keeps_each_kind_of_column_what_it_is():
    sizes = engine.Column.of_labels("size", ["S", "S", "M", "L", "XL", None], kind="ordinal")
    bought = replace(engine.Column.of_numbers("bought", [0, 0, 0, 1, 1, None]), asymmetric=True)
    table = prepared("impute", engine.Table([sizes, bought]), strategy="median")
    assert (table["size"].to_list()[-1], table["bought"].to_list()[-1]) == ("M", 0)
    assert prepared("impute", engine.Table([bought]))["bought"].to_list()[-1] == 0


def test_impute_drops_rows_but_never_all():
    assert prepared("impute", GAPS, strategy="drop").row_ids.tolist() == [0, 3, 4]
    with pytest.raises(engine.InputError, match="Most gaps are in “x”"):
        prepared("impute", GAPS.take([2, 5]), strategy="drop")


@pytest.mark.parametrize("seed", range(5))
def test_rows_are_alike_exactly_when_their_values_are(seed):
    random = np.random.default_rng(seed)
    cells = random.choice([0.0, -0.0, 1, np.nan], (300, 20), p=[0.47, 0.47, 0.03, 0.03])
    columns = [engine.Column.of_numbers(str(at), each) for at, each in enumerate(cells.T)]
    rows = list(zip(*(column.to_list() for column in columns), strict=True))
    assert first_alike(columns, 300).tolist() == [rows.index(row) for row in rows]


def test_deduplicate_keeps_different_people_and_different_classes():
    table = table_of("y", name=list("abcc"), x=[1, 1, 1, 1], y=list("ppqq"))
    table = table.replacing(replace(table["name"], role="label"))
    assert prepared("deduplicate", table).row_ids.tolist() == [0, 1, 2]
    assert prepared("deduplicate", table, columns="x, y").row_ids.tolist() == [0, 2]


def test_outliers():
    table = table_of(x=[1, 2, 3, 4, 5, 6, 7, 8, 100, None], rare=[0] * 9 + [1])
    assert prepared("outliers", table).row_ids.tolist() == [0, 1, 2, 3, 4, 5, 6, 7, 9]
    assert prepared("outliers", table, action="clip")["x"].to_list()[-2:] == [13, None]
    assert prepared("outliers", table, action="missing")["x"].to_list()[-2:] == [None, None]
    assert len(prepared("outliers", table, rule="z_score", deviations=2)) == 9
    assert len(prepared("outliers", table, rule="z_score")) == 10


def test_noise_changes_the_share_asked_for_in_training_only():
    table = random_table(0, 2000)
    step = engine.create("add_noise", where="both", percent=25, size=2)
    noisy = step.fit_transform(table)
    assert {(noisy[name].values != table[name].values).sum() for name in table.names} == {500}
    shifts = noisy["n0"].values - table["n0"].values
    assert shifts[shifts != 0].std() == pytest.approx(2 * table["n0"].values.std(), rel=0.1)
    assert step.transform(table)["n0"].to_list() == table["n0"].to_list()
    row = int(np.flatnonzero(shifts)[3])
    shown = step.explain(column=0, row=row).steps()[-1].value
    assert shown == pytest.approx(noisy["n0"].values[row])


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"strategy": "stratified", "rows": 10}, {"a": 6, "b": 3, "c": 1}),
        (
            {"strategy": "stratified", "percent": 200, "replacement": True},
            {"a": 124, "b": 62, "c": 14},
        ),
        ({"strategy": "balanced"}, {"a": 7, "b": 7, "c": 7}),
        ({"strategy": "balanced", "rows": 90, "replacement": True}, {"a": 30, "b": 30, "c": 30}),
    ],
)
def test_strata_get_their_quotas(settings, expected):
    table = table_of("y", y=list("a" * 62 + "b" * 31 + "c" * 7))
    assert Counter(prepared("sample", table, **settings)["y"].to_list()) == expected


def test_simple_sampling_is_fair_and_repeats_rows_only_with_replacement():
    table = table_of(x=range(10))
    draws = [prepared("sample", table, seed=seed).row_ids for seed in range(400)]
    assert {len(set(each)) for each in draws} == {5}
    assert np.bincount(np.concatenate(draws)) / 400 == pytest.approx(0.5, abs=0.08)
    bootstrap = prepared("sample", table_of(x=range(5000)), percent=100, replacement=True)
    assert len(set(bootstrap.row_ids)) / 5000 == pytest.approx(0.632, abs=0.02)
    with pytest.raises(engine.InputError, match="with replacement"):
        prepared("sample", table, percent=150)


def test_aggregate_combines_columns():
    table = table_of("y", a=[1, None, None], b=[3, 5, None], y=list("ppq"))
    total = prepared("aggregate", table, function="sum", name="total", keep=False)
    assert (total.names, total["total"].to_list()) == (["total", "y"], [4, 5, None])
    step = engine.create("aggregate", columns="a, b").fit(table_of(a=list("xxy"), b=list("uvu")))
    new = step.transform(table_of(a=["y", "y", None], b=list("uvu")))["a & b"]
    assert (new.labels, new.values.tolist()) == (("x & u", "x & v", "y & u"), [2, -2, -1])


def test_aggregate_groups_rows_and_does_not_add_up_the_target():
    table = table_of("y", shop=list("abaa"), x=[1, 2, 3, 4], c=list("uuvv"), y=[1, 5, 2, 3])
    grouped = prepared("aggregate", table, combine="rows", by="shop", function="sum")
    assert [each.to_list() for each in grouped.columns] == [["a", "b"], [8, 2], ["v", "u"], [2, 5]]


def test_binarize():
    table, new = table_of(c=["a", "b", "c", None]), table_of(c=["c", "new", None])
    one_hot = engine.create("binarize").fit(table).transform(new)
    assert one_hot.names == ["c = a", "c = b", "c = c"]
    assert one_hot["c = c"].to_list() == [1, 0, None]
    code = prepared("binarize", table, strategy="binary_code")
    assert [each.to_list() for each in code.columns] == [[0, 0, 1, None], [0, 1, 0, None]]
    above = prepared("binarize", table_of(x=[1, 2, 3], z=[0, 1, 1]), strategy="threshold")
    assert (above["x > 2"].to_list(), above["z > 0"].to_list()) == ([0, 0, 1], [0, 1, 1])


@pytest.mark.parametrize("strategy", ["min_max", "z_score"])
def test_a_constant_column_normalizes_to_zero(strategy):
    table = prepared("normalize", table_of(x=[0.1, 0.1, 0.1, None]), strategy=strategy)
    assert table["x"].to_list() == [0, 0, 0, None]


@pytest.mark.parametrize(
    ("name", "settings", "taken"),
    [
        ("binarize", {}, "c = a"),
        ("pca", {"columns": "x"}, "PC1"),
        ("derive", {"expression": "x"}, "x"),
    ],
)
def test_a_new_column_never_overwrites_another(name, settings, taken):
    table = table_of(**{"x": [1, 2], "c": ["a", "b"], taken: [5, 7]})
    result = prepared(name, table, **settings)
    assert result[taken].to_list() == [5, 7]
    assert f"{taken} (2)" in result


@pytest.mark.parametrize("strategy", ["information_gain", "gain_ratio", "chi_square"])
def test_each_scores_working_ends_on_the_score(strategy):
    table = random_table(3, 200, missing=0.2, weighted=True)
    step = engine.create("select", strategy=strategy).fit(table)
    shown = [step.explain(column=position).steps()[-1].value for position in range(4)]
    assert shown == pytest.approx(step.scores_)
    assert step.scores_.min() >= 0 < step.scores_.max()


@pytest.mark.parametrize("strategy", ["tree", "forward"])
def test_a_model_sees_that_a_copy_adds_nothing(strategy):
    first, second, noise = np.random.default_rng(0).integers(0, 2, (3, 200))
    columns = {"noise": noise, "first": first, "copy": first, "second": second}
    table = table_of(
        "y", **{name: each.astype(str) for name, each in columns.items()}, y=first * 2 + second
    )
    step = engine.create("select", strategy=strategy, k=3)
    assert step.fit_transform(table).names == ["first", "second", "y"]


def test_forward_search_with_a_numeric_target():
    x = np.random.default_rng(0).normal(size=(3, 100))
    table = table_of("y", a=x[0], b=x[1], c=x[2], y=3 * x[2] - x[0])
    step = engine.create("select", strategy="forward", model="linear_regression").fit(table)
    assert step.selected_ == ["c", "a"]


def test_steps_work_on_the_items_of_baskets():
    baskets = engine.sample("baskets")
    [items] = [column for column in baskets.features if column.kind == "items"]
    has = [str(items.labels[2] in basket) for basket in items.to_list()]
    table = baskets.replacing(engine.Column.of_labels("has", has)).with_target("has")
    kept = prepared("select", table, k=1)[items.name]
    assert [str(basket == [items.labels[2]]) for basket in kept.to_list()] == has
    assert {len(basket) for basket in kept.to_list()} == {0, 1}
    assert len(prepared("deduplicate", table)) == len(set(map(frozenset, items.to_list())))
    united = prepared("aggregate", table, combine="rows", by="has")[items.name]
    assert united.item_sets().amounts.sum() == items.item_sets().amounts.sum()
    for name in ("select", "svd", "pca"):
        assert crawl(engine.create(name).fit(table).explain, most=6)


def test_a_predicted_presence_is_zero_or_one():
    bought = replace(engine.Column.of_numbers("bought", [0, 0, 1, 1, None]), asymmetric=True)
    table = engine.Table([engine.Column.of_numbers("x", [1, 2, 8, 9, 7]), bought])
    assert prepared("impute", table, strategy="model")["bought"].to_list() == [0, 0, 1, 1, 1]


def test_gaps_in_the_target_are_named_and_left():
    table = table_of("y", x=[1, 2, 3], y=[1.5, None, 2.5])
    step = engine.create("impute")
    assert step.fit_transform(table)["y"].to_list() == [1.5, None, 2.5]
    assert "Gaps in the target “y”: 1." in step.explain().text()


@pytest.mark.parametrize("name", ["normalize", "aggregate", "add_noise", "outliers", "discretize"])
def test_values_that_an_earlier_step_computed_are_rounded_in_formulas(name):
    table = table_of(a=np.sqrt([2, 3, 5, 7, 11, 13]), b=np.log([2, 3, 5, 7, 11, 13]))
    assert not re.search(r"\.\d{9}", engine.create(name).fit(table).explain().text())


def test_the_median_of_columns_skips_gaps():
    table = table_of(a=[1, None, None, 4], b=[9, 2, None, 1], c=[2, 5, None, None])
    step = engine.create("aggregate", function="median", name="middle")
    assert step.fit_transform(table)["middle"].to_list() == [2, 3.5, None, 2.5]


def test_intervals_are_shown_with_the_readers_decimal_mark():
    table = table_of("y", **{"v.1": [1, 1, 2, 2, 3, 3.0], "y": [*"aabbcc"]})
    binned = prepared("discretize", table, strategy="typed", cuts=[1.5, 2.5])
    assert binned["v.1"].to_list()[2] == "(1.5, 2.5]"
    for model in map(engine.create, ("naive_bayes", "prism", "one_r", "apriori")):
        working = model.fit(binned).explain()
        assert "(1.5, 2.5]" in working.text("en")
        assert "(1,5; 2,5]" in working.text("it") and "(1.5" not in working.text("it")
    assert Style("it").text(prepared("binarize", binned).names[1]) == "v.1 = (1,5; 2,5]"
    items = engine.create("apriori").fit(prepared("binarize", binned)).explain().text("it")
    assert "v.1 = (1,5; 2,5]=1" in items and "(1.5" not in items
    pairs = prepared("aggregate", binned.with_target(None), columns=["v.1", "y"], name="both")
    assert Style("it").text(pairs["both"].to_list()[2]) == "(1,5; 2,5] & b"
    assert Style("it").text("(1.5, 2.5]") == "(1.5, 2.5]"
    for typed in ("(1,5; 2,5]", "(1.5, 2.5]"):
        rules = engine.create("typed_rules", text=f"v.1 = {typed} -> b\n-> a").fit(binned)
        assert rules.predict(binned).tolist() == [*"aabbaa"]
