"""The worked examples of Glinos (2012), and our readings where the paper is silent."""

import pytest

from samesense.core.options import WordSimilarity
from samesense.core.result import Relation
from samesense.core.text import ChunkType
from samesense.methods.papers.chunk_corpus import classifier_inputs
from samesense.methods.papers.chunk_rule import ChunkRule
from samesense.methods.papers.levels import ChunkContent, ChunkRole, TermChunk, WordNetTerm

BOEING = (
    "Boeing said the final agreement is expected to be signed during the next few weeks.",
    'The Korean Air deal is expected to be finalized "in the next several weeks," '
    "Boeing spokesman Bob Saling said.",
)
MICRON = (
    "Micron's numbers also marked the first quarterly profit in three years "
    "for the DRAM manufacturer.",
    "Micron has declared its first quarterly profit in three years.",
)


@pytest.mark.parametrize(
    ("a", "b", "score"),
    [
        (*BOEING, 3.3333),
        ("Sarah bought the book.", "Sarah read the book.", 1.6667),
        ("Sarah bought the book.", "Sarah bought the fish.", 3.3333),
        ("uncooked pizza", "pizza", 4),
        ("Two men are playing chess.", "Three men are playing chess.", 3),
        ("Tunisia", "Tunisia", 5),
        ("Two men are playing chess.", "2 men are playing chess.", 5),  # compared by value
        ("Two men are playing chess.", "The men are playing chess.", 4),  # one-sided: a qualifier
        ("The man is playing chess.", "The men are playing chess.", 5),  # no plural mismatch
        ("a big car", "a large automobile", 5),
        ("a big dog", "a big house", 4),  # the heads need partners too
        ("He is.", "He is.", 5),
        ("The door is locked.", "The door is not locked.", 5),  # the paper ignores negation
    ],
)
def test_rule_scores(engine, a, b, score):
    assert engine.compare(a, b, "chunk-rule").score == score


def test_table_3(linked, terms):
    assert {pair: link.score for pair, link in linked(*BOEING, "chunk-rule").items()} == {
        ("the final agreement", "The Korean Air deal"): pytest.approx(10 / 3),
        ("is expected to be signed", "is expected to be finalized"): 5,
        ("during the next few weeks", "in the next several weeks"): 5,
        ("Boeing", "Boeing spokesman"): 5,
        ("said", "said"): 5,
    }
    assert terms(*BOEING, "chunk-rule") == {
        "predicate_sum": 6,
        "predicate_comparisons": 2,
        "argument_sum": 8,
        "argument_comparisons": 4,
        "combined": pytest.approx(10 / 3),
        "cap": 4,  # triggered, but not binding
    }


def test_table_3_on_chunks_built_by_hand(engine):
    def chunk(words, kind=ChunkType.NP):
        role = ChunkRole.PREDICATE if kind is ChunkType.VP else ChunkRole.ARGUMENT
        pos = "v" if kind is ChunkType.VP else "n"
        senses = [tuple(engine.resources.wordnet.senses(word, pos)) for word in words.split()]
        own = [
            WordNetTerm((word,), each, each)
            for word, each in zip(words.split(), senses, strict=True)
        ]
        return TermChunk(kind, 0, 1, ChunkContent(role, own[-1], tuple(own), frozenset()))

    longer = [
        *map(chunk, ["korean air deal", "next several week", "boeing spokesman", "bob saling"])
    ]
    longer += [chunk("expect finalize", ChunkType.VP), chunk("say", ChunkType.VP)]
    shorter = [*map(chunk, ["boeing", "final agreement", "next week"])]
    shorter += [chunk("say", ChunkType.VP), chunk("expect sign", ChunkType.VP)]
    scored = ChunkRule(engine.resources, WordSimilarity.VECTORS).score(longer, shorter)
    assert [pair.level for pair in scored.pairs] == [3, 3, 2, 3, 3]
    assert scored.score == pytest.approx(10 / 3)


