import io
import json
import re
from pathlib import Path

import openpyxl
import pytest
from acting import CUT_OFF, choose_file, error_of, menu, open_view, pick, press, save, unfold
from playwright.sync_api import expect

FILES = Path(__file__).parent.parent / "cases" / "files"
PAIRS = [
    ("The bus was late.", "The bus was late today."),
    ("She bought a bike.", "She bought a bicycle."),
    ("Tea is ready.", "The tea is ready."),
    ("🎉 <x>Refunds</x> take 5 days.", "🎉 <x>Refunds</x> take 15 days."),
    ("Snow fell all night.", "The printer is jammed."),
    ("We ate soup.", "A heron stands in the river."),
]
GRADES = [4, 5, 5, 2, 0, 0]
YES_NO = ["yes", "yes", "yes", "no", "no", "no"]
VERDICTS = ["b_says_more", "equivalent", "equivalent", "conflict", "unrelated", "unrelated"]
SCORE, EVALUATE = "Score the sheet", "Score and evaluate"


@pytest.fixture
def view(page):
    return open_view(page, "Evaluate and fit")


def table(labels, header="a,b,label"):
    rows = (f"{a},{b},{label}" for (a, b), label in zip(PAIRS, labels, strict=True))
    return "\n".join([header, *rows])


def evaluate(view, content, name="pairs.csv"):
    choose_file(view, name, content)
    return press(view, EVALUATE)


def answer_for(server, content):
    return server.client.post("/evaluate/file", files={"file": ("pairs.csv", content)}).json()


def test_yes_no_labels_show_how_often_it_was_sure_and_then_right(view):
    rows = [
        "a,b,label",
        "It rains.,It rains.,yes",
        "It is 5 kg.,It is 7 kg.,no",
        "It is 5 kg.,It is 9 kg.,yes",
        "It is a big house.,The house is fairly roomy.,no",
    ]
    expect(evaluate(view, "\n".join(rows))).to_contain_text(
        "It was sure of 3 of 4 (75%), and right on 2 of those: "
        "0 wrongly passed, and 1 wrongly failed."
    )


def test_two_columns_without_labels_come_back_scored(view):
    choose_file(view, "mine.csv", (FILES / "no-labels.csv").read_bytes())
    expect(menu(view, "Labels")).to_have_value("")
    expect(view.get_by_role("table", name="First rows").locator("tbody tr")).to_have_count(5)
    result = press(view, SCORE)
    expect(result).to_contain_text("40 pairs scored")
    expect(result.locator(".entries > li")).to_have_count(25)
    press(result, "Show more (15 left)")
    expect(result.locator(".entries > li")).to_have_count(40)
    name, content = save(result, "Download the sheet")
    assert (name, len(content.splitlines())) == ("mine-scored.csv", 41)


def test_two_columns_without_a_header_have_a_way_on(view):
    unfold(view, "Or paste it")
    view.get_by_label("Rows copied from").fill("\n".join(map("\t".join, PAIRS)))
    expect(view.locator(".sheet .error")).to_contain_text("untick “The first row names")
    view.get_by_label("The first row names the columns").uncheck()
    expect(press(view, SCORE)).to_contain_text("6 pairs scored")


def test_a_workbook_comes_back_as_a_workbook_with_or_without_its_labels(view):
    def scored_header(download):
        name, content = save(view, download)
        assert name == "class-scored.xlsx"
        rows = openpyxl.load_workbook(io.BytesIO(content)).active.values
        return next(row for row in rows if all(row))  # a title stands above it

    evaluate(view, (FILES / "teacher-headers.xlsx").read_bytes(), "class.xlsx")
    header = scored_header("Download the scored sheet")
    assert "verdict" in header
    pick(view, "Labels", "None")
    expect(view.get_by_text("out of date")).to_be_visible()
    press(view, SCORE)
    assert scored_header("Download the sheet") == header


