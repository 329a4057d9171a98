"""Checks answers: each is cleaned, settled by a rule if one applies, and otherwise judged."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from samesense.analysis.chat import BOXED
from samesense.analysis.prepare import ANSWER, REFERENCE, prepare
from samesense.analysis.rewriting import Rewritten
from samesense.core.context import checkpoint
from samesense.core.options import check_min_probability
from samesense.core.text import Analysis
from samesense.engine import BATCH_CHARS, Comparer, ProfileChoice, as_profile
from samesense.errors import InvalidInputError, SameSenseError
from samesense.jobs.check import exact
from samesense.jobs.check.conclusion import CheckBuilder
from samesense.jobs.check.limits import batches, case_length, release_memory, validate
from samesense.jobs.check.result import AnswerCase, Check
from samesense.jobs.check.screening import Screen
from samesense.jobs.check.targets import CaseComparison, TargetComparison, best_reference
from samesense.judge.answers import Attempt, mark, without_slips
from samesense.judge.calibration import WORD
from samesense.judge.policy import Assessment
from samesense.judge.policy.answers import SYNONYM_FROM
from samesense.judge.profile import Profile
from samesense.judge.reader import Reader
from samesense.judge.support.retrieval import SourceIndex
from samesense.judge.support.sentences import claims_of
from samesense.judge.support.weighing import weigh

# The rules see every reference, and the judge only those most similar to the answer.
MOST_JUDGED_REFERENCES = 4
# Rows of the word similarity matrix. All of it would take 1.6 GB for two long texts of emoji.
WORDS_AT_ONCE = 500


def check_each(
    engine: Comparer,
    cases: Iterable[AnswerCase],
    profile: ProfileChoice = None,
    min_probability: float | None = None,
) -> list[Check | SameSenseError]:
    """The checks in input order. A case that cannot be checked gets its error instead."""
    check_min_probability(min_probability)
    profile = as_profile(profile)
    builder = CheckBuilder(engine, profile, min_probability)
    outcomes: list[Check | SameSenseError] = []
    for batch in batches(cases):
        with engine.judge() as reader:
            outcomes += [
                builder.build(case) if isinstance(case, CaseComparison) else case
                for case in _AnswerComparer(engine, reader, profile).compare(batch)
            ]
        if sum(map(case_length, batch)) > BATCH_CHARS:
            release_memory()
    return outcomes


def assess_answers(
    engine: Comparer, cases: Sequence[AnswerCase], profile: Profile
) -> list[Assessment]:
    """Each answer's logit against its best reference, before the profile's weights apply."""
    assessments = []
    for batch in batches(cases):
        with engine.judge() as reader:
            for case in _AnswerComparer(engine, reader, profile).compare(batch):
                if isinstance(case, SameSenseError):
                    raise case
                assessments.append(case.references[best_reference(case.references)].assessment)
    return assessments


class _AnswerComparer:
    """Compares one batch of answers with their references and points, inside `engine.judge()`."""

    def __init__(self, engine: Comparer, reader: Reader, profile: Profile) -> None:
        self._engine, self._reader, self._glossary = engine, reader, profile.glossary
        self._analyses: dict[str, Analysis] = {}

    def compare(self, cases: Sequence[AnswerCase]) -> list[CaseComparison | SameSenseError]:
        """What the rules and the judge find for each case, or why it is not valid."""
        outcomes: list[CaseComparison | SameSenseError] = []
        for given in cases:
            try:
                outcomes.append(self._compare_by_wording(given))
            except InvalidInputError as error:
                outcomes.append(error)
        valid = [outcome for outcome in outcomes if isinstance(outcome, CaseComparison)]

        unsettled = [
            each for case in valid for each in case.references + case.points if each.needs_judge
        ]
        texts = (side.text for each in unsettled for side in (each.answer, each.target))
        self._analyses = self._engine.analyse(texts, Reader.needs)
        for each in unsettled:
            each.by_rule = exact.compare_value(*self._analyses_of(each), _last_box(each.answer))

        self._judge_references([each for case in valid for each in self._shortlist(case)])
        for case in valid:
            self._judge_points([point for point in case.points if point.needs_judge])
        return outcomes

    def _compare_by_wording(self, case: AnswerCase) -> CaseComparison:
        """Validates and cleans a case, and applies the rules that need no analysis."""
        answer, references, question, points, sources = validate(self._engine, case)
        question = prepare(question, self._glossary).text
        targets = [prepare(text, self._glossary, REFERENCE) for text in (*references, *points)]
        expected = "\n".join(target.text for target in targets)
        screened = Screen(prepare(answer, self._glossary, ANSWER), question, expected)

        # Typos are corrected once for all targets, so that they share one analysis of the answer.
        options = [exact.listed_options(target.text, question) for target in targets]
        spellings = " ".join([expected, *(listed.right for listed in options if listed)])
        corrected = without_slips(screened.answer, spellings, self._is_word)

        compared = [_apply_rules(screened, corrected, target, question) for target in targets]
        count = len(references)
        return CaseComparison(compared[:count], compared[count:], sources, screened, question)

    def _shortlist(self, case: CaseComparison) -> list[TargetComparison]:
        """The references for the judge. There are none if a rule has surely passed the answer."""
        outcomes = [each.by_rule for each in case.references if each.by_rule]
        if any(outcome.passed and outcome.sure for outcome in outcomes):
            return []
        unsettled = [each for each in case.references if each.needs_judge]
        unsettled.sort(key=lambda each: _word_similarity(*self._analyses_of(each)))
        return unsettled[-MOST_JUDGED_REFERENCES:]

    def _judge_references(self, references: list[TargetComparison]) -> None:
        attempts = [Attempt(*self._analyses_of(each), each.question) for each in references]
        marks = mark(attempts, self._reader, self._glossary, self._is_synonym)
        for reference, marked in zip(references, marks, strict=True):
            reference.by_judge = marked

    def _judge_points(self, points: list[TargetComparison]) -> None:
        """Judges each key point as a claim whose only source is the answer."""

        @cache
        def index_of(answer: str) -> SourceIndex:
            return SourceIndex([self._analyses[answer]])

        for point in points:
            claims = claims_of(self._analyses[point.target.text])
            index = index_of(point.answer.text)
            point.supports = weigh(claims, index, point.question, self._reader, self._glossary)

    def _analyses_of(self, comparison: TargetComparison) -> tuple[Analysis, Analysis]:
        return self._analyses[comparison.answer.text], self._analyses[comparison.target.text]

    def _is_word(self, word: str) -> bool:
        wordnet = self._engine.resources.wordnet
        in_wordnet = wordnet.readings(word) or wordnet.base_forms(word)
        return bool(in_wordnet) or self._engine.is_common_word(word)

    def _is_synonym(self, one: str, other: str) -> bool:
        lexicon = self._reader.lexicon
        return lexicon.relation(lexicon.entry(one), lexicon.entry(other)).closeness >= SYNONYM_FROM


def _apply_rules(
    screened: Screen, corrected: Rewritten, target: Rewritten, question: str
) -> TargetComparison:
    """Compares the answer with one target by its wording. `corrected` has its typos corrected."""
    checkpoint()
    answer = screened.answer
    outcome = (
        exact.compare_json(screened.with_markup, target.original)
        or exact.compare_words(answer.text, target.text)
        or screened.compare(target.text)
        or exact.compare_yes_or_no(answer.text, target.text)
        or exact.compare_choice(answer.text, target.text)
    )
    if not outcome and (options := exact.listed_options(target.text, question)):
        # The answer names no letter, so it is compared with the wording of the right option.
        target = target.edit([(0, len(target.text), options.right)])
        question = exact.without_options(question)
        outcome = exact.compare_with_wrong_options(answer.text, options)
    if not outcome:
        answer = corrected
        outcome = exact.compare_words(answer.text, target.text)
    doubts = screened.doubts(target.text)
    return TargetComparison(answer, target, question, doubts, screened.withdrawn, outcome)


def _word_similarity(answer: Analysis, reference: Analysis) -> float:
    """A quick measure of how much of the reference an answer has, by spelling and by embedding."""
    said, expected = (set(WORD.findall(each.text.lower())) for each in (answer, reference))
    shared = len(said & expected) / max(1, len(expected))

    assert answer.encoding and reference.encoding
    embeddings, best_cosines = reference.encoding.words, []
    for start in range(0, len(embeddings), WORDS_AT_ONCE):
        checkpoint()
        cosines = embeddings[start : start + WORDS_AT_ONCE] @ answer.encoding.words.T
        best_cosines.append(cosines.max(axis=1))
    return shared + float(np.concatenate(best_cosines).mean())


def _last_box(answer: Rewritten) -> int | None:
    r"""The offset in the cleaned answer of what stood in its last \boxed{}."""
    boxes = list(BOXED.finditer(answer.original))
    if not boxes:
        return None
    box = range(*boxes[-1].span())
    return next((offset for offset, start in enumerate(answer.starts) if start in box), None)
