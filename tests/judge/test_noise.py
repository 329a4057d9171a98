"""Text that is not prose must not cost the judge more than prose. Its cost is counted in tokens."""

import random
import string

import pytest

from samesense.analysis.folding import fold

LENGTH = 2_400
SENTENCE = (
    "The tenant, who has lived in the flat above the bakery since the spring of last year, must "
    "give written notice to the landlord before leaving, must return every key that was handed "
    "over, and must {} the carpets, the curtains and the oven, unless both sides agree otherwise "
    "in writing or the building is sold to a new owner who plans to renovate the whole of it."
)


def gibberish(word_length, alphabet=string.ascii_lowercase):
    draw = random.Random(0).choices
    return [
        " ".join("".join(draw(alphabet, k=word_length)) for _ in range(LENGTH // word_length))
        for _ in "ab"
    ]


NOISE = {
    "two letters": ("ab" * (LENGTH // 2), "ba" * (LENGTH // 2)),
    "one word without spaces": ("information" * 220, "informations" * 200),
    "a gene": gibberish(LENGTH, "ACGT"),
    "base64": gibberish(76, string.ascii_letters + string.digits + "+/"),
    "random words": gibberish(8),
}


@pytest.fixture
def tokens_read(engine, monkeypatch):
    """The length of each input that the real judge is given."""
    judge, lengths = engine.resources.cross_encoder, []
    run = judge.run

    def counting(ids, marks):
        lengths.extend(map(len, ids))
        return run(ids, marks)

    monkeypatch.setattr(judge, "run", counting)
    return lengths


@pytest.mark.parametrize("name", NOISE)
def test_noise_is_compared_as_written(engine, tokens_read, name):
    a, b = NOISE[name]
    assert not engine.compare(a, b, links=False).same
    assert engine.compare(a, a, links=False).same
    assert sum(tokens_read) < LENGTH / 4  # half of what two texts of prose have


@pytest.mark.parametrize("character", ["½", "ﷺ", "²"])
def test_folding_does_not_multiply_the_length_of_a_text(character):
    assert len(fold(character * 20_000).text) < 24_000


def test_every_fraction_of_a_long_recipe_is_folded():
    assert fold("Stir in 1½ cups of flour and bake. " * 500).text.count("1 1/2") == 500


def test_a_long_sentence_of_prose_is_still_read(engine, tokens_read):
    engine.compare(SENTENCE.format("clean"), SENTENCE.format("wash"), links=False)
    assert len(tokens_read) == 1
