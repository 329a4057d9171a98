"""Each kind of difference: what differs, and what only looks as if it did."""

import pytest

CONFLICTS = """
negation | The parcel was insured. | The parcel wasn't insured.
negation | i got the reset email | i didnt get the reset email
negation | Is the road open? | Is the road not open?
negation | Serve it with ice. | Serve it without ice.
negation | We ship if you pay. | We ship unless you pay.
opposite | Enable the alarm. | Disable the alarm.
opposite | Bring at least 3 photos. | Bring at most 3 photos.
opposite | Anna is taller than Ben. | Anna is shorter than Ben.
opposite | Stretch before you run. | Stretch after you run.
opposite | turn the heating on | turn the heating off
number | Take 5 mg daily. | Take 5 g daily.
number | The ticket costs $40. | The ticket costs €40.
number | The plant makes 5 MW. | The plant makes 5 mW.
number | We have 2 cats and 3 dogs. | We have 3 cats and 2 dogs.
time | The lease ends on 3 March. | The lease ends on 4 March.
time | can you deliver on monday | can you deliver on friday
time | The parcel was delivered. | The parcel will be delivered.
name | The office is in Lisbon. | The office is in Porto.
name | flights to lisbon | flights to madrid
name | Please email Maria. | Please email Marta.
identifier | Cancel order 58213. | Cancel order 58231.
identifier | Install v2.1 first. | Install v2.10 first.
role | The landlord sued the builder. | The builder sued the landlord.
role | The landlord sued the builder. | The landlord was sued by the builder.
role | trains from york to leeds | trains from leeds to york
role | Anna is taller than Ben. | Ben is taller than Anna.
role | Rinse the rice, then boil the water. | Boil the water, then rinse the rice.
modality | Staff must wear a badge. | Staff might wear a badge.
modality | The bridge will close. | The bridge may close.
quantifier | All rooms have a balcony. | Some rooms have a balcony.
quantifier | The bus is always late. | The bus is rarely late.
"""
EQUIVALENTS = """
Smoking is not allowed. | Smoking is forbidden.
The ticket is non-refundable. | The ticket is not refundable.
Anna is taller than Ben. | Ben is shorter than Anna.
The bus is cheaper than the train. | The bus is less expensive than the train.
Buy 12 eggs. | Buy a dozen eggs.
The trail is 2 km long. | The trail is 2,000 metres long.
We close at 3 pm. | We close at 15:00.
We ship to the UK. | We ship to the United Kingdom.
John Doe signed the form. | Doe signed the form.
Use code SAVE20 at checkout. | Use code save20 at checkout.
The landlord sued the builder. | The builder was sued by the landlord.
Anna met Ben. | Ben met Anna.
Anna sold Ben a bike. | Ben bought a bike from Anna.
We sell tea and coffee. | We sell coffee and tea.
Stretch before you run. | Run after you stretch.
Staff must wear a badge. | Staff have to wear a badge.
All rooms have a balcony. | Every room has a balcony.
Where can I buy a ticket? | Where can I purchase a ticket?
Send the invoice. | Please send the invoice.
You get a refund if you cancel. | You get a refund provided that you cancel.
"""
OTHERS = """
related | substitution | The shop sells lamps. | The shop sells carpets.
related | substitution | When did the ship sink? | Why did the ship sink?
a_says_more | addition | The room has a desk and a balcony. | The room has a desk.
b_says_more | addition | We repaired the roof. | We repaired the roof on Tuesday.
a_says_more | condition | Parking is free unless you stay overnight. | Parking is free.
b_says_more | condition | The museum opens daily. | The museum opens daily, except in winter.
"""


def table(text):
    return [line.split(" | ") for line in text.strip().split("\n")]


@pytest.mark.parametrize(("kind", "a", "b"), table(CONFLICTS))
def test_conflicts(hybrid, kind, a, b):
    result = hybrid(a, b)
    assert (result.verdict, result.differences[0].kind) == ("conflict", kind)


