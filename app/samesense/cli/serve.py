"""`samesense serve`: the REST service."""

from typing import Annotated

import typer

Host = Annotated[
    str | None, typer.Option(help="The address to listen on.", show_default="127.0.0.1")
]
Port = Annotated[
    int | None, typer.Option(min=0, max=65535, help="0 takes a free port.", show_default="8000")
]
Workers = Annotated[
    int | None, typer.Option(min=1, help="Scoring processes: one for each core.", show_default="1")
]


def serve(host: Host = None, port: Port = None, workers: Workers = None) -> None:
    """Serve the REST API, its docs at /docs and the page at /."""
    from samesense.api.logs import configure_logging
    from samesense.api.settings import ServerSettings
    from samesense.api.supervisor import supervise

    flags = {"host": host, "port": port, "workers": workers}
    given = {name: value for name, value in flags.items() if value not in (None, "")}
    settings = ServerSettings.load().model_copy(update=given)
    configure_logging(settings.log_level)
    supervise(settings)
