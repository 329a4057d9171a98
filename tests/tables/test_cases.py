"""Files as teachers, help desks and spreadsheet programs save them."""

import csv
import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from samesense import SameSenseError
from samesense.cli.commands import app
from samesense.files.source import Source
from samesense.tables.labelled_files import read_labelled
from samesense.tables.markup import plain_text
from samesense.tables.number_formats import format_value
from samesense.tables.options import LabelOptions, PairOptions, TextOptions
from samesense.tables.pairs import open_pairs
from samesense.tables.texts import open_texts

CASES = Path(__file__).parents[1] / "cases" / "files"


def content(case):
    is_name = "\n" not in case
    return Source(io.BytesIO((CASES / case).read_bytes() if is_name else case.encode()))


def gold(case, max_text_chars=None, **options):
    return read_labelled(content(case), LabelOptions(**options), max_text_chars=max_text_chars).gold


def table(case):
    rows = open_pairs(content(case), PairOptions())
    return [(row.a, row.b) for row in rows], rows.warnings


def marks(values, name="label"):
    return f"a,b,{name}\n" + "".join(f"x,y,{value}\n" for value in values)


def run(*arguments):
    arguments = [*map(str, arguments), "--method", "overlap"]
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


@pytest.mark.parametrize(
    "case",
    [
        "total-row.xlsx",
        "merged-reference.xlsx",
        "two-cell-title.xlsx",
        "teacher-headers.xlsx",
        "marks-as-fractions.xlsx",
    ],
)
def test_a_teachers_sheet_reads_like_a_plain_one(case):
    def triples(found):
        return [(pair.a, pair.b, pair.gold) for pair in found.pairs]

    found = gold(case)
    assert triples(found) == triples(gold("grade-and-mark.xlsx", gold_column="Mark"))
    assert (len(found.pairs), found.skipped) == (30, case == "total-row.xlsx")


def test_a_workbook_saved_by_libreoffice():
    found = gold("libreoffice-marks.xlsx")
    assert [(pair.a, pair.b, pair.gold) for pair in found.pairs] == [
        ("1945", "In 1945.", 4),
        ("1945", "In 1918", 0),
        ("George VI", "George the Sixth\nof Britain", 3.5),  # shown as 4
        ("George VI", "Edward", 1),
    ]
    assert "1 row of totals: line 9" in found.warnings[-1]


def test_cells_read_as_libreoffice_shows_them():
    with (CASES / "libreoffice-formats.csv").open(encoding="utf-8") as exported:
        expected = [" ".join(row["text"].split()) for row in csv.DictReader(exported)]
    rows = open_texts(content("libreoffice-formats.xlsx"), TextOptions())
    assert [row.text for row in rows] == expected


@given(
    st.one_of(
        st.floats(allow_nan=False, allow_infinity=False),
        st.datetimes(),
        st.times(),
        st.timedeltas(),
    ),
    st.text('0#?.,%/E+-;"\\[]$_* ydmhs5', max_size=12),
)
def test_no_format_code_stops_the_reading(value, code):
    assert isinstance(format_value(value, code), str)


def test_formatted_cells_equal_their_typed_form():
    pairs, _ = table("formatted-cells.xlsx")
    assert [a.lower() for a, _ in pairs] == [b.lower() for _, b in pairs]


def test_a_two_cell_title_above_unknown_names():
    found = gold("Class,8B\nOld wording,New wording,Stars\nred car,red bus,2\nan owl,a hen,1\n")
    assert found.columns == {"a": "Old wording", "b": "New wording", "gold": "Stars"}
    assert "line 1" in found.warnings[0]


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ("grade-and-mark.xlsx", "'Grade', 'Mark'. Set gold_column"),
        ("old-score-column.csv", "'score', 'my_label'. Set gold_column"),
        ("a,b,similarity,ok?\nx,y,0.3,yes\n", "'similarity', 'ok?'. Set gold_column"),
        ("a,b,label,my_label\nx,y,0,1\n", "'label', 'my_label'. Set gold_column"),
        ("Name,Answer,Mark\nAna,It is Paris,1\n", "'Name' seems to hold people's names"),
        ("no-labels.csv", "no labels.*samesense score"),
        (marks(range(1, 9), "ref"), "no labels"),
        (marks([3, 1], "Ticket"), "no labels"),
        ("stray-label.csv", "line 8: the gold value 11 is far outside the scale of 0 to 1"),
        (marks([0, 1] * 6 + [2]), "line 14: the gold value 2 is far"),
        (marks([0, 1] * 6 + [-1]), "line 14: the gold value -1 is far"),
        (marks([1, 3, 45, 5, 2]), "line 4: the gold value 45 is far"),
        (marks([4, 8], "Mark (out of 5)"), "line 3: the gold value 8 is far"),
        (marks(["4/5", "45/5"]), "line 3: the mark '45/5' is above"),
        (marks(["4/5", "1/2", "3"]), "line 4: other marks are out of several totals"),
        (marks(["yes", "no", 3]), "line 4: the gold value 3 is of another sort"),
        ("many-styles.xlsx", "too many styles"),
    ],
)
def test_what_is_doubtful_is_named(case, message):
    with pytest.raises(SameSenseError, match=message.replace("?", r"\?")):
        gold(case)


