"""The papers' methods on the SemEval-2012 test set, against their published rows."""

import numpy as np
import pytest
from models.chunk_corpus.train import read

pytestmark = pytest.mark.accuracy

PUBLISHED = {  # ALL, Mean
    "chunk-corpus": (0.4976, 0.3215),
    "chunk-rule": (0.5306, 0.5069),
    "greedy": (0.4981, 0.5689),
    "bipartite-words": (0.6529, 0.6249),
    "bipartite-entities": (0.6651, 0.6366),
    "bipartite-context": (0.5045, 0.5905),
}
SET_SIZES = [750, 750, 459, 750, 399]  # in the order of the files' names


@pytest.fixture(scope="module")
def rows(engine, data):
    """Each method's ALL and Mean. In slices, so that methods share the cached analyses."""
    pairs = list(read(data / "sts2012" / "test"))
    assert len(pairs) == sum(SET_SIZES)
    scores = {method: [] for method in ("overlap", *PUBLISHED)}
    for first in range(0, len(pairs), 200):
        texts = [(a, b) for a, b, _ in pairs[first : first + 200]]
        for method, own in scores.items():
            own += [result.score for result in engine.compare_many(texts, method, links=False)]
    gold = [gold for _, _, gold in pairs]
    return {method: all_and_mean(np.array([own, gold])) for method, own in scores.items()}


def all_and_mean(table):
    each = [np.corrcoef(part)[0, 1] for part in np.hsplit(table, np.cumsum(SET_SIZES)[:-1])]
    return np.corrcoef(table)[0, 1], np.average(each, weights=SET_SIZES)


def test_the_baseline_is_reproduced(rows):
    assert rows["overlap"] == pytest.approx((0.3110, 0.4356), abs=0.001)


@pytest.mark.parametrize("method", PUBLISHED)
def test_the_published_row_is_reached(rows, method):
    (overall, mean), (published_overall, published_mean) = rows[method], PUBLISHED[method]
    assert overall >= published_overall - 0.04
    assert mean >= published_mean - 0.01
