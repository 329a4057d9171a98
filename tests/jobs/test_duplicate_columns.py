"""Duplicates in several columns: the library, the command and the route."""

import base64
import csv
import io
from itertools import combinations
from pathlib import Path

import polars as pl
import pytest
from documented import as_documented
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from samesense.cli.commands import app
from samesense.jobs.dedupe import groups
from samesense.judge.policy.cells import is_same_address

FILES = Path(__file__).parent.parent / "cases" / "files"
SHIRT = "Cotton T-Shirt"
STOCK = f"sku,product,size\n1,{SHIRT},Small\n\n2,{SHIRT},Large\n3,cotton t-shirt,small\n"


def found(engine, rows, **options):
    """The duplicates and the possible ones, each as {index: the row that is kept}."""
    frame = pl.DataFrame(rows, orient="row")
    result = engine.duplicates(frame, columns=frame.columns, **options)
    dropped = {each.index: group.keep for group in result for each in group.duplicates}
    return dropped, {each.index: each.of for each in result.possible}


@pytest.mark.parametrize(
    "cells",
    [
        ("Small", "Large"),
        ("S", "M"),
        ("XL", "XXL"),
        ("Large", "Extra Large"),
        ("In stock", "Not in stock"),
        ("iPhone 15", "iPhone 15 Pro"),
        ("Available", "Not yet available"),
        ("AB-123", "AB-124"),
        ("ABC", "ABD"),
        ("1.5", "15"),
        ("-5", "5"),
        ("500ml", "750ml"),
        ("$5", "€5"),
        ("2031-03-01", "2031-03-02"),
        ("03/04/2031", "04/03/2031"),
        ("ann@example.com", "ann@example.org"),
        ("ann@example.com", "jo.ann@example.com"),
        ("John Smith", "Jane Smith"),
        ("224 N. Central", "224 S. Central"),
        ("12 High St", "12 High Rd"),
        ("北京", "上海"),
    ],
)
def test_one_conflicting_column_keeps_rows_apart_at_any_line(engine, cells):
    rows = [("12 High Street", SHIRT, cell) for cell in cells]
    assert found(engine, rows) == found(engine, rows, min_probability=0) == ({}, {})


@pytest.mark.parametrize(
    "cells",
    [
        ("Grey", "gray"),
        ("10", "10.0"),
        ("500 ml", "0.5 l"),
        ("AB-123", "AB123"),
        ("2031-03-01", "1 March 2031"),
        ("ann@example.com", "Ann@Example.com"),
        ("(312) 555-0100", "312-555-0100"),
        ("12 N. High St", "12 North High"),
        ("Small", ""),
        (" ", "Small"),
    ],
)
def test_another_spelling_or_a_blank_is_no_conflict(engine, cells):
    assert found(engine, [(SHIRT, cell) for cell in cells]) == ({1: 0}, {})


@pytest.mark.parametrize(
    "cells",
    [
        ("John Smith", "John Smith Jr."),
        ("10 x 20", "20 x 10"),
        ("03/04/2031", "2031-03-04"),
        ("Kohn", "Chicago Public Schools Kohn, Alfred David"),
    ],
)
def test_one_doubtful_column_makes_a_row_only_possible(engine, cells):
    rows = [("12 High Street", cell) for cell in cells]
    assert found(engine, rows) == ({}, {1: 0})
    assert found(engine, rows, min_probability=0.5) == ({1: 0}, {})


def test_names_that_overlap_conflict_unless_the_rows_agree_on_what_identifies_them(engine):
    names = "Greenfield Dairy", "Greenfield Dairy and Farm Shop"
    for cell in ("4 Meadow Lane", "milk@example.com", "(312) 555-0100"):
        assert found(engine, [(name, cell) for name in names]) == ({}, {1: 0})
    for cell in ("Leeds", "2031-03-01", "500"):
        assert found(engine, [(name, cell) for name in names]) == ({}, {})


@pytest.mark.parametrize(
    ("a", "b"),
    [("1.5 West Rd", "15 West Rd"), ("100 mW laser", "100 MW laser"), ("60 W", "60 West"),
     ("Hard Disk Drive", "Hard Disk"), ("12 High St", "12 St"), ("...", ",")],
)  # fmt: skip
def test_what_is_not_one_address_is_left_to_the_judge(a, b):
    assert not is_same_address(a, b)


def test_rows_that_share_no_filled_column_are_no_duplicates(engine):
    rows = [(SHIRT, ""), ("", SHIRT), ("", ""), ("", "")]
    assert found(engine, rows, min_probability=0) == ({}, {})


def test_a_blank_that_fits_two_different_rows_drops_neither_them_nor_itself(engine):
    blank, small, large = ((SHIRT, size) for size in ("", "Small", "Large"))
    assert found(engine, [blank, small, large]) == ({}, {1: 0, 2: 0})
    assert found(engine, [blank, small, large], min_probability=0.5) == ({1: 0}, {2: 0})
    dropped, possible = found(engine, [small, large, blank])
    assert (dropped, list(possible)) == ({}, [2])
    assert found(engine, [("", "Leeds"), ("Acme", "Leeds"), ("Bolt", "Leeds")])[0] == {}


