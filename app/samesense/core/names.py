"""What the page and the HTML reports call methods, verdicts, kinds, tasks and controls."""

import tomllib

from samesense.core.wordlists import DATA

NAMES: dict[str, dict[str, str]] = tomllib.loads((DATA / "names.toml").read_text(encoding="utf-8"))
