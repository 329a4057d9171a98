"""Cuts an answer into the claims that a source has to support."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from samesense.analysis.folding import is_blank
from samesense.analysis.rewriting import Rewritten
from samesense.core import wordlists
from samesense.core.text import Span
from samesense.core.value import ValueKind
from samesense.engine import Comparer
from samesense.jobs.check.abstention import SOURCE, Abstention, classify_abstention
from samesense.jobs.check.exact import NO, YES, is_yes, opening_yes_or_no
from samesense.jobs.check.non_answers import bare_words
from samesense.jobs.check.patterns import any_of, phrases, straight_apostrophes, whole_phrases
from samesense.judge.reader import Reader
from samesense.judge.support.sentences import Sentence, sentences_of

LONGEST_FRAGMENT = 8  # tokens
LONGEST_CONTEXT = 200  # characters of the question or the lead-in that completes a fragment
AUXILIARIES = frozenset({"be", "do", "have", "can", "may", "will", "shall", "should", "must"})

# " 2", " [3]", " 1, 2 and 4"
SOURCE_NUMBERS = r" #?\[?\d{1,3}\]?(?:(?:,| and|, and) \d{1,3}){0,9}"
# "the provided passage 2", "the text you gave"
THE_SOURCE = (
    "(?:the |this |these |your |our )?(?:(?:provided|given|retrieved|above|available|news) )?"
    f"{SOURCE}(?:{SOURCE_NUMBERS})?(?: (?:provided|given|above|you (?:provided|gave|shared)))?"
)
ACCORDING_TO = f"(?:according to|based on|as (?:stated|mentioned|noted) in) {THE_SOURCE}"
# What opens a sentence and is no part of its claim.
OPENER = any_of(
    r" {0,8}(?:[-*•+]|\d{1,2}[.)]|step \d{1,2}[:.]) +",  # a bullet or a number
    f"{ACCORDING_TO},? ",
    f"{THE_SOURCE} (?:also )?(?:states?|says?|mentions?|notes?|explains?|indicates?) that ",
    "(?:in (?:summary|short|conclusion|addition)|additionally|overall|also|however), ",
    "(?:furthermore|moreover|finally|unfortunately|therefore|to sum up), ",
)
SENTENCE_OPENING = re.compile(
    rf"(?:^|(?<=[.!?] )){OPENER}{{1,3}}(?P<first_letter>\S)", re.IGNORECASE | re.MULTILINE
)
CITATION = phrases(
    f",? {ACCORDING_TO}(?=[,.])",  # "..., according to the text."
    r" ?[(\[]sources?:[^()\[\]\n]{1,100}[)\]]",  # "(Source: the manual)"
    rf" ?[(\[](?:see |from )?{SOURCE}[ _:]{{0,2}}\d[^()\[\]\n]{{0,30}}[)\]]",  # "[see doc 2]"
)
# "Thanks for asking." A comma or a number shows that the sentence says more.
COURTESY = phrases(
    any_of(
        "thank you|thanks(?! to)|hi|hello|dear|(?:best|kind) regards|good luck|you'?re welcome",
        "(?:i'?m |i am |we'?re |we are )?(?:sorry|(?:happy|glad) to)",
        "i apologi[sz]e|i understand|i can help|let me (?:know|explain|help|check|see)",
    )
    + r"\b[^,;:\d]{0,60}\Z"
)
# "For more details, please contact the shop." A number or an address would be a claim.
REFERRAL = phrases(
    r"(?=.*\b(?:more|further|details|information|help|assistance|support|advice)\b)"
    "(?:(?:for|if) [^,]{1,60}, )?"
    "(?:please|i (?:would )?(?:recommend|suggest)|you (?:may|might) want to)"
    r" (?:contact|consult|check|refer|reach|ask)[^\d@]{0,80}\Z"
)
# "Here are the steps:" only announces a list. "The tours include:" is part of each item's claim.
ANNOUNCES_A_LIST = whole_phrases("here(?:'s| is| are)|summary|following|follows|below|steps")


class AnswerClaim(NamedTuple):
    """A sentence of the answer that states something."""

    span: Span  # in the user's own text
    sentence: Sentence  # as it is judged
    is_short_answer: bool = False  # such as "Two years.", which is judged with the question
    is_yes_or_no: bool = False  # its sentence is the question, turned into a statement


def original_span(text: Rewritten, span: Span) -> Span:
    """Where a span of a prepared text stands in the user's own."""
    original = text.restore(span)
    assert original
    return original


