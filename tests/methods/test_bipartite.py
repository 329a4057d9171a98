"""The worked examples of the matching paper, and our readings where it is silent."""

import numpy as np
import pytest

from samesense.core.result import Relation
from samesense.methods.papers.lin import Lesk, Lin


@pytest.mark.parametrize(
    ("a", "b", "value"),
    [
        ("26th November", "November 26", "XXXX-11-26"),
        ("13 percent", "13%", "%13.0"),
        ("56 dollars", "$56", "$56.0"),
        ("56$", "$56", "$56.0"),
        ("3 pm", "15:00", "T15:00"),
    ],
)
@pytest.mark.parametrize("method", ["bipartite-entities", "bipartite-context"])
def test_figure_2(engine, method, a, b, value):
    result = engine.compare(a, b, method)
    [link] = result.links
    assert (result.score, link.a[0].value, link.b[0].value) == (5, value, value)


@pytest.mark.parametrize("method", ["bipartite-words", "bipartite-entities", "greedy"])
def test_different_numbers_have_no_edge(linked, method):
    assert linked("fifty", "sixty", method) == {}


def test_a_partial_name_matches_the_whole_from_system_2_on(engine):
    pair = "John Doe arrived.", "John arrived."
    assert engine.compare(*pair, "bipartite-words").score == pytest.approx(10 / 3, abs=1e-4)
    assert engine.compare(*pair, "bipartite-entities").score == 5


def test_the_smaller_length_lets_a_city_match_a_newspaper(linked):
    links = linked("I like New York.", "I like the New York Times.", "bipartite-entities")
    assert links["New York", "New York Times"].score == 5


@pytest.mark.parametrize("group", ["passenger plane", "easy job", "10 years"])
def test_a_modified_noun_is_one_token_in_system_3(linked, group):
    text = f"They wanted the {group}."
    assert (group, group) in linked(text, text, "bipartite-context")


def test_the_divided_supreme_court_differs_only_in_context(linked):
    links = linked(
        "A divided Supreme Court ruled.", "The Supreme Court ruled.", "bipartite-context"
    )
    jaccard = len({"supreme", "court", "rule"}) / len({"divide", "supreme", "court", "rule"})
    link = links["divided Supreme Court", "Supreme Court"]
    assert link.score == pytest.approx(5 * (0.8 * 1 + 0.2 * jaccard))


def test_passenger_plane_follows_the_formula_and_not_the_papers_claim(linked):
    pair = "The passenger plane landed.", "The Cuban plane landed."
    modifiers = linked(*pair, "bipartite-words").get(("passenger", "Cuban"))
    lexical = (1 + (modifiers.score / 5 if modifiers else 0)) / 2
    link = linked(*pair, "bipartite-context")["passenger plane", "Cuban plane"]
    assert link.score == pytest.approx(5 * (0.8 * lexical + 0.2 * 2 / 4), abs=1e-3)


def test_dependencies_are_collapsed(linked):
    links = linked("The cat slept on the mat.", "The cat slept.", "bipartite-context")
    assert links["slept", "slept"].score == pytest.approx(5 * (0.8 + 0.2 * 1 / 2))
    links = linked("Cats and dogs slept.", "Dogs slept.", "bipartite-context")
    assert links["dogs", "Dogs"].score == pytest.approx(5 * (0.8 + 0.2 * 1 / 2))


def test_bicycle_and_bike_meet_in_wordnet(linked):
    pair = "A man is riding a bicycle.", "A man is riding a bike."
    for measure in ("wordnet", "combined"):  # only just: Lesk takes the bike for a motorcycle
        assert linked(*pair, "bipartite-words", measure)["bicycle", "bike"].score > 2.5


@pytest.mark.parametrize(("a", "b"), [("spying", "espionage"), ("Microsoft", "Linux")])
def test_vectors_link_across_parts_of_speech_and_names(linked, a, b):
    assert linked(a, b, "bipartite-words")[a, b].relation is Relation.SIMILAR


@pytest.mark.parametrize(
    ("synonyms", "neighbours"),
    [
        (("bike", "bicycle"), ("cat", "dog")),
        (("car", "automobile"), ("horse", "cow")),
        (("sofa", "couch"), ("apple", "banana")),
    ],
)
def test_vectors_put_synonyms_above_mere_neighbours(engine, synonyms, neighbours):
    same, near = engine.compare_many([synonyms, neighbours], "bipartite-words")
    assert 5 > same.score > near.score + 1


def test_a_word_that_the_encoder_lacks_still_has_a_vector(engine):
    assert not engine.resources.encoder.words_alone([("ukulele", "ukulele")]).any()
    assert 0 < engine.compare("ukulele", "guitar", "bipartite-words").score <= 3.5


def test_adjectives_have_no_lin_value(engine):
    scores = {
        measure: engine.compare("very huge", "very enormous", "bipartite-words", measure).score
        for measure in ("vectors", "wordnet", "combined")
    }
    assert scores["combined"] == scores["vectors"] > scores["wordnet"] == 0


def test_lin_values(engine):
    wordnet = engine.resources.wordnet
    laptop, computer, entity = (wordnet.senses(w, "n")[0] for w in ("laptop", "computer", "entity"))
    table = Lin(wordnet, [computer, laptop, entity, None]).table([laptop, entity])
    assert table == pytest.approx(np.array([[0.749, 1, 0, 0], [0, 0, 0, 0]]), abs=1e-3)


@pytest.mark.parametrize(
    ("word", "context", "sense"),
    [
        ("bank", set(), "bank.n.01"),
        ("bank", {"cash", "check", "mortgage"}, "depository_financial_institution.n.01"),
        ("bike", {"bike", "man", "ride"}, "motorcycle.n.01"),
        ("bike", {"pedal"}, "bicycle.n.01"),  # the gloss has "pedals"
    ],
)
def test_simplified_lesk(engine, word, context, sense):
    wordnet = engine.resources.wordnet
    assert wordnet.sense(Lesk(wordnet).choose(word, "n", context)).name == sense


def test_stop_words_go_and_duplicates_stay(terms):
    assert terms("The dog and the dog.", "A dog.", "bipartite-words") == {
        "matching_sum": 1,
        "tokens_a": 2,
        "tokens_b": 1,
    }


def test_pronouns_and_negation_stay(terms):
    assert terms("She didn't go.", "go", "bipartite-words")["tokens_a"] == 3


def test_greedy_reuses_a_word_and_matching_does_not(linked):
    pair = "puppies and kittens", "dogs"
    assert len(linked(*pair, "bipartite-words")) == 1
    assert {("puppies", "dogs"), ("kittens", "dogs")} <= linked(*pair, "greedy").keys()


def test_greedy_word_order(terms):
    found = terms("dogs chase cats", "cats chase dogs", "greedy")
    assert found == pytest.approx({"semantic": 1, "word_order": 1 - (8 / 48) ** 0.5})


def test_a_vector_has_length_1_and_a_lookup_stores_nothing(engine):
    vectors, strings = engine.resources.vectors, engine.resources.language.nlp.vocab.strings
    before = len(strings)
    assert np.linalg.norm(vectors.table[vectors.row("bicycle")]) == pytest.approx(1)
    assert vectors.row("xqztblorf") is None
    assert len(strings) == before
