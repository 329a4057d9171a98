import codecs
import csv
import io
import json
import re
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from samesense import SameSenseError
from samesense.tables.labelled import read_gold
from samesense.tables.options import ReadOptions

HEADER = ["sentence1", "sentence2", "score"]
PAIRS = [
    ("The café opens at 9, not 10.", "It doesn’t cost €40; it is free.", 3.5),
    ('"No," she said.', 'A 5" nail.', 4.25),
    ("Close my account", "Delete my account", 0.0),
]
OBJECTS = [dict(zip(HEADER, pair, strict=True)) for pair in PAIRS]
JSON_LINES = "".join(json.dumps(record) + "\n" for record in OBJECTS)
BARE_TSV = "".join("\t".join(map(str, row)) + "\n" for row in [HEADER, *PAIRS])


def table(rows=PAIRS, header=HEADER, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([header, *rows] if header else rows)
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def with_sheet_xml(change):
    source, saved = zipfile.ZipFile(io.BytesIO(workbook(S=[HEADER, *PAIRS]))), io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in source.namelist():
            content = source.read(name)
            archive.writestr(name, change(content) if name.endswith("sheet1.xml") else content)
    return saved.getvalue()


def read(content, name="pairs", max_pairs=None, **options):
    content = content.encode() if isinstance(content, str) else content
    return read_gold(io.BytesIO(content), name, ReadOptions(**options), max_pairs)


def triples(gold):
    return [(pair.a, pair.b, pair.gold) for pair in gold.pairs]


def refusal(content, **options):
    with pytest.raises(SameSenseError) as caught:
        read(content, **options)
    return str(caught.value)


DECIMAL_COMMAS = [(a, b, str(gold).replace(".", ",")) for a, b, gold in PAIRS]
SAVED_FORMS = {
    "csv": table(),
    "semicolons and decimal commas": table(DECIMAL_COMMAS, delimiter=";"),
    "declared separator": "sep=|\n" + table(delimiter="|"),
    "bom": codecs.BOM_UTF8 + table().encode(),
    "utf-16": table(delimiter="\t").encode("utf-16"),
    "utf-16 without bom": table().encode("utf-16-be"),
    "old mac line ends": table(lineterminator="\r"),
    "everything quoted": table(delimiter="\t", quoting=csv.QUOTE_ALL),
    "bare quotes in tsv": BARE_TSV,
    "empty rows": table().replace("\r\n", "\r\n\r\n,,\r\n"),
    "title": "Pairs for review\n\n" + table(),
    "letter case": table(header=[" Text A", "TEXT_B ", "Label"]),
    "scale in the name": table(header=["a", "b", "Score (0-5)"]),
    "other order": table([pair[::-1] for pair in PAIRS], ["gold", "answer", "reference"]),
    "code fence": f"```csv\n{table()}```\n",
    "full-width digits": table().replace("3.5", "３．５"),
    "joined files": table(PAIRS[:1]) + "\ufeff" + table(PAIRS[1:]),
    "json": json.dumps(OBJECTS, indent=2),
    "json request": json.dumps({"method": "overlap", "pairs": OBJECTS, "tags": ["x"]}),
    "json request, a pair a line": '{"pairs": [\n' + ",\n".join(JSON_LINES.splitlines()) + "\n]}",
    "json with comment": f"// exported\n{json.dumps(OBJECTS, indent=2)}",
    "json lists": json.dumps([HEADER, *PAIRS]),
    "json lines": JSON_LINES,
    "json lines in a fence": f"```json\n{JSON_LINES}```",
    "xlsx": workbook(S=[HEADER, *PAIRS]),
    "xlsx with notes": workbook(Notes=[["Read me"]], S=[["Title"], [], HEADER, *PAIRS]),
    "xlsx with a remark": workbook(S=[HEADER, [*PAIRS[0], None, "check"], *PAIRS[1:]]),
    "xlsx of wrong size": with_sheet_xml(lambda xml: xml.replace(b'"A1:C4"', b'"A1:A1"')),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(form):
    gold = read(SAVED_FORMS[form])
    assert (triples(gold), gold.skipped, gold.warnings) == (PAIRS, 0, ())


@pytest.mark.parametrize(
    "content",
    [
        table(header=None),
        table(DECIMAL_COMMAS, header=None, delimiter=";"),
        table(header=["Old wording", "New wording", "Stars"]),
    ],
)
def test_unnamed_columns_are_found_by_content_with_a_warning(content):
    gold = read(content)
    assert triples(gold) == PAIRS
    assert "for the texts" in gold.warnings[0]
    assert "for the gold" in gold.warnings[1]


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (table().encode("cp1252"), "read as windows-1252"),
        (table().encode("cp1252") + b"\x1a", "read as windows-1252"),
        (table().replace("\r\n", "\r\n" * 40_000, 1).encode("cp1252"), "read as windows-1252"),
        (table().replace("account", "account\0\0"), "Left out 4 NUL"),
    ],
    ids=["legacy", "ctrl-z", "late accent", "nul padding"],
)
def test_what_is_assumed_or_left_out_is_said(content, warning):
    gold = read(content)
    assert triples(gold) == PAIRS
    assert warning in gold.warnings[0]


