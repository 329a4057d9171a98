"""When a yes or a no is sure. All the cases here are model-written and model-labelled."""

import json
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samesense import Comparison
from samesense.core.options import Task
from samesense.judge import policy
from samesense.judge.policy import Assessment, Decision
from samesense.judge.profile import DEFAULT, Profile, Promise

LINES = (Path(__file__).parent.parent / "cases" / "near-misses.jsonl").read_text("utf-8")
NEAR_MISSES = [json.loads(threshold) for threshold in LINES.splitlines()]
STILL_WRONG = (
    "Can I top up with Visa",
    "You will promptly notify",
    "I asked for my money back",
    "Can I open an account for my business",
)


def compare(engine, a, b, task="meaning"):
    return engine.compare(a, b, task=task, links=False)


def is_served(engine, a, b):
    decision = policy.decide_in_search(compare(engine, a, b, "duplicate"), DEFAULT)
    return policy.should_act(decision, None)


def near_miss(case):
    marks = [pytest.mark.xfail(strict=True)] if case["a"].startswith(STILL_WRONG) else []
    return pytest.param(case, id=case["problem"][:30], marks=marks)


@pytest.mark.parametrize("case", [near_miss(case) for case in NEAR_MISSES])
def test_a_near_miss_is_judged_right(engine, case):
    assert compare(engine, case["a"], case["b"], case["task"]).same == case["same"]


def test_no_near_miss_gets_a_sure_yes(engine):
    wrong = (case for case in NEAR_MISSES if not case["same"])
    results = {case["b"]: compare(engine, case["a"], case["b"], case["task"]) for case in wrong}
    assert [text for text, result in results.items() if result.same and result.sure] == []


@pytest.mark.parametrize(
    ("form", "old", "new", "kind"),
    [
        ("Drivers {} not park in the yard.", "must", "need", "modality"),
        ("Guests {} show a passport at the desk.", "must", "should", "modality"),
        ("The rent is $900 {} heating.", "including", "plus", "substitution"),
        ("Faults are reported {}.", "immediately", "promptly", "substitution"),
        ("The fee is payable {} 1 March.", "by", "on", "substitution"),
        ("Infuse {} of potassium.", "20 mEq", "20 mmol", "number"),
        ("The petition needs {} signatures.", "at least 5", "5", "number"),
        ("{} Hendriksen", "Eric", "Erica", "name"),
    ],
)
def test_a_replaced_operative_word_unit_or_name_is_a_sure_conflict(engine, form, old, new, kind):
    result = compare(engine, form.format(old), form.format(new))
    assert (result.same, result.sure, result.verdict) == (False, True, "conflict")
    first = result.differences[0]
    assert (first.kind, old in first.a.text, new in first.b.text) == (kind, True, True)


@pytest.mark.parametrize(
    ("form", "added", "kind"),
    [
        ("We may disclose your {}data to the police.", "personal ", "addition"),
        ("Inspectors may enter the site{}.", " where necessary", "condition"),
        ("The agreement renews {}each year.", "automatically ", "addition"),
    ],
)
def test_added_content_is_not_the_same(engine, form, added, kind):
    result = compare(engine, form.format(""), form.format(added))
    assert (result.same, result.verdict == "equivalent") == (False, False)
    assert (result.differences[0].kind, result.differences[0].b.text) == (kind, added.strip())


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Staff are entitled to a bonus.", "Staff are eligible for a bonus."),
        ("We will refund the price.", "We will credit the price."),
        ("Only managers may approve refunds.", "Managers may only approve refunds."),
        ("The firm will check the accounts.", "The firm will audit the accounts."),
        ("Late fees will be charged.", "Late fees would be charged."),
        ("We do not keep your records.", "We no longer keep your records."),
        ("The boats were not able to sail.", "The boats were never able to sail."),
        ("Tickets cost from $5.", "Tickets cost $5."),
        ("Dear Ms Holt, your lease is renewed.", "Dear Ms Varga, your lease is renewed."),
    ],
)
def test_another_substitution_is_never_a_sure_yes(engine, a, b):
    result = compare(engine, a, b)
    assert not (result.same and result.sure)


