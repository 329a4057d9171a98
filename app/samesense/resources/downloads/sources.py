"""The places that a model's files come from. Nothing here is trusted: the installer checks it."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol
from urllib.parse import urlsplit

import requests

from samesense.resources.downloads.archives import unpack_zip
from samesense.resources.downloads.progress import progress_bar

MAKERS_TIMEOUT = 10  # seconds of silence; short, because a mirror is next in line
BLOCK = 64 * 1024


class Source(Protocol):
    @property
    def name(self) -> str: ...

    def fetch(self, files: Collection[str], target: Path, scratch: Path) -> None:
        """Writes the named files below `target`. Both folders exist and are empty."""


@dataclass(frozen=True)
class ZipArchives:
    urls: tuple[str, ...]
    prefix: str = ""  # the folder inside the archives
    timeout: float = MAKERS_TIMEOUT

    @property
    def name(self) -> str:
        return urlsplit(self.urls[0]).netloc

    def fetch(self, files: Collection[str], target: Path, scratch: Path) -> None:
        for url in self.urls:
            archive = scratch / url.rpartition("/")[2]
            self._download(url, archive)
            unpack_zip(archive, {self.prefix + file: target / file for file in files})

    def _download(self, url: str, path: Path) -> None:
        with requests.get(url, stream=True, timeout=self.timeout) as response:
            response.raise_for_status()
            size = int(response.headers.get("Content-Length", 0)) or None
            with path.open("wb") as file, progress_bar(path.name, size) as bar:
                for block in response.iter_content(BLOCK):
                    bar.update(file.write(block))


@dataclass(frozen=True)
class HubRepository:
    repository: str
    revision: str
    endpoint: str | None = None  # by default the hub's client reads HF_ENDPOINT

    @property
    def name(self) -> str:
        return "Hugging Face"

    def fetch(self, files: Collection[str], target: Path, scratch: Path) -> None:
        from huggingface_hub import hf_hub_download

        for file in files:
            # Past the hub's own cache: a damaged copy there would fail our check for ever, and
            # the originals are four times the size of what we keep.
            hf_hub_download(
                self.repository,
                file,
                revision=self.revision,
                endpoint=self.endpoint,
                local_dir=scratch,
                force_download=True,
            )
            (target / file).parent.mkdir(parents=True, exist_ok=True)
            (scratch / file).rename(target / file)
