"""Recognises a text that declines to answer, or says that its sources hold no answer."""

import re
from enum import Enum, auto

from samesense.judge.answer_words import stems

SOURCE = (
    r"(?:doc(?:ument(?:ation)?)?|context|passage|text|material|source|article|excerpt|snippet"
    r"|extract|paragraph|information|knowledge base|search result|transcript|record|report|note"
    r"|file|data|content|paper|manual|faq)s?"
)
NOT = r"(?:n't| not|not| never| fails? to)(?: (?:\w{1,12}ly|seem to|appear to|even))?"
SAY = r"(?:say|mention|state|specify|indicate|tell|discuss|address|answer|reveal|identify|explain)"
HOLD = r"(?:contain|provide|include|give|cover|list|name|offer|have|show|describe)"
SAID = r"(?:mentioned|stated|specified|indicated|discussed|addressed|documented|answerable)"
HELD = r"(?:provided|given|included|covered|found|listed|available|present|contained|named)"
FACTS = r"(?:information|info|details?|mention|data|indication|answer|record|reference)"
GAP = r"(?: [\w'-]{1,20}){0,4}"
DECLINES = re.compile(
    r"\b(?:i(?: (?:really|honestly|just))? (?:do not|don'?t|cannot|can'?t|can not|could not"
    r"|couldn'?t|did not|didn'?t|won't|wasn't able to|was (?:unable|not able) to|am not able to)"
    r"(?: \w{1,12}ly)? (?:know|help|answer|say|tell|find|provide|assist|determine|locate|see"
    rf"|confirm|verify|comment|have{GAP} (?:{FACTS}|access|knowledge))"
    r"|i(?:'?m| am) (?:not (?:sure|certain|able|aware)|unable|unsure)|no idea"
    r"|should (?:decline|refuse|abstain|(?:say|admit|state)(?: that)? it (?:does not|doesn't) know)"
    rf"|i (?:found|see|have|can find) (?:nothing|no{GAP} {FACTS})"
    r"|(?:enough|sufficient)(?:(?<=n't enough)|(?<=not enough)|(?<=not sufficient))"
    r" (?:information|context|data|detail)|insufficient (?:information|context|data))",
    re.I,
)
SOURCES_ARE_SILENT = re.compile(
    rf"\b(?:{SOURCE}{GAP} (?:do|does|did){NOT} (?:{SAY}|{HOLD})"
    rf"|(?:it|they) (?:do|does){NOT} (?:say|mention|specify|state)"
    rf"|{SOURCE}{GAP} (?:(?:is|are) silent|says? nothing|lacks?"
    rf"|(?:makes?|contains?|gives?|provides?|has|have|offers?) (?:nothing|no{GAP} {FACTS}))"
    rf"|(?:none|nothing|nowhere) (?:of|in){GAP} {SOURCE}"
    rf"|no(?: (?:relevant|such|specific))? (?:information|info|mention|details|answer|comment)\b"
    r"|(?:cannot|can't|can not|could not|couldn't) be (?:determined|answered|inferred|known)"
    r"|(?:unable to|impossible to|not possible to|no way to|cannot|can't) "
    r"(?:answer|determine|say|know)\b|unanswerable"
    rf"|(?:outside|beyond) (?:the scope of )?(?:the|my){GAP} (?:{SOURCE}|knowledge))"
    rf"|{NOT}(?: been)? (?:{SAID}|(?:(?:{HELD}|appear|be found|something)(?: anywhere)? )?"
    rf"(?:in|by|from) (?:the|this|these|any|your|my){GAP} {SOURCE}\b)"
    rf"|\b{FACTS} (?:is|are|was){NOT} {HELD}|\Anot (?:provided|given|in context)\b",
    re.I,
)
LACKS_A_THING = re.compile(
    rf"{NOT} {HOLD}(?!{GAP} (?:{FACTS}|this|that|it|anything|enough)\b) ([^.!?]{{1,60}})", re.I
)
NOBODY_KNOWS = re.compile(r"\bunknown\b|\bnot known\b|\b(?:no one|nobody) (?:really )?knows", re.I)
CLAUSE_END = re.compile(r"[.;:!?](?=\s)|\n|\b(?:but|however|though|although)\b| [-–—] ", re.I)
COURTESY = re.compile(
    r"\b(?:sorry|apologi[sz]e|apologies|afraid|unfortunately|as an ai|language model|contact"
    r"|check|checked|searched|looked|please|recommend|suggest|try|ask|refer|if you|could you"
    r"|consult|more context|rephrase)\b",
    re.I,
)
GUESS = re.compile(
    r"\b(?:probably|likely|perhaps|maybe|presumably|typically|usually|generally|guess|estimate"
    r"|i (?:think|believe|recall|know|assume)|(?:must|might|could|would) (?:be|have been)"
    r"|(?:my|general) (?:own )?knowledge|(?:it|answer)(?: is| was|'s) (?!not\b|n't))",
    re.I,
)
FIGURE_OR_NAME = re.compile(r"\d+|(?<=[a-z,] )[A-Z][\w-]+")
LACK = re.compile(
    r"\b(?:no|not|none|nothing|nobody|never|neither|cannot|without|lacks?|missing|absent|silent"
    r"|omits?|anonymous|mystery|un(?:known|clear|certain|identified|named|specified|able|available)"
    r"|insufficient)\b|n't",
    re.I,
)


class Abstention(Enum):
    NONE = auto()
    WHOLE = auto()  # the text does nothing else, courtesies aside
    WITH_REMARKS = auto()  # it also states something, which may or may not be an answer
    WITH_GUESS = auto()  # it goes on to give an answer all the same


def abstention(text: str, question: str = "") -> Abstention:
    """How far a text abstains. Names and figures from the question are no new statement."""
    clauses = [clause.strip() for clause in CLAUSE_END.split(text.replace("’", "'"))]
    found = [(clause, _abstains(clause)) for clause in clauses if any(map(str.isalnum, clause))]
    if not any(match for _, match in found):
        return Abstention.NONE
    others = [clause for clause, match in found if not match]
    if any(GUESS.search(clause) and not COURTESY.search(clause) for clause in others):
        return Abstention.WITH_GUESS
    asked = question.lower()
    news = {word for word in set(FIGURE_OR_NAME.findall(text)) if word.lower() not in asked}
    has_remarks = any(not COURTESY.search(clause) for clause in others) or any(
        GUESS.search(clause, match.end()) for clause, match in found if match
    )
    is_news = bool(question) and bool(news - {"AI"})
    return Abstention.WITH_REMARKS if has_remarks or is_news else Abstention.WHOLE


def opens_by_abstaining(text: str) -> bool:
    """Whether the first clause abstains, and no "but" takes that back."""
    text = text.replace("’", "'")
    return bool(_abstains(CLAUSE_END.split(text, 1)[0])) and not re.search(r"\bbut\b", text)


def names_what_is_lacking(text: str, question: str) -> bool:
    """As "The file does not contain a header" does: a fact, unless a header was asked for."""
    found = LACKS_A_THING.search(text.replace("’", "'"))
    return bool(found and question and not stems(found[1]) & stems(question))


def _abstains(clause: str) -> re.Match[str] | None:
    patterns = DECLINES, SOURCES_ARE_SILENT, NOBODY_KNOWS
    return next(filter(None, (pattern.search(clause) for pattern in patterns)), None)
