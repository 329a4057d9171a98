import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from samesense.cli.commands import app
from samesense.cli.comparison_view import render
from samesense.core.result import Comparison, Difference, Kind, Link, Relation, Verdict
from samesense.core.text import Span

A, B = "Refunds take 5 days.", "A refund takes 15 days."


@pytest.fixture(autouse=True)
def plain_terminal(monkeypatch):
    for variable in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("TERM", "xterm")


@pytest.fixture
def compare(engine, monkeypatch):
    monkeypatch.setattr("samesense.cli.running.load_engine", lambda: engine)
    return lambda *arguments: CliRunner().invoke(
        app, ["compare", *arguments], catch_exceptions=False
    )


def conflict(a, b, in_a, in_b):
    left, right = (
        Span(text.index(part), text.index(part) + len(part), part)
        for text, part in ((a, in_a), (b, in_b))
    )
    links = (
        Link((left,), (right,), Relation.SIMILAR, 3.0),
        Link((left,), (), Relation.UNMATCHED, 0.0),
    )
    differences = (Difference(Kind.NUMBER, left, right),)
    return Comparison(3.0, Verdict.CONFLICT, differences=differences, links=links, method="hybrid")


def test_json_is_the_answer_of_the_routes(compare, server):
    for route, options in (("/similarity", []), ("/align", ["--align"])):
        answer = server.client.post(route, json={"a": A, "b": B}).json()
        assert json.loads(compare(A, B, "--json", *options).stdout) == answer


def test_the_method_and_its_option_reach_the_engine(compare):
    result = compare(A, B, "-m", "bipartite-words", "--word-similarity", "wordnet", "--json")
    signature = json.loads(result.stdout)["signature"]
    assert "method:bipartite-words|word_similarity:wordnet" in signature


def test_the_default_view_explains_a_conflict(compare):
    shown = compare(A, B).stdout
    assert re.search(r"Verdict +conflict", shown)
    assert re.search(r"number +5 days in a, 15 days in b", shown)
    assert "Alignment" in shown
    assert "Breakdown" not in shown
    assert "Breakdown" in compare(A, B, "--align").stdout


def test_the_view_says_whether_it_is_sure(compare):
    assert re.search(r"Same +no \(probability 0.00\), sure", compare(A, B).stdout)
    doubtful = compare("It is a big house.", "The house is fairly roomy.").stdout
    assert re.search(r"Same +\w+ \(probability [\d.]+\), not sure", doubtful)
    shown = compare(A, B, "-m", "overlap").stdout
    assert "Score" in shown and "sure" not in shown


def test_a_blank_text_shows_its_warning(compare):
    shown = compare("", B, "--align").stdout
    assert re.search(r"Score +0\.00", shown)
    assert "Text a is blank" in shown


def test_a_text_may_start_with_a_dash(compare):
    assert "a  -5 degrees" in compare("-m", "overlap", "--", "-5 degrees", "5 degrees").stdout


def test_the_layout():
    assert render(A, B, conflict(A, B, "5 days", "15 days")).splitlines() == [
        "Score    3.00 of 5 (hybrid)",
        "Verdict  conflict: the same statement with a decisive part changed",
        "",
        "a  Refunds take 5 days.",
        "b  A refund takes 15 days.",
        "",
        "Differences",
        "  number  5 days in a, 15 days in b",
        "",
        "Alignment",
        "  a       b        relation   score",
        "  5 days  15 days  similar    3.0",
        "  5 days           unmatched",
    ]


def test_colour_marks_the_difference_after_emoji_and_escapes(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    a = "🙂\x1b[2J\r\n take 5 days."
    shown = render(a, B, conflict(a, B, "5 days", "15 days"))
    assert "🙂\\x1b[2J  take \x1b[1;4;31m5 days\x1b[0m." in shown


@pytest.mark.parametrize("text", ["[red]x[/red]", "[/oops]", ":smile:", r"\[a]", "[link=x]y"])
def test_markup_stays_text(text):
    assert render(text, "x", conflict(text, "x", text, "x")).count(text) == 4


def test_a_long_word_is_folded_not_cut():
    word = "§" * 500
    comparison = Comparison(0.0, links=(Link((Span(0, 500, word),), (), Relation.UNMATCHED, 0),))
    assert render(word, "x", comparison).count("§") == 1000


@given(st.text(st.one_of(st.characters(max_codepoint=0xA0), st.characters()), min_size=1))
def test_no_text_can_act_on_the_terminal(text):
    shown = render(text, text, conflict(text, text, text, text))
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e]", shown)
