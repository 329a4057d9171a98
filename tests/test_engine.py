import pytest

from samesense import Engine, SameSenseError
from samesense.errors import InvalidInputError
from samesense.methods.papers.overlap import Overlap
from samesense.settings import Settings
from samesense.testing import assert_answer


@pytest.mark.parametrize(
    ("pair", "message"),
    [
        (("a", 5), "Text b is of type int"),
        (("a" * 20_001, "b"), "Text a has 20,001 characters, and the limit is 20,000"),
        (("a", "b\ud800"), "lone surrogate"),
        (("a", "b", "c"), "must be two texts"),
        ("ab", "must be two texts"),
    ],
)
def test_a_bad_pair_gets_its_error_and_spares_the_others(engine, pair, message):
    pairs = [("x", "x"), pair, ("x", "y")]
    first, error, last = engine.compare_each(pairs, "overlap")
    assert (first.score, last.score) == (5, 0)
    assert message in str(error)
    with pytest.raises(InvalidInputError, match=r"^pairs\[1\]: "):
        engine.compare_many(pairs, "overlap")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "cosine"}, "Unknown method 'cosine'. Use one of: hybrid, "),
        ({"word_similarity": "wordnet"}, "does not apply to hybrid"),
        ({"method": "bipartite-words", "word_similarity": "disco"}, "vectors, wordnet, combined"),
    ],
)
def test_a_bad_option_lists_the_good_ones(engine, options, message):
    with pytest.raises(InvalidInputError, match=message):
        engine.compare("a", "b", **options)


def test_a_fault_in_one_pair_stays_there_and_logs_no_text(engine, monkeypatch, caplog):
    compare = Overlap.compare

    def faulty(self, a, b, *, links):
        if "secret" in (a.text, b.text):
            raise KeyError("secret")
        return compare(self, a, b, links=links)

    monkeypatch.setattr(Overlap, "compare", faulty)
    good, bad = engine.compare_each([("x", "x"), ("x", "secret")], "overlap")
    assert good.score == 5 and isinstance(bad, SameSenseError)
    assert "KeyError" in caplog.text and "secret" not in caplog.text + str(bad)


def test_one_text_against_many_is_analysed_once_even_without_the_cache():
    engine = Engine.load(Settings(cache_bytes=0))
    engine.compare_many([("the question", f"answer {n} " * 50) for n in range(300)], "overlap")
    assert engine.cache.misses == 301


def test_the_cache_keeps_recent_texts_within_its_bytes():
    engine = Engine.load(Settings(cache_bytes=10_000))
    for number in [*range(50), 49, 0]:
        engine.compare(f"text {number}", f"text {number}", "overlap")
    assert (engine.cache.hits, engine.cache.misses) == (1, 51)


def test_assert_answer_passes_a_doubtful_answer_unless_it_is_given_a_minimum(engine, monkeypatch):
    monkeypatch.setattr("samesense.testing._engine", lambda: engine)
    case = "The house is fairly roomy.", "It is a big house."
    assert assert_answer(*case).sure is False
    with pytest.raises(AssertionError, match=r"below your minimum of 0\.99"):
        assert_answer(*case, min_probability=0.99)


def test_a_bad_setting_is_named(monkeypatch):
    monkeypatch.setenv("SAMESENSE_MAX_TEXT_CHARS", "many")
    with pytest.raises(InvalidInputError, match=r"^SAMESENSE_MAX_TEXT_CHARS: "):
        Engine.load()
