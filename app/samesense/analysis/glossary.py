"""A user's terms: those that mean the same, and those that never do."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from samesense.analysis.rewriting import Rewritten
from samesense.core.result import Comparison, Difference, Kind, Rewording
from samesense.core.text import Span
from samesense.core.wording import quoted
from samesense.errors import InvalidInputError

WORD = re.compile(r"\w+[+#]*|[^\w\s-]")  # hyphens and spaces only separate words
LONGEST_ACRONYM = 3

Key = tuple[str, ...]


class GlossaryEntry(NamedTuple):
    a: str
    b: str
    same: bool


class Glossary:
    def __init__(self, entries: Sequence[GlossaryEntry] = ()) -> None:
        self.entries = tuple(entries)
        self._spelling = {_key(term): term for entry in entries for term in entry[:2]}
        if () in self._spelling:
            raise InvalidInputError("A term in the glossary is blank. Give both terms in each row.")
        members = {key: {key} for key in self._spelling}
        for entry in filter(lambda entry: entry.same, entries):
            joined = members[_key(entry.a)] | members[_key(entry.b)]
            members.update(dict.fromkeys(joined, joined))
        # The judge knows the long form better than its abbreviation.
        self._group = {
            k: max(own, key=lambda k: (len("".join(k)), k)) for k, own in members.items()
        }
        self._members = members
        self._longest = max(map(len, members), default=0)
        self._apart = set()
        for a, b, _ in filter(lambda entry: not entry.same, entries):
            x, y = self._group[_key(a)], self._group[_key(b)]
            if x == y:
                raise InvalidInputError(
                    f"The glossary says that {quoted(a)} and {quoted(b)} are the same, and that "
                    "they are not. Remove one of those rows."
                )
            self._apart |= {(x, y), (y, x)}

    def rewrite(self, text: Rewritten) -> Rewritten:
        """With one spelling for each group of synonyms."""
        return text.edit(
            (span.start, span.end, self._spelling[self._group[key]])
            for key, span in self._find(text.text)
            if self._group[key] != key
        )

    def spellings(self, text: str) -> list[str]:
        """The text, and the same with each synonym of one of its terms."""
        return [text] + [
            text[: span.start] + self._spelling[other] + text[span.end :]
            for key, span in self._find(text)
            for other in sorted(self._members[key] - {key})
        ]

    def restore(
        self, comparison: Comparison, a: Rewritten, b: Rewritten, *, explain: bool
    ) -> Comparison:
        """With spans in the user's own texts, and the synonyms among the rewordings."""
        if a.text is a.original and b.text is b.original:
            return comparison
        rewordings = [Rewording(a.restore(r.a), b.restore(r.b)) for r in comparison.rewordings]
        in_b = {self._group[key]: (key, span) for key, span in self._find(b.original)}
        for key, span in self._find(a.original) if explain else ():
            if (twin := in_b.get(self._group[key])) and twin[0] != key:
                rewordings.append(Rewording(span, twin[1]))
        links = (
            replace(
                link,
                a=tuple(filter(None, map(a.restore, link.a))),
                b=tuple(filter(None, map(b.restore, link.b))),
            )
            for link in comparison.links
        )
        differences = (
            Difference(d.kind, a.restore(d.a), b.restore(d.b)) for d in comparison.differences
        )
        return replace(
            comparison,
            differences=tuple(differences),
            rewordings=tuple(rewordings),
            links=tuple(links),
        )

    def clashes(self, a: Span, b: Span) -> list[Difference]:
        """Terms that are never the same, each in one of the two stretches only."""
        if not self._apart:
            return []
        own, other = (
            {
                self._group[key]: Span(side.start + span.start, side.start + span.end, span.text)
                for key, span in self._find(side.text)
            }
            for side in (a, b)
        )
        return [
            Difference(Kind.SUBSTITUTION, own[x], other[y])
            for x in own
            for y in other
            if (x, y) in self._apart and x not in other and y not in own
        ]

    def _find(self, text: str) -> Iterator[tuple[Key, Span]]:
        """The longest term at each place, in any letter case, and with or without a plural s."""
        words = list(WORD.finditer(text)) if self.entries else []
        lowered = [word[0].casefold() for word in words]
        place = 0
        while place < len(words):
            for stop in range(min(place + self._longest, len(words)), place, -1):
                start, end = words[place].start(), words[stop - 1].end()
                key = tuple(lowered[place:stop])
                if key not in self._group and key[-1].endswith("s") and len(key[-1]) > 2:
                    key, end = (*key[:-1], key[-1][:-1]), end - 1
                if key in self._group and not self._is_plain_word(key, text[start:end], text):
                    yield key, Span(start, end, text[start:end])
                    place = stop - 1
                    break
            place += 1

    def _is_plain_word(self, key: Key, written: str, text: str) -> bool:
        """IT is not "it", unless the text has no capitals at all."""
        term = self._spelling[key]
        is_acronym = term.isupper() and len(term) <= LONGEST_ACRONYM
        return is_acronym and written != term and not text.islower()


def _key(term: str) -> Key:
    return tuple(word.casefold() for word in WORD.findall(term))
