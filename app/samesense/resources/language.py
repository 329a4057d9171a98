"""spaCy: sentences in, plain data out."""

import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

import spacy
from spacy.tokens import Doc

from samesense.core.context import checkpoint
from samesense.core.text import Entity, Need

BATCH_CHARS = 3_000  # keeps the networks' work inside the processor's cache, and memory flat
REMEMBERED_LEMMAS = 50_000
LASTING_WORDS = 20_000
NETWORKS = {"tok2vec": Need.TAGS, "tagger": Need.TAGS, "parser": Need.PARSE, "ner": Need.ENTITIES}
# spaCy would work out 23 attributes for each new word. The pipeline reads only these.
READ_OF_A_WORD = ("LOWER", "NORM", "PREFIX", "SUFFIX", "SHAPE", "IS_SPACE")
# The first words of the attribute ruler's patterns of two words, such as "let 's".
OPENS_TWO_WORD_RULE = frozenset({"ai", "gon", "got", "let", "c'm", "y", "y'"})


class Word(NamedTuple):
    start: int  # offsets and `head` count within the sentence
    end: int
    lemma: str
    pos: str
    tag: str
    dep: str
    head: int


class Parse(NamedTuple):
    words: list[Word]
    entities: list[Entity]


Tagged = tuple[str, str, str]  # a word, its tag and its dependency label


class Language:
    """Not safe under threads: the engine's lock guards it."""

    def __init__(self, folder: Path) -> None:
        # The strings only spell out the 685,000 words that have a vector, and take 100 MB.
        self.nlp = spacy.load(folder, exclude=["senter", "strings"])
        getters = self.nlp.vocab.lex_attr_getters  # type: ignore[attr-defined]
        for attribute in set(getters) - {self.nlp.vocab.strings[name] for name in READ_OF_A_WORD}:
            del getters[attribute]
        # The lemmatizer searches these long lists for every word.
        index = self.nlp.get_pipe("lemmatizer").lookups.get_table("lemma_index")  # type: ignore[attr-defined]
        index.update({pos: frozenset(lemmas) for pos, lemmas in index.items()})
        self._known: dict[Tagged, tuple[str, str]] = {}  # each with its lemma and universal tag
        self._most_lexemes = len(self.nlp.vocab) + LASTING_WORDS

    def parse(self, sentences: Sequence[str], needs: Need) -> list[Parse]:
        networks = [
            self.nlp.get_pipe(name) for name, need in NETWORKS.items() if need in needs | Need.TAGS
        ]
        parses: dict[str, Parse] = {}
        for batch in _batches([text for text in sentences if any(map(str.isalnum, text))]):
            checkpoint()
            # The first words stay in the vocabulary, which saves making them anew for each batch.
            # After that a zone frees them, or the vocabulary would grow with every new word.
            is_full = len(self.nlp.vocab) >= self._most_lexemes
            with self.nlp.memory_zone() if is_full else nullcontext():
                docs = [self.nlp.make_doc(text) for text in batch]
                for network in networks:
                    network.set_annotations(docs, network.predict(docs))  # type: ignore[attr-defined]
                parses.update(zip(batch, self._copy_out(docs), strict=True))
        return [parses.get(text) or _symbols(text, needs) for text in sentences]

    def _copy_out(self, docs: list[Doc]) -> list[Parse]:
        tagged = [[(token.text, token.tag_, token.dep_) for token in doc] for doc in docs]
        in_context = [any(map(_rules_its_neighbour, own)) for own in tagged]
        self._learn(
            [w for own, apart in zip(tagged, in_context, strict=True) if not apart for w in own]
        )
        parses = []
        for doc, own, apart in zip(docs, tagged, in_context, strict=True):
            lemmas = self._apply_rules(doc) if apart else map(self._known.__getitem__, own)
            words = [
                Word(token.idx, token.idx + len(text), lemma, pos, tag, dep, token.head.i)
                for token, (text, tag, dep), (lemma, pos) in zip(doc, own, lemmas, strict=True)
            ]
            parses.append(Parse(words, [Entity(e.label_, e.start, e.end) for e in doc.ents]))
        return parses

    def _learn(self, tagged: list[Tagged]) -> None:
        """spaCy's rules for lemmas cost as much as its networks, so each case is run only once."""
        if len(self._known) > REMEMBERED_LEMMAS:
            self._known.clear()
        if new := [word for word in dict.fromkeys(tagged) if word not in self._known]:
            doc = Doc(self.nlp.vocab, words=[text for text, _, _ in new])
            for token, (_, tag, dep) in zip(doc, new, strict=True):
                token.tag_, token.dep_ = tag, dep
            self._known.update(zip(new, self._apply_rules(doc), strict=True))

    def _apply_rules(self, doc: Doc) -> list[tuple[str, str]]:
        lemmatizer = self.nlp.get_pipe("lemmatizer")
        lemmatizer(self.nlp.get_pipe("attribute_ruler")(doc))
        lemmatizer.cache.clear()  # type: ignore[attr-defined]  # it has no bound of its own
        return [(token.lemma_.lower(), token.pos_) for token in doc]


def _rules_its_neighbour(word: Tagged) -> bool:
    text, _, dep = word
    return dep == "expl" or text.lower() in OPENS_TWO_WORD_RULE


def _batches(sentences: list[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for sentence in sentences:
        batch.append(sentence)
        if (size := size + len(sentence)) >= BATCH_CHARS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _symbols(sentence: str, needs: Need) -> Parse:
    """Where there is no letter or digit, there is nothing for the networks to find."""
    dep = "ROOT" if Need.PARSE in needs else ""
    marks = [(start, mark) for start, mark in enumerate(sentence) if mark != " "]
    words = [
        Word(start, start + 1, mark, *_tags_of_mark(mark), dep, place)
        for place, (start, mark) in enumerate(marks)
    ]
    return Parse(words, [])


def _tags_of_mark(mark: str) -> tuple[str, str]:
    return ("PUNCT", ".") if unicodedata.category(mark).startswith("P") else ("SYM", "SYM")
