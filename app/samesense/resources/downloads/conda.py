"""Packages on conda-forge, as a mirror for machines that cannot reach the makers' sources."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from rattler import Client, Gateway
from rattler.networking import RetryMiddleware
from rattler.package_streaming import PackageArchive

from samesense.resources.downloads.transfer import download, save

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
        url = asyncio.run(asyncio.wait_for(self._find(scratch / "index"), self.timeout))
        asyncio.run(self._unpack(download(url, scratch, self.timeout), files, target))

    async def _find(self, cache: Path) -> str:
        spec = f"{self.package} =={self.version}"
        gateway = Gateway(cache, client=Client([RetryMiddleware()]))
        found = await gateway.query([self.channel], [self.subdir], [spec], recursive=False)
        records = [record for subdir in found for record in subdir]
        if not records:
            raise LookupError(f"it has no {self.package} {self.version}")
        return max(records, key=lambda record: record.build_number).url

    async def _unpack(self, archive: Path, files: Collection[str], target: Path) -> None:
        package = await PackageArchive.from_path(archive)
        contents = await package.read_files(self.prefix + file for file in files)
        for file in files:
            if (content := contents[self.prefix + file]) is not None:
                save(content, target / file)
