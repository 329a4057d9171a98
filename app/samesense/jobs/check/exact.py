"""The answers that code can check exactly. Each check gives None where it cannot tell."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from samesense.analysis.chat import parse_json
from samesense.analysis.values.agreement import Agreement, compare_values
from samesense.core.result import Difference, Kind
from samesense.core.text import Analysis, Span
from samesense.core.value import Value
from samesense.core.wording import quoted
from samesense.jobs.check.reasons import agrees, quote, says_otherwise
from samesense.judge.answer_values import only_value
from samesense.judge.vetoes import DISAGREEING, kind_of_values, value_span

YES = ("yes", "yeah", "yep", "true", "correct")
NO = ("no", "nope", "false", "incorrect")
POLARITY = re.compile(
    rf"(?:\A|[.!?:\n] *|\b(?:actually|answer is|wait|sorry|so),? )({'|'.join(YES + NO)})"
    r"(?= *(?:[.,!;:–—\n]|- |\Z))",
    re.I,
)
LONGEST_BARE_REPLY = 5  # words, as in "No, it is not."
CHOICE = re.compile(r"\(?([A-J])\)?\.?|\(?([a-j])\)|\(?([A-J])[).] +(\S.{0,300})")
LETTER = r"\(?\b([A-J]|(?<=\()[a-j](?=\)))\b\)?(?!'|\.\w)"
LETTERS = re.compile(rf"(?!A [a-z]+\b(?<! is)(?<! or)(?<! and)|I\b){LETTER}")
OPTION = re.compile(r"(?:^|\s)\(?([A-J])[).:] +(.{1,300}?)[,;]?(?=\s\(?[A-J][).:] |$)", re.I | re.M)
FINAL = re.compile(
    r"\b(?:final answer|(?:correct |right |exact )?(?:answer|option|choice))(?: is:?|:)\s*", re.I
)
FINAL_LETTER = re.compile(rf"(?i:option )?{LETTER}(?!,? (?:or|and) \(?[A-J]\b)(?=[\s.,:]|\Z)")
# What may follow a final answer, and makes it one no longer.
SECOND_THOUGHT = re.compile(
    r"\b(?:or|not|but|however|actually|wait|sorry|wrong|correction)\b", re.I
)


class Exact(NamedTuple):
    passed: bool
    reason: str
    differences: tuple[Difference, ...] = ()
    sure: bool = True


def same_words(claim: str, reference: str) -> Exact | None:
    def spelt(text: str) -> list[str]:
        """Capitals count in short words, as in Co and CO."""
        words = text.strip(" .!\"'").split()
        return [word if len(word) == 2 else word.casefold() for word in words]

    return Exact(True, agrees(reference)) if spelt(claim) == spelt(reference) != [] else None


def wanted_json(reference: str) -> dict[str, Any] | list[Any] | None:
    """The object or list that a reference is."""
    return parse_json(reference) if reference.lstrip("`json \n").startswith(("{", "[")) else None


def same_json(answer: str, reference: str) -> Exact | None:
    if (wanted := wanted_json(reference)) is None or (given := parse_json(answer)) is None:
        return None
    try:
        problem = next(_json_differences(given, wanted, ""), None)
    except RecursionError:
        problem = "is nested too deeply to compare"
    return Exact(not problem, f"The answer's JSON {problem or 'equals that of the reference'}.")


def _json_differences(given: Any, wanted: Any, place: str) -> Iterator[str]:
    if isinstance(given, dict) and isinstance(wanted, dict):
        for key in wanted | given:
            name = f"{place}.{key}".removeprefix(".")
            if key in given and key in wanted:
                yield from _json_differences(given[key], wanted[key], name)
            else:
                yield f"lacks {quoted(name)}" if key in wanted else f"adds {quoted(name)}"
    elif isinstance(given, list) and isinstance(wanted, list) and len(given) == len(wanted):
        for number, both in enumerate(zip(given, wanted, strict=True)):
            yield from _json_differences(*both, f"{place}[{number}]")
    elif given != wanted or isinstance(given, bool) != isinstance(wanted, bool):
        x, y = (quoted(json.dumps(value, ensure_ascii=False)) for value in (given, wanted))
        yield f"has {x}{f' at {quoted(place)}' if place else ''}, and the reference {y}"


def same_polarity(claim: str, reference: str) -> Exact | None:
    """Yes against no is always wrong. A longer yes may still go on to say no."""
    wanted, replies = POLARITY.match(reference), list(POLARITY.finditer(claim))
    if not wanted or wanted.start(1) or not replies:
        return None
    given = replies[-1]
    if (given[1].lower() in YES) != (wanted[1].lower() in YES):
        spans = Span(*given.span(1), given[1]), Span(*wanted.span(1), wanted[1])
        difference = Difference(Kind.NEGATION, *spans)
        return Exact(False, says_otherwise(difference), (difference,))
    is_bare = max(len(text.split()) for text in (claim, reference)) <= LONGEST_BARE_REPLY
    says_only_yes = len(claim.split()) == 1 or len(reference.split()) == 1
    if is_bare and says_only_yes and len(replies) == 1:
        return Exact(True, agrees(wanted[1]))
    return None


def same_choice(claim: str, reference: str) -> Exact | None:
    if not (choice := CHOICE.fullmatch(reference)):
        return None
    wanted = next(letter for letter in choice.groups() if letter).upper()
    marks = list(FINAL.finditer(claim))
    final = FINAL_LETTER.match(claim, marks[-1].end()) if marks else None
    named = [final] if final else list(LETTERS.finditer(claim))
    named = named or list(re.finditer(r"\A\(?([a-j])\)?\.?\Z", claim))
    letters = {found[1].upper() for found in named}
    # "J. Smith" is no choice, unless the answer names its own as one.
    if not letters or (choice[4] and not (final or CHOICE.fullmatch(claim))):
        return None
    if len(letters) > 1:
        is_guess = re.search(rf"{LETTER},? (?:or|and) {LETTER}", claim)
        return Exact(False, "The answer names several choices.") if is_guess else None
    if SECOND_THOUGHT.search(claim, named[0].start() if final else 0) and not final:
        return None
    if letters == {wanted}:
        return Exact(True, agrees(wanted))
    spans = Span(*named[0].span(1), named[0][1]), Span(0, len(reference), reference)
    difference = Difference(Kind.IDENTIFIER, *spans)
    return Exact(False, says_otherwise(difference), (difference,))


def listed_options(reference: str, question: str) -> tuple[str, list[str]] | None:
    """What the question lists under the reference's letter, and under the others."""
    choice = CHOICE.fullmatch(reference)
    if not choice or choice[4]:
        return None
    options = {letter.upper(): text for letter, text in OPTION.findall(question)}
    right = options.pop((choice[1] or choice[2]).upper(), None)
    return (right, list(options.values())) if right and options else None


