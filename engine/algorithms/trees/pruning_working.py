"""Pruning replayed: the tree as it stood before any decision, and that decision's arithmetic."""

from collections.abc import Callable

import numpy as np

from engine.algorithms.trees import formulas, steps
from engine.algorithms.trees.error_bounds import expected_errors
from engine.algorithms.trees.fitting import Fit
from engine.algorithms.trees.flat_tree import LEAF, FlatTree
from engine.algorithms.trees.grower import root_pieces
from engine.algorithms.trees.pictures import Drawing, State
from engine.algorithms.trees.pruning import COLLAPSED, CUT, KEPT, RAISED, Families, held_out_losses
from engine.algorithms.trees.raising import C45_MARGIN, raise_children
from engine.algorithms.trees.routing import pour
from engine.algorithms.trees.wording import place_text
from engine.core.arrays import Floats
from engine.core.blocks import Block, Section, SideBySide, Text
from engine.core.controls import Controls, Stepper
from engine.core.focus import Focus
from engine.core.formula import Step
from engine.core.messages import Message
from engine.core.pictures import Axis, Chart, Mark
from engine.core.values import Datum

MOST_BOUNDS = 20

_OUTCOMES = {KEPT: "kept", CUT: "cut", COLLAPSED: "cut", RAISED: "raised"}


def tree_before(fit: Fit, position: int) -> FlatTree:
    """The grown tree, with its numbering, after the decisions that come before one."""
    tree = fit.grown.copy()
    nodes, outcomes, raised = fit.decisions.take(slice(position))
    for at in np.flatnonzero(outcomes == RAISED).tolist():
        raise_children(tree, nodes[[at]], raised[[at]])
    # A leaf is never raised and never gets a split again, so the cuts can all come last.
    tree.split[nodes[(outcomes == CUT) | (outcomes == COLLAPSED)]] = LEAF
    return _recounted(fit, tree) if (outcomes == RAISED).any() else tree


def _recounted(fit: Fit, tree: FlatTree) -> FlatTree:
    pieces, target = root_pieces(fit.data, [fit.rows]), fit.data.target
    for nodes, level in pour(tree, tree.roots, fit.data.values, pieces, fit.policy.fractional):
        tree.summary[nodes] = target.summarise(level, len(nodes))
    return tree


def pruning_view(fit: Fit, focus: Focus) -> list[Block]:
    """Before and after, then one position for each decision."""
    count = len(fit.decisions.nodes)
    position = focus.position("at", count + 1)
    stepper = Controls([Stepper("at", Message("trees.pruning.stepper"), position, count + 1)])
    if not position:
        return [stepper, *_before_and_after(fit), *_alpha_search(fit)]
    tree = tree_before(fit, position - 1)
    node, outcome, raised = (int(each[position - 1]) for each in fit.decisions)
    lost = [] if outcome == KEPT else list(tree.children(node))
    states: dict[int, State] = {**dict.fromkeys(lost, "faded"), node: "lit"}
    if outcome == RAISED:
        states[raised] = "plain"
    picture = Drawing(fit, tree).picture(states, first=tree.path(node))
    verdict, *arithmetic = decision_working(fit, position - 1, tree)
    return [stepper, verdict, SideBySide([[picture], arithmetic])]


def _before_and_after(fit: Fit) -> list[Block]:
    gone = np.ones(len(fit.grown), dtype=bool)
    gone[fit.tree.origin] = False
    gone[np.isin(fit.grown.split, fit.tree.split[fit.tree.split != LEAF])] = False
    states: dict[int, State] = {
        node: "faded" if lost else "plain" for node, lost in enumerate(gone)
    }
    before = Drawing(fit, fit.grown).picture(
        states, Message("trees.pruning.before", count=len(fit.grown))
    )
    after = Drawing(fit, fit.tree).picture(
        None, Message("trees.pruning.after", count=len(fit.tree))
    )
    method = Message(f"trees.pruning.method.{fit.pruning.method}", rows=len(fit.held_out))
    return [Text(method), SideBySide([[before], [after]])]


