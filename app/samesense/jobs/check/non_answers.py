"""Recognises text that only stands where an answer should. These functions decide nothing."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np

from samesense.analysis.chat import parse_json
from samesense.core import wordlists
from samesense.judge.calibration import WORD

LONGEST_PERIOD = 80  # words of what a loop repeats
FEWEST_REPEATS, FEWEST_LOOP_WORDS = 4, 12
SHARE_OF_ECHO = 0.6  # of the question's words; fewer may be an answer that the question mentions

LEAD_IN = re.compile(r"\A(?:the |my )?(?:final )?(?:answer|response|output|result)(?: is)? ")
TEMPLATE = re.compile(
    r"\$?\{{1,2} ?[\w.]{1,40} ?\}{1,2}|%s|lorem ipsum.*"
    r"|[\[<(](?:insert|your|add|enter|placeholder|answer|response|no |empty)[\w ]{0,60}[\]>)]"
    r"|(?:insert|type|enter|write|your) [\w ]{0,20}(?:answer|response|text) (?:goes )?here",
    re.I | re.S,
)
MARKS_ONLY = re.compile(r"""[-\s.…?!_*–—,:;"'`(){}\[\]]+""")
ERROR_MESSAGE = re.compile(
    r"\A\W{0,5}(?:(?:\w{1,20} ){0,2}(?:error|exception|fatal)\W{0,2}(?:[:\]]|\Z|\d{3}\b|code\b)"
    r"|[\w.]{1,60}(?-i:Error|Exception)\b|traceback \(|exception in thread|http[/\d. ]{1,6}[45]\d\d"
    r"|(?:[45]\d\d\W{1,3})?(?:internal server error|bad gateway|bad request|gateway time-?out"
    r"|service (?:temporarily )?unavailable|too many requests)"
    r"|40\d\W{1,3}(?:not found|forbidden|unauthori[sz]ed))"
    r"|\A.{0,60}?\b(?:something went wrong|an? (?:\w{1,12} )?error (?:has )?occurred"
    r"|(?:encountered|there was) an error|(?:request|connection|operation) (?:has )?"
    r"(?:timed out|failed|refused|reset)|(?:rate limit|quota|context length) (?:exceeded|reached)"
    r"|exceeded your|maximum context length|(?:invalid|incorrect) api key|is (?:currently )?"
    r"overloaded|failed to (?:fetch|generate|connect|load|get)|try again later)",
    re.I,
)
ABOUT_ERRORS = re.compile(
    r"error|exception|\b(?:fail|crash|rais|throw|status|http|message|time[ds]? ?out|exceed|limit"
    r"|wrong|retry|again|print|output)",
    re.I,
)
JSON_OPENING = re.compile(r"""\{\s{0,40}["']|(?:\A|(?<=[\n:])) {0,8}\[\s{0,40}[-\d"'{\[]""")
JSON_KEY = re.compile(r'"[^"\n]{1,80}" ?:')
JSON_PART = re.compile(r'"(?:[^"\\]|\\.)*+"?|[{}\[\]]', re.S)
REPEATED_LETTERS = re.compile(r"([^\W\d_]{1,12}?)\1{15,}")
OPEN_QUESTION = re.compile(r"\b(?:what|which|who|whom|whose|when|where|why|how)\b", re.I)
OPEN_END = re.compile(r"(?: (?:the|an|of|by|and|or|with|because|(?<!it )is)|[,:]) ?(?:\.{3}|…)?\Z")
ASKS = re.compile(r"(?:wh\w{1,3}|how|is|are|was|were|do|does|did|can|could|would|will)\b", re.I)


class Loop(NamedTuple):
    """Offsets in the text."""

    start: int
    second_copy: int
    end: int


def bare_words(text: str) -> str:
    """The text's words in lower case, without punctuation."""
    return " ".join(WORD.findall(text.lower()))


def placeholder(text: str) -> str | None:
    """The listed placeholder that the whole text is, such as "n a" for "Answer: N/A."."""
    words = LEAD_IN.sub("", bare_words(text))
    return words if words in _placeholder_rows() else None


def are_same_placeholder(one: str, other: str | None) -> bool:
    """Whether two placeholders mean the same, as "n a" and "not applicable" do."""
    return other in _placeholder_rows()[one][0]


