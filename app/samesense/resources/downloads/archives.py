"""Takes the wanted files out of an archive.

Only our own names become paths, so nothing in an archive can choose where it is written.
"""

import shutil
import tarfile
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import IO

Wanted = Mapping[str, Path]  # a name in the archive, and where that file goes


def unpack_zip(archive: Path, wanted: Wanted) -> None:
    with zipfile.ZipFile(archive) as members:
        for name in wanted.keys() & members.namelist():
            with members.open(name) as content:
                save(content, wanted[name])


def unpack_tar(stream: IO[bytes], wanted: Wanted) -> None:
    """Reads no further than the last wanted file."""
    waiting = dict(wanted)
    with tarfile.open(fileobj=stream, mode="r|") as members:
        for member in members:
            if member.name in waiting and member.isfile():
                content = members.extractfile(member)
                assert content is not None
                save(content, waiting.pop(member.name))
                if not waiting:
                    return


def save(content: IO[bytes], path: Path) -> None:
    """Writes a private file, because NLTK refuses data that another account can change."""
    for folder in reversed(path.parents):
        if not folder.exists():
            folder.mkdir(mode=0o700)
    path.touch(mode=0o600)
    with path.open("wb") as file:
        shutil.copyfileobj(content, file)
