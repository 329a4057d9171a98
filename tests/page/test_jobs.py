"""The views Documents, Answers and Duplicates."""

import csv
import io
import re
from pathlib import Path

from acting import choose_file, error_of, menu, open_view, pick, press, save, settle, unfold
from playwright.sync_api import expect

DOCUMENTS = Path(__file__).parent.parent / "cases" / "documents"
COMPARE, CHECK, FIND = "Compare the documents", "Check the answers", "Find duplicates"


def saved_rows(result):
    content = save(result, "Download the sheet")[1]
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_changes_of_meaning_come_first_and_rewordings_are_folded(page):
    result = press(open_view(page, "Documents"), "Two versions of a policy")
    expect(result.locator("h4 .verdict")).to_have_text(["Added", "Changed", "Changed"])
    expect(result.locator("ins")).to_have_text(["14", "may"])
    unfold(result, "Rewordings and moves (1)")
    expect(result.locator("ins").last).to_have_text("assistance")
    name, report = save(result, "Download the report")
    assert (name, b"<del>30</del>" in report) == ("returns-2031-changes.html", True)


def test_documents_of_two_formats_and_a_locked_one(page):
    view = open_view(page, "Documents")
    choose_file(view, "v1.docx", (DOCUMENTS / "policy.docx").read_bytes())
    press(view, COMPARE)
    expect(error_of(view)).to_contain_text("Choose the new version")
    choose_file(view, "v2.pdf", (DOCUMENTS / "policy.pdf").read_bytes(), at=1)
    expect(press(view, COMPARE)).to_contain_text("No change")
    choose_file(view, "v3.pdf", (DOCUMENTS / "locked.pdf").read_bytes(), at=1)
    expect(view.get_by_text("out of date")).to_be_visible()
    press(view, COMPARE)
    expect(error_of(view)).to_contain_text("password")


def test_pasted_documents_keep_their_emoji_whole_and_survive_an_example(page):
    view = open_view(page, "Documents")
    for fold in view.get_by_text("Or paste it").all():
        fold.click()
    view.get_by_label("Text of the old").fill("The ticket admits 👨‍👩‍👧 for 5 days.")
    view.get_by_label("Text of the new").fill("The ticket admits 👨‍👩‍👦 for 9 days.")
    press(view, "Two versions of a policy")
    press(view, "Bring back what I had")
    expect(press(view, COMPARE).locator("ins")).to_have_text(["👨‍👩‍👦", "9"])


def test_dropped_files_find_their_place(page):
    def drop(*names):
        transfer = page.evaluate_handle(
            """(names) => {
                const transfer = new DataTransfer();
                for (const name of names) transfer.items.add(new File(["Pay now."], name));
                return transfer;
            }""",
            list(names),
        )
        page.dispatch_event("h1", "drop", {"dataTransfer": transfer})

    drop("v1.md", "v2.md")
    expect(page.locator("#documents-view .chosen-file bdi")).to_have_text(["v1.md", "v2.md"])
    view = open_view(page, "Answers")
    drop("one.csv", "two.csv")
    expect(view.get_by_text("one file at a time")).to_be_visible()
    drop("one.csv")
    expect(view.locator(".chosen-file bdi")).to_have_text("one.csv")


def test_answers_pass_or_fail_with_a_reason(page):
    view = open_view(page, "Answers")
    result = press(view, "A help desk's answers")
    expect(result).to_contain_text("3 of 5 answers passed")
    press(result, "Failed (2)")
    expect(result.locator(".entries .verdict")).to_have_text(["Failed", "Failed"])
    expect(result.locator(".reason").first).to_contain_text("30 days")
    assert [row["passed"] for row in saved_rows(result)][:2] == ["true", "false"]
    pick(view, "Questions", "None")
    expect(menu(view, "Questions")).to_have_value("")
    expect(press(view, CHECK)).not_to_contain_text("Question")


