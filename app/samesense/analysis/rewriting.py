"""Edits a text, and keeps the offsets that lead back to the original."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from samesense.core.text import Span

Edit = tuple[int, int, str]  # the start and end of a part of the text, and its replacement


@dataclass(frozen=True)
class Rewritten:
    """An edited text, with the origin of each of its characters."""

    original: str
    text: str
    starts: Sequence[int]  # for each character of `text`, its start and end in `original`
    ends: Sequence[int]

    @classmethod
    def of(cls, text: str) -> "Rewritten":
        """The text before any edit."""
        return cls(text, text, range(len(text)), range(1, len(text) + 1))

    def edit(self, edits: Iterable[Edit]) -> "Rewritten":
        """Applies the edits, which must be in order and must not overlap."""
        parts: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        done = 0
        for start, end, new in edits:
            # If the replacement is a part of the old text, its characters keep their offsets.
            kept = self.text.find(new, start, end) if new else -1
            parts += self.text[done:start], new
            starts += self.starts[done:start]
            ends += self.ends[done:start]
            if kept >= 0:
                starts += self.starts[kept : kept + len(new)]
                ends += self.ends[kept : kept + len(new)]
            elif new:
                starts += [self.starts[start]] * len(new)
                ends += [self.ends[end - 1]] * len(new)
            done = end
        if not parts:
            return self
        text = "".join(parts) + self.text[done:]
        return Rewritten(
            self.original, text, [*starts, *self.starts[done:]], [*ends, *self.ends[done:]]
        )

    def sub(
        self, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], str]
    ) -> "Rewritten":
        """Replaces each match that is not empty, as `re.sub` does."""
        return self.edit(
            (*found.span(), found.expand(new) if isinstance(new, str) else new(found))
            for found in pattern.finditer(self.text)
            if found[0]
        )

    def restore(self, span: Span | None) -> Span | None:
        """The span of the original that a span of the edited text came from."""
        if not span or self.text is self.original:
            return span
        start, end = self.starts[span.start], self.ends[span.end - 1]
        return replace(span, start=start, end=end, text=self.original[start:end])
