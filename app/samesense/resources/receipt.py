"""Records the files of an installed model in a receipt, so that later damage is noticed."""

import hashlib
import json
from pathlib import Path

from samesense.core.messages import Message

RECEIPT = "receipt.json"


def sha256(path: Path) -> str:
    """The file's SHA-256 checksum, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_receipt(folder: Path, layout: int) -> None:
    """Records the size and the checksum of every file in the folder."""
    files = {
        path.relative_to(folder).as_posix(): {"size": path.stat().st_size, "sha256": sha256(path)}
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path != folder / RECEIPT
    }
    (folder / RECEIPT).write_text(json.dumps({"layout": layout, "files": files}, indent=1))


def find_damage(folder: Path, layout: int, *, thorough: bool) -> Message | None:
    """What is wrong with the folder, if anything. Compares sizes, and if `thorough` contents."""
    try:
        receipt = json.loads((folder / RECEIPT).read_bytes())
        if receipt["layout"] != layout:
            return Message("model_of_other_release")
        for name, expected in receipt["files"].items():
            path = folder / name
            if not path.is_file():
                return Message("model_file_missing", file=name)
            if path.stat().st_size != expected["size"] or (
                thorough and sha256(path) != expected["sha256"]
            ):
                return Message("model_file_changed", file=name)
    except (FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
        return Message("model_receipt_unreadable", file=RECEIPT)
    return None
