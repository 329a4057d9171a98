from pathlib import Path

import pytest

from samesense.analysis.values.agreement import Agreement, compare_values

# Nothing but the next or the previous word marks these as values.
NOT_FOUND = {
    "show me the march invoice | show me the april invoice",
    "code ABCD | code ABCE",
}


def cases():
    table = Path(__file__).with_name("comparisons.txt").read_text(encoding="utf-8")
    for section in table.split("== ")[1:]:
        name, *lines = section.strip().splitlines()
        for line in lines:
            marks = [pytest.mark.xfail(strict=True)] if line in NOT_FOUND else []
            yield pytest.param(*line.split(" | "), Agreement[name], id=line, marks=marks)


@pytest.mark.parametrize(("a", "b", "expected"), list(cases()))
def test_agreement(read, a, b, expected):
    found = read(a).values, read(b).values
    spelt = [[value.canonical for value in values] for values in found]
    assert [len(values) for values in found] == [1, 1], spelt
    (one,), (other,) = found
    assert compare_values(one, other) is expected, spelt
    assert compare_values(other, one) is expected.mirrored
