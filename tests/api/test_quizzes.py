"""A quiz through `/check/file`, and its correction."""

import base64
import io
import json
from pathlib import Path

import openpyxl
from documented import as_documented

FILES = Path(__file__).parents[1] / "cases" / "files"


def send(server, route, content, **fields):
    response = server.client.post(route, files={"file": ("mine", content)}, data=fields)
    assert response.status_code == 200, response.text
    return as_documented(server, response)


def content_of(answer):
    return base64.b64decode(answer["files"][0]["base64"])


def test_each_answer_of_a_quiz_is_listed_with_its_pupil(server):
    answer = send(server, "/check/file", (FILES / "quiz.csv").read_bytes())
    assert (answer["questions"], answer["outcomes"]) == (["1", "2"], {"passed": 3, "failed": 3})
    assert [(row["index"], row["line"], row["name"]) for row in answer["rows"][1:3]] == [
        (0, 2, "Aa One"),
        (1, 3, "Bb Two"),
    ]
    header = content_of(answer).decode("utf-8-sig").splitlines()[0].split(",")
    assert header[10:] == answer["added_columns"]


def test_a_rows_index_finds_it_below_a_title_a_gap_and_the_key(server):
    rows = [
        ["8B"],
        [],
        ["Name", "Q1", "Q2"],
        ["Answer key", 4, 5],
        [],
        ["Ana", 4, 6],
        ["Ben", 3, 5],
    ]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(file := io.BytesIO())
    answer = send(server, "/check/file", file.getvalue())
    [ana] = {row["index"] for row in answer["rows"] if row["name"] == "Ana"}
    changes = json.dumps({ana: {"questions_passed": 2}})
    corrected = content_of(send(server, "/corrections", content_of(answer), changes=changes))
    sheet = openpyxl.load_workbook(io.BytesIO(corrected)).active
    assert [(sheet[f"A{line}"].value, sheet[f"D{line}"].value) for line in (4, 6, 7)] == [
        ("Answer key", None),
        ("Ana", 2),
        ("Ben", 1),
    ]


def test_a_model_answer_on_top_stays_there_through_a_correction(server):
    answer = send(server, "/check/file", (FILES / "model-answer-on-top.xlsx").read_bytes())
    ben = answer["rows"][1]
    assert (answer["count"], ben["name"], ben["line"]) == (4, "Ben Okafor", 6)
    changes = json.dumps({ben["index"]: {"reason": "Mine"}})
    corrected = content_of(send(server, "/corrections", content_of(answer), changes=changes))
    sheet = openpyxl.load_workbook(io.BytesIO(corrected)).active
    cells = [sheet[name].value for name in ("A2", "C2", "A6", "E6")]
    assert cells == ["Model answer", None, "Ben Okafor", "Mine"]


def test_the_limit_on_an_upload_counts_a_quizs_answers(server):
    content = "Answer 1,Key 1,Answer 2,Key 2\n" + "x,x,y,y\n" * 10_001
    response = server.client.post("/check/file", files={"file": ("quiz.csv", content)})
    assert "more than 20,000 answers" in response.json()["error"]
