"""Cuts an answer into the claims that a source has to support."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from samesense.analysis.folding import is_blank
from samesense.analysis.rewriting import Rewritten
from samesense.core import wordlists
from samesense.core.text import Span
from samesense.core.value import ValueKind
from samesense.engine import Comparer
from samesense.jobs.check.abstention import SOURCE, Abstention, abstention
from samesense.jobs.check.exact import NO, POLARITY, YES
from samesense.jobs.check.non_answers import bare_words
from samesense.judge.reader import Reader
from samesense.judge.support.sentences import Sentence, sentences_of

LABEL = r"(?: #?\[?\d{1,3}\]?(?:(?:,| and|, and) \d{1,3}){0,9})?"
THE_SOURCE = (
    r"(?:the |this |these |your |our )?(?:(?:provided|given|retrieved|above|available|news) )?"
    rf"{SOURCE}{LABEL}(?: (?:provided|given|above|you (?:provided|gave|shared)))?"
)
ACCORDING_TO = rf"(?:according to|based on|as (?:stated|mentioned|noted) in) {THE_SOURCE}"
# Each says where a claim comes from, or only ties it to the text before, and is no part of it.
OPENING = re.compile(
    r"(?:^|(?<=[.!?] ))(?:(?: {0,8}(?:[-*•+]|\d{1,2}[.)]|step \d{1,2}[:.]) +"
    rf"|{ACCORDING_TO},? "
    rf"|{THE_SOURCE} (?:also )?(?:states?|says?|mentions?|notes?|explains?|indicates?) that "
    r"|(?:in (?:summary|short|conclusion|addition)|additionally|overall|also|however|furthermore"
    r"|moreover|finally|unfortunately|therefore|to sum up), )){1,3}(?P<first>\S)",
    re.I | re.M,
)
CITATION = re.compile(
    rf",? {ACCORDING_TO}(?=[,.])| ?[(\[]sources?:[^()\[\]\n]{{1,100}}[)\]]"
    rf"| ?[(\[](?:see |from )?{SOURCE}[ _:]{{0,2}}\d[^()\[\]\n]{{0,30}}[)\]]",
    re.I,
)
COURTESY = re.compile(
    r"(?:thank you|thanks(?! to)|(?:i'?m |i am |we'?re |we are )?(?:sorry|(?:happy|glad) to)"
    r"|i apologi[sz]e|i understand|hi|hello|dear|(?:best|kind) regards|good luck"
    r"|let me (?:know|explain|help|check|see)|you'?re welcome|i can help)\b[^,;:\d]{0,60}\Z",
    re.I,
)
REFERS_ON = re.compile(
    r"(?=.*\b(?:more|further|details|information|help|assistance|support|advice)\b)"
    r"(?:(?:for|if) [^,]{1,60}, )?(?:please|i (?:would )?(?:recommend|suggest)"
    r"|you (?:may|might) want to) (?:contact|consult|check|refer|reach|ask)[^\d@]{0,80}\Z",
    re.I,
)
ANNOUNCES = re.compile(r"\b(?:here(?:'s| is| are)|summary|following|follows|below|steps)\b", re.I)
AUXILIARIES = frozenset({"be", "do", "have", "can", "may", "will", "shall", "should", "must"})
LONGEST_FRAGMENT, LONGEST_CONTEXT = 8, 200  # tokens; characters


class Statement(NamedTuple):
    """A sentence of the answer that states something."""

    span: Span  # in the user's own text
    sentence: Sentence  # as it is judged
    is_fragment: bool = False  # of an answer, which is judged together with the question
    is_yes_or_no: bool = False  # so what it claims was put together from the question


def without_attributions(answer: Rewritten) -> Rewritten:
    """Without "according to passage 2", bullets and the like."""
    edits = []
    for found in OPENING.finditer(answer.text):
        # The capital keeps the sentence apart from the line before it.
        edits += [
            (found.start(), found.start("first"), ""),
            (*found.span("first"), found["first"].upper()),
        ]
    shorter = answer.edit(edits).sub(CITATION, "")
    return answer if is_blank(shorter.text) else shorter


def find_statements(engine: Comparer, answer: Rewritten, question: str) -> list[Statement]:
    """The answer's claims, without greetings, lead-ins, headings, questions and refusals."""

    def whole(text: str) -> Sentence:
        analysis = engine.analyse([text], Reader.needs)[text]
        return Sentence(analysis, range(len(analysis.tokens)))

    def original(sentence: Sentence) -> Span:
        span = answer.restore(sentence.span)
        assert span
        return span

    question, text = question.strip()[-LONGEST_CONTEXT:], whole(answer.text)
    statements = []
    opening = Sentence(text.analysis, range(1))
    if not is_blank(question) and (reply := POLARITY.match(answer.text)) and not reply.start(1):
        asked = sentences_of(whole(question).analysis)[-1]
        if said := _as_statement(asked, reply[1].lower() in YES):
            statements.append(Statement(original(opening), whole(said), True, is_yes_or_no=True))
    found = list(_claims(sentences_of(text.analysis), answer))
    if statements or len(found) > 1:
        found = [each for each in found if bare_words(each[0].span.text) not in YES + NO]
    for sentence, lead_in in found:
        # A fragment such as "Two years." says nothing without what it answers.
        context = lead_in[-LONGEST_CONTEXT:] or (question if len(found) == 1 else "")
        is_fragment = not sentence.has_finite_verb and len(sentence.indices) <= LONGEST_FRAGMENT
        if context and is_fragment:
            completed = whole(f"{context} {sentence.span.text}")
            statements.append(Statement(original(sentence), completed, is_fragment=not lead_in))
        else:
            statements.append(Statement(original(sentence), sentence))
    return statements


