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
from samesense.files import decoding
from samesense.files.source import Source, UploadLimits
from samesense.tables.labelled_files import read_labelled
from samesense.tables.options import LabelOptions, PairOptions
from samesense.tables.pairs import open_pairs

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
    limits = UploadLimits(max_pairs, "max_evaluate_pairs", chars=10**9) if max_pairs else None
    source = Source(io.BytesIO(content), name, limits=limits)
    return read_labelled(source, LabelOptions(**options)).gold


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
    "spaces before quotes": table().replace(',"', ', "').replace('No, "', 'No,"'),
    "inch mark without quotes": table().replace('"A 5"" nail."', 'A 5" nail.'),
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
    "json in a fence": f"```json\n{json.dumps(OBJECTS, indent=2)}\n```",
    "json with bom": codecs.BOM_UTF8 + json.dumps(OBJECTS).encode(),
    "json in utf-16": json.dumps(OBJECTS, ensure_ascii=False).encode("utf-16"),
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
        (table().replace("\r\n", "\r\n" * 400_000, 1).encode("cp1252"), "read as windows-1252"),
        (table().replace("account", "account\0\0"), "Left out 4 NUL"),
    ],
    ids=["legacy", "ctrl-z", "late accent", "nul padding"],
)
def test_what_is_assumed_or_left_out_is_said(content, warning):
    gold = read(content)
    assert triples(gold) == PAIRS
    assert warning in gold.warnings[0]


def test_an_accent_beyond_what_is_examined_is_read_or_refused_by_its_line(monkeypatch):
    monkeypatch.setattr(decoding, "DETECTION_BYTES", 1000)
    content = table().replace("\r\n", "\r\n" * 1000, 1)
    assert triples(read(content)) == PAIRS
    assert re.match("line 1001 is not valid utf-8.*--encoding", refusal(content.encode("cp1252")))
    assert triples(read(content.encode("cp1252"), encoding="cp1252")) == PAIRS


MIXED_ENCODINGS = table().encode() + b"caf\xe9,x,1\n"


@pytest.mark.xfail(strict=True, reason="chardet takes UTF-8 with a stray byte for a code page")
def test_mixed_encodings_are_refused():
    assert "line 5 is not valid utf-8" in refusal(MIXED_ENCODINGS)


def test_mixed_encodings_do_not_pass_in_silence():
    assert "--encoding" in read(MIXED_ENCODINGS).warnings[0]
    assert "line 5 is not valid utf-8" in refusal(MIXED_ENCODINGS, encoding="utf-8")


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


def test_an_open_quote_in_tsv_is_text():
    assert [a for a, _, _ in triples(read('a\tb\tgold\n"one\tx\t1\ntwo"\ty\t2\n'))] == [
        '"one',
        'two"',
    ]


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ('a,b,gold\n"one,x,1\n"two, too",y,2\n', 2),
        ('a,b,gold\n"one\ntwo",x,1\n"Hi" he said,z,3\n', 4),
        ('a;b;gold\nx;y;1\nx;"cut off', 3),
        ('"one,x,1\ntwo,y,2\n', 1),
        ("a,b,gold\n" + "x,y,1\n" * 100 + 'x,"y,1\nx,y,1\n', 102),
        ("a,b,gold\n" + 'x","y,1\n' * 5000, 2),
    ],
    ids=["unclosed", "text after it", "cut off", "no header", "late", "endless"],
)
def test_a_broken_quote_is_refused_by_its_line(content, line):
    message = refusal(content, skip_bad_rows=True)
    assert message.startswith(f"line {line}: a cell opens with a quote mark")


def test_stray_quotes_that_join_rows_are_named_beside_quoted_cells():
    gold = read('a,b,note,gold\n"x, y","open,n,1\nx,55","n, too",2\n')
    assert "line 2 opens a quote that closes on line 3" in gold.warnings[0]


def test_quoted_cells_full_of_another_separator():
    content = '"red; blue car","red bus; van",1\n"an owl; a hen","a cat; a dog",2\n'
    assert triples(read(content))[0] == ("red; blue car", "red bus; van", 1)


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


@pytest.mark.parametrize("form", ["list", "indented list", "lines"])
def test_json_values_are_read_exactly(form):
    values = [10**30 + 1, 0.1, 1e-300, 2.0, "half \ud83d", 'a "NaN", NaN\\', "x" * 70_000, None]
    record = {"a": "x", "b": "y", "values": values, "missing": float("nan")}
    content = {
        "list": json.dumps([record] * 3),
        "indented list": json.dumps([record] * 3, indent=1),
        "lines": "\n".join([json.dumps(record)] * 3),
    }[form]
    rows = open_pairs(Source(io.BytesIO(content.encode())), PairOptions())
    assert [repr(row.cells) for row in rows] == [repr(["x", "y", values, None])] * 3


REFUSED = {
    "empty": ("", "no pairs"),
    "header only": ("a,b,gold\n", "no pairs"),
    "binary": (bytes(range(256)), "binary data"),
    "xls": (b"\xd0\xcf\x11\xe0" + bytes(100), "locked with a password"),
    "html": ("<html><table>", "HTML"),
    "cut json": (json.dumps(OBJECTS, indent=0)[:-2], "the end of the file"),
    "cut workbook": (workbook(S=[HEADER])[:500], "damaged"),
    "mixed gold": ("a,b,gold\nx,y,yes\nx,y,3\n", "different sorts"),
    "nested lists": ("[" * 100_000, "nested"),
    "nested objects": ('{"a":' * 100_000, "nested"),
    "nested field": ('[{"a":"x","b":"y","c":' + "[" * 40 + "]" * 40 + "}]", "nested"),
    "endless line": ("a,b,gold\n" + "x" * 5_000_000, "line 2 has over"),
    "endless columns": ("x," * 100_000, "over 1,000 cells"),
    "endless json text": ('[{"a": "' + "x" * 5_000_000, "the record has over"),
    "open json text": ('[\n{"a": "x", "b": "y},\n{"a": "x", "b": "y"}]', "line 2: not valid JSON"),
    "json without a comma": ('[\n{"a": "x"}\n{"a": "y"}]', "line 3: not valid JSON"),
    "json with two lists": (json.dumps({"x": OBJECTS, "y": OBJECTS}), "'y' is a second list"),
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


def test_the_sts_benchmarks_columns_can_be_chosen_by_name():
    content = "main-news\tMSRpar\t2012\t0001\t4.5\tIt rains.\tIt pours.\n"
    swapped = read(content, a_column="sentence2", b_column="6")
    assert triples(swapped) == [("It pours.", "It rains.", 4.5)]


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
