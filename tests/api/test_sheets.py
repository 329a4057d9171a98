"""The routes that take a sheet and send files back."""

import base64
import csv
import io
import json
import os
from pathlib import Path

import openpyxl
import pytest
from documented import as_documented
from server import wait_until
from typer.testing import CliRunner

from samesense.cli.commands import app

CASES = Path(__file__).parent.parent / "cases"
LINES = {"Accept": "application/x-ndjson"}
PAIRS = (
    "id,a,b\n1,Refunds take 5 days.,A refund takes 15 days.\n"
    "2,=1+1,It opens at 3 pm.\n3,one,two,three\n4,It opens at 3 pm.,It opens at 15:00.\n"
)
ANSWERS = (
    "question,reference,answer,points\nHow long is the trial?,14 days,Two weeks.,\n"
    "How long is the trial?,14 days,30 days.,\nWhy?,,It rained.,\n"
)
ORDER, LOOSE = "Where is my order?", "Can you tell me where my package is?"
TEXTS = f"text\n{ORDER}\nHow do I cancel my subscription?\nwhere is my order\n{LOOSE}\n"
LABELLED = (
    "a,b,label\nShe bought a bike.,She bought a bicycle.,yes\nIt took 5 days.,It took 9 days.,no\n"
    "Tea is ready.,The tea is ready.,yes\nSnow fell.,The printer is jammed.,no\n"
    "We ate.,We dined.,\n"
)
ROUTES = ("/preview", "/similarity/file", "/check/file", "/duplicates/file", "/fit")


def send(server, route, content, name="mine.csv", files=None, headers=None, **fields):
    files = {"file": (name, content), **(files or {})}
    return server.client.post(route, files=files, data=fields, headers=headers)


def answer_of(server, route, *arguments, **options):
    response = send(server, route, *arguments, **options)
    assert response.status_code == 200, response.text
    return as_documented(server, response)


def content_of(download):
    return base64.b64decode(download["base64"])


def rows_of(download):
    return list(csv.DictReader(io.StringIO(content_of(download).decode("utf-8-sig"))))


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, text in sheets.items():
        sheet = book.create_sheet(title)
        for row in csv.reader(io.StringIO(text)):
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def many_pairs(count):
    rows = (f"Crate {n} holds ripe pears.,Box {n} has some pears in it." for n in range(count))
    return "\n".join(["a,b", *rows])


@pytest.mark.parametrize(
    ("route", "command", "content"),
    [
        ("/similarity/file", "score", PAIRS),
        ("/check/file", "check", ANSWERS),
        ("/duplicates/file", "dedupe", TEXTS),
    ],
    ids=["score", "check", "dedupe"],
)
def test_a_route_writes_what_its_command_writes(
    server, engine, tmp_path, monkeypatch, route, command, content
):
    monkeypatch.setattr("samesense.cli.running.load_engine", lambda: engine)
    (path := tmp_path / "mine.csv").write_text(content)
    run = CliRunner().invoke(app, [command, str(path), "--format", "excel-csv"])
    assert content_of(answer_of(server, route, content)["files"][0]) == run.stdout_bytes


def test_a_bad_row_keeps_its_place_and_is_shown_with_its_error(server):
    answer = answer_of(server, "/similarity/file", PAIRS)
    assert (answer["count"], answer["outcomes"]["error"]) == (4, 1)
    assert answer["columns"] == {"a": "a", "b": "b"}
    assert answer["rows"][2]["error"].startswith("line 4: the row has 4 cells")
    assert answer["rows"][3]["outcome"] == "equivalent"


@pytest.mark.parametrize(
    ("name", "content", "written"),
    [
        ("C:\\mine\\wrong.csv", workbook(Pairs=many_pairs(2)), "wrong-scored.xlsx"),
        ("x.tsv", many_pairs(2).replace(",", "\t"), "x-scored.tsv"),
        ("x.json", '[{"a": "Hello.", "b": "Hi."}]', "x-scored.jsonl"),
        ("../..", many_pairs(2), "samesense-scored.csv"),
    ],
    ids=["xlsx", "tsv", "json", "no name"],
)
def test_a_sheet_comes_back_in_its_own_format(server, name, content, written):
    [download] = answer_of(server, "/similarity/file", content, name)["files"]
    assert download["name"] == written
    assert content_of(download).startswith(b"PK") == written.endswith("xlsx")


def test_a_preview_names_the_columns_that_the_job_then_uses(server):
    content = (CASES / "files" / "teacher-headers.xlsx").read_bytes()
    seen = answer_of(server, "/preview", content, labelled=True)
    used = answer_of(server, "/evaluate/file", content, method="overlap")
    assert {role: name for role, [name] in seen["chosen"].items()} == used["columns"]
    assert (seen["problem"], len(seen["rows"])) == (None, 5)


