"""Reads what lies on top of a page: form fields, links, comments and other annotations.

Many PDFium functions are called twice: first for the size of their result, then with a buffer.
"""

import ctypes
from collections.abc import Callable, Iterator
from hashlib import sha256
from typing import Any

import pypdfium2.raw as pdfium_c

from .boxes import Box, PageText, RawItem
from .graphics import picture_digest

EMPTY_BOX, TICKED_BOX = "☐", "☒"
TICKED_FIELDS = (pdfium_c.FPDF_FORMFIELD_CHECKBOX, pdfium_c.FPDF_FORMFIELD_RADIOBUTTON)
CHOICE_FIELDS = (pdfium_c.FPDF_FORMFIELD_COMBOBOX, pdfium_c.FPDF_FORMFIELD_LISTBOX)
UNSEEN_FLAGS = pdfium_c.FPDF_ANNOT_FLAG_HIDDEN | pdfium_c.FPDF_ANNOT_FLAG_NOVIEW
MARKS_TEXT = (
    pdfium_c.FPDF_ANNOT_HIGHLIGHT,
    pdfium_c.FPDF_ANNOT_UNDERLINE,
    pdfium_c.FPDF_ANNOT_SQUIGGLY,
)


class PageAnnotations:
    """The annotations of one page."""

    def __init__(self, page: Any, text: Any) -> None:
        self.fields: list[PageText] = []  # what each form field shows
        self.struck: list[Box] = []  # strike-out annotations, as the lines that they draw
        self.raw: list[RawItem] = []
        self._document, self._form, self._text = page.pdf, page.formenv, text
        for index in range(pdfium_c.FPDFPage_GetAnnotCount(page)):
            annotation = pdfium_c.FPDFPage_GetAnnot(page, index)
            if annotation and not pdfium_c.FPDFAnnot_GetFlags(annotation) & UNSEEN_FLAGS:
                self._add(annotation)
            pdfium_c.FPDFPage_CloseAnnot(annotation)

    @property
    def text_length(self) -> int:
        """How many characters the annotations add to the page's own text."""
        texts = [field.text for field in self.fields] + [item.content for item in self.raw]
        return sum(map(len, texts))

    def _add(self, annotation: Any) -> None:
        kind, rectangle = pdfium_c.FPDFAnnot_GetSubtype(annotation), pdfium_c.FS_RECTF()
        pdfium_c.FPDFAnnot_GetRect(annotation, rectangle)
        box = Box.around([(rectangle.left, rectangle.bottom), (rectangle.right, rectangle.top)])
        comment = _text_entry(annotation, b"Contents")
        if kind == pdfium_c.FPDF_ANNOT_WIDGET:
            self._add_field(annotation, box)
        elif kind == pdfium_c.FPDF_ANNOT_LINK:
            if target := self._target(annotation):
                self.raw.append(RawItem("link", target, self._text.get_text_bounded(*box), box))
        elif kind == pdfium_c.FPDF_ANNOT_STRIKEOUT:
            for area in _areas(annotation) or [box]:
                self.struck.append(area._replace(bottom=area.centre[1], top=area.centre[1]))
            if comment:
                self.raw.append(RawItem("comment", comment, "", box))
        elif kind in MARKS_TEXT:
            marked = (self._text.get_text_bounded(*area) for area in _areas(annotation) or [box])
            self.raw.append(RawItem("comment", f'{comment} (marks "{" ".join(marked)}")', "", box))
        elif kind == pdfium_c.FPDF_ANNOT_TEXT:
            comment = comment or _text_entry(annotation, b"RC")  # its rich text
            self.raw.append(RawItem("comment", comment, "", box))
        elif kind != pdfium_c.FPDF_ANNOT_POPUP:  # a pop-up only shows another's comment
            self.raw.append(RawItem("annotation", _appearance(annotation, box), comment, box))

    def _add_field(self, field: Any, box: Box) -> None:
        kind = pdfium_c.FPDFAnnot_GetFormFieldType(self._form, field) if self._form else -1
        is_listed = kind >= 0  # a file need not list its fields in a form
        state = _text_entry(field, b"AS")  # the name of the appearance that a box now has
        if kind in TICKED_FIELDS or (not is_listed and state):
            is_ticked = state != "Off" if state else pdfium_c.FPDFAnnot_IsChecked(self._form, field)
            shown = TICKED_BOX if is_ticked else EMPTY_BOX
        elif not is_listed:
            shown = _text_entry(field, b"V")  # its value
        elif kind in (pdfium_c.FPDF_FORMFIELD_SIGNATURE, pdfium_c.FPDF_FORMFIELD_PUSHBUTTON):
            content = f"{pdfium_c.FPDFAnnot_HasKey(field, b'V')} {_appearance(field, box)}"
            self.raw.append(RawItem("annotation", content, "Signature or button", box))
            return
        else:
            shown = self._chosen(field, box) if kind in CHOICE_FIELDS else ""
            shown = shown or _read_string(pdfium_c.FPDFAnnot_GetFormFieldValue, self._form, field)
        if shown.strip():
            self.fields.append(PageText(" ".join(shown.split()), box))

    def _chosen(self, field: Any, box: Box) -> str:
        """The chosen options of a list. All its options are recorded as raw content."""
        indexes = range(pdfium_c.FPDFAnnot_GetOptionCount(self._form, field))
        labels = [
            _read_string(pdfium_c.FPDFAnnot_GetOptionLabel, self._form, field, index)
            for index in indexes
        ]
        self.raw.append(RawItem("choices", ", ".join(labels), "", box))
        chosen = (
            index
            for index in indexes
            if pdfium_c.FPDFAnnot_IsOptionSelected(self._form, field, index)
        )
        return ", ".join(labels[index] for index in chosen)

    def _target(self, annotation: Any) -> str:
        """The address or the file that a link opens. A link within the document gives ""."""
        action = pdfium_c.FPDFLink_GetAction(pdfium_c.FPDFAnnot_GetLink(annotation))
        if not action:
            return ""
        address = _read_bytes(pdfium_c.FPDFAction_GetURIPath, self._document, action)
        address = address or _read_bytes(pdfium_c.FPDFAction_GetFilePath, action)
        return address.rstrip(b"\0").decode(errors="replace")


