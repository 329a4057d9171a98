"""Each method's score follows from its breakdown by the formula in docs/papers.md."""

import math

import pytest
from hypothesis import example, given
from hypothesis import strategies as st


def chunk_rule(terms):
    shares = [
        terms[f"{role}_sum"] / (3 * terms[f"{role}_comparisons"])
        for role in ("predicate", "argument")
        if terms[f"{role}_comparisons"]
    ]
    return min(5 * math.prod(shares) if shares else 0, terms["cap"])


def bipartite(terms):
    return 5 * terms["matching_sum"] / max(terms["tokens_a"], terms["tokens_b"])


FORMULAS = {
    "chunk-rule": chunk_rule,
    "chunk-corpus": lambda terms: sum(k * terms[f"probability_{k}"] for k in range(6)),
    "bipartite-words": bipartite,
    "bipartite-entities": bipartite,
    "bipartite-context": bipartite,
    "greedy": lambda terms: 5 * (0.8 * terms["semantic"] + 0.2 * terms["word_order"]),
    "overlap": lambda t: 5 * t["shared_tokens"] / math.sqrt(t["tokens_a"] * t["tokens_b"]),
}
SETUPS = [
    (method, measure)
    for method in FORMULAS
    for measure in (["vectors", "wordnet", "combined"] if "bipartite" in method else [None])
]
PHRASES = [
    *("The old dog", "a puppy", "John Doe", "John", "she", "two men", "3 men", "xqzt", "🙂", "🙁"),
    *("bought", "is reading", "didn't sell", "in New York", "for $56", "on 3 March", "very fast"),
    *("and", "the", "of", ".", ",", "?!", "%", "'s", "-"),
]
TEXTS = st.lists(st.sampled_from(PHRASES), min_size=1, max_size=8).map(" ".join)

every_setup = pytest.mark.parametrize(("method", "measure"), SETUPS)


@every_setup
@given(a=TEXTS, b=TEXTS)
@example(a="?!", b="?!")
@example(a="?!", b="a dog")
@example(a="of the", b="of the dog")
def test_the_breakdown_gives_the_score(engine, method, measure, a, b):
    result = engine.compare(a, b, method, measure)
    terms = {term["name"]: term["value"] for term in result.to_dict(alignment=True)["breakdown"]}
    expected = 5 * terms["same_string"] if "same_string" in terms else FORMULAS[method](terms)
    assert result.score == pytest.approx(expected, abs=1e-4)
    if "matching_sum" in terms:
        assert sum(link.score for link in result.links) == pytest.approx(5 * terms["matching_sum"])


@every_setup
@given(text=TEXTS)
def test_a_text_matches_all_of_itself(engine, method, measure, text):
    result = engine.compare(text, text, method, measure)
    assert (result.coverage.a, result.coverage.b) == pytest.approx((1, 1))
    assert {link.relation for link in result.links} == {"equivalent"}
    assert result.score == 5 or method == "chunk-corpus"


@every_setup
@pytest.mark.parametrize(("a", "b"), [("xqzt", "blorf"), ("🙂", "🙁"), ("?", "!"), ("猫", "犬")])
def test_different_unknown_words_are_never_equivalent(engine, method, measure, a, b):
    result = engine.compare(a, b, method, measure)
    assert "equivalent" not in {link.relation for link in result.links}
    assert result.score < 4


@every_setup
def test_the_last_word_of_a_long_text_counts(engine, method, measure):
    opening = "The old dog chased two cars down a road. " * 250
    same, changed = engine.compare_many(
        [(opening + "I like tea", opening + ending) for ending in ("I like tea", "I like xqzt")],
        method,
        measure,
    )
    assert changed.coverage.a < same.coverage.a
    assert changed.score != same.score
