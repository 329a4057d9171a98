"""Settings, read from `SAMESENSE_*` environment variables."""

from pathlib import Path
from typing import Self

from platformdirs import user_cache_path, user_data_path
from pydantic import Field, NonNegativeInt, PositiveInt, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from samesense.errors import InvalidInputError

MEGABYTE = 1024 * 1024


class Settings(BaseSettings):
    """Where the models and the collections are, and the limits on input."""

    model_config = SettingsConfigDict(env_prefix="SAMESENSE_", env_ignore_empty=True, frozen=True)

    models: Path = Field(default_factory=lambda: user_cache_path("samesense"))
    threads: PositiveInt = 1
    cache_bytes: NonNegativeInt = 64 * MEGABYTE

    profiles: Path | None = None
    database: str = Field(
        default_factory=lambda: str(user_data_path("samesense") / "collections.sqlite"), repr=False
    )

    max_text_chars: PositiveInt = 20_000
    max_batch_pairs: PositiveInt = 1_000
    max_evaluate_pairs: PositiveInt = 20_000
    max_body_bytes: PositiveInt = 16 * MEGABYTE
    max_references: PositiveInt = 100
    max_points: PositiveInt = 100
    max_sources: PositiveInt = 100
    max_check_chars: PositiveInt = 60_000
    max_duplicate_texts: PositiveInt = 20_000
    max_collection_items: PositiveInt = 1_000_000
    max_data_bytes: PositiveInt = 256 * 1024
    max_document_bytes: PositiveInt = 64 * MEGABYTE
    max_document_chars: PositiveInt = 5_000_000
    max_document_edits: PositiveInt = 5_000

    @classmethod
    def load(cls) -> Self:
        """From the environment. Raises an error that names the variable if one is wrong."""
        try:
            return cls()
        except ValidationError as error:
            problem = error.errors()[0]
            variable = f"SAMESENSE_{str(problem['loc'][0]).upper()}"
            raise InvalidInputError(
                "bad_setting", variable=variable, problem=problem["msg"]
            ) from None
