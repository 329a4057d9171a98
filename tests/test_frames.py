"""The library on DataFrames, Series and arrays."""

from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pytest
from examples.clean_table import SUPPLIERS, cleaned

from samesense.errors import InvalidInputError

ORDER = "Where is my order?"
FRAMES = pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame], ids=["pandas", "polars"])
MISSING = [None, float("nan"), np.float32("nan"), pd.NA, pd.NaT, np.datetime64("NaT", "s")]


def members(groups):
    return {group.keep: [each.index for each in group.duplicates] for group in groups}


@FRAMES
def test_cells_of_any_type_are_compared_and_missing_ones_are_blank(engine, frame):
    march, april = date(2031, 3, 1), date(2031, 4, 1)
    table = frame(
        {
            "item": ["Kettle", "kettle", "Kettle", "Kettle", None, None, "Socks", "Socks"],
            "count": [2, 2, 3, 2, None, None, 7, None],
            "due": [march, march, march, april, None, None, None, march],
        }
    )
    assert members(engine.duplicates(table, columns=["item", "count", "due"])) == {0: [1], 6: [7]}
    for one in (engine.duplicates(table, columns="count"), engine.duplicates(table["count"])):
        assert members(one) == {0: [1, 3]}


def test_every_kind_of_missing_value_is_blank_and_results_are_positions(engine):
    texts = [*MISSING, *MISSING, ORDER, ORDER]
    series = pd.Series(texts, index=range(100, 114), dtype=object)
    for given in (texts, series, np.array(texts, object)):
        assert members(engine.duplicates(given)) == {12: [13]}
    assert members(engine.duplicates(series.to_frame(), columns=[0])) == {12: [13]}
    for dtype in ("string", "category", "datetime64[ns]", "Int64", "boolean", "timedelta64[ns]"):
        assert engine.duplicates(pd.Series([None, None], dtype=dtype)) == []
    assert engine.duplicates(pl.Series([float("nan")] * 2)) == []


@pytest.mark.parametrize(
    ("texts", "columns", "message"),
    [
        (pd.DataFrame({"a": ["x"]}), None, r"a table \(DataFrame\).*columns="),
        (pl.DataFrame({"a": ["x"]}), [], r"a table \(DataFrame\).*columns="),
        (pl.DataFrame({"a": ["x"]}), ["a", "b"], "no column 'b'. Use one of: 'a'"),
        (pl.DataFrame({"a": [["x"]]}), ["a"], r"texts\['a'\]\[0\] is of type list"),
        (pl.LazyFrame({"a": ["x"]}), ["a"], "collect a lazy one"),
        (pd.DataFrame([["x", "y"]], columns=["a", "a"]), ["a"], "no two columns have one name"),
        (["x"], ["a"], "leave columns= out"),
    ],
)
def test_a_table_that_cannot_be_searched_is_refused_with_the_fix(engine, texts, columns, message):
    with pytest.raises(InvalidInputError, match=message):
        engine.duplicates(texts, columns=columns)


def forms_of(table):
    """The ways to give a table's rows."""
    zipped = list(zip(*(table[name] for name in table.columns), strict=True))
    return table, table.to_numpy(), zipped, iter(zipped), pd.Series(zipped)


@FRAMES
def test_pairs_come_in_any_form(engine, frame):
    expected = engine.compare_many([("a bike", "a bicycle"), ("a bike", "")])
    for pairs in forms_of(frame({"a": ["a bike", "a bike"], "b": ["a bicycle", None]})):
        assert engine.compare_many(pairs) == expected
    assert engine.compare_many(np.array([["a bike", "a bicycle"]])) == expected[:1]
    assert engine.compare_many(frame({"a": [7.0], "b": ["7"]}))[0].probability == 0.9999
    with pytest.raises(InvalidInputError, match="must be two texts"):
        engine.compare_many(frame({"a": ["x"], "b": ["y"], "c": ["z"]}))


@FRAMES
def test_cases_come_in_any_form(engine, frame):
    expected = engine.check_each([("Two weeks.", "14 days", "How long?"), ("", "14 days")])
    columns = {
        "given": ["Two weeks.", None, "Yes"],
        "right": ["14 days", "14 days", None],
        "asked": ["How long?", None, None],
    }
    for cases in forms_of(frame(columns)):
        *checks, error = engine.check_each(cases)
        assert (checks, error.code) == (expected, "nothing_to_check_against")


@FRAMES
def test_columns_named_as_the_arguments_count_by_their_names(engine, frame):
    lists = {"question": ["Where?"], "reference": [["York", "Leeds"]], "answer": ["Leeds"]}
    expected = [engine.check("Leeds", ["York", "Leeds"], "Where?")]
    assert engine.check_each(frame(lists)) == expected
    assert engine.check_each([("Leeds", np.array(["York", "Leeds"]), "Where?")]) == expected
    with pytest.raises(InvalidInputError, match="not clear what the columns 'id', 'answer'"):
        engine.check_each(frame({"id": [1], "answer": ["Leeds"], "reference": ["Leeds"]}))


def test_what_is_no_case_gets_its_error_in_its_place(engine):
    first, good, last = engine.check_each(["ab", ("Yes", "Yes"), ("x",) * 6])
    assert (first.code, good.passed, last.code) == ("not_a_case", True, "not_a_case")


def test_a_single_call_still_refuses_a_missing_text(engine):
    for call in (engine.compare, engine.check):
        with pytest.raises(InvalidInputError, match="NoneType"):
            call(None, "x")


def test_the_example_cleans_a_table_whatever_its_labels(engine):
    table = SUPPLIERS.set_axis(list("vwxyz"))
    clean = cleaned(table, list(table.columns), engine)
    assert clean["may_repeat"].to_dict() == {"v": "", "x": "", "y": "", "z": "y"}
