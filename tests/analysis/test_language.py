import json
from pathlib import Path

import numpy as np
import pytest
import spacy
from more_itertools import chunked

from samesense.core.text import Need
from samesense.resources import catalogue
from samesense.resources import language as adapter
from samesense.resources.graphs import gemm_graph
from samesense.resources.tok2vec import GEMM, Tok2Vec

CASES = (Path(__file__).parent.parent / "cases" / "contrast.jsonl").read_text("utf-8")
SENTENCES = [json.loads(line)["a"] for line in CASES.splitlines()[::3]]
SENTENCES += ["Let's go, y'all.", "There's a dog.", "I ain't gonna pay.", "c'mon, we gotta run"]


@pytest.mark.parametrize(
    ("needs", "skipped"), [(Need.PARSE | Need.ENTITIES, []), (Need.TAGS, ["parser", "ner"])]
)
def test_the_short_cuts_give_what_spacy_gives(engine, needs, skipped):
    language = engine.resources.language
    docs = language.nlp.pipe(SENTENCES, disable=skipped)
    for parse, doc in zip(language.parse(SENTENCES, needs), docs, strict=True):
        expected = [(t.lemma_.lower(), t.pos_, t.tag_, t.dep_, t.head.i) for t in doc]
        assert [word[2:] for word in parse.words] == expected
        assert [entity.label for entity in parse.entities] == [span.label_ for span in doc.ents]


def test_the_vocabulary_stops_growing(engine, monkeypatch):
    monkeypatch.setattr(adapter, "LASTING_WORDS", 50)
    language = adapter.Language(catalogue.SPACY.installed_folder(engine.settings.models))
    sizes = []
    for batch in range(4):
        language.parse([f"The code is word{batch}x{n}." for n in range(60)], Need.PARSE)
        sizes.append((len(list(language.nlp.vocab)), len(language.nlp.vocab.strings)))
    assert sizes[0] == sizes[-1]


def test_the_quicker_tok2vec_gives_spacys_vectors(engine):
    folder = catalogue.SPACY.installed_folder(engine.settings.models)
    theirs = spacy.load(folder, enable=["tok2vec"])
    ours = spacy.load(folder, enable=["tok2vec"])
    network = Tok2Vec(ours.get_pipe("tok2vec").model)
    for _ in range(2):  # the second time, every word is cached
        docs = [ours.make_doc(text) for text in SENTENCES]
        network.annotate(docs)
        for doc, expected in zip(docs, theirs.pipe(SENTENCES), strict=True):
            assert doc.tensor == pytest.approx(expected.tensor, abs=1e-3)


def test_a_token_gets_the_same_vector_in_any_batch(engine):
    nlp = engine.resources.language.nlp

    def vectors(batch_size):
        network = Tok2Vec(nlp.get_pipe("tok2vec").model)
        docs = [nlp.make_doc(text) for text in ["tea", *SENTENCES]]
        for batch in chunked(docs, batch_size):
            network.annotate(batch)
        return np.concatenate([doc.tensor for doc in docs])

    assert np.array_equal(vectors(1), vectors(50))


def test_the_shipped_graph_is_the_one_that_its_recipe_makes():
    assert GEMM.read_bytes() == gemm_graph()
