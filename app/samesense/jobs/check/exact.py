"""Rules that settle an answer without the judge. Each returns None where it cannot tell."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from samesense.analysis.chat import parse_json
from samesense.analysis.values.agreement import Agreement, compare_values
from samesense.core.messages import Message
from samesense.core.result import Difference, Kind
from samesense.core.text import Analysis, Span
from samesense.core.value import Value
from samesense.jobs.check.patterns import any_of, phrases, whole_phrases
from samesense.jobs.check.reasons import agrees, quote, says_otherwise
from samesense.judge.answer_values import only_value
from samesense.judge.vetoes import DISAGREEING, kind_of_values, value_span

YES = ("yes", "yeah", "yep", "true", "correct")
NO = ("no", "nope", "false", "incorrect")
LONGEST_BARE_REPLY = 5  # words, as in "No, it is not."

# A yes or no that stands alone: "No, it is not", "Sorry, yes.", but not "No fees apply".
YES_OR_NO = phrases(
    any_of(r"\A", r"[.!?:\n] *", r"\b(?:actually|answer is|wait|sorry|so),? ")
    + f"(?P<reply>{any_of(*YES, *NO)})"
    + r"(?= *(?:[.,!;:–—\n]|- |\Z))"
)
# A whole text that is a choice of a multiple-choice question.
CHOICE = re.compile(
    r"""
    \(? (?P<capital>[A-J]) \)? \.?                                # B, (B), B.
    | \(? (?P<small>[a-j]) \)                                     # b), (b)
    | \(? (?P<label>[A-J]) [).] [ ]+ (?P<wording>\S.{0,300})      # B) Carbon dioxide
    """,
    re.VERBOSE,
)
# A choice's letter within a text: B, (B) or (b), but not the start of "I'm" or "B.C.".
LETTER = r"\(?\b([A-J]|(?<=\()[a-j](?=\)))\b\)?(?!'|\.\w)"
ARTICLE_OR_PRONOUN = r"A [a-z]+\b(?<! is)(?<! or)(?<! and)|I\b"  # "A dog", but not "A is right"
NAMED_LETTER = re.compile(f"(?!{ARTICLE_OR_PRONOUN}){LETTER}")
LONE_SMALL_LETTER = re.compile(r"\A\(?([a-j])\)?\.?\Z")
SEVERAL_LETTERS = re.compile(f"{LETTER},? (?:or|and) {LETTER}")
# An option that a question lists: "B) Carbon dioxide", up to the next one or the line's end.
OPTION = re.compile(
    r"""
    (?: ^ | \s ) \(? (?P<letter>[A-J]) [).:] [ ]+
    (?P<wording>.{1,300}?) [,;]?
    (?= \s \(? [A-J] [).:] [ ] | $ )
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
# "The final answer is ", "Correct option: "
FINAL_LEAD_IN = phrases(
    r"\b(?:final answer|(?:correct |right |exact )?(?:answer|option|choice))(?: is:?|:)\s*"
)
# The one letter after such a lead-in: "option B", but not "B or C".
FINAL_LETTER = re.compile(rf"(?i:option )?{LETTER}(?!,? (?:or|and) \(?[A-J]\b)(?=[\s.,:]|\Z)")
# Words that may take back a letter or a value.
SECOND_THOUGHT = whole_phrases("or|not|but|however|actually|wait|sorry|wrong|correction")
# What makes a value part of a longer expression: "18 + x", "18π".
EXPRESSION_GOES_ON = re.compile(r" ?[-+*/×^=π(]|\w")


class RuleOutcome(NamedTuple):
    """What a rule decided about an answer and one reference or key point."""

    passed: bool
    reason: Message
    differences: tuple[Difference, ...] = ()
    sure: bool = True


class ListedOptions(NamedTuple):
    """The wording of the options that a multiple-choice question lists."""

    right: str
    wrong: list[str]


def compare_words(answer: str, reference: str) -> RuleOutcome | None:
    """Passes an answer that is the reference, word for word."""
    words = _comparable_words(answer)
    if words and words == _comparable_words(reference):
        return RuleOutcome(True, agrees(reference))
    return None


def _comparable_words(text: str) -> list[str]:
    """The words in lower case. Those of two letters keep their case, since Co is not CO."""
    words = text.strip(" .!\"'").split()
    return [word if len(word) == 2 else word.casefold() for word in words]


def expected_json(reference: str) -> dict[str, Any] | list[Any] | None:
    """The object or list that a reference is, also within a code fence."""
    return parse_json(reference) if reference.lstrip("`json \n").startswith(("{", "[")) else None


def compare_json(answer: str, reference: str) -> RuleOutcome | None:
    """Compares an answer and a reference that are both JSON. The order of keys does not count."""
    if (expected := expected_json(reference)) is None or (given := parse_json(answer)) is None:
        return None
    try:
        difference = next(_json_differences(given, expected, ""), None)
    except RecursionError:
        return RuleOutcome(False, Message("answer_json_too_deep"))
    if difference:
        return RuleOutcome(False, difference)
    return RuleOutcome(True, Message("answer_json_equal"))


