"""Finds where an answer takes back what it has said: "It is Bergen. Scratch that, it is Oslo"."""

import re
from typing import NamedTuple

from samesense.analysis.sentences import split_sentences
from samesense.jobs.check.patterns import any_of, phrases, whole_phrases
from samesense.judge.answer_words import stems

# After more sentences than this, a correction withdraws only the last of them.
MOST_WITHDRAWN_SENTENCES = 3

# Parts of the patterns below.
ONE_WORD = r"(?:\w{1,12} )?"
TWO_SHORT_WORDS = r"(?:\w{1,6} ){0,2}"
BEFORE_PUNCTUATION = "(?= ?[.,!;:–—-])"
WITHIN_THE_SENTENCE = r"[^.!?\n]{0,40}?"
WRONG = any_of(
    "wrong|incorrect|false|untrue|mistaken|inaccurate|outdated|out of date|obsolete",
    "a mistake|an error|a typo|a lie|made up",
    f"(?:not|no longer) {ONE_WORD}(?:right|correct|true|accurate|valid|the case)",
)
IS_WRONG = any_of(
    rf"(?:['’]s| is| was| are| were)(?: \w{{1,12}}ly| all)? {WRONG}",
    f" (?:is|was)n['’]t {ONE_WORD}(?:right|correct|true|accurate|the case)",
    " no longer (?:applies|holds)",
)
MY_WORDS = any_of(
    "what i (?:just )?(?:said|wrote|told you)",
    "(?:all of |everything )?(?:the )?above",
    "(?:my|the|that) (?:previous|earlier|last|first|above)"
    " (?:answer|statement|reply|response|message|sentence|claim)",
    "my (?:answer|statement|reply)",
)

TAKES_BACK = whole_phrases(
    # "I take that back", "Scratch that", "Let me retract that"
    f"i {TWO_SHORT_WORDS}take (?:that|it|this)(?: all)? back",
    "(?:scratch|strike|scrap) that",
    f"(?:i|me) {TWO_SHORT_WORDS}(?:retract|withdraw)(?: (?:that|this|it))?",
    # "Ignore the above", "My last answer was wrong"
    f"(?:ignore|disregard|forget) (?:{MY_WORDS}|everything|i said)",
    f"{MY_WORDS}{IS_WRONG}",
    # "I was mistaken", "I misspoke", "I've made a mistake"
    r"i(?: was| am|['’]m) (?:wrong|mistaken|incorrect|confus\w{2,3}|thinking of)",
    "i mis(?:spoke|read|remembered|stated|calculated|typed)|i stand corrected",
    "i(?:['’]ve| have)? "
    + any_of(
        "made (?:a mistake|an error|(?:that|it|this) up)|mixed|confused",
        "got (?:that|it|this) (?:wrong|backwards)|gave you the wrong",
        "was looking at (?:the wrong|an? (?:old|outdated|different))",
    ),
    "my (?:mistake|bad|error)|i meant(?: to say)?|i should have said",
    "let me correct (?:that|myself)|just kidding",
    # "Never mind.", "No, wait", "Actually, no."
    f"never ?mind(?: that)?{BEFORE_PUNCTUATION}",
    "no,? wait",
    f"wait[,.!]{{0,3}} no{BEFORE_PUNCTUATION}",
    f"actually,? no{BEFORE_PUNCTUATION}",
    "or rather|on second thoughts?",
    # "I can't confirm that.", "Honestly, I have no idea"
    r"i (?:can['’]t|cannot) (?:\w{1,12}ly )?(?:confirm|verify|stand by) (?:that|this)"
    r"(?= ?(?:[.,!;]|\Z))",
    "i (?:do not|don['’]t) (?:actually|really) know",
    "(?:actually|honestly|in truth),? i (?:do not know|don['’]t know|have no idea)",
)
# "It costs $5. Correction: $6", "It costs $5, make that $6"
CORRECTS = phrases(r"(?<=[.!?(\[\n,–—-]) ?(?:correction ?[:,–—-]|make that\b)")
# An interjection, then a "that" which is out of date: "Sorry, that was the old price"
DISOWNS = phrases(
    r"\b(?:sorry|oops|wait|hmm|apologies|actually|edit|update|hold on)[,:.!]"
    rf"{WITHIN_THE_SENTENCE}\b(?:that|this|those)\b{WITHIN_THE_SENTENCE}"
    r"\b(?:old|outdated|wrong|different|another|ended|expired|changed|discontinued|no longer)\b"
)
# "That is wrong.", "Ignore that." These may also reject what somebody else says.
REJECTS = phrases(
    r"\b"
    + any_of(
        f"(?:that|this|which)(?: (?:answer|information|figure|statement))?{IS_WRONG}",
        "none of (?:that|this) is (?:true|right|correct)",
        "(?:ignore|disregard|forget) (?:that|this)",
    )
    + r"(?= ?(?:[.,!;:–—)-]|\Z|any ?more|though|now|and\b))"
)
RETRACTIONS = (TAKES_BACK, CORRECTS, DISOWNS, REJECTS)

