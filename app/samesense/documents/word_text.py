"""Finds the text that Word shows for a paragraph, and the raw content within it."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from docx.oxml.ns import qn

from samesense.documents import word_raw
from samesense.documents.document import RawContent, RawKind
from samesense.documents.raw import PAGE_MARK, raw_inner_link, raw_link
from samesense.documents.symbols import as_seen, check_box, is_power
from samesense.documents.word_numbering import WordNumbering
from samesense.documents.word_package import child_at, is_on, local_name, value_at
from samesense.documents.word_styles import WordStyles

# Tracked deletions, properties, and the copy of a drawing that is kept for older programs.
UNSEEN_TAGS = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "sectPr", "Fallback"}
CHARACTER_TAGS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
PAGE_FIELDS = {"PAGE", "NUMPAGES", "SECTIONPAGES"}
# Word draws these fields itself, so the file has only their instructions.
DRAWN_FIELDS = {"EQ", "SYMBOL", "MACROBUTTON", "INCLUDETEXT", "INCLUDEPICTURE"}
ANCHOR_SWITCH = r"\l"  # in a field such as HYPERLINK \l "fees"
NOTE_REFERENCES = {
    "footnoteReference": RawKind.NOTE_MARK,
    "endnoteReference": RawKind.NOTE_MARK,
    "commentReference": RawKind.COMMENT,
}
FIELD_WORD = re.compile(r'"([^"]*)"|(\S+)')
CHECK_BOX = "{http://schemas.microsoft.com/office/word/2010/wordml}checkbox"
# How much text is kept beside a link or a note. A paragraph may have any number of them.
MOST_EXCERPT_PARTS = 20
LONGEST_EXCERPT_PART = 200  # characters


@dataclass(frozen=True)
class WordContext:
    """What the paragraphs of a document share."""

    styles: WordStyles
    numbering: WordNumbering
    parts: word_raw.RelatedParts
    bookmarks: dict[str, str]  # by name, the text of the bookmark's paragraph
    notes: dict[tuple[str, str], str]  # the text of footnotes and comments, by kind and id
    is_page_white: bool


@dataclass
class _OpenField:
    """Text that Word computes from an instruction, such as a page number or a link."""

    start: int  # the index of its result among the paragraph's parts
    instruction: str = ""
    form_value: str | None = None


class ParagraphText:
    """Reads one paragraph into `text` and `raw`.

    python-docx's own `text` leaves out insertions, fields, content controls and text boxes.
    """

    def __init__(self, paragraph: Any, part: Any, context: WordContext, is_margin: bool) -> None:
        self.raw: list[RawContent] = []
        self.refers_to_page = False  # as an entry in a table of contents does
        self._part, self._context, self._is_margin = part, context, is_margin
        self._inherited = context.styles.paragraph_properties(paragraph)
        self._paragraph = paragraph
        self._parts: list[str] = []
        self._hidden: list[str] = []
        self._fields: list[_OpenField] = []
        self._font = ""
        self._read_children(paragraph)
        self.text = "".join(self._parts).replace("\xad", "")
        if hidden := " ".join("".join(self._hidden).split()):
            self.raw.append(RawContent(RawKind.HIDDEN, hidden))

    def _read_children(self, parent: Any) -> None:
        for element in parent.iterchildren("{*}*"):
            if (name := local_name(element)) not in UNSEEN_TAGS:
                self._read(element, name)

    def _read(self, element: Any, name: str) -> None:
        start = len(self._parts)
        if name == "t":
            self._parts.append(as_seen(element.text or "", self._font))
        elif element.tag == qn("w:r"):
            self._read_run(element)
        elif name in CHARACTER_TAGS:
            self._parts.append(CHARACTER_TAGS[name])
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
            self._end_field(_OpenField(start, element.get(qn("w:instr"), "")))
        elif name == "hyperlink":
            self._read_children(element)
            related = self._part.rels.get(element.get(qn("r:id")))
            target = related.target_ref if related else ""
            self._add_link(start, target, element.get(qn("w:anchor"), ""))
        elif name == "sdt":  # a content control
            self._read_control(element)
        elif name in NOTE_REFERENCES:
            self._add_note(name, element.get(qn("w:id")))
        else:
            if name == "oMath":
                self.raw += word_raw.raw_equation(element)
            self.raw += word_raw.raw_shape(element)
            self.raw += self._context.parts.raw_content_of(element, self._part)
            self._read_children(element)

    def _read_run(self, run: Any) -> None:
        """Reads a run of text in one style, and takes it out again if it cannot be seen."""
        style = self._context.styles.run_style(run, self._inherited)
        start, raw_start = len(self._parts), len(self.raw)
        self._font = style.font
        self._read_children(run)
        self._font = ""
        if style.is_hidden:
            del self.raw[raw_start:]
        if style.is_struck:
            del self._parts[start:]
        elif style.is_hidden or (style.is_white and self._stands_on_white()):
            self._hidden += self._parts[start:]
            del self._parts[start:]
        elif style.is_superscript and 0 < start < len(self._parts):
            before, raised = self._parts[start - 1], self._parts[start]
            if is_power(before, raised):
                self._parts[start] = f"^{raised}"

    def _stands_on_white(self) -> bool:
        """Whether the paragraph surely has white behind it. A cell or a text box may not."""
        frames = self._paragraph.iterancestors(qn("w:tc"), qn("w:txbxContent"))
        return self._context.is_page_white and next(frames, None) is None

    def _read_control(self, control: Any) -> None:
        properties = child_at(control, "sdtPr")
        state = None if properties is None else properties.find(CHECK_BOX)
        if state is not None:
            self._parts.append(check_box(_is_ticked(state)))
            return
        items = () if properties is None else properties.iter(qn("w:listItem"))
        self._add_choices([item.get(qn("w:displayText"), "") for item in items])
        self._read_children(control)

    def _read_field_mark(self, mark: Any) -> None:
        kind = mark.get(qn("w:fldCharType"))
        if kind == "begin":
            self._fields.append(_OpenField(len(self._parts), "", self._form_value(mark)))
        elif kind == "end" and self._fields:
            self._end_field(self._fields.pop())

    def _form_value(self, mark: Any) -> str | None:
        """What a legacy check box or drop-down list shows. A text field's value is in its runs."""
        if (box := child_at(mark, "ffData/checkBox")) is not None:
            state = value_at(box, "checked")
            return check_box(is_on(value_at(box, "default") if state is None else state))
        if (menu := child_at(mark, "ffData/ddList")) is None:
            return None
        entries = [entry.get(qn("w:val"), "") for entry in menu.iterchildren(qn("w:listEntry"))]
        self._add_choices(entries)
        index = int(value_at(menu, "result") or value_at(menu, "default") or 0)
        return entries[index] if 0 <= index < len(entries) else ""

    def _add_note(self, tag: str, note_id: str) -> None:
        if note := self._context.notes.get((tag.removesuffix("Reference"), note_id)):
            near = _excerpt(self._parts[-MOST_EXCERPT_PARTS:])
            self.raw.append(RawContent(NOTE_REFERENCES[tag], note, near=near))

    def _add_choices(self, choices: list[str]) -> None:
        if choices:
            self.raw.append(RawContent(RawKind.CHOICES, ", ".join(choices)))

    def _end_field(self, field: _OpenField) -> None:
        words = [quoted or bare for quoted, bare in FIELD_WORD.findall(field.instruction)]
        name, argument = [*words, "", ""][:2]
        name = name.upper()
        if name == "PAGEREF":
            self.refers_to_page = True
        if field.form_value is not None:
            self._parts[field.start :] = [field.form_value]
        elif name in PAGE_FIELDS and self._is_margin:
            self._parts[field.start :] = [PAGE_MARK]
        elif name == "HYPERLINK":
            target = "" if argument == ANCHOR_SWITCH else argument
            anchors = (word for switch, word in pairwise(words) if switch == ANCHOR_SWITCH)
            self._add_link(field.start, target, next(anchors, ""))
        elif name in DRAWN_FIELDS:
            self.raw.append(RawContent(RawKind.EMBEDDED, " ".join(words)))

    def _add_link(self, start: int, target: str, anchor: str) -> None:
        text = _excerpt(self._parts[start : start + MOST_EXCERPT_PARTS])
        if not text.strip() and not self.raw:  # struck out or hidden
            return
        if target:
            self.raw += raw_link(text, f"{target}#{anchor}" if anchor else target)
        else:
            self.raw += raw_inner_link(text, self._context.bookmarks.get(anchor, anchor))


def _excerpt(parts: list[str]) -> str:
    return "".join(part[-LONGEST_EXCERPT_PART:] for part in parts)


def _is_ticked(state: Any) -> bool:
    """Whether the check box of a content control is ticked."""
    checked = state.find("{*}checked")
    return checked is not None and is_on(next(iter(checked.values()), ""))
