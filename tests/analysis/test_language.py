import json
from pathlib import Path

import pytest

from samesense.core.text import Need
from samesense.resources import catalogue
from samesense.resources import language as adapter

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
