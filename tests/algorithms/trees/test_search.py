"""The grower against brute force: the plain formulas on every split of every node."""

from dataclasses import replace
from itertools import combinations, pairwise, product

import numpy as np
import pytest

import engine
from engine.algorithms.prepare import cuts
from engine.algorithms.trees.steps import IMPURITIES
from engine.formulas.impurity import ENTROPY

CRITERIA = ["gini", "entropy", "gain_ratio", "error", "variance"]
KINDS = {
    "multiway": {"nominal_split": "multiway", "ordinal_split": "multiway"},
    "two-way": {"nominal_split": "binary", "ordinal_split": "binary"},
    "two-way, heavier": {"nominal_split": "binary", "ordinal_split": "binary", "min_leaf": 3},
    "ranges": {"numeric_split": "ranges", "strategy": "equal_width"},
    "static ranges": {"numeric_split": "static_ranges", "strategy": "equal_width"},
    "static two-way": {"numeric_split": "static_binary", "strategy": "equal_width", "bins": 4},
}


def small_table(seed, classes, gaps, weighted, rows=28):
    random = np.random.default_rng(seed)

    def with_gaps(values, gap):
        return np.where(random.random(rows) < gaps, gap, values)

    def category(name, kind, count):
        codes = with_gaps(random.integers(count, size=rows), -1).astype(np.int32)
        return engine.Column(name, kind, codes, tuple("abcdefg"[:count]))

    target = engine.Column.of_numbers("y", random.normal(5000, 2, rows))
    if classes:
        codes = random.integers(classes, size=rows, dtype=np.int32)
        target = engine.Column("y", "nominal", codes, tuple("pqrs"[:classes]))
    columns = [
        category("nominal", "nominal", 6),
        engine.Column.of_numbers("tied", with_gaps(random.integers(5, size=rows), np.nan)),
        category("ordinal", "ordinal", 4),
        engine.Column.of_numbers("real", with_gaps(random.normal(size=rows), np.nan)),
    ]
    return engine.Table([*columns, target], "y", random.uniform(0.3, 3, rows) if weighted else None)


def partitions(model, column, values):
    """Every allowed way to label a node's known values with branches."""
    met = np.unique(values)
    if column.is_number:
        whole = values if model.numeric_split == "ranges" else column.values
        if model.numeric_split.endswith("ranges"):
            return [cuts.bin_codes(values, cuts.equal_width(whole, model.bins))]
        if model.numeric_split == "static_binary":
            return [values > cut for cut in cuts.equal_width(whole, model.bins)]
        return [values > (low + high) / 2 for low, high in pairwise(met)]
    if getattr(model, f"{column.kind}_split") == "multiway":
        return [values]
    if column.kind == "ordinal":
        return [values > code for code in met[:-1]]
    groups = (group for size in range(len(met) - 1) for group in combinations(met[1:], size))
    return [~np.isin(values, [met[0], *group]) for group in groups]


def impurity(criterion, targets, weights):
    if criterion == "variance":
        return np.average((targets - np.average(targets, weights=weights)) ** 2, weights=weights)
    return IMPURITIES[criterion](counts=np.bincount(targets, weights), rows=weights.sum())


def gain_and_score(criterion, branch, targets, weights, total):
    parts = [branch == each for each in np.unique(branch)]
    sizes = np.array([weights[part].sum() for part in parts])
    after = sizes @ [impurity(criterion, targets[part], weights[part]) for part in parts]
    gain = (sizes.sum() * impurity(criterion, targets, weights) - after) / total
    information = ENTROPY(counts=np.append(sizes, max(total - sizes.sum(), 0)), rows=total)
    return gain, gain / information if criterion == "gain_ratio" else gain


def best_scores(model, criterion, rows, weights):
    """For each column that allows a split, the scores of its splits of the highest gain."""
    scores = {}
    for position, column in enumerate(model.inputs_):
        known = column.known[rows]
        own, targets = weights[known], model.target_.values[rows[known]]
        found = [
            gain_and_score(criterion, branch, targets, own, weights.sum())
            for branch in partitions(model, column, column.values[rows[known]])
            if (np.bincount(branch, own) >= model.fit_.policy.min_leaf - 1e-9).sum() >= 2
        ]
        if found and (criterion != "error" or max(found)[0] > 1e-9):
            scores[position] = [score for gain, score in found if gain >= max(found)[0] - 1e-9]
    return scores


