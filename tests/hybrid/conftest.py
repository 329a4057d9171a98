from functools import partial

import pytest


@pytest.fixture(params=["hybrid", pytest.param("hybrid-nli", marks=pytest.mark.slow)])
def method(request):
    return request.param


@pytest.fixture
def hybrid(engine, method):
    return partial(engine.compare, method=method)
