"""The models that are downloaded, and where each lives in the models' folder."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from samesense.core.wordlists import WEIGHTS, short_hash
from samesense.errors import UnavailableError
from samesense.resources.receipt import find_damage


@dataclass(frozen=True)
class Model:
    name: str
    revision: str
    layout: int = 1  # raise it when the converter's output changes, so that installs are rebuilt
    trained: Path | None = None  # our own weights, which the converter merges into it

    @cached_property
    def label(self) -> str:
        own = f"+{short_hash(self.trained)}" if self.trained else ""
        return f"{self.name}@{self.revision[:7]}{own}"

    def folder(self, root: Path) -> Path:
        """The revision is part of the path, so an upgrade never reads another version's files."""
        return root / self.label.replace("@", "-")

    def installed_folder(self, root: Path, *, thorough: bool = False) -> Path:
        """`thorough` reads every file, and not only their sizes."""
        if problem := self._problem(self.folder(root), thorough):
            raise UnavailableError(f"The model {self.name} {problem}. Run `samesense download`.")
        return self.folder(root)

    def _problem(self, folder: Path, thorough: bool) -> str | None:
        try:
            if not folder.is_dir():
                return "is not installed"
            damage = find_damage(folder, self.layout, thorough=thorough)
        except OSError as error:
            return f"cannot be read ({error.strerror})"
        return damage and f"needs repair ({damage})"


SPACY = Model("en_core_web_md", "3.8.0")
WORDNET = Model("wordnet", "3.0")
ENCODER = Model("all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", layout=3)
JUDGE = Model(
    "nli-deberta-v3-xsmall",
    "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    layout=3,
    trained=WEIGHTS / "judge.safetensors",
)
MODELS = (SPACY, WORDNET, ENCODER, JUDGE)
