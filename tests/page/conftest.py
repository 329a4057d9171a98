import pytest
from browser import running_browser
from playwright.sync_api import expect
from server import PATIENCE

expect.set_options(timeout=PATIENCE * 1000 / 3)


@pytest.fixture(scope="module")  # no longer: Playwright holds the thread's event loop
def browser():
    with running_browser() as running:
        yield running


@pytest.fixture
def visit(browser):
    """Opens the page. A script error, a policy breach or an outside request fails the test."""
    pages, faults = [], []

    def open_page(url, **options):
        def note_request(request):
            if not request.url.removeprefix("blob:").startswith(url):
                faults.append(request.url)

        def note_message(message):
            if message.type == "error" and "Failed to load resource" not in message.text:
                faults.append(message.text)

        page = browser.new_page(**options)
        pages.append(page)
        page.on("pageerror", lambda error: faults.append(error))  # Playwright 1.60 needs a function
        page.on("console", note_message)
        page.on("request", note_request)
        page.goto(url)
        expect(page.locator("#compare-view")).to_be_visible()
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not faults


@pytest.fixture
def page(visit, server):
    return visit(server.url)


@pytest.fixture
def phone(visit, server):
    return visit(server.url, viewport={"width": 390, "height": 664}, is_mobile=True, has_touch=True)