def find_claims(engine: Comparer, answer: Rewritten, question: str) -> list[AnswerClaim]:
    """The answer's claims, without greetings, lead-ins, headings, questions and refusals."""
    answer = _without_attributions(answer)
    if is_blank(answer.text):
        return []

    def analysed(text: str) -> Sentence:
        analysis = engine.analyse([text], Reader.needs)[text]
        return Sentence(analysis, range(len(analysis.tokens)))

    question = question.strip()[-LONGEST_CONTEXT:]
    analysis = analysed(answer.text).analysis
    claims = []
    if not is_blank(question) and (reply := opening_yes_or_no(answer.text)):
        last_question = sentences_of(analysed(question).analysis)[-1]
        if statement := _as_statement(last_question, is_yes(reply)):
            span = original_span(answer, Sentence(analysis, range(1)).span)
            claims.append(
                AnswerClaim(span, analysed(statement), is_short_answer=True, is_yes_or_no=True)
            )

    stating = list(_stating_sentences(sentences_of(analysis), answer))
    if claims or len(stating) > 1:
        stating = [
            (sentence, lead_in)
            for sentence, lead_in in stating
            if bare_words(sentence.span.text) not in YES + NO
        ]
    for sentence, lead_in in stating:
        span = original_span(answer, sentence.span)
        # A fragment such as "Two years." says nothing without what it answers or completes.
        is_fragment = not sentence.has_finite_verb and len(sentence.indices) <= LONGEST_FRAGMENT
        if is_fragment and lead_in:
            completed = analysed(f"{lead_in[-LONGEST_CONTEXT:]} {sentence.span.text}")
            claims.append(AnswerClaim(span, completed))
        elif is_fragment and question and len(stating) == 1:
            completed = analysed(f"{question} {sentence.span.text}")
            claims.append(AnswerClaim(span, completed, is_short_answer=True))
        else:
            claims.append(AnswerClaim(span, sentence))
    return claims


def states_nothing(text: str) -> bool:
    """Whether a sentence or a clause is only a courtesy, a refusal or filler."""
    text = straight_apostrophes(text)
    if COURTESY.match(text) or REFERRAL.match(text):
        return True
    if classify_abstention(text) is Abstention.WHOLE:
        return True
    words = set(bare_words(text).split())
    return words <= wordlists.words("framing-words") and words.isdisjoint(YES)


def _without_attributions(answer: Rewritten) -> Rewritten:
    """The answer without "according to passage 2", bullets and the like."""
    edits = []
    for found in SENTENCE_OPENING.finditer(answer.text):
        edits.append((found.start(), found.start("first_letter"), ""))
        # The capital keeps the sentence apart from the line before it.
        edits.append((*found.span("first_letter"), found["first_letter"].upper()))
    shorter = answer.edit(edits).sub(CITATION, "")
    return answer if is_blank(shorter.text) else shorter


def _stating_sentences(
    sentences: list[Sentence], answer: Rewritten
) -> Iterator[tuple[Sentence, str]]:
    """The sentences that state something, each with the lead-in of its list, or with ""."""
    lead_in = ""
    for sentence in sentences:
        text = sentence.span.text
        if not sentence.content or text.endswith("?") or _is_heading(sentence, answer):
            continue
        # "Here are 3 steps:" only counts what follows, but a price or a date is a claim.
        has_fact = any(value.kind is not ValueKind.NUMBER for value in sentence.values)
        if text.endswith(":") and not has_fact:
            lead_in = "" if ANNOUNCES_A_LIST.search(straight_apostrophes(text)) else text
        elif not states_nothing(text):
            if sentence.has_finite_verb:
                lead_in = ""
            yield sentence, lead_in


def _is_heading(sentence: Sentence, answer: Rewritten) -> bool:
    """Whether Markdown marks the line as a heading, and more text follows it."""
    span = original_span(answer, sentence.span)
    line_start = answer.original.rfind("\n", 0, span.start) + 1
    line_end = answer.original.find("\n", span.end)
    if line_end == -1 or sentence.values or sentence.has_finite_verb:
        return False
    line = answer.original[line_start:line_end].strip()
    is_bold = line.startswith("**") and line.endswith("**") and line.count("**") == 2
    return is_bold or line.startswith("#")


def _as_statement(question: Sentence, is_affirmed: bool) -> str | None:
    """Turns "Is the sauna open?" into "The sauna is open." or "The sauna is not open."."""
    verb, *rest = [token for token in question.tokens if token.text != "?"] or question.tokens
    if verb.lemma not in AUXILIARIES and verb.tag != "MD":  # MD tags a modal verb
        return None
    for before, token in pairwise(rest):
        # The tags: PRP$ is "my", PRP is "it", and EX is "there".
        follows_subject = before.pos in ("NOUN", "PROPN", "PRON") and before.tag != "PRP$"
        opens_predicate = token.pos not in ("NOUN", "PROPN", "PART") or before.tag in ("PRP", "EX")
        if follows_subject and opens_predicate and token.lower != "of":
            text = question.analysis.text
            subject, predicate = text[rest[0].start : before.end], text[token.start : rest[-1].end]
            negation = "" if is_affirmed else " not"
            return f"{subject} {verb.lower}{negation} {predicate}."
    return None
