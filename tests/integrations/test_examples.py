"""The programs in examples/, run on the session's engine."""

import runpy
from pathlib import Path

import pytest

# That example is a file of tests, and importing them makes pytest run them here.
from examples.test_llm_answers import *  # noqa: F403

from samesense import Engine

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def loaded_engine(engine, monkeypatch):
    monkeypatch.setattr(Engine, "load", lambda: engine)


@pytest.fixture
def output_of(capsys):
    def run(name):
        runpy.run_path(str(EXAMPLES / name), run_name="__main__")
        return capsys.readouterr().out

    return run


def first_words(output):
    return [line.split()[0] for line in output.splitlines() if not line.startswith(" ")]


def test_the_cache_serves_a_rewording_but_not_a_changed_question(output_of):
    assert first_words(output_of("semantic_cache.py")) == ["miss", "hit", "miss", "miss", "miss"]


def test_short_answers_are_marked_with_reasons(output_of):
    output = output_of("mark_answers.py")
    assert first_words(output) == ["100%", "100%", "50%", "50%", "0%"]
    assert 'lacks "Plants release oxygen"' in output


def test_the_chat_cache_keeps_users_and_models_apart(output_of):
    assert first_words(output_of("chat_cache.py")) == ["miss", "hit", "miss", "miss", "miss"]
