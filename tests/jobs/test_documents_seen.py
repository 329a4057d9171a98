"""The readers give the text that a person sees."""

import pytest
from documents import field, line, paragraph, pdf, read, run, table, texts, word

from samesense import SameSenseError

STYLES = """
<w:style w:type="character" w:styleId="Gone"><w:name w:val="Gone"/>
  <w:rPr><w:dstrike/></w:rPr></w:style>
<w:style w:type="paragraph" w:styleId="Note"><w:name w:val="Note"/>
  <w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:type="paragraph" w:styleId="Aside"><w:name w:val="Aside"/>
  <w:basedOn w:val="Note"/></w:style>
<w:style w:type="paragraph" w:styleId="TOC1"><w:name w:val="toc 1"/></w:style>
"""
ASIDE, WHITE = '<w:pStyle w:val="Aside"/>', '<w:color w:val="FFFFFF"/>'
MENU = '<w:listEntry w:val="weekly"/><w:listEntry w:val="yearly"/>'
SPAN, TOP, BELOW = '<w:gridSpan w:val="2"/>', '<w:vMerge w:val="restart"/>', "<w:vMerge/>"


def control(properties, text):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{run(text)}</w:sdtContent></w:sdt>"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (run("Pay") + run(" twice", '<w:rStyle w:val="Gone"/>'), ["Pay"]),
        (run("Pay") + run(" twice", '<w:strike w:val="off"/>'), ["Pay twice"]),
        (paragraph("Pay") + paragraph("Or not", ASIDE), ["Pay"]),
        (paragraph(run("Pay", '<w:vanish w:val="0"/>'), ASIDE), ["Pay"]),
        (run("Pay") + run(" twice", WHITE), ["Pay"]),
        (paragraph(run("Pay", WHITE), '<w:shd w:fill="000080"/>'), ["Pay"]),
        (run("5 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g"), ["5 μg"]),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>' + run(" Paid"), ["☒ Paid"]),
        (field("FORMCHECKBOX", data='<w:checkBox><w:default w:val="1"/></w:checkBox>'), ["☒"]),
        (
            field("FORMDROPDOWN", data=f'<w:ddList><w:result w:val="1"/>{MENU}</w:ddList>'),
            ["yearly"],
        ),
        (field("FORMTEXT", "Ann", "<w:textInput/>"), ["Ann"]),
        (control('<w14:checkbox><w14:checked w14:val="1"/></w14:checkbox>', "☐"), ["☒"]),
        (control("<w:dropDownList/>", "yearly"), ["yearly"]),
        (
            table(["Day", "Who"], [("Mon", TOP), "Ann"], [("", BELOW), "Bo"]),
            ["Day | Who", "Mon | Ann", "Mon | Bo"],
        ),
        (table(["A", "B", "C"], [("No", SPAN), "Yes"]), ["A | B | C", "No | No | Yes"]),
        (paragraph("Lost key\t50", '<w:pStyle w:val="TOC1"/>'), ["Lost key | 50"]),
        (paragraph("A", '<w:framePr w:dropCap="drop"/>') + paragraph("LL pay."), ["ALL pay."]),
    ],
)
def test_word(body, expected):
    assert texts(read(word(body, styles=STYLES))) == expected


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("Pay <b style='text-decoration: red line-through'>twice</b>", ["Pay"]),
        ("Pay <b hidden>twice</b>", ["Pay"]),
        ("Pay <b style='DISPLAY:None'>twice</b>", ["Pay"]),
        ("Pay <b style='color:#FFF'>twice</b>", ["Pay"]),
        ("<p style='background:navy'>Pay <b style='color:#FFF'>twice</b>", ["Pay twice"]),
        ("<p style='visibility:hidden'>Never <b style='visibility:visible'>pay</b>", ["pay"]),
        ("<style>/* x */ #a > .b, i {opacity: 0}</style><p id=a>Pay <b class=b>twice</b>", ["Pay"]),
        ("<style>#a > .b {display:none}</style><p id=a>Pay <u><b class=b>now</b></u>", ["Pay now"]),
        (
            "<style>b.on {display:inline} b {display:none}</style>Pay <b class=on>now</b>",
            ["Pay now"],
        ),
        (
            "<style>b {display:none !important}</style>Pay <b style='display:inline'>now</b>",
            ["Pay"],
        ),
        ("<style>@media print {b {display:none}}</style>Pay <b>now</b>", ["Pay now"]),
        (
            "<style>@media screen {[data-x='1'] {font-size:0}}</style>Pay <b data-x=1>now</b>",
            ["Pay"],
        ),
        ("<style>b::before {content:'not '}</style>Do <b>pay</b>", ["Do not pay"]),
        ("<style>.y::before {content:'\\2611  '}</style><li class=y>Paid", ["☒ Paid"]),
        ("5 <font face=Symbol>m</font>g", ["5 μg"]),
        ("<input type=checkbox checked>Post <input type=radio>Fax", ["☒ Post ☐ Fax"]),
        ("Fee: <input value=40><input type=hidden value=x>", ["Fee: 40"]),
        ("Pay <select><option>weekly<option selected>yearly</select>", ["Pay yearly"]),
        ("<table><tr><td colspan=2>No<td>Yes</table>", ["No | No | Yes"]),
        ("<table><tr><td rowspan=2>Mon<td>Ann<tr><td>Bo</table>", ["Mon | Ann", "Mon | Bo"]),
        ("<table><tr><td hidden>A<td>B<td><s>C</s></table>", ["B | "]),
        ("1. Pay now<br>2. Go home", ["Pay now", "Go home"]),
        ("It costs<br>5. That is all.", ["It costs 5. That is all."]),
    ],
)
def test_html(page, expected):
    assert texts(read(page, "a.html")) == expected