@pytest.mark.xfail(strict=True, reason="the two qualities are reported as exchanged roles")
def test_a_negation_that_moves_to_another_word_is_a_negation(engine):
    result = engine.compare("The tea is sweet but not hot.", "The tea is hot but not sweet.")
    assert result.differences[0].kind == "negation"


def test_a_negation_that_moves_to_another_word_is_a_conflict(hybrid):
    result = hybrid("The tea is sweet but not hot.", "The tea is hot but not sweet.")
    assert result.verdict == "conflict"


@pytest.mark.parametrize(("a", "b"), table(EQUIVALENTS))
def test_equivalents(hybrid, a, b):
    result = hybrid(a, b)
    assert (result.verdict, result.differences) == ("equivalent", ())


@pytest.mark.parametrize(("verdict", "kind", "a", "b"), table(OTHERS))
def test_other_differences(hybrid, verdict, kind, a, b):
    result = hybrid(a, b)
    assert (result.verdict, [each.kind for each in result.differences]) == (verdict, [kind])
    assert result.a_covers_b == (verdict == "a_says_more" and kind == "addition")


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Refunds take 5 days.", "A refund takes 15 days."),
        ("a bike", "a bicycle"),
        ("It rains.", "It rains."),
        ("It rains. We stay in.", "It rains. Bring a coat. The bus is late."),
    ],
)
def test_the_breakdown_gives_the_score(hybrid, a, b):
    answer = hybrid(a, b).to_dict(alignment=True)
    terms = {term["name"]: term["value"] for term in answer["breakdown"]}
    floor, cap = terms.pop("floor"), terms.pop("cap")
    assert answer["score"] == pytest.approx(min(cap, max(floor, sum(terms.values()))), abs=1e-3)


# Two texts, and the messages of all their differences.
MESSAGES = """
Bring a passport and a visa. | Bring a passport or a visa. | and in a, or in b
A dog is running in the park. | An animal is running in the park. | dog in a, animal in b
The children went to the museum. | The students went to the museum. | children in a, students in b
You must not sign it. | You do not have to sign it. | must not in a, have to in b
We may send you offers. | We send you offers. | may send in a, send in b
Rest 2 hours after consuming it. | Rest 3 hours after eating it. | 2 hours in a, 3 hours in b
Call us if you find a job. | Call us if you find a new job. | condition only in b: new
"""


@pytest.mark.parametrize(("a", "b", "message"), table(MESSAGES))
def test_a_difference_quotes_what_changed(engine, a, b, message):
    assert [each.message for each in engine.compare(a, b).differences] == [message]


@pytest.mark.parametrize(
    ("kind", "added"),
    [
        ("addition", "It is a big shop."),
        ("addition", "They sell bread, but not on Sundays."),
        ("addition", "It is small. You can park there."),
        ("condition", "This applies only if it is a weekday."),
    ],
)
def test_an_added_sentence_is_quoted_whole(engine, kind, added):
    short = "The shop opens at nine."
    result = engine.compare(short, f"{short} {added}")
    assert [(each.kind, each.a, each.b.text) for each in result.differences] == [
        (kind, None, added)
    ]
    assert result.rewordings == ()


def test_a_sentence_that_is_partly_stated_is_not_quoted_whole(engine):
    result = engine.compare("The red car is for sale.", "The car is for sale. It is red and rusty.")
    assert [each.b.text for each in result.differences] == ["rusty"]


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        ("    a(x)\nb(x)", "b(x) has an indent of 4 spaces in a, no indent in b"),
        ("\ta(x)\n\tb(x)", "a(x) has an indent of 4 spaces in a, an indent of 1 tab in b"),
        ("    c(x)\n    b(x)", "a(x) in a, c(x) in b"),
        ("    a(x)\n    b(x)\n    c(x)", "b(x) in a, b(x) c(x) in b"),
    ],
)
def test_a_code_difference_shows_the_lines_that_differ(engine, changed, message):
    a, b = (f"```\nfor x in xs:\n{body}\n```" for body in ("    a(x)\n    b(x)", changed))
    assert engine.compare(a, b).differences[0].message == message
