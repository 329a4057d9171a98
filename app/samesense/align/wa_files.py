"""Reads and writes the `.wa` and chunk files of SemEval-2016 Task 2 (interpretable STS)."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from samesense.core.messages import Message
from samesense.core.result import Relation
from samesense.errors import InvalidInputError
from samesense.files.decoding import TextFile
from samesense.files.paths import naming, open_input

TAGS = {
    Relation.EQUIVALENT: "EQUI",
    Relation.OPPOSITE: "OPPO",
    Relation.A_MORE_SPECIFIC: "SPE1",
    Relation.B_MORE_SPECIFIC: "SPE2",
    Relation.SIMILAR: "SIMI",
    Relation.RELATED: "REL",
    Relation.UNMATCHED: "NOALI",
}
KNOWN_TAGS = {*TAGS.values(), "ALIC", "FACT", "POL"}
HIGHEST_SCORE = 5
OPENING = re.compile(r'<sentence\s+id="([^"]*)"')
BRACKET_OR_TEXT = re.compile(r"[\[\]]|[^\[\]]+")
ALIGNMENT = re.compile(r"([\d\s]+)<==>([\d\s]+)//\s*(\w+)\s*//\s*(NIL|\d+(?:\.\d+)?)\s*(?://|$)")

Positions = tuple[int, ...]  # tokens counted from 0; the files count from 1, and write 0 for none
NumberedLine = tuple[int, str]


@dataclass(frozen=True, slots=True)
class Alignment:
    """One link of a `.wa` file. A side is empty if the other has no counterpart."""

    a: Positions
    b: Positions
    type: str  # such as SPE1 or EQUI_POL
    score: float


@dataclass(frozen=True, slots=True)
class AlignedPair:
    """Two sentences as tokens, with the links between them."""

    id: str
    a: tuple[str, ...]
    b: tuple[str, ...]
    alignments: tuple[Alignment, ...]


def read_wa(path: Path) -> list[AlignedPair]:
    """The pairs of a `.wa` file. Raises for a malformed one, and names the line."""
    pairs: dict[str, AlignedPair] = {}
    block: list[NumberedLine] = []
    for number, line in _lines(path):
        if not block and not line:
            continue
        opens_pair = OPENING.match(line)
        if block and opens_pair:
            raise InvalidInputError("wa_expected_end").at(_place(path, number))
        if not block and not opens_pair:
            raise InvalidInputError("wa_expected_start").at(_place(path, number))
        block.append((number, line))
        if line == "</sentence>":
            pair = _pair(block, path)
            if pair.id in pairs:
                raise InvalidInputError("wa_id_taken", id=pair.id).at(_place(path, block[0][0]))
            pairs[pair.id] = pair
            block = []
    if block:
        raise InvalidInputError("wa_cut_short").at(_place(path, block[0][0]))
    if not pairs:
        raise InvalidInputError("wa_empty", path=str(path))
    return list(pairs.values())


def _place(path: Path, number: int) -> Message:
    return Message("wa_line", path=str(path), number=number)


def _pair(block: list[NumberedLine], path: Path) -> AlignedPair:
    first, opening = block[0]
    texts = [tuple(line[2:].split()) for _, line in block[1:3] if line.startswith("//")]
    lines = [line for _, line in block]
    if len(texts) != 2 or "<alignment>" not in lines:
        raise InvalidInputError("wa_pair_incomplete").at(_place(path, first))
    a, b = texts
    alignments = tuple(
        _alignment(line, len(a), len(b), _place(path, number))
        for number, line in block[lines.index("<alignment>") + 1 : -1]
        if line not in ("", "</alignment>")
    )
    return AlignedPair(opening.split('"')[1], a, b, alignments)


def _alignment(line: str, size_a: int, size_b: int, place: Message) -> Alignment:
    found = ALIGNMENT.match(line)
    if not found:
        raise InvalidInputError("wa_bad_alignment").at(place)
    numbers_a, numbers_b, tags, written_score = found.groups()
    a, b = _positions(numbers_a, size_a, place), _positions(numbers_b, size_b, place)
    if not KNOWN_TAGS.issuperset(tags.split("_")):
        raise InvalidInputError("wa_unknown_type", type=tags, choices=list(TAGS.values())).at(place)
    score = 0.0 if written_score == "NIL" else float(written_score)
    if score > HIGHEST_SCORE:
        raise InvalidInputError("wa_bad_score", score=written_score).at(place)
    return Alignment(a, b, tags, score)


def _positions(written: str, size: int, place: Message) -> Positions:
    """One side of an alignment, in a sentence of `size` tokens."""
    numbers = [number for number in map(int, written.split()) if number != 0]
    if max(numbers, default=0) > size:
        raise InvalidInputError("wa_no_such_token", number=max(numbers), size=size).at(place)
    return tuple(number - 1 for number in numbers)


def chunk_paths(wa_path: Path) -> tuple[Path, Path]:
    """The two files that hold the gold chunks of a `.wa` file, as the task names them."""
    return wa_path.with_suffix(".sent1.chunk.txt"), wa_path.with_suffix(".sent2.chunk.txt")


def read_chunks(
    wa_path: Path, pairs: Sequence[AlignedPair]
) -> list[tuple[list[Positions], list[Positions]]]:
    """The gold chunks of both sentences of each pair, from the files beside the `.wa` file."""
    path_a, path_b = chunk_paths(wa_path)
    first = _side_chunks(path_a, [pair.a for pair in pairs])
    second = _side_chunks(path_b, [pair.b for pair in pairs])
    return list(zip(first, second, strict=True))


def _side_chunks(path: Path, sentences: list[tuple[str, ...]]) -> list[list[Positions]]:
    if not path.exists():
        raise InvalidInputError("gold_chunks_missing", path=str(path))
    lines = [(number, line) for number, line in _lines(path) if line]
    wanted = len([tokens for tokens in sentences if tokens])
    if len(lines) != wanted:
        raise InvalidInputError(
            "gold_chunks_sentence_count", path=str(path), found=len(lines), wanted=wanted
        )
    unread = iter(lines)
    return [_chunks(*next(unread), tokens, path) if tokens else [] for tokens in sentences]


def _chunks(number: int, line: str, tokens: tuple[str, ...], path: Path) -> list[Positions]:
    """Reads a line such as "[ a dog ] [ barks ]", which must have as many tokens as `tokens`."""
    chunks: list[list[int]] = [[]]
    position, inside = 0, False
    for word in line.split():
        # A token may hold brackets itself.
        is_token = inside and position < len(tokens) and word == tokens[position]
        for part in [word] if is_token else BRACKET_OR_TEXT.findall(word):
            if is_token or part not in ("[", "]"):
                chunks[-1].append(position)
                position += 1
            else:
                chunks.append([])
                inside = part == "["
    if position != len(tokens):
        error = InvalidInputError("gold_chunks_token_count", found=position, wanted=len(tokens))
        raise error.at(_place(path, number))
    return [tuple(chunk) for chunk in chunks if chunk]


def _lines(path: Path) -> list[NumberedLine]:
    try:
        with open_input(path) as file, naming(path):
            return list(enumerate((line.strip() for _, line in TextFile(file).lines()), 1))
    except OSError as error:
        raise InvalidInputError("wa_unreadable", path=str(path), cause=error.strerror) from error


def format_wa(pairs: Iterable[AlignedPair]) -> str:
    """The text of a `.wa` file with these pairs."""
    return "".join(map(_format_pair, pairs))


def _format_pair(pair: AlignedPair) -> str:
    lines = [f'<sentence id="{pair.id}" status="">']
    lines += ["// " + " ".join(tokens) for tokens in (pair.a, pair.b)]
    for name, tokens in (("source", pair.a), ("translation", pair.b)):
        numbered = [f"{number} {token} : " for number, token in enumerate(tokens, 1)]
        lines += [f"<{name}>", *numbered, f"</{name}>"]
    lines.append("<alignment>")
    for each in pair.alignments:
        sides = (each.a, pair.a), (each.b, pair.b)
        numbers = [
            " ".join(str(position + 1) for position in positions) or "0" for positions, _ in sides
        ]
        words = [
            " ".join(tokens[position] for position in positions) for positions, tokens in sides
        ]
        comment = " <==> ".join(side or "-not aligned-" for side in words)
        score = "NIL" if each.type.startswith("NOALI") and not each.score else f"{each.score:g}"
        lines.append(f"{' <==> '.join(numbers)} // {each.type} // {score} // {comment} ")
    return "\n".join([*lines, "</alignment>", "</sentence>", "", "", ""])
