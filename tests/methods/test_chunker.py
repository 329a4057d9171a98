import pytest
from hypothesis import given
from hypothesis import strategies as st
from models.chunker.train import chunk_f1, read

from samesense.analysis.chunks import find_phrases, phrases
from samesense.core.text import Need


def shown(analysis, chunks):
    return " ".join(f"[{c.type} {analysis.span(c.first, c.stop).text}]" for c in chunks)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Micron's numbers also marked the first quarterly profit in three years "
            "for the DRAM manufacturer.",
            "[NP Micron's numbers] [ADVP also] [VP marked] [NP the first quarterly profit] "
            "[PP in three years] [PP for the DRAM manufacturer]",
        ),
        (
            'The Korean Air deal is expected to be finalized "in the next several weeks," '
            "Boeing spokesman Bob Saling said.",
            "[NP The Korean Air deal] [VP is expected to be finalized] "
            "[PP in the next several weeks] [NP Boeing spokesman] [NP Bob Saling] [VP said]",
        ),
        (
            "A well-known man picks up a dog and jumps out of the car.",
            "[NP A well-known man] [VP picks up] [NP a dog] [VP jumps] [PP out of the car]",
        ),
        ("The soup is very hot.", "[NP The soup] [VP is] [ADJP very hot]"),
    ],
)
def test_chunks_are_merged_as_in_the_figures(analyse, text, expected):
    analysis = analyse(text, Need.CHUNKS)
    assert shown(analysis, analysis.chunks) == expected


def test_unmerged_chunks_follow_conll(engine, analyse):
    analysis = analyse("Micron's numbers rose in three years.", Need.TAGS)
    assert shown(analysis, find_phrases(analysis.tokens, engine.resources)) == (
        "[NP Micron] [NP 's numbers] [VP rose] [PP in] [NP three years]"
    )


def test_a_prepositional_phrase_is_headed_by_its_noun(analyse):
    analysis = analyse("She has lived in the old house.", Need.CHUNKS)
    assert [analysis.tokens[c.head].text for c in analysis.chunks] == ["She", "lived", "house"]


def test_an_inside_label_that_continues_nothing_begins_a_chunk():
    labels = ["I-NP", "I-NP", "B-NP", "I-VP", "O", "I-VP"]
    assert list(phrases(labels)) == [("NP", 0, 2), ("NP", 2, 3), ("VP", 3, 4), ("VP", 5, 6)]


WORDS = ["the", "dog", "'s", "Bob", "ran", "to", "go", "up", "in", "big", ".", "\n", ",", "🙂", "5"]


@given(st.lists(st.sampled_from(WORDS), max_size=25))
def test_chunks_are_ordered_and_stay_within_a_sentence(analyse, words):
    analysis = analyse(" ".join(words), Need.CHUNKS)
    covered = 0
    for chunk in analysis.chunks:
        assert covered <= chunk.first <= chunk.head < chunk.stop
        assert analysis.tokens[chunk.first].sentence == analysis.tokens[chunk.stop - 1].sentence
        covered = chunk.stop


@pytest.mark.accuracy
def test_f1_on_conll_2000(engine, data):
    sentences = read(data / "conll2000" / "test.txt")
    assert chunk_f1(sentences, engine.resources, engine.resources.chunker) >= 94
