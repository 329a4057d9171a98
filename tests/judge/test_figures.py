"""Floors under the figures in docs/accuracy.md."""

import json
from pathlib import Path

import numpy as np
import pytest
from models.judge import caches, claims, figures, public

from samesense.jobs.evaluate.grading import grade
from samesense.judge.policy import is_rewording
from samesense.tables.labelled_files import read_labelled
from samesense.tables.options import LabelOptions

CASES = Path(__file__).parent.parent / "cases"


def graded(engine, path, method="hybrid", **options):
    gold = read_labelled([path], LabelOptions()).gold
    return grade(gold, engine.compare_many(gold.texts, method, links=False, **options), "").answer


def cases(name, text):
    """Each case, named by that field. One that says why it is `hard` is expected to fail."""
    found = []
    for case in map(json.loads, (CASES / f"{name}.jsonl").read_text("utf-8").splitlines()):
        marks = [pytest.mark.xfail(reason=case["hard"], strict=True)] if "hard" in case else []
        found.append(pytest.param(case, id=case[text][:40], marks=marks))
    return found


@pytest.mark.parametrize("name", ["held-out", "contrast"])
def test_model_labelled_verdicts(engine, method, name):
    found = graded(engine, CASES / f"{name}.jsonl", method)["verdicts"]
    assert found["balanced_accuracy"] >= 0.958
    assert found["false_equivalent"] <= 0.029
    assert found["first_kind"] >= 0.895
    assert min(found["recall"].values()) >= 0.89
    assert found["equivalent_called_conflict"] <= 0.03
    assert found["related_or_more_called_conflict"] <= 0.02


@pytest.mark.parametrize("case", cases("wrong-pairs", "b"))
def test_a_pair_that_was_once_judged_wrongly(engine, case):
    assert engine.compare(case["a"], case["b"], task=case["task"]).same == case["same"]


@pytest.mark.parametrize("case", cases("wrong-answers", "answer"))
def test_an_answer_that_was_once_judged_wrongly(engine, case):
    check = engine.check(case["answer"], case["references"], case["question"])
    assert check.passed == case["correct"]


@pytest.mark.parametrize(
    ("path", "floors"),
    [
        ("stsb/sts-test.csv", {"spearman": 0.88}),
        ("sts2012/test", {"pearson": 0.88, "weighted_mean": 0.75}),
    ],
)
@pytest.mark.accuracy
def test_scores_agree_with_people(engine, data, path, floors):
    found = graded(engine, data / path, explain=False)
    assert {name: found[name] for name in floors if found[name] < floors[name]} == {}


@pytest.mark.parametrize(("name", "floor"), [("quora", 0.78), ("mrpc", 0.67)])
@pytest.mark.accuracy
def test_duplicates_agree_with_people(engine, data, name, floor):
    rows = public.rows(data / f"duplicates/{name}.dev.jsonl")[:500]
    results = engine.compare_many([(r["a"], r["b"]) for r in rows], task="duplicate", explain=False)
    passed = np.array([result.same for result in results])
    assert figures.balanced(passed, np.array([row["same"] for row in rows])) >= floor


@pytest.mark.accuracy
def test_checks_agree_with_people(engine, data):
    rows = public.rows(data / "answers/evouna-nq.dev.jsonl")[:500]
    checks = engine.check_each((r["answer"], r["references"], r["question"]) for r in rows)
    passed = np.array([check.passed for check in checks])
    assert figures.balanced(passed, np.array([row["correct"] for row in rows])) >= 0.88


@pytest.mark.parametrize(("name", "floor"), [("qags", 0.66), ("wice", 0.66)])
@pytest.mark.accuracy
def test_support_agrees_with_people(engine, data, name, floor):
    rows = [r for r in claims.public_claims(data, f"{name}.dev") if len(r.sources[0]) < 6_000][:300]
    checks = engine.check_each((r.claim, None, r.question, None, r.sources) for r in rows)
    passed = np.array([check.passed for check in checks])
    assert figures.balanced(passed, np.array([row.supported for row in rows])) >= floor


@pytest.mark.accuracy
def test_revisions_agree_with_people(engine, data):
    *texts, same = zip(*figures.labelled_pairs(data / "edits/argrewrite.dev.jsonl"), strict=True)
    results = engine.compare_many(zip(*texts, strict=True), explain=False)
    assert figures.balanced(np.array([each.same for each in results]), np.array(same)) >= 0.745


@pytest.mark.accuracy
def test_a_change_of_content_is_seldom_taken_for_a_rewording(engine, data):
    rows = public.rows(data / "edits/argrewrite.dev.jsonl")
    results = engine.compare_many([(row["a"], row["b"]) for row in rows], explain=False)
    reworded = np.array([is_rewording(result) for result in results])
    same = np.array([row["same"] for row in rows])
    assert reworded[~same].mean() <= 0.03 and reworded[same].mean() >= 0.25


@pytest.mark.accuracy
def test_a_cache_serves_few_answers_of_another_intent(engine, data):
    cache = caches.load(data, "hint3-sofmattress.dev")
    served = [
        caches.is_right(query, found.match.data)
        for query, found in zip(cache.asked, caches.look_up(engine, cache), strict=True)
        if found
    ]
    assert np.mean(served) >= 0.9 and len(served) >= 0.08 * len(cache.asked)
