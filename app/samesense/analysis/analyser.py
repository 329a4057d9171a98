"""Runs the tagger, the parser and the encoder over texts, once for each distinct sentence."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from samesense.analysis.chunks import find_chunks
from samesense.analysis.folding import fold
from samesense.analysis.rewriting import Rewritten
from samesense.analysis.sentences import split_sentences
from samesense.analysis.values import find_values
from samesense.core.context import HelperThreads, checkpoint
from samesense.core.text import Analysis, Encoding, Entity, Need, Token
from samesense.resources.store import Resources

if TYPE_CHECKING:
    from samesense.resources.encoder import EncodedSentence
    from samesense.resources.language import Parse


class FoldedSentence(NamedTuple):
    """A sentence as the models read it."""

    start: int  # in the folded text
    text: str


def analyse(texts: Sequence[str], needs: Need, resources: Resources) -> list[Analysis]:
    """The analysis of each text, with the layers that `needs` names."""
    if not needs or not texts:
        return [Analysis(text) for text in texts]
    folded = [fold(text) for text in texts]
    sentences = [_sentences(text) for text in folded]
    distinct = list(dict.fromkeys(sentence.text for own in sentences for sentence in own))
    encoding = None
    # The encoder releases the GIL, so it can run on a second core while the parser works.
    with HelperThreads(1, "encoder") as helper:
        if Need.ENCODING in needs:
            encoding = helper.submit(resources.encoder.encode, distinct)
        parses = dict(zip(distinct, resources.language.parse(distinct, needs), strict=True))
    encoded = dict(zip(distinct, encoding.result(), strict=True)) if encoding else {}

    analyses = []
    for text, folded_text, own in zip(texts, folded, sentences, strict=True):
        checkpoint()
        analysis = _join(text, folded_text, own, parses)
        if Need.VALUES in needs:
            analysis = replace(analysis, values=find_values(analysis.tokens))
        if Need.CHUNKS in needs:
            analysis = replace(analysis, chunks=find_chunks(analysis.tokens, resources))
        if Need.ENCODING in needs and own:
            parts = [(parses[sentence.text], encoded[sentence.text]) for sentence in own]
            analysis = replace(analysis, encoding=_encoding(parts))
        analyses.append(analysis)
    return analyses


def _sentences(folded: Rewritten) -> list[FoldedSentence]:
    text = folded.text.replace("\n", " ")
    return [
        FoldedSentence(start, _lower_if_all_capitals(text[start:end]))
        for start, end in split_sentences(folded.text)
    ]


def _lower_if_all_capitals(sentence: str) -> str:
    """Lowers a sentence in capitals, since the tagger would take all its words for names."""
    if sentence.isupper() and " " in sentence and len(sentence.lower()) == len(sentence):
        return sentence.lower()
    return sentence


def _join(
    text: str, folded: Rewritten, sentences: list[FoldedSentence], parses: dict[str, "Parse"]
) -> Analysis:
    """One analysis from the sentences' parses, with offsets into the original text."""
    tokens: list[Token] = []
    entities: list[Entity] = []
    for number, (offset, sentence) in enumerate(sentences):
        first = len(tokens)
        words, found = parses[sentence]
        for i, (start, end, lemma, pos, tag, dep, head) in enumerate(words, first):
            word = folded.text[offset + start : offset + end]
            start, end = folded.starts[offset + start], folded.ends[offset + end - 1]
            tokens.append(
                Token(i, start, end, word, word.lower(), lemma, pos, tag, dep, first + head, number)
            )
        entities += [Entity(each.label, first + each.first, first + each.stop) for each in found]
    return Analysis(text, tuple(tokens), entities=tuple(entities))


def _encoding(sentences: list[tuple["Parse", "EncodedSentence"]]) -> Encoding:
    """Sums the vectors of each token's subword tokens, and keeps each sentence's embedding."""
    rows = []
    for parse, subwords in sentences:
        first_subwords = (
            np.searchsorted(subwords.starts, [word.start for word in parse.words], "right") - 1
        )
        rows.append(np.add.reduceat(subwords.vectors, first_subwords))
    words = np.concatenate(rows)
    weights = np.sqrt(np.einsum("ij,ij->i", words, words))
    words /= weights[:, None]
    return Encoding(words, weights, np.array([subwords.embedding for _, subwords in sentences]))