def test_answers_that_are_not_sure_are_marked_and_a_minimum_fails_them(page):
    view = open_view(page, "Answers")
    rows = "14 days,Two weeks.\nIt is a big house.,The house is fairly roomy.\n"
    choose_file(view, "x.csv", f"reference,answer\n{rows}")
    result = press(view, CHECK)
    expect(result).to_contain_text("2 of 2 answers passed. 1 result is not sure.")
    expect(result.locator(".not-sure")).to_have_count(1)
    press(result, "Not sure (1)")
    expect(result.locator(".entry-head")).to_have_text([re.compile("Passed Not sure")])
    expect(result.locator("h3")).to_have_text(["Line 3"])
    unfold(view, "Options")
    expect(menu(view, "Profile")).to_have_value("")
    view.get_by_label("Minimum probability").fill("99")
    expect(press(view, CHECK)).to_contain_text("1 of 2 answers passed")
    assert [(row["passed"], row["sure"]) for row in saved_rows(result)][1] == ("false", "false")


def test_a_class_is_marked_against_one_typed_model_answer_or_key_points(page):
    view = open_view(page, "Answers")
    choose_file(view, "8b.csv", "Pupil,Answer\nAsha,It takes two weeks.\nBen,It takes a year.\n")
    expect(view.locator(".sheet .error")).to_contain_text("No column of model answers")
    expect(menu(view, "Answers")).to_have_value("Answer")
    view.get_by_label("Model answer for every row").fill("It takes 14 days.")
    result = press(view, CHECK)
    expect(view.locator(".sheet .error")).to_be_empty()
    expect(result.locator("h3")).to_have_text(["Asha", "Ben"])
    expect(result.locator(".entry-head")).to_contain_text(["Passed Line 2", "Failed Line 3"])
    rows = saved_rows(press(view, "A class, with key points"))
    assert [row["mark"] for row in rows] == ["1.0", "0.5", "0.0"]
    press(view, "Bring back what I had")
    expect(view.get_by_label("Model answer for every row")).to_have_value("It takes 14 days.")
    expect(view.locator(".chosen-file bdi")).to_have_text("8b.csv")


def test_several_columns_of_model_answers_can_be_chosen(page):
    view = open_view(page, "Answers")
    choose_file(view, "x.csv", "answer,reference,or else\nLeeds,York,Leeds\n")
    expect(press(view, CHECK)).to_contain_text("0 of 1")
    pick(view, "More model answers", "or else")
    expect(press(view, CHECK)).to_contain_text("1 of 1")


def test_duplicates_are_grouped_and_no_row_is_lost(page):
    result = press(open_view(page, "Duplicates"), "Support tickets")
    expect(result).to_contain_text("3 duplicates in 3 groups, among 10 rows")
    rows = saved_rows(result)
    assert [row["Ticket"] for row in rows if row["keep"] == "false"] == ["103", "106", "107"]
    assert len(rows) == 10
    assert b"how long does a refund take" in save(result, "Download the report")[1]


def test_a_possible_duplicate_is_shown_and_kept_until_the_minimum_takes_it(page):
    view = open_view(page, "Duplicates")
    result = press(view, "Support tickets")
    expect(result).to_contain_text("1 possible duplicate is kept.")
    possible = result.get_by_role("region", name="Possible duplicates")
    expect(possible.locator(".not-sure")).to_have_text("Not sure")
    expect(possible.locator(".text")).to_contain_text(["my order? line 3", "package is? line 11"])
    last = saved_rows(result)[-1]
    assert (last["keep"], last["possible_duplicate_of"]) == ("true", "Where is my order?")
    unfold(view, "Options")
    view.get_by_label("Minimum probability").fill("500")
    press(view, FIND)
    expect(view.get_by_text("Give a percentage from 0 to 100")).to_be_visible()
    view.get_by_label("Minimum probability").fill("50")
    expect(press(view, "Update it")).to_contain_text("4 duplicates in 4 groups")
    expect(result).to_contain_text("Minimum probability: 50%.")
    expect(possible).to_have_count(0)


def test_a_pasted_list_is_looked_up_in_another(page):
    view = open_view(page, "Duplicates")
    unfold(view, "Or paste it")
    view.get_by_label("One text on each line").fill(
        "how can i cancel my subscription\nWhere is my order?"
    )
    unfold(view, "Look them up in another list")
    choose_file(view, "faq.csv", "id,question\n1,How do I cancel my subscription?\n", at=1)
    expect(press(view, FIND)).to_contain_text("faq.csv already has 1 of 2 rows")
    press(view, "Remove faq.csv")
    press(view, "Update it")
    expect(settle(view)).to_contain_text("No duplicates among 2 rows")
