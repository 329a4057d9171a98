import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samesense.align.measure import measure
from samesense.align.wa_files import (
    AlignedPair,
    Alignment,
    format_wa,
    read_chunks,
    read_wa,
)
from samesense.errors import InvalidInputError


def pair(*alignments, a="a café shuts .", b="the bar closes ."):
    links = tuple(Alignment(*each) for each in alignments)
    return AlignedPair("1", tuple(a.split()), tuple(b.split()), links)


PAIR = pair(((0, 1), (0, 1), "SIMI", 3), ((2,), (2,), "EQUI_POL", 5), ((3,), (), "NOALI", 0))
WA = format_wa([PAIR])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "gold.wa"


def test_the_written_form_is_the_tasks():
    assert "1 2 <==> 1 2 // SIMI // 3 // a café <==> the bar \n" in WA
    assert "4 <==> 0 // NOALI // NIL // . <==> -not aligned- \n" in WA
    assert "<source>\n1 a : \n2 café : \n" in WA


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_files_read_alike_however_saved(path, encoding, newline):
    path.write_bytes(WA.replace("\n", newline).encode(encoding))
    assert read_wa(path) == [PAIR]


tokens = st.lists(
    st.sampled_from(["//", "<==>", "</sentence>", "<alignment>", "0", "😀"]), min_size=1
)


@given(tokens, tokens)
def test_tokens_that_look_like_markup_stay_text(tmp_path_factory, a, b):
    path = tmp_path_factory.mktemp("wa") / "out.wa"
    written = [pair((tuple(range(len(a))), (0,), "REL", 2.5), a=" ".join(a), b=" ".join(b))]
    path.write_text(format_wa(written), encoding="utf-8")
    assert read_wa(path) == written


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("a,b\n", "line 1: expected <sentence"),
        (WA.replace("</sentence>", ""), "line 1: this pair has no </sentence>"),
        (WA.replace("</sentence>", "") + WA, "line 24: expected </sentence>"),
        (WA + WA, "line 24: the id 1 is taken"),
        (WA.replace("// the bar closes .\n", ""), "needs its two sentences"),
        (WA.replace("3 <==> 3", "3 <==> 9"), "line 18: there is no token 9"),
        (WA.replace("3 <==> 3", "3 => 3"), "line 18: write an alignment as"),
        (WA.replace("SIMI", "SAME"), "line 17: unknown type SAME"),
        (WA.replace("// 5 //", "// 7 //"), "line 18: the score is 7"),
    ],
)
def test_a_malformed_file_is_refused_with_its_line(path, text, message):
    path.write_text(text, encoding="utf-8")
    with pytest.raises(InvalidInputError, match=re.escape(message)):
        read_wa(path)


def test_gold_chunks_are_read_from_beside_the_file(path):
    with pytest.raises(InvalidInputError, match="leave out --gold-chunks"):
        read_chunks(path, [PAIR])
    path.with_name("gold.sent1.chunk.txt").write_text("[ a café ] [shuts] .\n", encoding="utf-8")
    second = path.with_name("gold.sent2.chunk.txt")
    second.write_text("[ the bar closes ] [ . ]\n")
    assert read_chunks(path, [PAIR]) == [([(0, 1), (2,), (3,)], [(0, 1, 2), (3,)])]
    second.write_text("[ the bar ]\n")
    with pytest.raises(InvalidInputError, match="line 1: 2 tokens"):
        read_chunks(path, [PAIR])


def test_brackets_in_a_sentence_are_not_taken_for_chunk_marks(path):
    path.with_name("gold.sent1.chunk.txt").write_text("[ x[0] ] [ [ sic ] ]\n")
    path.with_name("gold.sent2.chunk.txt").write_text("[ y ]\n")
    [(chunks, _)] = read_chunks(path, [pair(a="x[0] [ sic ]", b="y")])
    assert chunks == [(0,), (1, 2, 3)]


def test_the_four_measures_on_a_worked_example():
    # Gold: four links of 1/2 and one of 1. System: two of 1/2 and one of 1, all of them in gold.
    system = pair(((1,), (0, 1), "SIMI", 4), ((2,), (2,), "EQUI", 5))
    found = measure([PAIR], [system])
    assert found["alignment"] == pytest.approx((1, 2 / 3, 0.8))
    assert found["type"][:2] == pytest.approx((1.5 / 2, 1.5 / 3))
    assert found["score"][:2] == pytest.approx((1.8 / 2, 1.8 / 3))
    assert found["type_score"][:2] == pytest.approx((1.3 / 2, 1.3 / 3))


def test_punctuation_is_ignored_and_a_repeated_link_keeps_its_last_label():
    gold = pair(((2,), (2,), "EQUI", 5))
    system = pair(((2,), (2,), "REL", 1), ((2, 3), (2, 3), "EQUI", 5))
    assert all(each == (1, 1, 1) for each in measure([gold], [system]).values())


def test_no_links_give_zero():
    assert all(each == (0, 0, 0) for each in measure([PAIR], [pair()]).values())
