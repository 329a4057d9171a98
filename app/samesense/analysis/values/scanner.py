"""One sentence cut into digits, letters and signs, however the tagger's tokens fell."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

from samesense.core.text import Token
from samesense.core.value import Bound, Reading
from samesense.core.wordlists import rows

T = TypeVar("T")

# A hyphen inside a word is no piece but a gap, so that "30-day" reads like "30 day".
PIECE = re.compile(r"[0-9]+|[^\W\d_]+|(?<![^\W_])-|-(?![^\W_])|[^\s-]")
REACH = 8  # tokens between a cue, such as "weighs", and its number
LOOKAHEAD = 8  # readers may look this far beyond either end, and find empty pieces there


class Found(NamedTuple):
    """What a reader made of the pieces from where it started up to `stop`."""

    stop: int
    readings: tuple[Reading, ...]
    until: tuple[Reading, ...] = ()
    bound: Bound = Bound.EXACT


def longest(*candidates: Found | None) -> Found | None:
    """The first of the longest."""
    return max(filter(None, candidates), key=lambda found: found.stop, default=None)


class Scanner:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.text, self._token_starts = _rebuild(tokens)
        pieces = list(PIECE.finditer(self.text))
        self.size = len(pieces)
        self.written = [piece[0] for piece in pieces] + [""] * LOOKAHEAD
        self.words = [piece.lower() for piece in self.written]
        self.starts = [piece.start() for piece in pieces] + [len(self.text)] * LOOKAHEAD
        self._stops = {piece.end(): stop for stop, piece in enumerate(pieces, 1)}

    def gap(self, i: int) -> str:
        """What stands before a piece: nothing, a space or a hyphen."""
        if not 0 < i < self.size:
            return " "
        return self.text[self.starts[i - 1] + len(self.written[i - 1]) : self.starts[i]]

    def place(self, i: int) -> int:
        """Which of the tokens holds a piece."""
        return bisect_right(self._token_starts, self.starts[i]) - 1

    def last_place(self, stop: int) -> int:
        """Which token holds the end of the piece before `stop`: spaCy cuts Wed into We and d."""
        end = self.starts[stop - 1] + len(self.written[stop - 1])
        return bisect_right(self._token_starts, end - 1) - 1

    def follows(self, i: int, lemmas: frozenset[str]) -> bool:
        """Whether one of these words stands shortly before a piece."""
        place = self.place(i)
        return any(token.lemma in lemmas for token in self.tokens[max(place - REACH, 0) : place])

    def tag(self, i: int) -> str:
        return self.tokens[self.place(i)].tag if 0 <= i < self.size else ""

    def is_noun(self, i: int) -> bool:
        return self.tag(i).startswith("NN")

    def opens_noun_phrase(self, i: int) -> bool:
        """Whether a number before this piece would count something."""
        return self.tag(i).startswith(("NN", "JJ"))

    def skip(self, i: int, *words: str) -> int:
        """The place after one of these optional words."""
        return i + 1 if self.words[i] in words else i

    def match(self, pattern: re.Pattern[str], i: int) -> tuple[re.Match[str], int] | None:
        """A match that starts at this piece and ends with a piece, and the place after it."""
        match = pattern.match(self.text, self.starts[i])
        if match and match.end() in self._stops:
            return match, self._stops[match.end()]
        return None


def _rebuild(tokens: Sequence[Token]) -> tuple[str, list[int]]:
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


class Phrases(Generic[T]):
    """Phrases of one or more pieces with their meanings. A capital letter must match exactly."""

    def __init__(self, entries: Iterable[tuple[str, T]]) -> None:
        self.by_first_word: dict[str, list[tuple[list[str], bool, T]]] = {}
        for phrase, meaning in entries:
            pieces = PIECE.findall(phrase)
            entry = (pieces, phrase != phrase.lower(), meaning)
            self.by_first_word.setdefault(pieces[0].lower(), []).append(entry)
        for options in self.by_first_word.values():
            options.sort(key=lambda option: (-len(option[0]), not option[1]))

    def read(self, scanner: Scanner, i: int) -> tuple[T, int] | None:
        """The longest phrase's meaning, and the place after it."""
        for pieces, cased, meaning in self.by_first_word.get(scanner.words[i], ()):
            stop = i + len(pieces)
            is_article = pieces == ["A", "$"] and scanner.gap(i + 1)  # "A $25 fee" is not A$25
            if (scanner.written if cased else scanner.words)[i:stop] == pieces and not is_article:
                return meaning, stop
        return None


def labelled_phrases(name: str) -> Phrases[str]:
    """The phrases of a word list whose rows open with a label."""
    return Phrases((phrase, row[0]) for row in rows(f"values/{name}") for phrase in row[1:])


def cues(label: str) -> frozenset[str]:
    """The context words that `data/values/cues.txt` lists under a label."""
    return frozenset(word for row in rows("values/cues") if row[0] == label for word in row[1:])
