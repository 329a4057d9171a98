"""The library's entry: load, validate, batch, compare."""

import logging
import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from samesense.analysis.cache import AnalysisCache
from samesense.analysis.english import is_evidently_foreign
from samesense.analysis.folding import fold
from samesense.errors import InvalidInputError, SameSenseError, UnavailableError
from samesense.method import Method
from samesense.methods import METHODS
from samesense.options import DEFAULT_METHOD, MethodName, WordSimilarity, choose
from samesense.resources.store import Resources
from samesense.result import Comparison, Verdict
from samesense.settings import Settings
from samesense.text import Analysis
from samesense.version import __version__

logger = logging.getLogger(__name__)

Pair = tuple[str, str]
Outcome = Comparison | SameSenseError

SLICE_CHARS = 30_000  # bounds memory, and how long one caller holds the lock
SURROGATE = re.compile("[\ud800-\udfff]")
WARM_UP_PAIR = ("The fee of $5 is due on 3 March.", "You owe six dollars by Monday.")


class Scorer(NamedTuple):
    name: MethodName
    method: Method
    signature: str


class Engine:
    """Compares texts. Safe to call from threads, which take turns."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.resources = Resources(settings)
        self.cache = AnalysisCache(self.resources)
        self._scorers: dict[tuple[MethodName, WordSimilarity], Scorer] = {}
        self._lock = threading.RLock()

    @classmethod
    def load(cls, settings: Settings | None = None) -> "Engine":
        """An engine on the `SAMESENSE_*` settings. Each model loads when it is first needed."""
        return cls(settings or Settings.load())

    def warm_up(self) -> list[MethodName]:
        """Loads every installed model now, and returns the methods that can score."""
        ready = []
        for name in METHODS:
            try:
                self.compare(*WARM_UP_PAIR, method=name)
            except UnavailableError:
                if name is not MethodName.HYBRID_NLI:  # the one optional download
                    raise
            else:
                ready.append(name)
        return ready

    def compare(
        self,
        a: str,
        b: str,
        method: str = DEFAULT_METHOD,
        word_similarity: str | None = None,
        *,
        links: bool = True,
    ) -> Comparison:
        """`links=False` saves the time of the labelled alignment and changes nothing else."""
        [outcome] = self.compare_each([(a, b)], method, word_similarity, links=links)
        if isinstance(outcome, SameSenseError):
            raise outcome
        return outcome

    def compare_many(
        self,
        pairs: Iterable[Pair],
        method: str = DEFAULT_METHOD,
        word_similarity: str | None = None,
        *,
        links: bool = True,
    ) -> list[Comparison]:
        """The comparisons in input order. Raises if any pair cannot be scored."""
        comparisons = []
        for place, outcome in enumerate(
            self.compare_each(pairs, method, word_similarity, links=links)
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
        links: bool = True,
    ) -> list[Outcome]:
        """Like `compare_many`, but a pair that cannot be scored gets its error in its place."""
        scorer = self._scorer(method, word_similarity)
        outcomes: dict[int, Outcome] = {}
        waiting: list[tuple[int, Pair]] = []
        for place, pair in enumerate(pairs):
            if problem := self._problem(pair):
                outcomes[place] = InvalidInputError(problem)
            elif any(map(_is_blank, pair)):
                verdict = Verdict.UNRELATED if scorer.method.gives_verdict else None
                outcomes[place] = _finish(Comparison(0.0, verdict), pair, scorer)
            else:
                waiting.append((place, pair))
        analyses: dict[str, Analysis] = {}
        for part in _slices(waiting):
            places, texts = zip(*part, strict=True)
            outcomes.update(zip(places, self._isolate(texts, scorer, links, analyses), strict=True))
        return [outcomes[place] for place in range(len(outcomes))]

    def signature(self, method: str = DEFAULT_METHOD, word_similarity: str | None = None) -> str:
        """Names everything behind a score. Raises for an unknown method or option."""
        return self._scorer(method, word_similarity).signature

    def _scorer(self, method: str, word_similarity: str | None) -> Scorer:
        key = name, measure = check_options(method, word_similarity)
        if key not in self._scorers:
            with self._lock:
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
        limit = self.settings.max_text_chars
        for side, text in zip("ab", pair, strict=True):
            if not isinstance(text, str):
                return f"Text {side} is of type {type(text).__name__}. Give a string."
            if len(text) > limit:
                return (
                    f"Text {side} has {len(text):,} characters, and the limit is {limit:,}. "
                    "Split it, or raise SAMESENSE_MAX_TEXT_CHARS."
                )
            if broken := SURROGATE.search(text):
                return (
                    f"Text {side} has half a character (a lone surrogate) at offset "
                    f"{broken.start()}. Send valid Unicode."
                )
        return None

    def _isolate(
        self, pairs: Sequence[Pair], scorer: Scorer, links: bool, analyses: dict[str, Analysis]
    ) -> Sequence[Outcome]:
        """Scores the pairs together and, if that fails, one by one to find the one at fault."""
        try:
            return self._score(pairs, scorer, links, analyses)
        except SameSenseError:
            raise
        except Exception as error:
            if len(pairs) > 1:
                return [self._isolate([pair], scorer, links, analyses)[0] for pair in pairs]
            # The exception's own message might quote the user's text.
            logger.error("%s failed on a pair with %s", scorer.name, type(error).__name__)
            failure = InvalidInputError(
                f"{scorer.name} could not score this pair ({type(error).__name__}). "
                "Try another method, and report the pair as a bug."
            )
            failure.__cause__ = error
            return [failure]

    def _score(
        self, pairs: Sequence[Pair], scorer: Scorer, links: bool, analyses: dict[str, Analysis]
    ) -> list[Comparison]:
        method = scorer.method
        needs = method.needs | method.link_needs if links else method.needs
        # A fixed order makes exchanging the texts an exact mirror, ties included.
        ordered = list(dict.fromkeys((min(pair), max(pair)) for pair in pairs))
        with self._lock:
            found = self.cache.analyse((text for pair in ordered for text in pair), needs, analyses)
            results = method.compare_many([(found[a], found[b]) for a, b in ordered], links=links)
        analyses.clear()
        analyses.update(found)  # for the next slice: one text against many is analysed once
        by_pair = dict(zip(ordered, results, strict=True))
        return [
            _finish(by_pair[a, b] if a <= b else by_pair[b, a].mirrored(), (a, b), scorer)
            for a, b in pairs
        ]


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


def _is_blank(text: str) -> bool:
    opening = text[:1]
    return not (opening.isalnum() or fold(text).text.strip())


def _slices(waiting: list[tuple[int, Pair]]) -> Iterator[list[tuple[int, Pair]]]:
    first = size = 0
    for stop, (_, (a, b)) in enumerate(waiting, 1):
        size += len(a) + len(b)
        if size >= SLICE_CHARS or stop == len(waiting):
            yield waiting[first:stop]
            first, size = stop, 0


def _finish(comparison: Comparison, pair: Pair, scorer: Scorer) -> Comparison:
    warnings = list(comparison.warnings)
    for side, text in zip("ab", pair, strict=True):
        if _is_blank(text):
            warnings.append(f"Text {side} is blank, so the score is 0.")
        elif is_evidently_foreign(text):
            warnings.append(f"Text {side} does not look like English, so the result is unreliable.")
    return replace(
        comparison,
        score=round(min(5.0, max(0.0, float(comparison.score))), 4),
        warnings=tuple(warnings),
        method=scorer.name.value,
        signature=scorer.signature,
    )
