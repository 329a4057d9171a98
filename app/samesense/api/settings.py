"""The settings that only a server has."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, PositiveInt, SecretStr, ValidationError

from samesense.errors import InvalidInputError
from samesense.settings import MEGABYTE, Settings

LogLevel = Annotated[Literal["info", "warning", "error"], BeforeValidator(str.lower)]


class ServerSettings(Settings):
    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    workers: PositiveInt = 1
    api_key: SecretStr | None = None
    log_level: LogLevel = "info"

    max_queue_requests: PositiveInt = 256
    max_queue_bytes: PositiveInt = 64 * MEGABYTE
    upload_seconds: PositiveInt = 120
    shutdown_seconds: PositiveInt = 60


def load_server_settings() -> ServerSettings:
    try:
        return ServerSettings()
    except ValidationError as error:
        problem = error.errors()[0]
        variable = f"SAMESENSE_{str(problem['loc'][0]).upper()}"
        raise InvalidInputError(f"{variable}: {problem['msg']}. Correct or unset it.") from None
