import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(*arguments):
    done = subprocess.run(
        [sys.executable, *arguments], cwd=EXAMPLES, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def first_words(output):
    return [line.split()[0] for line in output.splitlines() if not line.startswith(" ")]


def test_the_cache_serves_a_rewording_but_not_a_changed_question():
    assert first_words(run("semantic_cache.py")) == ["miss", "hit", "miss", "miss", "miss"]


def test_the_llm_checks_pass_under_pytest():
    assert "5 passed" in run("-m", "pytest", "-p", "no:cacheprovider", "test_llm_answers.py")


def test_short_answers_are_marked_with_reasons():
    output = run("mark_answers.py")
    assert first_words(output) == ["100%", "100%", "50%", "50%", "0%"]
    assert 'lacks "Plants release oxygen"' in output
