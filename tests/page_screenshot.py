"""Remakes docs/page.png. Run it: python tests/page_screenshot.py"""

import sys
from pathlib import Path

from browser import MISSING, find_chromium, running_browser
from server import running_server

TARGET = Path(__file__).parent.parent / "docs" / "page.png"
WIDTH = 1040
MARGIN = 14

if __name__ == "__main__":
    if not find_chromium():
        sys.exit(MISSING)
    with running_server() as server, running_browser() as browser:
        page = browser.new_page(viewport={"width": WIDTH, "height": 1400}, device_scale_factor=1.5)
        page.goto(server.url)
        page.get_by_role("button", name="Changed number").click()
        page.get_by_text("How the texts line up").click()
        end = page.get_by_role("list", name="Legend").bounding_box()
        page.mouse.move(0, 0)
        height = end["y"] + end["height"] + MARGIN
        page.screenshot(path=TARGET, clip={"x": 0, "y": 0, "width": WIDTH, "height": height})
