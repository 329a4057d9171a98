"""Trains the chunker on CoNLL-2000 and reports its F1: python -m models.chunker.train DATA"""

import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import pycrfsuite
from spacy.tokens import Doc

from samesense.analysis.chunks import phrases
from samesense.resources.chunker import CHUNKER_WEIGHTS, Chunker, features
from samesense.resources.store import Resources
from samesense.settings import Settings

Sentence = list[tuple[str, str]]  # each word with its label

PARAMETERS = {"c1": 0.15, "c2": 0.3, "max_iterations": 100, "feature.possible_transitions": True}
LEARNED_TYPES = {"NP", "VP", "PP", "ADVP", "ADJP", "SBAR", "PRT"}  # the rest are 0.1% of chunks
TREEBANK_SPELLING = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "``": '"', "''": '"'}
HYPHEN = re.compile(r"(?<=\w)(-)(?=[A-Za-z])")


def read(path: Path) -> list[Sentence]:
    """The sentences of a CoNLL-2000 file."""
    return [
        [
            (TREEBANK_SPELLING.get(word, word.replace("\\/", "/")), label)
            for word, _, label in map(str.split, block.splitlines())
        ]
        for block in path.read_text(encoding="utf-8").strip().split("\n\n")
    ]


def split_hyphens(sentence: Sentence) -> Sentence:
    """The sentence with "third-quarter" as three tokens, which is how spaCy splits it."""
    return [
        (part, label.replace("B-", "I-") if index else label)
        for word, label in sentence
        for index, part in enumerate(HYPHEN.split(word))
    ]


def tagged(
    sentences: Iterable[Sentence], resources: Resources
) -> Iterator[tuple[list[str], list[str]]]:
    """Lower-case words with the tags that spaCy predicts, in place of the data set's own."""
    nlp = resources.language.nlp
    docs = (Doc(nlp.vocab, [word for word, _ in sentence]) for sentence in sentences)
    for doc in nlp.pipe(docs, disable=["parser", "ner", "lemmatizer"], batch_size=64):
        yield [token.lower_ for token in doc], [token.tag_ for token in doc]


def train(sentences: list[Sentence], resources: Resources, target: Path) -> None:
    """Writes a CRF trained on the sentences. Those with hyphens also enter in their split form."""
    hyphenated = [each for each in sentences if any(HYPHEN.search(word) for word, _ in each)]
    sentences = sentences + [split_hyphens(each) for each in hyphenated]
    trainer = pycrfsuite.Trainer(params=PARAMETERS, verbose=False)
    for sentence, (words, tags) in zip(sentences, tagged(sentences, resources), strict=True):
        labels = [label if label[2:] in LEARNED_TYPES else "O" for _, label in sentence]
        trainer.append(features(words, tags), labels)
    trainer.train(str(target))


def chunk_f1(sentences: list[Sentence], resources: Resources, chunker: Chunker) -> float:
    """The task's F1 in percent, over all eleven types. A chunk's type and ends must be right."""
    right = total = 0
    for sentence, (words, tags) in zip(sentences, tagged(sentences, resources), strict=True):
        gold = set(phrases([label for _, label in sentence]))
        found = set(phrases(chunker.labels(words, tags)))
        right += len(gold & found)
        total += len(gold) + len(found)
    return 100 * (2 * right) / total


def main(data: Path) -> None:
    """Trains on the training set, and prints the F1 on the test set."""
    resources = Resources(Settings.load())
    train(read(data / "conll2000" / "train.txt"), resources, CHUNKER_WEIGHTS)
    test = read(data / "conll2000" / "test.txt")
    print(f"Chunk F1 on the test set: {chunk_f1(test, resources, Chunker()):.2f}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
