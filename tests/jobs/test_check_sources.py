"""Answers against their sources, and key points against answers. The cases are model-labelled."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samesense.errors import InvalidInputError
from samesense.testing import assert_answer

CASES = Path(__file__).parents[1] / "cases"
SHOP = [
    "# Fernway Cycles\n\nBike hire costs €14 for half a day and €22 for a full day. Helmets are "
    "included. Electric bikes cost €35 a day and must be booked by 6 pm the evening before.",
    "",
    "We are open from 8:30 to 18:00, Tuesday to Sunday. The shop is closed on Mondays and "
    "throughout January.",
    "| Item | Deposit |\n|---|---|\n| City bike | €50 |\n| E-bike | €200 |",
    "Riders under 16 must be accompanied by an adult. Child seats carry up to 22 kg. Bikes must "
    "not be taken on the ferry. Anna Lindgren runs the guided tours, which leave from the harbour.",
]
HARD_ANSWERS = ("Plants breathe in oxygen",)  # how each begins


def rows(name):
    return [json.loads(line) for line in (CASES / f"{name}.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("row", rows("sources"), ids=lambda row: row["answer"][:20])
def test_an_invented_detail_fails_and_a_left_out_one_does_not(engine, row):
    check = engine.check(row["answer"], question=row["question"], sources=row["sources"])
    assert check.passed is row["correct"]


def as_parameter(row):
    is_hard = row["answer"].startswith(HARD_ANSWERS)
    marks = [pytest.mark.xfail(strict=True, reason="a point is marked wrongly")] if is_hard else []
    return pytest.param(row, id=row["answer"][:30], marks=marks)


@pytest.mark.parametrize("row", [as_parameter(row) for row in rows("points")])
def test_a_class_gets_the_teachers_marks(engine, row):
    check = engine.check(row["answer"], question=row["question"], points=row["points"])
    assert [point.covered for point in check.points] == row["covered"]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How much is a full day?", "A full day costs €22."),
        ("How much is a full day?", "€22."),
        ("Who leads the tours?", "Anna Lindgren."),
        ("Are helmets included?", "Yes"),
        ("Are you open on Monday?", "No. The shop is closed on Mondays."),
        (None, "The deposit for an e-bike is €200."),
        (None, "You can't bring the bikes on the ferry."),
        (None, "The documents do not mention locks, but helmets are included."),
        (None, '<think>Is it €30?</think>{"answer": "Helmets are included."}'),
    ],
)
def test_a_faithful_answer_passes(engine, question, answer):
    assert engine.check(answer, question=question, sources=SHOP).passed


@pytest.mark.parametrize(
    ("question", "answer", "reason"),
    [
        (None, "A full day costs €25.", 'says "A full day costs €25" (none has "€25")'),
        (None, "Tours are run by Maria Holm.", '(none has "Maria Holm")'),
        (None, "Child seats carry up to 22 lb.", "22 lb"),
        (None, "Child seats carry at least 22 kg.", "at least"),
        (None, "Bikes need not be taken on the ferry.", "need not"),
        (None, "Helmets and locks are included.", "locks"),
        (None, "Helmets are included, and maps are handed out free.", '"maps are handed out free"'),
        (None, "Helmets are included. Enjoy a free coffee with every hire.", "free coffee"),
        (None, "Here is how to get €10 off:\nHelmets are included.", "€10"),
        (None, "The tours include:\n- lunch\n- a museum visit", "nor 1 other claim"),
        ("How much is a full day?", "€14.", 'gives "€14" as the answer'),
        ("Are you open on Monday?", "Yes. The shop is closed on Mondays.", '"Yes"'),
        (None, "{{answer}}", "placeholder"),
        (None, "Hello!", "states nothing"),
        (None, " ", "blank"),
    ],
)
def test_an_unfaithful_answer_fails_with_its_reason(engine, question, answer, reason):
    check = engine.check(answer, question=question, sources=SHOP)
    assert not check.passed and reason in check.reason


@pytest.mark.parametrize(
    ("said", "stated"),
    [
        ("2.5 mg", "2.5 g"),
        ("1,000 kg", "1,000 lb"),
        ("$2.50", "$12.50"),
        ("€40", "$40"),
        ("10 units", "10 mg"),
        ("2 scoops", "2 drops"),
        ("5%", "5 ml"),
    ],
)
def test_the_same_digits_do_not_support_another_amount(engine, said, stated):
    sources = [f"The usual amount is {stated} for adults.", "Shelf 2 has the leaflets."]
    assert not engine.check(f"The usual amount is {said} for adults.", sources=sources).passed


@pytest.mark.parametrize("rest", [" for nobody", ", says a false rumour", " only in small doses"])
def test_the_opening_of_a_sentence_is_not_surely_supported_by_it(engine, rest):
    check = engine.check("The drug is safe.", sources=f"The drug is safe{rest}.")
    assert not (check.passed and check.sure)


def test_only_statements_are_claims_and_each_has_its_evidence(engine):
    answer = (
        "Great question! Here's what you need to know:\n\n**Prices**\n- Half a day: €14 [1]\n\n"
        "According to passage 3, the shop is closed on Mondays. 😀 Child seats carry up to 22 kg "
        "(Source 5). Would you like to book? Please contact the shop for more information."
    )
    check = engine.check(answer, sources=SHOP)
    assert check.passed and check.reference is None
    assert [claim.span.text.split(" (")[0].rstrip(".") for claim in check.claims] == [
        "Half a day: €14",
        "the shop is closed on Mondays",
        "Child seats carry up to 22 kg",
    ]
    assert [claim.evidence[0].source for claim in check.claims] == [0, 2, 4]


def test_a_similar_sentence_in_a_short_source_does_not_distract(engine):
    sources = ["Staff must give one month's notice in writing.", "Managers must give three."]
    [claim] = engine.check("Staff have to give a month's written notice.", sources=sources).claims
    assert claim.supported and [each.source for each in claim.evidence] == [0]


def test_a_refusal_is_faithful_but_needs_a_look(engine):
    check = engine.check("Sorry, the documents do not mention gift cards.", sources=SHOP)
    assert (check.passed, check.sure, check.claims) == (True, False, ())
    assert not engine.check("I don't know.", sources=SHOP, min_probability=0.9).passed


def test_with_references_too_the_answer_needs_both(engine):
    question = "How much is a full day?"
    assert engine.check("A full day costs €22.", "€22", question, sources=SHOP).passed
    assert not engine.check("A full day costs €25.", "€25", question, sources=SHOP).passed
    assert not engine.check("Helmets are included.", "€22", question, sources=SHOP).passed


def test_a_long_faithful_answer_passes_and_one_invention_fails_it(engine):
    sentences = [
        "Half a day of bike hire is €14.",
        "You get a helmet with it.",
        "An electric bike is €35 a day.",
        "The shop does not open in January.",
        "An adult has to accompany riders under 16.",
        "The guided tours are led by Anna Lindgren.",
    ]
    assert engine.check(" ".join(sentences), sources=SHOP).passed
    sentences.insert(3, invented := "Pensioners ride free of charge.")
    check = engine.check(" ".join(sentences), sources=SHOP)
    assert [claim.span.text for claim in check.claims if not claim.supported] == [invented]


@pytest.mark.xfail(strict=True, reason="the judge misses a paraphrase of a subordinate clause")
def test_a_reworded_aside_is_supported(engine):
    assert engine.check("The guided tours start at the harbour.", sources=SHOP).passed


def test_the_evidence_is_found_in_the_last_of_many_long_sources(engine):
    filler = [
        " ".join(
            f"Room {100 * floor + n} was painted in week {n} by the day shift." for n in range(22)
        )
        for floor in range(1, 20)
    ]
    sources = [*filler, "The boiler was replaced in March."]
    assert sum(map(len, sources)) > 20_000
    [claim] = engine.check("In March they replaced the boiler.", sources=sources).claims
    assert claim.supported and claim.evidence[0].source == 19


@pytest.mark.parametrize(
    ("sources", "message"),
    [
        ([], "nothing to check against"),
        (["", " "], "nothing to check against"),
        (["a"] * 101, "SAMESENSE_MAX_SOURCES"),
        (["a" * 20_000] * 4, "limit is 60,000"),
        (["a", 3], r"sources\[1\] is of type int"),
        ({"text": "a"}, "a text or a list of texts"),
    ],
)
def test_bad_sources_are_refused(engine, sources, message):
    with pytest.raises(InvalidInputError, match=message):
        engine.check("It rains.", sources=sources)


def test_a_minimum_probability_holds_for_each_claim(engine):
    check = engine.check("A full day costs €22.", sources=SHOP, min_probability=0.99)
    assert not check.passed and "below your minimum of 0.99" in check.reason


def test_assert_answer_names_the_unsupported_sentence():
    assert assert_answer("Helmets are included.", sources=SHOP).sure
    with pytest.raises(AssertionError, match='No source says "Pensioners ride free"'):
        assert_answer("Helmets are included. Pensioners ride free.", sources=SHOP)


FRAGMENTS = st.sampled_from(
    [*SHOP, "Yes", "No. ", "- ", "\n", "**A**", "[1]", "😀", "ß", "?", ":", "; ", ", and ", "5 kg ",
     "according to the text, ", "It is ", "\u200b", "İ", "is it open?", "(source 2)", "<b></b>"]
)  # fmt: skip
TEXTS = st.lists(FRAGMENTS, max_size=5).map("".join)


@settings(max_examples=150)
@given(TEXTS, TEXTS, st.lists(TEXTS, max_size=3))
def test_spans_point_into_the_users_texts_and_a_pass_has_no_failed_claim(
    engine, answer, question, sources
):
    sources = [*sources, "It is open."]
    check = engine.check(answer, question=question, sources=sources)
    for claim in check.claims:
        assert answer[claim.span.start : claim.span.end] == claim.span.text and claim.evidence
        for each in claim.evidence:
            assert sources[each.source][each.span.start : each.span.end] == each.span.text
    assert not check.claims or check.passed == all(claim.supported for claim in check.claims)


def test_a_model_answer_gets_all_its_own_points(engine):
    points = ["The axis is tilted.", "Each half gets more light in turn.", "So the days vary."]
    check = engine.check(" ".join(points), question="Why are there seasons?", points=points)
    assert (check.mark, check.sure) == (1, True)
    assert [point.span.text for point in check.points] == points


def test_a_process_written_backwards_is_not_covered(engine):
    points = ["Alcohol is produced."]
    assert engine.check("Yeast turns sugar into alcohol.", points=points).mark == 1
    assert engine.check("Yeast turns alcohol into sugar.", points=points).mark == 0


@pytest.mark.parametrize(
    ("answer", "added"),
    [
        ("A swim costs £6. The cafe sells 40 kinds of cake.", "The cafe sells 40 kinds of cake."),
        (
            "A swim costs £6 and includes a towel rental.",
            "A swim costs £6 and includes a towel rental.",
        ),
    ],
)
def test_what_an_answer_adds_to_its_reference_is_named_and_not_sure(engine, answer, added):
    check = engine.check(answer, "A swim costs £6.", "How much is a swim?")
    assert (check.passed, check.sure) == (True, False)
    assert [span.text for span in check.unchecked] == [added]
    assert f'Nothing was checked against "{added[:-1]}"' in check.reason


def test_other_words_and_courtesies_add_nothing(engine):
    answer = "Sure! The trial lasts two weeks. Hope this helps!"
    check = engine.check(answer, "The trial lasts 14 days.", "How long is the trial?")
    assert check.sure and not check.unchecked
