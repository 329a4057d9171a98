"""Aligns two passages word by word, to find the changes that nothing explains.

A change is explained by a synonym, another form of the word, or an equal value. The judge
overlooks single words, such as "need" for "must", and an alignment sees every one. This module
only reports what changed. The policy says what follows from it.
"""

from collections.abc import Iterator
from itertools import groupby, product

from rapidfuzz.distance import Indel

from samesense.core.text import Analysis
from samesense.judge.changes import AlignmentGap, Wording
from samesense.judge.formulas import respelt_formulas
from samesense.judge.natures import ChangeClassifier
from samesense.judge.passages import Passage
from samesense.judge.phrases import Phrase, Run, WordClass, find_phrases, merge_formula
from samesense.judge.reordering import Moved, reorderings
from samesense.judge.thesaurus import Thesaurus

LONGEST_RUN = 5  # phrases that together stand for one thing, as in "turn off" or "e-mail"
MOST_CHANGED = 60  # phrases of one side; texts that differ in more are not searched for synonyms
CONTENT = (WordClass.CONTENT, WordClass.VALUE, WordClass.SYMBOL, WordClass.OPERATIVE)


def compare_wording(a: Analysis, b: Analysis, passage: Passage, thesaurus: Thesaurus) -> Wording:
    """Aligns the two sides in order, explains what it can, and reports the rest."""
    literal = _phrases(a, b, passage)
    # Articles and auxiliaries recur so often that they would align unrelated positions.
    own, other = (
        [phrase for phrase in side if phrase.word_class is not WordClass.GRAMMAR]
        for side in literal
    )
    gaps = list(_gaps(own, other))
    matching = _Matching(own, other, gaps)
    moved = matching.match_moved()
    matching.match_synonyms(thesaurus)

    has_moved = any(phrase.word_class in CONTENT for phrase in moved)
    classifier = ChangeClassifier(a, b, thesaurus, has_moved)
    changes = list(filter(None, (classifier.change(gap, matching.is_explained) for gap in gaps)))
    changes += reorderings(a.tokens, own, other, gaps, moved)
    has_changed_content = any(phrase.is_content for gap in gaps for phrase in gap.a + gap.b)
    # The literal phrases also show the gaps in which only an article or an auxiliary differs.
    has_other_gaps = len(list(_gaps(*literal))) > len(changes)
    return Wording(
        tuple(changes),
        kept=len(own) - sum(len(gap.a) for gap in gaps),
        is_word_for_word=not (has_moved or has_other_gaps),
        is_rearranged=has_moved,
        has_synonyms=matching.has_synonyms,
        has_same_content=not (changes or has_changed_content),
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


def _gaps(own: list[Phrase], other: list[Phrase]) -> Iterator[AlignmentGap]:
    """The parts of both sides that lie outside their longest common subsequence."""
    numbers: dict[str, int] = {}
    keys_a = [numbers.setdefault(phrase.key, len(numbers)) for phrase in own]
    keys_b = [numbers.setdefault(phrase.key, len(numbers)) for phrase in other]
    for is_equal, group in groupby(Indel.opcodes(keys_a, keys_b), lambda op: op.tag == "equal"):
        if not is_equal:
            steps = list(group)
            first, last = steps[0], steps[-1]
            yield AlignmentGap(
                own[first.src_start : last.src_end], other[first.dest_start : last.dest_end]
            )


class _Matching:
    """Finds the changed phrases that the other side explains. Each is used once."""

    def __init__(self, own: list[Phrase], other: list[Phrase], gaps: list[AlignmentGap]) -> None:
        self._own, self._other, self._gaps = own, other, gaps
        self._changed = AlignmentGap(
            [phrase for gap in gaps for phrase in gap.a],
            [phrase for gap in gaps for phrase in gap.b],
        )
        self._unexplained = {*self._changed.a, *self._changed.b}
        self.has_synonyms = False

    def is_explained(self, phrase: Phrase) -> bool:
        """Whether the phrase is unchanged, or has been matched with one of the other side."""
        return phrase not in self._unexplained

    def match_moved(self) -> Moved:
        """Matches the phrases that only moved, and maps each of a to its copy in b."""
        copies: dict[str, list[Phrase]] = {}
        for phrase in reversed(self._changed.b):
            copies.setdefault(phrase.key, []).append(phrase)
        moved = {
            phrase: copies[phrase.key].pop() for phrase in self._changed.a if copies.get(phrase.key)
        }
        self._unexplained -= {*moved, *moved.values()}
        return moved

    def match_synonyms(self, thesaurus: Thesaurus) -> None:
        """Matches synonyms: set phrases first, then words in one gap, then distant words."""
        left_a, left_b = (
            [phrase for phrase in side if phrase in self._unexplained] for side in self._changed
        )
        if not (left_a and left_b) or max(len(left_a), len(left_b)) > MOST_CHANGED:
            return
        for run_a, run_b in thesaurus.equal_runs(self._runs(self._own), self._runs(self._other)):
            if not (self._unexplained.isdisjoint(run_a) or self._unexplained.isdisjoint(run_b)):
                self._unexplained -= {*run_a, *run_b}
        for gap in (*self._gaps, self._changed):
            for in_a, in_b in product(gap.a, gap.b):
                if (
                    in_a in self._unexplained
                    and in_b in self._unexplained
                    and thesaurus.explains(in_a, in_b)
                ):
                    self._unexplained -= {in_a, in_b}
                    are_content = {in_a.word_class, in_b.word_class} == {WordClass.CONTENT}
                    if are_content and not thesaurus.is_same_word(in_a, in_b):
                        self.has_synonyms = True

    def _runs(self, phrases: list[Phrase]) -> list[Run]:
        """Each run of neighbours that has an unexplained phrase, the longest first."""
        runs = (
            tuple(phrases[first : first + length])
            for length in range(LONGEST_RUN, 0, -1)
            for first in range(len(phrases) - length + 1)
        )
        return [run for run in runs if not self._unexplained.isdisjoint(run)]
