"""The solvers for long texts give exactly what SciPy's gives."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from samesense.methods.papers import assignment, edges, words
from samesense.methods.papers.assignment import best_matching
from samesense.methods.papers.edges import matching_sums

SEEDS = st.integers(0, 10**6)


def best_sum(table):
    return table[linear_sum_assignment(table, maximize=True)].sum()


@settings(max_examples=300)
@given(SEEDS, st.integers(1, 25), st.sampled_from([1, 3, 10_000]), st.sampled_from([0.1, 0.5, 1]))
def test_matching_distinct_items_is_exact(seed, kinds, steps, density):
    random = np.random.default_rng(seed)
    weights = np.round(random.integers(1, steps + 1, (kinds, kinds)) / steps, 4)
    weights *= random.random(weights.shape) < density
    a, b = (random.integers(0, kinds, random.integers(1, 60)).tolist() for _ in "ab")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(assignment, "LARGEST_TABLE", 0)
        found = best_matching(a, b, lambda rows, columns: iter([weights[np.ix_(rows, columns)]]))
    assert len({edge.a for edge in found}) == len({edge.b for edge in found}) == len(found)
    assert all(0 < edge.weight == pytest.approx(weights[a[edge.a], b[edge.b]]) for edge in found)
    assert sum(edge.weight for edge in found) == pytest.approx(best_sum(weights[np.ix_(a, b)]))


@given(SEEDS, st.integers(1, 5), st.integers(0, 2))
def test_many_inner_matchings_at_once_are_exact(seed, rows, more):
    tables = np.random.default_rng(seed).random((rows, rows + more, 250), np.float32)
    expected = [best_sum(tables[:, :, k]) for k in range(250)]
    assert matching_sums(tables) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    "method", ["bipartite-words", "bipartite-entities", "bipartite-context", "greedy"]
)
def test_working_in_blocks_changes_no_score(engine, monkeypatch, method):
    a = "John Doe sold two old cars in New York. The old cars cost $500. Dogs chase cars."
    b = "A red truck was bought by John for 500 dollars. Cats chase trucks in York. Cats sleep."
    measure = None if method == "greedy" else "combined"
    whole = engine.compare(a, b, method, measure).score
    monkeypatch.setattr(assignment, "LARGEST_TABLE", 0)
    monkeypatch.setattr(edges, "BLOCK_CELLS", 30)
    monkeypatch.setattr(words, "BLOCK_CELLS", 30)
    assert engine.compare(a, b, method, measure).score == pytest.approx(whole, abs=2e-4)
