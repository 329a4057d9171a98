"""The sources that a model's files come from. None is trusted: `install.py` checks every file."""

import time
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol
from urllib.parse import urlsplit
from zipfile import ZipFile

from samesense.resources.downloads.transfer import download, save

MAKERS_TIMEOUT = 10  # seconds of silence; short, because a mirror is next in line
HUB_PAUSES = (1, 2, 4)  # seconds before each further attempt


class ModelSource(Protocol):
    """Somewhere to fetch files from."""

    @property
    def name(self) -> str:
        """What messages call it."""

    def fetch(self, files: Collection[str], target: Path, scratch: Path) -> None:
        """Writes the named files below `target`. Both folders exist and are empty."""


@dataclass(frozen=True)
class ZipArchives:
    """A `ModelSource` that takes the files from zip archives on the web."""

    urls: tuple[str, ...]
    prefix: str = ""  # the folder inside the archives
    timeout: float = MAKERS_TIMEOUT

    @property
    def name(self) -> str:
        return urlsplit(self.urls[0]).netloc

    def fetch(self, files: Collection[str], target: Path, scratch: Path) -> None:
        for url in self.urls:
            with ZipFile(download(url, scratch, self.timeout)) as archive:
                # Only our own names become paths, so an archive cannot choose where it is written.
                for file in files:
                    if self.prefix + file in archive.namelist():
                        save(archive.read(self.prefix + file), target / file)


@dataclass(frozen=True)
class HubRepository:
    """A `ModelSource` that takes the files from one revision of a Hugging Face repository."""

    repository: str
    revision: str
    endpoint: str | None = None  # by default the hub's client reads HF_ENDPOINT

    @property
    def name(self) -> str:
        return "Hugging Face"

    def fetch(self, files: Collection[str], target: Path, scratch: Path) -> None:
        for file in files:
            (target / file).parent.mkdir(parents=True, exist_ok=True)
            self._download(file, scratch).resolve().rename(target / file)

    def _download(self, file: str, cache: Path) -> Path:
        from huggingface_hub import hf_hub_download
        from huggingface_hub.errors import HfHubHTTPError

        # Not the user's cache: a damaged copy there would fail our check for ever.
        attempt = partial(
            hf_hub_download,
            self.repository,
            file,
            revision=self.revision,
            endpoint=self.endpoint,
            cache_dir=cache,
            token=False,  # the models are public, and the hub refuses a stale token even for those
        )
        # The client repeats a failed request itself, except a 5xx for the file's content.
        for pause in HUB_PAUSES:
            try:
                return Path(attempt())
            except HfHubHTTPError as error:
                if not error.response.is_server_error:
                    raise
            time.sleep(pause)
        return Path(attempt())
