"""`samesense download`, which installs the models."""

import logging
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from samesense.cli.terminal import printable

if TYPE_CHECKING:
    from samesense.resources.downloads.recipes import Recipe


def download() -> None:
    """Fetch the models, or check and repair them.

    They go into the folder that SAMESENSE_MODELS names, by default in your cache folder.
    """
    from multiprocessing import get_context

    from samesense.resources.downloads.install import install, is_intact
    from samesense.resources.downloads.recipes import RECIPES
    from samesense.settings import Settings

    root = Settings.load().models
    _show_steps()
    missing = [recipe for recipe in RECIPES if not is_intact(recipe.model, root)]
    later_half = missing[(len(missing) + 1) // 2 :]
    # A second process installs from the other end, since converting holds the GIL.
    # Each model's lock keeps the two from installing the same one.
    helper = get_context("spawn").Process(
        target=_install_ahead, args=(later_half, root), daemon=True
    )
    if later_half:
        helper.start()
    for recipe in RECIPES:
        model, state = recipe.model, "already installed"
        if recipe in missing:
            install(recipe, root)
            state = "installed"
        print(f"{model.name}: {state} in {printable(str(model.folder(root)))}", flush=True)
    if later_half:
        helper.join()  # it may still be tidying up


def _install_ahead(recipes: list["Recipe"], root: Path) -> None:
    """Installs from the last recipe back. The command retries and reports what fails here."""
    from samesense.resources.downloads.install import install

    _show_steps()
    with suppress(Exception, KeyboardInterrupt):
        for recipe in reversed(recipes):
            install(recipe, root)


def _show_steps() -> None:
    """Prints the installer's log on standard error."""
    logger = logging.getLogger("samesense.resources.downloads")
    logger.setLevel(logging.INFO)
    logger.addHandler(logging.StreamHandler(sys.stderr))
