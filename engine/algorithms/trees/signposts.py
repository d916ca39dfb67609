"""A short way down a tree, for rows that find exactly one branch at every split."""

import numpy as np

from engine.algorithms.trees.flat_tree import LEAF, FlatTree
from engine.algorithms.trees.splits import GROUPS, THRESHOLD, VALUES
from engine.core.arrays import Array, Floats, Integers
from engine.core.column import UNSEEN

_POST = np.dtype([("threshold", np.float64), ("start", np.int32), ("child", np.int32)])


def is_plain(tree: FlatTree, values: Floats) -> bool:
    """Whether every row finds exactly one branch at every split, with no search."""
    splits, own = tree.splits, tree.split[tree.split != LEAF]
    kinds, columns = splits.kind[own], splits.column[own]
    if np.count_nonzero(by_category := kinds != THRESHOLD):
        categories = np.bincount(columns[by_category]).nonzero()
        if (kinds >= GROUPS).any() or (values[categories] == UNSEEN).any():
            return False
    return not np.count_nonzero(np.isnan(values[np.bincount(columns).nonzero()]))


class Signposts:
    """All that a row reads at a node, as one element. A leaf leads to itself."""

    def __init__(self, tree: FlatTree, values: Floats) -> None:
        self.tree, self.values, self.width = tree, values.ravel(), values.shape[1]
        self.posts, self.has_codes = np.empty(len(tree), _POST), False
        self.update(np.arange(len(tree)))

    def update(self, nodes: Integers) -> None:
        """After the tree has changed at these nodes."""
        splits, inner = self.tree.splits, nodes[self.tree.split[nodes] != LEAF]
        threshold, start, child = (self.posts[name] for name in ("threshold", "start", "child"))
        threshold[nodes], start[nodes], child[nodes] = np.inf, 0, nodes
        if len(inner):
            own = self.tree.split[inner]
            threshold[inner], start[inner] = splits.threshold[own], splits.column[own] * self.width
            child[inner] = self.tree.first_child[inner]
            by_code = inner[splits.kind[own] == VALUES]
            threshold[by_code] = np.nan
            self.has_codes |= len(by_code) > 0

    def leaves(self, rows: Integers, nodes: Integers) -> Array:
        """The leaf of each row, from a given node.

        The rows that have arrived are set aside only now and then.
        """
        leaves, going, is_inner = nodes.copy(), np.arange(len(rows)), self.tree.split != LEAF
        while len(going) and len(self.values):
            for _ in range(2 if self.has_codes else 4):
                post = self.posts.take(nodes, mode="clip")
                value, threshold = self.values[post["start"] + rows], post["threshold"]
                branch = value > threshold
                if self.has_codes:
                    branch = np.where(np.isnan(threshold), value, branch)
                nodes = post["child"] + branch.astype(np.intp)
            leaves[going] = nodes
            (still,) = is_inner[nodes].nonzero()
            going, rows, nodes = going[still], rows[still], nodes[still]
        return leaves
