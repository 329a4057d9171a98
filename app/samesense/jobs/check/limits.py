"""What a case may hold, and how many are checked at once. Both bound the memory."""

import ctypes
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from unicodedata import normalize

from samesense.analysis.folding import is_blank
from samesense.engine import BATCH_CHARS, Comparer
from samesense.errors import InvalidInputError
from samesense.jobs.check.result import AnswerCase

CASES_AT_ONCE = 32


class ValidCase(NamedTuple):
    answer: str
    references: Sequence[str]
    question: str
    points: Sequence[str]
    sources: Sequence[str]


def validated(engine: Comparer, case: AnswerCase) -> ValidCase:
    """The case with nothing left out. Raises, before any model runs, if it cannot be checked."""
    settings = engine.settings
    references = _listed(engine, case.references, "references", settings.max_references)
    points = _listed(engine, case.points, "points", settings.max_points)
    # A retriever may return an empty passage, which keeps its index and supports nothing.
    sources = _listed(engine, case.sources, "sources", settings.max_sources, may_be_blank=True)
    sources = [] if all(map(is_blank, sources)) else sources
    if not (references or points or sources):
        raise InvalidInputError(
            "There is nothing to check against. Give a reference, points or sources."
        )
    question = "" if case.question is None else case.question
    for text, name in ((case.answer, "The answer"), (question, "The question")):
        if problem := engine.text_problem(text, name):
            raise InvalidInputError(problem)
    if (size := size_of(case)) > settings.max_check_chars:
        raise InvalidInputError(
            f"The answer, question, references, points and sources have {size:,} characters "
            f"together, and the limit is {settings.max_check_chars:,}. Give fewer or shorter "
            "texts, or raise SAMESENSE_MAX_CHECK_CHARS."
        )
    return ValidCase(case.answer, references, question, points, sources)


def batches(cases: Iterable[AnswerCase]) -> Iterator[list[AnswerCase]]:
    """Small cases go together, and a large one alone."""
    batch: list[AnswerCase] = []
    chars = 0
    for case in cases:
        size = size_of(case)
        if batch and (chars + size > BATCH_CHARS or len(batch) == CASES_AT_ONCE):
            yield batch
            batch, chars = [], 0
        batch.append(case)
        chars += size
    if batch:
        yield batch


def size_of(case: AnswerCase) -> int:
    """The characters of a case, valid or not. A ligature counts as those that it is read as."""
    texts = (t for part in case for t in (part if isinstance(part, list | tuple) else [part]))
    return sum(_characters(text) for text in texts if isinstance(text, str))


def release_memory() -> None:
    """Hands freed memory back to the system. glibc would keep hundreds of megabytes."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _characters(text: str) -> int:
    if text.isascii():
        return len(text)
    # One by one, since normalising a long run of accents takes quadratic time.
    return sum(count * len(normalize("NFKC", each)) for each, count in Counter(text).items())


def _listed(
    engine: Comparer,
    texts: str | Sequence[str] | None,
    name: str,
    most: int,
    *,
    may_be_blank: bool = False,
) -> Sequence[str]:
    texts = [texts] if isinstance(texts, str) else [] if texts is None else texts
    if not isinstance(texts, list | tuple):
        raise InvalidInputError(f"The {name} must be a text or a list of texts.")
    if len(texts) > most:
        raise InvalidInputError(
            f"There are {len(texts):,} {name}, and the limit is {most:,}. "
            f"Give fewer, or raise SAMESENSE_MAX_{name.upper()}."
        )
    for index, text in enumerate(texts):
        if problem := engine.text_problem(text, f"{name}[{index}]"):
            raise InvalidInputError(problem)
        if is_blank(text) and not may_be_blank:
            raise InvalidInputError(f"{name}[{index}] is blank. Give a text, or leave it out.")
    return texts
