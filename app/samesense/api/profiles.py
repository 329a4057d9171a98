"""The profiles that requests may name: the files of one folder."""

from functools import lru_cache
from pathlib import Path

from samesense.errors import NotFoundError
from samesense.judge.profile import DEFAULT, Profile


class Profiles:
    """The folder `SAMESENSE_PROFILES`. A file that is added or changed there is used at once."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    def names(self) -> list[str]:
        """The profiles' names, sorted."""
        return sorted(self._files())

    def get(self, name: str | None) -> Profile:
        """The profile of that name, or the default for None. A name is never made into a path."""
        if name is None:
            return DEFAULT
        if not (path := self._files().get(name)):
            if self._folder:
                raise NotFoundError("no_such_profile", name=name)
            raise NotFoundError("no_profiles_folder", name=name)
        status = path.stat()
        return _load(path, status.st_mtime_ns, status.st_size)

    def _files(self) -> dict[str, Path]:
        found = self._folder.glob("*.json") if self._folder else ()
        return {path.stem: path for path in found if path.is_file()}


@lru_cache(64)
def _load(path: Path, *_version: int) -> Profile:
    """`_version` is only part of the cache's key, so that a changed file is read again."""
    return Profile.load(path)