def other_option(claim: str, right: str, others: list[str]) -> Exact | None:
    if not any(same_words(claim, other) for other in others):
        return None
    return Exact(False, f"The answer chooses {quote(claim)}, and the reference {quote(right)}.")


def same_value(claim: Analysis, reference: Analysis, boxed: int | None) -> Exact | None:
    """A reference that is one value, against a claim that is one or marks one as final.

    `boxed` is where the last boxed answer starts in the claim.
    """
    wanted = only_value(reference)
    given = wanted and (only_value(claim) or _final_value(claim, boxed))
    if not (wanted and given):
        return None
    agreement = compare_values(given, wanted)
    if agreement in (Agreement.SAME, Agreement.A_MORE_PRECISE):
        return Exact(True, agrees(reference.text))
    if agreement not in DISAGREEING:
        return None
    spans = value_span(claim, given), value_span(reference, wanted)
    difference = Difference(kind_of_values(given, wanted), *spans)
    return Exact(False, says_otherwise(difference), (difference,))


def _final_value(claim: Analysis, boxed: int | None) -> Value | None:
    start = max([found.end() for found in FINAL.finditer(claim.text)] + [boxed or -1])
    later = [value for value in claim.values if value_span(claim, value).end > start >= 0]
    if len(later) != 1 or value_span(claim, later[0]).start > start + 1:
        return None
    rest = claim.text[value_span(claim, later[0]).end :]
    is_whole = not re.match(r" ?[-+*/×^=π(]|\w", rest)
    return later[0] if is_whole and not SECOND_THOUGHT.search(rest) else None
