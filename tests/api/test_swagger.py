"""Swagger UI in a real browser, against a server with a key."""

import pytest
from browser import running_browser
from server import PATIENCE


@pytest.fixture
def page():
    with running_browser() as browser:
        page = browser.new_page()
        page.set_default_timeout(PATIENCE * 1000 / 3)
        yield page


def execute(page, block, url):
    with page.expect_response(lambda response: response.url.partition("?")[0] == url) as answer:
        block.get_by_role("button", name="Execute").click()
    assert answer.value.status in (200, 204), url
    return answer.value


def test_try_it_out_succeeds_on_every_route_with_no_outside_request(page, guarded):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(f"{guarded.url}/docs")
    page.get_by_role("button", name="Authorize").first.click()
    page.locator(".auth-container input").fill("correct-horse")
    page.locator(".auth-btn-wrapper .authorize").click()
    page.locator(".auth-btn-wrapper .btn-done").click()

    for path in guarded.client.get("/openapi.json").json()["paths"]:
        block = page.locator(".opblock", has=page.locator(f'[data-path="{path}"]'))
        block.locator(".opblock-summary-control").click()
        block.get_by_role("button", name="Try it out").click()
        for name in ("old", "new") if path == "/diff" else ():
            upload = block.locator(f"[data-property-name={name}] input[type=file]")
            upload.set_input_files({"name": "v.txt", "mimeType": "text/plain", "buffer": b"Pay."})
        execute(page, block, guarded.url + path.format(name="faq", id="q1"))
        if path == "/evaluate/file":  # a chosen file wins over the prefilled text
            content = b"a,b,gold\nA cat sat.,A cat sat down.,4\nIt rains.,I sing.,0\n"
            file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": content}
            block.locator("[data-property-name=file] input[type=file]").set_input_files(file)
            assert execute(page, block, guarded.url + path).json()["count"] == 2
        block.locator(".opblock-summary-control").click()  # each open form slows the next

    assert [url for url in requested if not url.startswith((guarded.url, "data:", "blob:"))] == []
