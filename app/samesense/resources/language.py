"""Tags and parses sentences with spaCy, and returns plain data."""

import unicodedata
from collections.abc import Sequence
from contextlib import nullcontext
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import spacy
from more_itertools import constrained_batches
from spacy.tokens import Doc

from samesense.core.context import checkpoint
from samesense.core.text import Entity, Need
from samesense.resources.tok2vec import Tok2Vec

BATCH_CHARS = 3_000  # keeps the networks' work inside the processor's cache, and memory flat
CACHED_LEMMAS = 50_000
LASTING_WORDS = 20_000  # new words that may stay in spaCy's vocabulary
NETWORKS = {"tagger": Need.TAGS, "parser": Need.PARSE, "ner": Need.ENTITIES}
# spaCy would work out 23 attributes for each new word. The pipeline reads only these.
NEEDED_ATTRIBUTES = ("LOWER", "NORM", "PREFIX", "SUFFIX", "SHAPE", "IS_SPACE")
# The first words of the attribute ruler's patterns of two words, such as "let 's".
OPENS_TWO_WORD_RULE = frozenset({"ai", "gon", "got", "let", "c'm", "y", "y'"})


class ParsedWord(NamedTuple):
    """One token, with the fields that `core.text.Token` describes."""

    start: int  # offsets and `head` count within the sentence
    end: int
    lemma: str
    pos: str
    tag: str
    dep: str
    head: int


class Parse(NamedTuple):
    """One sentence's tokens and named entities."""

    words: list[ParsedWord]
    entities: list[Entity]


Tagged = tuple[str, str, str]  # a word, its tag and its dependency label


class Language:
    """spaCy's pipeline. It is not thread-safe, so the engine's lock guards it."""

    def __init__(self, folder: Path) -> None:
        # The strings only spell out the 685,000 words that have a vector, and take 100 MB.
        self.nlp = spacy.load(folder, exclude=["senter", "strings"])
        getters = self.nlp.vocab.lex_attr_getters  # type: ignore[attr-defined]
        for attribute in set(getters) - {
            self.nlp.vocab.strings[name] for name in NEEDED_ATTRIBUTES
        }:
            del getters[attribute]
        # The lemmatizer searches these long lists for every word, which is faster in a set.
        index = self.nlp.get_pipe("lemmatizer").lookups.get_table("lemma_index")  # type: ignore[attr-defined]
        index.update({pos: frozenset(lemmas) for pos, lemmas in index.items()})
        self._tok2vec = Tok2Vec(self.nlp.get_pipe("tok2vec").model)  # type: ignore[attr-defined]
        self._lemmas: dict[Tagged, tuple[str, str]] = {}  # each with its lemma and universal tag
        self._most_lexemes = len(self.nlp.vocab) + LASTING_WORDS

    def parse(self, sentences: Sequence[str], needs: Need) -> list[Parse]:
        """Tags each sentence, and parses it or finds its entities if `needs` asks for that."""
        wanted = needs | Need.TAGS
        networks = [self.nlp.get_pipe(name) for name, need in NETWORKS.items() if need in wanted]
        parses: dict[str, Parse] = {}
        with_words = [text for text in sentences if any(map(str.isalnum, text))]
        for batch in constrained_batches(with_words, BATCH_CHARS, strict=False):
            checkpoint()
            # The first words stay in the vocabulary, which saves making them anew for each batch.
            # Later ones are freed with the memory zone, or the vocabulary would grow without end.
            is_full = len(self.nlp.vocab) >= self._most_lexemes
            with self.nlp.memory_zone() if is_full else nullcontext():
                docs = [self.nlp.make_doc(text) for text in batch]
                self._tok2vec.annotate(docs)
                for network in networks:
                    network.set_annotations(docs, network.predict(docs))  # type: ignore[attr-defined]
                parses.update(zip(batch, self._copy_out(docs), strict=True))
        return [parses.get(text) or _symbols(text, needs) for text in sentences]

    def _copy_out(self, docs: list[Doc]) -> list[Parse]:
        """Copies what spaCy found into plain data, with the lemmas and universal tags."""
        tagged = [[(token.text, token.tag_, token.dep_) for token in doc] for doc in docs]
        cacheable = [not any(map(_needs_context, own)) for own in tagged]
        self._cache_lemmas([word for own in compress(tagged, cacheable) for word in own])
        parses = []
        for doc, own, is_cached in zip(docs, tagged, cacheable, strict=True):
            lemmas = [self._lemmas[word] for word in own] if is_cached else self._apply_rules(doc)
            words = [
                ParsedWord(token.idx, token.idx + len(text), lemma, pos, tag, dep, token.head.i)
                for token, (text, tag, dep), (lemma, pos) in zip(doc, own, lemmas, strict=True)
            ]
            entities = [Entity(entity.label_, entity.start, entity.end) for entity in doc.ents]
            parses.append(Parse(words, entities))
        return parses

    def _cache_lemmas(self, tagged: list[Tagged]) -> None:
        """Looks up the new words' lemmas. spaCy's rules cost as much as its networks."""
        if len(self._lemmas) > CACHED_LEMMAS:
            self._lemmas.clear()
        if new := [word for word in dict.fromkeys(tagged) if word not in self._lemmas]:
            doc = Doc(self.nlp.vocab, words=[text for text, _, _ in new])
            for token, (_, tag, dep) in zip(doc, new, strict=True):
                token.tag_, token.dep_ = tag, dep
            self._lemmas.update(zip(new, self._apply_rules(doc), strict=True))

    def _apply_rules(self, doc: Doc) -> list[tuple[str, str]]:
        """Each token's lemma and universal tag."""
        lemmatizer = self.nlp.get_pipe("lemmatizer")
        lemmatizer(self.nlp.get_pipe("attribute_ruler")(doc))
        lemmatizer.cache.clear()  # type: ignore[attr-defined]  # it has no bound of its own
        return [(token.lemma_.lower(), token.pos_) for token in doc]


def _needs_context(word: Tagged) -> bool:
    """Whether the word opens a rule of two words, so that its sentence cannot use the cache."""
    text, _, dep = word
    return dep == "expl" or text.lower() in OPENS_TWO_WORD_RULE


def _symbols(sentence: str, needs: Need) -> Parse:
    """The parse of a sentence without letters or digits, in which each character is a token."""
    dep = "ROOT" if Need.PARSE in needs else ""
    marks = [(start, mark) for start, mark in enumerate(sentence) if mark != " "]
    words = [
        ParsedWord(start, start + 1, mark, *_tags_of_mark(mark), dep, index)
        for index, (start, mark) in enumerate(marks)
    ]
    return Parse(words, [])


def _tags_of_mark(mark: str) -> tuple[str, str]:
    return ("PUNCT", ".") if unicodedata.category(mark).startswith("P") else ("SYM", "SYM")
