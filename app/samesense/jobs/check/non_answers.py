"""Recognises text that only stands where an answer should: placeholders, errors, loops, echoes.

These functions only describe a text. `screening.py` decides what follows from them.
"""

import re
from functools import cache
from typing import NamedTuple

import numpy as np

from samesense.analysis.chat import parse_json
from samesense.core import wordlists
from samesense.jobs.check.patterns import any_of, phrases, whole_phrases
from samesense.judge.calibration import WORD

# A loop repeats a phrase of at most so many words, so many times, and has so many words in all.
LONGEST_LOOP_PHRASE = 80
FEWEST_LOOP_REPEATS = 4
FEWEST_LOOP_WORDS = 12
# An echo has this share of the question's words. With fewer, it may be an answer that the
# question happens to mention.
SHARE_OF_ECHO = 0.6

# "the final answer is ", in lower case and without punctuation
LEAD_IN = re.compile(r"\A(?:the |my )?(?:final )?(?:answer|response|output|result)(?: is)? ")
UNFILLED_TEMPLATE = phrases(
    r"\$?\{{1,2} ?[\w.]{1,40} ?\}{1,2}",  # {{answer}}, ${name}
    "%s",
    r"lorem ipsum[\s\S]*",
    # [insert name], <empty>
    r"[\[<(](?:insert|your|add|enter|placeholder|answer|response|no |empty)[\w ]{0,60}[\]>)]",
    # "Your answer goes here"
    r"(?:insert|type|enter|write|your) [\w ]{0,20}(?:answer|response|text) (?:goes )?here",
)
ONLY_PUNCTUATION = re.compile(r"""[-\s.…?!_*–—,:;"'`(){}\[\]]+""")

ERROR_HEADING = any_of(
    # "Error:", "[API error]", "Fatal error 12"
    r"(?:\w{1,20} ){0,2}(?:error|exception|fatal)\W{0,2}(?:[:\]]|\Z|\d{3}\b|code\b)",
    # "openai.RateLimitError", "Traceback (most recent call last)"
    r"[\w.]{1,60}(?-i:Error|Exception)\b|traceback \(|exception in thread",
    # "HTTP/1.1 503", "502 Bad Gateway", "404 Not Found"
    r"http[/\d. ]{1,6}[45]\d\d",
    r"(?:[45]\d\d\W{1,3})?"
    + any_of(
        "internal server error|bad gateway|bad request|gateway time-?out",
        "service (?:temporarily )?unavailable|too many requests",
    ),
    r"40\d\W{1,3}(?:not found|forbidden|unauthori[sz]ed)",
)
ERROR_PHRASE = any_of(
    "something went wrong",
    r"an? (?:\w{1,12} )?error (?:has )?occurred|(?:encountered|there was) an error",
    "(?:request|connection|operation) (?:has )?(?:timed out|failed|refused|reset)",
    "(?:rate limit|quota|context length) (?:exceeded|reached)|exceeded your",
    "maximum context length|(?:invalid|incorrect) api key|is (?:currently )?overloaded",
    "failed to (?:fetch|generate|connect|load|get)|try again later",
)
ERROR_MESSAGE = phrases(rf"\A\W{{0,5}}{ERROR_HEADING}", rf"\A.{{0,60}}?\b{ERROR_PHRASE}")
ABOUT_ERRORS = phrases(
    "error|exception",
    r"\b(?:fail|crash|rais|throw|status|http|message|time[ds]? ?out|exceed|limit|wrong)",
    r"\b(?:retry|again|print|output)",
)

JSON_OPENING = re.compile(
    r"""
    \{ \s{0,40} ["']                                          # an object, anywhere
    | (?: \A | (?<=[\n:]) ) [ ]{0,8} \[ \s{0,40} [-\d"'{\[]   # a list, on a new line or after ":"
    """,
    re.VERBOSE,
)
JSON_KEY = re.compile(r'"[^"\n]{1,80}" ?:')
JSON_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|[{}\[\]]', re.DOTALL)
# "hahahaha...": up to 12 letters, at least 16 times
REPEATED_LETTERS = re.compile(r"([^\W\d_]{1,12}?)\1{15,}")
QUESTION_WORD = whole_phrases("what|which|who|whom|whose|when|where|why|how")
OPENS_A_QUESTION = phrases(r"(?:wh\w{1,3}|how|is|are|was|were|do|does|did|can|could|would|will)\b")
# "The capital is", "They are red, ...". But "Yes it is" is a whole sentence.
UNFINISHED_END = re.compile(
    any_of(" (?:the|an|of|by|and|or|with|because|(?<!it )is)", "[,:]") + r" ?(?:\.{3}|…)?\Z"
)


class Loop(NamedTuple):
    """The offsets of a stretch of text that repeats itself."""

    start: int
    second_copy: int
    end: int


class _PlaceholderGroup(NamedTuple):
    """A row of `data/placeholders.txt`."""

    synonyms: list[str]
    cues: list[str]  # words by which a reference shows that this may be its answer


def bare_words(text: str) -> str:
    """The text's words in lower case, without punctuation."""
    return " ".join(WORD.findall(text.lower()))