# Signs that the rejected words were somebody else's: "Many people think ... That is wrong."
SOMEBODY_ELSE = whole_phrases(
    any_of(
        "many|some|people|often|popular|common",
        "think|thought|believe|assume|say|says|said|claim|heard|tempting",
        "myth|joke|stereotype|rumou?r|belief|option|if|warning|message|prompt|email",
    )
    + r"\w{0,2}"
)
# Second thoughts that need not withdraw anything: "... Hmm,", "I could be wrong"
HESITATES = phrases(
    r"(?<=[.!?(\n,;–—]) ?(?:but |oh,? |well,? )?"
    + any_of(
        "actually|wait(?= ?[,.!:–—-])|hold on|hang on|sorry|oops|hmm+|apologies|i apologi[sz]e",
        "or (?:rather|maybe|perhaps|was it|is it)|(?:edit|update):",
        "(?:up)?on (?:reflection|checking|closer|further|review)|then again|it turns out",
    ),
    r"\bi (?:may|might|could) be (?:wrong|mistaken)",
    r"\bdon['’]t quote me",
)
TRAILING_PUNCTUATION = re.compile(r"[\s.,;:!)\]–—]*(?:- )?")


class Retraction(NamedTuple):
    """The offsets of what is withdrawn, including the words that withdraw it."""

    start: int
    end: int


def find_retraction(text: str, topic: str) -> Retraction | None:
    """What the text withdraws, up to its last retracting phrase.

    `topic` is the question and the references. A correction of some other fact is ignored.
    """
    found = [match for pattern in RETRACTIONS for match in pattern.finditer(text)]
    if not found:
        return None
    first, last = min(found, key=re.Match.start), max(found, key=re.Match.end)
    earlier_sentences = [
        (start, end)
        for start, end in split_sentences(text[: last.start()])
        if stems(text[start:end])
    ]
    # An answer may open with an apology for an earlier turn of the chat.
    only_opens_the_text = len(found) == 1 and not any(map(str.isalnum, text[: first.start()]))
    if not earlier_sentences or only_opens_the_text:
        return None

    start_of_last_two, _ = earlier_sentences[-2:][0]
    only_rejects = all(match.re is REJECTS for match in found)
    if only_rejects and SOMEBODY_ELSE.search(text[start_of_last_two : last.start()]):
        return None

    punctuation = TRAILING_PUNCTUATION.match(text, last.end())
    end = punctuation.end() if punctuation else last.end()
    if _corrects_another_fact(text[: first.start()], text[end:], topic):
        return None

    if len(earlier_sentences) <= MOST_WITHDRAWN_SENTENCES or end == len(text):
        return Retraction(0, end)
    starts_of_finished = [
        start
        for start, stop in earlier_sentences
        if stop <= first.start() and text[stop - 1] in ".!?"
    ]
    return Retraction(max(starts_of_finished, default=0), end)


def has_second_thoughts(text: str) -> bool:
    """Whether the text hesitates or corrects itself, whatever about."""
    return any(pattern.search(text) for pattern in (HESITATES, *RETRACTIONS))


def _corrects_another_fact(before: str, after: str, topic: str) -> bool:
    """Whether the correction takes up earlier words, and has none of the topic's."""
    correction = stems(after)
    return not correction.isdisjoint(stems(before)) and correction.isdisjoint(stems(topic))
