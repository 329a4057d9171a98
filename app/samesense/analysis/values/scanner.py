"""Cuts a sentence into segments: runs of digits, runs of letters, and single signs.

The tagger's tokens fall unevenly around signs, so values are read from segments: "$5/day" is
"$", "5", "/" and "day". Throughout this package, `i` and `stop` are indices of segments. A reader
takes the scanner and `i`, and returns what starts there with its `stop`, or None.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

from samesense.core.text import Token
from samesense.core.value import Bound, Reading
from samesense.core.wordlists import rows

T = TypeVar("T")

# A hyphen inside a word is a gap and no segment, so that "30-day" reads like "30 day".
SEGMENT = re.compile(r"[0-9]+|[^\W\d_]+|(?<![^\W_])-|-(?![^\W_])|[^\s-]")
CUE_REACH = 8  # tokens between a cue, such as "weighs", and its number
PADDING = 8  # empty segments, so that readers may index beyond either end of the sentence


class ParsedValue(NamedTuple):
    """A value that a reader found, from the segment where it started up to `stop`."""

    stop: int
    readings: tuple[Reading, ...]
    until: tuple[Reading, ...] = ()  # the readings of a range's far end
    bound: Bound = Bound.EXACT


class PatternMatch(NamedTuple):
    """A regular expression's match, and the index of the segment after it."""

    match: re.Match[str]
    stop: int


class PhraseMatch(NamedTuple, Generic[T]):
    """A listed phrase's meaning, and the index of the segment after it."""

    meaning: T
    stop: int


def longest(*candidates: ParsedValue | None) -> ParsedValue | None:
    """The candidate that reaches furthest. The first one wins a tie."""
    return max(filter(None, candidates), key=lambda found: found.stop, default=None)


class Scanner:
    """A sentence's segments, with the tags and offsets of the tokens that they came from."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.text, self._token_starts = _rebuild(tokens)
        segments = list(SEGMENT.finditer(self.text))
        self.size = len(segments)
        self.written = [segment[0] for segment in segments] + [""] * PADDING
        self.words = [segment.lower() for segment in self.written]
        self.starts = [segment.start() for segment in segments] + [len(self.text)] * PADDING
        self._stops = {segment.end(): stop for stop, segment in enumerate(segments, 1)}

    def gap(self, i: int) -> str:
        """What stands before segment `i`: nothing, a space or a hyphen."""
        if not 0 < i < self.size:
            return " "
        return self.text[self.starts[i - 1] + len(self.written[i - 1]) : self.starts[i]]

    def token_index(self, i: int) -> int:
        """The index of the token in which segment `i` starts."""
        return bisect_right(self._token_starts, self.starts[i]) - 1

    def last_token_index(self, stop: int) -> int:
        """The index of the token in which the segment before `stop` ends.

        A segment may cover two tokens: spaCy cuts "Wed" into "We" and "d".
        """
        end = self.starts[stop - 1] + len(self.written[stop - 1])
        return bisect_right(self._token_starts, end - 1) - 1

    def follows(self, i: int, lemmas: frozenset[str]) -> bool:
        """Whether one of these words stands shortly before segment `i`."""
        index = self.token_index(i)
        before = self.tokens[max(index - CUE_REACH, 0) : index]
        return any(token.lemma in lemmas for token in before)

    def tag(self, i: int) -> str:
        """The Penn Treebank tag of segment `i`, or "" outside the sentence."""
        return self.tokens[self.token_index(i)].tag if 0 <= i < self.size else ""

    def is_noun(self, i: int) -> bool:
        """Whether segment `i` is tagged as a noun."""
        return self.tag(i).startswith("NN")

    def opens_noun_phrase(self, i: int) -> bool:
        """Whether segment `i` is a noun or an adjective, so that a number before it is a count."""
        return self.tag(i).startswith(("NN", "JJ"))

    def skip(self, i: int, *words: str) -> int:
        """The next index if segment `i` is one of these optional words, and otherwise `i`."""
        return i + 1 if self.words[i] in words else i

    def match(self, pattern: re.Pattern[str], i: int) -> PatternMatch | None:
        """The pattern's match from segment `i`, unless it ends in the middle of a segment."""
        match = pattern.match(self.text, self.starts[i])
        if match and match.end() in self._stops:
            return PatternMatch(match, self._stops[match.end()])
        return None


def _rebuild(tokens: Sequence[Token]) -> tuple[str, list[int]]:
    """The sentence's folded text, and the offset of each token in it."""
    parts: list[str] = []
    starts: list[int] = []
    length, end, last = 0, -1, ""
    for token in tokens:
        # Folding puts a space into 1½ that the original's offsets do not show.
        apart = token.start > end or (last.isdigit() and token.text[:1].isdigit())
        if parts and apart:
            parts.append(" ")
            length += 1
        starts.append(length)
        parts.append(token.text)
        length, end, last = length + len(token.text), token.end, token.text[-1:]
    return "".join(parts), starts


class PhraseTable(Generic[T]):
    """Phrases with their meanings. A phrase with a capital letter matches only as written."""

    def __init__(self, entries: Iterable[tuple[str, T]]) -> None:
        self.by_first_word: dict[str, list[tuple[list[str], bool, T]]] = {}
        # Longer phrases are tried first, and among equals those with a capital.
        for phrase, meaning in sorted(entries, key=lambda entry: _precedence(entry[0])):
            segments = SEGMENT.findall(phrase)
            entry = (segments, phrase != phrase.lower(), meaning)
            self.by_first_word.setdefault(segments[0].lower(), []).append(entry)

    def read(self, scanner: Scanner, i: int) -> PhraseMatch[T] | None:
        """The longest phrase that starts at segment `i`."""
        for segments, is_cased, meaning in self.by_first_word.get(scanner.words[i], ()):
            if segments == ["A", "$"] and scanner.gap(i + 1):
                continue  # an article before a price: "A $25 fee" is not A$25
            words = scanner.written if is_cased else scanner.words
            stop = i + len(segments)
            if words[i:stop] == segments:
                return PhraseMatch(meaning, stop)
        return None


def _precedence(phrase: str) -> tuple[int, bool]:
    return -len(SEGMENT.findall(phrase)), phrase == phrase.lower()


def labelled_phrases(name: str) -> PhraseTable[str]:
    """The phrases of a word list whose rows open with a label."""
    return PhraseTable((phrase, row[0]) for row in rows(f"values/{name}") for phrase in row[1:])


def cues(label: str) -> frozenset[str]:
    """The context words that `data/values/cues.txt` lists under a label."""
    return frozenset(word for row in rows("values/cues") if row[0] == label for word in row[1:])


def numbered_words(name: str, label: str) -> dict[str, int]:
    """Each word's number, from the rows `label, number, word, ...` of a word list."""
    own = (row for row in rows(f"values/{name}") if row[0] == label)
    return {word: int(row[1]) for row in own for word in row[2:]}