def _claims(sentences: list[Sentence], answer: Rewritten) -> Iterator[tuple[Sentence, str]]:
    """Each with the lead-in of the list that it stands in, if any."""
    lead_in = ""
    for sentence in sentences:
        text = sentence.span.text
        if not sentence.content or text.endswith("?") or _is_heading(sentence, answer):
            continue
        # "Here are 3 steps:" only counts what follows, but a price or a date is a claim.
        has_fact = any(value.kind is not ValueKind.NUMBER for value in sentence.values)
        if text.endswith(":") and not has_fact:
            lead_in = "" if ANNOUNCES.search(text.replace("’", "'")) else text
        elif not is_only_talk(text):
            lead_in = "" if sentence.has_finite_verb else lead_in
            yield sentence, lead_in


def is_only_talk(text: str) -> bool:
    """Whether a sentence or a clause is a courtesy or a refusal, and states nothing."""
    text = text.replace("’", "'")
    if COURTESY.match(text) or REFERS_ON.match(text) or abstention(text) is Abstention.WHOLE:
        return True
    words = bare_words(text).split()
    return wordlists.words("framing-words").issuperset(words) and set(words).isdisjoint(YES)


def _is_heading(sentence: Sentence, answer: Rewritten) -> bool:
    """A line that Markdown marks as one, and that has more text after it."""
    span = answer.restore(sentence.span)
    assert span
    start = answer.original.rfind("\n", 0, span.start) + 1
    end = answer.original.find("\n", span.end)
    line = answer.original[start:end].strip()
    is_bold = line.startswith("**") and line.endswith("**") and line.count("**") == 2
    is_marked = end > 0 and (line.startswith("#") or is_bold)
    return is_marked and not sentence.values and not sentence.has_finite_verb


def _as_statement(question: Sentence, is_affirmed: bool) -> str | None:
    """From "Is the sauna open?" to "The sauna is open.", or "The sauna is not open."."""
    verb, *rest = [token for token in question.tokens if token.text != "?"] or question.tokens
    if verb.lemma not in AUXILIARIES and verb.tag != "MD":
        return None
    for index, token in enumerate(rest[1:], 1):
        before = rest[index - 1]
        follows_subject = before.pos in ("NOUN", "PROPN", "PRON") and before.tag != "PRP$"
        opens_predicate = token.pos not in ("NOUN", "PROPN", "PART") or before.tag in ("PRP", "EX")
        if follows_subject and opens_predicate and token.lower != "of":
            text = question.analysis.text
            subject, predicate = text[rest[0].start : before.end], text[token.start : rest[-1].end]
            return f"{subject} {verb.lower}{'' if is_affirmed else ' not'} {predicate}."
    return None
