"""Glossaries, fitting, the promise, and the profile's file."""

import json
import random
import subprocess
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from server import SAMESENSE
from sharing import service_in_process

from samesense.core.options import Task
from samesense.errors import InvalidInputError
from samesense.jobs.fit import Case, CaseAssessments, fit
from samesense.jobs.fit.folds import split_into_folds
from samesense.jobs.fit.promise import passes_needed, safe_threshold, shortfall
from samesense.judge.policy import Assessment, decide
from samesense.judge.profile import Profile

FORMAT_1 = Path(__file__).parent.parent / "cases" / "profile-format-1.json"
FITTED = FORMAT_1.with_name("profile-format-1-fitted.json")
TERMS = [("MI", "heart attack", True), ("prod", "production", True), ("production", "live", False)]
SHORT, LONG = "She had an MI last year.", "She had an heart attack last year."
TWO_LABELS = "a,b,same\nIt rains.,It is raining.,yes\nI sing.,The rug is red.,no\n"
THINGS = [
    "kettle",
    "lamp",
    "rug",
    "chair",
    "desk",
    "mug",
    "towel",
    "vase",
    "clock",
    "shelf",
    "pan",
    "sofa",
    "tent",
    "bag",
    "hat",
]
COLOURS = ["red", "blue", "green", "black", "white"]


@pytest.fixture(scope="module")
def glossary(engine):
    return engine.fit(glossary=TERMS).profile


def colour_blind(seed, count):
    """A shop for which another colour is the same product, and another thing is not."""
    generator = random.Random(seed)
    for number in range(count):
        brand = f"{generator.choice(['Nordic', 'Urban', 'Classic'])} {seed * 1000 + number}"
        (x, y), (thing, other) = generator.sample(COLOURS, 2), generator.sample(THINGS, 2)
        same = bool(number % 2)
        yield f"{brand} {x} {thing}", f"{brand} {y} {thing if same else other}", same


@pytest.fixture(scope="module")
def fitted(engine):
    return engine.fit(colour_blind(1, 120), "duplicate")


def test_a_glossary_makes_terms_the_same_and_spans_point_into_the_users_text(engine, glossary):
    result = engine.compare(SHORT, LONG, profile=glossary)
    assert result.same and result.signature.endswith(f"|profile:{glossary.revision}")
    assert [(each.a.text, each.b.text) for each in result.rewordings] == [("MI", "heart attack")]
    a, b = "An MI 3 years ago.", "A heart attack 5 years ago."
    result = engine.compare(a, b, profile=glossary)
    assert [(a[d.a.start : d.a.end], d.b.text) for d in result.differences] == [
        ("3 years", "5 years")
    ]
    assert all(a[s.start : s.end] == s.text for link in result.links for s in link.a)


def test_a_glossary_keeps_terms_apart_through_their_synonyms(engine, glossary):
    result = engine.compare("The prod site is down.", "The live site is down.", profile=glossary)
    assert not result.same and result.probability < 0.05
    assert (result.differences[0].a.text, result.differences[0].b.text) == ("prod", "live")


def test_a_glossary_serves_every_job(engine, engine_on, tmp_path):
    profile = engine.fit(glossary=[("ZQ", "annual leave", True)]).profile
    short, long = "What is ZQ?", "What is annual leave?"
    assert not engine.duplicates([short, long]) and engine.duplicates(
        [short, long], profile=profile
    )
    assert engine.check("ZQ", "annual leave", profile=profile).passed
    faq = engine_on(tmp_path / "faq.sqlite").collection("faq")
    faq.put_many([("zq", short), *((n, f"What is {t} leave?") for n, t in enumerate(THINGS))])
    assert faq.match(long, profile=profile).match.id == "zq"


def test_a_glossary_that_contradicts_itself_is_refused(engine):
    with pytest.raises(InvalidInputError, match="are the same, and that they are not"):
        engine.fit(glossary=[*TERMS, ("prod", "live", True)])


@pytest.mark.slow
def test_fitting_learns_a_domain_and_its_file_holds_no_text(engine, fitted, tmp_path):
    assert fitted.before.balanced_accuracy < 0.7 < 0.85 < fitted.after.balanced_accuracy
    fitted.profile.save(path := tmp_path / "shop.json")
    assert not any(word in path.read_text() for word in ("Nordic", "kettle"))
    rows = list(colour_blind(2, 40))
    results = engine.compare_many([row[:2] for row in rows], profile=path, explain=False)
    assert sum(each.same == row[2] for each, row in zip(results, rows, strict=True)) >= 34
    with pytest.raises(InvalidInputError, match="fitted for the task duplicate"):
        engine.compare("a", "b", task="meaning", profile=path)
    assert "only its glossary applies" in engine.check("a", "b", profile=path).warnings[0]


