"""`samesense download`."""

import logging
import sys
from typing import Annotated

import typer

from samesense.cli.terminal import printable, report_error

OPTIONAL_MODEL_NOT_SERVED = 3


def download(
    everything: Annotated[
        bool, typer.Option("--all", help="Also fetch the entailment model, for hybrid-nli.")
    ] = False,
) -> None:
    """Fetch the models, or check and repair them.

    They go into the folder that SAMESENSE_MODELS names, by default in your cache folder.
    """
    from samesense.resources.downloads.install import NotServedError, install
    from samesense.resources.downloads.recipes import RECIPES
    from samesense.settings import Settings

    root = Settings.load().models
    _show_steps()
    for recipe in RECIPES:
        model = recipe.model
        if model.optional and not everything:
            continue
        try:
            state = "installed" if install(recipe, root) else "already installed"
        except NotServedError as error:
            if not model.optional:
                raise
            report_error(f"{error} Only hybrid-nli needs this model.")
            raise typer.Exit(OPTIONAL_MODEL_NOT_SERVED) from error
        print(f"{model.name}: {state} in {printable(str(model.folder(root)))}", flush=True)


def _show_steps() -> None:
    logger = logging.getLogger("samesense.resources.downloads")
    logger.setLevel(logging.INFO)
    logger.addHandler(logging.StreamHandler(sys.stderr))
