"""Duplicates on the page: several columns, the review, and the downloads that follow it."""

import csv
import io
import json

import openpyxl
import pytest
from acting import CUT_OFF, choose_file, menu, open_view, pick, press, save, settle, unfold
from playwright.sync_api import expect

FIND, OTHER = "Find duplicates", "Look them up in another list"
ORDER, LOOSE = "Where is my order?", "Can you tell me where my package is?"
SHIP = "Do you ship to Norway?"
# Line 5 may repeat line 2, and each of the two has a group of its own.
TICKETS = (
    f"id,title\n1,{ORDER}\n2,where is my order\n\n3,{LOOSE}\n4,{LOOSE}\n5,{SHIP}\n6,{ORDER}\n"
    "<b>7</b>,do you ship to norway\n"
)


def reviewing(page):
    view = open_view(page, "Duplicates")
    choose_file(view, "tickets.csv", TICKETS)
    return view, press(view, FIND)


def saved(result, *names):
    """Each row's cells of those columns, joined by spaces."""
    content = save(result, "Download the sheet")[1].decode("utf-8-sig")
    rows = (row for row in csv.DictReader(io.StringIO(content)) if row["keep"])
    return [" ".join(row[name] for name in names).strip() for row in rows]


def labels(result):
    content = save(result, "as labels")[1]
    return [tuple(json.loads(line).values()) for line in content.splitlines()]


def click(scope, name):
    scope.get_by_role("button", name=name, exact=True).first.click()


def test_accepting_a_possible_duplicate_merges_two_groups_and_can_be_taken_back(page):
    _, result = reviewing(page)
    found = saved(result, "group", "keep", "probability", "possible_duplicate_of")
    click(result, "Duplicate")
    expect(result.locator("h2")).to_have_text("5 duplicates in 2 groups, among 7 rows.")
    expect(result).to_contain_text("Group 2, now part of group 1")
    expect(result.get_by_role("status")).to_contain_text("The report does not have them")
    merged = ["1 true", "1 false", "1 false", "1 false", "3 true", "1 false", "3 false"]
    assert saved(result, "group", "keep", "possible_duplicate_of") == merged
    assert labels(result) == [(ORDER, LOOSE, True)]

    click(result, "Not a duplicate")
    assert saved(result, "group", "keep", "probability", "possible_duplicate_of")[2] == "2 true"
    assert labels(result) == [(ORDER, LOOSE, False)]
    click(result, "Not a duplicate")
    expect(result).to_contain_text("1 possible duplicate is kept")
    expect(result.get_by_role("button", name="as labels")).to_be_hidden()
    assert saved(result, "group", "keep", "probability", "possible_duplicate_of") == found


def test_a_row_is_taken_out_and_another_is_kept_with_the_keyboard(page):
    _, result = reviewing(page)
    group = result.get_by_role("group", name="Group 1")
    group.get_by_role("button", name="Keep this one: line 3").press("Space")
    assert saved(result, "keep")[:2] == ["false", "true"]
    group.get_by_role("button", name="Keep this one: line 3").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(group.get_by_role("button", name="Put back: line 3")).to_be_focused()
    expect(group.locator(".side")).to_have_text(["Keep", "Taken out", "Duplicate"])
    click(result, "Take out: line 7")  # the kept row of a group of two
    alone = ["1 true", "true", "2 true", "2 false", "true", "1 false", "true"]
    assert saved(result, "group", "keep") == alone
    assert {same for *_, same in labels(result)} == {False} and len(labels(result)) == 2
    expect(result).to_contain_text("id: <b>7</b>")


def test_fit_reads_the_labels(page, server):
    numbers, view = range(1001, 1013), open_view(page, "Duplicates")
    rows = [f"{ORDER},{n}\n{LOOSE},{n}\nwhere is my order,{n}\n" for n in numbers]
    choose_file(view, "orders.csv", "title,order\n" + "".join(rows))
    pick(view, "Also compare", "order")
    result = press(view, FIND)
    expect(result.get_by_role("button", name="Duplicate", exact=True)).to_have_count(len(numbers))
    for at, accept in enumerate(result.get_by_role("button", name="Duplicate", exact=True).all()):
        accept.click()
        click(result, f"Take out: line {4 + 3 * at}")
    assert set(labels(result)) == {(ORDER, LOOSE, True), (ORDER, "where is my order", False)}
    upload = {"file": save(result, "as labels")}
    fitted = server.client.post("/fit", files=upload, data={"task": "duplicate"}).json()
    assert (fitted["count"], fitted["positives"]) == (2 * len(numbers), len(numbers))