@pytest.mark.slow
def test_where_fitting_does_not_help_the_default_stays_and_wrong_labels_show(engine):
    rows = [(f"The {t} is red.", f"The {t} is red!", True) for t in THINGS]
    rows += [(f"I sold the {t}.", f"We need a new {t} soon.", t == "rug") for t in THINGS]
    result = engine.fit(rows)
    assert (result.profile.weights, result.profile.promise) == (None, None)
    assert [index for index, _ in result.doubtful] == [len(THINGS) + THINGS.index("rug")]
    assert result.notes[0].code == "fitting_does_not_help" and result.after == result.before


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_fitting_on_noisy_labels_does_no_harm_on_new_rows(engine, seed):
    def accuracy(profile):
        rows = list(colour_blind(9, 40))
        pairs = [row[:2] for row in rows]
        results = engine.compare_many(pairs, task="duplicate", profile=profile, explain=False)
        return np.mean([result.same == row[2] for result, row in zip(results, rows, strict=True)])

    generator = random.Random(seed)
    noisy = [(a, b, same != (generator.random() < 0.4)) for a, b, same in colour_blind(seed, 60)]
    assert accuracy(engine.fit(noisy, "duplicate").profile) >= accuracy(None)


def test_before_is_without_the_glossary_too(engine):
    rows = [(f"The {t} needs a tick.", f"The {t} needs a permit.", True) for t in THINGS[:6]]
    rows += [(f"I sold the {t}.", f"We need a new {t} soon.", False) for t in THINGS[:6]]
    result = engine.fit(rows, glossary=[("tick", "permit", True)])
    assert result.before == engine.fit(rows).before
    assert result.after.wrongly_failed == 0 < result.before.wrongly_failed


def fit_on(passes, wrong_every, max_error):
    """1,000 labels without the judge. The passes get ever less sure, and some are wrong."""
    assessments = [
        Assessment(6 - 5 * n / passes if n < passes else -4, None, False) for n in range(1000)
    ]
    labels = [n < passes and n % wrong_every > 0 for n in range(1000)]
    cases = [Case(f"a {n}", f"b {n}", label) for n, label in enumerate(labels)]
    return fit(
        cases,
        list(map(CaseAssessments, assessments, assessments)),
        Profile(Task.DUPLICATE),
        max_error,
    )


def test_a_promise_that_the_labels_prove_is_made():
    assert fit_on(500, 50, 0.15).profile.promise.max_error == 0.15


def test_after_counts_what_the_promise_refuses():
    assessments = [Assessment(6 - n / 100, None, False) for n in range(1000)]
    labels = [n < 400 or (n < 600 and n % 2 == 0) for n in range(1000)]
    cases = [Case(f"a {n}", f"b {n}", label) for n, label in enumerate(labels)]
    result = fit(
        cases, list(map(CaseAssessments, assessments, assessments)), Profile(Task.DUPLICATE), 0.05
    )
    passed = np.array([decide(each, Task.DUPLICATE, result.profile).same for each in assessments])
    assert result.after[1:] == ((passed & ~np.array(labels)).sum(), (~passed & labels).sum())
    assert result.after.wrongly_passed < result.before.wrongly_passed


@pytest.mark.parametrize(
    ("passes", "wrong_every", "reason"),
    [
        (20, 50, r"It takes 19 passes without a mistake.* Label at least 1,\d00 rows"),
        (500, 4, r"wrong too often: \d+ of \d+ \(2\d\.\d%\)"),
        (500, 8, r"With 1,000 labels, that does not prove it.* Label about \d+,\d00 rows"),
    ],
)
def test_a_promise_that_cannot_be_made_fails_with_its_reason(passes, wrong_every, reason):
    with pytest.raises(InvalidInputError, match=f"15% wrong passes cannot be promised.*{reason}"):
        fit_on(passes, wrong_every, 0.15)


@given(st.lists(st.booleans(), min_size=1, max_size=300), st.sampled_from([0.01, 0.15, 0.5, 0.9]))
def test_the_advice_is_always_for_more_labels_than_there_are(right, max_error):
    reason = shortfall(np.linspace(1, 0.5, len(right)), np.array(right), max_error, 1000)
    assert reason.code == "passes_wrong_too_often" or reason.params["advised"] > 1000


def test_more_labels_are_not_advised_when_the_few_passes_are_plainly_wrong():
    right = np.array([True, False] * 10)
    assert "wrong too often: 5 of 10" in shortfall(np.linspace(1, 0.5, 20), right, 0.01, 1000)


def test_a_glossary_alone_allows_no_promise(engine):
    with pytest.raises(InvalidInputError, match="A promise rests on labelled rows"):
        engine.fit(glossary=TERMS, max_error=0.1)


@pytest.mark.slow
def test_without_its_promise_the_command_and_the_route_give_no_profile(server, tmp_path):
    (rows := tmp_path / "rows.csv").write_text(TWO_LABELS)
    command = [SAMESENSE, "fit", rows, "--max-error", "0.05", "-o", tmp_path / "profile.json"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout, list(tmp_path.iterdir())) == (1, "", [rows])
    assert "cannot be promised" in result.stderr
    response = server.client.post(
        "/fit", files={"file": ("rows.csv", TWO_LABELS)}, data={"max_error": 0.05}
    )
    assert response.status_code == 422
    assert response.json()["error"] in result.stderr


