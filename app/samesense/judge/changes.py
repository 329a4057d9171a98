"""The changed words of a passage that nothing explains, as `alignment.py` reports them."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from samesense.core.text import Analysis, Span
from samesense.judge.phrases import Phrase, Run


class Nature(Enum):
    """What sort of change some unexplained phrases make.

    An operative word is one that decides what a sentence commits to, such as "not", "must" or "if".
    """

    # On one side only.
    QUALIFIER = auto()  # an adjective or an adverb, a number, or an operative word
    LIST_ITEM = auto()
    CLAUSE = auto()  # two content words or more, as in a condition
    EXTRA_WORD = auto()  # a noun, a verb or a name, as in "is (located) in"
    # One thing replaces another.
    VALUE = auto()  # a number, a unit, a code or a symbol
    NAME = auto()
    UNKNOWN = auto()  # words or symbols that the models have never seen
    PRONOUN = auto()
    PERSON = auto()  # a common noun for a person, such as "tenant"
    OPERATIVE = auto()
    OPPOSITE = auto()
    EXCHANGE = auto()  # the words are swapped with others, or an operative word moves
    OTHER = auto()


ADDITIONS = frozenset({Nature.QUALIFIER, Nature.LIST_ITEM, Nature.CLAUSE})
REPLACEMENTS = frozenset(
    {Nature.VALUE, Nature.NAME, Nature.UNKNOWN, Nature.PRONOUN, Nature.OPERATIVE, Nature.OPPOSITE}
)


class WordChange(NamedTuple):
    """The unexplained phrases at one position. One side may be empty."""

    nature: Nature
    a: Run
    b: Run
    is_label: bool = False  # an addition in brackets, or one that opens the text like a brand

    @property
    def phrases(self) -> Run:
        """The phrases of both sides."""
        return self.a + self.b

    def spans(self, a: Analysis, b: Analysis) -> tuple[Span | None, Span | None]:
        """The change's span in each text, or None for an empty side."""
        return _span(a, self.a), _span(b, self.b)

    @property
    def alters_content(self) -> bool:
        """Whether it adds, drops or replaces content."""
        is_replaced = all(any(phrase.is_content for phrase in side) for side in (self.a, self.b))
        if is_replaced and all(phrase.is_negation for phrase in self.phrases):
            return False
        return is_replaced or self.nature in (*ADDITIONS, Nature.EXTRA_WORD)


class AlignmentGap(NamedTuple):
    """The phrases of each text between two parts that the texts share."""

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
    has_same_content: bool = True  # only function words differ

    @property
    def unexplained(self) -> list[Phrase]:
        """The phrases of all the changes."""
        return [phrase for change in self.changes for phrase in change.phrases]


def _span(text: Analysis, run: Run) -> Span | None:
    if not run:
        return None
    value = run[0].value if len(run) == 1 else None
    canonical = value.canonical if value else None
    return text.span(run[0].tokens[0].i, run[-1].tokens[-1].i + 1, canonical)
