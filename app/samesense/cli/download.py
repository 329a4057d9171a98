"""`samesense download`."""

import logging
import sys
from typing import Annotated

import typer

from samesense.cli.terminal import printable


def download(
    everything: Annotated[
        bool, typer.Option("--all", help="The same: every method uses the default models.")
    ] = False,
) -> None:
    """Fetch the models, or check and repair them.

    They go into the folder that SAMESENSE_MODELS names, by default in your cache folder.
    """
    from samesense.resources.downloads.install import install
    from samesense.resources.downloads.recipes import RECIPES
    from samesense.settings import Settings

    root = Settings.load().models
    _show_steps()
    for recipe in RECIPES:
        model = recipe.model
        state = "installed" if install(recipe, root) else "already installed"
        print(f"{model.name}: {state} in {printable(str(model.folder(root)))}", flush=True)


def _show_steps() -> None:
    logger = logging.getLogger("samesense.resources.downloads")
    logger.setLevel(logging.INFO)
    logger.addHandler(logging.StreamHandler(sys.stderr))
