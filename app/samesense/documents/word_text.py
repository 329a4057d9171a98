"""The text that Word shows for a paragraph, and the raw content within it."""

import re
from dataclasses import dataclass
from typing import Any

from docx.oxml.ns import qn

from samesense.documents import word_raw
from samesense.documents.document import Raw, RawKind
from samesense.documents.raw import PAGE_MARK, inner_link, link
from samesense.documents.symbols import as_seen, box
from samesense.documents.word_package import child, is_on, name_of, value
from samesense.documents.word_styles import Styles

UNSEEN = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "sectPr", "Fallback"}
SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
PAGE_FIELDS = {"PAGE", "NUMPAGES", "SECTIONPAGES"}
FIELD_WORD = re.compile(r'"([^"]*)"|(\S+)')
CHECK_BOX = "{http://schemas.microsoft.com/office/word/2010/wordml}checkbox"


@dataclass(frozen=True)
class Context:
    """What the paragraphs of a document share."""

    styles: Styles
    parts: word_raw.Parts
    bookmarks: dict[str, str]  # the text of each one's paragraph
    notes: dict[tuple[str, str], str]  # the text of footnotes and comments, by kind and id
    is_page_white: bool


@dataclass
class _Field:
    start: int  # the index of its result among the paragraph's parts
    instruction: str = ""
    form_value: str | None = None


