"""`samesense download`."""

import logging
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samesense.cli.terminal import printable

if TYPE_CHECKING:
    from samesense.resources.downloads.recipes import Recipe


def download(
    everything: Annotated[
        bool, typer.Option("--all", help="The same: every method uses the default models.")
    ] = False,
) -> None:
    """Fetch the models, or check and repair them.

    They go into the folder that SAMESENSE_MODELS names, by default in your cache folder.
    """
    from multiprocessing import get_context

    from samesense.resources.downloads.install import install, is_sound
    from samesense.resources.downloads.recipes import RECIPES
    from samesense.settings import Settings

    root = Settings.load().models
    _show_steps()
    missing = [recipe for recipe in RECIPES if not is_sound(recipe.model, root)]
    later_half = missing[(len(missing) + 1) // 2 :]
    # A process, since converting holds the GIL. Each model's lock keeps the two apart.
    second = get_context("spawn").Process(target=_go_ahead, args=(later_half, root), daemon=True)
    if later_half:
        second.start()
    for recipe in RECIPES:
        model, state = recipe.model, "already installed"
        if recipe in missing:
            install(recipe, root)
            state = "installed"
        print(f"{model.name}: {state} in {printable(str(model.folder(root)))}", flush=True)
    if later_half:
        second.join()  # it may still be tidying up


def _go_ahead(recipes: list["Recipe"], root: Path) -> None:
    """From the last one back. What fails here, the command tries itself, and reports."""
    from samesense.resources.downloads.install import install

    _show_steps()
    with suppress(Exception, KeyboardInterrupt):
        for recipe in reversed(recipes):
            install(recipe, root)


def _show_steps() -> None:
    logger = logging.getLogger("samesense.resources.downloads")
    logger.setLevel(logging.INFO)
    logger.addHandler(logging.StreamHandler(sys.stderr))
