import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samesense.align import ChunkAligner
from samesense.align.words import is_punctuation
from samesense.core.result import Relation

WORDS = [
    *("the", "a", "dog", "dogs", "barks", "was", "chased", "by", "in", "not", "and", "'s", "big"),
    *("5", "-5", "$40", "mg", "3 March", "Lisbon", "must", "all", "zorblat", "café", "中文"),
    *("😀", "😡", ",", ".", "!", "(", ")", "-", "\n"),
]
texts = st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join)


@pytest.fixture(scope="module")
def aligner(engine):
    return ChunkAligner(engine.resources)


@pytest.fixture(scope="module")
def align(aligner, analyse):
    def run(text_a, text_b):
        a, b = analyse(text_a, aligner.needs), analyse(text_b, aligner.needs)
        return aligner.align(a, b, range(len(a.tokens)), range(len(b.tokens)))

    return run


def words(spans):
    return " + ".join(span.text for span in spans)


def holding(links, word):
    [link] = [link for link in links if word in words(link.a)]
    return link


def assert_partition(analysis, within, sides):
    spans = [span for side in sides for span in side]
    assert all(analysis.text[span.start : span.end] == span.text for span in spans)
    for token in analysis.tokens:
        count = sum(span.start <= token.start and token.end <= span.end for span in spans)
        if token.i not in within:
            assert count == 0
        elif not is_punctuation(token.text):
            assert count == 1


def test_links_carry_a_relation_and_a_score(align):
    links = align("A brown dog sleeps on the sofa.", "A dog sleeps on the couch at night.")
    assert [(words(link.a), words(link.b), link.relation, link.score) for link in links] == [
        ("A brown dog", "A dog", Relation.A_MORE_SPECIFIC, 4),
        ("sleeps", "sleeps", Relation.EQUIVALENT, 5),
        ("on the sofa", "on the couch", Relation.EQUIVALENT, 5),
        ("", "at night", Relation.UNMATCHED, 0),
    ]


@pytest.mark.parametrize(
    ("a", "b", "left", "right"),
    [
        ("A doctor examined the child.", "The kid was examined by a physician.", "child", "kid"),
        ("She bought a dozen eggs.", "She bought 12 eggs.", "dozen", "12"),
        ("We meet at 3 pm.", "We meet at 15:00.", "3 pm", "15:00"),
        ("Prices fell in the UK.", "Prices fell in the United Kingdom.", "UK", "United Kingdom"),
        ("THE TRAIN IS LATE", "the train is late", "TRAIN", "train"),
        ("The zorblat broke.", "We mended the zorblat.", "zorblat", "zorblat"),
    ],
)
def test_the_same_thing_in_other_words_is_equivalent(align, a, b, left, right):
    link = holding(align(a, b), left)
    assert right in words(link.b)
    assert (link.relation, link.score) == (Relation.EQUIVALENT, 5)


@pytest.mark.parametrize(
    ("frame", "left", "right"),
    [
        ("The {} is here.", "zorblat", "zorblax"),
        ("The {} is here.", "zorblat", "table"),
        ("I love it {}", "😀", "😡"),
        ("Refunds take {} days.", "5", "15"),
        ("Take 5 {} daily.", "mg", "g"),
        ("It draws 5 {}.", "mW", "MW"),
        ("It costs {}.", "$40", "€40"),
        ("It was {} degrees.", "-5", "5"),
        ("Take {} tablets.", "1-2", "1/2"),
        ("It is due on {} March.", "3", "4"),
        ("Where is order {}?", "58213", "58231"),
        ("Install {} now.", "v2.1", "v2.10"),
        ("You {} sign the form.", "must", "might"),
        ("{} users can log in.", "All", "Some"),
        ("We called {} yesterday.", "him", "her"),
    ],
)
def test_one_decisive_word_is_never_equivalent(align, frame, left, right):
    link = holding(align(frame.format(left), frame.format(right)), left)
    assert link.relation is not Relation.EQUIVALENT
    assert link.score < 5


