"""Load, validate, batch, compare. The jobs are built on this, and `library.py` adds them."""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, Self, TypedDict, Unpack

from samesense.analysis.cache import AnalysisCache
from samesense.analysis.english import is_foreign
from samesense.analysis.folding import fold
from samesense.analysis.rewriting import Rewritten
from samesense.errors import InvalidInputError, SameSenseError
from samesense.judge.profile import DEFAULT, Profile
from samesense.method import Method, Wishes
from samesense.methods import METHODS
from samesense.options import DEFAULT_METHOD, MethodName, Task, WordSimilarity, choose
from samesense.resources.catalogue import MODELS
from samesense.resources.store import Resources
from samesense.result import Comparison, Verdict
from samesense.settings import Settings
from samesense.text import Analysis, Need
from samesense.turns import Turns
from samesense.version import __version__

logger = logging.getLogger(__name__)

Pair = tuple[str, str]
Outcome = Comparison | SameSenseError
ProfileChoice = Profile | str | os.PathLike[str] | None

SLICE_CHARS = 30_000  # bounds memory, and how long one caller holds the lock
SURROGATE = re.compile("[\ud800-\udfff]")
BLANK = Comparison(0.0, Verdict.UNRELATED, same=False, probability=0.0, sure=True)
WARM_UP_PAIR = ("The fee of $5 is due on 3 March.", "You owe six dollars by Monday.")


class Options(TypedDict, total=False):
    task: str | None  # `meaning`, unless the profile has another
    profile: ProfileChoice
    explain: bool  # False saves the time of the differences and the rewordings
    links: bool | None  # False saves the time of the labelled alignment; by default as `explain`


class Scorer(NamedTuple):
    name: MethodName
    method: Method
    signature: str


