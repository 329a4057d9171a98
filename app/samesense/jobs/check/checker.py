"""An answer is cleaned, checked exactly where code can, and otherwise judged."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from samesense.analysis.chat import BOXED
from samesense.analysis.folding import is_blank
from samesense.analysis.prepare import ANSWER, REFERENCE, prepare
from samesense.analysis.rewriting import Rewritten
from samesense.core.context import checkpoint
from samesense.core.options import check_min_probability
from samesense.core.text import Analysis
from samesense.engine import BATCH_CHARS, Comparer, ProfileChoice, as_profile
from samesense.errors import InvalidInputError, SameSenseError
from samesense.jobs.check import exact
from samesense.jobs.check.comparand import Comparand, Findings, best
from samesense.jobs.check.conclusion import Concluder
from samesense.jobs.check.limits import batches, release_memory, size_of, validated
from samesense.jobs.check.result import AnswerCase, Check
from samesense.jobs.check.screening import Screen
from samesense.judge.answers import Attempt, mark, without_slips
from samesense.judge.calibration import WORD
from samesense.judge.policy import Assessment
from samesense.judge.policy.answers import SYNONYM_FROM
from samesense.judge.profile import Profile
from samesense.judge.reader import Reader
from samesense.judge.support.retrieval import SourceIndex
from samesense.judge.support.sentences import claims_of
from samesense.judge.support.weighing import weigh

MOST_JUDGED = 4  # of the references, those closest to the answer; all are checked exactly
WORDS_AT_ONCE = 500  # the whole table of two texts of emoji would take 1.6 GB


def check_each(
    engine: Comparer,
    cases: Iterable[AnswerCase],
    profile: ProfileChoice = None,
    min_probability: float | None = None,
) -> list[Check | SameSenseError]:
    """The checks in input order. A case that cannot be checked gets its error in its place."""
    check_min_probability(min_probability)
    profile = as_profile(profile)
    concluder = Concluder(engine, profile, min_probability)
    outcomes: list[Check | SameSenseError] = []
    for batch in batches(cases):
        with engine.judge() as reader:
            outcomes += [
                concluder.conclude(each) if isinstance(each, Findings) else each
                for each in Checker(engine, reader, profile).compare(batch)
            ]
        if sum(map(size_of, batch)) > BATCH_CHARS:
            release_memory()
    return outcomes


def assess_answers(
    engine: Comparer, cases: Sequence[AnswerCase], profile: Profile
) -> list[Assessment]:
    """Each answer's logit against its best reference, before the profile's weights apply."""
    assessments = []
    with engine.judge() as reader:
        for found in Checker(engine, reader, profile).compare(cases):
            if isinstance(found, SameSenseError):
                raise found
            assessments.append(found.references[best(found.references)].assessment)
    return assessments


class Checker:
    """Compares answers with their references and points. Use it inside `engine.judge()`."""

    def __init__(self, engine: Comparer, reader: Reader, profile: Profile) -> None:
        self._engine, self._reader, self._profile = engine, reader, profile
        self._analyses: dict[str, Analysis] = {}

    def compare(self, cases: Sequence[AnswerCase]) -> list[Findings | SameSenseError]:
        """For each case, the answer beside each of its references and points, or its error."""
        return [findings for batch in batches(cases) for findings in self._compare(batch)]

    def _compare(self, cases: Sequence[AnswerCase]) -> list[Findings | SameSenseError]:
        outcomes: list[Findings | SameSenseError] = []
        for case in cases:
            try:
                outcomes.append(self._prepare(case))
            except InvalidInputError as error:
                outcomes.append(error)
        valid = [each for each in outcomes if isinstance(each, Findings)]
        waiting = [c for each in valid for c in each.references + each.points if self._is_open(c)]
        texts = (side.text for each in waiting for side in (each.claim, each.target))
        self._analyses = self._engine.analyse(texts, Reader.needs)
        for each in waiting:
            each.exact = exact.same_value(*self._texts(each), _last_box(each.claim))
        judged = [reference for each in valid for reference in self._closest(each.references)]
        attempts = [Attempt(*self._texts(each), each.question) for each in judged]
        reader, glossary = self._reader, self._profile.glossary
        marks = mark(attempts, reader, glossary, self._is_synonym)
        for each, marked in zip(judged, marks, strict=True):
            each.marked = marked
        for findings in valid:
            self._weigh_points(list(filter(self._is_open, findings.points)))
        return outcomes

    def _weigh_points(self, points: list[Comparand]) -> None:
        """Each point is a claim, and the answer is its source."""
        reader, index_of = self._reader, cache(self._index)
        for each in points:
            claims = claims_of(self._analyses[each.target.text])
            index = index_of(each.claim.text)
            each.supports = weigh(claims, index, each.question, reader, self._profile.glossary)

    def _index(self, answer: str) -> SourceIndex:
        return SourceIndex([self._analyses[answer]])

    def _prepare(self, case: AnswerCase) -> Findings:
        answer, references, question, points, sources = validated(self._engine, case)
        glossary = self._profile.glossary
        question = prepare(question, glossary).text
        targets = [prepare(text, glossary, REFERENCE) for text in (*references, *points)]
        wanted = "\n".join(target.text for target in targets)
        screen = Screen(prepare(answer, glossary, ANSWER), question, wanted)
        # Once for all targets, so that they share one analysis of the answer.
        options = [exact.listed_options(target.text, question) for target in targets]
        spellings = " ".join([wanted, *(each[0] for each in options if each)])
        mended = without_slips(screen.claim, spellings, self._is_word)
        found = [_beside(screen, mended, target, question) for target in targets]
        count = len(references)
        return Findings(found[:count], found[count:], sources, screen, question)

    def _is_word(self, word: str) -> bool:
        resources = self._engine.resources
        in_wordnet = resources.wordnet.readings(word) or resources.wordnet.base_forms(word)
        return bool(in_wordnet) or resources.encoder.is_one_token(word)

    def _is_synonym(self, one: str, other: str) -> bool:
        lexicon = self._reader.lexicon
        return lexicon.relation(lexicon.entry(one), lexicon.entry(other)).closeness >= SYNONYM_FROM

    def _is_open(self, each: Comparand) -> bool:
        return not each.exact and not is_blank(each.claim.text)

    def _texts(self, each: Comparand) -> tuple[Analysis, Analysis]:
        return self._analyses[each.claim.text], self._analyses[each.target.text]

    def _closest(self, references: list[Comparand]) -> list[Comparand]:
        def closeness(each: Comparand) -> float:
            answer, reference = self._texts(each)
            assert answer.encoding and reference.encoding
            said, wanted = (set(WORD.findall(text.text.lower())) for text in (answer, reference))
            words, best = reference.encoding.words, []
            for first in range(0, len(words), WORDS_AT_ONCE):
                checkpoint()
                table = words[first : first + WORDS_AT_ONCE] @ answer.encoding.words.T
                best.append(table.max(axis=1))
            return len(said & wanted) / max(1, len(wanted)) + float(np.concatenate(best).mean())

        if any(each.exact and each.exact.passed and each.exact.sure for each in references):
            return []
        return sorted(filter(self._is_open, references), key=closeness)[-MOST_JUDGED:]


def _beside(screen: Screen, mended: Rewritten, target: Rewritten, question: str) -> Comparand:
    """The answer beside one target, with the outcome if code can tell it from the words."""
    checkpoint()
    claim = screen.claim
    found = (
        exact.same_json(screen.without_thoughts, target.original)
        or exact.same_words(claim.text, target.text)
        or screen.against(target.text)
        or exact.same_polarity(claim.text, target.text)
        or exact.same_choice(claim.text, target.text)
    )
    if not found and (options := exact.listed_options(target.text, question)):
        target = target.edit([(0, len(target.text), options[0])])
        found = exact.other_option(claim.text, *options)
        question = exact.OPTION.sub("", question)
    if not found:
        claim, found = mended, exact.same_words(mended.text, target.text)
    doubts = screen.doubts(target.text)
    return Comparand(claim, target, question, doubts, screen.withdrawn, found)


def _last_box(claim: Rewritten) -> int | None:
    """Where in the claim the content of the answer's last `\\boxed` stands."""
    boxes: list[re.Match[str]] = list(BOXED.finditer(claim.original))
    if not boxes:
        return None
    inside = (
        place for place, start in enumerate(claim.starts) if start in range(*boxes[-1].span())
    )
    return next(inside, None)
