import csv
import io
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from samesense import SameSenseError
from samesense.cli.commands import app
from samesense.cli.destination import Destination
from samesense.files.source import Source
from samesense.tables.journal import run_key
from samesense.tables.options import OutputFormat, TextOptions
from samesense.tables.output import Layout, row_writer
from samesense.tables.texts import open_texts

CASES = Path(__file__).parents[1] / "cases" / "files"
SCORE = [sys.executable, "-m", "samesense", "score", "--method", "overlap"]


def written(output_format, rows, names=("id", "text")):
    with row_writer(file := io.BytesIO(), Layout(names, output_format), ["keep"]) as write:
        for row in rows:
            write(row, {"keep": True})
    return file


def score(*arguments):
    arguments = ["score", "--method", "overlap", *map(str, arguments)]
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def test_a_workbook_keeps_text_as_text():
    texts = ["=1+1", "#N/A", "007", " two\nlines ", "bell\a", "_x0041_"]
    file = written(OutputFormat.XLSX, [[10**17, text] for text in texts])
    for row in openpyxl.load_workbook(file).active.iter_rows(min_row=2):
        assert [cell.data_type for cell in row] == ["s", "s", "b"]
    assert [row.cells[1] for row in open_texts(Source(file), TextOptions(column=["text"]))] == texts


def test_a_text_too_long_for_a_cell_goes_on_in_another():
    _, row = openpyxl.load_workbook(written(OutputFormat.XLSX, [[1, "x" * 40_000]])).active.values
    assert (row[1] + row[3], row[2]) == ("x" * 40_000, True)


def test_a_scored_workbook_keeps_its_numbers_and_their_formats(tmp_path):
    score(CASES / "formatted-cells.xlsx", "-o", tmp_path / "out.xlsx")
    code, _, result, *_ = openpyxl.load_workbook(tmp_path / "out.xlsx").active[8]
    assert (code.value, code.number_format, result.value) == (742, "00000", 5)
    assert "\n00742,00742,5.0," in score(CASES / "formatted-cells.xlsx")


def test_a_formula_after_a_semicolon_stays_text():
    assert "x;'=1+1;y" in score(CASES / "formula-after-semicolon.csv")


@given(st.lists(st.text('x;=\n\r",', max_size=6), min_size=2, max_size=2))
def test_no_separator_makes_a_formula(cells):
    text = written(OutputFormat.CSV, [cells]).getvalue().decode()
    for delimiter in ",;":
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        assert not any(cell.startswith("=") for row in rows for cell in row)


def test_bullets_are_left_alone():
    text = "Steps:\n- open it (gently); -5 is cold"
    assert text in written(OutputFormat.CSV, [[1, text]]).getvalue().decode()


def test_too_many_rows_for_a_sheet_are_refused_before_any_work(tmp_path):
    with pytest.raises(SameSenseError, match="A sheet holds 1,048,575 rows"):
        Destination.of(tmp_path / "o.xlsx", None, []).open(
            Layout(["a"]), ["b"], 2_000_000
        ).__enter__()


def lengths(content, target, stop_at=None):
    """Adds each text's length, and returns the texts that had to be worked on."""
    source, worked = Source(io.BytesIO(content)), []
    rows = open_texts(source, TextOptions())
    destination = Destination.of(target, None, [])
    with destination.open(rows.layout, ["length"], rows.count(), run_key(source.file)) as sink:
        remaining = iter(rows)
        for values, row in zip(sink.earlier(), remaining, strict=False):
            sink.write(row.cells, values)
        for row in remaining:
            if row.text == stop_at:
                raise KeyboardInterrupt
            worked.append(row.text)
            values = {"length": len(row.text)}
            sink.remember(values)
            sink.write(row.cells, values)
    return worked


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl", "out.xlsx"])
def test_a_run_goes_on_where_it_stopped(tmp_path, name):
    content, target = b"text\na\nbb\nccc\ndddd\n", tmp_path / name
    for stop_at in ("bb", "ccc"):
        with pytest.raises(KeyboardInterrupt):
            lengths(content, target, stop_at)
        [journal] = tmp_path.iterdir()
        journal.write_bytes(journal.read_bytes() + b"half a li")
    assert lengths(content, target) == ["ccc", "dddd"]
    assert list(tmp_path.iterdir()) == [target]
    rows = open_texts(Source(io.BytesIO(target.read_bytes()), name), TextOptions())
    assert [(row.text, int(row.cells[1])) for row in rows] == [
        ("a", 1),
        ("bb", 2),
        ("ccc", 3),
        ("dddd", 4),
    ]


def test_a_changed_input_starts_again(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        lengths(b"text\na\nb\n", tmp_path / "out.csv", "b")
    assert lengths(b"text\naa\nb\n", tmp_path / "out.csv") == ["aa", "b"]


@pytest.mark.slow
def test_standard_input_is_not_overwritten(tmp_path):
    (source := tmp_path / "in.csv").write_text("a,b\nx,y\n")
    with source.open() as stdin:
        result = subprocess.run([*SCORE, "-", "-o", source], stdin=stdin, capture_output=True)
    assert b"also the input" in result.stderr
    assert source.read_text() == "a,b\nx,y\n"


@pytest.mark.slow
def test_a_write_error_names_the_users_file(tmp_path):
    resource = pytest.importorskip("resource")
    (source := tmp_path / "in.csv").write_text("a,b\n" + "x,y\n" * 2000)
    result = subprocess.run(
        [*SCORE, source, "-o", tmp_path / "out.csv"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
        capture_output=True,
        text=True,
    )
    assert result.stderr == f"samesense: {tmp_path / 'out.csv'}: File too large.\n"
    assert not list(tmp_path.glob(".*"))


def test_control_characters_do_not_reach_a_terminal():
    ours, theirs = os.openpty()
    with os.fdopen(theirs, "w") as terminal, pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdout", terminal)
        with Destination.of(None, None, []).open(Layout(["a"]), ["b"], 1) as output:
            output.write(["\x1b[2Jx\x9b"], {"b": "end"})
        shown = b""
        while b"end" not in shown:
            shown += os.read(ours, 1000)
    os.close(ours)
    assert rb"\x1b[2Jx\x9b,end" in shown
