"""Loads the models, validates texts, and compares them in batches. The jobs are built on this."""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple, Self, TypedDict, Unpack

from more_itertools import constrained_batches

from samesense.analysis.cache import AnalysisCache
from samesense.analysis.english import is_foreign
from samesense.analysis.folding import fold, is_blank
from samesense.analysis.glossary import Glossary
from samesense.analysis.prepare import prepare
from samesense.core.frames import as_rows
from samesense.core.lock import FairLock
from samesense.core.messages import Message
from samesense.core.options import DEFAULT_METHOD, MethodName, Task, WordSimilarity, choose
from samesense.core.result import Comparison, Verdict
from samesense.core.text import Analysis, Need
from samesense.core.version import __version__
from samesense.errors import InvalidInputError, SameSenseError
from samesense.judge.passages import match_passages
from samesense.judge.policy import CERTAIN, Assessment, assess_pair
from samesense.judge.profile import DEFAULT, Profile
from samesense.judge.reader import Reader, reader_of
from samesense.methods.protocol import Method, MethodOptions
from samesense.methods.table import METHODS
from samesense.resources.catalogue import MODELS
from samesense.resources.runtime import Vectors
from samesense.resources.store import Resources
from samesense.settings import Settings

logger = logging.getLogger(__name__)

Pair = tuple[str, str]
Outcome = Comparison | SameSenseError
ProfileChoice = Profile | str | os.PathLike[str] | None

BATCH_CHARS = 30_000  # bounds memory, and how long one caller holds the lock
SURROGATE = re.compile("[\ud800-\udfff]")
BLANK = Comparison(0.0, Verdict.UNRELATED, same=False, probability=0.0, sure=True)
WARM_UP_PAIR = ("The fee of $5 is due on 3 March.", "You owe six dollars by Monday.")
TEXT_NAMES = tuple(Message("text_of_pair", side=side) for side in "ab")


class Options(TypedDict, total=False):
    """The keyword arguments of `compare_each`."""

    task: str | None
    profile: ProfileChoice
    explain: bool
    links: bool | None


class Scorer(NamedTuple):
    """A loaded method, and the signature that its results carry."""

    name: MethodName
    method: Method
    signature: str


