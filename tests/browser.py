"""Headless Chromium, found on the PATH or named by the variable CHROMIUM."""

import os
import shutil
from contextlib import ExitStack, contextmanager

from playwright.sync_api import Error, sync_playwright
from programs import missing, require_version

NAMES = ("chromium", "chromium-browser", "google-chrome")
MISSING = "Chromium is not on the PATH. Install it, or set CHROMIUM to its executable."
FLAGS = ("--disable-gpu", "--disable-quic")
OLDEST = "116.0"  # the page uses AbortSignal.any
TEXT_WIDTH = 'document.createElement("canvas").getContext("2d").measureText("Text").width'


def find_chromium():
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)


@contextmanager
def running_browser():
    """Skips the test unless a recent Chromium starts here and can draw text."""
    path = find_chromium() or missing(MISSING)
    with ExitStack() as stack:
        try:
            playwright = stack.enter_context(sync_playwright())
            browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
            stack.callback(browser.close)
            require_version("Chromium", OLDEST, browser.version)
            with browser.new_page() as page:
                has_font = page.evaluate(TEXT_WIDTH) > 0
        except Error as error:
            missing(f"Chromium does not run here: {error.message.splitlines()[0]}")
        if not has_font:
            missing("Chromium finds no font")
        yield browser
