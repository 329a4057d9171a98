"""Splits labelled rows into folds, so that cross-validation never tests on a text that it saw."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from samesense.core.messages import Message
from samesense.jobs.fit.cases import Case

Indexes = NDArray[np.intp]

FOLDS = 5
SEED = 2012
LARGEST_GROUP_SHARE = 0.6  # beside a larger group of rows, too few would be left to fit on


def split_into_folds(cases: Sequence[Case], are_answers: bool) -> tuple[Indexes, list[Message]]:
    """Each row's fold, and a note if related rows had to be split.

    Rows that share a text or a question, even by way of other rows, stay in one fold.
    """
    if are_answers:  # answers such as "yes" recur under any question, and tie no rows together
        groups = _groups([[case.question or case.b] for case in cases])
    else:
        groups = _groups([[case.a, case.b] for case in cases])
    if np.bincount(groups).max() <= LARGEST_GROUP_SHARE * len(cases):
        return _balanced_folds(groups), []
    identical_rows = _groups([[(case.a, case.b)] for case in cases])
    return _balanced_folds(identical_rows), [Message("rows_share_a_text")]


def _groups(keys: list[list[object]]) -> Indexes:
    """A group's number for each row, from its one or two keys. A shared key joins two groups."""
    numbers: dict[str, int] = {}

    def number(key: object) -> int:
        return numbers.setdefault(str(key).strip().casefold(), len(numbers))

    firsts, lasts = np.array([(number(own[0]), number(own[-1])) for own in keys]).T
    graph = coo_array((np.ones(len(keys)), (firsts, lasts)), shape=(len(numbers), len(numbers)))
    _, components = connected_components(graph, directed=False)
    return np.asarray(components[firsts])


def _balanced_folds(groups: Indexes) -> Indexes:
    """Gives each group, the largest first, to the fold that has the fewest rows."""
    sizes = np.bincount(groups)
    shuffled = np.random.default_rng(SEED).permutation(len(sizes))
    fold_of_group, fold_sizes = np.zeros(len(sizes), np.intp), np.zeros(FOLDS)
    for group in sorted(shuffled, key=lambda group: -sizes[group]):
        fold = fold_sizes.argmin()
        fold_of_group[group] = fold
        fold_sizes[fold] += sizes[group]
    return fold_of_group[groups]
