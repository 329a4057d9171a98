"""Floors under the figures in docs/hybrid.md."""

import json
import subprocess
from pathlib import Path

import pytest
from server import SAMESENSE

CASES = Path(__file__).parent.parent / "cases"
FLOORS = {  # balanced accuracy, false equivalents, recall of each verdict
    "hybrid": (0.87, 0.05, 0.7),
    "hybrid-nli": (0.93, 0.03, 0.8),
}


def evaluate(path, method):
    command = [SAMESENSE, "evaluate", path, "--method", method, "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def test_contrast_cases(method):
    balanced_accuracy, false_equivalent, recall = FLOORS[method]
    figures = evaluate(CASES / "contrast.jsonl", method)["verdicts"]
    assert figures["balanced_accuracy"] >= balanced_accuracy
    assert figures["false_equivalent"] <= false_equivalent
    assert min(figures["recall"].values()) >= recall
    assert figures["first_kind"] >= 0.85
    assert figures["related_or_more_called_conflict"] <= 0.1
    assert figures["equivalent_called_conflict"] <= 0.05


@pytest.mark.parametrize(
    ("path", "floors"),
    [
        ("stsb/sts-test.csv", {"spearman": 0.85}),
        ("sts2012/test", {"pearson": 0.825, "weighted_mean": 0.74}),
    ],
)
def test_graded_sets(data, path, floors):
    figures = evaluate(data / path, "hybrid")
    assert all(figures[name] >= floor for name, floor in floors.items()), figures
