"""The record of what an installed model's folder held, by which later damage is noticed."""

import hashlib
import json
from pathlib import Path

RECEIPT = "receipt.json"


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_receipt(folder: Path, layout: int) -> None:
    files = {
        path.relative_to(folder).as_posix(): {"size": path.stat().st_size, "sha256": sha256(path)}
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path != folder / RECEIPT
    }
    (folder / RECEIPT).write_text(json.dumps({"layout": layout, "files": files}, indent=1))


def find_damage(folder: Path, layout: int, *, thorough: bool) -> str | None:
    """What is wrong with the folder. Compares sizes, and if `thorough` the contents too."""
    try:
        receipt = json.loads((folder / RECEIPT).read_bytes())
        if receipt["layout"] != layout:
            return "another release of SameSense installed it"
        for name, expected in receipt["files"].items():
            path = folder / name
            if not path.is_file():
                return f"{name} is missing"
            if path.stat().st_size != expected["size"] or (
                thorough and sha256(path) != expected["sha256"]
            ):
                return f"{name} has changed"
    except (FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
        return f"{RECEIPT} is missing or unreadable"
    return None