def test_marks_give_figures_a_scatter_and_the_worst_pairs(view, server):
    answer = answer_for(server, table(GRADES))
    result = evaluate(view, table(GRADES), "<i>pairs.csv")
    expect(result).to_contain_text("Text A: “a” · Text B: “b” · Labels: “label”")
    pearson = result.get_by_role("row", name="Pearson").locator("td").inner_text().split()[0]
    assert float(pearson) == pytest.approx(answer["pearson"], abs=0.0006)
    points = result.get_by_role("img", name="Score against your label").locator(".point").all()
    for attribute, axis, direction in (("cx", 0, 1), ("cy", 1, -1)):
        places = [direction * float(point.get_attribute(attribute)) for point in points]
        values = [point[axis] for point in answer["plot"]["points"]]
        assert sorted(range(6), key=places.__getitem__) == sorted(range(6), key=values.__getitem__)
    shown = result.locator(".entries [data-side=A] p")
    assert shown.all_text_contents() == [pair["a"] for pair in answer["worst"]]
    expect(shown.filter(has_text="Refunds").locator("strong")).to_have_text("5 days")
    expect(view.locator("i, x")).to_have_count(0)


def test_yes_and_no_give_a_threshold_and_its_curve(view, server):
    threshold = answer_for(server, table(YES_NO))["binary"]["threshold"]
    choose_file(view, "pairs.csv", table(YES_NO).encode("utf-16"))
    unfold(view, "Options")
    view.get_by_label("Precision wanted").fill("90")
    result = press(view, EVALUATE)
    expect(result.get_by_role("table", name="Rules")).to_contain_text(f"at least {threshold}")
    expect(result.locator(".advice")).to_contain_text("For a precision of 90%")
    expect(result.get_by_role("img", name="Precision against recall")).to_be_visible()


@pytest.mark.parametrize("button", [EVALUATE, "Evaluate with all methods", "Fit a profile"])
def test_an_invalid_value_in_a_closed_fold_is_shown_at_its_field(view, button):
    choose_file(view, "pairs.csv", table(YES_NO))
    unfold(view, "Options")
    view.get_by_label("Precision wanted").fill("150")
    view.get_by_text("Options", exact=True).click()
    expect(press(view, button)).to_have_count(0)
    expect(view.get_by_text("Give a percentage from 1 to 100")).to_be_in_viewport()
    expect(view.get_by_label("Precision wanted")).to_be_focused()


@pytest.mark.parametrize("labels", [YES_NO, VERDICTS], ids=["yes/no", "verdicts"])
def test_every_figure_can_be_read_on_a_phone_and_in_the_report(phone, browser, labels):
    result = evaluate(open_view(phone, "Evaluate and fit"), table(labels))
    assert phone.evaluate(CUT_OFF) == []
    with browser.new_context(viewport=phone.viewport_size) as context:
        report = context.new_page()
        report.set_content(save(result, "Download the report")[1].decode())
        edges = "cells => cells.map((it) => it.getBoundingClientRect().right)"
        expect(report.locator("td[data-label=F1]").first).to_be_visible()
        assert max(report.locator("td").evaluate_all(edges)) <= 390


def test_verdicts_give_a_confusion_table(view):
    verdicts = evaluate(view, table(VERDICTS)).get_by_role("table", name="Verdicts")
    row = verdicts.locator("tbody tr", has_text="Conflict")
    expect(row.locator("td")).to_have_text(["0", "0", "0", "1", "0", "0"])


@pytest.mark.parametrize("labels", [[3] * 6, ["no"] * 6], ids=["one grade", "no yes"])
def test_undefined_figures_are_explained(view, labels):
    result = evaluate(view, table(labels))
    expect(result.locator(".warning").first).to_be_visible()
    assert not re.findall("NaN|null|Infinity|gold", result.inner_html())


