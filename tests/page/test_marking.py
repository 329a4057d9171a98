"""The view Answers: a class's marks, and their correction."""

import base64
import csv
import io
import json
from pathlib import Path

import openpyxl
import pytest
from acting import CUT_OFF, choose_file, menu, open_view, pick, press, save, settle
from playwright.sync_api import expect

FILES = Path(__file__).parents[1] / "cases" / "files"
CHECK, SHEET, LABELS = "Check the answers", "Download the sheet", "Download your corrections"
CLASS, HELP_DESK = "A class, with key points", "A help desk's answers"
DOUBTFUL = "It is a big house.,The house is fairly roomy."


def checked(page, name, content=None):
    view = open_view(page, "Answers")
    choose_file(view, name, content or (FILES / name).read_bytes())
    return view, press(view, CHECK)


def entry(result, name):
    return result.locator(".entries > li").filter(has=result.page.get_by_role("heading", name=name))


def saved_rows(result):
    return list(csv.DictReader(io.StringIO(save(result, SHEET)[1].decode("utf-8-sig"))))


def json_lines(content):
    return [json.loads(line) for line in content.splitlines()]


@pytest.mark.parametrize("device", ["page", "phone"])
def test_a_question_of_a_quiz_is_corrected_and_the_marks_follow(request, device):
    page = request.getfixturevalue(device)
    view, result = checked(page, "quiz.csv")
    expect(view.get_by_text("A quiz of 2 questions")).to_be_visible()
    expect(result).to_contain_text("Average mark: 1 of 2 (50%)")
    pupil = entry(result, "Bb Two")
    expect(pupil.locator(".mark")).to_have_text("1 of 2")
    pupil.get_by_text("Question 2").click()
    press(pupil.get_by_role("group", name="Bb Two, question 2").last, "Pass")
    expect(pupil.locator(".mark")).to_have_text("2 of 2")
    expect(result).to_contain_text("4 of 6 answers passed")
    expect(result.get_by_role("row", name="Question 2")).to_contain_text("2 of 3")
    assert page.evaluate(CUT_OFF) == []
    rows = saved_rows(result)
    assert [row["questions_passed"] for row in rows] == ["2", "2", "0"]
    changed = [rows[1][name] for name in ("passed_2", "sure_2", "probability_2", "reason_2")]
    assert changed == ["true", "true", "", "Marked as passed by a person."]
    assert (float(rows[1]["mark"]), rows[1]["Response 2"]) == (1, "the liver")


def test_one_question_of_a_quiz_can_be_marked_alone(page):
    view, _ = checked(page, "quiz.csv")
    expect(menu(view, "Answers")).to_be_hidden()
    press(view, "Mark only one question")
    expect(menu(view, "Model answers")).to_have_value("Right answer 1")
    expect(press(view, CHECK)).to_contain_text("2 of 3 answers passed")


def test_key_points_are_corrected_with_the_keyboard(page):
    _, result = checked(page, "mark-scheme-tab.xlsx")
    ben = entry(result, "Ben Okafor")
    expect(ben.locator(".mark")).to_have_text("1 of 3")
    ben.get_by_role("checkbox").nth(1).focus()
    page.keyboard.press("Space")
    expect(ben.locator(".mark")).to_have_text("2 of 3")
    header, *rows = openpyxl.load_workbook(io.BytesIO(save(result, SHEET)[1])).active.values
    row = dict(zip(header, rows[1], strict=True))
    assert (row["Mark"], row["samesense_mark"], row["passed"]) == (None, 0.6667, False)
    assert row["missing_points"] == "Glucose and oxygen are produced."

    ben.get_by_role("checkbox").nth(1).focus()
    for key in ("Tab", "Space"):
        page.keyboard.press(key)
    expect(ben.locator(".verdict")).to_have_text("Passed")
    for key in ("Tab", "Tab", "Tab", "Enter"):  # Pass, Fail, Undo
        page.keyboard.press(key)
    expect(ben.locator(".mark")).to_have_text("1 of 3")
    expect(ben.get_by_role("button", name="Fail")).to_be_focused()
    expect(result.get_by_role("button", name=LABELS)).to_be_hidden()


def test_numbered_key_points_survive_the_choice_of_another_column(page):
    view, _ = checked(page, "numbered-points.xlsx")
    expect(menu(view, "More key points")).to_have_value("Key point 2")
    pick(view, "Model answers", "None")
    expect(entry(press(view, CHECK), "Ben Okafor").locator(".mark")).to_have_text("1 of 3")


