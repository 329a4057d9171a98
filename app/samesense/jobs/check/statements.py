"""Cuts an answer into the claims that a source has to support."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from samesense import wordlists
from samesense.analysis.rewriting import Rewritten
from samesense.engine import Comparer
from samesense.jobs.check.abstention import SOURCE, Abstention, abstention
from samesense.jobs.check.exact import NO, YES
from samesense.jobs.check.non_answers import bare_words
from samesense.judge.reader import Reader
from samesense.judge.support.sentences import Sentence, clauses_of, sentences_of
from samesense.text import Span

LABEL = r"(?: #?\[?\d{1,3}\]?(?:(?:,| and|, and) \d{1,3}){0,9})?"
THE_SOURCE = (
    r"(?:the |this |these |your |our )?(?:(?:provided|given|retrieved|above|available|news) )?"
    rf"{SOURCE}{LABEL}(?: (?:provided|given|above|you (?:provided|gave|shared)))?"
)
# Each says where a claim comes from, or only ties it to the text before, and is no part of it.
ATTRIBUTIONS = tuple(
    re.compile(pattern, re.I | re.M)
    for pattern in (
        rf",? ?\b(?:according to|based on|as (?:stated|mentioned|noted|described) in) {THE_SOURCE}"
        r"(?: (?:in|from) the \w{1,20})?(?=[,.]),?",
        rf"(?:^|(?<=[.!?] )){THE_SOURCE} (?:also )?(?:states?|says?|mentions?|notes?|explains?"
        r"|indicates?|reports?|suggests?) that ",
        rf" ?[(\[](?:see |from |sources?: ?)?{SOURCE}[ _:]{{0,2}}\d[^()\[\]\n]{{0,30}}[)\]]"
        r"| ?[(\[]sources?:[^()\[\]\n]{1,100}[)\]]",
        r"^ {0,8}(?:[-*•+]|\d{1,2}[.)]|step \d{1,2}[:.]) +",
        r"(?:^|(?<=[.!?] ))(?:in (?:summary|short|conclusion|addition)|additionally|overall|also"
        r"|however|furthermore|moreover|finally|unfortunately|therefore|to sum up), ",
    )
)
COURTESY = re.compile(
    r"(?:thanks?\b|(?:i'?m |i am |we'?re |we are )?(?:sorry|happy|glad)\b|i apologi[sz]e"
    r"|i understand\b|hi\b|hello\b|dear\b|(?:best|kind) regards|good luck|enjoy\b"
    r"|let me (?:know|explain|help|check|see)|you'?re welcome|i can help)[^,;:\d]{0,60}\Z",
    re.I,
)
REFERS_ON = re.compile(
    r"(?:(?:for (?:more|further) \w{1,20}|if [^,]{1,60}), )?(?:please|i (?:would )?(?:recommend"
    r"|suggest)|you (?:may|might) want to) (?:contact|consult|check|refer|reach|ask)[^\d@]{0,80}\Z",
    re.I,
)
ANNOUNCES = re.compile(r"\b(?:here(?:'s| is| are)|summary|following|follows|below|steps)\b", re.I)
AUXILIARIES = frozenset({"be", "do", "have", "can", "may", "will", "shall", "should", "must"})
LONGEST_FRAGMENT, LONGEST_CONTEXT = 8, 200  # tokens; characters


class Statement(NamedTuple):
    """A sentence of the answer that states something."""

    span: Span  # in the user's own text
    clauses: list[Sentence]  # as they are judged
    is_yes_or_no: bool  # a bare one, so what it claims was put together from the question


def without_attributions(answer: Rewritten) -> Rewritten:
    """Without "according to passage 2", bullets and the like."""
    for pattern in ATTRIBUTIONS:
        shorter = answer.sub(pattern, "")
        answer = shorter if shorter.text.strip() else answer
    return answer


def find_statements(engine: Comparer, answer: Rewritten, question: str) -> list[Statement]:
    """The answer's claims, without greetings, lead-ins, headings, questions and refusals."""
    sentences = sentences_of(engine.analyse([answer.text], Reader.needs)[answer.text])
    found = list(_claims(sentences, answer))
    if len(found) > 1:  # the rest of the answer says what its "Yes." means
        found = [each for each in found if not _is_yes_or_no(each[0])]
    statements = []
    for sentence, lead_in in found:
        context = lead_in or (question if len(found) == 1 else "")
        span = answer.restore(sentence.span)
        assert span
        if resolved := _resolved(engine, sentence, context.strip()[-LONGEST_CONTEXT:]):
            analysis = engine.analyse([resolved], Reader.needs)[resolved]
            whole = Sentence(analysis, range(len(analysis.tokens)))
            statements.append(Statement(span, [whole], _is_yes_or_no(sentence)))
        else:
            statements.append(Statement(span, clauses_of(sentence), _is_yes_or_no(sentence)))
    return statements


def _claims(sentences: list[Sentence], answer: Rewritten) -> Iterator[tuple[Sentence, str]]:
    """Each with the lead-in of the list that it stands in, if any."""
    lead_in = ""
    for sentence in sentences:
        text = sentence.span.text.replace("’", "'")
        if not sentence.content or text.endswith("?") or _is_heading(sentence, answer):
            continue
        if text.endswith(":") and (ANNOUNCES.search(text) or not sentence.values):
            lead_in = "" if ANNOUNCES.search(text) else text
        elif not _is_only_talk(text):
            lead_in = "" if sentence.has_finite_verb else lead_in
            yield sentence, lead_in


def _is_only_talk(text: str) -> bool:
    if COURTESY.match(text) or REFERS_ON.match(text) or abstention(text) is Abstention.WHOLE:
        return True
    words = bare_words(text).split()
    return wordlists.words("framing-words").issuperset(words) and words[0] not in YES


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


def _is_yes_or_no(sentence: Sentence) -> bool:
    return bare_words(sentence.span.text) in YES + NO


def _resolved(engine: Comparer, sentence: Sentence, context: str) -> str | None:
    """A fragment such as "Two years." says nothing without what it answers."""
    if not context or sentence.has_finite_verb or len(sentence.indices) > LONGEST_FRAGMENT:
        return None
    if _is_yes_or_no(sentence):
        asked = sentences_of(engine.analyse([context], Reader.needs)[context])
        if asked and (said := _as_statement(asked[-1], bare_words(sentence.span.text) in YES)):
            return said
    return f"{context} {sentence.span.text}"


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