@pytest.mark.parametrize("labels", [GRADES, YES_NO], ids=["graded", "yes/no"])
def test_a_file_is_evaluated_with_all_methods(view, server, labels):
    choose_file(view, "pairs.csv", table(labels))
    press(view, "Evaluate with all methods")
    rows = view.get_by_role("table", name="Methods evaluated").locator("tbody tr")
    expect(rows).to_have_count(len(server.client.get("/info").json()["methods"]))
    if labels is YES_NO:  # none is at an advantage by being the only one that is tuned
        expect(rows.filter(has_text="The score is at least")).to_have_count(rows.count())
    expect(press(view, "Shared words")).to_contain_text("Method: Shared words")


def test_unclear_columns_are_chosen_in_menus(view):
    content = table([f"{grade},7,Seen by the tutor" for grade in GRADES], "up,down,mine,yours,note")
    choose_file(view, "pairs.csv", content)
    problem = view.locator(".sheet .error")
    expect(problem).to_contain_text("Choose them under “Text A” and “Text B”")
    for label, column in (("Text A", "up"), ("Text B", "down"), ("Labels", "mine")):
        pick(view, label, column)
    expect(problem).to_be_empty()
    pick(view, "Text A", "down")
    expect(press(view, EVALUATE)).to_contain_text("Text A: “down” · Text B: “up” · Labels: “mine”")


def test_the_page_asks_which_column_holds_the_labels(view):
    choose_file(view, "marks.xlsx", (FILES / "grade-and-mark.xlsx").read_bytes())
    expect(view.locator(".sheet .error")).to_contain_text("Choose one under “Labels”")
    menu(view, "Labels").focus()
    view.page.keyboard.press("End")
    expect(press(view, EVALUATE)).to_contain_text("evaluated")


def test_a_workbooks_sheet_and_a_files_character_set_can_be_chosen(view):
    book = openpyxl.Workbook()
    for count, sheet in enumerate([book.active, book.create_sheet("June")], 1):
        for row in [("a", "b"), *PAIRS[:count]]:
            sheet.append(row)
    book.save(file := io.BytesIO())
    choose_file(view, "months.xlsx", file.getvalue())
    expect(view.locator(".sheet .error")).to_contain_text("Choose one under “Sheet”")
    pick(view, "Sheet", "June")
    expect(press(view, SCORE)).to_contain_text("2 pairs scored")
    choose_file(view, "trips.csv", "a,b\nWe went to Łódź.,We saw Łódź.\n".encode("cp1250"))
    pick(view, "Character set", "Central European (Windows)")
    expect(press(view, SCORE)).to_contain_text("We saw Łódź.")


def test_a_bad_row_is_named_and_can_be_skipped(view):
    evaluate(view, table([4, 5, "gold", 2, 0, 0]))
    expect(error_of(view)).to_contain_text("Line 4: the label 'gold' is not understood")
    expect(error_of(view)).to_contain_text("tick “Leave out rows that cannot be read”")
    view.get_by_label("Leave out rows").check()
    expect(press(view, EVALUATE)).to_contain_text("5 pairs")


def test_labelled_answers_are_evaluated(view):
    choose_file(
        view, "x.csv", "reference,answer,correct\n14 days,Two weeks.,y\n14 days,9 days.,y\n"
    )
    pick(view, "What to ask of each row", "Is the answer right?")
    expect(menu(view, "Model answers")).to_have_value("reference")
    expect(press(view, EVALUATE)).to_contain_text("agrees with you on 1 of 2 answers")


