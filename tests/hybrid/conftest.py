from functools import partial

import pytest


@pytest.fixture(params=["hybrid", "hybrid-nli"])
def method(request):
    if request.param == "hybrid-nli":
        request.getfixturevalue("entailment")
    return request.param


@pytest.fixture
def hybrid(engine, method):
    return partial(engine.compare, method=method)
