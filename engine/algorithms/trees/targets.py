"""What a node records about its rows' targets: class weights, or a mean and its squared error."""

import numpy as np

from engine.algorithms.trees.flat_tree import FlatTree
from engine.algorithms.trees.routing import Pieces
from engine.core.arrays import Array, Booleans, Floats, Integers, first_best
from engine.core.column import Column


class Target:
    """A `summary` is nodes × figures. An answer is a row of class shares, or of one number."""

    values: Array

    def summarise(self, pieces: Pieces, count: int, values: Array | None = None) -> Floats:
        """`values` are the pieces' targets, where those are at hand."""
        raise NotImplementedError

    def sizes(self, summary: Floats) -> Array:
        """Each node's weight."""
        raise NotImplementedError

    def errors(self, summary: Floats) -> Array:
        """The weight misclassified, or the squared error, if each node were a leaf."""
        raise NotImplementedError

    def is_pure(self, summary: Floats) -> Booleans:
        raise NotImplementedError

    def answers(self, summary: Floats) -> Array:
        raise NotImplementedError

    def guesses(self, answers: Floats) -> Array:
        """The class code, or the number, that each answer comes to."""
        raise NotImplementedError

    def losses(self, guesses: Array, rows: Integers) -> Array:
        """What it costs to give each row the guess beside it."""
        raise NotImplementedError

    def answers_of(self, tree: FlatTree) -> Array:
        """Each node's answer. An empty one takes its parent's."""
        answers = self.answers(tree.summary)
        is_empty = self.sizes(tree.summary) == 0
        (empty,) = is_empty.nonzero()
        if not len(empty):
            return answers
        source = tree.parent[empty]
        while is_empty[source].any():
            source = np.where(is_empty[source], tree.parent[source], source)
        answers[empty] = answers[source]
        return answers


class Classes(Target):
    def __init__(self, column: Column) -> None:
        self.count = len(column.labels)
        self._ones = np.ones(self.count)
        self.values = column.values.astype(np.min_scalar_type(self.count))

    def summarise(self, pieces: Pieces, count: int, values: Array | None = None) -> Floats:
        # Class by class in memory, since numpy sums over a short last axis slowly.
        values = self.values[pieces.rows] if values is None else values
        cells, size = values.astype(np.intp) * count + pieces.nodes, count * self.count
        if pieces.are_whole and len(cells):
            weights: Floats = np.bincount(cells, None, size) * pieces.weights[0]
        else:
            weights = np.bincount(cells, pieces.weights, size) * 1.0
        return weights.reshape(self.count, count).T

    def sizes(self, summary: Floats) -> Array:
        sizes: Array = summary.dot(self._ones)
        return sizes

    def errors(self, summary: Floats) -> Array:
        errors: Array = self.sizes(summary) - np.ascontiguousarray(summary.T).max(axis=0)
        return errors

    def is_pure(self, summary: Floats) -> Booleans:
        pure: Booleans = self.errors(summary) <= 1e-9 * self.sizes(summary)
        return pure

    def answers(self, summary: Floats) -> Array:
        sizes = self.sizes(summary)
        shares: Array = summary / (sizes + (sizes == 0))[:, None]
        return shares

    def guesses(self, answers: Floats) -> Array:
        return first_best(np.ascontiguousarray(answers.T), axis=0)

    def losses(self, guesses: Array, rows: Integers) -> Array:
        wrong: Array = guesses != self.values[rows]
        return wrong * 1.0


class Numbers(Target):
    def __init__(self, column: Column) -> None:
        self.values = column.values

    def summarise(self, pieces: Pieces, count: int, values: Array | None = None) -> Floats:
        rows, weights, nodes = pieces
        values = self.values[rows] if values is None else values
        sizes = np.bincount(nodes, weights, count)
        # Measured from one of the node's own values, equal values have no error at all.
        means = np.zeros(count)
        means[nodes] = values
        means += np.bincount(nodes, weights * (values - means[nodes]), count) / (
            sizes + (sizes == 0)
        )
        errors = np.bincount(nodes, weights * (values - means[nodes]) ** 2, count)
        return np.stack([sizes, means, errors]).T

    def sizes(self, summary: Floats) -> Array:
        return summary[..., 0]

    def errors(self, summary: Floats) -> Array:
        return summary[..., 2]

    def is_pure(self, summary: Floats) -> Booleans:
        pure: Booleans = self.errors(summary) == 0
        return pure

    def answers(self, summary: Floats) -> Array:
        return summary[:, 1:2].copy()

    def guesses(self, answers: Floats) -> Array:
        return answers[:, 0]

    def losses(self, guesses: Array, rows: Integers) -> Array:
        squares: Array = (guesses - self.values[rows]) ** 2
        return squares
