"""Holds one engine's models. Each loads on first use, so a method pays only for those it needs."""

from functools import cached_property
from typing import TYPE_CHECKING

from samesense.resources import catalogue
from samesense.resources.wordnet import WordNet
from samesense.settings import Settings

if TYPE_CHECKING:
    from samesense.resources.chunker import Chunker
    from samesense.resources.encoder import Encoder
    from samesense.resources.language import Language
    from samesense.resources.runtime import Transformer
    from samesense.resources.vectors import WordVectors


class Resources:
    """The models in the folder that the settings name."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @cached_property
    def language(self) -> "Language":
        """spaCy's tagger, parser and entity recogniser."""
        from samesense.resources.language import Language

        return Language(catalogue.SPACY.installed_folder(self.settings.models))

    @cached_property
    def vectors(self) -> "WordVectors":
        """spaCy's word vectors."""
        import numpy as np

        from samesense.resources.vectors import WordVectors

        vectors = self.language.nlp.vocab.vectors
        return WordVectors(np.asarray(vectors.data), vectors.key2row)

    @cached_property
    def chunker(self) -> "Chunker":
        """The CRF that finds phrases."""
        from samesense.resources.chunker import Chunker

        return Chunker()

    @cached_property
    def wordnet(self) -> WordNet:
        """The WordNet database."""
        return WordNet(catalogue.WORDNET.installed_folder(self.settings.models))

    @cached_property
    def encoder(self) -> "Encoder":
        """The sentence encoder."""
        from samesense.resources.encoder import Encoder

        folder = catalogue.ENCODER.installed_folder(self.settings.models)
        return Encoder(folder, self.settings.threads)

    @cached_property
    def cross_encoder(self) -> "Transformer":
        """The judge's model, which reads two texts together."""
        from samesense.resources.runtime import Transformer

        folder = catalogue.JUDGE.installed_folder(self.settings.models)
        return Transformer(folder, self.settings.threads)
