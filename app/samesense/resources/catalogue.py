"""The models that are downloaded, and where each lives in the models' folder."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from samesense.core.wordlists import WEIGHTS, short_hash
from samesense.errors import UnavailableError
from samesense.resources.receipt import find_damage


@dataclass(frozen=True)
class Model:
    """A pretrained model at one fixed revision."""

    name: str
    revision: str
    layout: int = 1  # raise it when the converter's output changes, so that installs are rebuilt
    trained: Path | None = None  # our own weights, which the converter merges into it

    @cached_property
    def label(self) -> str:
        """Its name and revision, and the hash of our own weights if it has any, for signatures."""
        own = f"+{short_hash(self.trained)}" if self.trained else ""
        return f"{self.name}@{self.revision[:7]}{own}"

    def folder(self, root: Path) -> Path:
        """Where it is installed. The path holds the revision, so versions never share files."""
        return root / self.label.replace("@", "-")

    def installed_folder(self, root: Path, *, thorough: bool = False) -> Path:
        """The model's folder. Raises if it is missing or damaged.

        `thorough` checks the content of every file, and not only its size.
        """
        folder = self.folder(root)
        try:
            if not folder.is_dir():
                raise UnavailableError("model_not_installed", model=self.name)
            damage = find_damage(folder, self.layout, thorough=thorough)
        except OSError as error:
            raise UnavailableError(
                "model_unreadable", model=self.name, cause=error.strerror
            ) from error
        if damage:
            raise UnavailableError("model_damaged", model=self.name, damage=damage)
        return folder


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
