"""Finds the sentences of the sources that bear on a claim."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from samesense.core.text import Analysis
from samesense.judge.evidence import DIGITS
from samesense.judge.passages import POINTING_BACK
from samesense.judge.support.sentences import Sentence, sentences_of

CANDIDATES = 12  # sentences, among which the evidence is chosen
LONGEST_EVIDENCE = 160  # tokens, unless one sentence has more
COSINE_WEIGHT = 0.5  # beside the share of the claim's terms that a sentence has
NEARLY_AS_CLOSE = 0.1  # below the best cosine; such a sentence may be a paraphrase of the claim


class Retrieved(NamedTuple):
    evidence: list[Sentence]  # in the sources' order
    closest: Sentence
    candidates: list[Sentence]
    cosine: float  # the best of any sentence


class SourceIndex:
    """The sources' sentences, by their terms and their embeddings. One must have some text."""

    def __init__(self, sources: Sequence[Analysis]) -> None:
        self.sentences = [
            sentence for index, text in enumerate(sources) for sentence in sentences_of(text, index)
        ]
        self._embeddings = np.array([sentence.embedding for sentence in self.sentences])
        self._holders: dict[str, set[int]] = defaultdict(set)
        for index, sentence in enumerate(self.sentences):
            for term in sentence.terms:
                self._holders[term].add(index)
        self.words = {token.lower for text in sources for token in text.tokens}
        self.digits = {digits for word in self.words for digits in DIGITS.findall(word)}

    def has(self, term: str) -> bool:
        return term in self._holders

    def lacks_most_of(self, claim: Sentence) -> bool:
        """Whether half of the claim's words, or more, stand in no source."""
        return 2 * sum(map(self.has, claim.words)) <= len(claim.words)

    def retrieve(self, claim: Sentence) -> Retrieved:
        """The closest sentence, then each that adds terms of the claim. Rare terms count more.

        The evidence is kept short, because the judge takes the claim's words for support
        wherever they stand.
        """
        terms = sorted(filter(self.has, claim.terms))
        rarity = {t: math.log(1 + len(self.sentences) / len(self._holders[t])) for t in terms}
        total = sum(rarity.values())
        uncovered = {term: weight / total for term, weight in rarity.items()}
        cosines = self._embeddings @ claim.embedding
        scores = cosines.copy()
        for term, share in uncovered.items():
            scores[list(self._holders[term])] += share
        candidates = np.argsort(-scores, kind="stable")[:CANDIDATES].tolist()

        def gain(index: int) -> float:
            return sum(share for t, share in uncovered.items() if index in self._holders[t])

        chosen: list[int] = []
        waiting, room = list(candidates), LONGEST_EVIDENCE
        while waiting:
            best = max(waiting, key=lambda index: gain(index) + COSINE_WEIGHT * cosines[index])
            waiting.remove(best)
            if chosen and not gain(best) and cosines[best] < cosines.max() - NEARLY_AS_CLOSE:
                continue
            for index in self._with_antecedent(best):
                sentence = self.sentences[index]
                if index not in chosen and (len(sentence.indices) <= room or not chosen):
                    chosen.append(index)
                    room -= len(sentence.indices)
                    uncovered = {t: s for t, s in uncovered.items() if t not in sentence.terms}
        evidence = [self.sentences[index] for index in sorted(chosen)]
        # By words and not by values, so that a value from the wrong sentence shows as a conflict.
        closest = max((self.sentences[i] for i in chosen), key=lambda s: len(s.terms & claim.words))
        return Retrieved(
            evidence,
            closest,
            [self.sentences[index] for index in candidates],
            float(cosines.max()),
        )

    def _with_antecedent(self, index: int) -> list[int]:
        """A sentence that opens with a pronoun needs the one before it."""
        sentence = self.sentences[index]
        points_back = any(token.lower in POINTING_BACK for token in sentence.tokens[:2])
        return [index, index - 1] if points_back and sentence.indices.start else [index]
