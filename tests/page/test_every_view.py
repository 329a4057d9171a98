"""What holds for the whole page: the policy, the key, progress, the layout and the words."""

import re

import pytest
from acting import CUT_OFF, choose_file, open_view, press, settle
from playwright.sync_api import expect
from server import running_server

EXAMPLES = [
    ("Compare", "Changed number", "align"),
    ("Documents", "Two versions of a policy", "diff"),
    ("Answers", "A help desk's answers", "check/file"),
    ("Duplicates", "Support tickets", "duplicates/file"),
    ("Evaluate and fit", "Pairs without labels", "similarity/file"),
    ("Evaluate and fit", "Pairs with labels", "evaluate/file"),
]
JARGON = re.compile(r"--[a-z]|\w_\w|`|SAMESENSE|header=|command line|<\w+>|undefined|\bgold\b")


def test_the_page_has_a_strict_policy_and_serves_only_its_own_files(server):
    policy = server.client.get("/").headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    missing = server.client.get("/static/page.py")
    assert (missing.status_code, missing.json()["error_type"]) == (404, "validation")


@pytest.mark.parametrize("width", [320, 390, 1280])
def test_each_view_fits_the_screen_names_its_controls_and_speaks_plainly(visit, server, width):
    page = visit(server.url, viewport={"width": width, "height": 700})
    for name, example, _ in EXAMPLES:
        view = open_view(page, name)
        result = press(view, example)
        expect(result).to_be_in_viewport()
        expect(result.get_by_role("button", name="Download").first).to_be_visible()
        view.locator("details").evaluate_all("folds => folds.forEach((it) => (it.open = true))")
        assert page.evaluate(CUT_OFF) == []
        assert not JARGON.findall(view.inner_text())
        unnamed = r"- (button|textbox|combobox|checkbox|spinbutton|table|img|link)(?! \")"
        assert not re.findall(unnamed, view.aria_snapshot())


@pytest.mark.parametrize(("name", "example", "route"), EXAMPLES)
def test_work_can_be_cancelled(page, name, example, route):
    view, held = open_view(page, name), []
    page.route(f"**/{route}", lambda route: held.append(route), times=1)
    with page.expect_request(f"**/{route}"):
        view.get_by_role("button", name=example).click()
    expect(view.locator("form [aria-busy=true]")).to_have_count(0)
    expect(view.get_by_role("progressbar")).to_be_in_viewport()
    with page.expect_event("requestfailed"):
        press(view, "Cancel")
    held[0].abort()
    expect(view.get_by_text("Cancelled.")).to_be_visible()
    expect(view.get_by_role("button", name=example)).to_be_focused()
    expect(press(view, example)).to_be_visible()


@pytest.mark.parametrize(
    ("name", "button"),
    [
        ("Answers", "Check the answers"),
        ("Duplicates", "Find duplicates"),
        ("Evaluate and fit", "Score and evaluate"),
        ("Evaluate and fit", "Fit a profile"),
    ],
)
def test_long_work_counts_its_rows_also_behind_another_view(page, name, button):
    rows = [f"Crate {n} holds pears.,Box {n} has pears in it.,{n % 2}" for n in range(9000)]
    if name == "Duplicates":
        rows = ["text", *(row.partition(",")[0] for row in rows)]
    else:
        rows.insert(0, "reference,answer,label")
    view = open_view(page, name)
    choose_file(view, "long.csv", "\n".join(rows))
    view.get_by_role("button", name=button).click()
    open_view(page, "Compare")
    expect(view.locator(".count")).to_have_text(re.compile(r"Comparing: [1-9][\d,]* of 9,000"))
    page.go_back()
    expect(press(view, "Cancel")).to_have_count(0)


def test_a_wrong_key_is_said_at_the_field_and_enter_goes_on(visit):
    with running_server(api_key="key-42") as guarded:
        page = visit(guarded.url, viewport={"width": 390, "height": 500}, is_mobile=True)
        key, fault = page.get_by_label("Key", exact=True), page.locator("#key-error")
        view = open_view(page, "Evaluate and fit")
        press(view, "Pairs with labels")
        expect(fault).to_contain_text("key is missing or wrong")
        expect(fault).to_be_in_viewport(ratio=1)
        expect(key).to_be_focused()
        key.fill("ключ")  # a header cannot hold this as it is
        with page.expect_response(lambda response: response.status == 401):
            key.press("Enter")
        expect(fault).to_contain_text("key is missing or wrong")
        key.fill("key-42")
        key.press("Enter")
        expect(settle(view)).to_contain_text("agrees with you")
        expect(fault).to_be_empty()
        expect(page.get_by_text("The key is right")).to_be_visible()
        key.fill("another")
        press(view, "Score and evaluate")
        expect(fault).to_contain_text("key is missing or wrong")
        expect(page.get_by_text("The key is right")).to_have_count(0)
        assert page.evaluate("localStorage.length + sessionStorage.length + document.cookie") == "0"


def test_the_colours_follow_the_system(page):
    def brightness():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/g)")
        return sum(map(int, colour)) / 3

    assert brightness() > 200
    page.emulate_media(color_scheme="dark")
    assert brightness() < 50
