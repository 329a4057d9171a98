"""Our 8-bit conversions against sentence-transformers, which gave the expected values."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("a", "b", "cosine"),
    [
        ("Refunds take 5 days.", "A refund takes 15 days.", 0.8652),
        ("I don't like unsweetened porridge", "The oatmeal wasn't to my taste", 0.5053),
        ("Knead the dough for ten minutes.", "Our router keeps rebooting.", 0.1201),
    ],
)
def test_the_encoder_gives_the_reference_cosines(engine, a, b, cosine):
    x, y = (pieces.embedding for pieces in engine.resources.encoder.encode([a, b]))
    assert x @ y / np.linalg.norm(x) / np.linalg.norm(y) == pytest.approx(cosine, abs=0.015)


def test_a_sentence_beyond_one_window_is_encoded_whole(engine):
    sentence = "[SEP] " * 99 + "end"
    [pieces] = engine.resources.encoder.encode([sentence])
    assert len(pieces.vectors) == len(pieces.starts) == 3 * 99 + 1
    assert sentence[pieces.starts[-1] :] == "end"


@settings(max_examples=15)
@given(st.lists(st.lists(st.integers(1_000, 20_000), min_size=2, max_size=18), max_size=6))
@pytest.mark.slow
def test_an_input_gets_the_same_bits_in_any_company(engine, inputs):
    marks = [[piece % 8 for piece in each] for each in inputs]
    judge, encoder = engine.resources.cross_encoder, engine.resources.encoder._transformer
    for model, columns in ((judge, (inputs, marks)), (encoder, (inputs,))):
        for place, together in enumerate(model.run(*columns)):
            [alone] = model.run(*([column[place]] for column in columns))
            assert np.array_equal(alone, together)