@pytest.mark.parametrize(
    ("a", "b", "relation"),
    [
        ("a sofa", "a couch", Relation.EQUIVALENT),
        ("the geese", "the goose", Relation.EQUIVALENT),
        ("the decision", "They decided.", Relation.EQUIVALENT),  # a lexical variant
        ("a poodle", "an animal", Relation.A_MORE_SPECIFIC),
        ("an animal", "a poodle", Relation.B_MORE_SPECIFIC),
        ("Lisbon", "a city", Relation.A_MORE_SPECIFIC),  # an instance
        ("a poodle", "a violin", Relation.RELATED),
    ],
)
def test_each_matching_level_gives_its_relation(linked, a, b, relation):
    assert [link.relation for link in linked(a, b, "chunk-rule").values()] == [relation]


def test_without_predicate_comparisons_the_argument_score_stands_alone(terms):
    found = terms("The president visited Tunisia.", "Tunisia", "chunk-rule")
    assert found["predicate_comparisons"] == 0
    assert found["combined"] == pytest.approx(5 * found["argument_sum"] / 6)
    assert found["combined"] >= 2.5


def test_without_argument_comparisons_the_predicate_score_is_scaled(terms):
    found = terms("was bought", "was read", "chunk-rule")
    assert found["argument_comparisons"] == 0
    assert found["combined"] == pytest.approx(5 / 3)


def test_among_equal_matches_one_without_a_cap_is_taken(engine):
    a, b = "Two cars hit three cars.", "Three automobiles hit two automobiles."
    assert engine.compare(a, b, "chunk-rule").score == 5


def test_the_introductions_paraphrase(engine):
    """The paper gives no score. The synonym is found as a verb, but not in the noun "limits"."""
    verb, noun = engine.compare_many(
        [
            ("to restrict or confine", "to limit"),
            ("restrict or confine", "place limits on (extent or access)"),
        ],
        "chunk-rule",
    )
    assert (verb.score, noun.score) == (5, 0)


def test_with_no_comparison_of_either_kind_the_score_is_0(engine):
    assert engine.compare("was bought", "Tunisia", "chunk-rule").score == 0


def test_figure_1(engine, terms):
    links = engine.compare(*MICRON, "chunk-corpus").links
    assert [(link.a[0].text, link.b[0].text if link.b else None) for link in links] == [
        ("Micron's numbers", "Micron"),
        ("marked", "has declared"),
        ("the first quarterly profit", "its first quarterly profit"),
        ("in three years", "in three years"),
        ("also", None),
        ("for the DRAM manufacturer", None),
    ]
    features = list(terms(*MICRON, "chunk-corpus").values())[:11]
    assert features[:2] == [6, 4]
    assert features[3:] == [6, 3, 1, 2, 2, 1, 2, 1]


def test_the_corpus_alignment_never_turns_back(linked):
    links = linked("In Paris the big man ate a pie.", "A man ate in Paris.", "chunk-corpus")
    assert list(links) == [("the big man", "A man"), ("ate", "ate")]


def test_the_classifier_gets_table_2_with_its_conjunctions():
    inputs = classifier_inputs(range(20, 31))
    assert {f"{number}={20 + number}" for number in range(11)} < inputs.keys()
    assert [name for name in inputs if "," in name] == [
        "2=22,5=25,8=28",
        "3=23,6=26,9=29",
        "4=24,7=27,10=30",
        "0=20,5=25,6=26,7=27",
        "1=21,8=28,9=29,10=30",
    ]


@pytest.mark.parametrize(("repeats", "gap"), [(1, 1.5), (40, 0.2)])
def test_the_classifier_tells_like_from_unlike_at_any_length(engine, repeats, gap):
    text, other = "A man is playing a guitar. " * repeats, "The cat sleeps in a box. " * repeats
    like, unlike = engine.compare_many([(text, text), (text, other)], "chunk-corpus")
    assert like.score > unlike.score + gap
