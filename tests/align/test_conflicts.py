"""The links of a result agree with its differences."""

import pytest

# The two texts, and the words of the one link that is opposite.
CONFLICTS = """
Refunds take 5 days. | Refunds take 15 days. | 5 days
You must not sign the form. | You need not sign the form. | must not sign
Staff must wear a badge. | Staff may wear a badge. | must wear
The tenant shall repair the roof. | The landlord shall repair the roof. | The tenant
The office is in Lisbon. | The office is in Porto. | in Lisbon
Payment is due by 5 May. | Payment is due on 5 May. | by 5 May
The tenant pays for water and gas. | The tenant pays for water or gas. | for water and gas
We have 2 cats and 3 dogs. | We have 3 cats and 2 dogs. | 2 cats and 3 dogs
The custom, known as hanami, began in 794. | The custom, called hanami, began in 894. | in 794
"""


def opposed(result):
    links = (link for link in result.links if link.relation == "opposite")
    return [" ".join(span.text for span in link.a) for link in links]


@pytest.mark.parametrize("line", CONFLICTS.strip().split("\n"))
def test_the_link_of_a_conflict_is_opposite(engine, line):
    a, b, words = line.split(" | ")
    result = engine.compare(a, b)
    assert opposed(result) == [words]
    assert engine.compare(a, b, explain=False, links=True).links == result.links


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("The landlord sued the builder.", "The builder sued the landlord."),
        ("A dog is running in the park.", "An animal is running in the park."),
        ("The shop sells lamps.", "The shop sells carpets."),
    ],
)
def test_other_links_keep_their_relation(engine, a, b):
    assert not opposed(engine.compare(a, b))
