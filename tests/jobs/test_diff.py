"""policy.docx, policy.pdf and locked.pdf were saved by LibreOffice. The policy has automatic
numbers, justified and hyphenated text, ligatures, a running header and page numbers."""

import io
import json
import random
import re
import subprocess
import sys
import textwrap
import zipfile
import zlib
from itertools import combinations, count, islice
from pathlib import Path

import docx
import pypdfium2
import pytest
from browser import running_browser
from documents import outline, read
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from samesense import Engine, SameSenseError
from samesense.documents.pdf_layout import TextRun
from samesense.documents.pdf_margins import split_off_margins
from samesense.jobs.diff import Block, Document, find_changes
from samesense.jobs.diff.pairing import match_units
from samesense.jobs.diff.report import render_diff
from samesense.jobs.diff.units import units_of
from samesense.judge.profile import DEFAULT
from samesense.settings import Settings

CASES = Path(__file__).parent.parent / "cases" / "documents"
POLICY = (CASES / "policy.md").read_text()
FORMATS = ["policy.md", "policy.docx", "policy.pdf", "policy.html", "policy.txt", "wrapped.txt"]


def as_text(markdown, width=None):
    text = re.sub(r"#+ (.*)", lambda found: found[1].upper(), markdown.replace("**", ""))
    lines = [
        line if line.startswith("|") or not width else textwrap.fill(line, width)
        for line in text.splitlines()
    ]
    return "\r\n".join(lines)


def encoded(name, markdown=POLICY):
    if name.endswith((".docx", ".pdf")):
        return (CASES / name).read_bytes()
    if name.endswith(".html"):
        return f"<title>x</title>{MarkdownIt('js-default').render(markdown)}".encode()
    if name.endswith(".txt"):
        return as_text(markdown, 60 if name == "wrapped.txt" else None).encode("utf-16")
    return markdown.encode()


@pytest.fixture(scope="module")
def policies():
    return {name: read(encoded(name), name) for name in FORMATS}


@pytest.fixture
def diff(engine):
    return lambda old, new, name="a.md": find_changes(
        engine, read(old, name), read(new, name), DEFAULT
    )


@pytest.mark.parametrize(("old", "new"), list(combinations(FORMATS, 2)))
def test_the_format_is_no_change(engine, policies, old, new):
    assert outline(find_changes(engine, policies[old], policies[new], DEFAULT)) == []


@pytest.mark.slow
@pytest.mark.parametrize("style", ["font: 10pt serif; columns: 2", "font: 13pt sans-serif"])
def test_a_page_printed_by_a_browser_is_no_change(engine, style):
    towns = ["Leeds", "Bergen", "Porto", "Graz", "Lyon", "Turku", "Ghent", "Split", "Cork"]
    draw = random.Random(0).sample
    sentences = (
        "Goods from {} pass through {}, {} and {} on the way to {}.".format(*draw(towns, 5))
        for _ in count()
    )
    body = "".join(f"<p>{' '.join(islice(sentences, 5))}</p>" for _ in range(50))
    margin = "<span class=title style='font-size: 7px'></span>"
    html = f"<title>Routes</title><div style='{style}'>{body}</div>"
    with running_browser() as browser:
        page = browser.new_page()
        page.set_content(html)
        printed = page.pdf(
            display_header_footer=True,
            header_template=margin,
            margin=dict.fromkeys(("top", "bottom", "left", "right"), "1cm"),
        )
    old, new = read(html, "a.html"), read(printed, "a.pdf")
    assert outline(find_changes(engine, old, new, DEFAULT)) == []
    assert not any(block.is_heading for block in new.blocks)


@pytest.mark.slow
def test_what_a_browser_paints_around_the_text_is_no_change(engine):
    html = """<style>
      h1 {background: linear-gradient(navy, blue); color: #fff}
      th {background: #124; color: white} th, td {border: 1px solid; padding: 4px 20px}
      .box {border: 1px solid; border-radius: 8px; background: #eef; padding: 8px}
    </style><h1>Terms</h1>
    <p>Read the <a href="https://example.org/a">notice</a> first. <s>It renews by itself.</s>
    <ul><li>Work<li>Study</ul><p class=box>Keep <mark>your</mark> <u>password</u> secret.
    <table><tr><th>Plan<th>Basic<th>Pro<tr><td>Phone<td>No<td>Yes</table><p>Thank you.<hr>"""
    with running_browser() as browser:
        page = browser.new_page()
        page.set_content(html)
        printed = page.pdf(print_background=True)
    assert outline(find_changes(engine, read(html, "a.html"), read(printed), DEFAULT)) == []


