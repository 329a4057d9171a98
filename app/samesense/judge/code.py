"""Compares the code in two texts as it is written. The judge does not see indentation."""

import re
import textwrap
from collections.abc import Iterator

from rapidfuzz.distance import Prefix

from samesense.core.result import Difference, Kind
from samesense.core.text import Span

FENCE = re.compile(r"```(?:[\w+#-]{0,20}[ \t]*\r?\n)?(.*?)(?:```|\Z)", re.DOTALL)
# A line that prose would hardly have: an assignment, a call, a block's start or end, a prompt.
CODE_LINE = re.compile(
    r"[ \t]*(?:[a-z_][\w.\[\]]{0,80} ?[-+*/:]?= ?\S|[\w.]{1,80}\(.*\);?\s*$|[{}\])]+[;,]?\s*$"
    r"|(?:def|class|for|while|if|elif|else|try|except|with)\b.*:\s*$|.*(?:\);|\{)\s*$"
    r"|import [\w.]+\s*$|from [\w.]+ import |(?:\$|>>>) \S|SELECT .* FROM |[a-z_][\w-]*:\s*$)"
)
# Inside prose: backticks, a call, a shell variable, an option, or a name such as userId.
INLINE_CODE = re.compile(
    r"(?<!`)`[^`\n]+`(?!`)|(?<![\w.])[\w.]{1,80}\((?!s\))[^()\n]{0,200}\)|[\"']?\$\{?[A-Za-z_]\w*\}?[\"']?"
    r"|(?<!\S)-[A-Za-z]{1,4}\b|\b[a-z]{2,}[A-Z]\w*|\b[^\W_]+_\w+"
)
CODE_TOKEN = re.compile(r"\"[^\"\n]*\"|'[^'\n]*'|\w+|\S")
LINE = re.compile(r"^.*\S", re.MULTILINE)
NOT_CODE = re.compile(r"[\s\"'`]")


def code_difference(a: str, b: str) -> Difference | None:
    """Two blocks of code that differ, or inline code that differs only in case or quote marks."""
    own, other = list(_blocks(a)), list(_blocks(b))
    only_a, only_b = _unmatched(own, other), _unmatched(other, own)
    if only_a and only_b:
        return Difference(Kind.SUBSTITUTION, *_changed_lines(only_a[0], only_b[0]))
    own, other = _inline(a), _inline(b)
    spellings = {_loosely(span): span for span in _unmatched(other, own)}
    for span in _unmatched(own, other):
        if twin := spellings.get(_loosely(span)):
            return Difference(Kind.IDENTIFIER, span, twin)
    return None


def _changed_lines(a: Span, b: Span) -> Iterator[Span]:
    """The part of each block from the first line that differs to the last.

    If the first one differs only in its indentation, it is that line alone.
    """
    own, other = _as_written(a), _as_written(b)
    lines = [list(LINE.finditer(block.text)) for block in (a, b)]
    # Each side keeps at least one line, even where the other side has only gained lines.
    most_skipped = min(len(own), len(other), *map(len, lines)) - 1
    if most_skipped < 0:
        yield from (a, b)
        return
    leading = min(most_skipped, Prefix.similarity(own, other))
    trailing = min(most_skipped - leading, Prefix.similarity(own[::-1], other[::-1]))
    (indent_a, *tokens_a), (indent_b, *tokens_b) = own[leading], other[leading]
    is_reindented = indent_a != indent_b and tokens_a == tokens_b
    for block, found in zip((a, b), lines, strict=True):
        last = leading if is_reindented else len(found) - 1 - trailing
        start, end = found[leading].start(), found[last].end()
        yield Span(block.start + start, block.start + end, block.text[start:end])


def _blocks(text: str) -> Iterator[Span]:
    """Fenced code or, in a text of several lines without a fence, each run of lines of code."""
    if "```" in text:
        yield from (Span(*fence.span(1), fence[1]) for fence in FENCE.finditer(text) if fence[1])
        return
    if "\n" not in text.strip():
        return
    start, offset = None, 0
    for line in [*text.splitlines(keepends=True), "."]:  # the "." ends the last block
        goes_on = start is not None and line[0].isspace()
        if goes_on or CODE_LINE.match(line):
            start = offset if start is None else start
        elif start is not None:
            block = text[start:offset].rstrip()
            if "\n" in block or not block.endswith(":"):  # a lone "Output:" is only a label
                yield Span(start, start + len(block), block)
            start = None
        offset += len(line)


def _inline(text: str) -> list[Span]:
    return [Span(*found.span(), found[0]) for found in INLINE_CODE.finditer(text)]


def _unmatched(own: list[Span], other: list[Span]) -> list[Span]:
    """The spans of `own` whose code is not among those of `other`."""
    written = {_as_written(span) for span in other}
    return [span for span in own if _as_written(span) not in written]


def _as_written(code: Span) -> tuple[tuple[str, ...], ...]:
    """Each line's indentation and tokens. Blank lines and spaces between tokens do not count."""
    lines = textwrap.dedent(code.text.strip("`")).splitlines()
    return tuple(
        (line[: len(line) - len(line.lstrip())], *CODE_TOKEN.findall(line))
        for line in lines
        if line.strip()
    )


def _loosely(code: Span) -> str:
    """The code without letter case, white space and quote marks."""
    return NOT_CODE.sub("", code.text).lower()
