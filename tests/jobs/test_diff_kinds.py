"""Each kind of change that the words alone do not show, and what must not count as one."""

import io
from pathlib import Path

import pytest
from documents import field, line, outline, paragraph, pdf, png, read, run, table, word

from samesense.jobs.diff import find_changes
from samesense.jobs.diff.report import render_diff, summary
from samesense.judge.profile import DEFAULT

PAIRS = Path(__file__).parent.parent / "cases" / "documents" / "pairs"


@pytest.fixture
def diff(engine):
    def compare(old, new, name="a.md", new_name=None):
        return find_changes(engine, read(old, name), read(new, new_name or name), DEFAULT)

    return compare


def kinds(found):
    return [(change.change, change.sure) for change in found.changes]


SURE, UNSURE = ("changed", True), ("changed", False)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *((name, [SURE]) for name in ("word-form", "task-list", "other-party", "other-clause")),
        *((name, [("removed", True)]) for name in ("struck", "struck-class", "hidden")),
        *((name, [UNSURE]) for name in ("equation", "smartart", "embedded")),
        *((name, [("added", True)]) for name in ("clause-table", "line-breaks")),
        ("cross-reference", [SURE, ("moved", True)]),
    ],
)
def test_the_kind_of_a_planted_change(engine, name, expected):
    assert kinds(engine.diff(*sorted(PAIRS.glob(f"{name}-v?.*")))) == expected


@pytest.mark.parametrize(
    ("name", "new_texts"),
    [
        ("pdf-form", ["Amount claimed: | 1,400 euros"]),
        ("symbol-flip", ["Keep the pressure ≥ 3 bar."]),
        ("merged", ["Phone support | No | Yes | Yes"]),
        ("dot-leaders", ["Late return | 75", "Lost key | 500"]),
    ],
)
def test_the_text_of_a_planted_change(engine, name, new_texts):
    found = engine.diff(*sorted(PAIRS.glob(f"{name}-v?.*")))
    assert [(kind, new) for kind, _, new in outline(found)] == [("changed", t) for t in new_texts]


@pytest.mark.parametrize("name", ["drop-cap", "strict"])
def test_an_unusual_word_file_reads_as_its_markdown(engine, name):
    assert engine.diff(PAIRS / f"{name}.docx", PAIRS / f"{name}.md").changes == ()


def with_picture(shade):
    return word("Park here.", edit=lambda document: document.add_picture(io.BytesIO(png(shade))))


def with_comment(text):
    return word("Park here.", edit=lambda d: d.add_comment(d.paragraphs[0].runs, text))


def with_footer(text):
    def edit(document):
        document.sections[0].footer.paragraphs[0].text = text

    return word("Park here.", edit=edit)


PARK = line("Park here.", 700)
RECT = "/Rect[72 695 100 712]"
RAW = {
    "picture.docx": lambda n: with_picture(n * 50),
    "comment.docx": lambda n: with_comment(f"Only {n} cars."),
    "footer.docx": lambda n: with_footer(f"Valid for {n} years"),
    "link.docx": lambda n: word(field(f'HYPERLINK "https://example.org/{n}"', "Park here.")),
    "hidden.docx": lambda n: word(run("Park here.") + run(f"Only {n} cars.", "<w:vanish/>")),
    "link.md": lambda n: f"[Park](https://example.org/{n}) here.",
    "picture.md": lambda n: f"Park here. ![Map](map{n}.png)",
    "drawing.html": lambda n: f"Park here. <svg><rect height={n} /></svg>",
    "frame.html": lambda n: f"Park here. <iframe src=map{n}.html></iframe>",
    "equation.html": lambda n: "<math><{0}><mi>x</mi><mi>y</mi></{0}>".format(
        ["msup", "mfrac"][n - 1]
    ),
    "tab.html": lambda n: f"Park here. <div hidden>Only {n} cars.</div>",
    "navigation.html": lambda n: f"Park here. <nav>Level {n}</nav>",
    "script.html": lambda n: f"Park here. <script>document.write({n})</script>",
    "style.html": lambda n: f"<style>p:nth-child({n}) {{display:none}}</style><p>Park here.",
    "link.pdf": lambda n: pdf(
        PARK, f"/Subtype/Link{RECT}/A<</S/URI/URI(https://example.org/{n})>>"
    ),
    "note.pdf": lambda n: pdf(PARK, f"/Subtype/Text{RECT}/Contents(Only {n} cars.)"),
    "typed.pdf": lambda n: pdf(PARK, f"/Subtype/FreeText{RECT}/Contents(Only {n} cars.)"),
    "bar.pdf": lambda n: pdf(f"{PARK} 72 500 20 {n * 40} re f"),
    "tick.pdf": lambda n: pdf(f"{PARK} q 1 0 0 1 {n * 200} 700 cm 0 4 m 3 0 l 9 9 l S Q"),
    "picture.pdf": lambda n: pdf(
        f"{PARK} q 50 0 0 50 72 600 cm BI /W 1 /H 1 /BPC 8 /CS /G ID {n} EI Q"
    ),
}


