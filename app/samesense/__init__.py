"""How close two English texts are in meaning, whether they mean the same, and what differs."""

import os
from typing import TYPE_CHECKING, Any

from samesense.core.result import Comparison, Verdict
from samesense.core.version import __version__
from samesense.errors import SameSenseError

if TYPE_CHECKING:
    from samesense.library import Engine

__all__ = ["Comparison", "Engine", "SameSenseError", "Verdict", "__version__"]

# Otherwise importing ONNX Runtime writes a device id and starts reporting to Microsoft. Set here,
# so that it precedes every import of ours, and child processes inherit it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `samesense --help` does not pay for NumPy and SciPy.
    if name == "Engine":
        from samesense.library import Engine

        return Engine
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