def test_a_whole_year_is_listed_with_the_doubtful_rows_first(page):
    rows = "".join(f"<b>P{number},Yes,Yes\n" for number in range(299))
    _, result = checked(page, "year.csv", f"Name,Model answer,Answer\n{rows}Last,{DOUBTFUL}\n")
    expect(result.locator("h3").first).to_have_text("Last")
    expect(entry(result, "<b>P0").locator(".reason")).to_contain_text("agrees with the model")
    press(entry(result, "Last"), "Pass")
    expect(result.locator("h2")).to_have_text("300 of 300 answers passed.")
    while (more := result.get_by_role("button", name="Show more")).is_visible():
        more.click()
    press(entry(result, "<b>P298"), "Fail")
    *_, failed, confirmed = saved_rows(result)
    assert (failed["passed"], confirmed["passed"], confirmed["sure"]) == ("false", "true", "true")
    assert "agrees" in confirmed["reason"] and confirmed["probability"]


def test_json_lines_keep_their_lists(page):
    row = {"answer": "Water boils.", "points": ["Water boils.", "Ice melts.", "Snow falls."]}
    _, result = checked(page, "class.jsonl", json.dumps(row))
    result.get_by_role("checkbox", name="Ice melts.").check()
    [saved] = json_lines(save(result, SHEET)[1])
    assert (saved["missing_points"], saved["points"]) == (["Snow falls."], row["points"])
    labels = json_lines(save(result, LABELS)[1])
    assert [(*label["references"], label["correct"]) for label in labels] == list(
        zip(row["points"], [True, True, False], strict=True)
    )


def test_fit_reads_the_corrections(page, server):
    rows = "".join(f"How old is tree {n}?,It is {n} years old.,About {n}.\n" for n in range(2, 10))
    _, result = checked(page, "trees.csv", f"Question,Model answer,Answer\n{rows}")
    for at, group in enumerate(result.get_by_role("group", name="Your mark").all()):
        press(group, "Pass" if at % 2 else "Fail")
    name, labels = save(result, LABELS)
    assert [label["correct"] for label in json_lines(labels)] == [False, True] * 4
    for route in ("/evaluate/file", "/fit"):
        response = server.client.post(
            route, files={"file": (name, labels)}, data={"task": "answer"}
        )
        assert response.status_code == 200, response.text
    assert json.loads(base64.b64decode(response.json()["files"][0]["base64"]))["task"] == "answer"


def test_corrections_are_not_lost_without_a_question(page):
    questions = []
    page.on("dialog", lambda dialog: (questions.append(dialog.type), dialog.dismiss()))
    view = open_view(page, "Answers")
    result = press(view, CLASS)
    press(entry(result, "Chloe"), "Pass")
    press(view, CHECK)
    press(view, HELP_DESK)
    view.get_by_label("The question").fill("Why?")
    press(view, "Update it")
    with page.expect_event("dialog"):
        page.evaluate("setTimeout(() => location.reload())")
    assert questions == ["confirm"] * 3 + ["beforeunload"]
    expect(view.locator(".chosen-file bdi")).to_have_text("class-8b.csv")
    assert saved_rows(result)[2]["missing_points"] == ""
    expect(press(view, HELP_DESK)).to_contain_text("3 of 5 answers passed")
    assert len(questions) == 4


@pytest.mark.parametrize("example", [CLASS, "A chatbot, with sources"])
def test_an_examples_texts_go_with_its_sheet_and_typed_ones_stay(page, example):
    view = open_view(page, "Answers")
    press(view, example)
    view.get_by_label("Model answer for every row").fill("14 days")
    choose_file(view, "mine.csv", "Pupil,Answer\nAna,Two weeks.\n")
    for name in ("question", "points", "sources"):
        expect(view.locator(f"#{name}")).to_have_value("")
    expect(press(view, CHECK)).to_contain_text("1 of 1 answer passed")


def test_an_examples_texts_also_go_when_rows_are_pasted(page):
    view = open_view(page, "Answers")
    press(view, CLASS)
    view.get_by_text("Or paste it").click()
    view.get_by_label("Rows copied").fill("reference\tanswer\n14 days\tTwo weeks.")
    settle(view)
    expect(press(view, CHECK)).to_contain_text("1 of 1 answer passed")
