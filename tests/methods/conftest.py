import pytest


@pytest.fixture(scope="session")
def linked(engine):
    """The matched links of a comparison, as (text in a, text in b) -> link."""

    def compare(a, b, method, word_similarity=None):
        links = engine.compare(a, b, method, word_similarity).links
        return {(link.a[0].text, link.b[0].text): link for link in links if link.a and link.b}

    return compare


@pytest.fixture(scope="session")
def terms(engine):
    """A comparison's breakdown, as name -> value."""

    def compare(a, b, method, word_similarity=None):
        breakdown = engine.compare(a, b, method, word_similarity).breakdown
        return {term.name: term.value for term in breakdown}

    return compare