class Comparer:
    """Compares texts. Threads may share it: a lock lets one use the models at a time."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.resources = Resources(settings)
        self.cache = AnalysisCache(self.resources)
        self.lock = FairLock()
        self._scorers: dict[tuple[MethodName, WordSimilarity], Scorer] = {}

    @classmethod
    def load(cls, settings: Settings | None = None) -> Self:
        """An engine on the `SAMESENSE_*` settings. Each model loads when it is first needed."""
        return cls(settings or Settings.load())

    def warm_up(self) -> list[MethodName]:
        """Loads every model now, and returns the methods."""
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
        """How close two texts are, whether they are the same, and what differs.

        `compare_each` describes the options.
        """
        [outcome] = self.compare_each([(a, b)], method, word_similarity, strict=True, **options)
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
        outcomes = self.compare_each(pairs, method, word_similarity, **options)
        comparisons = []
        for index, outcome in enumerate(outcomes):
            if isinstance(outcome, SameSenseError):
                raise outcome.at(f"pairs[{index}]")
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
        strict: bool = False,
    ) -> list[Outcome]:
        """Like `compare_many`, but a pair that cannot be scored gets its error in its place.

        Args:
            pairs: The texts, two at a time, or a DataFrame or an array of two columns. A missing
                value, such as None or NaN, is a blank text.
            method: `hybrid`, or one of the papers' methods.
            word_similarity: How the `bipartite-*` methods compare two words.
            links: False saves the time of the labelled alignment. By default as `explain`.
            explain: False saves the time of the differences and the rewordings.
            task: What `same` asks: `meaning` or `duplicate`. By default the profile's.
            profile: What `fit` learned, or the path of its file.
            strict: True makes a missing value an error, as it is for the routes.
        """
        profile = as_profile(profile)
        links = explain if links is None else links
        options = MethodOptions(links, explain, pair_task(task, profile), profile)
        scorer = self._scorer(method, word_similarity)
        scorer = scorer._replace(signature=self.signature(method, word_similarity, profile))
        outcomes: dict[int, Outcome] = {}
        waiting: list[tuple[int, Pair]] = []
        for index, pair in enumerate(pairs if strict else as_rows(pairs)):
            if problem := self.pair_problem(pair):
                outcomes[index] = InvalidInputError(problem)
            elif any(map(is_blank, pair)):
                blank = BLANK if scorer.method.gives_verdict else Comparison(0.0)
                outcomes[index] = _finish(blank, pair, scorer, options)
            else:
                waiting.append((index, (pair[0], pair[1])))
        analyses: dict[str, Analysis] = {}
        for batch in constrained_batches(waiting, BATCH_CHARS, get_len=_length, strict=False):
            indexes, texts = [index for index, _ in batch], [pair for _, pair in batch]
            scored = self._score_or_isolate(texts, scorer, options, analyses)
            outcomes.update(zip(indexes, scored, strict=True))
        return [outcomes[index] for index in range(len(outcomes))]

    def signature(
        self,
        method: str = DEFAULT_METHOD,
        word_similarity: str | None = None,
        profile: ProfileChoice = None,
    ) -> str:
        """Names everything behind a result. Raises for an unknown method or option."""
        signature, profile = self._scorer(method, word_similarity).signature, as_profile(profile)
        return signature if profile.task is None else f"{signature}|profile:{profile.revision}"

    # The calls below are for the jobs.

    def text_problem(self, text: object, name: str) -> Message | None:
        """Why a text cannot be read, if it cannot. `name` opens the message."""
        limit = self.settings.max_text_chars
        if not isinstance(text, str):
            return Message("not_a_text", name=name, type=type(text).__name__)
        if len(text) > limit:
            return Message("text_too_long", name=name, length=len(text), limit=limit)
        if broken := SURROGATE.search(text):
            return Message("lone_surrogate", name=name, offset=broken.start())
        return None

    def pair_problem(self, pair: object) -> Message | None:
        """Why a pair cannot be compared, if it cannot."""
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            return Message("not_a_pair")
        return next(filter(None, map(self.text_problem, pair, TEXT_NAMES)), None)

    def analyse(self, texts: Iterable[str], needs: Need) -> dict[str, Analysis]:
        """The analysis of each prepared text."""
        with self.lock:
            return self.cache.analyse(texts, needs, {})

    @contextmanager
    def judge(self) -> Iterator[Reader]:
        """The judge, for a job that asks it its own questions. Other threads wait meanwhile."""
        with self.lock:
            yield reader_of(self.resources)

    def assess(self, pairs: Sequence[Pair], task: Task, glossary: Glossary) -> list[Assessment]:
        """Each pair's logit and vetoes, as `compare` has them before a profile's weights apply."""
        filled = [pair for pair in pairs if not any(map(is_blank, pair))]
        with self.judge() as reader:
            evidence = reader.read(self._analysed(filled, glossary, Reader.needs), task, glossary)
        found = {pair: assess_pair(each, task) for pair, each in zip(filled, evidence, strict=True)}
        return [found.get(pair, Assessment(-CERTAIN, None, vetoed=True)) for pair in pairs]

    def vetoed(self, pairs: Sequence[Pair], glossary: Glossary) -> list[bool]:
        """Whether each pair has a difference that rules out a yes. The judge is not asked."""
        with self.judge() as reader:
            return [
                any(reader.vetoes(a, b, passage, glossary) for passage in match_passages(a, b))
                for a, b in self._analysed(pairs, glossary, Reader.needs)
            ]

    def embed(self, texts: Sequence[str]) -> list[Vectors]:
        """The embedding of each prepared text. None of them may be blank."""
        embeddings = []
        folded = (fold(text).text for text in texts)
        for batch in constrained_batches(folded, BATCH_CHARS, strict=False):
            with self.lock:
                embeddings += [each.embedding for each in self.resources.encoder.encode(batch)]
        return embeddings

    def is_common_word(self, word: str) -> bool:
        """Whether the encoder's vocabulary has the word as one token."""
        return self.resources.encoder.is_one_token(word)

    def _scorer(self, method: str, word_similarity: str | None) -> Scorer:
        name, measure = check_options(method, word_similarity)
        if (name, measure) not in self._scorers:
            with self.lock:
                instance = METHODS[name](self.resources, measure)
                fields = {"samesense": __version__, "method": name.value}
                if instance.takes_word_similarity:
                    fields["word_similarity"] = measure.value
                fields |= instance.sources()
                signature = "|".join(f"{field}:{value}" for field, value in fields.items())
                self._scorers[name, measure] = Scorer(name, instance, signature)
        return self._scorers[name, measure]

    def _analysed(
        self, pairs: Sequence[Pair], glossary: Glossary, needs: Need
    ) -> list[tuple[Analysis, Analysis]]:
        """Each pair's analyses, in the order in which `_score` gives them to a method."""
        prepared = {text: prepare(text, glossary).text for pair in pairs for text in pair}
        found = self.analyse(prepared.values(), needs)
        return [(found[prepared[min(pair)]], found[prepared[max(pair)]]) for pair in pairs]

    def _score_or_isolate(
        self,
        pairs: Sequence[Pair],
        scorer: Scorer,
        options: MethodOptions,
        analyses: dict[str, Analysis],
    ) -> Sequence[Outcome]:
        """Scores the pairs together and, if that fails, one by one to find the one at fault."""
        try:
            return self._score(pairs, scorer, options, analyses)
        except SameSenseError:
            raise
        except Exception as error:
            if len(pairs) > 1:
                alone = (self._score_or_isolate([p], scorer, options, analyses) for p in pairs)
                return [outcome for [outcome] in alone]
            if scorer.method.needs:  # a damaged model is the likelier cause, and raises here
                for model in MODELS:
                    model.installed_folder(self.settings.models, thorough=True)
            # The exception's own message might quote the user's text.
            cause = type(error).__name__
            logger.error("%s failed on a pair with %s", scorer.name, cause)
            failure = InvalidInputError("pair_failed", method=scorer.name, cause=cause)
            failure.__cause__ = error
            return [failure]

    def _score(
        self,
        pairs: Sequence[Pair],
        scorer: Scorer,
        options: MethodOptions,
        analyses: dict[str, Analysis],
    ) -> list[Comparison]:
        """`analyses` holds those of the batch before, so one text against many is analysed once."""
        method, glossary = scorer.method, options.profile.glossary
        needs = method.needs
        if options.links:
            needs |= method.link_needs
        if options.explain:
            needs |= method.explain_needs
        prepared = {text: prepare(text, glossary) for pair in pairs for text in pair}
        # A fixed order makes exchanging the texts an exact mirror, ties included.
        ordered = list(dict.fromkeys((min(pair), max(pair)) for pair in pairs))
        with self.lock:
            found = self.cache.analyse((each.text for each in prepared.values()), needs, analyses)
            analysed = [(found[prepared[a].text], found[prepared[b].text]) for a, b in ordered]
            results = method.compare_many(analysed, options)
        analyses.clear()
        analyses.update(found)
        explain = options.explain and method.gives_verdict
        by_pair = {
            (a, b): glossary.restore(result, prepared[a], prepared[b], explain=explain)
            for (a, b), result in zip(ordered, results, strict=True)
        }
        return [
            _finish(by_pair[a, b] if a <= b else by_pair[b, a].mirrored(), (a, b), scorer, options)
            for a, b in pairs
        ]


