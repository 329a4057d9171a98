import io
import json
import zipfile

import openpyxl
import pytest
from documented import as_documented
from hypothesis import given
from hypothesis import strategies as st
from sharing import service_in_process

from samesense.api.admission import _has_more_values
from samesense.api.evaluate import EXAMPLE_ROWS, EXAMPLE_TABLE
from samesense.core.options import Task
from samesense.judge.profile import Profile, Promise


def evaluate(server, rows, **options):
    pairs = [{"a": a, "b": b, "gold": gold} for a, b, gold in rows]
    body = json.dumps({"pairs": pairs, **options})  # unlike httpx, lets NaN through
    return server.client.post("/evaluate", content=body)


def upload(server, name, content, **fields):
    return server.client.post("/evaluate/file", files={"file": (name, content)}, data=fields)


def workbook(rows):
    book = openpyxl.Workbook()
    for row in [("a", "b", "gold"), *rows]:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file


def figures(server, response):
    found = as_documented(server, response)
    return found["count"], found["pearson"], found["spearman"], found["signature"]


def test_json_an_upload_and_pasted_text_give_the_same_figures(server):
    expected = figures(server, evaluate(server, EXAMPLE_ROWS))
    assert expected[0] == 5
    assert expected[1] > 0.5
    assert figures(server, upload(server, "pairs.csv", EXAMPLE_TABLE.encode("utf-16"))) == expected
    assert (
        figures(server, upload(server, "pairs.xlsx", workbook(EXAMPLE_ROWS).getvalue())) == expected
    )
    assert (
        figures(server, server.client.post("/evaluate/file", data={"text": EXAMPLE_TABLE}))
        == expected
    )


def test_the_forms_fields_choose_columns_and_method_and_blank_ones_are_unset(server):
    options = {"method": "bipartite-words", "word_similarity": "wordnet"}
    content = EXAMPLE_TABLE.partition("\n")[2]
    columns = {"a_column": "1", "b_column": "2", "gold_column": "3", "header": "false"}
    response = upload(server, "x.csv", content, sheet="", precision="", **columns, **options)
    assert figures(server, response) == figures(server, evaluate(server, EXAMPLE_ROWS, **options))
    assert "word_similarity:wordnet" in response.json()["signature"]


def test_several_methods_are_graded_side_by_side(server):
    response = upload(server, "pairs.csv", EXAMPLE_TABLE, method=["overlap", "greedy"])
    both = as_documented(server, response)
    for method in ("overlap", "greedy"):
        alone = upload(server, "pairs.csv", EXAMPLE_TABLE, method=method)
        assert both["methods"][method] == alone.json()
    assert [gap["measure"] for gap in both["gaps"]] == ["pearson", "spearman"]


def test_a_file_takes_its_task_from_the_profile(server):
    content = "reference,answer,correct\n14 days,Two weeks.,yes\n14 days,30 days.,no\n"
    files = {"file": ("x.csv", content), "profile_file": ("p.json", Profile(Task.ANSWER).to_json())}
    assert server.client.post("/evaluate/file", files=files).json()["method"] == "check"
    assert upload(server, "x.csv", content).json()["method"] == "hybrid"


def test_pairs_stay_pairs_under_a_profile_for_answers(engine, tmp_path):
    promise = Promise(max_error=0.1, confidence=0.95, recall=0.5)
    Profile(Task.ANSWER, promise=promise).save(tmp_path / "marking.json")
    with service_in_process(engine, profiles=tmp_path) as service:
        found = evaluate(service, EXAMPLE_ROWS, profile="marking").json()
        assert found["method"] == "hybrid" and "only its glossary" in found["warnings"][0]
        refusal = evaluate(service, EXAMPLE_ROWS, profile="marking", task="answer").json()
        assert refusal["code"] == "task_is_for_check"


def test_equal_predictions_give_null_with_the_reason(server):
    rows = [
        (text, text, gold)
        for text, gold in [("A bell rings.", 5), ("Snow fell.", 4), ("We ate.", 3)]
    ]
    answer = evaluate(server, rows).json()
    assert (answer["pearson"], answer["spearman"]) == (None, None)
    assert any("equal" in warning or "same" in warning for warning in answer["warnings"])


def test_yes_no_gold_gives_a_threshold_and_warns_of_a_tiny_sample(server):
    rows = [
        ("Close my account", "Delete my account", 1),
        ("Close my account", "Open an account", 0),
        ("Where is my order?", "Track my parcel", 1),
        ("Where is my order?", "Cancel my order", 0),
    ]
    response = evaluate(server, rows, precision=0.9, worst=1)
    assert figures(server, response)[0] == 4
    binary = response.json()["binary"]
    assert None not in [binary[name] for name in ("precision", "recall", "threshold")]
    assert binary["for_precision"]["requested"] == 0.9
    assert len(response.json()["worst"]) <= 1
    assert any("tiny" in warning for warning in response.json()["warnings"])


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([], "at least 1"),
        ([("x", "y", 1)] * 20_001, "SAMESENSE_MAX_EVALUATE_PAIRS"),
        ([("x", "y", 1), ("x" * 20_001, "y", 2)], "pairs[1]: a text has 20,001"),
        ([("x", "y", None)], "pairs[0].gold: Give a number"),
        ([("x", "y", float("nan"))], "pairs[0]: the gold value"),
        ([("x", "y", 10**400)], "pairs[0]"),
        ([("x", "\ud800", 1)], "surrogate"),
    ],
)
def test_bad_pairs_are_refused_by_their_place(server, rows, cause):
    response = evaluate(server, rows)
    assert response.status_code == 422
    assert cause in response.json()["error"]


@pytest.mark.parametrize(
    ("request_parts", "cause"),
    [
        ({}, "file=@"),
        ({"json": {"pairs": []}}, "file=@"),
        ({"data": {"file": "pairs.csv"}}, "file=@"),
        ({"files": {"upload": ("pairs.csv", EXAMPLE_TABLE)}}, "upload is unknown"),
        ({"files": {"file": ("pairs.csv", "a,b,gold\nx,y,1\nx,z,huh\n")}}, "line 3"),
        ({"content": b"x", "headers": {"content-type": "multipart/form-data"}}, "boundary"),
    ],
)
def test_a_bad_upload_is_refused_with_the_cause(server, request_parts, cause):
    response = server.client.post("/evaluate/file", **request_parts)
    assert (response.status_code, response.json()["error_type"]) == (422, "validation")
    assert cause in response.json()["error"]


def test_a_workbook_that_unpacks_to_a_huge_size_is_refused(server):
    file = workbook(EXAMPLE_ROWS)
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", b" " * 70 * 2**20)
    response = upload(server, "bomb.xlsx", file.getvalue())
    assert response.status_code == 422
    assert "unpack" in response.json()["error"]


def test_a_small_workbook_with_more_text_than_a_body_is_refused(guarded):
    file = workbook([("x" * 20_000, "y" * 20_000, 1)] * 30)
    response = guarded.client.post(
        "/evaluate/file", files={"file": ("big.xlsx", file.getvalue())}, auth=("", "correct-horse")
    )
    assert (response.status_code, response.json()["error_type"]) == (413, "too_large")


@given(st.lists(st.text('"\\,[{a'), min_size=1))
def test_marks_inside_texts_never_count_as_json_values(texts):
    body = bytearray(json.dumps(texts).encode())
    assert not _has_more_values(body, len(texts))
    assert _has_more_values(body, len(texts) - 1)
