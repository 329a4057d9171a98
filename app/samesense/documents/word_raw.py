"""Finds Word's raw content: pictures, shapes, equations, diagrams and embedded files.

Each is reduced to a form that stays the same when the document is only saved again.
"""

from collections.abc import Iterator
from typing import Any

from docx.oxml import parse_xml
from docx.oxml.ns import nsmap, qn

from samesense.documents.document import RawContent, RawKind
from samesense.documents.raw import digest, raw_by_digest
from samesense.documents.word_package import local_name

RELATIONSHIP = f"{{{nsmap['r']}}}"  # how an attribute that names another part begins
KIND_OF_RELATIONSHIP = {
    "image": RawKind.PICTURE,
    "hyperlink": RawKind.LINK,
    "chart": RawKind.DRAWING,
    "diagramData": RawKind.DRAWING,
}
FORMATTING_TAGS = {
    *("rPr", "pPr", "spPr", "txPr", "bodyPr", "ctrlPr", "endParaRPr", "lstStyle", "prSet"),
    *("extLst", "layout", "style", "lang", "printSettings", "externalData"),
}
# A diagram's identifiers, which Word may make up anew.
ID_ATTRIBUTES = {"modelId", "srcId", "destId", "cxnId", "parTransId", "sibTransId", "presId"}
# A diagram's layout, style and colours; and its drawing, which repeats its data.
STYLE_PARTS = ("diagramLayout", "diagramQuickStyle", "diagramColors", "diagramDrawing")
FRAME_SHAPES = {"rect", "roundRect", "line"}  # of text boxes, and rules
# The tags that set an equation's brackets and operators, and the defaults that may be left out.
USUAL_SIGNS = {("begChr", "("), ("endChr", ")"), ("sepChr", "|"), ("type", "bar"), ("chr", "∫")}
SIGN_TAGS = {"chr", "begChr", "endChr", "sepChr", "type", "pos"}
LONGEST_DESCRIPTION = 400  # characters
CROP_UNITS_PER_PERCENT = 1000


class RelatedParts:
    """The parts that a document refers to. Each is read once, however often it is used."""

    def __init__(self) -> None:
        self._contents: dict[str, tuple[str, str]] = {}

    def raw_content_of(self, element: Any, part: Any) -> Iterator[RawContent]:
        """The pictures and files that an element's attributes name."""
        for attribute, name in element.items():
            related = part.rels.get(name) if attribute.startswith(RELATIONSHIP) else None
            if related is None or related.reltype.endswith(STYLE_PARTS):
                continue
            kind = KIND_OF_RELATIONSHIP.get(related.reltype.rpartition("/")[2], RawKind.EMBEDDED)
            if related.is_external:
                yield RawContent(kind, related.target_ref)
            else:
                content, words = self._content(related.target_part, kind)
                yield raw_by_digest(kind, content + _cropping(element), words)

    def _content(self, part: Any, kind: RawKind) -> tuple[str, str]:
        """A part's checksum, and the words in it if it is a chart or a diagram."""
        if part.partname not in self._contents:
            if kind is RawKind.DRAWING:
                root = parse_xml(part.blob)
                words = (each.text or "" for each in root.iter("{*}t", "{*}v"))
                markup = "".join(_markup(root, {}))
                description = " ".join(words)[:LONGEST_DESCRIPTION]
                self._contents[part.partname] = digest(markup.encode()), description
            else:
                self._contents[part.partname] = digest(part.blob), ""
        return self._contents[part.partname]


def raw_shape(element: Any) -> Iterator[RawContent]:
    """The shape that an element draws, such as an arrow or a tick, or a watermark's text."""
    name = local_name(element)
    if name == "textpath" and element.get("string"):
        yield RawContent(RawKind.DRAWING, element.get("string"))
    elif name == "prstGeom" and element.get("prst") not in FRAME_SHAPES:  # a preset shape
        transform = element.getprevious()  # a turned or flipped arrow says something else
        settings = [] if transform is None else transform.items()
        turns = [f"{key}={value}" for key, value in settings if value != "0"]
        yield RawContent(RawKind.SHAPE, " ".join([element.get("prst", ""), *sorted(turns)]))
    elif name == "custGeom":  # a freehand shape
        yield raw_by_digest(RawKind.SHAPE, "".join(_markup(element, {})))


def raw_equation(element: Any) -> Iterator[RawContent]:
    """The structure of an equation, such as f(num(p)den(12)). Its characters are read as text."""
    formula = _formula(element)
    text = "".join(each.text or "" for each in element.iter(qn("m:t")))
    if formula != "".join(text.split()):
        yield RawContent(RawKind.EQUATION, formula)


def _formula(element: Any) -> str:
    name = local_name(element)
    if name == "t":
        return "".join((element.text or "").split())
    if name in SIGN_TAGS:
        sign = element.get(qn("m:val"), "")
        return "" if (name, sign) in USUAL_SIGNS else f"[{sign}]"
    inner = "" if name in FORMATTING_TAGS or name == "del" else "".join(map(_formula, element))
    is_wrapper = name in ("oMath", "r", "ins") or name.endswith("Pr")
    return inner if is_wrapper or not inner else f"{name}({inner})"


def _cropping(picture: Any) -> str:
    """How much is cut off each side, in whole percent since programs round it differently."""
    crop = picture.getnext()
    if crop is None or local_name(crop) != "srcRect":
        return ""
    amounts = {side: float(crop.get(side, "0").rstrip("%")) for side in ("l", "t", "r", "b")}
    shares = {side: round(amount / CROP_UNITS_PER_PERCENT) for side, amount in amounts.items()}
    return "".join(f"{side}{share}" for side, share in shares.items() if share)


def _markup(element: Any, numbers: dict[str, int]) -> Iterator[str]:
    """A drawing's XML without formatting. `numbers` renumbers its identifiers by first use."""
    name = local_name(element)
    is_layout = element.get("type", "").startswith("pres")  # Word derives it from the data
    if name in FORMATTING_TAGS or is_layout or name in ("axId", "crossAx"):
        return
    is_run = name in ("r", "t")  # editing cuts text into runs anywhere
    attributes = sorted(
        (key, str(numbers.setdefault(text, len(numbers))) if key in ID_ATTRIBUTES else text)
        for key, text in element.items()
        if not key.startswith("{")
    )
    yield "" if is_run else f"<{name} {attributes}>"
    yield (element.text or "") if is_run else (element.text or "").strip()
    for inner in element.iterchildren("{*}*"):
        yield from _markup(inner, numbers)
    yield "" if is_run else "</>"
