import pytest

from samesense.analysis.analyser import analyse
from samesense.core.text import Need
from samesense.resources.store import Resources
from samesense.settings import Settings


@pytest.fixture(scope="session")
def read():
    """A text's analysis with its values, which needs the tagger alone."""
    resources = Resources(Settings())
    return lambda text: analyse([text], Need.TAGS | Need.VALUES, resources)[0]