def leaves_room_for(found: str, reference: str) -> bool:
    """Whether a reference has words that could make the placeholder its answer."""
    alike, cues = _placeholder_rows()[found]
    words = f" {bare_words(reference)} "
    return any(f" {cue} " in words for cue in (*alike, *cues))


@cache
def _placeholder_rows() -> dict[str, tuple[list[str], list[str]]]:
    found: dict[str, tuple[list[str], list[str]]] = {}
    for row in wordlists.rows("placeholders"):
        alike, cues = (side.strip().split(", ") for side in ", ".join(row).split("|"))
        found |= dict.fromkeys(alike, (alike, cues))
    return found


def is_template(text: str) -> bool:
    """A slot that was never filled, such as {{answer}}, or nothing but punctuation."""
    return bool(TEMPLATE.fullmatch(text.rstrip(".")) or MARKS_ONLY.fullmatch(text))


def is_error_message(text: str) -> bool:
    """Whether the text opens as a program's report of a failure does."""
    return bool(ERROR_MESSAGE.search(text))


def has_open_json(text: str) -> bool:
    """Whether a JSON object or list begins, and the text ends before it does."""
    if not (opening := JSON_OPENING.search(text)):
        return False
    depth = 0
    for part in JSON_PART.finditer(text, opening.start()):
        depth += (part[0] in "{[") - (part[0] in "}]")
        if not depth and part[0] in "}]":
            return False
    return not text.rstrip(" .").endswith(")")  # [0, 1) is an interval


def has_broken_json(text: str) -> bool:
    """Whether the text has a JSON key, and is too malformed to read."""
    return bool(JSON_KEY.search(text)) and parse_json(text) is None


def find_loop(text: str) -> Loop | None:
    """The longest stretch that says the same words over and over."""
    words = list(WORD.finditer(text))
    hashes = np.array([hash(word[0].lower()) for word in words])
    first = period = length = 0
    for step in range(1, min(LONGEST_PERIOD, len(words) // FEWEST_REPEATS) + 1):
        # Between two breaks, each word is the same as the one a step later.
        breaks = np.flatnonzero(np.concatenate([[True], hashes[step:] != hashes[:-step], [True]]))
        longest = int(np.diff(breaks).argmax())
        size = int(breaks[longest + 1] - breaks[longest]) - 1 + step
        if size > length and size >= max(FEWEST_LOOP_WORDS, FEWEST_REPEATS * step):
            first, period, length = int(breaks[longest]), step, size
    if length:
        last = words[first + length - 1]
        return Loop(words[first].start(), words[first + period].start(), last.end())
    letters = REPEATED_LETTERS.search(text)
    return Loop(letters.start(), letters.end(1), letters.end()) if letters else None


def only_echoes(text: str, question: str, reference: str) -> bool:
    """Whether the text repeats the question, or leads up to an answer, and adds nothing."""
    said, asked, wanted = (set(bare_words(each).split()) for each in (text, question, reference))
    framing = wordlists.words("framing-words")
    if said and said != wanted and bare_words(text) == bare_words(question):
        return text.endswith("?") or bool(ASKS.match(text))
    own_words = {word for word in wanted - asked - framing if word.removesuffix("s") not in said}
    if not own_words or said - asked - framing or not text.isascii():
        return False
    if not said - framing:
        # One such word, as "Well" or "Check", may be an answer in itself.
        return len(said) > 1 and not said & (wanted - {"the", "is", "a"}) and "correct" not in said
    # A question that offers the answer, or wants a yes, can be answered in its own words.
    is_open = OPEN_QUESTION.search(question) and "or" not in asked and "." not in question[:-1]
    topic = asked - framing - set(OPEN_QUESTION.findall(question.lower()))
    return bool(is_open) and len(said & topic) >= SHARE_OF_ECHO * len(topic)


def breaks_off(text: str) -> bool:
    """Whether the text ends where no sentence can, as on "the" or a comma."""
    return bool(OPEN_END.search(text))


def only_asks(text: str) -> bool:
    """Whether the text is one question, such as "Which plan do you mean?"."""
    return bool(ASKS.match(text)) and text.endswith("?") and not re.search(r"[.!?:\n]", text[:-1])
