"""What a route needs of the running service."""

from dataclasses import dataclass

from fastapi import Request

from samesense.api.profiles import Profiles
from samesense.api.scheduler import Scheduler
from samesense.api.settings import ServerSettings
from samesense.core.options import MethodName
from samesense.errors import InvalidInputError


@dataclass(frozen=True)
class Service:
    settings: ServerSettings
    scheduler: Scheduler
    available: list[MethodName]
    profiles: Profiles


def service_of(request: Request) -> Service:
    service: Service = request.state.service
    return service


def check_pair_count(count: int, limit: int, setting: str, noun: str = "pairs") -> None:
    if count > limit:
        raise InvalidInputError(
            f"The request has {count:,} {noun}, and the limit is {limit:,}. "
            f"Send them in parts, or raise {setting}."
        )