@pytest.mark.parametrize(
    "values",
    [
        [1] * 20 + [-1],
        [90, 85, 100, 95] * 5 + [3],
        [0, 1, 2] * 5 + [5],
        [0, 1, 0, 1, 4],
        [0, 0.5, 1],
    ],
)
def test_a_rare_mark_on_a_usual_scale_is_kept(values):
    assert [pair.gold for pair in gold(marks(values)).pairs] == values


def test_marks_out_of_different_totals_share_one_scale():
    assert [pair.gold for pair in gold(marks(["1/2", "10 out of 10", "0/3"])).pairs] == [2.5, 5, 0]


def test_every_kind_of_bad_row_is_skipped_with_its_reason():
    bad = f"x,y,z,1\nx\nx,y,high\n{'x' * 101},y,1\nx,y,11\nx,y,conflict\n"
    found = gold(marks([0, 1] * 5) + bad, max_text_chars=100, skip_bad_rows=True)
    assert (len(found.pairs), found.skipped, found.kind) == (10, 6, "binary")
    reasons = ["4 cells", "is missing", "'high'", "101 characters", "far outside", "another sort"]
    for line, reason in enumerate(reasons, 12):
        assert any(f"(line {line})" in text and reason in text for text in found.warnings)


def test_a_field_that_stands_twice_spoils_only_its_record():
    records = '[{"a": "x", "a": "z"},\n{"a": "x", "b": "y", "gold": 2}]'
    assert gold(records, skip_bad_rows=True).skipped == 1


def test_an_evaluation_names_its_columns():
    answer = json.loads(run("evaluate", CASES / "teacher-headers.xlsx", "--json"))
    assert answer["columns"] == {
        "a": "Model answer",
        "b": "Student answer",
        "gold": "Mark (out of 5)",
    }
    assert "'Mark (out of 5)' as label" in run("evaluate", CASES / "teacher-headers.xlsx")


def test_html_is_not_compared_but_is_carried_through():
    pairs, _ = table("html-entities.csv")
    assert [a == b for a, b in pairs] == [True, True, True, False]
    assert pairs[3] == ("x < 5", "x > 5")
    assert ",<p>salt &amp; water</p>,5.0," in run("score", CASES / "html-entities.csv").replace(
        '"', ""
    )


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('<P class="x">one<br/>two</P>', "one\ntwo"),
        ("H<sub>2</sub>O at 10<sup>2</sup> on the 1<sup>st</sup>", "H2O at 10^2 on the 1st"),
        ("&lt;p&gt;x&lt;/p&gt;", "<p>x</p>"),
        *((text, text) for text in ("Use <b> for bold", "<br>", "a<b and c>d", "?a=1&copy=2")),
    ],
)
def test_only_markup_is_removed(cell, text):
    assert plain_text(cell) == text


def test_stray_quotes_that_join_rows_are_named():
    _, [warning] = table("stray-quote.csv")
    assert "line 2 opens a quote that closes on line 4" in warning


@pytest.mark.parametrize(
    ("case", "encoding", "texts"),
    [
        ("windows-1252.csv", "windows-1252", ["Refunds take 3–5 days.", "It costs €20."]),
        ("mac-roman.csv", "mac_roman", ["You can’t return it.", "It costs £5."]),
    ],
)
def test_a_legacy_encoding_is_read_and_named(case, encoding, texts):
    pairs, [warning] = table(case)
    assert [a for a, _ in pairs] == texts
    assert encoding in warning
    assert "--encoding" in warning


def test_carried_cells_keep_their_spaces():
    rows = open_pairs(content('a,b,note\nx, y,  two \nx, "y, z",n\n'), PairOptions())
    assert [row.cells for row in rows] == [["x", " y", "  two "], ["x", "y, z", "n"]]


@pytest.mark.parametrize(
    ("part", "end", "filler"),
    [("xl/worksheets/sheet1.xml", b"</row>", b"<c/>"), ("xl/workbook.xml", b"</sheets>", b"<x/>")],
)
def test_a_flood_of_tags_in_any_part_is_refused(part, end, filler):
    book = openpyxl.Workbook()
    book.active.append(["a", "b"])
    book.save(plain := io.BytesIO())
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(flooded := io.BytesIO(), "w", 8) as copy:
        for name in source.namelist():
            copy.writestr(
                name, source.read(name).replace(end, filler * 500_000 * (name == part) + end)
            )
    with pytest.raises(SameSenseError, match="too many empty or repeated parts"):
        open_pairs(Source(flooded), PairOptions())
