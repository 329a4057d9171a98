"""The models that are downloaded, and where each lives in the models' folder."""

from dataclasses import dataclass
from pathlib import Path

from samesense.errors import UnavailableError
from samesense.resources.receipt import find_damage


@dataclass(frozen=True)
class Model:
    name: str
    revision: str
    optional: bool = False
    layout: int = 1  # raise it when the converter's output changes, so that installs are rebuilt

    @property
    def label(self) -> str:
        return f"{self.name}@{self.revision[:7]}"

    def folder(self, root: Path) -> Path:
        """The revision is part of the path, so an upgrade never reads another version's files."""
        return root / f"{self.name}-{self.revision[:7]}"

    def installed_folder(self, root: Path) -> Path:
        if problem := self._problem(self.folder(root)):
            command = "samesense download --all" if self.optional else "samesense download"
            raise UnavailableError(f"The model {self.name} {problem}. Run `{command}`.")
        return self.folder(root)

    def _problem(self, folder: Path) -> str | None:
        try:
            if not folder.is_dir():
                return "is not installed"
            damage = find_damage(folder, self.layout, thorough=False)
        except OSError as error:
            return f"cannot be read ({error.strerror})"
        return damage and f"needs repair ({damage})"


SPACY = Model("en_core_web_md", "3.8.0")
WORDNET = Model("wordnet", "3.0")
ENCODER = Model("all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
ENTAILMENT = Model("nli-MiniLM2-L6-H768", "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d", optional=True)
