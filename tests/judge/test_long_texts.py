import random

import pytest

FACTS = [
    "The museum opened in 1921.",
    "The roof is made of copper.",
    "The cafe serves soup at lunchtime.",
    "Dogs are welcome in the garden.",
    "The library holds old maps of the coast.",
    "A lift reaches every floor.",
]
STEPS = ["Unplug the kettle.", "Fill it with vinegar.", "Rinse the filter."]
TOO_LONG_FOR_ONE_PASS = " ".join(f"Shelf {n} holds {n * 7} books." for n in range(800))[:19_950]


def test_one_changed_word_at_the_end_of_the_longest_text(hybrid):
    a, b = (f"{TOO_LONG_FOR_ONE_PASS}. The plan was {word}." for word in ("approved", "rejected"))
    result = hybrid(a, b, links=False)
    [difference] = result.differences
    assert (result.verdict, difference.kind) == ("conflict", "opposite")
    assert (difference.a.text, difference.b.end) == ("approved", len(b) - 1)
    assert result.score <= 3


@pytest.mark.parametrize("ending", ["yak", "otters and herons", "42"])
def test_a_change_in_a_text_without_full_stops(hybrid, ending):
    opening = "otter heron badger falcon walrus beetle salmon lizard " * 60
    result = hybrid(opening + "camel", opening + ending, links=False)
    assert result.verdict != "equivalent"
    assert any(each.a and "camel" in each.a.text for each in result.differences)


@pytest.mark.parametrize("seed", range(3))
def test_reordered_facts_are_no_difference(hybrid, seed):
    shuffled = random.Random(seed).sample(FACTS, len(FACTS))
    result = hybrid(" ".join(FACTS), " ".join(shuffled))
    assert (result.verdict, result.differences, result.score) == ("equivalent", (), 5)


@pytest.mark.parametrize(
    "sentences", [STEPS, ["First the bell rings.", "Then the doors open.", "The hall is large."]]
)
def test_reordered_steps_are_a_conflict(hybrid, sentences):
    first, second, third = sentences
    result = hybrid(" ".join(sentences), f"{second} {first} {third}")
    assert (result.verdict, result.differences[0].kind) == ("conflict", "role")


def test_sentences_may_be_split_merged_and_reworded(hybrid):
    reworded = [
        "Every floor is reached by a lift.",
        "The museum opened in 1921, and the roof is made of copper.",
        *FACTS[2:4],
        "The library holds old maps of the shore.",
    ]
    assert hybrid(" ".join(FACTS), " ".join(reworded)).verdict == "equivalent"


def test_each_change_is_found_in_its_own_sentence(hybrid):
    changed = ["The museum opened in 1912.", *FACTS[1:3], "Dogs are not welcome in the garden."]
    result = hybrid(" ".join(FACTS[:5]), " ".join(changed))
    assert [each.kind for each in result.differences] == ["negation", "time", "addition"]
    assert result.differences[-1].a.text == FACTS[4]


def test_a_courtesy_adds_nothing(hybrid):
    assert hybrid("Hello! Where is my order? Thanks!", "Where is my order?").verdict == "equivalent"
