"""Validates a case, and cuts many cases into batches. Both keep the memory bounded."""

import ctypes
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from unicodedata import normalize

from more_itertools import constrained_batches

from samesense.analysis.folding import is_blank
from samesense.core.messages import Message
from samesense.engine import BATCH_CHARS, Comparer
from samesense.errors import InvalidInputError
from samesense.jobs.check.result import AnswerCase

BATCH_CASES = 32


class ValidCase(NamedTuple):
    """An `AnswerCase` within the limits, with an empty value for each part that was left out."""

    answer: str
    references: Sequence[str]
    question: str
    points: Sequence[str]
    sources: Sequence[str]


def validate(engine: Comparer, case: AnswerCase) -> ValidCase:
    """Returns the case in a uniform shape. Raises, before any model runs, if it is not valid."""
    references = _validate_texts(engine, case.references, "references")
    points = _validate_texts(engine, case.points, "points")
    # A retriever may return an empty passage, which keeps its index and supports nothing.
    sources = _validate_texts(engine, case.sources, "sources", may_be_blank=True)
    if all(map(is_blank, sources)):
        sources = []
    if not (references or points or sources):
        raise InvalidInputError("nothing_to_check_against")
    question = "" if case.question is None else case.question
    for text, name in ((case.answer, Message("the_answer")), (question, Message("the_question"))):
        if problem := engine.text_problem(text, name):
            raise InvalidInputError(problem)
    length, limit = case_length(case), engine.settings.max_check_chars
    if length > limit:
        raise InvalidInputError("check_too_large", length=length, limit=limit)
    return ValidCase(case.answer, references, question, points, sources)


def batches(cases: Iterable[AnswerCase]) -> Iterator[Sequence[AnswerCase]]:
    """Groups small cases together, and leaves a large one alone."""
    return constrained_batches(cases, BATCH_CHARS, BATCH_CASES, case_length, strict=False)


def case_length(case: AnswerCase) -> int:
    """The characters in all the texts of a case, which need not be valid."""
    length = 0
    for part in case:
        texts = part if isinstance(part, list | tuple) else [part]
        length += sum(_normalised_length(text) for text in texts if isinstance(text, str))
    return length


def release_memory() -> None:
    """Hands freed memory back to the system. glibc would keep hundreds of megabytes."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _normalised_length(text: str) -> int:
    """The length as the analyser sees it, to which a ligature is several characters."""
    if text.isascii():
        return len(text)
    # One by one, since normalising a long run of accents takes quadratic time.
    return sum(count * len(normalize("NFKC", char)) for char, count in Counter(text).items())


def _validate_texts(
    engine: Comparer, texts: str | Sequence[str] | None, field: str, *, may_be_blank: bool = False
) -> Sequence[str]:
    """The texts of one field, as a list. Their number is limited by the setting `max_<field>`."""
    if texts is None:
        return []
    if isinstance(texts, str):
        texts = [texts]
    if not isinstance(texts, list | tuple):
        raise InvalidInputError("field_not_texts", field=field)
    setting = f"max_{field}"
    limit = getattr(engine.settings, setting)
    if len(texts) > limit:
        raise InvalidInputError(
            "too_many_in_field", count=len(texts), field=field, limit=limit, setting=setting
        )
    for index, text in enumerate(texts):
        if problem := engine.text_problem(text, f"{field}[{index}]"):
            raise InvalidInputError(problem)
        if is_blank(text) and not may_be_blank:
            raise InvalidInputError("blank_in_field", field=field, index=index)
    return texts
