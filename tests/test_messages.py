"""Every message that the code can make has a template, with just its parameters."""

import ast
import pickle
import re
import tomllib
from collections import Counter
from pathlib import Path
from string import Formatter

import pytest

import samesense
from samesense.api import wording
from samesense.core.messages import (
    CATALOGUE,
    DEFAULT_PHRASEBOOK,
    Message,
    joined,
    line,
    read_templates,
)
from samesense.errors import InvalidInputError, SameSenseError

TEMPLATES = DEFAULT_PHRASEBOOK.templates
MAKERS = {"Message", *(kind.__name__ for kind in SameSenseError.__subclasses__())}
# Only the commands read SemEval's folders and have these flags.
NOT_BEHIND_THE_PAGE = {
    "mistakes_need_yes_or_no",
    "nothing_to_fit",
    "run_needs_gold",
    "semeval_gold_missing",
    "semeval_line_is_empty",
}


def calls():
    """Each call that makes a message from a code: where it stands, the code and its keywords."""
    for path in Path(samesense.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) in MAKERS:
                first = node.args[0]
                if isinstance(first, ast.Constant | ast.JoinedStr | ast.BinOp):
                    code = getattr(first, "value", "a sentence that was built in code")
                    yield f"{path.name}:{node.lineno}", code, {each.arg for each in node.keywords}


def parameters(template):
    fields = (field for _, field, _, _ in Formatter().parse(template) if field)
    return {re.split(r"[.\[]", field)[0] for field in fields if not field.startswith("'")}


def test_every_call_fits_its_template():
    found = list(calls())
    assert len(found) > 200
    assert [
        (where, code)
        for where, code, keywords in found
        if code not in TEMPLATES or keywords != parameters(TEMPLATES[code])
    ] == []


def test_every_template_is_used_and_defined_once():
    codes = Counter(
        code for file in CATALOGUE.iterdir() for code in tomllib.loads(file.read_text())
    )
    assert [code for code, count in codes.items() if count > 1] == []
    assert set(codes) - {code for _, code, _ in calls()} == set()


def test_a_place_does_not_change_the_code():
    error = InvalidInputError("text_too_long", name="Text a", length=30_000, limit=20_000)
    placed = error.at(line(3)).at("pairs.csv")
    assert (type(placed), placed.code) == (InvalidInputError, "text_too_long")
    assert str(placed) == f"pairs.csv: line 3: {error}"


@pytest.mark.parametrize("value", ["{limit}", "{0.__class__}", "%s", "{'x':raise}"])
def test_a_users_text_is_never_read_as_a_template(value):
    message = Message("not_a_text", name=value, type="int").at(value)
    assert message == f"{value}: {value} is of type int. Give a string."
    assert joined(message, value) == f"{message} {value}"


def test_an_error_keeps_its_code_on_the_way_back_from_a_worker():
    error = InvalidInputError("unknown_task", value="x").at(line(2))
    copy = pickle.loads(pickle.dumps(error))
    assert (copy.code, copy.message.params, str(copy)) == (error.code, {"value": "x"}, str(error))


def test_the_page_rewords_known_codes_with_their_own_parameters():
    own = wording.PAGE_TEMPLATES
    assert [code for code in own if not parameters(own[code]) <= parameters(TEMPLATES[code])] == []


def test_no_message_reaches_the_page_with_a_flag_or_a_fields_name():
    files = ("tables", "answer_sheets", "dedupe", "documents", "judge", "check", "evaluate", "fit")
    codes = set(read_templates(*(CATALOGUE / f"{name}.toml" for name in files)))
    jargon = re.compile(r":option}|--[a-z]|`|SAMESENSE|header=|command line|\bgold\b|\w_\w")

    def with_jargon(templates):
        words = {code: re.sub(r"\{[^{}]*(?<!:option)}", "7", templates[code]) for code in codes}
        return {code for code in codes if jargon.search(words[code])}

    assert len(with_jargon(TEMPLATES)) > 20
    assert with_jargon(wording.PAGE_PHRASEBOOK.templates) == NOT_BEHIND_THE_PAGE