@given(st.lists(st.tuples(st.integers(0, 90), st.integers(0, 90)), min_size=2, max_size=25))
def test_a_text_never_stands_in_two_folds(pairs):
    cases = [Case(f"text {a}", f"text {b}") for a, b in pairs]
    folds, notes = split_into_folds(cases, are_answers=False)
    seen = {}
    for case, fold in zip(cases, folds, strict=True):
        assert notes or all(seen.setdefault(text, fold) == fold for text in case[:2])


@pytest.mark.slow
def test_the_promise_is_broken_at_most_once_in_twenty_times():
    """A pair of probability p is wrong with chance 1 - p, so a threshold t errs by (1 - t) / 2."""
    generator, thresholds = np.random.default_rng(0), []
    for _ in range(400):
        probabilities = generator.uniform(0.5, 1, 2000)
        thresholds.append(
            safe_threshold(probabilities, generator.random(2000) < probabilities, 0.1) or 1
        )
    errors = (1 - np.array(thresholds)) / 2
    assert (errors > 0.1).mean() <= 0.05 and np.median(errors) > 0.06
    assert (passes_needed(0.05, 0), passes_needed(0.05, 1)) == (59, 93)


def test_a_file_of_format_1_from_another_judge_keeps_its_glossary(engine):
    result = engine.compare(SHORT, LONG, profile=FORMAT_1)
    assert result.same and "need `samesense fit` again" in result.warnings[0]


def test_a_file_of_format_1_from_this_judge_opens_whole(glossary, tmp_path):
    stored = json.loads(FORMAT_1.read_text()) | {"judge": json.loads(glossary.to_json())["judge"]}
    (path := tmp_path / "profile.json").write_text(json.dumps(stored))
    assert json.loads(Profile.load(path).to_json()) == stored


def test_a_file_fitted_on_the_first_calibration_gives_what_it_gave(engine, tmp_path):
    """The first release fitted it on `colour_blind(1, 120)`, and gave these probabilities."""
    pairs = [row[:2] for row in colour_blind(2, 8)]
    Profile.load(FITTED).save(again := tmp_path / "again.json")
    for path in (FITTED, again):
        results = engine.compare_many(pairs, profile=path, explain=False)
        expected = [0.0, 0.5468, 0.0001, 0.4664, 0.0, 0.5394, 0.0, 0.8509]
        assert [each.probability for each in results] == pytest.approx(expected, abs=0.03)
        assert not results[0].warnings
    assert engine.compare(SHORT, LONG, profile=FITTED).score == 5


def test_an_earlier_promise_is_kept_with_a_warning(tmp_path):
    promise = {"max_error": 0.05, "confidence": 0.95, "recall": 0.6}
    stored = json.loads(FITTED.read_text()) | {
        "promise": promise,
        "threshold": 0.8,
        "weights": None,
    }
    (path := tmp_path / "promise.json").write_text(json.dumps(stored))
    profile = Profile.load(path)
    assert (profile.promise.model_dump(), profile.threshold) == (promise, 0.8)
    assert profile.weights.baseline and "Renew it" in profile.warnings[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\xff{", "not JSON"),
        (b"[]", "its content"),
        (b'{"format": 2}', "Upgrade SameSense"),
        (b'{"format": 1, "task": "guess", "judge": ""}', "task: "),
        (b'{"format": 1, "task": "meaning", "judge": "", "threshold": NaN}', "threshold: "),
    ],
)
def test_a_broken_file_is_named(tmp_path, content, message):
    (path := tmp_path / "broken.json").write_bytes(content)
    with pytest.raises(InvalidInputError, match=f"broken.json: .*{message}"):
        Profile.load(path)


@pytest.mark.slow
def test_requests_name_the_profiles_of_one_folder(engine, glossary, tmp_path):
    (folder := tmp_path / "profiles").mkdir()
    for path in (folder / "clinic.json", tmp_path / "outside.json"):
        glossary.save(path)
    pair, named = {"a": SHORT, "b": LONG}, {"profile": "clinic"}
    with service_in_process(engine, profiles=folder) as server:

        def post(route, body):
            return server.client.post(route, json=body)

        assert server.client.get("/info").json()["profiles"] == ["clinic"]
        assert post("/similarity", pair | named).json()["score"] == 5
        assert post("/duplicates", {"texts": [SHORT, LONG], **named}).json()["groups"]
        assert "profile:" in post("/evaluate", {"pairs": [pair | {"gold": 1}], **named}).text
        assert post("/check", {"answer": "MI", "references": "heart attack", **named}).json()[
            "passed"
        ]
        inputs = {"source_sentence": SHORT, "sentences": [LONG]}
        assert post("/compat/huggingface?profile=clinic", {"inputs": inputs}).json() == [1]
        for name in ("../outside", str(tmp_path / "outside"), "", "clinic.json", "\0"):
            refusal = post("/similarity", pair | {"profile": name})
            assert (refusal.status_code, refusal.json()["error_type"]) == (404, "not_found")
