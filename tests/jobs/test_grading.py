import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from samesense import Comparison, SameSenseError, Verdict
from samesense.core.result import Difference, Kind
from samesense.core.text import Span
from samesense.jobs.evaluate import statistics
from samesense.jobs.evaluate.grading import grade
from samesense.jobs.evaluate.significance import gaps
from samesense.tables.gold import GoldSet, LabelledPair, from_rows

PROBLEMS = Path(__file__).parents[1] / "cases" / "user-problems.jsonl"


def evaluation(golds, scores, datasets=None, **options):
    datasets = datasets or [None] * len(golds)
    gold = from_rows(("a", "b", *both) for both in zip(golds, datasets, strict=True))
    return grade(gold, [Comparison(float(score)) for score in scores], "test", **options)


def figures_of(*arguments, **options):
    return json.loads(json.dumps(evaluation(*arguments, **options).answer, allow_nan=False))


def noisy(count=200, noise=1.0, seed=1):
    gold = np.random.default_rng(0).uniform(0, 5, count).round(1)
    return gold, (gold + np.random.default_rng(seed).normal(0, noise, count)).round(2)


def users_case(engine, words):
    cases = map(json.loads, PROBLEMS.read_text(encoding="utf-8").splitlines())
    [rows] = [case["try"]["rows"] for case in cases if words in case["problem"]]
    gold = from_rows((*row, None) for row in rows)
    return grade(gold, engine.compare_each(gold.texts, links=False), engine.signature()).answer


def test_how_often_it_was_sure_and_then_right():
    def figures(rows):
        gold = from_rows(("a", "b", label, None) for label, _, _ in rows)
        results = [Comparison(2.0, same=same, probability=0.5, sure=sure) for _, same, sure in rows]
        return grade(gold, results, "test").answer["binary"]["sure"]

    sure = [(True, True, True)] * 3 + [
        (False, True, True),
        (True, False, True),
        (False, False, True),
    ]
    unsure = [(True, True, False), (False, True, False)]
    assert figures(sure + unsure) == {
        "count": 6,
        "share": 0.75,
        "accuracy": pytest.approx(4 / 6),
        "wrongly_passed": 1,
        "wrongly_failed": 1,
        "precision": 0.75,
        "recall": 0.6,
    }
    never = figures(unsure)
    assert (never["share"], never["accuracy"], never["precision"]) == (0, None, None)
    assert figures_of([True, False], [4, 2])["binary"]["sure"] is None


def test_equal_predictions_give_null_with_the_reason(engine):
    found = users_case(engine, "NaN correlations")
    assert found["pearson"] is found["spearman"] is found["weighted_mean"] is None
    assert any("all predicted scores are equal" in warning for warning in found["warnings"])
    json.dumps(found, allow_nan=False)


def test_a_tiny_yes_no_sample_gets_a_threshold_and_a_warning(engine):
    found = users_case(engine, "yes/no labels")
    assert 0 <= found["binary"]["threshold"] <= 5
    assert 0 <= found["binary"]["precision"] <= 1
    assert 0 <= found["binary"]["recall"] <= 1
    assert 0 < found["binary"]["average_precision"] <= 1
    assert any("tiny" in warning for warning in found["warnings"])


def test_weights_count_as_repeated_pairs_in_the_reference_implementations():
    gold, scores = noisy()
    weights = np.random.default_rng(2).integers(0, 3, len(gold))
    x, y = np.repeat(scores, weights), np.repeat(gold, weights)
    for statistic, expected in [
        (statistics.pearson(scores, gold), stats.pearsonr(x, y)[0]),
        (statistics.spearman(scores, gold), stats.spearmanr(x, y)[0]),
        (statistics.average_precision(scores, gold > 3), metrics.average_precision_score(y > 3, x)),
        (
            statistics.balanced_accuracy(scores > 3, gold > 3),
            metrics.balanced_accuracy_score(y > 3, x > 3),
        ),
    ]:
        assert statistic(weights.astype(float)) == pytest.approx(expected)


def test_the_interval_is_seeded_and_agrees_with_scipy():
    gold, scores = noisy()
    found = figures_of(gold, scores)
    method = stats.BootstrapMethod(2000, method="percentile", rng=np.random.default_rng(5))
    expected = stats.pearsonr(scores, gold).confidence_interval(method=method)
    assert found["intervals"]["pearson"] == pytest.approx(list(expected), abs=0.01)
    assert found == figures_of(gold, scores)


def test_any_scale_gives_the_same_correlation_but_only_ours_an_error():
    gold, scores = noisy()
    ours, percent = figures_of(gold, scores), figures_of(gold * 20, scores)
    assert ours["pearson"] == pytest.approx(percent["pearson"])
    assert ours["mean_absolute_error"] == pytest.approx(np.abs(gold - scores).mean())
    assert percent["mean_absolute_error"] is None


def test_the_aggregates_over_datasets():
    found = figures_of([1, 2, 3, 4, 2], [0, 1, 2, 3, 4], ["x", "x", "x", "y", "y"])
    assert found["weighted_mean"] == pytest.approx((3 * 1 + 2 * -1) / 5)
    assert found["all_normalized"] == 1
    lonely = figures_of([1, 2, 3], [0, 1, 2], ["x", "x", "y"])
    assert lonely["weighted_mean"] is None
    assert "'y': it takes at least two pairs" in lonely["warnings"][0]


