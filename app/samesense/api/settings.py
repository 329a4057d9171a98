"""The settings that only a server has."""

import re
from typing import Annotated, Literal

from pydantic import (
    BeforeValidator,
    Field,
    PositiveInt,
    SecretStr,
    field_validator,
)
from pydantic_settings import NoDecode

from samesense.settings import MEGABYTE, Settings

DEFAULT_PORT = 8000
ANY_HOST = "*"
NAME_OR_ADDRESS = re.compile(r"[a-z0-9_.-]+|[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*")

LogLevel = Annotated[Literal["info", "warning", "error"], BeforeValidator(str.lower)]


class ServerSettings(Settings):
    """The address, the workers, who may connect, and the limits on the queue."""

    host: str = "127.0.0.1"
    port: int = Field(default=DEFAULT_PORT, ge=0, le=65535)
    workers: PositiveInt = 1
    api_key: SecretStr | None = None
    allowed_hosts: Annotated[frozenset[str], NoDecode] = frozenset()
    log_level: LogLevel = "info"

    max_queue_requests: PositiveInt = 256
    max_queue_bytes: PositiveInt = 64 * MEGABYTE
    upload_seconds: PositiveInt = 120
    shutdown_seconds: PositiveInt = 60
    hung_worker_seconds: PositiveInt = 10

    @field_validator("port", mode="before")
    @classmethod
    def _ignore_service_link(cls, value: object) -> object:
        """Kubernetes sets SAMESENSE_PORT=tcp://... in every pod beside a Service of that name."""
        return DEFAULT_PORT if str(value).startswith("tcp://") else value

    @field_validator("allowed_hosts", mode="before")
    @classmethod
    def _split_hosts(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        hosts = {host.strip("[].") for host in value.lower().replace(",", " ").split()}
        if not all(map(NAME_OR_ADDRESS.fullmatch, hosts - {ANY_HOST})):
            raise ValueError("give host names with commas between them and no scheme or port, or *")
        return hosts

    @field_validator("api_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        if key is None:
            return None
        text = key.get_secret_value().strip()  # a key read from a file ends in a line break
        if not (text and text.isascii() and text.isprintable()):
            raise ValueError("a key must be printable ASCII, and not blank")
        return SecretStr(text)
