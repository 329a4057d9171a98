"""Where a command's batches run."""

import os
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from samesense.core.options import DEFAULT_METHOD

if TYPE_CHECKING:
    from samesense.jobs.mapping import Mapper
    from samesense.library import Engine

MOST_THREADS = 4  # the models' small products gain nothing from more


def load_engine() -> "Engine":
    """A command has the machine to itself, so by default its models use several cores."""
    from samesense.library import Engine
    from samesense.settings import Settings

    settings = Settings.load()
    if "threads" not in settings.model_fields_set:
        settings = settings.model_copy(update={"threads": min(MOST_THREADS, os.cpu_count() or 1)})
    return Engine(settings)


def mapper_for(
    scheduler: str | None, method: str = DEFAULT_METHOD
) -> AbstractContextManager["Mapper"]:
    from samesense.jobs.cluster import on_cluster
    from samesense.jobs.mapping import on_engine

    return on_cluster(scheduler, method) if scheduler else nullcontext(on_engine(load_engine()))