def _json_differences(given: Any, expected: Any, path: str) -> Iterator[Message]:
    if isinstance(given, dict) and isinstance(expected, dict):
        for key in expected | given:
            inner_path = f"{path}.{key}".removeprefix(".")
            if key not in given:
                yield Message("answer_json_lacks_key", path=inner_path)
            elif key not in expected:
                yield Message("answer_json_adds_key", path=inner_path)
            else:
                yield from _json_differences(given[key], expected[key], inner_path)
    elif isinstance(given, list) and isinstance(expected, list) and len(given) == len(expected):
        for index, items in enumerate(zip(given, expected, strict=True)):
            yield from _json_differences(*items, f"{path}[{index}]")
    # Python holds that 1 == True, and JSON does not.
    elif given != expected or isinstance(given, bool) != isinstance(expected, bool):
        answer, reference = (json.dumps(value, ensure_ascii=False) for value in (given, expected))
        if path:
            yield Message("answer_json_differs_at", answer=answer, reference=reference, path=path)
        else:
            yield Message("answer_json_differs", answer=answer, reference=reference)


def opening_yes_or_no(text: str) -> re.Match[str] | None:
    """The yes or no that is the text's very first word."""
    found = YES_OR_NO.match(text)
    return found if found and found.start("reply") == 0 else None


def is_yes(reply: re.Match[str]) -> bool:
    """Whether a match of `YES_OR_NO` is a yes."""
    return reply["reply"].lower() in YES


def compare_yes_or_no(answer: str, reference: str) -> RuleOutcome | None:
    """Fails a yes against a no. Passes only a bare reply, since a longer one may go on to deny."""
    expected, replies = opening_yes_or_no(reference), list(YES_OR_NO.finditer(answer))
    if not expected or not replies:
        return None
    given = replies[-1]
    if is_yes(given) != is_yes(expected):
        return _failure(Kind.NEGATION, _span_of(given, "reply"), _span_of(expected, "reply"))
    shorter, longer = sorted(len(text.split()) for text in (answer, reference))
    if shorter == 1 and longer <= LONGEST_BARE_REPLY and len(replies) == 1:
        return RuleOutcome(True, agrees(expected["reply"]))
    return None


def compare_choice(answer: str, reference: str) -> RuleOutcome | None:
    """Compares the letter that an answer chooses with a reference such as "B"."""
    if not (choice := CHOICE.fullmatch(reference)):
        return None
    lead_ins = list(FINAL_LEAD_IN.finditer(answer))
    final = FINAL_LETTER.match(answer, lead_ins[-1].end()) if lead_ins else None
    # The reference "J. Smith" may be a name, unless the answer too is plainly a choice.
    if choice["wording"] and not (final or CHOICE.fullmatch(answer)):
        return None
    if final:
        named = [final]
    else:
        named = list(NAMED_LETTER.finditer(answer)) or list(LONE_SMALL_LETTER.finditer(answer))
    letters = {found[1].upper() for found in named}
    if len(letters) > 1 and SEVERAL_LETTERS.search(answer):
        return RuleOutcome(False, Message("answer_names_several_choices"))
    if len(letters) != 1 or (not final and SECOND_THOUGHT.search(answer)):
        return None
    if letters == {_letter_of(choice)}:
        return RuleOutcome(True, agrees(_letter_of(choice)))
    return _failure(Kind.IDENTIFIER, _span_of(named[0], 1), Span(0, len(reference), reference))


def _letter_of(choice: re.Match[str]) -> str:
    return (choice["capital"] or choice["small"] or choice["label"]).upper()


def listed_options(reference: str, question: str) -> ListedOptions | None:
    """The question's options, if the reference is only the letter of one of them."""
    choice = CHOICE.fullmatch(reference)
    if not choice or choice["wording"]:
        return None
    options = {letter.upper(): wording for letter, wording in OPTION.findall(question)}
    right = options.pop(_letter_of(choice), None)
    return ListedOptions(right, list(options.values())) if right and options else None


def without_options(question: str) -> str:
    """A multiple-choice question without its list of options."""
    return OPTION.sub("", question)


def compare_with_wrong_options(answer: str, options: ListedOptions) -> RuleOutcome | None:
    """Fails an answer that is the wording of a wrong option."""
    if not any(compare_words(answer, wrong) for wrong in options.wrong):
        return None
    return RuleOutcome(
        False,
        Message("answer_chooses_otherwise", answer=quote(answer), reference=quote(options.right)),
    )


def compare_value(answer: Analysis, reference: Analysis, box: int | None) -> RuleOutcome | None:
    r"""Compares a reference that is one value with an answer that is one, or marks one as final.

    `box` is the offset in the answer of what stood in its last \boxed{}.
    """
    if not (expected := only_value(reference)):
        return None
    if not (given := only_value(answer) or _final_value(answer, box)):
        return None
    agreement = compare_values(given, expected)
    if agreement in (Agreement.SAME, Agreement.A_MORE_PRECISE):
        return RuleOutcome(True, agrees(reference.text))
    if agreement not in DISAGREEING:
        return None
    kind = kind_of_values(given, expected)
    return _failure(kind, value_span(answer, given), value_span(reference, expected))


def _final_value(answer: Analysis, box: int | None) -> Value | None:
    """The value in the last box or after the last "the answer is", if no other follows."""
    starts = [found.end() for found in FINAL_LEAD_IN.finditer(answer.text)]
    if box:
        starts.append(box)
    if not starts:
        return None
    start = max(starts)
    later = [value for value in answer.values if value_span(answer, value).end > start]
    if len(later) != 1:
        return None
    span = value_span(answer, later[0])
    rest = answer.text[span.end :]
    if span.start > start + 1 or EXPRESSION_GOES_ON.match(rest) or SECOND_THOUGHT.search(rest):
        return None
    return later[0]


def _span_of(found: re.Match[str], group: int | str) -> Span:
    return Span(found.start(group), found.end(group), found[group])


def _failure(kind: Kind, in_answer: Span, in_reference: Span) -> RuleOutcome:
    difference = Difference(kind, in_answer, in_reference)
    return RuleOutcome(False, says_otherwise(difference), (difference,))
