"""The guarantees that hold for every method."""

import math
import socket
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sharing import without_cache

from samesense import Engine
from samesense.core.options import MethodName
from samesense.core.result import Relation
from samesense.errors import UnavailableError
from samesense.methods.table import METHODS
from samesense.settings import Settings

WORDS = [
    "the",
    "a",
    "not",
    "never",
    "no",
    "all",
    "some",
    "must",
    "may",
    "if",
    "unless",
    "than",
    "before",
    "after",
    "and",
    "or",
    "from",
    "to",
    "by",
    ",",
    ".",
    "?",
    "-",
    "dog",
    "dogs",
    "bank",
    "paid",
    "pays",
    "owes",
    "cheaper",
    "larger",
    "lock",
    "unlock",
    "is",
    "was",
    "I",
    "you",
    "who",
    "Anna",
    "Lisbon",
    "UK",
    "5",
    "15",
    "mg",
    "$40",
    "3pm",
    "Monday",
    "v2.1",
    "n't",
    "then",
    "only",
    "without-a",
    "😍",
    "🤮",
    "naïve",
    "東京",
    "[SEP]",
    "zorvexq",
    "\n",
]
phrases = st.lists(st.sampled_from(WORDS), min_size=1, max_size=12).map(" ".join)
texts = phrases | st.text(max_size=30)
PAIRS = [
    ("The bus was late.", "The coach arrived behind schedule."),
    ("Tea is ready.", "The tea has been made."),
    ("Refunds take 5 days.", "A refund takes 15 days."),
    ("can i pay by card", "Do you accept card payments?"),
    ("The committee met in spring and talked at length about the garden. " * 17, "They met."),
    ("The landlord sued the builder.", "The builder was sued by the landlord."),
]


@pytest.fixture(scope="module", params=list(MethodName))
def method(request):
    return request.param


@pytest.fixture(scope="module")
def uncached(engine):
    return without_cache(engine)


def test_every_method_is_in_the_table():
    assert list(METHODS) == list(MethodName)


@given(a=texts, b=texts)
def test_scores_are_in_range_and_mirrored_and_spans_quote_the_texts(engine, method, a, b):
    result = engine.compare(a, b, method)
    assert math.isfinite(result.score) and 0 <= result.score <= 5
    assert 0 <= round(result.coverage.a, 4) <= 1 and 0 <= round(result.coverage.b, 4) <= 1
    assert (result.verdict is not None) == METHODS[method].gives_verdict
    assert type(result.sure) is (bool if METHODS[method].gives_verdict else type(None))
    if a != b:
        mirrored = engine.compare(b, a, method).mirrored()
        assert replace(mirrored, warnings=()) == replace(result, warnings=())
    for text, side in ((a, "a"), (b, "b")):
        spans = [span for link in result.links for span in getattr(link, side)]
        spans += [
            span
            for each in (*result.differences, *result.rewordings)
            if (span := getattr(each, side))
        ]
        assert all(text[span.start : span.end] == span.text != "" for span in spans)


@given(text=texts)
def test_a_text_against_itself_gives_five(engine, method, text):
    result = engine.compare(text, text, method)
    if any(warning.code == "text_is_blank" for warning in result.warnings):
        assert result.score == 0
    elif method is not MethodName.CHUNK_CORPUS:
        assert result.score == 5


@given(a=phrases, b=phrases)
def test_leaving_out_the_links_changes_nothing_else(engine, method, a, b):
    assert (
        engine.compare(a, b, method, links=False).to_dict()
        == engine.compare(a, b, method).to_dict()
    )


@given(a=phrases, b=phrases, task=st.sampled_from(["meaning", "duplicate"]))
def test_sure_does_not_depend_on_explain(engine, a, b, task):
    full, quick = (engine.compare(a, b, task=task, explain=explain) for explain in (True, False))
    assert (quick.same, quick.sure) == (full.same, full.sure)


def test_a_pair_gives_one_result_alone_in_a_batch_and_from_threads(uncached, method):
    def outline(result):
        return pytest.approx(result.score, abs=1e-3), result.verdict, result.differences

    alone = [outline(uncached.compare(a, b, method)) for a, b in PAIRS]
    others = [(f"{a} {b}"[:length], b) for a, b in PAIRS for length in (9, 20, 41, 90)]
    batched = uncached.compare_many(PAIRS[:3] + others + PAIRS[3:], method)
    with ThreadPoolExecutor(6) as pool:
        threaded = list(pool.map(lambda pair: uncached.compare(*pair, method), PAIRS))
    for results in (batched[:3] + batched[-3:], threaded):
        assert [(each.score, each.verdict, each.differences) for each in results] == alone


@pytest.mark.parametrize("blank", ["", "  \n\t", "\u200b\ufeff"])
def test_a_blank_text_gives_zero_with_a_warning(engine, method, blank):
    result = engine.compare("The shop opens at nine.", blank, method)
    assert (result.score, result.warnings) == (0, ("Text b is blank, so the score is 0.",))


def test_another_language_gets_a_warning(engine, method):
    result = engine.compare("Où est la gare, s'il vous plaît?", "Where is the station?", method)
    assert [warning[:33] for warning in result.warnings] == ["Text a does not look like English"]


@pytest.mark.parametrize(("x", "y"), [("😍", "🤮"), ("zorvexq", "zorvexk"), ("東", "西")])
def test_different_unknown_words_are_never_equal(engine, method, x, y):
    result = engine.compare(x, y, method)
    assert result.score < 5 and result.verdict != "equivalent"
    assert all(link.relation is not Relation.EQUIVALENT for link in result.links)


def test_the_last_word_of_a_long_text_counts(engine, method):
    opening = " ".join(f"Crate {number} holds apples." for number in range(120))
    a, b = (f"{opening} The guard is a {word}" for word in ("walrus", "zorvexq"))
    result = engine.compare(a, b, method)
    assert any(span.end == len(b) for link in result.links for span in link.b)
    if method is not MethodName.CHUNK_CORPUS:
        assert result.score < 5


def test_scoring_opens_no_connection(monkeypatch):
    def refuse(*_):
        raise AssertionError("the network was used")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    assert MethodName.HYBRID in Engine.load().warm_up()


@pytest.mark.parametrize("name", [name for name in MethodName if METHODS[name].needs])
def test_a_missing_model_names_the_command(tmp_path, name):
    with pytest.raises(UnavailableError, match="samesense download"):
        Engine.load(Settings(models=tmp_path)).compare("a bike", "a bicycle", name)