@pytest.mark.parametrize(
    ("frame", "left", "right"),
    [
        ("The parcel {} insured.", "was", "wasn't"),
        ("We {} the firewall.", "enabled", "disabled"),
        ("He {} smokes.", "always", "never"),
        ("Take it {} meals.", "before", "after"),
        ("It costs at {} $40.", "least", "most"),
    ],
)
def test_denials_and_antonyms_are_opposite(align, frame, left, right):
    link = holding(align(frame.format(left), frame.format(right)), left)
    assert link.relation is Relation.OPPOSITE


def test_a_denied_antonym_is_no_opposite(align):
    link = holding(align("Smoking is not allowed.", "Smoking is forbidden."), "allowed")
    assert "forbidden" in words(link.b)
    assert link.relation is not Relation.OPPOSITE


def test_a_side_may_have_several_spans(align):
    links = align("The Leeds factory fire killed 13.", "In Leeds, 13 died in a factory fire.")
    assert words(holding(links, "fire").b) == "In Leeds + in a factory fire"


def test_exchanging_the_texts_mirrors_the_links(align):
    a, b = "Two young girls play in a large park.", "Children are playing in a park near a lake."
    assert {link.mirrored() for link in align(b, a)} == set(align(a, b))


def test_only_the_given_ranges_are_aligned(aligner, analyse):
    a = analyse("It rains. The dog barks.", aligner.needs)
    b = analyse("The dog barks. Cats sleep.", aligner.needs)
    links = aligner.align(a, b, range(3, 7), range(4))
    assert [(link.a[0].start, link.b[0].start) for link in links] == [(10, 0), (18, 8)]
    alone = aligner.align(a, b, range(0), range(4, 7))
    assert [(link.a, words(link.b), link.relation) for link in alone] == [
        ((), "Cats", Relation.UNMATCHED),
        ((), "sleep", Relation.UNMATCHED),
    ]


@given(texts, texts, st.integers(0, 3), st.integers(0, 20))
def test_every_word_in_the_ranges_is_in_one_link(aligner, analyse, text_a, text_b, first, stop):
    a, b = analyse(text_a, aligner.needs), analyse(text_b, aligner.needs)
    range_a, range_b = range(len(a.tokens))[first:], range(len(b.tokens))[:stop]
    links = aligner.align(a, b, range_a, range_b)
    assert_partition(a, range_a, [link.a for link in links])
    assert_partition(b, range_b, [link.b for link in links])
    for link in links:
        assert (link.relation is Relation.UNMATCHED) == (not (link.a and link.b))
        assert (link.relation is Relation.EQUIVALENT) == (link.score == 5)


@given(texts)
def test_a_text_is_equivalent_to_itself(align, text):
    assert all(link.a == link.b and link.score == 5 for link in align(text, text))


@pytest.mark.parametrize("alphabet", [string.ascii_lowercase, string.digits, "I😀&", "中文字"])
def test_a_sentence_of_300_tokens_is_aligned_whole(aligner, analyse, alphabet):
    generator = random.Random(0)
    a, b = (analyse(" ".join(generator.choices(alphabet, k=300)), aligner.needs) for _ in "ab")
    range_a, range_b = range(len(a.tokens)), range(len(b.tokens))
    links = aligner.align(a, b, range_a, range_b)
    assert_partition(a, range_a, [link.a for link in links])
    assert_partition(b, range_b, [link.b for link in links])


def test_a_long_list_keeps_its_identical_chunks_together(align):
    clauses = [f"she sent {number} boxes" for number in range(11, 36)]
    links = align(" and ".join(clauses), " and ".join(reversed(clauses)))
    for number in range(11, 36):
        link = holding(links, str(number))
        assert (words(link.b), link.score) == (words(link.a), 5)