def test_a_workbook_with_a_title_and_its_own_keep_column_is_corrected_in_place(page):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["Tickets"], [], ["id", "title", "keep"], [1, ORDER, "x"], [], [2, LOOSE, "y"]):
        book.active.append(row)
    book.save(file)
    view = open_view(page, "Duplicates")
    choose_file(view, "tickets.xlsx", file.getvalue())
    result = press(view, FIND)
    click(result, "Duplicate")
    click(result, "Keep this one: line 6")
    sheet = openpyxl.load_workbook(io.BytesIO(save(result, "Download the sheet")[1])).active
    rows = [row[:5] for row in sheet.values]
    assert (rows[3], rows[5]) == ((1, ORDER, "x", 1, False), (2, LOOSE, "y", 1, True))


def test_several_columns_are_chosen_and_the_other_list_follows(page):
    view = open_view(page, "Duplicates")
    choose_file(view, "new.csv", "product,size\nWool Socks,Small\nWool Socks,Large\n")
    expect(press(view, FIND)).to_contain_text("1 duplicate in 1 group")
    pick(view, "Also compare", "size")
    expect(press(view, FIND)).to_contain_text("No duplicates among 2 rows")
    unfold(view, OTHER)
    choose_file(view, "old.csv", "size,product\nLarge,wool socks\n", at=1)
    expect(menu(view, "Also compare").last).to_have_value("size")
    result = press(view, FIND)
    expect(result).to_contain_text("old.csv already has 1 of 2 rows")
    expect(result.get_by_role("region", name="New rows")).to_contain_text("Wool Socks | Small")


def test_the_new_rows_follow_the_review(page):
    view, _ = reviewing(page)
    unfold(view, OTHER)
    choose_file(view, "faq.txt", f"{ORDER}\n", at=1)
    result = press(view, FIND)
    new = result.get_by_role("region", name="New rows").locator(".member")
    expect(new).to_have_count(2)
    expect(result.get_by_role("button", name="Keep this one")).to_have_count(0)
    click(result.get_by_role("group", name="Is line 5"), "Duplicate")
    click(result.get_by_role("group", name="Is line 6"), "Not a duplicate")
    click(result, "Take out: line 3")
    expect(new).to_contain_text(["line 3", "line 6", "line 7", "line 9"])
    expect(result).to_contain_text("faq.txt already has 3 of 7 rows.")
    known = f"false {ORDER}"
    assert saved(result, "keep", "duplicate_of")[:4] == [known, "true", known, "true"]


def test_another_list_is_named_while_its_fold_is_shut(page):
    view, _ = reviewing(page)
    unfold(view, OTHER)
    choose_file(view, "faq.txt", f"{ORDER}\n", at=1)
    note = view.get_by_text("The rows are looked up in faq.txt")
    expect(note).to_be_hidden()
    view.get_by_text(OTHER).click()
    expect(note).to_be_visible()
    press(view, "Remove the other list")
    expect(note).to_be_hidden()
    expect(press(view, FIND)).to_contain_text("among 7 rows")


@pytest.mark.parametrize("buttons", [[FIND], ["Support tickets"], ["Remove tickets.csv", FIND]])
def test_a_review_outlives_a_new_run_an_example_and_an_error(page, buttons):
    view, result = reviewing(page)
    press(view, FIND)
    expect(view.locator(".earlier-review")).to_have_count(0)
    click(result, "Duplicate")
    for name in buttons:
        press(view, name)
    view.get_by_text("Your earlier review of tickets.csv").click()
    earlier = view.get_by_role("region", name="Earlier review")
    assert saved(earlier, "keep")[2] == "false"
    click(view, "Discard this review")
    expect(earlier).to_have_count(0)


def test_leaving_the_page_asks_only_while_corrections_are_not_downloaded(page):
    asks = "!dispatchEvent(new Event('beforeunload', { cancelable: true }))"
    _, result = reviewing(page)
    assert not page.evaluate(asks)
    click(result, "Duplicate")
    assert page.evaluate(asks)
    save(result, "Download the sheet")
    assert not page.evaluate(asks)


def test_a_large_group_with_long_cells_fits_a_phone(phone):
    view = open_view(phone, "Duplicates")
    choose_file(view, "x.csv", "title,code\n" + f"{ORDER},{'7' * 300}\n" * 40)
    result = press(view, FIND)
    unfold(result, "30 more rows of group 1")
    click(result, "Show more (5 left)")
    click(result, "Keep this one: line 41")
    assert phone.evaluate(CUT_OFF) == []
    assert saved(settle(view), "keep") == ["false"] * 39 + ["true"]