def test_a_preview_shows_the_rows_even_if_the_columns_are_unclear(server):
    content = "note,note,other\nIt rains today.,It is raining.,We met there.\n"
    seen = answer_of(server, "/preview", content)
    assert "not clear" in seen["problem"]
    assert [column["value"] for column in seen["columns"]] == ["1", "2", "other"]
    assert seen["rows"] == [["It rains today.", "It is raining.", "We met there."]]
    seen = answer_of(server, "/preview", content, a_column="2", b_column="other", labelled=True)
    assert (seen["problem"], seen["chosen"]) == (None, {"a": ["2"], "b": ["other"]})


def test_a_preview_lists_a_workbooks_sheets(server):
    content = workbook(May=many_pairs(1), June=many_pairs(3))
    seen = answer_of(server, "/preview", content)
    assert (seen["sheets"], seen["sheet"]) == (["May", "June"], None)
    seen = answer_of(server, "/preview", content, sheet="June")
    assert (seen["sheet"], seen["count"], seen["problem"]) == ("June", 3, None)


def test_a_column_can_be_left_out_on_purpose(server):
    named = {"answer_column": "answer", "reference_column": ["reference"], "guess_columns": False}
    used = answer_of(server, "/check/file", ANSWERS, **named)["columns"]
    assert used == {"answer": "answer", "reference": "reference"}


def test_duplicates_are_looked_up_in_another_list(server):
    against = {"against": ("faq.txt", "How do I cancel my subscription?\n")}
    own = "text\nWhere is my order?\ncancel subscription\n"
    answer = answer_of(server, "/duplicates/file", own, files=against, min_probability=0.5)
    found = [row["duplicate_of"] for row in rows_of(answer["files"][0])]
    assert found == ["", "How do I cancel my subscription?"]


def test_possible_duplicates_are_shown_with_both_rows_until_the_minimum_takes_them(server):
    content = f"{TEXTS}Où est donc la gare de cette ville?\n"
    answer = answer_of(server, "/duplicates/file", content)
    [possible] = answer["possible"]
    assert (answer["duplicate_count"], answer["possible_count"]) == (1, 1)
    assert (possible["line"], possible["text"], possible["of"]) == (
        5,
        LOOSE,
        {"index": 0, "line": 2, "text": ORDER, "texts": [ORDER], "cells": {}},
    )
    assert answer["warnings"][0].startswith("line 6: The text does not look like English")
    answer = answer_of(server, "/duplicates/file", content, min_probability=0.5)
    assert (answer["duplicate_count"], answer["possible"]) == (2, [])


def test_rows_that_are_not_sure_are_counted_and_shown_however_late_they_come(server):
    content = (
        "reference,answer\n"
        + "Yes,Yes\n" * 1001
        + "It is a big house.,The house is fairly roomy.\n"
    )
    answer = answer_of(server, "/check/file", content)
    assert (answer["outcomes"], answer["not_sure_count"]) == ({"passed": 1002}, 1)
    assert [row["line"] for row in answer["rows"][-2:]] == [1001, 1003]
    strict = answer_of(server, "/check/file", content, min_probability=0.99)
    assert strict["outcomes"] == {"passed": 1001, "failed": 1}
    assert answer_of(server, "/similarity/file", content)["not_sure_count"] == 1
    assert answer_of(server, "/similarity/file", content, method="overlap")["not_sure_count"] == 0


def test_an_evaluation_also_scores_the_rows_without_a_label(server):
    answer = answer_of(server, "/evaluate/file", LABELLED, report=True)
    sheet, report = answer.pop("files")
    assert answer == answer_of(server, "/evaluate/file", LABELLED)
    assert (answer["count"], [bool(row["score"]) for row in rows_of(sheet)]) == (4, [True] * 5)
    assert b"evaluation of mine.csv" in content_of(report)


def test_labelled_answers_are_evaluated(server):
    content = "reference,answer,correct\n14 days,Two weeks.,yes\n14 days,30 days.,no\n"
    answer = answer_of(server, "/evaluate/file", content, task="answer", report=True)
    assert (answer["method"], answer["worst"]) == ("check", [])
    assert [row["passed"] for row in rows_of(answer["files"][0])] == ["true", "false"]


def test_a_fitted_profile_comes_back_and_can_be_uploaded(server):
    glossary = {"glossary": ("terms.csv", "a,b,same\nblorp,invoice,yes\n")}
    [profile] = answer_of(server, "/fit", LABELLED, files=glossary)["files"]
    pair = "a,b\nSend the blorp.,Send the invoice.\n"
    upload = {"profile_file": (profile["name"], content_of(profile))}
    assert answer_of(server, "/similarity/file", pair, files=upload)["rows"][0]["result"]["same"]
    assert not answer_of(server, "/similarity/file", pair)["rows"][0]["result"]["same"]
    wrong = send(server, "/similarity/file", pair, files={"profile_file": ("x.json", pair)})
    assert "not JSON" in wrong.json()["error"]


