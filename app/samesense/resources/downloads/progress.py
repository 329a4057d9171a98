"""The progress bar, in the style of the one that Hugging Face's client draws."""

from typing import NoReturn

from tqdm import tqdm


def progress_bar(name: str, size: int | None) -> "tqdm[NoReturn]":
    """Drawn on standard error, and only when that is a terminal."""
    return tqdm(desc=name, total=size, unit="B", unit_scale=True, disable=None)
