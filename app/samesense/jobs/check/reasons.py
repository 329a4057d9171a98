"""Why an answer passed or failed, in one plain sentence."""

import re
from collections.abc import Sequence

from samesense.core.result import Difference, Kind
from samesense.core.text import Span
from samesense.core.wording import counted
from samesense.jobs.check.result import Point
from samesense.judge.answer_words import share_of_words

LONGEST_QUOTE = 80
VALUE_KINDS = (Kind.NUMBER, Kind.TIME, Kind.IDENTIFIER)
BLANK = "The answer is blank."
TAKEN_BACK = "The answer takes back what it says."
ONLY_DECLINES = "The answer declines, so it has no claim to check against the sources."
NO_CLAIM = "The answer states nothing that could be checked against the sources."
NOT_ENGLISH = "The answer does not look like English, so it can only pass word for word."


def quote(text: str) -> str:
    words = " ".join(text.split()).rstrip(".")
    if len(words) > LONGEST_QUOTE:
        words = words[:LONGEST_QUOTE].rsplit(" ", 1)[0] + " ..."
    return f'"{words}"'


def agrees(reference: str) -> str:
    return f"The answer agrees with the reference, {quote(reference)}."


def below_minimum(finding: str, probability: float, minimum: float) -> str:
    """For an answer that only the user's `min_probability` fails."""
    return (
        f"The answer probably {finding}, but its probability of {probability:g} "
        f"is below your minimum of {minimum:g}."
    )


def above_minimum(finding: str, probability: float, minimum: float) -> str:
    """For an answer that only the user's `min_probability` passes."""
    return (
        f"It is doubtful that the answer {finding}, but its probability of {probability:g} "
        f"reaches your minimum of {minimum:g}."
    )


def mentions(text: str, reference: str) -> bool:
    """Whether the text has most of the reference's words."""
    return share_of_words(reference, text) > 0.5


def says_otherwise(difference: Difference) -> str:
    assert difference.a and difference.b
    x, y = quote(difference.a.text), quote(difference.b.text)
    if x == y:  # two long sentences, cut before they part
        own, other = difference.a.text.split(), difference.b.text.split()
        first = next((i for i, (p, q) in enumerate(zip(own, other, strict=False)) if p != q), 0)
        x, y = (quote(" ".join(["...", *words[max(0, first - 2) :]])) for words in (own, other))
    if difference.kind in VALUE_KINDS:
        x, y = x.strip('"'), y.strip('"')
    return f"The answer says {x}, and the reference {y}."


def failure(claim: str, reference: str, differences: Sequence[Difference]) -> str:
    """The differences must be certain, with the decisive one first."""
    if differences and differences[0].a and differences[0].b:
        return says_otherwise(differences[0])
    if re.search(rf"(?<!\w){re.escape(reference.strip(' .'))}(?!\w)", claim, re.I):
        return f"The answer mentions {quote(reference)}, but does not settle on it."
    lacking = [each.b.text for each in differences if each.b]
    if lacking and not any(each.a for each in differences):
        return f"The answer leaves out {quote(max(lacking, key=len))}."
    return f"The answer does not give what the reference gives, {quote(reference)}."


def supported(claims: int) -> str:
    return f"The sources support {'every claim of ' * (claims > 1)}the answer."


def unsupported(claim: str, lacking: Sequence[str], others: int, *, is_fragment: bool) -> str:
    """`lacking` are the claim's values and names that no source has. `others` are as bad."""
    finding = f"gives {quote(claim)} as the answer" if is_fragment else f"says {quote(claim)}"
    if lacking and not is_fragment:
        finding += f" (none has {quote(lacking[0])})"
    rest = f", nor {counted(others, 'other claim')}" if others else ""
    return f"No source {finding}{rest}."


def adds(reason: str, unchecked: Sequence[Span]) -> str:
    """The reason for a pass, with what the answer says beyond the references."""
    others = f" and {len(unchecked) - 1} more" if unchecked[1:] else ""
    return f"{reason} Nothing was checked against {quote(unchecked[0].text)}{others}."


def coverage(points: Sequence[Point]) -> str:
    lacking = [point.text for point in points if not point.covered]
    if not lacking:
        return "The answer covers every point."
    count = f"{len(points) - len(lacking)} of {len(points)} points"
    others = f" and {len(lacking) - 1} more" if lacking[1:] else ""
    return f"The answer covers {count}, and lacks {quote(lacking[0])}{others}."