CELLS = [("", "Kettle", "kettle", "Socks"), ("", "Red", "RED", "Blue"), ("", "10", "11")]


@settings(max_examples=25)
@given(
    st.lists(st.tuples(*map(st.sampled_from, CELLS)), min_size=2, max_size=9),
    st.sampled_from([None, 0.5]),
    st.sampled_from([3, 2048]),
)
def test_no_two_rows_of_a_group_conflict(engine, rows, line, block):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(groups, "BLOCK", block)
        dropped, _ = found(engine, rows, min_probability=line)
    for one, other in combinations(range(len(rows)), 2):
        if dropped.get(one, one) == dropped.get(other, other):
            shared = [(a, b) for a, b in zip(rows[one], rows[other], strict=True) if a and b]
            assert all(a.lower() == b.lower() for a, b in shared)
            assert shared or one in dropped


def test_each_variant_of_a_product_finds_its_own_twin(engine):
    colours, sizes = ("Red", "Blue", "Green", "Black"), ("XS", "S", "M", "L", "XL")
    rows = [(SHIRT, colour, size) for colour in colours for size in sizes]
    twins = [(name.lower(), colour.upper(), size) for name, colour, size in rows]
    assert found(engine, rows + twins) == ({20 + index: index for index in range(20)}, {})


@pytest.fixture
def dedupe(engine, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("samesense.cli.running.load_engine", lambda: engine)
    Path("stock.csv").write_text(STOCK)

    def run(file, columns, *others):
        flags = [part for name in columns for part in ("--column", name)]
        return CliRunner().invoke(app, ["dedupe", str(file), *flags, *others])

    return run


def cells(text, name):
    return [row[name] for row in csv.DictReader(io.StringIO(text)) if row["keep"]]


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("two-columns.csv", ["subject", "description"]),
        ("variants.xlsx", ["Brand", "Product name", "Size"]),
        ("variants.xlsx", ["Product name", "Size"]),
    ],
)
def test_every_named_column_counts_in_any_order(dedupe, name, columns):
    assert "false" in cells(dedupe(FILES / name, columns[:1]).stdout, "keep")
    for order in (columns, columns[::-1]):
        result = dedupe(FILES / name, order, "--min-probability", "0.5")
        assert set(cells(result.stdout, "keep")) == {"true"}
        assert f"of '{', '.join(order)}'" in result.stderr


def test_the_other_list_needs_as_many_columns(dedupe):
    Path("same.csv").write_text(f"size,product\nLarge,{SHIRT}\n")
    Path("renamed.csv").write_text(f"fit,item\nLarge,{SHIRT}\n")
    both, renamed = ["product", "size"], ["--against", "renamed.csv"]
    named = [*renamed, "--against-column", "item", "--against-column", "fit"]
    for flags in (["--against", "same.csv"], named):
        written = dedupe("stock.csv", both, *flags).stdout
        assert cells(written, "duplicate_of") == ["", f"{SHIRT} | Large", ""]
    assert dedupe("stock.csv", both, *renamed).exception.code == "other_list_lacks_columns"
    assert dedupe("stock.csv", both, *named[:-2]).exception.code == "column_counts_differ"


def test_a_bad_cell_in_any_column_makes_a_bad_row(dedupe):
    Path("long.csv").write_text(f"product,size\n{SHIRT},S\n{SHIRT},{'x' * 20_001}\n")
    result = dedupe("long.csv", ["product", "size"])
    assert cells(result.stdout, "keep") == ["true", "true"] and "line 3" in result.stderr
    assert result.exception.code == "some_rows_not_compared"


def post(server, route, files=None, **fields):
    files = {"file": ("stock.csv", STOCK), **(files or {})}
    return as_documented(server, server.client.post(route, files=files, data=fields))


def test_the_route_gives_each_row_its_index_and_its_other_cells(server):
    answer = post(server, "/duplicates/file", column=["product", "size"])
    [group] = answer["groups"]
    [row] = group["duplicates"]
    assert (row["index"], row["line"], row["cells"]) == (2, 5, {"sku": "3"})
    assert (group["keep"]["texts"], answer["new"]) == ([SHIRT, "Small"], [])
    sheet = base64.b64decode(answer["files"][0]["base64"]).decode()
    assert cells(sheet, "keep") == ["true", "true", "false"]


def test_the_route_lists_the_rows_that_the_other_list_lacks(server):
    other = {"against": ("old.csv", f"item,fit\nWool Socks,Large\n{SHIRT},Small\n")}
    columns = {"column": ["product", "size"], "against_column": ["item", "fit"]}
    answer = post(server, "/duplicates/file", other, **columns)
    [group] = answer["groups"]
    assert (group["keep"]["index"], {row["index"] for row in group["duplicates"]}) == (1, {0, 2})
    assert [(row["index"], row["text"]) for row in answer["new"]] == [(1, f"{SHIRT} | Large")]


@pytest.mark.parametrize("field", ["column", "first_list_column"])
def test_the_preview_shows_every_chosen_column(server, field):
    answer = post(server, "/preview", holds="texts", **{field: ["size", "2"]})
    assert (answer["problem"], answer["chosen"]) == (None, {"text": ["size", "product"]})