def test_a_glossary_alone_makes_a_profile(server):
    glossary = {"glossary": ("terms.csv", "a,b,same\nblorp,invoice,yes\n")}
    answer = as_documented(server, server.client.post("/fit", files=glossary))
    assert (answer["count"], answer["glossary_count"], answer["before"]) == (0, 1, None)
    assert b"blorp" in content_of(answer["files"][0])
    assert server.client.post("/fit", data={"task": "meaning"}).json()["code"] == "no_upload"


def test_fit_suggests_the_rows_to_label_even_if_all_stand_on_one_line(server):
    doubtful = {"a": "It is a big house.", "b": "The house is fairly roomy."}
    rows = [{"a": "It rains.", "b": "It rains."}, doubtful, {"a": "5 kg", "b": "7 kg"}]
    answer = answer_of(server, "/fit", json.dumps(rows), "mine.json", suggest=1)
    [sheet] = answer["files"]
    assert (answer["count"], answer["suggested_count"]) == (3, 1)
    assert sheet["name"] == "mine-to-label.jsonl"
    assert json.loads(content_of(sheet)) == doubtful | {"label": None}


def test_a_diff_comes_with_its_marks_and_its_report(server):
    files = {"old": ("v1.txt", "Pay within 5 days."), "new": ("v2.txt", "Pay within 9 days.")}
    response = server.client.post("/diff", files=files, data={"report": True})
    answer = as_documented(server, response)
    _, new = answer["changes"][0]["marked"]
    assert new == [["Pay within ", False], ["9", True], [" days.", False]]
    assert b"<ins>9</ins>" in content_of(answer["files"][0])
    del answer["summary"], answer["files"], answer["changes"][0]["marked"]
    assert as_documented(server, server.client.post("/diff", files=files)) == answer


def test_progress_comes_in_lines_before_the_answer_or_the_error(server):
    *ticks, last = map(
        json.loads, send(server, "/similarity/file", many_pairs(400), headers=LINES).iter_lines()
    )
    done = [tick["progress"]["done"] for tick in ticks if tick["progress"]["stage"] == "comparing"]
    assert done and done == sorted(done)
    assert last["count"] == 400
    *_, last = send(server, "/similarity/file", "a,b\n", headers=LINES).iter_lines()
    assert json.loads(last)["error_type"] == "validation"


@pytest.mark.parametrize("route", ROUTES)
def test_the_key_is_needed(guarded, route):
    assert send(guarded, route, LABELLED).status_code == 401


@pytest.mark.parametrize(
    "route", ["/similarity/file", "/check/file", "/duplicates/file"], ids=["score", "check", "dups"]
)
def test_too_many_rows_and_too_much_text_are_refused(server, guarded, route):
    fields = {"column": "answer"} if "duplicates" in route else {}
    response = send(server, route, "reference,answer\n" + "x,y\n" * 20_001, **fields)
    assert "more than 20,000" in response.json()["error"]
    packed = workbook(Big="reference,answer\n" + f"{'x' * 20_000},{'y' * 20_000}\n" * 30)
    key = {"Authorization": "Bearer correct-horse"}
    assert send(guarded, route, packed, headers=key, **fields).status_code == 413


def test_work_stops_when_the_client_leaves_and_no_file_stays(server):
    temporary, route = server.log_file.parent, "/similarity/file"
    files_before, logged = set(temporary.iterdir()), len(server.log())

    def scored():
        lines = server.client.get("/metrics").text.splitlines()
        return [line for line in lines if line.startswith("samesense_pairs_total")]

    def unnamed_files():
        [worker] = server.worker_ids()
        targets = (os.path.realpath(link) for link in Path(f"/proc/{worker}/fd").iterdir())
        return sum(target.endswith("(deleted)") for target in targets)

    open_before = unnamed_files()
    files = {"file": ("big", workbook(Big=many_pairs(5_000)))}
    with server.client.stream("POST", route, files=files, headers=LINES) as response:
        states = (json.loads(line)["progress"] for line in response.iter_lines())
        assert any(state["stage"] == "comparing" and state["done"] for state in states)
        assert set(temporary.iterdir()) == files_before  # the workbook so far has no name
        assert unnamed_files() > open_before
    wait_until(lambda: unnamed_files() <= open_before)
    settled = scored()
    answer_of(server, "/preview", many_pairs(5_000))  # time in which the job would go on
    assert scored() == settled
    assert [line for line in server.log()[logged:] if line["level"] != "info"] == []