@pytest.mark.parametrize("name", RAW)
def test_what_is_not_read_is_compared_raw(diff, name):
    make = RAW[name]
    assert diff(make(1), make(1), name).changes == ()
    found = diff(make(1), make(2), name)
    assert kinds(found) == [UNSURE] and not found.same_meaning


@pytest.mark.parametrize(
    "new",
    [
        "Read [terms](b) and [fees](a).\n\nThen [sign](c).",
        "Read [terms](c) and [fees](b).\n\nThen [sign](a).",
    ],
)
def test_links_that_exchange_their_targets_are_changes(diff, new):
    assert kinds(diff("Read [terms](a) and [fees](b).\n\nThen [sign](c).", new)) == [UNSURE] * 2


def test_a_link_is_the_same_in_another_format_and_in_a_moved_paragraph(diff):
    old = "[Park here.](https://example.org/a)\n\nAsk at <https://example.org>."
    new = word(
        "Ask at https://example.org.", field('HYPERLINK "https://example.org/a"', "Park here.")
    )
    assert kinds(diff(old, new)) == [("moved", True)]


def test_a_footer_counts_wherever_both_formats_have_pages(diff):
    assert kinds(diff(word("Park here."), with_footer("Draft only"))) == [UNSURE]
    assert diff(with_footer("Draft only"), pdf(PARK + line("Draft only", 40))).changes == ()
    found = diff(with_footer("Draft only"), "Park here.")
    assert found.changes == () and found.warnings[0].code == "margins_not_compared"


def test_an_unsure_change_follows_the_sure_and_is_never_folded(diff):
    found = diff("[Ask](a) us.\n\nPay $5.", "[Ask](b) us.\n\nPay $5.\n\nNo refunds.")
    assert [(c["change"], c["sure"]) for c in found.to_dict()["changes"]] == [
        ("added", True),
        UNSURE,
    ]
    assert summary(found) == "1 change of meaning; 1 possible change to read."
    page = render_diff(found, "a", "b")
    assert "Changed (not sure)" in page and "<details>" not in page


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "# Tenant\n\nPay on time. Heat the flat.\n\n# Owner\n\nInsure it all.",
            "# Tenant\n\nPay on time.\n\n# Owner\n\nHeat the flat. Insure it all.",
        ),
        (
            "# Tenant\n## Keys\nKeep one.\n## Heat\nPay.\n# Owner\n## Roof\nMend.",
            "# Tenant\n## Keys\nKeep one.\n# Owner\n## Heat\nPay.\n## Roof\nMend.",
        ),
        (
            "- Tenant\n  - Rent\n  - Heat\n- Owner\n  - Roof",
            "- Tenant\n  - Rent\n- Owner\n  - Heat\n  - Roof",
        ),
        ("- Tenant\n  - Rent\n  - Heat", "- Tenant\n  - Rent\n- Heat"),
        (
            "# Duties\n\n**Tenant**\n\nPay.\n\nHeat.\n\n**Owner**\n\nMend.",
            "# Duties\n\n**Tenant**\n\nPay.\n\n**Owner**\n\nHeat.\n\nMend.",
        ),
        (
            "1.1 Swim daily. Fees apply.\n\n1.2 Run daily.",
            "1.1 Swim daily.\n\n1.2 Fees apply. Run daily.",
        ),
        ("Swim daily. Fees apply.\n\nRun daily.", "Swim daily.\n\nRun daily. Fees apply."),
        (
            "1.1 Swim daily.\n\nFees apply.\n\n1.2 Run daily.\n\n1.3 Go.",
            "1.1 Swim daily.\n\n1.2 Run daily.\n\nFees apply.\n\n1.3 Go.",
        ),
        ("Swim daily. This is free. Run daily.", "Swim daily. Run daily. This is free."),
        (
            "| Year | Pay |\n|-|-|\n| 1 | $10 |\n| 2 | $20 |",
            "| Year | Pay |\n|-|-|\n| 1 | $20 |\n| 2 | $10 |",
        ),
        (
            "Owners do this.\n\n- Mend\n- Heat\n\nTenants do that.\n\n- Pay",
            "Owners do this.\n\n- Mend\n\nTenants do that.\n\n- Heat\n- Pay",
        ),
        (
            "|Free|Day|\n|-|-|\n|Gym|Mon|\n|Spa|Tue|\n\n\nSo on.\n\n|Paid|Day|\n|-|-|\n|Bar|Fri|",
            "|Free|Day|\n|-|-|\n|Gym|Mon|\n\nSo on.\n\n|Paid|Day|\n|-|-|\n|Spa|Tue|\n|Bar|Fri|",
        ),
        (
            "|Day|Who|\n|-|-|\n|Mon|Ann|\n||Bo|\n|Tue|Cy|",
            "|Day|Who|\n|-|-|\n|Mon|Ann|\n|Tue|Cy|\n||Bo|",
        ),
        ("|Tier|Gets|\n|-|-|\n|1|Gold|\n|2|Silver|", "|Tier|Gets|\n|-|-|\n|1|Silver|\n|2|Gold|"),
        ("- ✓ Pets\n- ✗ Smoking", "- ✓ Pets\n- ✓ Smoking"),
    ],
)
def test_text_that_now_belongs_to_other_text_is_a_change(diff, old, new):
    assert "changed" in [change.change for change in diff(old, new).changes]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1.1 Swim daily. Run daily.\n\n1.2 Go.", "1.1 Swim daily.\n\n1.2 Run daily.\n\n1.3 Go."),
        ("Swim daily.\n\nThis is free.", "Swim daily. This is free."),
        ("You may:\n\n(a) swim\n\n(b) run", "You may:\n\n- swim\n- run"),
        ("Keys ...... 5\n\nName: ______", "Keys ............ 5\n\nName: __________"),
        ("<table><tr><td colspan=2>No<td>Yes</table>", "<table><tr><td>No<td>No<td>Yes</table>"),
    ],
)
def test_another_layout_is_no_change(diff, old, new):
    assert outline(diff(old, new)) == []