@pytest.mark.parametrize(
    ("form", "parties"),
    [
        ("{} emailed {}", ("Alice", "Bob", "Mary Jane Holt", "Tom Varga")),
        ("Yesterday {} phoned {}.", ("Ines", "the plumber", "Ravi Menon")),
        ("Laptop {} RAM {} SSD", ("8 GB", "32 GB", "256 GB")),
        ("{} x {}", ("10", "20", "2.5")),
        ("Flat {}, {} High Street", ("4", "12", "130")),
    ],
)
def test_words_that_trade_places_are_never_a_sure_yes(engine, form, parties):
    pairs = [(form.format(x, y), form.format(y, x)) for x, y in permutations(parties, 2)]
    for task in ("meaning", "duplicate"):
        results = zip(pairs, engine.compare_many(pairs, task=task), strict=True)
        assert [pair for pair, result in results if result.same and result.sure] == []


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Alice emailed Bob.", "Bob was emailed by Alice."),
        ("Rooms 3 and 4 are cold.", "Rooms 4 and 3 are cold."),
        ("Laptop 8 GB RAM 256 GB SSD", "Laptop 256 GB SSD 8 GB RAM"),
        ("Cola 330 ml 24 pack", "Cola 24 pack 330 ml"),
        ("She was born in Leeds in 1961.", "She was born in 1961 in Leeds."),
        ("We sell pens, ink, paper and glue.", "We sell paper, ink, pens and glue."),
        ("On Monday the shop is shut.", "The shop is shut on Monday."),
    ],
)
def test_a_passive_a_list_and_a_whole_phrase_may_change_their_order(engine, a, b):
    result = compare(engine, a, b)
    assert result.same and result.sure


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("You must pay within 30 days.", "You are required to pay within thirty days."),
        ("We will send you an e-mail.", "We'll send you an email."),
        ("Pets are not allowed in the building.", "Pets are prohibited in the building."),
        ("The supplier shall deliver the goods.", "The goods shall be delivered by the supplier."),
        ("In the event that you cancel, we keep the fee.", "If you cancel, we keep the fee."),
        ("Please turn off the lights.", "Please switch off the lights."),
        ("The organisation recieves the samples.", "The organization receives the samples."),
        ("Employees do not have to attend.", "Employees need not attend."),
        ("The WHO published the report.", "The World Health Organization published the report."),
    ],
)
def test_synonyms_phrases_forms_and_equal_values_explain_a_change(engine, a, b):
    assert policy.is_rewording(engine.compare(a, b, explain=False, links=False))


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Lumo Cola Zero 330ml", "Lumo Cola 330ml"),
        ("Organic Whole Milk 1L", "Whole Milk 1L"),
        ("Screen protector for iPad Air", "iPad Air"),
        ("How do I export contacts?", "How do I export contacts and calendars?"),
        ("user: Is it open?\nassistant: Yes.", "user: Is it open?\nassistant: Yes.\nuser: Thanks"),
        ("What does `ls -r` do?", "What does `ls -R` do?"),
        ("Please ask for the blarnix valve now.", "We urgently request the blornix valve today."),
        ("Why is userId undefined?", "Why is userID undefined?"),
        ("Run this:\nif x:\n    x = 2\n    print(x)", "Run this:\nif x:\n    x = 2\nprint(x)"),
    ],
)
def test_a_variant_one_more_turn_and_other_code_are_no_duplicates(engine, a, b):
    assert not compare(engine, a, b, "duplicate").same


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Diet Pepsi 2L", "Pepsi 2L"),
        ("Nordvik Kettle 1.7L Cordless Steel", "Steel Kettle 1.7L Nordvik"),
        ("Is my order cancelled?", "Cancel my order"),
        ("Why was my card declined?", "Was my card declined?"),
        ("Can I take out $5000 at a cash machine?", "Can I withdraw money at a cash machine?"),
        ("Hi", "Thanks"),
    ],
)
def test_a_doubtful_duplicate_is_not_served(engine, a, b):
    assert not is_served(engine, a, b)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("How do I reset my password?", "I want to reset my password"),
        ("How do I cancel my subscription?", "cancel subscription"),
        ("Can you please tell me how to change my address?", "How do I change my address?"),
        ("ACME Trading Ltd", "Acme Trading"),
        ("Fix this:\n```\nx=1\n```", "Fix this:\n```\nx = 1\n\n```"),
    ],
)
def test_a_plain_duplicate_is_served(engine, a, b):
    assert is_served(engine, a, b)


@pytest.mark.parametrize(("cosine", "sure"), [(0.6, False), (0.95, True)])
def test_a_search_also_needs_a_high_cosine(cosine, sure):
    pair = Comparison(4.0, same=True, sure=True, probability=0.9, cosine=cosine)
    assert policy.decide_in_search(pair, DEFAULT) == Decision(True, 0.9, sure)


def test_text_that_is_not_english_is_never_a_sure_no(engine):
    result = compare(engine, "Der Vertrag endet im Mai.", "Die Katze liegt auf dem warmen Sofa.")
    assert (result.same, result.sure) == (False, False)


def test_a_promise_sets_sure():
    promise = Promise(max_error=0.1, confidence=0.95, recall=0.5)
    profile = Profile(Task.DUPLICATE, threshold=0.7, promise=promise)
    above, below = (Assessment(logit, None, vetoed=False, in_doubt=True) for logit in (1.0, 0.5))
    assert policy.decide(above, Task.DUPLICATE, profile) == Decision(True, 0.7311, sure=True)
    assert policy.decide(below, Task.DUPLICATE, profile) == Decision(False, 0.6225, sure=False)


@given(st.floats(-9, 9), st.floats(0, 1), st.sampled_from(Task))
def test_no_threshold_passes_a_veto_or_fails_what_is_certain(logit, threshold, task):
    vetoed, certain = (
        Assessment(logit, None, vetoed=True),
        Assessment(policy.CERTAIN, None, vetoed=False),
    )
    for assessment, expected in ((vetoed, False), (certain, True)):
        assert policy.decide(assessment, task, DEFAULT, threshold).same == expected
        assert policy.should_act(policy.decide(assessment, task, DEFAULT), threshold) == expected


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("Bosch GSR-120LI cordless drill", "Bosch drill driver GSR120LI 12V", True),
        ("Acme 997-2797-00 PL1910M LCD monitor", "Acme PL-1910M monitor with speakers", True),
        ("Acme black toner TX-FA83", "Acme cyan toner TXFA83", False),
        ("Acme toner TX-FA83", "Acme toner TX-FA84", False),
        ("Charger for Dell XPS-9310", "Dell XPS 9310 laptop", False),
    ],
)
def test_a_products_own_code_is_evidence_in_any_spelling(engine, a, b, same):
    assert compare(engine, a, b, "duplicate").same == same


@pytest.mark.parametrize(
    ("a", "b"),
    [("A dog barked.", "An animal barked."), ("He lives in Lyon.", "He lives in France.")],
)
def test_meaning_needs_entailment_both_ways(engine, a, b):
    assert compare(engine, a, b).verdict == "a_says_more"
