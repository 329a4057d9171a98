"""Finds where an answer takes back what it has said."""

import re
from typing import NamedTuple

from samesense.analysis.sentences import split_sentences
from samesense.judge.answer_words import stems

MOST_WITHDRAWN = 3  # sentences; in a longer answer a correction is of the last one only

WRONG = (
    r"(?:wrong|incorrect|false|untrue|mistaken|inaccurate|outdated|out of date|obsolete|a mistake"
    r"|an error|a typo|a lie|made up|(?:not|no longer) (?:\w{1,12} )?"
    r"(?:right|correct|true|accurate|valid|the case))"
)
IS_WRONG = (
    rf"(?:(?:['’]s| is| was| are| were)(?: \w{{1,12}}ly| all)? {WRONG}"
    r"| (?:is|was)n['’]t (?:\w{1,12} )?(?:right|correct|true|accurate|the case)"
    r"| no longer (?:applies|holds))"
)
MY_WORDS = (
    r"(?:what i (?:just )?(?:said|wrote|told you)|(?:all of |everything )?(?:the )?above"
    r"|(?:my|the|that) (?:previous|earlier|last|first|above) "
    r"(?:answer|statement|reply|response|message|sentence|claim)|my (?:answer|statement|reply))"
)
TAKES_BACK = re.compile(
    r"\b(?:i (?:\w{1,6} ){0,2}take (?:that|it|this)(?: all)? back|(?:scratch|strike|scrap) that"
    r"|(?:i|me) (?:\w{1,6} ){0,2}(?:retract|withdraw)(?: (?:that|this|it))?"
    rf"|(?:ignore|disregard|forget) (?:{MY_WORDS}|everything|i said)|{MY_WORDS}{IS_WRONG}"
    r"|i(?: was| am|['’]m) (?:wrong|mistaken|incorrect|confus\w{2,3}|thinking of)"
    r"|i mis(?:spoke|read|remembered|stated|calculated|typed)|i stand corrected"
    r"|i(?:['’]ve| have)? (?:made (?:a mistake|an error|(?:that|it|this) up)|mixed|confused"
    r"|got (?:that|it|this) (?:wrong|backwards)|gave you the wrong|was looking at (?:the wrong|an? "
    r"(?:old|outdated|different)))|my (?:mistake|bad|error)|i meant(?: to say)?|i should have said"
    r"|let me correct (?:that|myself)|just kidding|never ?mind(?: that)?(?= ?[.,!;:–—-])"
    r"|no,? wait|wait[,.!]{0,3} no(?= ?[.,!;:–—-])|actually,? no(?= ?[.,!;:–—-])"
    r"|or rather|i (?:can['’]t|cannot) (?:\w{1,12}ly )?(?:confirm|verify|stand by) (?:that|this)"
    r"(?= ?(?:[.,!;]|\Z))|on second thoughts?|i (?:do not|don['’]t) (?:actually|really) know"
    r"|(?:actually|honestly|in truth),? i (?:do not know|don['’]t know|have no idea))\b"
    r"|(?<=[.!?(\[\n,–—-]) ?(?:correction ?[:,–—-]|make that\b)",
    re.I,
)
# An interjection, and in its sentence a "that" which was about something else or is over.
DISOWNS = re.compile(
    r"\b(?:sorry|oops|wait|hmm|apologies|actually|edit|update|hold on)[,:.!][^.!?\n]{0,40}?"
    r"\b(?:that|this|those)\b[^.!?\n]{0,40}?"
    r"\b(?:old|outdated|wrong|different|another|ended|expired|changed|discontinued|no longer)\b",
    re.I,
)
# These may also reject what somebody else says.
REJECTS = re.compile(
    rf"\b(?:(?:that|this|which)(?: (?:answer|information|figure|statement))?{IS_WRONG}"
    r"|none of (?:that|this) is (?:true|right|correct)|(?:ignore|disregard|forget) (?:that|this))"
    r"(?= ?(?:[.,!;:–—)-]|\Z|any ?more|though|now|and\b))",
    re.I,
)
SOMEBODY_ELSE = re.compile(
    r"\b(?:many|some|people|often|think|thought|believe|assume|say|says|claim|myth|heard|tempting"
    r"|joke|stereotype|rumou?r|popular|common|said|belief"
    r"|option|if|warning|message|prompt|email)\w{0,2}\b",
    re.I,
)
WAVERS = re.compile(
    r"(?<=[.!?(\n,;–—]) ?(?:but |oh,? |well,? )?(?:actually|wait(?= ?[,.!:–—-])|hold on|hang on"
    r"|sorry|oops|hmm+|apologies|i apologi[sz]e|or (?:rather|maybe|perhaps|was it|is it)"
    r"|(?:edit|update):|(?:up)?on (?:reflection|checking|closer|further|review)|then again"
    r"|it turns out)|\bi (?:may|might|could) be (?:wrong|mistaken)|\bdon['’]t quote me",
    re.I,
)
PUNCTUATION = re.compile(r"[\s.,;:!)\]–—]*(?:- )?")


class Retraction(NamedTuple):
    """The offsets of what is withdrawn, with the words that withdraw it."""

    start: int
    end: int


def find_retraction(text: str, topic: str) -> Retraction | None:
    """The last one. `topic` has the question and what is wanted, to tell what is only an aside."""
    found = [*TAKES_BACK.finditer(text), *DISOWNS.finditer(text), *REJECTS.finditer(text)]
    if not found:
        return None
    first, last = min(found, key=re.Match.start), max(found, key=re.Match.end)
    before = [(x, y) for x, y in split_sentences(text[: last.start()]) if stems(text[x:y])]
    # An apology for an earlier turn opens the answer, and withdraws nothing of it.
    if not before or (not any(map(str.isalnum, text[: first.start()])) and len(found) == 1):
        return None
    nearby = text[before[max(-2, -len(before))][0] : last.start()]
    if all(each.re is REJECTS for each in found) and SOMEBODY_ELSE.search(nearby):
        return None
    gap = PUNCTUATION.match(text, last.end())
    end = gap.end() if gap else last.end()
    said, then, wanted = stems(text[: first.start()]), stems(text[end:]), stems(topic)
    if (said & then) - wanted and not then & wanted:  # it corrects another fact
        return None
    is_sweeping = len(before) <= MOST_WITHDRAWN or end == len(text)
    own = [start for start, stop in before if stop <= first.start() and text[stop - 1] in ".!?"]
    return Retraction(0 if is_sweeping or not own else own[-1], end)


def wavers(text: str) -> bool:
    """Whether the text shows second thoughts, whatever they are about."""
    return any(pattern.search(text) for pattern in (WAVERS, TAKES_BACK, DISOWNS, REJECTS))
