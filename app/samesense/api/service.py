"""What a route needs of the running service."""

from dataclasses import dataclass

from fastapi import Request

from samesense.api.profiles import Profiles
from samesense.api.scheduler import Scheduler
from samesense.api.settings import ServerSettings
from samesense.errors import InvalidInputError
from samesense.files.source import UploadLimits


@dataclass(frozen=True)
class Service:
    """One worker's settings, scheduler and profiles."""

    settings: ServerSettings
    scheduler: Scheduler
    profiles: Profiles

    def check_count(self, count: int, noun: str, setting: str) -> None:
        """Raises if a request has more pairs, texts or items than that setting allows."""
        if count > (limit := getattr(self.settings, setting)):
            raise InvalidInputError(
                "too_many_items", count=count, noun=noun, limit=limit, setting=setting
            )

    def upload_limits(self, rows_setting: str = "max_evaluate_pairs") -> UploadLimits:
        """The limits on an uploaded sheet."""
        rows = getattr(self.settings, rows_setting)
        return UploadLimits(rows, rows_setting, self.settings.max_body_bytes)


def service_of(request: Request) -> Service:
    """The service of the worker that has this request."""
    service: Service = request.state.service
    return service
