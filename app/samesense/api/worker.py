"""The start of a worker process, which uvicorn then serves from."""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
from multiprocessing.connection import Connection

from starlette.types import ASGIApp

from samesense.api.connection import DiscardUnreadBody
from samesense.api.logs import configure_logging
from samesense.api.settings import ServerSettings
from samesense.errors import SameSenseError

logger = logging.getLogger(__name__)

# The event loop must win the GIL back from the engine thread after every read and write.
SWITCH_INTERVAL_SECONDS = 0.001
# Scoring makes many short-lived objects and few cycles.
ALLOCATIONS_PER_COLLECTION = 20_000


def load_app(settings: ServerSettings, parent: Connection) -> ASGIApp:
    """Loads the models, reports to the parent, and waits until the parent opens the service.

    The report is the error, or None. The parent answers once, and nobody takes its answer from the
    pipe, so a worker that starts later sees that the service is already open.
    """
    configure_logging(settings.log_level)
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    gc.disable()  # loading makes a million objects, and all of them stay
    try:
        from samesense.api.app import create_app
        from samesense.library import Engine

        engine = Engine.load(settings)
        engine.warm_up()
        app = create_app(settings, engine)
    except SameSenseError as error:
        if parent.poll():
            logger.error("%s", error)
        else:
            parent.send(error)
        sys.exit(1)
    gc.freeze()
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    gc.enable()
    sys.setswitchinterval(SWITCH_INTERVAL_SECONDS)
    logger.info("A worker is ready.", extra={"fields": {"worker": os.getpid()}})
    if not parent.poll():
        parent.send(None)
        parent.poll(None)
    return DiscardUnreadBody(app)


def _stop_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
