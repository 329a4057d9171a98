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
    """The sentences of the sources that were found for one claim."""

    evidence: list[Sentence]  # in the sources' order
    closest: Sentence
    candidates: list[Sentence]  # the best matches, from which the evidence was chosen
    cosine: float  # the best of any sentence


class SourceIndex:
    """The sources' sentences, indexed by term and by embedding. At least one must have text."""

    def __init__(self, sources: Sequence[Analysis]) -> None:
        self.sentences = [
            sentence for index, text in enumerate(sources) for sentence in sentences_of(text, index)
        ]
        self._embeddings = np.array([sentence.embedding for sentence in self.sentences])
        self._with_term: dict[str, set[int]] = defaultdict(set)
        for index, sentence in enumerate(self.sentences):
            for term in sentence.terms:
                self._with_term[term].add(index)
        self.words = {token.lower for text in sources for token in text.tokens}
        self.digits = {digits for word in self.words for digits in DIGITS.findall(word)}

    def has(self, term: str) -> bool:
        """Whether any source has this word stem or value."""
        return term in self._with_term

    def lacks_most_of(self, claim: Sentence) -> bool:
        """Whether half of the claim's words, or more, stand in no source."""
        return sum(map(self.has, claim.words)) <= len(claim.words) / 2

    def retrieve(self, claim: Sentence) -> Retrieved:
        """The closest sentence, then each that adds terms of the claim. Rare terms count more.

        The evidence is kept short, because the judge takes the claim's words as support even where
        they are about something else.
        """
        terms = sorted(filter(self.has, claim.terms))
        count = len(self.sentences)
        rarity = {term: math.log(1 + count / len(self._with_term[term])) for term in terms}
        total = sum(rarity.values())
        uncovered = {term: weight / total for term, weight in rarity.items()}
        cosines = self._embeddings @ claim.embedding
        scores = cosines.copy()
        for term, share in uncovered.items():
            scores[list(self._with_term[term])] += share
        candidates = np.argsort(-scores, kind="stable")[:CANDIDATES].tolist()

        def gain(index: int) -> float:
            """The share of the claim's terms that this sentence would add to the evidence."""
            return sum(share for term, share in uncovered.items() if index in self._with_term[term])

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
                    uncovered = {
                        term: share
                        for term, share in uncovered.items()
                        if term not in sentence.terms
                    }
        evidence = [self.sentences[index] for index in sorted(chosen)]
        # By words and not by values, so that a value from the wrong sentence shows as a conflict.
        by_rank = (self.sentences[index] for index in chosen)
        closest = max(by_rank, key=lambda sentence: len(sentence.terms & claim.words))
        return Retrieved(
            evidence,
            closest,
            [self.sentences[index] for index in candidates],
            float(cosines.max()),
        )

    def _with_antecedent(self, index: int) -> list[int]:
        """The sentence's index, and the previous one's if it opens with a pronoun."""
        sentence = self.sentences[index]
        points_back = any(token.lower in POINTING_BACK for token in sentence.tokens[:2])
        return [index, index - 1] if points_back and sentence.indices.start > 0 else [index]
