"""The other formats of workbooks, and cells in which a spreadsheet has failed."""

import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

from samesense.errors import InvalidInputError
from samesense.files.source import Source
from samesense.tables.options import PairOptions
from samesense.tables.pairs import open_pairs

CASES = Path(__file__).parent.parent / "cases/files"


def rows_of(content, **options):
    content = (CASES / content).read_bytes() if isinstance(content, str) else content
    return list(open_pairs(Source(io.BytesIO(content)), PairOptions(**options)))


def problems(content):
    return [row.problem and row.problem.code for row in rows_of(content)]


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def edited(content, member, old, new):
    with zipfile.ZipFile(io.BytesIO(content)) as source:
        members = {name: source.read(name) for name in source.namelist()}
    assert old in members[member]
    members[member] = members[member].replace(old, new)
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as target:
        for name, data in members.items():
            target.writestr(name, data)
    return file.getvalue()


@pytest.mark.parametrize("name", ["pairs.xls", "pairs.ods"])
def test_older_and_open_formats_are_read_with_their_row_numbers(name):
    assert [(row.line, *row.cells) for row in rows_of(name)] == [
        (4, "The café shuts at dusk.", "The café closes at dusk.", 5),
        (5, "The café shuts at dusk.", "It opens at dawn.", 1.5),
        (7, "2027-05-09", 1200, 0),
    ]


def test_a_hidden_sheet_of_an_xls_is_read_only_by_its_name():
    assert [row.a for row in rows_of("pairs.xls", sheet="old")] == ["x"]


def test_strict_open_xml_is_read():
    assert [row.b for row in rows_of("strict.xlsx")] == ["The gate closes at dusk."]


def test_a_small_file_that_declares_a_huge_sheet_is_refused():
    content = (CASES / "pairs.ods").read_bytes()
    for tag, repeats in [(b"row", b"rows"), (b"cell", b"columns")]:
        start = b"<table:table-" + tag
        repeated = start + b' table:number-%s-repeated="3000"' % repeats
        content = edited(content, "content.xml", start, repeated)
    with pytest.raises(InvalidInputError, match="too many rows or cells"):
        rows_of(content)


@pytest.mark.parametrize(
    "content",
    ["formula-without-value.xlsx", workbook(["a", "b"], ["x", "y"], ["x", "=A3"])],
    ids=["a placeholder of 0", "no value"],
)
def test_a_formula_without_its_result_is_a_bad_row(content):
    assert problems(content) == [None, "formula_not_calculated"]
    assert rows_of(content)[1].cells[1] == "=A3"


def test_a_calculated_zero_is_a_value():
    content = (CASES / "formula-without-value.xlsx").read_bytes()
    saved = edited(content, "xl/workbook.xml", b' fullCalcOnLoad="1"', b"")
    assert rows_of(saved)[1].b == "0"


def test_a_failed_cell_spoils_only_a_row_that_compares_it():
    content = workbook(["a", "b", "note"], ["#N/A", "#N/A"], ["x", "y", "#REF!"], ["x", "y", "=A2"])
    assert problems(content) == ["cell_holds_error", None, None]
    assert problems(b"a,b\n#N/A,#N/A\n") == ["cell_holds_error"]
