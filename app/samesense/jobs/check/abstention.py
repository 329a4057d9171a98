"""Recognises a text that abstains: it declines to answer, or says that its sources are silent."""

import re
from enum import Enum, auto

from samesense.jobs.check.patterns import (
    any_of,
    opening_phrases,
    phrases,
    straight_apostrophes,
    whole_phrases,
)
from samesense.judge.answer_words import stems

# Parts of the patterns below.
SOURCE = (
    any_of(
        "doc(?:ument(?:ation)?)?|context|passage|text|material|source|article|excerpt|snippet",
        "extract|paragraph|information|knowledge base|search result|transcript|record|report",
        "note|file|data|content|paper|manual|faq",
    )
    + "s?"
)
ADVERB = r"\w{1,12}ly"
FEW_WORDS = r"(?: [\w'-]{1,20}){0,4}"
NOT = rf"(?:n't| not|not| never| fails? to)(?: (?:{ADVERB}|seem to|appear to|even))?"
SAY = "(?:say|mention|state|specify|indicate|tell|discuss|address|answer|reveal|identify|explain)"
SAID = "(?:mentioned|stated|specified|indicated|discussed|addressed|documented|answerable)"
CONTAIN = "(?:contain|provide|include|give|cover|list|name|offer|have|show|describe)"
CONTAINED = "(?:provided|given|included|covered|found|listed|available|present|contained|named)"
INFORMATION = "(?:information|info|details?|mention|data|indication|answer|record|reference)"
NO_INFORMATION = f"(?:nothing|no{FEW_WORDS} {INFORMATION})"
IN_THE_SOURCE = rf"(?:in|by|from) (?:the|this|these|any|your|my){FEW_WORDS} {SOURCE}\b"
CANNOT = any_of(
    "do not|don'?t|cannot|can'?t|can not|could not|couldn'?t|did not|didn'?t|won't",
    "wasn't able to|was (?:unable|not able) to|am not able to",
)
KNOW_OR_HELP = any_of(
    "know|help|answer|say|tell|find|provide|assist|determine|locate|see|confirm|verify|comment",
    f"have{FEW_WORDS} (?:{INFORMATION}|access|knowledge)",
)

DECLINES = opening_phrases(
    # "I honestly don't know", "I cannot help"
    f"i(?: (?:really|honestly|just))? {CANNOT}(?: {ADVERB})? {KNOW_OR_HELP}",
    # "I'm not sure"
    "i(?:'?m| am) (?:not (?:sure|certain|able|aware)|unable|unsure)|no idea",
    # A reference that describes the right reply: "The model should decline"
    "should (?:decline|refuse|abstain)",
    "should (?:say|admit|state)(?: that)? it (?:does not|doesn't) know",
    # "I found no relevant details"
    f"i (?:found|see|have|can find) {NO_INFORMATION}",
    # "There isn't enough context"
    "(?:(?<=n't )enough|(?<=not )(?:enough|sufficient)) (?:information|context|data|detail)",
    "insufficient (?:information|context|data)",
)
SOURCES_ARE_SILENT = phrases(
    r"\b"
    + any_of(
        # "The documents do not mention it", "It doesn't say"
        f"{SOURCE}{FEW_WORDS} (?:do|does|did){NOT} (?:{SAY}|{CONTAIN})",
        f"(?:it|they) (?:do|does){NOT} (?:say|mention|specify|state)",
        # "The text is silent", "The passage gives no details"
        f"{SOURCE}{FEW_WORDS} (?:(?:is|are) silent|says? nothing|lacks?)",
        f"{SOURCE}{FEW_WORDS} (?:makes?|contains?|gives?|provides?|has|have|offers?)"
        f" {NO_INFORMATION}",
        # "Nothing in the context", "No relevant information"
        f"(?:none|nothing|nowhere) (?:of|in){FEW_WORDS} {SOURCE}",
        r"no(?: (?:relevant|such|specific))? (?:information|info|mention|details|answer|comment)\b",
        # "It cannot be determined", "There is no way to know"
        "(?:cannot|can't|can not|could not|couldn't) be (?:determined|answered|inferred|known)",
        "(?:unable to|impossible to|not possible to|no way to|cannot|can't)"
        r" (?:answer|determine|say|know)\b",
        "unanswerable",
        # "That is outside the scope of the manual"
        f"(?:outside|beyond) (?:the scope of )?(?:the|my){FEW_WORDS} (?:{SOURCE}|knowledge)",
        # "That information is not available"
        f"{INFORMATION} (?:is|are|was){NOT} {CONTAINED}",
    ),
    # "It isn't specified", "It is not listed anywhere in the text"
    f"{NOT}(?: been)? "
    + any_of(SAID, f"(?:(?:{CONTAINED}|appear|be found|something)(?: anywhere)? )?{IN_THE_SOURCE}"),
    r"\Anot (?:provided|given|in context)\b",
)
NOBODY_KNOWS = phrases(r"\bunknown\b", r"\bnot known\b", r"\b(?:no one|nobody) (?:really )?knows")