def test_a_fitted_profile_is_downloaded_and_used_at_once_or_from_its_file(view):
    choose_file(view, "shop.csv", table(YES_NO))
    unfold(view, "Options for fitting")
    view.get_by_label("Largest share of wrong passes").fill("5")
    choose_file(view, "terms.csv", "blorp,invoice,yes\n", at=1)
    expect(press(view, "Fit a profile")).to_have_count(0)
    expect(error_of(view)).to_contain_text("cannot be promised, so no profile was made")
    view.get_by_label("Largest share of wrong passes").fill("")
    press(view, "Fit a profile")
    name, content = save(view, "Download the profile")
    assert json.loads(content)["glossary"] == [{"a": "blorp", "b": "invoice", "same": True}]

    choose_file(view, "new.csv", "a,b\nSend the blorp.,Send the invoice.\n")
    expect(press(view, SCORE).locator(".verdict")).not_to_have_text("Equivalent")
    unfold(view, "Options")
    pick(view, "Profile", f"{name}, for “Do they mean the same?”")
    expect(press(view, SCORE).locator(".verdict")).to_have_text("Equivalent")
    pick(view, "Profile", "From a file…")
    file = {"name": "kept.json", "mimeType": "application/json", "buffer": content}
    view.get_by_label("Profile file").set_input_files(file)
    expect(press(view, SCORE)).to_contain_text("Profile: kept.json")


def test_a_fitted_profile_stays_at_hand_after_a_reload_and_in_compare(page, view):
    choose_file(view, "shop.csv", table(YES_NO))
    unfold(view, "Options for fitting")
    choose_file(view, "terms.csv", "blorp,invoice,yes\n", at=1)
    pick(view, "What to ask of each row", "Are they duplicates?")
    name, content = save(press(view, "Fit a profile"), "Download the profile")
    page.reload()
    kept, label = page.get_by_role("region", name="Your profiles"), "for “Are they duplicates?”"
    expect(kept).to_contain_text(f"{name}, {label}")
    assert save(kept, "Download") == (name, content)

    compare = open_view(page, "Compare")
    compare.get_by_label("Text A").fill("Send the blorp.")
    compare.get_by_label("Text B").fill("Send the invoice.")
    unfold(compare, "Options")
    pick(compare, "Profile", f"{name}, {label}")
    result = press(compare, "Compare")
    expect(result).to_contain_text("call them duplicates: over 99%")
    kept.get_by_role("button", name="Forget it").click()
    expect(compare.get_by_text("out of date")).to_be_visible()
    assert page.evaluate("sessionStorage.length") == 0


def test_the_mistakes_shown_and_downloaded_are_the_recommended_rules(view):
    on_one_topic = [f"It takes {n} days.,It takes {n + 9} days.,yes" for n in range(2, 22)]
    unrelated = [f"Snow fell on {n} farms.,The printer is jammed.,no" for n in range(20)]
    mislabelled = "Rain is likely today.,He plays the violin.,yes"
    result = evaluate(view, "\n".join(["a,b,label", *on_one_topic, *unrelated, mislabelled]))
    expect(result).to_contain_text("With a threshold, SameSense agrees with you on 40 of 41")
    expect(result).to_contain_text("A row passes when the score is at least")
    expect(result.locator(".entries > li")).to_have_count(1)
    _, mistake = save(result, "Download all the mistakes")[1].decode().splitlines()
    assert "He plays the violin." in mistake


def test_the_report_has_the_pages_words(view):
    rows = table(VERDICTS) + "\nStaff must wear gloves.,Staff may wear gloves.,equivalent"
    report = save(evaluate(view, rows), "Download the report")[1].decode()
    text = re.sub(r"<style.*?</style>|Version: \S+|<[^>]+>", " ", report, flags=re.DOTALL)
    assert "Must, may or might" in text and "Standard" in text
    assert re.findall(r"(?i)\bgold\b|hybrid|modality|\w_\w|`", text) == []


def test_no_file_a_huge_file_and_a_pdf_are_refused(view, server):
    press(view, SCORE)
    expect(error_of(view)).to_contain_text("Choose a sheet")
    limit = server.client.get("/info").json()["limits"]["max_body_bytes"]
    choose_file(view, "huge.csv", bytes(limit + 1))
    expect(view.locator(".sheet .error")).to_contain_text("over this server's limit of 16 MB")
    choose_file(view, "x.pdf", b"%PDF-1.4")
    expect(view.locator(".sheet .error")).to_contain_text("The file is a PDF document")