class Comparer:
    """Compares texts. Safe to call from threads, which take turns."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.resources = Resources(settings)
        self.cache = AnalysisCache(self.resources)
        self._scorers: dict[tuple[MethodName, WordSimilarity], Scorer] = {}
        self.lock = Turns()

    @classmethod
    def load(cls, settings: Settings | None = None) -> Self:
        """An engine on the `SAMESENSE_*` settings. Each model loads when it is first needed."""
        return cls(settings or Settings.load())

    def warm_up(self) -> list[MethodName]:
        """Loads every model now, and returns the methods that can score."""
        for name in METHODS:
            self.compare(*WARM_UP_PAIR, method=name)
        return list(METHODS)

    def compare(
        self,
        a: str,
        b: str,
        method: str = DEFAULT_METHOD,
        word_similarity: str | None = None,
        **options: Unpack[Options],
    ) -> Comparison:
        """How close two texts are, whether they are the same, and what differs."""
        [outcome] = self.compare_each([(a, b)], method, word_similarity, **options)
        if isinstance(outcome, SameSenseError):
            raise outcome
        return outcome

    def compare_many(
        self,
        pairs: Iterable[Pair],
        method: str = DEFAULT_METHOD,
        word_similarity: str | None = None,
        **options: Unpack[Options],
    ) -> list[Comparison]:
        """The comparisons in input order. Raises if any pair cannot be scored."""
        comparisons = []
        for place, outcome in enumerate(
            self.compare_each(pairs, method, word_similarity, **options)
        ):
            if isinstance(outcome, SameSenseError):
                raise type(outcome)(f"pairs[{place}]: {outcome}")
            comparisons.append(outcome)
        return comparisons

    def compare_each(
        self,
        pairs: Iterable[Pair],
        method: str = DEFAULT_METHOD,
        word_similarity: str | None = None,
        *,
        links: bool | None = None,
        explain: bool = True,
        task: str | None = None,
        profile: ProfileChoice = None,
    ) -> list[Outcome]:
        """Like `compare_many`, but a pair that cannot be scored gets its error in its place."""
        profile = as_profile(profile)
        wishes = Wishes(
            explain if links is None else links, explain, pair_task(task, profile), profile
        )
        scorer = self._scorer(method, word_similarity)
        scorer = scorer._replace(signature=self.signature(method, word_similarity, profile))
        outcomes: dict[int, Outcome] = {}
        waiting: list[tuple[int, Pair]] = []
        for place, pair in enumerate(pairs):
            if problem := self._problem(pair):
                outcomes[place] = InvalidInputError(problem)
            elif any(map(is_blank, pair)):
                blank = BLANK if scorer.method.gives_verdict else Comparison(0.0)
                outcomes[place] = _finish(blank, pair, scorer, wishes)
            else:
                waiting.append((place, pair))
        analyses: dict[str, Analysis] = {}
        for part in _slices(waiting):
            places, texts = zip(*part, strict=True)
            outcomes.update(
                zip(places, self._isolate(texts, scorer, wishes, analyses), strict=True)
            )
        return [outcomes[place] for place in range(len(outcomes))]

    def signature(
        self,
        method: str = DEFAULT_METHOD,
        word_similarity: str | None = None,
        profile: ProfileChoice = None,
    ) -> str:
        """Names everything behind a result. Raises for an unknown method or option."""
        signature, profile = self._scorer(method, word_similarity).signature, as_profile(profile)
        return signature if profile.task is None else f"{signature}|profile:{profile.revision}"

    def analyse(self, texts: Iterable[str], needs: Need) -> dict[str, Analysis]:
        """For the jobs."""
        with self.lock:
            return self.cache.analyse(texts, needs, {})

    def text_problem(self, text: object, name: str) -> str | None:
        """Why a text cannot be read. `name` opens the message."""
        limit = self.settings.max_text_chars
        if not isinstance(text, str):
            return f"{name} is of type {type(text).__name__}. Give a string."
        if len(text) > limit:
            return (
                f"{name} has {len(text):,} characters, and the limit is {limit:,}. "
                "Split it, or raise SAMESENSE_MAX_TEXT_CHARS."
            )
        if broken := SURROGATE.search(text):
            return (
                f"{name} has half a character (a lone surrogate) at offset {broken.start()}. "
                "Send valid Unicode."
            )
        return None

    def _scorer(self, method: str, word_similarity: str | None) -> Scorer:
        key = name, measure = check_options(method, word_similarity)
        if key not in self._scorers:
            with self.lock:
                instance = METHODS[name](self.resources, measure)
                fields = {"samesense": __version__, "method": name.value}
                if instance.takes_word_similarity:
                    fields["word_similarity"] = measure.value
                fields |= instance.sources()
                signature = "|".join(f"{field}:{value}" for field, value in fields.items())
                self._scorers[key] = Scorer(name, instance, signature)
        return self._scorers[key]

    def _problem(self, pair: Pair) -> str | None:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            return "A pair must be two texts, such as ('a bike', 'a bicycle')."
        return self.text_problem(pair[0], "Text a") or self.text_problem(pair[1], "Text b")

    def _isolate(
        self, pairs: Sequence[Pair], scorer: Scorer, wishes: Wishes, analyses: dict[str, Analysis]
    ) -> Sequence[Outcome]:
        """Scores the pairs together and, if that fails, one by one to find the one at fault."""
        try:
            return self._score(pairs, scorer, wishes, analyses)
        except SameSenseError:
            raise
        except Exception as error:
            if len(pairs) > 1:
                return [self._isolate([pair], scorer, wishes, analyses)[0] for pair in pairs]
            for model in MODELS if scorer.method.needs else ():  # the likelier cause
                model.installed_folder(self.settings.models, thorough=True)
            # The exception's own message might quote the user's text.
            logger.error("%s failed on a pair with %s", scorer.name, type(error).__name__)
            failure = InvalidInputError(
                f"{scorer.name} could not score this pair ({type(error).__name__}). "
                "Try another method, and report the pair as a bug."
            )
            failure.__cause__ = error
            return [failure]

    def _score(
        self, pairs: Sequence[Pair], scorer: Scorer, wishes: Wishes, analyses: dict[str, Analysis]
    ) -> list[Comparison]:
        method = scorer.method
        needs = method.needs | method.link_needs if wishes.links else method.needs
        needs |= method.explain_needs if wishes.explain else Need.NOTHING
        glossary = wishes.profile.glossary
        terms = {text: glossary.rewrite(Rewritten.of(text)) for pair in pairs for text in pair}
        # A fixed order makes exchanging the texts an exact mirror, ties included.
        ordered = list(dict.fromkeys((min(pair), max(pair)) for pair in pairs))
        with self.lock:
            found = self.cache.analyse((each.text for each in terms.values()), needs, analyses)
            analysed = [(found[terms[a].text], found[terms[b].text]) for a, b in ordered]
            results = method.compare_many(analysed, wishes)
        analyses.clear()
        analyses.update(found)  # for the next slice: one text against many is analysed once
        by_pair = {
            (a, b): glossary.restore(
                result, terms[a], terms[b], explain=wishes.explain and method.gives_verdict
            )
            for (a, b), result in zip(ordered, results, strict=True)
        }
        return [
            _finish(by_pair[a, b] if a <= b else by_pair[b, a].mirrored(), (a, b), scorer, wishes)
            for a, b in pairs
        ]


def as_profile(choice: ProfileChoice) -> Profile:
    if choice is None:
        return DEFAULT
    return choice if isinstance(choice, Profile) else Profile.load(choice)


def pair_task(task: str | None, profile: Profile) -> Task:
    """The task that two texts are compared for."""
    if task is None:
        return Task.DUPLICATE if profile.task is Task.DUPLICATE else Task.MEANING
    if task not in (Task.MEANING, Task.DUPLICATE):
        hint = " Answers have `check`." if task == Task.ANSWER else ""
        raise InvalidInputError(
            f"Unknown task {str(task)[:40]!a}. Use one of: meaning, duplicate.{hint}"
        )
    if profile.is_fitted and profile.task != task:
        raise InvalidInputError(
            f"The profile was fitted for the task {profile.task}, not {task}. Leave the task out."
        )
    return Task(task)


def check_options(method: str, word_similarity: str | None) -> tuple[MethodName, WordSimilarity]:
    name = choose(MethodName, method, "method")
    if word_similarity is None:
        return name, WordSimilarity.VECTORS
    if not METHODS[name].takes_word_similarity:
        takers = ", ".join(other for other in METHODS if METHODS[other].takes_word_similarity)
        raise InvalidInputError(
            f"word_similarity does not apply to {name}. Leave it out, or use one of: {takers}."
        )
    return name, choose(WordSimilarity, word_similarity, "word_similarity")


def is_blank(text: str) -> bool:
    opening = text[:1]
    return not (opening.isalnum() or fold(text).text.strip())


def _slices(waiting: list[tuple[int, Pair]]) -> Iterator[list[tuple[int, Pair]]]:
    first = size = 0
    for stop, (_, (a, b)) in enumerate(waiting, 1):
        size += len(a) + len(b)
        if size >= SLICE_CHARS or stop == len(waiting):
            yield waiting[first:stop]
            first, size = stop, 0


def _finish(comparison: Comparison, pair: Pair, scorer: Scorer, wishes: Wishes) -> Comparison:
    warnings = [*comparison.warnings, *wishes.profile.warnings_for(wishes.task)]
    for side, text in zip("ab", pair, strict=True):
        if is_blank(text):
            warnings.append(f"Text {side} is blank, so the score is 0.")
        elif is_foreign(text):
            warnings.append(f"Text {side} does not look like English, so the result is unreliable.")
    return replace(
        comparison,
        score=round(min(5.0, max(0.0, float(comparison.score))), 4),
        warnings=tuple(warnings),
        method=scorer.name.value,
        signature=scorer.signature,
    )
