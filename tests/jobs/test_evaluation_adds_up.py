"""An evaluation counts the right rows, on the right scale, under the rule that it recommends."""

import io
from pathlib import Path
from random import Random

import pytest

from samesense.core.result import Comparison
from samesense.files.source import Source
from samesense.jobs.evaluate.grading import grade
from samesense.tables.gold import from_rows
from samesense.tables.labelled_files import read_labelled
from samesense.tables.options import LabelOptions

CASES = Path(__file__).parent.parent / "cases/files"
SENTENCES = "The sun is hot.,The sun is very warm."


def labelled(text):
    return read_labelled(Source(io.BytesIO(text.encode())), LabelOptions()).gold


@pytest.mark.parametrize("seed", range(5))
def test_the_mistakes_are_those_of_the_recommended_threshold(seed):
    random = Random(seed)
    labels = [index % 2 == 0 for index in range(80)]
    probabilities = [round(random.uniform(0.1, 0.3) + 0.15 * label, 4) for label in labels]
    results = [Comparison(2, same=False, sure=False, probability=each) for each in probabilities]
    gold = from_rows(("a", "b", label, None) for label in labels)
    answer = grade(gold, results, "", worst=80).answer
    binary = answer["binary"]
    [rule] = [each for each in binary["rules"] if each["name"] == binary["recommended"]]
    assert binary["counted_rule"] == rule["name"] != "same"
    wrong = {
        f"pairs[{index}]"
        for index, label in enumerate(labels)
        if (probabilities[index] >= rule["threshold"]) != label
    }
    assert {pair["place"] for pair in answer["worst"]} == wrong
    assert rule["wrongly_passed"] + rule["wrongly_failed"] == len(wrong) > 0


@pytest.mark.parametrize(
    ("name", "marks", "scale"),
    [
        ("Mark (out of 4)", "0 2 4", [0, 4]),
        ("Rating (1-5)", "1 3 5", [1, 5]),
        ("Mark", "0/20 10/20 20/20", [0, 20]),
        ("Mark", "0/2 5/10 4/4", [0, 5]),
        ("Mark", "0 2.5 5", [0, 5]),
    ],
)
def test_distances_are_on_the_marks_own_scale(name, marks, scale):
    gold = labelled(f"a,b,{name}\n" + "".join(f"{SENTENCES},{mark}\n" for mark in marks.split()))
    answer = grade(gold, [Comparison(score) for score in (0, 2.5, 5)], "").answer
    assert (answer["scale"], answer["mean_absolute_error"]) == (scale, 0)


@pytest.mark.parametrize(
    ("header", "row", "last", "skipped"),
    [
        ("Pupil,a,b,Mark", f"P,{SENTENCES},3", "Average,-,-,2.85", 1),
        ("a,b,Mark", f"{SENTENCES},3/5", "Total,all pupils,114/200", 1),
        ("a,b,Mark", "Paris,paris,3/5", "TOTAL:,all pupils,114/200", 1),
        ("a,b,Mark", f"{SENTENCES},3", "Total,of all,40\nClass average,of all,3.3", 2),
        ("a,b,Mark", "car,automobile,4", "total,sum,4.5", 0),
        ("Level,a,b,Mark", "Average,Paris,in Paris,4", "Average,Rome,in Rome,2", 0),
        ("Level,a,b,Mark", f"Easy,{SENTENCES},4", f"Average,{SENTENCES},2", 0),
    ],
)
def test_a_last_row_of_totals_is_no_pair(header, row, last, skipped):
    gold = labelled("\n".join([header, *[row] * 6, last]))
    assert (gold.skipped, len(gold.pairs)) == (skipped, 6 if skipped else 7)


@pytest.mark.parametrize(
    ("top", "below", "is_header"),
    [
        ("Duplicate", "yes no", True),
        ("Correct", "pass fail", True),
        ("Match", "0 0", True),
        ("duplicate", "different duplicate", False),
        ("same", "different different", False),
        ("yes", "no no", False),
    ],
)
def test_a_labels_word_above_labels_of_other_words_is_a_header(top, below, is_header):
    rows = [f"{SENTENCES},{label}" for label in below.split()]
    gold = labelled("\n".join([f"Ticket,Earlier ticket,{top}", *rows]))
    assert len(gold.pairs) == (2 if is_header else 3)


def test_a_header_named_duplicate_is_not_scored():
    assert len(labelled((CASES / "header-named-duplicate.csv").read_text()).pairs) == 4
