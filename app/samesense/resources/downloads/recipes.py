"""For each model: its files' checksums, its sources in order, and how it is converted."""

import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from samesense.resources import catalogue
from samesense.resources.catalogue import Model
from samesense.resources.downloads.conda import CondaExcerpt, CondaPackage
from samesense.resources.downloads.sources import HubRepository, ModelSource, ZipArchives

MANIFEST = Path(__file__).with_name("manifest.sha256")
SPACY_RELEASES = "https://github.com/explosion/spacy-models/releases/download"
NLTK_CORPORA = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora"
# The 9 MB of nltk_data-2022.05.27-ha770c72_0.tar.bz2 (496 MB) that hold our WordNet files.
WORDNET_BLOCKS = (
    (22_427_100, 23_453_476),
    (916_011_828, 917_631_930),
    (1_254_947_199, 1_264_956_700),
    (1_281_905_327, 1_310_874_924),
    (1_520_058_195, 1_521_613_119),
    (1_554_945_233, 1_556_613_897),
    (1_558_281_701, 1_566_997_216),
    (1_660_349_267, 1_670_698_926),
    (1_769_728_608, 1_772_633_594),
    (3_390_992_922, 3_396_375_233),
)


@dataclass(frozen=True)
class Recipe:
    """How to install one model."""

    model: Model
    checksums: Mapping[str, str]
    sources: tuple[ModelSource, ...]
    build: Callable[[Path, Path], None]  # from the fetched files to the installed folder


def checksums(model: Model) -> dict[str, str]:
    """The checksum of each of the model's files, from a manifest in `sha256sum`'s format."""
    entries = (line.split("  ") for line in MANIFEST.read_text().splitlines())
    prefix = f"{model.name}/"
    return {path.removeprefix(prefix): sha for sha, path in entries if path.startswith(prefix)}


def _copy(source: Path, target: Path) -> None:
    shutil.copytree(source, target, dirs_exist_ok=True)


# The converters are imported late, so that a run with nothing to do is quick.
def _build_wordnet(source: Path, target: Path) -> None:
    from samesense.resources.wordnet_build import build_wordnet

    build_wordnet(source, target)
    shutil.copyfile(source / "wordnet" / "LICENSE", target / "LICENSE")


def _build_encoder(source: Path, target: Path) -> None:
    from samesense.resources.graphs import build_encoder

    build_encoder(source, target)


def _build_judge(source: Path, target: Path) -> None:
    from samesense.resources.graphs import build_judge

    assert catalogue.JUDGE.trained
    build_judge(source, target, catalogue.JUDGE.trained)


def _spacy(model: Model) -> Recipe:
    release = f"{model.name}-{model.revision}"
    folder = f"{model.name}/{release}/"
    makers = ZipArchives((f"{SPACY_RELEASES}/{release}/{release}-py3-none-any.whl",), folder)
    mirror = CondaPackage(
        f"spacy-model-{model.name}", model.revision, "noarch", f"site-packages/{folder}"
    )
    return Recipe(model, checksums(model), (makers, mirror), _copy)


def _wordnet(model: Model) -> Recipe:
    makers = ZipArchives((f"{NLTK_CORPORA}/wordnet.zip", f"{NLTK_CORPORA}/wordnet_ic.zip"))
    mirror = CondaPackage("nltk_data", "2022.05.27", "linux-64", "lib/nltk_data/corpora/")
    sources = makers, CondaExcerpt(mirror, WORDNET_BLOCKS), mirror
    return Recipe(model, checksums(model), sources, _build_wordnet)


def _transformer(model: Model, owner: str, build: Callable[[Path, Path], None]) -> Recipe:
    hub = HubRepository(f"{owner}/{model.name}", model.revision)
    return Recipe(model, checksums(model), (hub,), build)


RECIPES = (
    _spacy(catalogue.SPACY),
    _wordnet(catalogue.WORDNET),
    _transformer(catalogue.ENCODER, "sentence-transformers", _build_encoder),
    _transformer(catalogue.JUDGE, "cross-encoder", _build_judge),
)