def as_profile(choice: ProfileChoice) -> Profile:
    """The profile that a caller gave, or named by its path. None is the default."""
    if choice is None:
        return DEFAULT
    return choice if isinstance(choice, Profile) else Profile.load(choice)


def pair_task(task: str | None, profile: Profile) -> Task:
    """The task that two texts are compared for. Raises if it does not suit pairs or the profile."""
    if task is None:
        return Task.DUPLICATE if profile.task is Task.DUPLICATE else Task.MEANING
    if task == Task.ANSWER:
        raise InvalidInputError("task_is_for_check")
    if task not in (Task.MEANING, Task.DUPLICATE):
        raise InvalidInputError("unknown_task", value=str(task)[:40])
    if profile.is_fitted and profile.task != task:
        raise InvalidInputError("task_against_profile", fitted=profile.task, asked=task)
    return Task(task)


def check_options(method: str, word_similarity: str | None) -> tuple[MethodName, WordSimilarity]:
    """The method and the word similarity that these names choose. Raises for a wrong one."""
    name = choose(MethodName, method, "method")
    if word_similarity is None:
        return name, WordSimilarity.VECTORS
    if not METHODS[name].takes_word_similarity:
        others = [other for other in METHODS if METHODS[other].takes_word_similarity]
        raise InvalidInputError("word_similarity_does_not_apply", method=name, methods=others)
    return name, choose(WordSimilarity, word_similarity, "word_similarity")


def _length(numbered: tuple[int, Pair]) -> int:
    _, (a, b) = numbered
    return len(a) + len(b)


def _finish(
    comparison: Comparison, pair: Pair, scorer: Scorer, options: MethodOptions
) -> Comparison:
    """Adds what every method's result has: the warnings, the method and the signature."""
    warnings = [*comparison.warnings, *options.profile.warnings_for(options.task)]
    for name, text in zip(TEXT_NAMES, pair, strict=True):
        if is_blank(text):
            warnings.append(Message("text_is_blank", name=name))
        elif is_foreign(text):
            warnings.append(Message("text_not_english", name=name))
    return replace(
        comparison,
        score=round(min(5.0, max(0.0, float(comparison.score))), 4),
        warnings=tuple(warnings),
        method=scorer.name.value,
        signature=scorer.signature,
    )
