"""Reading the passages that answers must rest on."""

import csv
import io
import json

import numpy as np
import pytest
from openpyxl import Workbook

from samesense import SameSenseError
from samesense.files.source import Source
from samesense.tables.answers import open_answers
from samesense.tables.options import AnswerOptions, Only

SOURCES = ('It\'s in Hull,\nby the "old" dock.', "", "It opened in 2019.")
RAGAS = ["user_input", "retrieved_contexts", "response"]


def as_csv(*rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode()


def as_xlsx(*rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def read(content, only=None, **options):
    content = content if isinstance(content, bytes) else json.dumps(content).encode()
    return open_answers(Source(io.BytesIO(content)), AnswerOptions(only=only, **options))


@pytest.mark.parametrize("write", [as_csv, as_xlsx])
@pytest.mark.parametrize(
    ("cell", "sources"),
    [
        (json.dumps(SOURCES), SOURCES),
        (repr(list(SOURCES)), SOURCES),
        (str(np.array(SOURCES, dtype=object)), SOURCES),
        (repr(np.array(SOURCES)), SOURCES),
        ("[1] It is in Hull|York.", ("[1] It is in Hull|York.",)),
    ],
)
def test_a_cell_is_a_printed_list_or_one_text(write, cell, sources):
    [row] = read(write(["", *RAGAS], [0, "Where?", cell, "In Hull."]))
    assert (row.question, row.answer, row.sources) == ("Where?", "In Hull.", sources)


@pytest.mark.parametrize(
    "content",
    [
        [{"question": "Where?", "contexts": ["x", "y"], "answer": "Hull"}],
        {"question": {"0": "Where?"}, "contexts": {"0": ["x", "y"]}, "answer": {"0": "Hull"}},
        [{"input": "Where?", "actual_output": "Hull", "retrieval_context": ["x", "y"]}],
        b"input,actual_output,expected_output,retrieval_context,context\nWhere?,Hull,,x|y,z\n",
        [{"question": "Where?", "sources": ["x", "y"], "answer": "Hull"}],
    ],
    ids=["old ragas", "pandas by columns", "deepeval", "deepeval's csv", "our own"],
)
def test_the_sources_are_found_under_each_tools_names(content):
    [row] = read(content)
    assert row[2:8] == ("Where?", (), "Hull", (), None, ("x", "y"))


def test_a_markdown_table_stays_one_source():
    table = "| Town | Opened |\n|---|:--|\n| Hull | 2019 |"
    [row] = read([{"actual_output": "Hull", "retrieval_context": table}])
    assert row.sources == (table,)


def test_beside_references_an_unclear_name_or_an_empty_column_is_not_taken():
    record = {"reference": "Hull", "answer": "Hull", "sources": "a.pdf", "retrieval_context": None}
    assert "sources" not in read([record]).used
    assert next(iter(read([record], sources_column="sources"))).sources == ("a.pdf",)


@pytest.mark.parametrize("blank", ["", "[]", "['']", "array([], dtype=object)", "nan"])
def test_a_row_needs_a_reference_or_sources(blank):
    rows = [["a", "r", blank]] * 60 + [["a", "", "s"], ["a", "", blank]]
    *_, first, second, third = read(as_csv(["answer", "reference", "contexts"], *rows))
    assert (first.sources, first.problem, second.sources, second.problem) == (
        (),
        None,
        ("s",),
        None,
    )
    assert "no reference and no sources" in third.problem


def test_a_cell_may_be_longer_than_one_text():
    passage = "The depot is in Hull. " * 700
    listed, joined = read(as_csv(RAGAS, ["?", [passage] * 3, "a"], ["?", passage * 3, "a"]))
    assert listed.sources == (passage.strip(),) * 3
    assert "".join(joined.sources) == (passage * 3).strip()
    assert all(len(text) <= 20_000 and text.strip().endswith(".") for text in joined.sources)
    [cut] = read(as_xlsx(RAGAS, ["?", repr([passage] * 3)[:32_767], "a"]))
    assert "cut short" in cut.problem


@pytest.mark.parametrize(
    ("header", "only", "message"),
    [
        ("answer,passages", None, "--reference-column.*--sources-column"),
        ("answer,reference", Only.SOURCES, "No column of sources.*--sources-column"),
        ("answer,contexts", Only.REFERENCES, r"No column of references.*\(--reference\)\.$"),
        ("contexts,retrieval_context", None, "Several columns could hold the sources"),
    ],
)
def test_it_says_what_is_lacking(header, only, message):
    with pytest.raises(SameSenseError, match=message):
        read(f"{header}\nIt is in Hull.,It is in York.\n".encode(), only)
