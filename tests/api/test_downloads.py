"""A sheet that comes back keeps its rows where they were, and can be corrected."""

import base64
import csv
import io
import json

import openpyxl
import pytest
from documented import as_documented

SHEET = [
    ["Tickets of May"],
    [],
    ["id", "title"],
    ["1", "Where is\nmy order?"],
    [],
    [],
    ["2", "=1+1, or so"],
    ["3", "where is my order"],
]


def as_csv(rows, delimiter=","):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue().encode()


def as_workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([cell.replace("=", "") for cell in row])
    book.save(file := io.BytesIO())
    return file.getvalue()


FORMS = {
    "commas.csv": as_csv(SHEET),
    "semicolons.csv": as_csv(SHEET, ";"),
    "tabs.tsv": as_csv(SHEET, "\t"),
    "book.xlsx": as_workbook(SHEET),
}


def send(server, route, name, content, **fields):
    return server.client.post(route, files={"file": (name, content)}, data=fields)


def sheet_of(server, *arguments, **fields):
    response = send(server, *arguments, **fields)
    assert response.status_code == 200, response.text
    file = as_documented(server, response)["files"][0]
    return file["name"], base64.b64decode(file["base64"])


def grid(name, content):
    if name.endswith(".xlsx"):
        rows = openpyxl.load_workbook(io.BytesIO(content)).active.values
        return [["" if cell is None else str(cell) for cell in row] for row in rows]
    delimiter = {"semicolons": ";", "tabs": "\t"}.get(name.split("-")[0], ",")
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=delimiter))


@pytest.mark.parametrize("name", FORMS)
def test_rows_stay_where_they_were_also_after_a_correction(server, name):
    download = sheet_of(server, "/duplicates/file", name, FORMS[name])
    before = grid(*download)
    assert [row[0] if row else "" for row in before] == [row[0] if row else "" for row in SHEET]
    keep = before[2].index("keep")
    assert before[7][keep].lower() == "false"

    changes = json.dumps({2: {"keep": True, "group": None}})
    after = grid(*sheet_of(server, "/corrections", *download, changes=changes))
    assert after[:7] == before[:7]
    assert (after[7][keep].lower(), after[7][before[2].index("group")]) == ("true", "")


def test_a_sheet_without_a_header_says_where_each_row_was(server):
    content = b"Where is my order?\n\nHow do I pay by card?\n"
    header, *rows = grid(*sheet_of(server, "/duplicates/file", "list.txt", content))
    assert (header[-1], [row[-1] for row in rows if row]) == ("line", ["1", "3"])


@pytest.mark.parametrize(("mark", "score"), [("4,5", "2,5"), ("4.5", "2.5")])
def test_a_semicolon_file_keeps_its_decimal_mark_and_gets_no_formula(server, mark, score):
    content = f"a;b;mark;note\nx y;x z;{mark};one,=1+1\n"
    download = sheet_of(server, "/similarity/file", "semicolons.csv", content, method="overlap")
    assert grid(*download)[1][2:5] == [mark, "one,'=1+1", score]


def test_a_correction_goes_to_our_column_and_not_to_the_users_of_that_name(server):
    content = json.dumps([{"text": "Where is my order?", "keep": "mine"}])
    download = sheet_of(server, "/duplicates/file", "list.json", content)
    _, corrected = sheet_of(server, "/corrections", *download, changes='{"0": {"keep": false}}')
    row = json.loads(corrected)
    assert (row["keep"], row["samesense_keep"]) == ("mine", False)


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ('{"1": {"keep": true}}', "no_row_to_correct"),
        ('{"0": {"kept": true}}', "no_column_to_correct"),
        ('{"-1": {"keep": true}}', "bad_changes"),
        ('{"0": ', "bad_changes"),
    ],
)
def test_a_correction_that_fits_no_cell_is_refused(server, changes, code):
    response = send(server, "/corrections", "a.csv", "text,keep\nA text.,true\n", changes=changes)
    assert (response.status_code, response.json()["code"]) == (422, code)
