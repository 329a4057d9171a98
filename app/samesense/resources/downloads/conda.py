"""Packages on conda-forge, as a mirror for machines that cannot reach the makers' sources."""

import asyncio
import bz2
import socket
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Literal

from rattler import Client, Gateway, RepoDataRecord, package_streaming

from samesense.resources.downloads.archives import Wanted, save, unpack_tar
from samesense.resources.downloads.progress import progress_bar

MIRROR_TIMEOUT = 300  # seconds of silence; patient, because this is the last source


@dataclass(frozen=True)
class CondaPackage:
    package: str
    version: str
    subdir: Literal["noarch", "linux-64"]  # plain data, so any machine can use either
    prefix: str  # the folder inside the package
    channel: str = "conda-forge"
    timeout: float = MIRROR_TIMEOUT

    @property
    def name(self) -> str:
        return self.channel

    def fetch(self, files: Collection[str], target: Path, scratch: Path) -> None:
        record = asyncio.run(asyncio.wait_for(self._find(scratch / "index"), self.timeout))
        wanted = {self.prefix + file: target / file for file in files}
        with _download(record, self.timeout) as stream:
            if record.file_name.endswith(".tar.bz2"):
                with bz2.open(stream) as tar:
                    unpack_tar(tar, wanted)
            else:
                _unpack_conda(stream, wanted, scratch)

    async def _find(self, cache: Path) -> RepoDataRecord:
        spec = f"{self.package} =={self.version}"
        found = await Gateway(cache).query([self.channel], [self.subdir], [spec], recursive=False)
        records = [record for subdir in found for record in subdir]
        if not records:
            raise LookupError(f"it has no {self.package} {self.version}")
        return max(records, key=lambda record: record.build_number)


def _unpack_conda(stream: IO[bytes], wanted: Wanted, scratch: Path) -> None:
    archive, unpacked = scratch / "package.conda", scratch / "package"
    save(stream, archive)
    package_streaming.extract(archive, unpacked)
    for name, path in wanted.items():
        with (unpacked / name).open("rb") as content:
            save(content, path)


@contextmanager
def _download(record: RepoDataRecord, timeout: float) -> Iterator[IO[bytes]]:
    """The package as a stream. Leaving early ends the transfer, and nothing waits on the disk.

    Rattler pushes bytes and `tarfile` pulls them, so a thread and a socket pair stand between.
    Unlike a pipe, a socket can time out.
    """
    inlet, outlet = socket.socketpair()
    outlet.settimeout(timeout)
    bar = progress_bar(record.name.source, record.size)
    failures: list[Exception] = []
    unwanted = threading.Event()

    def write(block: bytes) -> None:
        inlet.sendall(block)
        bar.update(len(block))

    async def transfer() -> None:
        writer = SimpleNamespace(write=write)
        await package_streaming.download_to_writer(Client(), record.url, writer)

    def run() -> None:
        with inlet:
            try:
                asyncio.run(transfer())
            except Exception as error:
                if not unwanted.is_set():
                    failures.append(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    stream = outlet.makefile("rb")
    try:
        yield stream
    except Exception:
        if failures:  # the cause, of which the reader saw only an early end
            raise failures[0] from None
        raise
    finally:
        unwanted.set()
        stream.close()
        outlet.close()
        thread.join(1)
        bar.close()
