"""An answer is cleaned, checked exactly where code can, and otherwise judged."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from samesense.analysis.rewriting import Rewritten
from samesense.engine import Comparer, ProfileChoice, as_profile, is_blank
from samesense.errors import InvalidInputError, SameSenseError
from samesense.explain.differences import passage_differences
from samesense.explain.lexicon import lexicon_of
from samesense.explain.pairing import pair_items
from samesense.explain.statement import Statement
from samesense.jobs.check import exact, reasons
from samesense.jobs.check.claim import BOXED, claim_of, plain, without_thoughts
from samesense.jobs.check.exact import Exact
from samesense.jobs.check.result import AnswerCase, Check, Point
from samesense.judge.answers import Attempt, Marked, mark, without_slips
from samesense.judge.calibration import WORD
from samesense.judge.evidence import Reader, reader_of
from samesense.judge.outputs import VERDICTS
from samesense.judge.policy import CERTAIN, Decision, Odds, check_min_probability, decide
from samesense.judge.profile import Profile
from samesense.options import Task
from samesense.result import Difference, Verdict
from samesense.text import Analysis, Need
from samesense.turns import checkpoint

MOST_JUDGED = 4  # of the references, those closest to the answer; all are checked exactly
LONGEST_EXPLAINED = 120  # tokens of a reference
LONGEST_FRAGMENT = 5  # words of an answer that means little without its question
CASES_AT_ONCE = 32
WORDS_AT_ONCE = 500  # the whole table of two texts of emoji would take 1.6 GB


@dataclass
class Comparand:
    """An answer beside one reference or point, both as they are judged."""

    claim: Rewritten
    target: Rewritten
    question: str
    exact: Exact | None = None
    marked: Marked | None = None

    @property
    def odds(self) -> Odds:
        if self.exact:
            return Odds(CERTAIN if self.exact.passed else -CERTAIN, None, not self.exact.passed)
        return self.marked.odds if self.marked else Odds(-CERTAIN - 1, None, True)

    @property
    def closeness(self) -> float:
        reading = self.odds.reading
        return reading.measures["cosine"] if reading else 1.0 if self.exact else -1.0


Sides = tuple[list[Comparand], list[Comparand]]  # for each reference, and for each point


def check_each(
    engine: Comparer,
    cases: Iterable[AnswerCase],
    profile: ProfileChoice = None,
    min_probability: float | None = None,
) -> list[Check | SameSenseError]:
    """The checks in input order. A case that cannot be checked gets its error in its place."""
    check_min_probability(min_probability)
    checker, cases = Checker(engine, as_profile(profile), min_probability), list(cases)
    outcomes: list[Check | SameSenseError] = []
    for first in range(0, len(cases), CASES_AT_ONCE):
        with engine.lock:
            for sides in checker.compare(cases[first : first + CASES_AT_ONCE]):
                outcomes.append(checker.conclude(*sides) if isinstance(sides, tuple) else sides)
    return outcomes


class Checker:
    """Call it with the engine's lock held."""

    def __init__(
        self, engine: Comparer, profile: Profile, min_probability: float | None = None
    ) -> None:
        self._engine, self._profile, self._min_probability = engine, profile, min_probability
        self._analyses: dict[str, Analysis] = {}

    def compare(self, cases: Sequence[AnswerCase]) -> list[Sides | SameSenseError]:
        found: list[Sides | SameSenseError] = []
        for case in cases:
            try:
                found.append(self._prepare(case))
            except InvalidInputError as error:
                found.append(error)
        groups = [group for sides in found if isinstance(sides, tuple) for group in sides]
        waiting = [each for group in groups for each in group if self._is_open(each)]
        texts = (side.text for each in waiting for side in (each.claim, each.target))
        self._analyses = self._engine.analyse(texts, Reader.needs)
        for each in waiting:
            each.exact = exact.same_value(*self._texts(each), _last_box(each.claim))
        judged = [
            each
            for sides in found
            if isinstance(sides, tuple)
            for each in (*self._closest(sides[0]), *sides[1])
            if self._is_open(each)
        ]
        attempts = [Attempt(*self._texts(each), each.question) for each in judged]
        marks = mark(attempts, reader_of(self._engine.resources), self._profile.glossary)
        for each, marked in zip(judged, marks, strict=True):
            each.marked = marked
        return found

    def conclude(self, references: list[Comparand], points: list[Comparand]) -> Check:
        covered = tuple(map(self._point, points))
        check = Check(True, 1.0, "", sure=True)
        if references:
            check = self._against(references)
        if covered and (check.passed or not references):
            check = replace(check, reason=self._coverage(points, covered))
        warnings = list(self._profile.warnings_for(Task.ANSWER))
        if is_blank((references or points)[0].claim.text):
            check = replace(check, reason=reasons.BLANK)
            warnings.append("The answer is blank, so it fails.")
        if any(each.marked and each.marked.is_foreign for each in references + points):
            warnings.append("The answer does not look like English, so the result is unreliable.")
        parts = [(check.passed, check.sure), *((point.covered, point.sure) for point in covered)]
        passed = all(yes for yes, _ in parts)
        # A pass rests on every part, and one sure failure is enough to fail.
        deciding = [sure for yes, sure in parts if yes == passed]
        return replace(
            check,
            passed=passed,
            sure=all(deciding) if passed else any(deciding),
            probability=min([check.probability, *(point.probability for point in covered)]),
            points=covered,
            warnings=tuple(warnings),
            signature=self._engine.signature(profile=self._profile),
        )

    def best(self, references: list[Comparand]) -> int:
        """By the default's odds, so that a profile is applied to what it was fitted on."""
        ranks = [(not each.odds.vetoed, each.odds.value) for each in references]
        return ranks.index(max(ranks))

    def _prepare(self, case: AnswerCase) -> Sides:
        settings = self._engine.settings
        references = self._listed(case.references, "references", settings.max_references)
        points = self._listed(case.points, "points", settings.max_points)
        if not (references or points):
            raise InvalidInputError(
                "There is nothing to check against. Give a reference or points."
            )
        question = "" if case.question is None else case.question
        for text, name in ((case.answer, "The answer"), (question, "The question")):
            if problem := self._engine.text_problem(text, name):
                raise InvalidInputError(problem)
        claim = claim_of(case.answer)
        if (inner := exact.json_answer(claim.text)) is not None:
            claim = claim.edit([(0, len(claim.text), inner)])
        claim = self._profile.glossary.rewrite(claim)
        question = self._profile.glossary.rewrite(Rewritten.of(question)).text
        # Given the question, the judge would ask whether the whole answer is right.
        is_fragment = len(claim.text.split()) <= LONGEST_FRAGMENT
        return (
            [self._beside(claim, text, question) for text in references],
            [self._beside(claim, text, question * is_fragment) for text in points],
        )

    def _listed(self, texts: str | Sequence[str] | None, name: str, most: int) -> Sequence[str]:
        texts = [texts] if isinstance(texts, str) else [] if texts is None else texts
        if not isinstance(texts, list | tuple):
            raise InvalidInputError(f"The {name} must be a text or a list of texts.")
        if len(texts) > most:
            raise InvalidInputError(
                f"There are {len(texts):,} {name}, and the limit is {most:,}. "
                f"Give fewer, or raise SAMESENSE_MAX_{name.upper()}."
            )
        for place, text in enumerate(texts):
            if problem := self._engine.text_problem(text, f"{name}[{place}]"):
                raise InvalidInputError(problem)
            if is_blank(text):
                raise InvalidInputError(f"{name}[{place}] is blank. Give a text, or leave it out.")
        return texts

    def _beside(self, claim: Rewritten, text: str, question: str) -> Comparand:
        checkpoint()
        target = plain(Rewritten.of(text))
        target = self._profile.glossary.rewrite(
            Rewritten.of(text) if is_blank(target.text) else target
        )
        found = (
            exact.same_json(without_thoughts(claim.original).text, text)
            or exact.same_words(claim.text, target.text)
            or exact.refusal(claim.text, target.text)
            or exact.same_polarity(claim.text, target.text)
            or exact.same_choice(claim.text, target.text)
        )
        if not found and (options := exact.listed_options(target.text, question)):
            target = target.edit([(0, len(target.text), options[0])])
            found = exact.other_option(claim.text, *options)
            question = exact.OPTION.sub("", question)
        if not found:
            claim = without_slips(claim, target.text, self._is_word)
            found = exact.same_words(claim.text, target.text)
        return Comparand(claim, target, question, found)

    def _is_word(self, word: str) -> bool:
        resources = self._engine.resources
        in_wordnet = resources.wordnet.readings(word) or resources.wordnet.base_forms(word)
        return bool(in_wordnet) or resources.encoder.is_one_piece(word)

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

        if any(each.exact and each.exact.passed for each in references):
            return []
        return sorted(filter(self._is_open, references), key=closeness)[-MOST_JUDGED:]

    def _decide(self, each: Comparand) -> Decision:
        return decide(each.odds, Task.ANSWER, self._profile, self._min_probability)

    def _is_best_guess(self, each: Comparand) -> bool:
        """Whether it would pass without the user's minimum."""
        return decide(each.odds, Task.ANSWER, self._profile).same

    def _coverage(self, points: list[Comparand], marks: Sequence[Point]) -> str:
        lacking = [mark for mark in marks if not mark.covered]
        if lacking and self._min_probability and all(map(self._is_best_guess, points)):
            weakest = min(lacking, key=lambda mark: mark.probability)
            finding = f"covers {reasons.quote(weakest.text)}"
            return reasons.below_minimum(finding, weakest.probability, self._min_probability)
        return reasons.coverage(marks)

    def _point(self, each: Comparand) -> Point:
        covered, probability, sure = self._decide(each)
        span = None
        if covered and not is_blank(each.claim.text):
            answer = self._engine.analyse([each.claim.text], Reader.needs)[each.claim.text]
            places = each.marked.sentence if each.marked else range(len(answer.tokens))
            span = each.claim.restore(answer.span(places.start, places.stop))
        return Point(each.target.original, covered, probability, span, sure)

    def _against(self, references: list[Comparand]) -> Check:
        place = self.best(references)
        passed, probability, sure = self._decide(references[place])
        if self._min_probability is not None and passed != self._is_best_guess(references[place]):
            finding = f"agrees with the reference, {reasons.quote(references[place].target.text)}"
            explain = reasons.above_minimum if passed else reasons.below_minimum
            reason = explain(finding, probability, self._min_probability)
            return Check(passed, probability, reason, place, sure=sure)
        if not passed:  # a reference that is contradicted is closer than one that is ignored
            place = max(range(len(references)), key=lambda number: references[number].closeness)
        each = references[place]
        reason, differences = reasons.agrees(each.target.text), []
        if each.exact:
            reason, differences = each.exact.reason, list(each.exact.differences)
        elif each.marked and not passed:
            differences, conflicts = self._differences(each, each.marked)
            reason = reasons.failure(each.claim.text, each.target.text, differences, conflicts)
            reason = reasons.NOT_ENGLISH if each.marked.is_foreign else reason
        restored = (
            Difference(d.kind, each.claim.restore(d.a), each.target.restore(d.b))
            for d in differences
        )
        return Check(passed, probability, reason, place, tuple(restored), sure=sure)

    def _differences(self, each: Comparand, marked: Marked) -> tuple[list[Difference], bool]:
        """Between the reference and the answer's closest sentence, and whether they conflict."""
        assert marked.odds.reading
        verdict = max(VERDICTS[2:], key=marked.odds.reading.output.odds)
        is_long = len(self._texts(each)[1].tokens) > LONGEST_EXPLAINED
        if marked.vetoes or is_long or verdict is Verdict.UNRELATED:
            return marked.vetoes, True
        parsed = self._engine.analyse(
            (each.claim.text, each.target.text), Reader.needs | Need.PARSE
        )
        answer, reference = parsed[each.claim.text], parsed[each.target.text]
        lexicon = lexicon_of(self._engine.resources)
        pairing = pair_items(
            Statement(answer, marked.sentence, lexicon),
            Statement(reference, range(len(reference.tokens)), lexicon),
        )
        found = passage_differences(pairing, verdict, [])
        return found, verdict is Verdict.CONFLICT or len(found) == 1


def _last_box(claim: Rewritten) -> int | None:
    """Where in the claim the content of the answer's last `\\boxed` stands."""
    boxes: list[re.Match[str]] = list(BOXED.finditer(claim.original))
    if not boxes:
        return None
    inside = (
        place for place, start in enumerate(claim.starts) if start in range(*boxes[-1].span())
    )
    return next(inside, None)