def _alpha_search(fit: Fit) -> list[Block]:
    if fit.trials is None or len(fit.trials.alphas) < 2:
        return []
    alphas, errors = (each[fit.trials.alphas > 0] for each in fit.trials)
    shown = slice(None, None, len(alphas) // 1000 + 1)
    marks = [
        Mark("line", alphas[shown], errors[shown]),
        Mark("dot", alphas[shown], errors[shown], size=0.6),
    ]
    if fit.trials.best:
        marks.append(Mark("vertical", [fit.trials.best], faint=True))
    title, error = Message("trees.pruning.alpha_chart"), Message("trees.pruning.alpha_error")
    return [
        Text(Message("trees.pruning.alpha_chosen", alpha=fit.trials.best)),
        Chart(title, Axis("α", scale="log"), Axis(error), marks),
    ]


def decision_working(fit: Fit, position: int, tree: FlatTree | None = None) -> list[Block]:
    """The verdict, then the arithmetic."""
    tree = tree_before(fit, position) if tree is None else tree
    node, outcome = int(fit.decisions.nodes[position]), int(fit.decisions.outcomes[position])
    method = "collapse" if outcome == COLLAPSED else fit.pruning.method
    place = place_text(tree, node, fit.data.columns)
    verdict = Text(Message(f"trees.pruning.{_OUTCOMES[outcome]}", place=place), "result")
    alpha = fit.trials.best if fit.trials else Datum(fit.pruning.alpha or 0)
    rule = Message(f"trees.pruning.rule.{method}", margin=Datum(C45_MARGIN), alpha=alpha)
    if fit.leaves:
        return [verdict, *fit.leaves.comparison(tree, node), Text(rule, "note")]
    return [verdict, *_ARITHMETIC[method](_Choice(fit, tree, node)), Text(rule, "note")]


class _Choice:
    """A node as a leaf and as the subtree that it is."""

    def __init__(self, fit: Fit, tree: FlatTree, node: int) -> None:
        self.fit, self.tree, self.node, self.target = fit, tree, node, fit.data.target
        nodes = np.concatenate(tree.levels([node]))
        self.nodes, self.leaves = nodes, nodes[tree.split[nodes] == LEAF]
        errors = self.target.errors(tree.summary)
        self.rows, self.all_rows = self.target.sizes(tree.summary[[node, 0]]).tolist()
        count = len(self.leaves)
        self.sizes = {
            "as_leaf": steps.Size(float(errors[node])),
            "as_subtree": steps.Size(float(errors[self.leaves].sum()), count, len(nodes) - count),
        }

    def both(self, step: Callable[[Message, steps.Size, str], Step]) -> list[Step]:
        return [
            step(Message(f"trees.pruning.{id}", count=size.leaves), size, id)
            for id, size in self.sizes.items()
        ]

    def error_rates(self, rows: float) -> list[Step]:
        return self.both(
            lambda label, size, id: formulas.ERROR_RATE.step(
                label, id=id, errors=size.errors, rows=rows
            )
        )

    def optimistic(self) -> list[Block]:
        return [*self.error_rates(self.rows)]

    def pessimistic(self) -> list[Block]:
        rows, penalty = self.rows, self.fit.pruning.penalty
        return [
            *self.both(
                lambda label, size, id: steps.pessimistic_step(label, size, rows, penalty, id)
            )
        ]

    def description_length(self) -> list[Block]:
        data = self.all_rows, len(self.fit.data.columns), self.tree.summary.shape[1]
        return [*self.both(lambda label, size, id: steps.description_step(label, size, *data, id))]

    def cost_complexity(self) -> list[Block]:
        as_leaf, as_subtree = self.error_rates(self.all_rows)
        label = Message("trees.pruning.strength")
        strength = formulas.LINK_STRENGTH.step(
            label, as_leaf=as_leaf, as_subtree=as_subtree, leaves=len(self.leaves)
        )
        return [as_leaf, as_subtree, strength]

    def reduced_error(self) -> list[Block]:
        held_out = root_pieces(self.fit.data, [self.fit.held_out])
        reached, as_leaf, resting = held_out_losses(self.tree, self.fit.data, held_out)
        rows = float(reached[self.node])
        said = Text(Message("trees.pruning.validation_rows", count=rows))
        errors = {"as_leaf": as_leaf[self.node], "as_subtree": resting[self.nodes].sum()}
        self.sizes = {
            id: size._replace(errors=float(errors[id])) for id, size in self.sizes.items()
        }
        return [said, *self.error_rates(rows)] if rows else [said]

    def by_bound(self) -> list[Block]:
        tree, node = self.tree, np.array([self.node])
        blocks = self._expected("as_leaf", tree.summary[node])
        blocks += self._expected("as_subtree", tree.summary[self.leaves])
        heaviest = Families(tree, node).heaviest(self.target.sizes(tree.summary))
        if self.fit.pruning.subtree_raising and not tree.is_leaf(heaviest[0]):
            raised = tree.copy()
            raise_children(raised, node, heaviest)
            summary = _recounted(self.fit, raised).summary
            blocks += self._expected("as_branch", summary[raised.leaves_under(self.node)])
        return blocks

    def _expected(self, id: str, leaves: Floats) -> list[Block]:
        """The errors expected of some leaves, with their bounds folded away if they are several."""
        leaves, confidence = leaves[self.target.sizes(leaves) > 0], self.fit.pruning.confidence
        sizes, errors = self.target.sizes(leaves), self.target.errors(leaves)
        shown = zip(errors[:MOST_BOUNDS].tolist(), sizes.tolist(), strict=False)
        workings = [
            steps.bound_steps(*leaf, confidence, f"{id}_{position}")
            for position, leaf in enumerate(shown)
        ]
        others = (expected_errors(sizes, errors, confidence) / sizes)[MOST_BOUNDS:].tolist()
        label = Message(f"trees.pruning.{id}", count=len(leaves))
        total = formulas.EXPECTED_ERRORS.step(
            label, id=id, sizes=sizes, bounds=[*(each[-1] for each in workings), *others]
        )
        details: list[Block] = [step for working in workings for step in working]
        if id == "as_leaf":
            return [*details, total]
        return [total, Section(Message("trees.pruning.bounds"), lambda: details)]


_ARITHMETIC: dict[str, Callable[[_Choice], list[Block]]] = {
    "collapse": _Choice.optimistic,
    "optimistic": _Choice.optimistic,
    "pessimistic": _Choice.pessimistic,
    "mdl": _Choice.description_length,
    "cost_complexity": _Choice.cost_complexity,
    "reduced_error": _Choice.reduced_error,
    "c45": _Choice.by_bound,
}
