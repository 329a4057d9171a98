"""Errors, warnings and reasons as a code with parameters, and the phrasebook that words them.

The sentences are in `messages/*.toml`, as templates of `str.format` with these extra formats:

    {name:quoted}              a user's value, in quotes and cut short: 'Total'
    {places:list}              the first ten items: line 3, line 8 and 2 more
    {places:list 5}            the same, for another number of items
    {names:quoted-list}        the same, with each item quoted
    {parts:sentences}          other messages, one after the other
    {rows:count row}           a number with its noun: 1 row, 1,200 rows
    {'a_column':option}        an option: a_column (--a-column)
    {'max_text_chars':raise}   how to lift a limit: raise SAMESENSE_MAX_TEXT_CHARS

A field in single quotes, as in the last two, is that text itself and needs no parameter.
"""

import string
import tomllib
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Self

from samesense.core.wording import MOST_LISTED, counted, listed, quoted

CATALOGUE = Path(__file__).parents[1] / "messages"


class Message(str):
    """A sentence in the default wording that remembers its code and parameters.

    It is a `str`, so results can list it as one. Code must read `code`, and never the words.
    """

    code: str
    params: dict[str, Any]
    places: tuple[str, ...]  # where it applies, the widest first: a file, then a line

    def __new__(cls, code: str, /, *, places: tuple[str, ...] = (), **params: Any) -> Self:
        message = super().__new__(cls, DEFAULT_PHRASEBOOK.phrase(code, params, places))
        message.code, message.params, message.places = code, params, places
        return message

    def at(self, place: object) -> "Message":
        """The same message, opened by a place such as a file's name: "pairs.csv: ..."."""
        place = place if isinstance(place, str) else str(place)
        return Message(self.code, places=(place, *self.places), **self.params)

    def __reduce__(self) -> tuple[Any, ...]:
        """Lets a Dask worker send it back."""
        return partial(Message, places=self.places, **self.params), (self.code,)


def line(number: int) -> Message:
    """A line of a file, as a place for `Message.at`."""
    return Message("line", number=number)


def joined(*parts: str | None) -> Message:
    """The sentences one after the other, without those that are empty."""
    filled = [part for part in parts if part]
    if len(filled) == 1 and isinstance(filled[0], Message):
        return filled[0]
    return Message("sentences", parts=filled)


class Phrasebook(string.Formatter):
    """Words messages for one interface. The page has a subclass with its own words."""

    def __init__(self, templates: Mapping[str, str]) -> None:
        self.templates = templates

    def phrase(self, code: str, params: Mapping[str, Any], places: Sequence[str] = ()) -> str:
        """The sentence for a code, after its places."""
        sentence = self.vformat(self.templates[code], (), params)
        return ": ".join([*map(self.reword, places), sentence])

    def reword(self, text: Any) -> Any:
        """A message in this phrasebook's words. Anything else is returned as it is."""
        return (
            self.phrase(text.code, text.params, text.places) if isinstance(text, Message) else text
        )

    def get_value(self, key: int | str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        name = str(key)
        return name.strip("'") if name.startswith("'") else kwargs[name]

    def format_field(self, value: Any, format_spec: str) -> str:
        kind, _, argument = format_spec.partition(" ")
        match kind:
            case "quoted":
                return quoted(value)
            case "list" | "quoted-list":
                items = map(quoted if kind == "quoted-list" else self.reword, value)
                return listed([str(item) for item in items], int(argument or MOST_LISTED))
            case "sentences":
                return " ".join(map(self.reword, value))
            case "count":
                return counted(value, argument)
            case "option":  # as users of the route and of the command both know it
                return f"{value} (--{value.replace('_', '-')})"
            case "raise":
                return f"raise SAMESENSE_{value.upper()}"
            case _:
                return format(self.reword(value), format_spec)


def read_templates(*files: Path) -> dict[str, str]:
    """The template of each code in these TOML files."""
    tables = (tomllib.loads(file.read_text(encoding="utf-8")) for file in files)
    return {code: template for table in tables for code, template in table.items()}


DEFAULT_PHRASEBOOK = Phrasebook(read_templates(*CATALOGUE.glob("*.toml")))
