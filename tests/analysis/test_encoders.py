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
    first, second = (encoded.embedding for encoded in engine.resources.encoder.encode([a, b]))
    assert first @ second / np.linalg.norm(first) / np.linalg.norm(second) == pytest.approx(
        cosine, abs=0.015
    )


def test_a_sentence_beyond_one_window_is_encoded_whole(engine):
    sentence = "[SEP] " * 99 + "end"
    [encoded] = engine.resources.encoder.encode([sentence])
    assert len(encoded.vectors) == len(encoded.starts) == 3 * 99 + 1
    assert sentence[encoded.starts[-1] :] == "end"


@settings(max_examples=15)
@given(st.lists(st.lists(st.integers(1_000, 20_000), min_size=2, max_size=18), max_size=6))
@pytest.mark.slow
def test_an_input_gets_the_same_bits_in_any_batch(engine, inputs):
    marks = [[token_id % 8 for token_id in each] for each in inputs]
    judge, encoder = engine.resources.cross_encoder, engine.resources.encoder._transformer
    for model, columns in ((judge, (inputs, marks)), (encoder, (inputs,))):
        for index, together in enumerate(model.run(*columns)):
            [alone] = model.run(*([column[index]] for column in columns))
            assert np.array_equal(alone, together)
