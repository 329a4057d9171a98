"""The profiles that requests may name: the files of one folder."""

from functools import lru_cache
from pathlib import Path

from samesense.core.wording import quoted
from samesense.errors import NotFoundError
from samesense.judge.profile import DEFAULT, Profile


class Profiles:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    def names(self) -> list[str]:
        return sorted(self._files())

    def get(self, name: str | None) -> Profile:
        """A name is looked up among the folder's files, and never made into a path."""
        if name is None:
            return DEFAULT
        if not (path := self._files().get(name)):
            fix = (
                "See /info for the names"
                if self._folder
                else "Set SAMESENSE_PROFILES to its folder"
            )
            raise NotFoundError(f"There is no profile {quoted(name)}. {fix}.")
        status = path.stat()
        return _load(path, status.st_mtime_ns, status.st_size)

    def _files(self) -> dict[str, Path]:
        found = self._folder.glob("*.json") if self._folder else ()
        return {path.stem: path for path in found if path.is_file()}


@lru_cache(64)
def _load(path: Path, *_version: int) -> Profile:
    return Profile.load(path)
