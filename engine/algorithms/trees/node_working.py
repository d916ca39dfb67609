"""Why a node split as it did, or why it is a leaf."""

from functools import cached_property
from typing import Literal

import numpy as np

from engine.algorithms.trees import by_hand
from engine.algorithms.trees.by_hand import Structure
from engine.algorithms.trees.candidates import Candidates, summary_step, without_noise
from engine.algorithms.trees.fitting import Fit
from engine.algorithms.trees.flat_tree import FlatTree
from engine.algorithms.trees.path_working import answer_working
from engine.algorithms.trees.pruning import COLLAPSED, CUT, RAISED
from engine.algorithms.trees.wording import place_text, row_count, split_text
from engine.core.arrays import Integers
from engine.core.blocks import Block, Cell, Grid, Link, Section, Text, rows_grid
from engine.core.controls import Action
from engine.core.messages import Message
from engine.core.table import brief
from engine.core.values import Datum, Percent, Value

MOST_CANDIDATES = 50
MOST_ACTIONS = 30


class NodeView:
    """A node of the final tree, or of the grown one.

    `source` is the grown node where its split was chosen: pruning may have raised it since.
    """

    def __init__(self, fit: Fit, structure: Structure, tree: FlatTree, node: int) -> None:
        self.fit, self.structure, self.tree, self.node = fit, structure, tree, node
        self.inputs, self.target = fit.data.columns, fit.data.target
        self.link = {"node" if tree is fit.tree else "grown": node}
        self.place = self.source = int(tree.origin[node])
        if not tree.is_leaf(node):
            self.source = int(np.argmax(fit.grown.split == tree.split[node]))
        self.size = float(self.target.sizes(tree.summary[node]))
        self.grown_size = float(self.target.sizes(fit.grown.summary[self.source]))

    @cached_property
    def candidates(self) -> Candidates:
        return Candidates(self.fit, self.source)

    def heading(self) -> Text:
        place = place_text(self.tree, self.node, self.inputs)
        return Text(Message("trees.node.heading", place=place, count=row_count(self.size)))

    def working(self, chart: list[Block]) -> list[Block]:
        if self.tree.is_leaf(self.node):
            blocks = [self.heading(), *self._leaf()]
        else:
            blocks = [self.heading(), *self.choice(), *chart, *self._pruning_links()]
        if self.size:
            blocks.append(Section(Message("trees.node.rows"), self._rows))
        return [*blocks, *self._by_hand()]

    def choice(self) -> list[Block]:
        """The node's impurity, and every candidate ranked."""
        summary, blocks = self.fit.grown.summary[self.source], self._moved()
        blocks.append(summary_step(self.fit, summary, Message("trees.this_node")))
        contest, policy = self.candidates.contest, self.fit.policy
        if not len(contest.gain):
            return blocks
        _, winners = contest.winners(policy.tolerance)
        chosen = self.chosen_column()
        order = np.lexsort((-contest.gain[:, 0].round(9), -contest.score[:, 0].round(9)))
        order = np.concatenate([winners, order[~np.isin(order, winners)]])
        if chosen is not None:
            kind = "forced" if self.candidates.forced else self._score_name()
            if kind == "gain_ratio" and contest.ratio.max() > contest.score.max():
                kind = "among_good"
            verdict = Message(f"trees.node.chosen.{kind}", name=self.inputs[chosen].name)
            blocks.append(Text(verdict, "result", self.column_link(chosen)))
        return [*blocks, self._ranking(order, chosen), *self._remarks(order)]

    def column_link(self, column: int) -> Link:
        return {**self.link, "column": column}

    def chosen_column(self) -> int | None:
        grown = self.fit.grown
        return (
            None
            if grown.is_leaf(self.source)
            else int(grown.splits.column[grown.split[self.source]])
        )

    def _score_name(self) -> str:
        return "gain_ratio" if self.fit.policy.criterion == "gain_ratio" else "gain"

    def _moved(self) -> list[Block]:
        if abs(self.grown_size - self.size) < 1e-9:
            return []
        return [Text(Message("trees.node.moved", count=row_count(self.grown_size)), "note")]

    def _ranking(self, order: Integers, chosen: int | None) -> Grid:
        candidates, contest = self.candidates, self.candidates.contest
        has_ratio, rows = self._score_name() == "gain_ratio", []
        shown = order[:MOST_CANDIDATES].tolist()
        gains = without_noise(contest.gain[:, 0], candidates.gain_unit).tolist()
        scores = without_noise(contest.ratio[:, 0]).tolist() if has_ratio else gains
        longest = max([0, *scores]) or 1
        for line in shown:
            column, splits = int(contest.columns[line, 0]), candidates.offer(line)
            link = self.column_link(column)
            if splits is None:
                rows.append([Cell(self.inputs[column].name, link), *[Cell("–")] * (1 + has_ratio)])
                continue
            name = split_text(candidates.conditions(splits), self.inputs)
            score, gain = scores[line], [Cell(gains[line], link)] * has_ratio
            bar = max(score / longest, 0) if contest.score[line, 0] > -np.inf else None
            rows.append([Cell(name, link), *gain, Cell(score, link, column == chosen, bar=bar)])
        keys = ["split", "gain", *["gain_ratio"] * has_ratio]
        return Grid(
            [Message(f"trees.{key}") for key in keys],
            rows,
            Message("trees.node.drawn" if candidates.search.draws else "trees.node.candidates"),
            [at for at, line in enumerate(shown) if contest.columns[line, 0] == chosen],
            omitted=len(order) - len(shown),
        )

    def _remarks(self, order: Integers) -> list[Block]:
        contest, policy = self.candidates.contest, self.fit.policy
        gain, score = contest.gain[:, 0], contest.score[:, 0]

        def names(lines: Integers) -> list[Value]:
            return list(brief([self.inputs[each].name for each in contest.columns[lines, 0]]))

        remarks = []
        tied = np.flatnonzero((score > -np.inf) & (score >= score.max() - policy.tolerance))
        if len(tied) > 1 and not self.candidates.forced:
            key = "trees.node.tie_drawn" if self.candidates.search.draws else "trees.node.tie"
            remarks.append(Message(key, names=names(tied)))
        passed_over = order[(gain[order] >= policy.least_gain) & (score[order] == -np.inf)]
        if len(passed_over) and contest.average_gain is not None:
            average = float(contest.average_gain[0])
            key = "trees.node.below_average" if average < np.inf else "trees.node.no_average"
            remarks.append(Message(key, average=average, names=names(passed_over)))
        if (gain == -np.inf).any():
            remarks.append(Message("trees.node.no_split", count=policy.min_leaf))
        return [Text(remark, "note") for remark in remarks]

    def _leaf(self) -> list[Block]:
        reason, was_searched = self._reason()
        answer = answer_working(self.fit, self.tree, self.node)
        blocks = [answer[0], reason, *answer[1:]]
        if was_searched:
            blocks.append(Section(Message("trees.node.unused"), self.choice))
        return blocks

    def _reason(self) -> tuple[Text, bool]:
        """Why the node is a leaf, and whether it has any split to show."""
        fit, policy = self.fit, self.fit.policy
        if not fit.grown.is_leaf(self.source):
            decision = self._decisions(CUT, COLLAPSED)[-1]
            return Text(Message("trees.leaf.pruned"), focus={"decision": decision}), True
        if not self.grown_size:
            return Text(Message("trees.leaf.was_empty" if self.size else "trees.leaf.empty")), False
        candidates = self.candidates
        grower, level = candidates.grower, candidates.level
        stops = grower.stops(level.summary, level.roots, level.depth)
        reason = next((name for name, applies in stops.items() if applies[0]), None)
        if candidates.forced and candidates.forced.column is None:
            reason = "forced"
        elif reason == "pure":
            reason = "pure" if abs(self.grown_size - self.size) < 1e-9 else "was_pure"
        elif reason is None and grower.is_alike(level, 0)[0]:
            reason = "identical"
        elif reason is None and grower.is_alike(level)[0]:
            reason = "alike"
        elif reason is None:
            reason = "low_gain" if (candidates.contest.gain > -np.inf).any() else "no_split"
            reason = "no_gain" if reason == "low_gain" and not policy.min_gain else reason
        message = Message(
            f"trees.leaf.{reason}",
            depth=level.depth,
            rows=self.grown_size,
            least=max(policy.min_split, 2 * policy.min_leaf),
            count=policy.min_leaf,
            gain=Datum(policy.min_gain),
            spread=Percent(policy.min_spread),
            deviation=Percent(policy.min_deviation),
        )
        return Text(message), reason not in ("pure", "was_pure", "identical")

    def _decisions(self, *outcomes: int) -> list[int]:
        nodes, made, _ = self.fit.decisions
        wanted = np.isin(made, outcomes) if outcomes else True
        positions: list[int] = np.flatnonzero((nodes == self.place) & wanted).tolist()
        return positions

    def _pruning_links(self) -> list[Block]:
        raised = self._decisions(RAISED) if self.tree is self.fit.tree else []
        links = [("raised", each) for each in raised[-1:]]
        tones: dict[str, Literal["note", "hint"]] = {"raised": "note", "tested": "hint"}
        links += [("tested", each) for each in self._decisions()[-1:]]
        return [
            Text(Message(f"trees.node.{key}"), tones[key], {"decision": at}) for key, at in links
        ]

    def _rows(self) -> list[Block]:
        pieces = self.fit.pieces_in(self.tree, self.node)
        rows = self.fit.table.take(pieces.rows).with_weights(pieces.weights)
        return [rows_grid(rows, link=lambda position: {"row": int(pieces.rows[position])})]

    def choosing(self, column: int | None, threshold: float | str | None = None) -> Structure:
        """The `structure` parameter with this node decided by hand."""
        name = None if column is None else self.inputs[column].name
        return by_hand.with_choice(
            self.structure, self.tree, self.node, self.inputs, name, threshold
        )

    def split_action(self, column: int) -> Action:
        label = Message("trees.hand.split", name=self.inputs[column].name)
        return Action(label, {"structure": self.choosing(column)})

    def _by_hand(self) -> list[Block]:
        def actions() -> list[Block]:
            rows = self.fit.pieces_in(self.tree, self.node).rows
            values = self.fit.data.values[:, rows]
            varied = np.fmax.reduce(values, axis=1) > np.fmin.reduce(values, axis=1)
            offered: list[Block] = [Text(Message("trees.hand.help"), "hint")]
            offered += map(self.split_action, np.flatnonzero(varied)[:MOST_ACTIONS].tolist())
            if not self.tree.is_leaf(self.node):
                offered.append(
                    Action(Message("trees.hand.leaf"), {"structure": self.choosing(None)})
                )
            return offered

        blocks: list[Block] = [Section(Message("trees.hand.title"), actions)] if self.size else []
        path = self.tree.branches_to(self.node)
        if path in self.fit.policy.forced:
            released = by_hand.released(self.structure, path)
            blocks.append(Action(Message("trees.hand.release"), {"structure": released}))
        return blocks