def test_a_clause_moves_with_its_subclauses(diff):
    tenant, owner = "{}. Tenant\n\n(a) Pays rent.\n\n(b) Heats.\n\n", "{}. Owner\n\n(a) Mends.\n\n"
    found = diff(
        f"# A\n\n{tenant.format(1)}{owner.format(2)}", f"# A\n\n{owner.format(1)}{tenant.format(2)}"
    )
    assert {change.change for change in found.changes} == {"moved"}


def test_a_merged_cell_is_blank_in_a_format_that_cannot_merge(diff):
    merged = word(table(["A", "B", "C"], [("No", '<w:gridSpan w:val="2"/>'), "Yes"]))
    assert diff(merged, "| A | B | C |\n|-|-|-|\n| No | | Yes |").changes == ()
    assert not diff(merged, word(table(["A", "B", "C"], ["No", "", "Yes"]))).same_meaning


@pytest.mark.parametrize(
    ("labels", "reference"),
    [
        (("2.1", "2.2"), "clause {}"),
        (("2.1", "2.2"), "the duty in {} above"),
        (("(a)", "(b)"), "clause 2{}"),
        (("(a)", "(b)"), "paragraph {}"),
        (("Article I", "Article II"), "{}"),
    ],
)
def test_a_reference_must_follow_its_clause(diff, labels, reference):
    def terms(first, second, target):
        clauses = [f"{labels[0]} {first} daily.", f"{labels[1]} {second} daily."]
        breach = f"Breaking {reference.format(labels[target])} costs $5."
        return "\n\n".join(["2. Members do sport.", *clauses, breach])

    old = terms("Swim", "Run", 0)
    assert diff(old, terms("Run", "Swim", 1), "a.txt").same_meaning
    stray = diff(old, terms("Run", "Swim", 0), "a.txt").changes[0]
    assert (stray.change, stray.sure) == SURE and stray.note.code == "cross_reference_redirected"


RULES = [
    ("Dogs", "Dogs are banned."),
    ("Badges", "Staff wear a badge."),
    ("Cars", "Parking is free."),
]
NUMBERED = {
    "table.md": lambda rows: (
        "|No.|Topic|Rule|\n|-|-|-|\n" + "".join(f"|{n}|{a}|{b}|\n" for n, a, b in rows)
    ),
    "table.html": lambda rows: (
        "<table>" + "".join(f"<tr><td>{n}.<td>{a}<td>{b}" for n, a, b in rows)
    ),
    "table.docx": lambda rows: word(table(*([f"4.{n} {a}", b] for n, a, b in rows))),
    "table.txt": lambda rows: "".join(f"{n}\t{b}\n" for n, _, b in rows),
    "breaks.html": lambda rows: "<br>".join(f"({'abc'[n - 1]}) {a}" for n, a, _ in rows),
    "breaks.md": lambda rows: "  \n".join(f"4.{n} {b}" for n, _, b in rows),
    "breaks.docx": lambda rows: word(
        paragraph("".join(run(f"{n}) {a}") + "<w:r><w:br/></w:r>" for n, a, _ in rows))
    ),
}


@pytest.mark.parametrize("name", NUMBERED)
def test_an_inserted_clause_is_the_only_change(diff, name):
    old, new = ([(n, *rule) for n, rule in enumerate(rules, 1)] for rules in (RULES[1:], RULES))
    [(kind, _, text)] = outline(diff(NUMBERED[name](old), NUMBERED[name](new), name))
    assert kind == "added" and "Dogs" in text