def attachments(document: Any) -> Iterator[tuple[str, str]]:
    """The name and the digest of each attached file, and of the values of an XFA form."""
    for index in range(document.count_attachments()):
        attachment = document.get_attachment(index)
        yield attachment.get_name(), _digest_of(pdfium_c.FPDFAttachment_GetFile, attachment)
    for index in range(pdfium_c.FPDF_GetXFAPacketCount(document)):
        if _read_bytes(pdfium_c.FPDF_GetXFAPacketName, document, index).rstrip(b"\0") in (
            b"",
            b"datasets",
        ):
            yield "Form data", _digest_of(pdfium_c.FPDF_GetXFAPacketContent, document, index)


def _digest_of(read: Callable[..., int], *source: Any) -> str:
    size = ctypes.c_ulong()
    read(*source, None, 0, size)
    data = ctypes.create_string_buffer(size.value)
    read(*source, data, size.value, size)
    return sha256(data).hexdigest()


def _appearance(annotation: Any, box: Box) -> str:
    """A digest of all that tells one stamp, drawing or attached file from another."""
    parts = [_text_entry(annotation, key) for key in (b"Subtype", b"Name", b"Contents")]
    parts += [f"{box.width:.0f} {box.height:.0f}"]
    parts += [
        _read_string(
            pdfium_c.FPDFAnnot_GetAP, annotation, pdfium_c.FPDF_ANNOT_APPEARANCEMODE_NORMAL
        )
    ]
    for index in range(pdfium_c.FPDFAnnot_GetObjectCount(annotation)):
        drawn = pdfium_c.FPDFAnnot_GetObject(annotation, index)
        if pdfium_c.FPDFPageObj_GetType(drawn) == pdfium_c.FPDF_PAGEOBJ_IMAGE:
            parts.append(picture_digest(drawn))
    if file := pdfium_c.FPDFAnnot_GetFileAttachment(annotation):
        parts.append(_digest_of(pdfium_c.FPDFAttachment_GetFile, file))
    return sha256(repr(parts).encode()).hexdigest()


def _areas(annotation: Any) -> list[Box]:
    """A box for each line of text that an annotation marks."""
    areas, quad = [], pdfium_c.FS_QUADPOINTSF()
    for index in range(pdfium_c.FPDFAnnot_CountAttachmentPoints(annotation)):
        pdfium_c.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
        corners = [(quad.x1, quad.y1), (quad.x2, quad.y2), (quad.x3, quad.y3), (quad.x4, quad.y4)]
        areas.append(Box.around(corners))
    return areas


def _text_entry(annotation: Any, key: bytes) -> str:
    return _read_string(pdfium_c.FPDFAnnot_GetStringValue, annotation, key)


def _read_string(read: Callable[..., int], *source: Any) -> str:
    size = read(*source, None, 0)
    data = ctypes.create_string_buffer(size)
    read(*source, ctypes.cast(data, pdfium_c.FPDF_WIDESTRING), size)
    return data.raw.decode("utf-16-le", "replace").rstrip("\0")


def _read_bytes(read: Callable[..., int], *source: Any) -> bytes:
    size = read(*source, None, 0)
    data = ctypes.create_string_buffer(size)
    read(*source, data, size)
    return data.raw