PAY = line("Pay 30 days now.", 700)
WIDGET = "/Subtype/Widget/T(a)/Rect[200 695 260 712]"


@pytest.mark.parametrize(
    ("content", "annotation", "expected"),
    [
        (PAY + "100 703.5 m 151 703.5 l S", "", ["Pay now."]),
        (PAY + "q 1 0 0 1 100 700 cm 0 3 51 0.6 re f Q", "", ["Pay now."]),
        (PAY + "100 698 m 151 698 l S", "", ["Pay 30 days now."]),
        (line("Pay 3060.", 700) + "101 703.5 m 115 703.5 l S", "", ["Pay 60."]),
        (PAY, "/Subtype/StrikeOut/Rect[100 697 151 710]", ["Pay now."]),
        (PAY + "100 696 52 15 re f", "", ["Pay now."]),
        (PAY + "q 0 0 9 9 re W n 1 0 0 rg 0 0 500 800 re f Q", "", ["Pay 30 days now."]),
        (line("ay now.", 700, 102) + line("P", 676, size=50), "", ["P\xaday now."]),
        ("0.8 g 100 696 52 15 re f 0 g " + PAY, "", ["Pay 30 days now."]),
        (PAY + "1 g " + line("Or not.", 650), "", ["Pay 30 days now."]),
        (PAY + "3 Tr " + line("Or not.", 650), "", ["Pay 30 days now."]),
        ("60 690 200 30 re f 1 g " + PAY, "", ["Pay 30 days now."]),
        (line("Keep", 700) + line("\\263", 700, 108, font="S"), "", ["Keep ≥"]),
        (line("Photos", 700, 150), f"{WIDGET}/FT/Btn/V/Yes/AS/Yes", ["Photos ☒"]),
        (line("Photos", 700, 265), f"{WIDGET}/FT/Btn/V/Off/AS/Off", ["☐ Photos"]),
        (
            line("Billed", 700, 150),
            f"{WIDGET}/FT/Ch/Ff 131072/Opt[[(w)(weekly)][(y)(yearly)]]/V(y)",
            ["Billed yearly"],
        ),
        (line("Name", 730), f"{WIDGET}/FT/Tx/V(Ann)", ["Name", "Ann"]),
    ],
)
def test_pdf(content, annotation, expected):
    assert texts(read(pdf(content, *filter(None, [annotation])))) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- [x] Keys\n- [ ] Meter", ["☒ Keys", "☐ Meter"]),
        ("Keys . . . . . 5\nLocks ........ 50", ["Keys | 5", "Locks | 50"]),
        (
            "Contents\n\n1. Keys ...... 2\n2. Locks ..... 7\n\n1. Keys\n\n2. Locks",
            ["Contents", "Keys", "Locks"],
        ),
        (
            "Keys ...... 20\nLocks ..... 70\n\nKeys\n\nLocks",
            ["Keys | 20", "Locks | 70", "Keys", "Locks"],
        ),
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_boxes_and_leaders(text, expected, name):
    assert texts(read(text, name)) == expected


@pytest.mark.parametrize(
    ("page", "message"),
    [
        (f"<table><tr><td colspan=999 rowspan=0>{'x' * 99}<td>" + "<tr><td>a" * 99, "too long"),
        (f"<style>b::after {{content: '{'x' * 400}'}}</style>" + "<b></b>" * 1999, "too long"),
        (f"<style>i {'b ' * 15}{{display: none}}</style>" + "<b>" * 99 + "Hi", "style sheets"),
    ],
    ids=["spans", "generated text", "selectors"],
)
@pytest.mark.slow
def test_a_small_page_cannot_run_away(page, message):
    with pytest.raises(SameSenseError, match=message):
        read(page, "a.html", max_document_chars=100_000)
