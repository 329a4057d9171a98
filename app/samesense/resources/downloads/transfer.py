"""Downloads over HTTP, and saves files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import requests
from requests.adapters import HTTPAdapter, Retry
from tqdm import tqdm

from samesense.errors import UnavailableError

BLOCK = 64 * 1024
# Only a busy server is asked again. One that cannot be reached gives way to the next source.
RETRY = Retry(
    connect=0,
    read=0,
    other=0,
    status=3,
    status_forcelist=(429, 500, 502, 503, 504),
    backoff_factor=1,
    retry_after_max=60,
)


def download(url: str, folder: Path, timeout: float) -> Path:
    """Saves a URL in the folder, and returns the file. `timeout` is in seconds of silence.

    It draws a progress bar if standard error is a terminal.
    """
    path = folder / url.rpartition("/")[2]
    with _get(url, timeout) as response:
        size = int(response.headers.get("Content-Length", 0))
        bar = tqdm(desc=path.name, total=size, unit="B", unit_scale=True, disable=None)
        with bar, path.open("wb") as file:
            for block in response.iter_content(BLOCK):
                bar.update(file.write(block))
    return path


def read_bytes(url: str, first: int, last: int, timeout: float) -> bytes:
    """The bytes `first` to `last` of a URL, both included."""
    with _get(url, timeout, Range=f"bytes={first}-{last}") as response:
        if response.status_code != requests.codes.partial_content:
            raise UnavailableError("download_no_ranges")
        return response.content


@contextmanager
def _get(url: str, timeout: float, **headers: str) -> Iterator[requests.Response]:
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=RETRY))
        with session.get(url, headers=headers, stream=True, timeout=timeout) as response:
            response.raise_for_status()
            yield response


def save(content: bytes, path: Path) -> None:
    """Writes a private file, because NLTK refuses data that another account can change."""
    for folder in reversed(path.parents):
        if not folder.exists():
            folder.mkdir(mode=0o700)
    path.touch(mode=0o600)
    path.write_bytes(content)
