"""A random forest over yes/no features, with all its trees grown a level at a time."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbpes.engine.arrays import Flags, Floats, Indices

_TREES = 150
_DEEPEST = 24


class _Level(NamedTuple):
    """By node. The children of a split are nodes `child` and `child + 1` of the next level."""

    feature: Indices
    child: Indices
    """-1 for a leaf."""
    shares: Floats
    """[node, class]."""


class Forest:
    """Features are [case, feature], and labels are shares as [class, case]."""

    def __init__(self, features: Flags, labels: Floats, rng: np.random.Generator) -> None:
        drawn = rng.integers(len(features), size=(_TREES, len(features)))
        self._levels = _grow(features, labels, drawn.ravel(), rng)
        self._shares = np.vstack([level.shares for level in self._levels]).T.copy()
        unseen = np.ones((len(features), _TREES))
        unseen[drawn, np.arange(_TREES)[:, None]] = 0
        self.guesses: Floats = (self._shares[:, self._leaves(features)] * unseen).sum(axis=2)
        """For each of its own cases, the votes of the trees that never saw it."""

    def scores(self, features: Flags) -> Floats:
        """[class, case]."""
        leaves = self._leaves(features)
        return np.array([each[leaves].mean(axis=1) for each in self._shares])

    def _leaves(self, features: Flags) -> Indices:
        """[case, tree], numbering the nodes level by level."""
        place = np.arange(len(features) * _TREES)
        case, node = np.divmod(place, _TREES)
        leaves, first = np.empty_like(place), 0
        for level in self._levels:
            leaves[place] = first + node
            first += len(level.child)
            going = np.flatnonzero(level.child[node] >= 0)
            place, case, node = place[going], case[going], node[going]
            node = level.child[node] + features.take(case * features.shape[1] + level.feature[node])
        return leaves.reshape(-1, _TREES)


def _grow(features: Flags, shares: Floats, case: Indices, rng: np.random.Generator) -> list[_Level]:
    count, width = features.shape
    classes, tries = len(shares), math.ceil(math.sqrt(width))
    node = np.repeat(np.arange(_TREES), count)
    label = (shares.cumsum(axis=0)[:-1, case] <= rng.random(len(case))).sum(axis=0)
    # A case that a tree has drawn several times is followed once, with a weight.
    keys, weight = np.unique((node * classes + label) * count + case, return_counts=True)
    cell, case = np.divmod(keys, count)
    levels: list[_Level] = []
    while len(case):
        node, nodes = cell // classes, cell[-1] // classes + 1
        sizes = np.bincount(cell, weight, nodes * classes).reshape(nodes, classes)
        tried = rng.integers(width, size=(nodes, tries))
        answers = features.take(case[:, None] * width + tried[node]) * weight[:, None]
        gains = _gains(answers, cell, sizes)
        feature = tried[np.arange(nodes), gains.argmax(axis=1)]
        splits = (gains.max(axis=1) > 1e-9) & (len(levels) < _DEEPEST)
        child = np.where(splits, 2 * splits.cumsum() - 2, -1)
        levels.append(_Level(feature, child, sizes / sizes.sum(axis=1, keepdims=True)))
        cell = (child[node] + features[case, feature[node]]) * classes + cell % classes
        going = np.flatnonzero(splits[node])
        going = going[cell[going].argsort(kind="stable")]
        cell, case, weight = cell[going], case[going], weight[going]
    return levels


def _gains(answers: Indices, cell: Indices, sizes: NDArray[Any]) -> Floats:
    """[node, try]: the fall in Gini impurity. A cell is a class in a node, and they are sorted."""
    starts = np.flatnonzero(np.diff(cell, prepend=-1))
    yes = np.add.reduceat(answers, starts).astype(float)
    whole = sizes.ravel()[cell[starts], None]
    nodes = np.flatnonzero(np.diff(cell[starts] // sizes.shape[1], prepend=-1))

    def purity(counts: Floats) -> Floats:
        squares: Floats = np.add.reduceat(counts**2, nodes)
        return squares / np.maximum(np.add.reduceat(counts, nodes), 1)

    return purity(yes) + purity(whole - yes) - purity(whole)
