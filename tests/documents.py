"""Small Word and PDF files for tests, written from their markup."""

import io
import struct
import zlib

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from samesense.documents import read_document
from samesense.settings import Settings

NAMESPACES = nsdecls("w", "r", "m", "w14")


def read(content, name="a.md", **limits):
    """The document in these bytes or this text."""
    content = content.encode() if isinstance(content, str) else content
    return read_document(io.BytesIO(content), name, Settings(**limits))


def texts(document):
    """The text of each block."""
    return [block.text for block in document.blocks]


def outline(diff):
    """Each change as its kind, its old text and its new text."""
    return [(c.change, c.old and c.old.text, c.new and c.new.text) for c in diff.changes]


def run(text, properties=""):
    """Word's XML for a run of text."""
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, properties=""):
    """Word's XML for a paragraph, from its text or its runs."""
    content = content if content.startswith("<") else run(content)
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def field(instruction, result="", data=""):
    """Word's XML for a field. `data` makes it a form field."""

    def mark(kind, inner=""):
        return f'<w:r><w:fldChar w:fldCharType="{kind}">{inner}</w:fldChar></w:r>'

    start = mark("begin", data and f"<w:ffData>{data}</w:ffData>")
    shown = result and mark("separate") + run(result)
    return f"{start}<w:r><w:instrText>{instruction}</w:instrText></w:r>{shown}{mark('end')}"


def table(*rows):
    """Word's XML for a table. A cell is its text, or its text and its properties."""

    def cell(text, properties=""):
        return f"<w:tc><w:tcPr>{properties}</w:tcPr>{paragraph(text)}</w:tc>"

    cells = ("".join(cell(c) if isinstance(c, str) else cell(*c) for c in row) for row in rows)
    grid = '<w:gridCol w:w="2500"/>' * len(rows[0])
    body = "".join(f"<w:tr>{each}</w:tr>" for each in cells)
    return f"<w:tbl><w:tblPr/><w:tblGrid>{grid}</w:tblGrid>{body}</w:tbl>"


def word(*body, styles="", edit=lambda document: None):
    """The bytes of a .docx. `edit` gets python-docx's document before it is saved."""
    document, file = docx.Document(), io.BytesIO()
    markup = "".join(
        each if each.startswith(("<w:p>", "<w:tbl>")) else paragraph(each) for each in body
    )
    for element in list(parse_xml(f"<w:body {NAMESPACES}>{markup}</w:body>")):
        document.element.body.sectPr.addprevious(element)
    document.styles.element.extend(parse_xml(f"<w:styles {NAMESPACES}>{styles}</w:styles>"))
    edit(document)
    document.save(file)
    return file.getvalue()


def png(shade):
    """A small picture in one shade of grey."""

    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = struct.pack(">IIBBBBB", 8, 8, 8, 0, 0, 0, 0)
    pixels = zlib.compress((b"\0" + bytes([shade]) * 8) * 8)
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")
    )


def line(text, y, x=72, size=12, font="F"):
    """The PDF operators that draw a line of text."""
    return f"BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET "


def pdf(content, *annotations):
    """A PDF of one page. The font F is Courier, 7.2 points wide at 12, and S is Symbol."""
    references = " ".join(f"{number} 0 R" for number, _ in enumerate(annotations, 5))
    fonts = "".join(
        f"/{name}<</Type/Font/Subtype/Type1/BaseFont/{font}>>"
        for name, font in (("F", "Courier"), ("S", "Symbol"))
    )
    objects = [
        f"<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[{references}]>>>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R"
        f"/Resources<</Font<<{fonts}>>>>/Annots[{references}]>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
        *(f"<</Type/Annot{each}>>" for each in annotations),
    ]
    body = "".join(f"{number} 0 obj{each} endobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.7\n{body}trailer<</Root 1 0 R>>".encode("latin-1")
