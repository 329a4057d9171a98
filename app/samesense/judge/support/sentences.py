"""A sentence of an analysed text, as a claim or as evidence for one."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from samesense.core import wordlists
from samesense.core.text import Analysis, Span, Token
from samesense.core.value import Value
from samesense.judge.answer_words import STEM_LETTERS, sentences
from samesense.judge.evidence import embedding_of

FINITE_VERBS = frozenset({"VBZ", "VBP", "VBD", "MD"})
SUBJECTS = frozenset({"NOUN", "PROPN", "PRON"})
CONJUNCTIONS = frozenset({"and", "but", "while", "whereas"})
OPENS_SUBCLAUSE = frozenset({"WDT", "WP", "WRB"})
NEGATIONS = frozenset({"not", "n't", "no", "never", "nobody", "nothing", "nowhere", "neither"})
RESTRICTING = NEGATIONS | {"if", "unless", "only", "whether", "that", "except", "rarely", "none"}
SHORTEST_CLAUSE, LONGEST_SUBJECT = 3, 5  # tokens


@dataclass(frozen=True, eq=False)
class Sentence:
    """A sentence or a clause, as a range of a text's tokens."""

    analysis: Analysis
    indices: range  # of its tokens
    source: int = 0  # the index of its text among the sources

    @property
    def tokens(self) -> tuple[Token, ...]:
        """Its tokens, in order."""
        return self.analysis.tokens[self.indices.start : self.indices.stop]

    @cached_property
    def span(self) -> Span:
        """Its span in the text."""
        return self.analysis.span(self.indices.start, self.indices.stop)

    @cached_property
    def content(self) -> list[Token]:
        """Its words and numbers without the stop words, unless it has no others."""
        stop_words = wordlists.words("nltk-stop-words")
        words = [token for token in self.tokens if any(map(str.isalnum, token.text))]
        content = [word for word in words if stop_words.isdisjoint((word.lower, word.lemma))]
        return content or words

    @cached_property
    def values(self) -> list[Value]:
        """The values that start in it."""
        return [value for value in self.analysis.values if value.first in self.indices]

    @cached_property
    def words(self) -> set[str]:
        """The stems of its content words, without those in values."""
        in_values = {index for value in self.values for index in range(value.first, value.stop)}
        return {term(token) for token in self.content if token.i not in in_values}

    @cached_property
    def terms(self) -> set[str]:
        """What it is searched by: the stems of its content words, and its values."""
        return {*map(term, self.content), *(value.canonical for value in self.values)}

    @property
    def embedding(self) -> np.ndarray:
        """The normalised embedding of the whole sentence, also for a clause."""
        return embedding_of(self.analysis, self.indices)

    @property
    def has_finite_verb(self) -> bool:
        """Whether it has a verb with a tense or a modal, as a full statement does."""
        return any(token.tag in FINITE_VERBS for token in self.tokens)

    @property
    def denies(self) -> bool:
        """Whether it has a word such as "not" or "never"."""
        return any(token.lower in NEGATIONS for token in self.tokens)

    def states(self, claim: "Sentence") -> bool:
        """Whether it has the claim word for word, as a clause that nothing denies or restricts."""
        own = [token.lower for token in self.tokens if token.text != "."]
        said = [token.lower for token in claim.tokens if token.text != "."]
        starts = [0, *(index + 1 for index, word in enumerate(own) if word in ("and", "but", ";"))]
        is_plain = RESTRICTING.isdisjoint(set(own) - set(said))
        return is_plain and any(own[start : start + len(said)] == said for start in starts)


def term(token: Token) -> str:
    """A word's stem. A number or a code counts whole."""
    return token.lemma[:STEM_LETTERS] if token.lemma.isalpha() else token.lower.replace(",", "")


def sentences_of(text: Analysis, source: int = 0) -> list[Sentence]:
    """Every sentence of the text, in order."""
    return [Sentence(text, indices, source) for indices in sentences(text)]


def claims_of(text: Analysis) -> list[Sentence]:
    """Every main clause of a text that is all statements, as a key point or a reference is."""
    return [clause for sentence in sentences_of(text) for clause in clauses_of(sentence)]


def clauses_of(sentence: Sentence) -> list[Sentence]:
    """A sentence's main clauses. They end at a semicolon, or at a comma before "and" or "but"."""
    text = sentence.analysis
    first, stop = sentence.indices.start, sentence.indices.stop
    clauses = []
    for token, following in pairwise(sentence.tokens):
        is_joined = following.lower in CONJUNCTIONS
        if token.text == ";" or (token.text == "," and is_joined):
            before = Sentence(text, range(first, token.i))
            start = following.i + 1 if is_joined else following.i
            after = Sentence(text, range(start, stop))
            is_long = min(len(before.indices), len(after.indices)) >= SHORTEST_CLAUSE
            if is_long and before.has_finite_verb and _opens_main_clause(after.tokens):
                clauses.append(before)
                first = after.indices.start
    return [*clauses, Sentence(text, range(first, stop))]


def _opens_main_clause(tokens: tuple[Token, ...]) -> bool:
    """Whether a subject and its verb come first, and not the last item of a list."""
    for index, token in enumerate(tokens[: LONGEST_SUBJECT + 1]):
        if token.tag in OPENS_SUBCLAUSE or token.text == ",":
            return False
        if token.tag in FINITE_VERBS:
            return any(each.pos in SUBJECTS for each in tokens[:index])
    return False