def as_placeholder(text: str) -> str | None:
    """The listed placeholder that the whole text is, such as "n a" for "Answer: N/A."."""
    words = LEAD_IN.sub("", bare_words(text))
    return words if words in _placeholder_groups() else None


def are_same_placeholder(one: str, other: str | None) -> bool:
    """Whether two placeholders mean the same, as "n a" and "not applicable" do."""
    return other in _placeholder_groups()[one].synonyms


def placeholder_may_answer(placeholder: str, reference: str) -> bool:
    """Whether a placeholder could be the real answer, as "none" is for "There are no fees"."""
    group = _placeholder_groups()[placeholder]
    words = f" {bare_words(reference)} "
    return any(f" {cue} " in words for cue in group.synonyms + group.cues)


@cache
def _placeholder_groups() -> dict[str, _PlaceholderGroup]:
    groups: dict[str, _PlaceholderGroup] = {}
    for row in wordlists.rows("placeholders"):
        synonyms, cues = (side.strip().split(", ") for side in ", ".join(row).split("|"))
        groups |= dict.fromkeys(synonyms, _PlaceholderGroup(synonyms, cues))
    return groups


def is_unfilled_template(text: str) -> bool:
    """Whether the text is a slot such as {{answer}}, or nothing but punctuation."""
    return bool(UNFILLED_TEMPLATE.fullmatch(text.rstrip(".")) or ONLY_PUNCTUATION.fullmatch(text))


def is_error_message(text: str) -> bool:
    """Whether the text opens as a program's report of a failure does."""
    return bool(ERROR_MESSAGE.search(text))


def is_about_errors(text: str) -> bool:
    """Whether a question or a reference is of a kind that an error message could answer."""
    return bool(ABOUT_ERRORS.search(text))


def has_cut_off_json(text: str) -> bool:
    """Whether a JSON object or list begins, and the text ends before it does."""
    if not (opening := JSON_OPENING.search(text)):
        return False
    depth = 0
    for found in JSON_STRING_OR_BRACKET.finditer(text, opening.start()):
        if found[0] in ("{", "["):
            depth += 1
        elif found[0] in ("}", "]"):
            depth -= 1
            if depth == 0:
                return False
    return not text.rstrip(" .").endswith(")")  # [0, 1) is an interval


def has_invalid_json(text: str) -> bool:
    """Whether the text has a JSON key, and is too malformed to read."""
    return bool(JSON_KEY.search(text)) and parse_json(text) is None


def find_loop(text: str) -> Loop | None:
    """The longest stretch that says the same words, or else the same letters, over and over."""
    words = list(WORD.finditer(text))
    hashes = np.array([hash(word[0].lower()) for word in words])
    loop, loop_words = None, 0
    for period in range(1, min(LONGEST_LOOP_PHRASE, len(words) // FEWEST_LOOP_REPEATS) + 1):
        # Between two breaks, each word is the same as the one a period later.
        differs = hashes[period:] != hashes[:-period]
        breaks = np.flatnonzero(np.concatenate([[True], differs, [True]]))
        longest = int(np.diff(breaks).argmax())
        first = int(breaks[longest])
        count = int(breaks[longest + 1]) - first - 1 + period
        if count > loop_words and count >= max(FEWEST_LOOP_WORDS, FEWEST_LOOP_REPEATS * period):
            last = words[first + count - 1]
            loop = Loop(words[first].start(), words[first + period].start(), last.end())
            loop_words = count
    if loop:
        return loop
    letters = REPEATED_LETTERS.search(text)
    return Loop(letters.start(), letters.end(1), letters.end()) if letters else None


def only_echoes(answer: str, question: str, reference: str) -> bool:
    """Whether the answer repeats the question, or leads up to an answer, and adds nothing."""
    said, asked, expected = (
        set(bare_words(text).split()) for text in (answer, question, reference)
    )
    if said and said != expected and bare_words(answer) == bare_words(question):
        return answer.endswith("?") or bool(OPENS_A_QUESTION.match(answer))

    framing = wordlists.words("framing-words")  # such as "well" and "answer"
    lacks_a_word = any(word.removesuffix("s") not in said for word in expected - asked - framing)
    adds_a_word = bool(said - asked - framing)
    if not lacks_a_word or adds_a_word or not answer.isascii():
        return False
    if said <= framing:
        # One such word alone may be the answer, and "That is correct" is a yes.
        shares_a_word = bool(said & (expected - {"the", "is", "a"}))
        return len(said) > 1 and not shares_a_word and "correct" not in said

    # A question can be answered in its own words if it wants a yes, offers a choice, or follows
    # a sentence that holds the answer.
    if not QUESTION_WORD.search(question) or "or" in asked or "." in question[:-1]:
        return False
    topic = asked - framing - set(QUESTION_WORD.findall(question.lower()))
    return len(said & topic) >= SHARE_OF_ECHO * len(topic)


def breaks_off(text: str) -> bool:
    """Whether the text ends where no sentence can, as on "the" or a comma."""
    return bool(UNFINISHED_END.search(text))


def only_asks(text: str) -> bool:
    """Whether the text is one question, such as "Which plan do you mean?"."""
    is_one_sentence = not re.search(r"[.!?:\n]", text[:-1])
    return bool(OPENS_A_QUESTION.match(text)) and text.endswith("?") and is_one_sentence
