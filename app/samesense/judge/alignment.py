"""The second witness: the changed words that no synonym, other form or equal value explains.

The judge overlooks single words, such as "need" for "must". An alignment sees every one.
This module only reports what changed. The policy says what follows from it.
"""

from collections.abc import Iterator
from itertools import combinations, groupby, product

from rapidfuzz.distance import Indel

from samesense.core.text import Analysis
from samesense.judge.changes import Gap, Nature, WordChange, Wording
from samesense.judge.formulas import respelt_formulas
from samesense.judge.natures import Describer
from samesense.judge.passages import Passage
from samesense.judge.phrases import Phrase, Run, WordClass, find_phrases, merge_formula
from samesense.judge.thesaurus import Thesaurus

LONGEST_RUN = 5  # phrases that together stand for one thing, as in "turn off" or "e-mail"
MOST_CHANGED = 60  # phrases of one side; texts that differ in more are not searched for synonyms
LONGEST_LIST_GAP = 3  # phrases between two items of one list
CONTENT = (WordClass.CONTENT, WordClass.VALUE, WordClass.SYMBOL, WordClass.OPERATIVE)


def compare_wording(a: Analysis, b: Analysis, passage: Passage, thesaurus: Thesaurus) -> Wording:
    """Aligns the two sides in order, explains what it can, and reports the rest."""
    literal = _phrases(a, b, passage)
    # Articles and auxiliaries recur so often that they would tie the wrong places together.
    own, other = ([p for p in side if p.word_class is not WordClass.GRAMMAR] for side in literal)
    gaps = list(_gaps(own, other))
    matching = _Matching(own, other, gaps)
    moved = matching.match_moved()
    matching.match_synonyms(thesaurus)

    has_moved = any(phrase.word_class in CONTENT for phrase in moved)
    describer = Describer(a, b, thesaurus, has_moved)
    changes = [change for gap in gaps if (change := describer.change(gap, matching.explained))]
    changes += _exchanges(gaps, moved, own)
    changes += _moved_alone(gaps, moved)
    return Wording(
        tuple(changes),
        kept=len(own) - sum(len(gap.a) for gap in gaps),
        is_word_for_word=not has_moved and len(list(_gaps(*literal))) <= len(changes),
        is_rearranged=has_moved,
        has_synonyms=matching.has_synonyms,
        has_same_content=not changes and not any(p.is_content for g in gaps for p in g.a + g.b),
    )


def _phrases(a: Analysis, b: Analysis, passage: Passage) -> tuple[list[Phrase], list[Phrase]]:
    """The phrases of each side. Two spellings of one formula become equal phrases."""
    own, other = find_phrases(a, passage.a), find_phrases(b, passage.b)
    if passage.differs:
        for formula in respelt_formulas(*passage.spans(a, b)):
            for span in formula.a:
                own = merge_formula(a, own, span, formula.key)
            for span in formula.b:
                other = merge_formula(b, other, span, formula.key)
    return own, other


def _gaps(own: list[Phrase], other: list[Phrase]) -> Iterator[Gap]:
    """The stretches outside the longest common subsequence."""
    numbers: dict[str, int] = {}
    keys = [[numbers.setdefault(p.key, len(numbers)) for p in side] for side in (own, other)]
    for is_equal, group in groupby(Indel.opcodes(keys[0], keys[1]), lambda op: op.tag == "equal"):
        if not is_equal:
            steps = list(group)
            first, last = steps[0], steps[-1]
            yield Gap(own[first.src_start : last.src_end], other[first.dest_start : last.dest_end])


class _Matching:
    """Finds the changed phrases that the other side explains. Each is used once."""

    def __init__(self, own: list[Phrase], other: list[Phrase], gaps: list[Gap]) -> None:
        self._own, self._other, self._gaps = own, other, gaps
        self._changed = Gap([p for g in gaps for p in g.a], [p for g in gaps for p in g.b])
        self._open = {*self._changed.a, *self._changed.b}
        self.has_synonyms = False

    def explained(self, phrase: Phrase) -> bool:
        return phrase not in self._open

    def match_moved(self) -> dict[Phrase, Phrase]:
        """Returns each phrase of a that only stands elsewhere in b, with its copy there."""
        copies: dict[str, list[Phrase]] = {}
        for phrase in reversed(self._changed.b):
            copies.setdefault(phrase.key, []).append(phrase)
        moved = {p: copies[p.key].pop() for p in self._changed.a if copies.get(p.key)}
        self._open -= {*moved, *moved.values()}
        return moved

    def match_synonyms(self, thesaurus: Thesaurus) -> None:
        """Set phrases come before single words, and words in one place before distant ones."""
        open_a, open_b = ([p for p in side if p in self._open] for side in self._changed)
        if not (open_a and open_b) or max(len(open_a), len(open_b)) > MOST_CHANGED:
            return
        for x, y in thesaurus.equal_runs(self._runs(self._own), self._runs(self._other)):
            if not (self._open.isdisjoint(x) or self._open.isdisjoint(y)):
                self._open -= {*x, *y}
        for gap in (*self._gaps, self._changed):
            for p, q in product(gap.a, gap.b):
                if p in self._open and q in self._open and thesaurus.explains(p, q):
                    self._open -= {p, q}
                    is_open_class = p.word_class is q.word_class is WordClass.CONTENT
                    self.has_synonyms |= is_open_class and not thesaurus.is_same_word(p, q)

    def _runs(self, phrases: list[Phrase]) -> list[Run]:
        """Each run of neighbours with an open phrase in it, the longest first."""
        runs = (
            tuple(phrases[first : first + length])
            for length in range(LONGEST_RUN, 0, -1)
            for first in range(len(phrases) - length + 1)
        )
        return [run for run in runs if not self._open.isdisjoint(run)]


def _exchanges(
    gaps: list[Gap], moved: dict[Phrase, Phrase], own: list[Phrase]
) -> Iterator[WordChange]:
    """Two places that have traded their words, unless they are items of one list."""
    replaced = [gap for gap in gaps if gap.a and gap.b and all(p in moved for p in gap.a)]
    for first, second in combinations(replaced[:MOST_CHANGED], 2):
        if [moved[p] for p in first.a] == second.b and [moved[p] for p in second.a] == first.b:
            between = own[own.index(first.a[-1]) + 1 : own.index(second.a[0])]
            is_joined = any(phrase.meanings & {"and", "or"} for phrase in between)
            if not is_joined or len(between) > LONGEST_LIST_GAP:
                yield WordChange(Nature.EXCHANGE, tuple(first.a), tuple(first.b))


def _moved_alone(gaps: list[Gap], moved: dict[Phrase, Phrase]) -> Iterator[WordChange]:
    """A "not" or an adjective that moved on its own may now apply to other words."""
    alone = {phrase for gap in gaps for side in gap if len(side) == 1 for phrase in side}
    for phrase, copy in moved.items():
        if {phrase, copy} <= alone and phrase.word_class is WordClass.OPERATIVE:
            yield WordChange(Nature.EXCHANGE, (phrase,), (copy,))
        elif {phrase, copy} <= alone and phrase.tokens[0].pos == "ADJ":
            yield WordChange(Nature.OTHER, (phrase,), (copy,))
