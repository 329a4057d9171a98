"""A user's own terms: those that mean the same, and those that never do."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from samesense.analysis.rewriting import Rewritten
from samesense.core.result import Comparison, Difference, Kind, Rewording
from samesense.core.text import Span
from samesense.errors import InvalidInputError

WORD = re.compile(r"\w+[+#]*|[^\w\s-]")  # hyphens and spaces only separate words
LONGEST_ACRONYM = 3

Key = tuple[str, ...]  # a term's words, in lower case


class GlossaryEntry(NamedTuple):
    """Two terms, and whether they always mean the same or never do."""

    a: str
    b: str
    same: bool


class Glossary:
    """Finds the user's terms in texts. Raises if a term is blank or two entries contradict."""

    def __init__(self, entries: Sequence[GlossaryEntry] = ()) -> None:
        self.entries = tuple(entries)
        self._spelling = {_key(term): term for entry in entries for term in (entry.a, entry.b)}
        if () in self._spelling:
            raise InvalidInputError("glossary_term_is_blank")
        self._longest = max(map(len, self._spelling), default=0)

        # Synonymy is transitive, so each term maps to the set of all its synonyms.
        self._synonyms = {key: {key} for key in self._spelling}
        for entry in entries:
            if entry.same:
                merged = self._synonyms[_key(entry.a)] | self._synonyms[_key(entry.b)]
                self._synonyms.update(dict.fromkeys(merged, merged))
        # The longest term stands for its set, since the judge knows it better than an abbreviation.
        self._group = {key: max(terms, key=_by_length) for key, terms in self._synonyms.items()}

        self._never_same: set[tuple[Key, Key]] = set()
        for entry in entries:
            if not entry.same:
                group_a, group_b = self._group[_key(entry.a)], self._group[_key(entry.b)]
                if group_a == group_b:
                    raise InvalidInputError("glossary_contradicts_itself", a=entry.a, b=entry.b)
                self._never_same |= {(group_a, group_b), (group_b, group_a)}

    def rewrite(self, text: Rewritten) -> Rewritten:
        """The text with one spelling for each group of synonyms."""
        return text.edit(
            (span.start, span.end, self._spelling[self._group[key]])
            for key, span in self._find(text.text)
            if self._group[key] != key
        )

    def spellings(self, text: str) -> list[str]:
        """The text, and each variant of it in which one term is replaced by a synonym."""
        return [text] + [
            text[: span.start] + self._spelling[other] + text[span.end :]
            for key, span in self._find(text)
            for other in sorted(self._synonyms[key] - {key})
        ]

    def restore(
        self, comparison: Comparison, a: Rewritten, b: Rewritten, *, explain: bool
    ) -> Comparison:
        """Moves a comparison's spans from the rewritten texts back to the user's own.

        With `explain`, the synonyms that were rewritten are added to the rewordings.
        """
        if a.text is a.original and b.text is b.original:
            return comparison
        rewordings = [
            Rewording(a.restore(each.a), b.restore(each.b)) for each in comparison.rewordings
        ]
        if explain:
            rewordings += self._synonym_rewordings(a.original, b.original)
        links = (
            replace(
                link,
                a=tuple(filter(None, map(a.restore, link.a))),
                b=tuple(filter(None, map(b.restore, link.b))),
            )
            for link in comparison.links
        )
        differences = (
            Difference(each.kind, a.restore(each.a), b.restore(each.b))
            for each in comparison.differences
        )
        return replace(
            comparison,
            differences=tuple(differences),
            rewordings=tuple(rewordings),
            links=tuple(links),
        )

    def clashes(self, a: Span, b: Span) -> list[Difference]:
        """The pairs of terms that are never the same, where each span has only one of the two."""
        if not self._never_same:
            return []
        in_a, in_b = self._groups_in(a), self._groups_in(b)
        only_a = [group for group in in_a if group not in in_b]
        only_b = [group for group in in_b if group not in in_a]
        return [
            Difference(Kind.SUBSTITUTION, in_a[group_a], in_b[group_b])
            for group_a, group_b in product(only_a, only_b)
            if (group_a, group_b) in self._never_same
        ]

    def _synonym_rewordings(self, a: str, b: str) -> Iterator[Rewording]:
        """The terms of a for which b has a synonym."""
        in_b = {self._group[key]: (key, span) for key, span in self._find(b)}
        for key, span in self._find(a):
            if self._group[key] in in_b:
                key_b, span_b = in_b[self._group[key]]
                if key_b != key:
                    yield Rewording(span, span_b)

    def _groups_in(self, part: Span) -> dict[Key, Span]:
        """The synonym groups that a part of a text uses, each with its span in the whole text."""
        return {
            self._group[key]: Span(part.start + span.start, part.start + span.end, span.text)
            for key, span in self._find(part.text)
        }

    def _find(self, text: str) -> Iterator[tuple[Key, Span]]:
        """The longest term at each position, in any letter case, with or without a plural s."""
        words = list(WORD.finditer(text)) if self.entries else []
        lowered = [word[0].casefold() for word in words]
        index = 0
        while index < len(words):
            for stop in range(min(index + self._longest, len(words)), index, -1):
                start, end = words[index].start(), words[stop - 1].end()
                key = tuple(lowered[index:stop])
                if key not in self._group and key[-1].endswith("s") and len(key[-1]) > 2:
                    key, end = (*key[:-1], key[-1][:-1]), end - 1
                if key in self._group and not self._is_plain_word(key, text[start:end], text):
                    yield key, Span(start, end, text[start:end])
                    index = stop - 1
                    break
            index += 1

    def _is_plain_word(self, key: Key, written: str, text: str) -> bool:
        """Whether a word only looks like a short acronym, as "it" does in a text with capitals."""
        term = self._spelling[key]
        is_acronym = term.isupper() and len(term) <= LONGEST_ACRONYM
        return is_acronym and written != term and not text.islower()


def _key(term: str) -> Key:
    return tuple(word.casefold() for word in WORD.findall(term))


def _by_length(key: Key) -> tuple[int, Key]:
    return len("".join(key)), key
