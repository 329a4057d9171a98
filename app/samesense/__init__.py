"""How close two English texts are in meaning, whether they mean the same, and what differs."""

from typing import TYPE_CHECKING, Any

from samesense.errors import SameSenseError
from samesense.result import Comparison, Verdict
from samesense.version import __version__

if TYPE_CHECKING:
    from samesense.library import Engine

__all__ = ["Comparison", "Engine", "SameSenseError", "Verdict", "__version__"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `samesense --help` does not pay for NumPy and SciPy.
    if name == "Engine":
        from samesense.library import Engine

        return Engine
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