@pytest.mark.parametrize(
    "labels",
    [
        (1, 0),
        (True, False),
        ("Yes", "NO"),
        ("1", "-1"),
        (1, "no"),
        ("equivalent", "not equivalent"),
    ],
)
def test_spellings_of_yes_and_no(labels):
    binary = figures_of([labels[0]] * 3 + [labels[1]] * 3, [4, 4, 4, 2, 2, 2])["binary"]
    assert (binary["threshold"], binary["f1"], binary["positives"]) == (3, 1, 3)


def test_the_threshold_has_the_best_f1_and_its_figures_are_held_out():
    gold, scores = noisy(60, noise=2)
    yes = gold > 3
    binary = figures_of(yes.tolist(), scores)["binary"]
    best = max(metrics.f1_score(yes, scores >= cut) for cut in scores)
    assert metrics.f1_score(yes, scores >= binary["threshold"]) == best
    assert binary["cross_validated"]
    assert binary["f1"] < best - 0.001
    assert binary == figures_of(yes.tolist()[::-1], scores[::-1])["binary"]


def test_the_threshold_for_a_precision_keeps_the_most_recall():
    gold, scores = noisy()
    yes = gold > 3
    cut = figures_of(yes.tolist(), scores, precision=0.9)["binary"]["for_precision"]["threshold"]
    precision, recall, _ = metrics.precision_recall_curve(yes, scores)
    assert metrics.precision_score(yes, scores >= cut) >= 0.9
    assert metrics.recall_score(yes, scores >= cut) == recall[precision >= 0.9].max()
    hopeless = figures_of([0, 0, 1, 1], [4, 3, 2, 1], precision=0.9)
    assert hopeless["binary"]["for_precision"]["threshold"] is None
    assert any("No threshold reaches" in warning for warning in hopeless["warnings"])


def test_verdict_figures_and_the_costly_mistake_first():
    number = Difference(Kind.NUMBER, Span(0, 1, "5"), Span(0, 1, "6"))
    cases = [
        ("equivalent", None, Comparison(1, Verdict.CONFLICT, differences=(number,))),
        ("equivalent", None, Comparison(5, Verdict.EQUIVALENT)),
        ("conflict", "number", Comparison(3, Verdict.CONFLICT, differences=(number,))),
        ("conflict", "time", Comparison(3, Verdict.CONFLICT, differences=(number,))),
        ("conflict", "role", Comparison(4, Verdict.EQUIVALENT)),
        ("related", None, Comparison(2, Verdict.CONFLICT, differences=(number,))),
    ]
    gold = GoldSet.of(
        [
            LabelledPair("5", "6", Verdict(verdict), f"line {line}", kind=kind)
            for line, (verdict, kind, _) in enumerate(cases)
        ]
    )
    found = grade(gold, [result for *_, result in cases], "test").answer
    figures = dict(found["verdicts"])
    assert figures.pop("recall")["conflict"] == pytest.approx(2 / 3)
    assert figures == pytest.approx(
        {
            "accuracy": 3 / 6,
            "balanced_accuracy": (1 / 2 + 3 / 4) / 2,
            "false_equivalent": 1 / 4,
            "equivalent_called_conflict": 1 / 2,
            "related_or_more_called_conflict": 1,
            "first_kind": 1 / 3,
        },
        abs=1e-6,
    )
    assert found["confusion"]["related"]["conflict"] == 1
    assert found["binary"]["verdict"]["precision"] == 0.5
    assert [pair["place"] for pair in found["worst"][:2]] == ["line 4", "line 0"]
    assert found["worst"][1]["explanation"] == "number: 5 in a, 6 in b"
    assert found["worst"][1]["explanation"].code == "differences_found"


def test_the_plot_is_bounded_and_the_worst_pair_is_found():
    gold, scores = noisy(1500, noise=0.1)
    scores[700] += 3
    found = figures_of(gold, scores)
    assert len(found["plot"]["points"]) == 1000
    assert found["worst"][0]["place"] == "pairs[700]"


def test_a_pair_that_failed_is_left_out_and_named():
    gold = from_rows(("a", "b", value, None) for value in (1, 2, 3))
    failure = SameSenseError("not_a_pair")
    found = grade(gold, [Comparison(1), failure, Comparison(2)], "test").answer
    assert (found["count"], found["skipped"]) == (2, 1)
    assert found["warnings"][0] == f"pairs[1]: Left out. {failure}"


@pytest.mark.parametrize("gold", [float("nan"), float("inf"), 10**400, "high", None])
def test_unusable_gold_names_its_pair(gold):
    with pytest.raises(SameSenseError, match=r"pairs\[1\]: the gold value"):
        from_rows([("a", "b", 1, None), ("a", "b", gold, None)])


@pytest.mark.slow
def test_a_real_gap_is_significant_and_luck_is_not():
    def gap(count, noise):
        methods = {
            "first": evaluation(*noisy(count)).scored,
            "second": evaluation(*noisy(count, noise, seed=2)).scored,
        }
        return gaps(methods)[0]

    assert (gap(200, 2)["best"], gap(200, 2)["significant"]) == ("first", True)
    assert gap(200, 1)["significant"] is False
    assert gap(10, 2)["significant"] is None


GOLDS = [st.floats(-1e15, 1e15), st.booleans(), st.sampled_from(Verdict).map(str)]
SCORES = st.integers(0, 50_000).map(lambda steps: steps / 10_000)


@given(st.one_of(st.lists(st.tuples(gold, SCORES), min_size=1, max_size=8) for gold in GOLDS))
@pytest.mark.slow
def test_every_evaluation_is_valid_json_and_explains_a_null(rows):
    found = evaluation(*zip(*rows, strict=True)).answer
    codes = [warning.code for warning in found["warnings"]]
    assert (found["pearson"] is None) == ("no_correlation" in codes)
    json.dumps(found, allow_nan=False)
