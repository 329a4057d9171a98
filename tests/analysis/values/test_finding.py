import pytest

from samesense.core.value import ValueKind


def found(analysis):
    return [(analysis.span(each.first, each.stop).text, each.canonical) for each in analysis.values]


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("26th November", "XXXX-11-26"),
        ("November 26", "XXXX-11-26"),
        ("13 percent", "%13.0"),
        ("13%", "%13.0"),
        ("56 dollars", "$56.0"),
        ("$56", "$56.0"),
        ("56$", "$56.0"),
        ("3 pm", "T15:00"),
        ("15:00", "T15:00"),
    ],
)
def test_figure_2_of_the_matching_paper(read, text, canonical):
    assert found(read(text)) == [(text, canonical)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It costs $10/month.", [("$10", "$10.0"), ("/month", "per month")]),
        ("take two pills a day", [("two", "2"), ("a day", "per day")]),
        ("rest for a day", [("a day", "1 day")]),
        ("you need at least 5 kg", [("at least 5 kg", "at least 5 kg")]),
        ("buy 2 500 ml bottles", [("2", "2"), ("500 ml", "500 ml")]),
        ("it rose from 5% to 10%", [("5%", "%5.0"), ("10%", "%10.0")]),
        ("It rose 15.66 to 1,046.79.", [("15.66", "15.66"), ("1,046.79", "1046.79")]),
        ("moved from monday to friday", [("monday", "Monday"), ("friday", "Friday")]),
        ("go to room 12 at gate B", [("12", "12"), ("B", "b")]),
        ("a second attempt took one second", [("second", "2nd"), ("one second", "1 second")]),
        ("you may march in march", [("march", "XXXX-03")]),
        ("two more days", [("two", "2 days")]),
        ("at 6 this evening", [("6", "T18:00"), ("this evening", "this evening")]),
        ("2031-03-03T15:00:00Z", [("2031-03-", "2031-03-03"), ("03T15:00:00Z", "T15:00 UTC")]),
        ("31 February", [("31", "31"), ("February", "XXXX-02")]),
        ("I counted 5. Days passed.", [("5", "5")]),
        ("😀 café: 5 €", [("5 €", "€5.0")]),
    ],
)
def test_extent_and_spelling(read, text, expected):
    assert found(read(text)) == expected


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("it costs 1500", ValueKind.NUMBER),
        ("built in 1500", ValueKind.DATE),
        ("2019 people came", ValueKind.NUMBER),
        ("meet me at 7", ValueKind.TIME),
        ("due on the 3rd", ValueKind.DATE),
        ("give the patient 2 tablets", ValueKind.NUMBER),
        ("my order number is 4471", ValueKind.IDENTIFIER),
        ("where is 58213", ValueKind.IDENTIFIER),
        ("it weighs 5 pounds", ValueKind.QUANTITY),
        ("it costs 5 pounds", ValueKind.MONEY),
        ("one in four", ValueKind.PERCENT),
        ("they won 3-1", ValueKind.NUMBER),
        ("look at one of them", ValueKind.NUMBER),
        ("The current is 2 A.", ValueKind.QUANTITY),
        ("stay one more night", ValueKind.QUANTITY),
    ],
)
def test_most_likely_kind(read, text, kind):
    assert [value.kind for value in read(text).values] == [kind]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Which one is the red one?",
        "No one knows, and one should not guess.",
        "They love one another.",
        "Cancel the stolen one.",
        "You may go, and they march on.",
        "Theresa May spoke.",
        "The sun sat low.",
        "Prices fall when a spring breaks.",
        "Once you pay, come at once.",
        "First, give first aid.",
        "They led at half-time.",
        "A couple walked in.",
        "Good morning to both of you.",
        "She left in her last year.",
        "We plan a trip and type a message.",
        "Use tea and/or coffee, e.g. with an iPhone.",
    ],
)
def test_ordinary_words_are_no_values(read, text):
    assert found(read(text)) == []


def test_a_bound_after_the_noun_counts_but_leaves_the_noun_outside(read):
    analysis = read("use 8 letters or more")
    (value,) = analysis.values
    assert found(analysis) == [("8", "at least 8")]
    assert [analysis.tokens[i].text for i in value.detached] == ["or", "more"]
