"""The changed words of a passage that nothing explains, as `alignment.py` reports them."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from samesense.core.text import Analysis, Span
from samesense.judge.phrases import Phrase, Run


class Nature(Enum):
    # On one side only.
    QUALIFIER = auto()  # an adjective or an adverb, a number, or an operative word
    LIST_ITEM = auto()
    CLAUSE = auto()  # two content words or more, as in a condition
    EXTRA_WORD = auto()  # a noun, a verb or a name, as in "is (located) in"
    # One thing in the place of another.
    VALUE = auto()  # a number, a unit, a code or a symbol
    NAME = auto()
    UNKNOWN = auto()  # words or symbols that the models have never seen
    PRONOUN = auto()
    PERSON = auto()  # a common noun for one, such as "tenant"
    OPERATIVE = auto()
    OPPOSITE = auto()
    EXCHANGE = auto()  # the words trade places with others, or an operative word moves
    OTHER = auto()


ADDITIONS = frozenset({Nature.QUALIFIER, Nature.LIST_ITEM, Nature.CLAUSE})
REPLACEMENTS = frozenset(
    {Nature.VALUE, Nature.NAME, Nature.UNKNOWN, Nature.PRONOUN, Nature.OPERATIVE, Nature.OPPOSITE}
)


class WordChange(NamedTuple):
    """The unexplained phrases at one place."""

    nature: Nature
    a: Run
    b: Run
    is_label: bool = False  # an addition in brackets, or one that opens the text as a maker does

    @property
    def phrases(self) -> Run:
        return self.a + self.b

    def spans(self, a: Analysis, b: Analysis) -> tuple[Span | None, Span | None]:
        """Where it stands in each text."""
        return _span(a, self.a), _span(b, self.b)

    @property
    def alters_content(self) -> bool:
        """Whether it adds content, drops it, or puts other content in its place."""
        is_replaced = all(any(phrase.is_content for phrase in side) for side in (self.a, self.b))
        if is_replaced and all(phrase.is_negation for phrase in self.phrases):
            return False
        return is_replaced or self.nature in (*ADDITIONS, Nature.EXTRA_WORD)


class Gap(NamedTuple):
    """What stands in each text between two stretches that they share."""

    a: list[Phrase]
    b: list[Phrase]


@dataclass(frozen=True)
class Wording:
    """How the two sides of a passage differ, word by word."""

    changes: tuple[WordChange, ...] = ()
    kept: int = 0  # the phrases that both sides have, in the same order
    is_word_for_word: bool = True  # apart from the changes
    is_rearranged: bool = False  # content stands in another order
    has_synonyms: bool = False  # a dictionary explains a word, and may have another sense in mind
    has_same_content: bool = True  # in the same words and order, so only small words differ

    @property
    def unexplained(self) -> list[Phrase]:
        return [phrase for change in self.changes for phrase in change.phrases]


def _span(text: Analysis, run: Run) -> Span | None:
    if not run:
        return None
    value = run[0].value if len(run) == 1 else None
    canonical = value.canonical if value else None
    return text.span(run[0].tokens[0].i, run[-1].tokens[-1].i + 1, canonical)