def test_a_header_that_only_its_font_size_sets_off_is_left_out():
    header = TextRun("Routes", 30, 770, 60, 778)
    bodies = [TextRun(text, 30, 759, 300, 770) for text in ("One page.", "Another page.")]
    pages, margins = split_off_margins([[header, body] for body in bodies], [792, 792])
    assert (pages, margins) == ([[body] for body in bodies], {"Routes"})


def test_a_profile_brings_its_glossary(engine):
    old, new = (read(f"# Terms\n\nSend the {name} by post.") for name in ("zorvex", "blarn form"))
    profile = engine.fit(glossary=[("zorvex", "blarn form", True)]).profile
    assert not find_changes(engine, old, new, DEFAULT).same_meaning
    changes = find_changes(engine, old, new, profile)
    assert outline(changes) == [("reworded", old.blocks[1].text, new.blocks[1].text)]
    assert changes.same_meaning and profile.revision in changes.signature


def test_the_width_of_the_lines_is_no_change(diff):
    for width in range(30, 120, 3):
        assert outline(diff(as_text(POLICY), as_text(POLICY, width), "a.txt")) == [], width


@pytest.mark.parametrize("name", FORMATS)
def test_an_edit_is_found_under_its_clause_in_every_format(engine, policies, name):
    new = read(POLICY.replace("within 30", "within 60").replace("$120", "$210"))
    found = find_changes(engine, policies[name], new, DEFAULT)
    cell, sentence = found.changes
    assert not found.same_meaning
    assert (cell.old.where.lower(), sentence.old.where.lower()) == ("4. fees", "5. returns > 5.1")
    assert sentence.old.text == "Equipment must be returned within 30 days."
    [difference] = cell.differences
    assert "120" in difference.a.text
    assert cell.new.text[difference.b.start : difference.b.end] == difference.b.text


@pytest.mark.parametrize("name", FORMATS)
def test_an_item_under_another_heading_changes_the_meaning(engine, policies, name):
    item = "- Video calls with customers\n"
    new = read(POLICY.replace(item, "").replace("- Gambling", item + "- Gambling"))
    [change] = find_changes(engine, policies[name], new, DEFAULT).changes
    assert (change.change, change.other_heading) == ("changed", True)
    assert change.new.where == "3. Forbidden uses"


@pytest.mark.parametrize("name", FORMATS)
def test_a_value_in_another_column_changes_the_meaning(engine, policies, name):
    new = read(POLICY.replace("| | Yes |", "| Yes | |"))
    assert [c.change for c in find_changes(engine, policies[name], new, DEFAULT).changes] == [
        "changed"
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "# Allowed\n- Cats\n- Dogs\n# Banned\n- Rats",
            "# Allowed\n- Cats\n# Banned\n- Dogs\n- Rats",
        ),
        ("# Allowed\n- Cats\n# Banned\n- Rats", "# Banned\n- Cats\n# Allowed\n- Rats"),
        ("Do:\n- run\n- swim\n\nNever:\n- dive", "Do:\n- run\n\nNever:\n- swim\n- dive"),
        ("2.5 GB is free.", "3.5 GB is free."),
        ("4. Storage\n\n5 GB per user", "4. Storage\n\n3 GB per user"),
        ("A. Smith signs.", "B. Smith signs."),
        ("Keep it at -5 degrees.", "Keep it at 5 degrees."),
        ("Take .5 mg.", "Take 5 mg."),
        ("It holds 10<sup>2</sup> items.", "It holds 102 items."),
        ("Pay within 5 days.", "Pay within 5 days. Late payers are sued."),
    ],
)
def test_what_looks_like_formatting_is_not_hidden(diff, old, new):
    assert not diff(old, new).same_meaning


