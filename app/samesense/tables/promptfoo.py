"""Turns the assertions of one of promptfoo's results into references and key points."""

import re
from functools import reduce

from samesense.errors import InvalidInputError
from samesense.tables.lists import as_text, as_texts

WHOLE = ("equals", "similar", "factuality")  # the value is the expected answer
ANY = ("contains-any", "icontains-any")
ALL = ("contains-all", "icontains-all")
PART = ("contains", "icontains")
VARIABLE = re.compile(r"\{\{-?\s*([\w.]+)\s*-?\}\}")
# What only promptfoo can work out: a template's filters and tags, and a file's content.
NOT_RENDERED = re.compile(r"\{\{|\{%|^file://")


def expected_texts(test_case: object) -> tuple[list[str], list[str]]:
    """The references, of which one suffices, and the key points, which must all be made.

    promptfoo passes an answer only if every assertion holds, so two are never alternatives.
    """
    variables = test_case.get("vars") if isinstance(test_case, dict) else None
    choices: list[list[str]] = []  # an answer needs one text of each
    parts: list[str] = []  # and must contain all of these
    for assertion in _assertions(test_case):
        kind, value = assertion.get("type"), assertion.get("value")
        if kind not in WHOLE + ANY + ALL + PART:
            continue
        texts = [_rendered(text, variables) for text in as_texts(value)]
        if kind in ANY + ALL and isinstance(value, str):
            texts = [part.strip() for text in texts for part in text.split(",")]
        texts = list(filter(None, texts))
        if kind in WHOLE or (kind in ANY and len(texts) > 1):
            choices.append(texts)
        else:
            parts += texts
    if not choices and len(parts) == 1:
        return parts, []
    # The first becomes the references, and only they can have alternatives.
    first, *others = sorted(filter(None, choices), key=lambda texts: len(texts) == 1) or [[]]
    if any(len(texts) > 1 for texts in others):
        raise InvalidInputError("assertions_have_several_choices")
    return first, [text for [text] in others] + parts


def unchecked_types(test_case: object) -> list[str]:
    """The types of the assertions that say nothing of the expected answer, such as `latency`."""
    types = (as_text(assertion.get("type")) for assertion in _assertions(test_case))
    return [kind for kind in types if kind not in WHOLE + ANY + ALL + PART]


def _assertions(test_case: object) -> list[dict[str, object]]:
    listed = test_case.get("assert") if isinstance(test_case, dict) else None
    return [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []


def _rendered(template: str, variables: object) -> str:
    """The text with its variables filled in. promptfoo saves an assertion as it was written."""

    def value_of(found: re.Match[str]) -> str:
        value = reduce(
            lambda inside, key: inside.get(key) if isinstance(inside, dict) else None,
            found[1].split("."),
            variables,
        )
        if value is None or (isinstance(value, str) and value.startswith("file://")):
            raise InvalidInputError("assertion_not_rendered", value=template)
        return ",".join(map(as_text, value)) if isinstance(value, list) else as_text(value)

    if NOT_RENDERED.search(VARIABLE.sub("", template)):
        raise InvalidInputError("assertion_not_rendered", value=template)
    return VARIABLE.sub(value_of, template).strip()
