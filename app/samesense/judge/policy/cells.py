"""The rules for rows of several columns: whether two cells agree, and then whether two rows do."""

import re
from collections.abc import Mapping

from samesense.core.result import Comparison
from samesense.judge.policy.decision import Decision, decide_in_search, is_rewording, should_act
from samesense.judge.profile import Profile

EVEN = 0.5  # the probability of a yes for which nothing speaks but that nothing conflicts
EQUAL = Decision(same=True, probability=0.9999, sure=True)
CONFLICT = Decision(same=False, probability=0.0, sure=True)
OVERLAP = Decision(same=False, probability=EVEN, sure=False)  # perhaps two names of one thing

NEGATIONS = {"no", "not", "non", "never", "without"}
WORD = re.compile(r"[^\W_]+")
NUMBER = re.compile(r"[1-9]\d*")
ADDRESS_SEPARATOR = re.compile(r"[\s,]+|\.(?!\d)")
COMPASS = {"n": "north", "s": "south", "e": "east", "w": "west"}
STREET_TYPES = {
    "av": "avenue", "ave": "avenue", "blvd": "boulevard", "ct": "court", "cres": "crescent",
    "dr": "drive", "hwy": "highway", "ln": "lane", "pkwy": "parkway", "pl": "place", "rd": "road",
    "sq": "square", "st": "street", "ter": "terrace",
}  # fmt: skip
EMAIL_OR_PHONE = re.compile(r"[^\s@]+@[^\s@]+|\+?(?:[ ()-]{0,3}\d){9,15}")
SHORTEST_ADDRESS = 3  # words: a number, a name, and a compass point or a type of street


def is_same_address(a: str, b: str) -> bool:
    """Whether two cells spell one street address, as "12 N. High St" and "12 North High" do.

    The judge takes "N" for another word than "North", and "High St" for another thing than "High".
    """
    shorter, longer = sorted((_address_words(a), _address_words(b)), key=len)
    if not _is_address(longer):
        return False
    return shorter == longer or (shorter == longer[:-1] and longer[-1] in STREET_TYPES.values())


def _is_address(words: list[str]) -> bool:
    if len(words) < SHORTEST_ADDRESS or not words[0][0].isdigit():
        return False
    return words[1] in COMPASS.values() or any(word in STREET_TYPES.values() for word in words[2:])


def _address_words(cell: str) -> list[str]:
    words = filter(None, ADDRESS_SEPARATOR.split(cell.casefold()))
    return [COMPASS.get(word) or STREET_TYPES.get(word, word) for word in words]


def decide_cells(a: str, b: str, comparison: Comparison, profile: Profile) -> Decision:
    """The decision on two filled cells of one column.

    A no is a `CONFLICT` even if it is not sure, as it seldom is for cells as short as "S" and "M".
    """
    decision = decide_in_search(comparison, profile)
    if not decision.same:
        return OVERLAP if _overlap(a, b, decision) else CONFLICT
    if _has_reordered_numbers(a, b):
        return decision._replace(sure=False)
    # A search also wants close embeddings, which those of "500 ml" and "0.5 l" are not.
    return decision._replace(sure=decision.sure or is_rewording(comparison))


def _overlap(a: str, b: str, no: Decision) -> bool:
    """Whether two cells that the judge tells apart may yet be two names of one thing."""
    fewer, more = sorted((set(WORD.findall(cell.casefold())) for cell in (a, b)), key=len)
    if fewer and fewer < more and len(more - fewer) > 1:  # one more word, as "Extra", is a variant
        return not (more - fewer) & NEGATIONS
    is_vetoed = not should_act(no, min_probability=0)
    return bool(fewer & more) and not no.sure and not is_vetoed


def _has_reordered_numbers(a: str, b: str) -> bool:
    """As in "10 x 20" and "20 x 10", or in "03/04/2031" and "2031-03-04"."""
    one, other = NUMBER.findall(a), NUMBER.findall(b)
    return one != other and sorted(one) == sorted(other)


def decide_rows(cells: Mapping[tuple[str, str], Decision]) -> Decision:
    """The decision on two rows, from those on the columns that both fill.

    It is as sure as its least sure column. Cells that only overlap conflict, unless the rows agree
    on an address, an email or a phone number: a site has many names, but a brand many products.
    """
    decisions = cells.values()
    if not cells or CONFLICT in decisions:
        return CONFLICT
    agreeing = (cell for pair, decision in cells.items() if decision.same for cell in pair)
    if OVERLAP in decisions and not any(map(_identifies, agreeing)):
        return CONFLICT
    probability = min(each.probability for each in decisions)
    return Decision(True, probability, sure=all(each.sure for each in decisions))


def _identifies(cell: str) -> bool:
    return _is_address(_address_words(cell)) or bool(EMAIL_OR_PHONE.fullmatch(cell.strip()))