def test_renumbering_is_no_change_and_cross_references_follow(diff):
    new = re.sub(r"(?m)(?:^|(?<=# )|(?<=section ))[45](?=\.)", lambda n: str(int(n[0]) + 1), POLICY)
    new = new.replace("## 5. Fees", "## 4. Theft\n\nTell the police.\n\n## 5. Fees")
    assert outline(diff(POLICY, new)) == [
        ("added", None, "Theft"),
        ("added", None, "Tell the police."),
    ]
    assert not diff(POLICY, POLICY.replace("section 4", "section 5")).same_meaning


def test_changes_of_meaning_come_before_rewordings_and_moves(diff):
    moved = "Guests sign in. They wear a badge."
    rest = "Smoking is {}.\n\nDoors lock at night.\n\nBikes go outside.\n\nParking costs ${}."
    old, new = (
        f"{moved}\n\n{rest.format('not allowed', 5)}",
        f"{rest.format('forbidden', 9)}\n\n{moved}",
    )
    assert outline(diff(old, new)) == [
        ("changed", "Parking costs $5.", "Parking costs $9."),
        ("reworded", "Smoking is not allowed.", "Smoking is forbidden."),
        ("moved", moved, moved),
    ]


def test_a_yes_with_an_unexplained_word_is_an_unsure_change(diff):
    found = diff("Send the form by post.", "Send the form by courier.")
    [change] = found.changes
    assert (change.change, change.sure, change.verdict) == ("changed", False, "equivalent")
    assert not found.same_meaning


def test_a_split_sentence_is_one_change(diff):
    old = "Staff wear a badge, and guests sign the book at the desk."
    new = "Staff wear a badge. Guests sign the book at the desk."
    assert [texts for _, *texts in outline(diff(old, new))] == [[old, new]]


SENTENCES = st.lists(st.lists(st.sampled_from(["Red", "Cat", "Ran"]), min_size=1, max_size=3))


@given(SENTENCES, SENTENCES)
def test_no_unit_is_paired_twice(a, b):
    documents = [Document([Block(" ".join(words)) for words in side]) for side in (a, b)]
    old, new = units_of(*documents), units_of(*reversed(documents))
    matches = match_units(old, new)
    for indexes in ([i for m in matches for i in m.old], [j for m in matches for j in m.new]):
        assert len(indexes) == len(set(indexes))


def test_only_edits_reach_the_judge_and_too_many_are_refused():
    lines = [f"Locker {n} holds {n * 7} keys." for n in range(3000)]
    old, new = (
        read("\n\n".join(lines).replace("00 holds", f"00 {verb}")) for verb in ("holds", "lacks")
    )
    with pytest.raises(SameSenseError, match=r"differ in 29 places.*MAX_DOCUMENT_EDITS"):
        find_changes(Engine(Settings(max_document_edits=5)), old, new, DEFAULT)


def test_tracked_changes_count_as_accepted():
    document, file = docx.Document(), io.BytesIO()
    paragraph = document.add_paragraph("Pay within ")._p
    for tag, inner, text in (("del", "delText", "30 days"), ("ins", "t", "a week")):
        run = f"<w:r><w:{inner}>{text}</w:{inner}></w:r>"
        paragraph.append(parse_xml(f"<w:{tag} {nsdecls('w')}>{run}</w:{tag}>"))
    document.save(file)
    assert [block.text for block in read(file.getvalue()).blocks] == ["Pay within a week"]


def zipped(content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=9) as archive:
        archive.writestr("word/document.xml", content)
    return file.getvalue()


def blank_pdf(pages):
    document, file = pypdfium2.PdfDocument.new(), io.BytesIO()
    for _ in range(pages):
        document.new_page(100, 100).close()
    document.save(file)
    return file.getvalue()


def swelling_pdf():
    """Two gigabytes of spaces, in a few kilobytes."""
    packer = zlib.compressobj()
    first, repeated = (
        packer.compress(b" " * 2**20) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "12"
    )
    stream = zlib.compress(first + repeated * 2000)
    return (
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R>>endobj\n"
        b"4 0 obj<</Length %d/Filter[/FlateDecode/FlateDecode]>>stream\n%b\nendstream endobj\n"
        b"trailer<</Root 1 0 R>>" % (len(stream), stream)
    )


