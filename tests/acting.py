"""What a person does on the page, for the browser tests."""

from pathlib import Path

from playwright.sync_api import expect

# Elements that reach past the screen or hide some of their content, apart from a sheet's preview.
CUT_OFF = """() => [...document.querySelectorAll("main *")].filter((it) =>
    it.checkVisibility() && !it.closest(".scroll, .unseen, thead, svg, select, textarea, input") &&
    (it.getBoundingClientRect().right > document.documentElement.clientWidth + 1 ||
     (getComputedStyle(it).overflowY !== "visible" &&
      (it.scrollHeight > it.clientHeight + 1 || it.scrollWidth > it.clientWidth + 1)))
).map((it) => it.outerHTML.slice(0, 100))"""


def open_view(page, name):
    link = page.get_by_role("link", name=name)
    link.click()
    view = page.locator(f"{link.get_attribute('href')}-view")
    expect(view).to_be_visible()
    return view


def settle(view):
    expect(view.locator("[aria-busy=true]")).to_have_count(0)
    return view.get_by_role("region", name="Result")


def press(view, name):
    view.get_by_role("button", name=name, exact=True).click()
    return settle(view)


def unfold(view, summary):
    fold = view.locator("summary").get_by_text(summary, exact=True).first
    if not fold.evaluate("it => it.parentElement.open"):
        fold.click()


def choose_file(view, name, content, at=0):
    content = content.encode() if isinstance(content, str) else content
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    view.locator(".drop input").nth(at).set_input_files(file)
    settle(view)


def menu(view, label):
    return view.get_by_role("combobox", name=label, exact=True)


def pick(view, label, option):
    menu(view, label).select_option(label=option)
    settle(view)


def save(view, name):
    """The name and the content of a download."""
    with view.page.expect_download() as download:
        view.get_by_role("button", name=name).click()
    return download.value.suggested_filename, Path(download.value.path()).read_bytes()


def error_of(view):
    return view.locator(".panel").get_by_role("alert")