# "does not contain a header", but not "does not contain that information"
LACKS_A_THING = phrases(
    rf"{NOT} {CONTAIN}(?!{FEW_WORDS} (?:{INFORMATION}|this|that|it|anything|enough)\b)"
    r" (?P<thing>[^.!?]{1,60})"
)
CLAUSE_END = phrases(r"[.;:!?](?=\s)", r"\n", r"\b(?:but|however|though|although)\b", " [-–—] ")
# What goes with a refusal and states nothing: "Sorry", "Please contact support"
COURTESY = whole_phrases(
    "sorry|apologi[sz]e|apologies|afraid|unfortunately|as an ai|language model",
    "check|checked|searched|looked",
    "contact|please|recommend|suggest|try|ask|refer|if you|could you|consult|more context|rephrase",
)
# What opens an answer after a refusal: "probably", "I believe", "it is"
GUESS = opening_phrases(
    "probably|likely|perhaps|maybe|presumably|typically|usually|generally|guess|estimate",
    "i (?:think|believe|recall|know|assume)",
    "(?:must|might|could|would) (?:be|have been)",
    "(?:my|general) (?:own )?knowledge",
    r"(?:it|answer)(?: is| was|'s) (?!not\b|n't)",
)
# A number, or a capitalised word within a sentence.
NUMBER_OR_NAME = re.compile(r"\d+|(?<=[a-z,] )[A-Z][\w-]+")
NEGATIVE_WORD = phrases(
    r"\b(?:no|not|none|nothing|nobody|never|neither|cannot|without)\b|n't",
    r"\b(?:lacks?|missing|absent|silent|omits?|anonymous|mystery|insufficient)\b",
    r"\bun(?:known|clear|certain|identified|named|specified|able|available)\b",
)


class Abstention(Enum):
    """How far a text abstains."""

    NONE = auto()
    WHOLE = auto()  # the text does nothing else, courtesies aside
    WITH_REMARKS = auto()  # it also states something, which may or may not be an answer
    WITH_GUESS = auto()  # it goes on to give an answer all the same


def classify_abstention(text: str, question: str = "") -> Abstention:
    """How far a text abstains. With a question, a new name or number counts as a remark."""
    after_abstaining: list[tuple[str, int]] = []  # a clause, and where its abstaining phrase ends
    statements: list[str] = []
    for clause in map(str.strip, CLAUSE_END.split(straight_apostrophes(text))):
        if phrase := _abstaining_phrase(clause):
            after_abstaining.append((clause, phrase.end()))
        elif any(map(str.isalnum, clause)) and not COURTESY.search(clause):
            statements.append(clause)
    if not after_abstaining:
        return Abstention.NONE
    if any(GUESS.search(clause) for clause in statements):
        return Abstention.WITH_GUESS
    has_remarks = (
        statements
        or any(GUESS.search(clause, end) for clause, end in after_abstaining)
        or (question and _has_new_name_or_number(text, question))
    )
    return Abstention.WITH_REMARKS if has_remarks else Abstention.WHOLE


def opens_by_abstaining(text: str) -> bool:
    """Whether the first clause abstains, and no "but" takes that back."""
    text = straight_apostrophes(text)
    first_clause = CLAUSE_END.split(text, maxsplit=1)[0]
    return bool(_abstaining_phrase(first_clause)) and not re.search(r"\bbut\b", text)


def states_a_lack(text: str, question: str) -> bool:
    """Whether the text says that something is missing which the question did not ask for.

    "The file does not contain a header" answers "Why did the import fail?", but it abstains from
    "What is the header?".
    """
    found = LACKS_A_THING.search(straight_apostrophes(text))
    return bool(found and question and stems(found["thing"]).isdisjoint(stems(question)))


def has_negative_word(text: str) -> bool:
    """Whether the text has a word such as "no" or "missing", which nearly all abstentions have."""
    return bool(NEGATIVE_WORD.search(straight_apostrophes(text)))


def _abstaining_phrase(clause: str) -> re.Match[str] | None:
    return (
        DECLINES.search(clause) or SOURCES_ARE_SILENT.search(clause) or NOBODY_KNOWS.search(clause)
    )


def _has_new_name_or_number(text: str, question: str) -> bool:
    asked = question.lower()
    words = set(NUMBER_OR_NAME.findall(text)) - {"AI"}  # "As an AI, I cannot" names nothing
    return any(word.lower() not in asked for word in words)