def test_a_header_that_starts_like_a_bitmap_is_text():
    assert triples(read("BMI,a,b,gold\n22,café,y,1\n")) == [("café", "y", 1)]


def test_a_mac_file_is_told_from_a_windows_one():
    rows = [("It doesn’t work", "“Broken”, they’re saying", 4.0), ("café", "naïve", 1.0)]
    for encoding in ("mac_roman", "cp1252"):
        assert triples(read(table(rows).encode(encoding))) == rows


def test_the_encoding_can_be_named():
    rows = [("Łódź is big", "Kraków is old", 2.0)]
    assert triples(read(table(rows).encode("cp1250"), encoding="cp1250")) == rows


@pytest.mark.parametrize("encoding", ["unicode_escape", "punycode", "zlib", "nonsense", "a\0"])
def test_only_character_encodings_are_taken(encoding):
    assert "Unknown encoding" in refusal(table(), encoding=encoding)


TEXTS = st.text(' ab"\t\n,;|é’\\', min_size=1, max_size=8).map(lambda text: f"x{text}x")


@given(st.lists(st.tuples(TEXTS, TEXTS, st.just(2.5)), min_size=1), st.sampled_from(",;\t|"))
def test_whatever_a_csv_writer_wrote_is_read_back(rows, delimiter):
    if delimiter == "\t":  # a quoted cell with both tabs and line breaks looks like whole rows
        rows = [(a.replace("\t", " "), b.replace("\t", " "), gold) for a, b, gold in rows]
    assert triples(read(table(rows, delimiter=delimiter))) == rows


@pytest.mark.parametrize("delimiter", ",\t")
def test_line_numbers_count_quoted_line_breaks(delimiter):
    rows = [("one\ntwo", "three", 1.5), ("four", "five", 2.5)]
    gold = read(table(rows, delimiter=delimiter))
    assert triples(gold) == rows
    assert [pair.place for pair in gold.pairs] == ["line 2", "line 4"]


def test_an_open_quote_swallows_no_rows():
    assert [a for a, _, _ in triples(read('a\tb\tgold\n"one\tx\t1\ntwo"\ty\t2\n'))] == [
        '"one',
        'two"',
    ]
    assert triples(read('a,b,gold\n"one,x,1\n"two, too",y,2\n"Hi" he said,z,3\n')) == [
        ('"one', "x", 1),
        ("two, too", "y", 2),
        ('"Hi" he said', "z", 3),
    ]


def test_a_pair_that_looks_like_a_header_is_a_pair():
    gold = read("old,new,score\nred car,blue car,2\na,b,3\n")
    assert triples(gold) == [("red car", "blue car", 2), ("a", "b", 3)]


def test_ambiguous_columns_are_listed_and_can_be_chosen():
    content = "left one,middle,last,label,score\nred car,red bus,blue van,1,2.5\n"
    assert "'left one', 'middle', 'last', 'label', 'score'" in refusal(content)
    assert "--gold-column" in refusal(content, a_column="LEFT ONE", b_column="3")
    chosen = read(content, a_column="LEFT ONE", b_column="3", gold_column="score")
    assert triples(chosen) == [("red car", "blue van", 2.5)]
    assert "no column 'nope'" in refusal(content, a_column="nope", b_column="last")


def test_several_sheets_need_a_choice():
    content = workbook(One=[HEADER, PAIRS[0]], Two=[HEADER, PAIRS[1]])
    assert "'One', 'Two'" in refusal(content)
    assert triples(read(content, sheet="two")) == [PAIRS[1]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b,gold\nx,y,2\nx, too,y,2\n", "line 3: the row has 4 cells"),
        ("a,b,gold\nx,y,2\n\nx\n", "line 4: 'b' is missing"),
        ("a,b,gold\nx,y,2\nx,3.5\n", "line 3: the row lacks a cell"),
        ("a,b,gold\nx,y,2\nx,y,high\n", "line 3: the gold value 'high'"),
        ("a,b,gold\nx,y,2\nx,y,inf\n", "line 3: the gold value 'inf'"),
        ('{"a": "x", "b": "y", "gold": 2}\n{"a": "x",\n', "line 2: not valid JSON"),
        ('{"a": "x" "b"}\n{"a": "x", "b": "y", "gold": 2}\n', "line 1: not valid JSON"),
        ('[{"a": "x", "b": "y", "gold": 2},\n{"a": [1], "b": "y"}]', "line 2: 'a' holds a list"),
        ('{"a": "x", "b": "y", "gold": 2}\n{"a": "x", "a": "z"}', "line 2: the field 'a'"),
    ],
)
def test_a_bad_row_stops_the_reading_or_is_counted(content, cause):
    assert cause in refusal(content)
    gold = read(content, skip_bad_rows=True)
    assert (triples(gold), gold.skipped) == ([("x", "y", 2)], 1)
    assert cause.split(":")[0] in gold.warnings[0]


