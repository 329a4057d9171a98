"""Fetches from conda-forge, a mirror for machines that cannot reach the makers' own sites.

rattler is imported late: the container image leaves it out, and can still check its models.
"""

import asyncio
import bz2
import tarfile
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from samesense.errors import UnavailableError
from samesense.resources.downloads.transfer import download, read_bytes, save

MIRROR_TIMEOUT = 300  # seconds of silence; patient, because this is the last source


@dataclass(frozen=True)
class CondaPackage:
    """A `ModelSource` that downloads a whole conda package."""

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
        archive = download(self.url(scratch), scratch, self.timeout)
        asyncio.run(self._unpack(archive, files, target))

    def url(self, scratch: Path) -> str:
        """Looks up the address of the package's newest build in the channel's index."""
        return asyncio.run(asyncio.wait_for(self._find(scratch / "index"), self.timeout))

    async def _find(self, cache: Path) -> str:
        from rattler import Client, Gateway
        from rattler.networking import RetryMiddleware

        spec = f"{self.package} =={self.version}"
        gateway = Gateway(cache, client=Client([RetryMiddleware()]))
        found = await gateway.query([self.channel], [self.subdir], [spec], recursive=False)
        records = [record for subdir in found for record in subdir]
        if not records:
            raise UnavailableError(
                "download_no_such_package", package=self.package, version=self.version
            )
        return max(records, key=lambda record: record.build_number).url

    async def _unpack(self, archive: Path, files: Collection[str], target: Path) -> None:
        from rattler.package_streaming import PackageArchive

        package = await PackageArchive.from_path(archive)
        contents = await package.read_files(self.prefix + file for file in files)
        for file in files:
            if (content := contents[self.prefix + file]) is not None:
                save(content, target / file)


@dataclass(frozen=True)
class CondaExcerpt:
    """A `ModelSource` that downloads only a few files of a huge .tar.bz2 package.

    bzip2 packs each block on its own, so it is enough to fetch those that hold the files. A block
    starts at any bit, with the mark 0x314159265359.
    """

    package: CondaPackage
    blocks: tuple[tuple[int, int], ...]  # each run of blocks, as the bits start..stop-1

    @property
    def name(self) -> str:
        return f"{self.package.name}, in part"

    def fetch(self, files: Collection[str], target: Path, scratch: Path) -> None:
        url = self.package.url(scratch)
        tar = b"".join(
            _unpack_blocks(read_bytes(url, start // 8, stop // 8 + 1, self.package.timeout), start)
            for start, stop in self.blocks
        )
        for file in files:
            # A member's header opens with its name.
            header = tar.find(f"{self.package.prefix}{file}\0".encode())
            if header >= 0:
                content = header + tarfile.BLOCKSIZE
                size = tarfile.TarInfo.frombuf(tar[header:content], "utf-8", "strict").size
                save(tar[content : content + size], target / file)


def _unpack_blocks(packed: bytes, first_bit: int) -> bytes:
    """Unpacks bzip2 blocks, by shifting them to a byte boundary and adding a header."""
    shifted = (int.from_bytes(packed) << (first_bit % 8)).to_bytes(len(packed) + 1)[1:-1]
    stream = bz2.BZ2Decompressor()
    opening = stream.decompress(b"BZh9" + shifted)
    # The stream has no proper end, so the rest is drained until nothing more comes.
    return b"".join([opening, *iter(lambda: stream.decompress(b""), b"")])