@pytest.mark.parametrize(
    ("name", "make", "code"),
    [
        ("a.pdf", (CASES / "locked.pdf").read_bytes, "pdf_locked"),
        ("a.pdf", lambda: blank_pdf(1), "pdf_has_no_text"),
        ("a.pdf", lambda: blank_pdf(3001), "pdf_too_many_pages"),
        ("a.pdf", lambda: b"%PDF-1.4 and no more", "pdf_damaged"),
        pytest.param(
            *("a.pdf", swelling_pdf, "pdf_too_costly"),
            marks=pytest.mark.skipif(sys.platform != "linux", reason="the limits need Linux"),
        ),
        ("a.docx", lambda: zipped(b" " * 10**7), "docx_unpacks_too_large"),
        ("a.docx", lambda: zipped(b"<a/>"), "docx_damaged"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0" + bytes(99), "docx_locked_or_old"),
        ("a.html", lambda: "<b>" * 5000 + "Hello", "html_damaged"),
        ("a.png", lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not_a_document"),
        ("a.rtf", lambda: r"{\rtf1 Hello}", "document_is_rtf"),
        ("a.txt", lambda: " \n", "document_has_no_text"),
        ("a.html", lambda: "", "document_has_no_text"),
    ],
)
@pytest.mark.slow
def test_a_bad_file_is_named_with_its_cause(name, make, code):
    with pytest.raises(SameSenseError, match=f"^{name}: ") as caught:
        read(make(), name)
    assert caught.value.code == code


@pytest.mark.parametrize("name", FORMATS)
def test_a_long_document_is_refused(name):
    with pytest.raises(SameSenseError, match="MAX_DOCUMENT_CHARS"):
        read(encoded(name), name, max_document_chars=500)


def test_the_report_keeps_text_as_text(diff):
    page = render_diff(diff("Use <script> 5 times.", "Use <script> 9 times.", "a.txt"), "<i>", "b")
    assert "<script>" not in page and "<i>" not in page
    assert "<del>5</del>" in page and "<ins>9</ins>" in page


def samesense(*arguments):
    command = [sys.executable, "-m", "samesense", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_command_the_route_and_the_library_agree(engine, server, tmp_path):
    old, new, report = CASES / "policy.pdf", tmp_path / "new.md", tmp_path / "report.html"
    new.write_text(POLICY.replace("within 30", "within 60"))
    expected = engine.diff(old, new).to_dict()
    done = samesense("diff", old, new, "--json", "--report", report)
    assert (done.returncode, json.loads(done.stdout)) == (1, expected)
    assert "<ins>60</ins>" in report.read_text()
    files = {"old": (old.name, old.read_bytes()), "new": (new.name, new.read_bytes())}
    assert server.client.post("/diff", files=files).json() == expected
    assert server.client.post("/diff", files=files, data={"profile": "x"}).status_code == 404
    assert server.client.post("/diff", files={"old": files["old"]}).status_code == 422


@pytest.mark.slow
def test_the_exit_status_tells_a_failure_from_a_change():
    assert samesense("diff", CASES / "policy.md", CASES / "policy.docx").returncode == 0
    failed = samesense("diff", CASES / "policy.md", CASES / "missing.md")
    assert failed.returncode == 2 and "missing.md" in failed.stderr


@pytest.mark.slow
def test_compare_points_to_diff_for_files():
    done = samesense("compare", CASES / "policy.md", CASES / "policy.pdf", "-m", "overlap")
    assert "samesense diff" in done.stderr


def test_other_indentation_of_code_is_a_change(engine, tmp_path):
    for name, indent in (("old.md", "    "), ("new.md", "")):
        code = f"for x in xs:\n    total += x\n{indent}print(total)"
        (tmp_path / name).write_text(f"Run this.\n\n```python\n{code}\n```\n")
    [change] = engine.diff(tmp_path / "old.md", tmp_path / "new.md").changes
    assert (change.alters_meaning, change.sure) == (True, False)
    assert (change.old.text[-7:], change.new.text[-7:]) == ("0, 4, 4", "0, 4, 0")
