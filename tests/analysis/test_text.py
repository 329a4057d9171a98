import pytest
from hypothesis import given
from hypothesis import strategies as st

from samesense.analysis.english import is_foreign
from samesense.analysis.folding import fold
from samesense.analysis.sentences import LONGEST_SENTENCE, split_sentences
from samesense.core.text import Need


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("wasn’t “here”", 'wasn\'t "here"'),
        ("Café, cafe\u0301, Straße", "Cafe, cafe, Strasse"),
        ("1½ cups, 10², −3", "1 1/2 cups, 10^2, -3"),
        ("ﬁne ＡＢ\u00a0\t x\r\n\r\ny", "fine AB x\ny"),
        ("co\u00adop €5 😍 東京 हिंदी", "coop €5 😍 東京 हिंदी"),
    ],
)
def test_folding(text, folded):
    assert fold(text).text == folded


@given(st.text())
@pytest.mark.slow
def test_folded_offsets_run_forward_through_the_original(text):
    folded = fold(text)
    starts, ends = folded.starts, folded.ends
    assert len(folded.text) == len(starts) == len(ends)
    assert list(starts) == sorted(starts)
    assert all(0 <= start < end <= len(text) for start, end in zip(starts, ends, strict=True))


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Okoro met J. Smith of the U.S. Senate at 3 p.m. on Friday."],
        ["It costs $4.50.", "Is that all?", "Yes!"],
        ["We ship to the U.K.", "The fee is small."],
        ["no refund yet.", "can you check"],
        ['"Why?" she asked.', "See No. 5."],
        ["1. Open the lid", "2. Pour the water"],
    ],
)
def test_sentences(sentences):
    text = ("\n" if sentences[0][0] == "1" else " ").join(sentences)
    assert [text[start:end] for start, end in split_sentences(text)] == sentences


@given(st.lists(st.sampled_from(["word ", "x" * 350, ". ", "\n", "Mr. ", ", ", "?"]), max_size=30))
def test_sentences_are_bounded_and_lose_nothing(parts):
    text = "".join(parts)
    sentences = [text[start:end] for start, end in split_sentences(text)]
    assert all(0 < len(sentence) <= LONGEST_SENTENCE for sentence in sentences)
    assert "".join("".join(sentences).split()) == "".join(text.split())


def test_tokens_point_into_the_original_text(analyse):
    text = "😍 Zoë didn’t  visit São Paulo.\nShe stayed."
    analysis = analyse(text, Need.PARSE | Need.ENTITIES)
    words = [text[token.start : token.end] for token in analysis.tokens]
    assert words == ["😍", "Zoë", "did", "n’t", "visit", "São", "Paulo", ".", "She", "stayed", "."]
    last = analysis.tokens[-2]
    assert (last.lemma, last.tag, last.dep, last.sentence) == ("stay", "VBD", "ROOT", 1)
    assert "São Paulo" in [analysis.span(e.first, e.stop).text for e in analysis.entities]


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("¿Dónde está mi pedido?", True),
        ("Der Zug ist heute nicht pünktlich.", True),
        ("Где мой заказ?", True),
        ("注文はどこですか", True),
        ("Los Angeles to La Paz flights", False),
        ("A café au lait and a crème brûlée for the table", False),
        ("ZORVEXQ 😍", False),
    ],
)
def test_other_languages(text, foreign):
    assert is_foreign(text) is foreign


def test_thousands_of_short_sentences_are_bundled():
    text = " ".join(f"{number}!" for number in range(3000))
    sentences = [text[start:end] for start, end in split_sentences(text)]
    assert len(sentences) < 300 and " ".join(sentences) == text
