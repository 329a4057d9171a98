"""The `.wa` and chunk files of SemEval-2016 Task 2 (interpretable STS)."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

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
OPENING = re.compile(r'<sentence\s+id="([^"]*)"')
ALIGNMENT = re.compile(r"([\d\s]+)<==>([\d\s]+)//\s*(\w+)\s*//\s*(NIL|\d+(?:\.\d+)?)\s*(?://|$)")

Places = tuple[int, ...]  # tokens counted from 0; the files count from 1, and write 0 for none


@dataclass(frozen=True, slots=True)
class Alignment:
    a: Places
    b: Places
    type: str  # such as SPE1 or EQUI_POL
    score: float


@dataclass(frozen=True, slots=True)
class AlignedPair:
    id: str
    a: tuple[str, ...]
    b: tuple[str, ...]
    alignments: tuple[Alignment, ...]


def read_wa(path: Path) -> list[AlignedPair]:
    pairs: dict[str, AlignedPair] = {}
    block: list[tuple[int, str]] = []
    for number, line in enumerate(_lines(path), 1):
        if not block and not line:
            continue
        if bool(block) == bool(OPENING.match(line)):
            expected = "</sentence> first" if block else '<sentence id="...">, as in a .wa file'
            raise InvalidInputError(f"{path}, line {number}: expected {expected}.")
        block.append((number, line))
        if line == "</sentence>":
            pair = _pair(block, path)
            if pairs.setdefault(pair.id, pair) is not pair:
                raise InvalidInputError(
                    f"{path}, line {block[0][0]}: the id {pair.id} is taken. Ids must differ."
                )
            block = []
    if block:
        raise InvalidInputError(
            f"{path}, line {block[0][0]}: this pair has no </sentence>. Is the file cut short?"
        )
    if not pairs:
        raise InvalidInputError(f"{path} is empty. Give a .wa file with at least one pair.")
    return list(pairs.values())


def _pair(block: list[tuple[int, str]], path: Path) -> AlignedPair:
    first, opening = block[0]
    texts = [tuple(line[2:].split()) for _, line in block[1:3] if line.startswith("//")]
    lines = [line for _, line in block]
    if len(texts) != 2 or "<alignment>" not in lines:
        raise InvalidInputError(
            f"{path}, line {first}: a pair needs its two sentences, each on a line that opens "
            "with //, and an <alignment> section."
        )
    a, b = texts
    alignments = tuple(
        _alignment(line, len(a), len(b), f"{path}, line {number}")
        for number, line in block[lines.index("<alignment>") + 1 : -1]
        if line not in ("", "</alignment>")
    )
    return AlignedPair(opening.split('"')[1], a, b, alignments)


def _alignment(line: str, size_a: int, size_b: int, where: str) -> Alignment:
    if not (found := ALIGNMENT.match(line)):
        raise InvalidInputError(f"{where}: write an alignment as '1 2 <==> 3 // EQUI // 5 //'.")
    sides = []
    for numbers, size in ((found[1], size_a), (found[2], size_b)):
        places = tuple(int(number) - 1 for number in numbers.split() if int(number))
        if places and max(places) >= size:
            raise InvalidInputError(
                f"{where}: there is no token {max(places) + 1} in a sentence of {size}."
            )
        sides.append(places)
    if not KNOWN_TAGS.issuperset(found[3].split("_")):
        known = ", ".join(TAGS.values())
        raise InvalidInputError(f"{where}: unknown type {found[3]}. Use one of: {known}.")
    score = 0.0 if found[4] == "NIL" else float(found[4])
    if score > 5:
        raise InvalidInputError(f"{where}: the score is {found[4]}. Use 0 to 5, or NIL.")
    return Alignment(sides[0], sides[1], found[3], score)


def chunk_paths(wa_path: Path) -> tuple[Path, Path]:
    """Where the task keeps the gold chunks of a `.wa` file."""
    return wa_path.with_suffix(".sent1.chunk.txt"), wa_path.with_suffix(".sent2.chunk.txt")


def read_chunks(
    wa_path: Path, pairs: Sequence[AlignedPair]
) -> list[tuple[list[Places], list[Places]]]:
    path_a, path_b = chunk_paths(wa_path)
    first = _side_chunks(path_a, [pair.a for pair in pairs])
    second = _side_chunks(path_b, [pair.b for pair in pairs])
    return list(zip(first, second, strict=True))


def _side_chunks(path: Path, sentences: list[tuple[str, ...]]) -> list[list[Places]]:
    if not path.exists():
        raise InvalidInputError(
            f"The gold chunks {path} are missing. Put them there, or leave out --gold-chunks."
        )
    lines = [(number, line) for number, line in enumerate(_lines(path), 1) if line]
    wanted = sum(map(bool, sentences))
    if len(lines) != wanted:
        raise InvalidInputError(
            f"{path} has {len(lines)} sentences, and the .wa file {wanted}. Give one for each pair."
        )
    found = iter(lines)
    return [_chunks(*next(found), tokens, path) if tokens else [] for tokens in sentences]


def _chunks(number: int, line: str, tokens: tuple[str, ...], path: Path) -> list[Places]:
    chunks: list[list[int]] = [[]]
    place, inside = 0, False
    for word in line.split():
        is_token = inside and (word,) == tokens[place : place + 1]  # a token may hold brackets
        for item in [word] if is_token else re.findall(r"[\[\]]|[^\[\]]+", word):
            if is_token or item not in "[]":
                chunks[-1].append(place)
                place += 1
            else:
                chunks.append([])
                inside = item == "["
    if place != len(tokens):
        raise InvalidInputError(
            f"{path}, line {number}: {place} tokens, where the .wa file has {len(tokens)}. "
            "Give the same sentence, with its chunks as [ a dog ] [ barks ]."
        )
    return [tuple(chunk) for chunk in chunks if chunk]


def _lines(path: Path) -> list[str]:
    try:
        with open_input(path) as file, naming(path):
            return [line.strip() for _, line in TextFile(file).lines()]
    except OSError as error:
        raise InvalidInputError(f"Cannot read {path}: {error.strerror}.") from error


def format_wa(pairs: Iterable[AlignedPair]) -> str:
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
        numbers = [" ".join(str(place + 1) for place in places) or "0" for places, _ in sides]
        words = [" ".join(tokens[place] for place in places) for places, tokens in sides]
        comment = " <==> ".join(side or "-not aligned-" for side in words)
        score = "NIL" if each.type.startswith("NOALI") and not each.score else f"{each.score:g}"
        lines.append(f"{' <==> '.join(numbers)} // {each.type} // {score} // {comment} ")
    return "\n".join([*lines, "</alignment>", "</sentence>", "", "", ""])