class ParagraphText:
    """python-docx's own `text` leaves out insertions, fields, content controls and text boxes."""

    def __init__(self, paragraph: Any, part: Any, context: Context, is_margin: bool) -> None:
        self.raw: list[Raw] = []
        self.refers_to_page = False
        self._part, self._context, self._is_margin = part, context, is_margin
        self._inherited = context.styles.paragraph_properties(paragraph)
        self._paragraph = paragraph
        self._parts: list[str] = []
        self._hidden: list[str] = []
        self._fields: list[_Field] = []
        self._font = ""
        self._read_children(paragraph)
        self.text = "".join(self._parts).replace("\xad", "")
        if hidden := " ".join("".join(self._hidden).split()):
            self.raw.append(Raw(RawKind.HIDDEN, hidden))

    def _read_children(self, parent: Any) -> None:
        for element in parent.iterchildren("{*}*"):
            if (name := name_of(element)) not in UNSEEN:
                self._read(element, name)

    def _read(self, element: Any, name: str) -> None:
        start = len(self._parts)
        if name == "t":
            self._parts.append(as_seen(element.text or "", self._font))
        elif element.tag == qn("w:r"):
            self._read_run(element)
        elif name in SIGNS:
            self._parts.append(SIGNS[name])
        elif element.tag == qn("w:sym"):
            character = chr(int(element.get(qn("w:char")), 16))
            self._parts.append(as_seen(character, element.get(qn("w:font"), "")))
        elif element.tag == qn("w:p"):  # in a text box
            inner = ParagraphText(element, self._part, self._context, self._is_margin)
            self._parts.append(f"\n{inner.text}\n")
            self.raw += inner.raw
        elif name == "fldChar":
            self._read_field_mark(element)
        elif name == "instrText":
            if self._fields:
                self._fields[-1].instruction += element.text or ""
        elif name == "fldSimple":
            self._read_children(element)
            self._end_field(_Field(start, element.get(qn("w:instr"), "")))
        elif name == "hyperlink":
            self._read_children(element)
            related = self._part.rels.get(element.get(qn("r:id")))
            target = related.target_ref if related else ""
            self._add_link(start, target, element.get(qn("w:anchor"), ""))
        elif name == "sdt":
            self._read_control(element)
        elif name in ("footnoteReference", "endnoteReference", "commentReference"):
            kind = RawKind.COMMENT if name == "commentReference" else RawKind.NOTE_MARK
            note = self._context.notes.get(
                (name.removesuffix("Reference"), element.get(qn("w:id")))
            )
            self.raw += [Raw(kind, note, near=_excerpt(self._parts[-20:]))] if note else []
        else:
            self.raw += word_raw.equation(element) if name == "oMath" else word_raw.shape(element)
            self.raw += self._context.parts.referred_to(element, self._part)
            self._read_children(element)

    def _read_run(self, run: Any) -> None:
        look = self._context.styles.look(run, self._inherited)
        start, raw_start, self._font = len(self._parts), len(self.raw), look.font
        self._read_children(run)
        self._font = ""
        if look.is_struck or look.is_hidden or (look.is_white and self._stands_on_white()):
            self._hidden += [] if look.is_struck else self._parts[start:]
            del self._parts[start:]
            if look.is_hidden:
                del self.raw[raw_start:]
        elif look.is_raised and 0 < start < len(self._parts):
            is_power = self._parts[start - 1][-1:].isdigit() and self._parts[start][:1].isdigit()
            self._parts[start] = "^" * is_power + self._parts[start]  # 10² is not 102

    def _stands_on_white(self) -> bool:
        """A cell or a text box may have a colour, from a style that we do not follow."""
        frames = self._paragraph.iterancestors(qn("w:tc"), qn("w:txbxContent"))
        return self._context.is_page_white and next(frames, None) is None

    def _read_control(self, control: Any) -> None:
        properties = child(control, "sdtPr")
        state = None if properties is None else properties.find(CHECK_BOX)
        if state is not None:
            self._parts.append(box(_is_ticked(state)))
            return
        items = () if properties is None else properties.iter(qn("w:listItem"))
        self._add_choices([item.get(qn("w:displayText"), "") for item in items])
        self._read_children(control)

    def _read_field_mark(self, mark: Any) -> None:
        kind = mark.get(qn("w:fldCharType"))
        if kind == "begin":
            self._fields.append(_Field(len(self._parts), "", self._form_value(mark)))
        elif kind == "end" and self._fields:
            self._end_field(self._fields.pop())

    def _form_value(self, mark: Any) -> str | None:
        """What a legacy check box or drop-down list shows. A text field's value is in its runs."""
        if (check_box := child(mark, "ffData/checkBox")) is not None:
            state = value(check_box, "checked")
            return box(is_on(value(check_box, "default") if state is None else state))
        if (menu := child(mark, "ffData/ddList")) is None:
            return None
        entries = [entry.get(qn("w:val"), "") for entry in menu.iterchildren(qn("w:listEntry"))]
        self._add_choices(entries)
        index = int(value(menu, "result") or value(menu, "default") or 0)
        return "".join(entries[index : index + 1])

    def _add_choices(self, choices: list[str]) -> None:
        if choices:
            self.raw.append(Raw(RawKind.CHOICES, ", ".join(choices)))

    def _end_field(self, field: _Field) -> None:
        words = [quoted or bare for quoted, bare in FIELD_WORD.findall(field.instruction)]
        name, argument = [*words, "", ""][:2]
        name = name.upper()
        self.refers_to_page |= name == "PAGEREF"
        if field.form_value is not None:
            self._parts[field.start :] = [field.form_value]
        elif name in PAGE_FIELDS and self._is_margin:
            self._parts[field.start :] = [PAGE_MARK]
        elif name == "HYPERLINK":
            anchor = "".join(words[words.index("\\l") + 1 :][:1]) if "\\l" in words else ""
            self._add_link(field.start, "" if argument == "\\l" else argument, anchor)
        elif name in ("EQ", "SYMBOL", "MACROBUTTON", "INCLUDETEXT", "INCLUDEPICTURE"):
            self.raw.append(Raw(RawKind.EMBEDDED, " ".join(words)))  # Word draws these itself

    def _add_link(self, start: int, target: str, anchor: str) -> None:
        text = _excerpt(self._parts[start : start + 20])
        if not text.strip() and not self.raw:  # struck out or hidden
            return
        if target:
            self.raw += link(text, f"{target}#{anchor}" if anchor else target)
        else:
            self.raw += inner_link(text, self._context.bookmarks.get(anchor, anchor))


def _excerpt(parts: list[str]) -> str:
    """Bounded, since a paragraph may have any number of links and marks."""
    return "".join(part[-200:] for part in parts)


def _is_ticked(state: Any) -> bool:
    """The state of a check box in a content control."""
    checked = state.find("{*}checked")
    return checked is not None and is_on(next(iter(checked.values()), ""))
