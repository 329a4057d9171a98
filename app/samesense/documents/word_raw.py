"""Word's pictures, equations, diagrams and embedded files, in a form that saving again keeps."""

from collections.abc import Iterator
from typing import Any

from docx.oxml import parse_xml
from docx.oxml.ns import nsmap, qn

from samesense.documents.document import Raw, RawKind
from samesense.documents.raw import digest, opaque
from samesense.documents.word_package import name_of

RELATIONSHIP = f"{{{nsmap['r']}}}"
FORMATTING = {
    *("rPr", "pPr", "spPr", "txPr", "bodyPr", "ctrlPr", "endParaRPr", "lstStyle", "prSet"),
    *("extLst", "layout", "style", "lang", "printSettings", "externalData"),
}
IDENTIFIERS = {"modelId", "srcId", "destId", "cxnId", "parTransId", "sibTransId", "presId"}
# A diagram's layout, style and colours; and its drawing, which repeats its data.
STYLE_PARTS = ("diagramLayout", "diagramQuickStyle", "diagramColors", "diagramDrawing")
FRAMES = {"rect", "roundRect", "line"}  # of text boxes, and rules
USUAL_SIGNS = {("begChr", "("), ("endChr", ")"), ("sepChr", "|"), ("type", "bar"), ("chr", "∫")}
SIGNS = {"chr", "begChr", "endChr", "sepChr", "type", "pos"}


class Parts:
    """The parts that a document refers to. Each is read once, however often it is used."""

    def __init__(self) -> None:
        self._read: dict[str, tuple[str, str]] = {}

    def referred_to(self, element: Any, part: Any) -> Iterator[Raw]:
        """The pictures and files that an element's attributes name."""
        for attribute, name in element.items():
            related = part.rels.get(name) if attribute.startswith(RELATIONSHIP) else None
            if related is None or related.reltype.endswith(STYLE_PARTS):
                continue
            kinds = {"image": RawKind.PICTURE, "hyperlink": RawKind.LINK}
            kinds |= dict.fromkeys(("chart", "diagramData"), RawKind.DRAWING)
            kind = kinds.get(related.reltype.rpartition("/")[2], RawKind.EMBEDDED)
            if related.is_external:
                yield Raw(kind, related.target_ref)
            else:
                content, words = self._content(related.target_part, kind)
                yield opaque(kind, content + _cropping(element), words)

    def _content(self, part: Any, kind: RawKind) -> tuple[str, str]:
        if part.partname not in self._read:
            if kind is RawKind.DRAWING:
                root = parse_xml(part.blob)
                words = (each.text or "" for each in root.iter("{*}t", "{*}v"))
                markup = "".join(_markup(root, {}))
                self._read[part.partname] = digest(markup.encode()), " ".join(words)[:400]
            else:
                self._read[part.partname] = digest(part.blob), ""
        return self._read[part.partname]


def shape(element: Any) -> Iterator[Raw]:
    """An arrow, a tick or another drawn shape; or the text of a watermark."""
    name = name_of(element)
    if name == "textpath" and element.get("string"):
        yield Raw(RawKind.DRAWING, element.get("string"))
    elif name == "prstGeom" and element.get("prst") not in FRAMES:
        frame = element.getprevious()
        turns = [] if frame is None else [f"{k}={v}" for k, v in frame.items() if v != "0"]
        yield Raw(RawKind.SHAPE, " ".join([element.get("prst", ""), *sorted(turns)]))
    elif name == "custGeom":
        yield opaque(RawKind.SHAPE, "".join(_markup(element, {})))


def equation(element: Any) -> Iterator[Raw]:
    """The structure of an equation, such as f(num(p)den(12)). Its characters are read as text."""
    formula = _formula(element)
    if formula != "".join("".join(each.text or "" for each in element.iter(qn("m:t"))).split()):
        yield Raw(RawKind.EQUATION, formula)


def _formula(element: Any) -> str:
    name = name_of(element)
    if name == "t":
        return "".join((element.text or "").split())
    if name in SIGNS:
        sign = element.get(qn("m:val"), "")
        return "" if (name, sign) in USUAL_SIGNS else f"[{sign}]"
    inner = "" if name in FORMATTING or name == "del" else "".join(map(_formula, element))
    is_wrapper = name in ("oMath", "r", "ins") or name.endswith("Pr")
    return inner if is_wrapper or not inner else f"{name}({inner})"


def _cropping(picture: Any) -> str:
    """In whole percent, since programs round it differently."""
    crop = picture.getnext()
    if crop is None or name_of(crop) != "srcRect":
        return ""
    shares = {side: round(float(crop.get(side, "0").rstrip("%")) / 1000) for side in "ltrb"}
    return "".join(f"{side}{share}" for side, share in shares.items() if share)


def _markup(element: Any, numbers: dict[str, int]) -> Iterator[str]:
    """Without formatting, and with identifiers numbered in the order of their first use."""
    name = name_of(element)
    is_layout = element.get("type", "").startswith("pres")  # Word derives it from the data
    if name in FORMATTING or is_layout or name in ("axId", "crossAx"):
        return
    is_run = name in ("r", "t")  # editing cuts text into runs anywhere
    attributes = sorted(
        (key, str(numbers.setdefault(text, len(numbers))) if key in IDENTIFIERS else text)
        for key, text in element.items()
        if not key.startswith("{")
    )
    yield "" if is_run else f"<{name} {attributes}>"
    yield (element.text or "") if is_run else (element.text or "").strip()
    for inner in element.iterchildren("{*}*"):
        yield from _markup(inner, numbers)
    yield "" if is_run else "</>"