def test_unscored_pairs_are_skipped_and_counted():
    gold = read("a,b,gold\nx,y,2\nx,y,\nx,y,N/A\n")
    assert (len(gold.pairs), gold.skipped) == (1, 2)
    assert "line 3, line 4" in gold.warnings[0]


def test_a_json_list_longer_than_the_buffer_keeps_its_lines():
    records = [{"a": "x" * 90, "b": "y", "gold": number + 0.5} for number in range(3000)]
    gold = read(json.dumps(records, indent=0))
    assert [pair.gold for pair in gold.pairs] == [record["gold"] for record in records]
    assert gold.pairs[-1].place == f"line {2 + 5 * 2999}"


REFUSED = {
    "empty": ("", "no pairs"),
    "header only": ("a,b,gold\n", "no pairs"),
    "binary": (bytes(range(256)), "binary data"),
    "xls": (b"\xd0\xcf\x11\xe0" + bytes(100), "old or password-protected"),
    "html": ("<html><table>", "HTML"),
    "mixed encodings": (table().encode() + b"caf\xe9,x,1\n", "line 5 is not valid utf-8"),
    "cut json": (json.dumps(OBJECTS, indent=0)[:-2], "the end of the file"),
    "cut workbook": (workbook(S=[HEADER])[:500], "damaged"),
    "mixed gold": ("a,b,gold\nx,y,yes\nx,y,3\n", "different sorts"),
    "nested lists": ("[" * 100_000, "nested"),
    "nested objects": ('{"a":' * 100_000, "nested"),
    "nested field": ('[{"a":"x","b":"y","c":' + "[" * 40 + "]" * 40 + "}]", "nested"),
    "endless line": ("a,b,gold\n" + "x" * 5_000_000, "line 2 has over"),
    "endless columns": ("x," * 100_000, "over 1,000 cells"),
    "endless quotes": ("a,b,gold\n" + 'x","y,1\n' * 5000, "never closed"),
    "zip bomb": (with_sheet_xml(lambda xml: xml + b" " * 20_000_000), "unpacks to 19 MB"),
    "endless sheet": (
        with_sheet_xml(lambda xml: xml.replace(b'<row r="4"', b'<row r="999999999999"')),
        "too many rows",
    ),
    "xml entities": (
        with_sheet_xml(lambda xml: b'<!DOCTYPE x [<!ENTITY e "ee">]>' + xml),
        "damaged",
    ),
}


@pytest.mark.parametrize("case", REFUSED)
def test_an_unreadable_file_is_refused_with_its_cause(case):
    content, cause = REFUSED[case]
    assert cause in refusal(content)


def test_the_limit_on_pairs():
    assert len(read(table(), max_pairs=3).pairs) == 3
    assert "more than 2 pairs" in refusal(table(), max_pairs=2)
    assert "more than 2 pairs" in refusal(json.dumps([{}] * 1000), max_pairs=2)
    assert "too many for the limit" in refusal(table() + "\n" * 2000, max_pairs=3)


def test_a_text_that_many_cells_share_counts_each_time():
    row = b'<row><c t="s"><v>0</v></c><c t="s"><v>0</v></c><c><v>1</v></c></row>'
    strings = f'<sst xmlns="{SHEET_MAIN_NS}"><si><t>{"x" * 1_000_000}</t></si></sst>'
    entry = f'<Override PartName="/strings.xml" ContentType="{SHARED_STRINGS}"/></Types>'
    source = zipfile.ZipFile(io.BytesIO(workbook(S=[])))
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name in source.namelist():
            content = source.read(name).replace(b"</Types>", entry.encode())
            rows = b"<sheetData>" + row * 100 + b"</sheetData>"
            archive.writestr(
                name, re.sub(rb"<sheetData ?/>|<sheetData></sheetData>", rows, content)
            )
        archive.writestr("strings.xml", strings)
    assert "over 64 MB of text" in refusal(saved.getvalue(), max_pairs=1000)


@pytest.mark.parametrize(
    ("path", "count", "kind"),
    [
        ("stsb/sts-train.csv", 5749, "graded"),
        ("stsb/sts-test.csv", 1379, "graded"),
        ("sick/SICK_test_annotated.txt", 4927, "graded"),
        ("paws/dev.tsv", 8000, "binary"),
    ],
)
def test_public_layouts(data, path, count, kind):
    gold = read((data / path).read_bytes())
    assert (len(gold.pairs), gold.kind, gold.warnings) == (count, kind, ())
    lines = (data / path).read_text(encoding="utf-8").split("\n")
    for pair in gold.pairs:
        cells = [cell.strip() for cell in lines[int(pair.place.split()[1]) - 1].split("\t")]
        assert pair.a in cells
        assert pair.b in cells