def branch_of(conditions, values):
    tests = [
        np.isin(values, each.codes)
        if each.codes
        else (values > each.above) & (values <= each.at_most)
        for each in conditions
    ]
    assert (np.sum(tests, axis=0) == 1).all()
    return np.argmax(tests, axis=0)


def check_every_node(model, criterion):
    tree, table = model.tree_, model.training_
    pending = [(0, np.arange(len(table)), table.weights)]
    while pending:
        node, rows, weights = pending.pop()
        targets = model.target_.values[rows]
        assert model.fit_.data.target.sizes(tree.summary[node]) == pytest.approx(weights.sum())
        if len(set(targets)) < 2 or len(tree.path(node)) > model.max_depth:
            assert tree.is_leaf(node)
            continue
        scores = best_scores(model, criterion, rows, weights)
        assert tree.is_leaf(node) == (not scores)
        if not scores:
            continue
        conditions = tree.branch_conditions(node, model.inputs_)
        column = model.inputs_[conditions[0].column]
        known = column.known[rows]
        branch = branch_of(conditions, column.values[rows[known]])
        _, score = gain_and_score(criterion, branch, targets[known], weights[known], weights.sum())
        assert score == pytest.approx(
            min(scores[conditions[0].column], key=lambda s: abs(s - score))
        )
        for position, others in scores.items():
            # An earlier column would have won a tie.
            assert score > min(others) + (1e-10 if position < conditions[0].column else -1e-8)
        for position, child in enumerate(tree.children(node)):
            goes, parts = (
                ~known,
                weights * weights[known][branch == position].sum() / weights[known].sum(),
            )
            goes[known], parts[known] = branch == position, weights[known]
            pending.append((child, rows[goes & (parts > 0)], parts[goes & (parts > 0)]))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("criterion", CRITERIA)
def test_every_node_has_the_split_that_brute_force_finds(criterion, kind):
    cases = product((0, 0.15), (False, True), (0,) if criterion == "variance" else (2, 4))
    for seed, (gaps, weighted, classes) in enumerate(cases, 10 * len(criterion + kind)):
        method = engine.Tree(criterion=criterion) if classes else engine.RegressionTree(min_leaf=1)
        method.set_params(max_depth=3, pruning="none", **KINDS[kind])
        check_every_node(method.fit(small_table(seed, classes, gaps, weighted)), criterion)


@pytest.mark.parametrize("criterion", CRITERIA)
def test_the_working_of_each_column_ends_on_the_score_that_ranked_it(criterion):
    method = (
        engine.Tree(criterion=criterion, safeguards=criterion == "gain_ratio")
        if criterion != "variance"
        else engine.RegressionTree(pruning="none")
    )
    model = method.fit(small_table(1, 0 if criterion == "variance" else 3, 0.15, True, rows=60))
    for node in np.flatnonzero(model.grown_.split >= 0)[:4].tolist():
        grid = next(b for b in model.explain(grown=node).blocks if hasattr(b, "chosen"))
        assert list(grid.chosen) == [0]
        for cell in (row[-1] for row in grid.rows if row[-1].focus):
            steps = [s for s in model.explain(cell.focus).steps() if s.id != "groupings"]
            assert steps[-1].value == pytest.approx(cell.value, abs=1e-9)


@pytest.mark.parametrize(("values", "classes"), [(12, 5), (40, 6), (3000, 2)])
def test_many_values_are_grouped_well(values, classes):
    """The values fall into two sets, each with its own classes."""
    random = np.random.default_rng(values)
    codes = random.integers(values, size=6000, dtype=np.int32)
    side = random.permutation(values) % 2
    y = side[codes] + 2 * random.integers(classes // 2, size=len(codes), dtype=np.int32)
    column = engine.Column("x", "nominal", codes, tuple(map(str, range(values))))
    target = replace(column, name="y", values=y.astype(np.int32), labels=tuple("abcdef"))
    model = engine.CART(max_depth=1).fit(engine.Table([column, target], "y"))
    for condition in model.tree_.branch_conditions(0, model.inputs_):
        assert len(set(side[list(condition.codes)])) == 1


def test_a_score_that_is_exact_on_paper_is_shown_so():
    model = engine.Tree(criterion="gain_ratio").fit([[1], [2], [3]], ["a", "b", "b"])
    grid = next(block for block in model.explain(node=0).blocks if hasattr(block, "chosen"))
    assert grid.rows[0][-1].value == 1
