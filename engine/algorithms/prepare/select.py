"""Only the columns that say most about the target are kept."""

from dataclasses import replace

import numpy as np

from engine.algorithms.prepare import relevance
from engine.algorithms.prepare.columns import classes_of, exchanged, target_of
from engine.algorithms.prepare.forward import forward_search, inner_folds
from engine.core import parameters, registry
from engine.core.arrays import from_largest
from engine.core.blocks import Block
from engine.core.column import Column, ItemSets
from engine.core.errors import InputError
from engine.core.focus import Focus
from engine.core.messages import Message
from engine.core.predictor import Predictor
from engine.core.preparation import Preparation
from engine.core.table import Table

MEASURES = ["information_gain", "gain_ratio", "chi_square"]
_FORWARD = {"strategy": ["forward"]}


class Select(Preparation, id="select"):
    """Keeps at most `k` features, chosen on the training rows. `selected_` names them, best first.

    >>> Select(k=1).fit({"noise": list("abab"), "signal": list("aabb")}, list("yynn")).selected_
    ['signal']
    """

    strategy: str = parameters.choice("information_gain", [*MEASURES, "tree", "forward"])
    k: int = parameters.integer(5, minimum=1)
    model: Predictor = registry.method(
        "naive_bayes", ["classification", "regression"], shown_when=_FORWARD
    )
    folds: int = parameters.integer(5, 2, 20, advanced=True, shown_when=_FORWARD)

    def learn(self, table: Table) -> None:
        target = target_of(table)
        if not table.usable(target).any():
            raise InputError(Message("core.errors.empty_target", name=target.name), "target")
        self.by_ = classes_of(table)
        self.candidates_ = relevance.candidates_of(table)
        if not self.candidates_:
            raise InputError(Message("select.no_candidates"))
        if self.strategy == "forward":
            self.kept_ = self._search_forward(table)
        elif self.strategy == "tree":
            self.kept_ = self._ask_a_tree(table)
        else:
            self.scores_ = np.array(list(relevance.scores(self.strategy, table, self.by_)))
            self.ranking_ = from_largest(self.scores_.round(9))
            self.kept_ = self.ranking_[: self.k].tolist()
        self.selected_ = [self.candidates_[position].name for position in self.kept_]

    def _for_model(self, model: Predictor, table: Table) -> Table:
        """The rows that a model can learn from, with a feature for each candidate, in order."""
        target = table.target_column
        if not (model.can("regression") and target.is_number):
            target = self.by_ if model.can("classification") else model.typed_target(table)
        columns = [column for column in table.features if column.kind != "text"]
        usable = table.with_columns([*columns, target]).expanded()
        return usable.take(table.usable(target))

    def _search_forward(self, table: Table) -> list[int]:
        usable = self._for_model(self.model, table)
        self.by_ = usable.target_column if usable.target_column.is_number else self.by_
        model, folds = (
            self.model.clone(seed=self.seed),
            inner_folds(usable, self.folds, self.generator()),
        )
        self.rounds_ = list(forward_search(model, usable, folds, self.k))
        return [each.winner for each in self.rounds_ if each.improves]

    def _ask_a_tree(self, table: Table) -> list[int]:
        """The columns that a C4.5 tree tests, ranked by the entropy that their tests remove."""
        tree = registry.create("c45")
        self.tree_ = tree.fit(self._for_model(tree, table))
        self.scores_ = self.tree_.feature_importances_
        self.ranking_ = from_largest(self.scores_.round(9))
        # A tree that is one leaf has no opinion, and a model needs something to learn from.
        tested = int((self.scores_ > 0).sum())
        return list(self.ranking_[: min(self.k, tested) or self.k].tolist())

    def apply(self, table: Table) -> Table:
        kept: dict[str, list[Column]] = {each.column.name: [] for each in self.candidates_}
        items: dict[str, list[str]] = {}
        for column, item in (self.candidates_[position] for position in sorted(self.kept_)):
            if item is None:
                kept[column.name] = [table[column.name]]
            else:
                items.setdefault(column.name, []).append(column.labels[item])
        for name, labels in items.items():
            kept[name] = [_with_items(table[name], labels)]
        return exchanged(table, kept)

    def working(self, focus: Focus) -> list[Block]:
        from engine.algorithms.prepare import select_working

        return select_working.working(self, focus)


def _with_items(column: Column, labels: list[str]) -> Column:
    """Item sets without the items that are not listed."""
    wanted, sets = set(labels), column.item_sets()
    is_kept = np.array([label in wanted for label in column.labels], bool)
    entries = is_kept[sets.codes]
    starts = np.r_[0, np.cumsum(entries)][sets.starts]
    store = ItemSets(starts, (np.cumsum(is_kept) - 1)[sets.codes[entries]], sets.amounts[entries])
    return replace(column, values=np.arange(len(column)), labels=tuple(labels), store=store)
