"""What lies on top of a page: form fields, links, comments and other annotations."""

import ctypes
from collections.abc import Callable, Iterator
from hashlib import sha256
from typing import Any

from pypdfium2 import raw as c

from .boxes import Box, RawItem, Word
from .graphics import picture_digest

EMPTY_BOX, TICKED_BOX = "☐", "☒"
TICKED_FIELDS = (c.FPDF_FORMFIELD_CHECKBOX, c.FPDF_FORMFIELD_RADIOBUTTON)
CHOICE_FIELDS = (c.FPDF_FORMFIELD_COMBOBOX, c.FPDF_FORMFIELD_LISTBOX)
UNSEEN = c.FPDF_ANNOT_FLAG_HIDDEN | c.FPDF_ANNOT_FLAG_NOVIEW
MARKS_TEXT = (c.FPDF_ANNOT_HIGHLIGHT, c.FPDF_ANNOT_UNDERLINE, c.FPDF_ANNOT_SQUIGGLY)


class Annotations:
    """The annotations of one page."""

    def __init__(self, page: Any, text: Any) -> None:
        self.fields: list[Word] = []
        self.struck: list[Box] = []  # lines, as if they were drawn
        self.raw: list[RawItem] = []
        self._document, self._form, self._text = page.pdf, page.formenv, text
        for index in range(c.FPDFPage_GetAnnotCount(page)):
            annotation = c.FPDFPage_GetAnnot(page, index)
            if annotation and not c.FPDFAnnot_GetFlags(annotation) & UNSEEN:
                self._add(annotation)
            c.FPDFPage_CloseAnnot(annotation)

    def _add(self, annotation: Any) -> None:
        kind, rectangle = c.FPDFAnnot_GetSubtype(annotation), c.FS_RECTF()
        c.FPDFAnnot_GetRect(annotation, rectangle)
        box = Box.around([(rectangle.left, rectangle.bottom), (rectangle.right, rectangle.top)])
        comment = _entry(annotation, b"Contents")
        if kind == c.FPDF_ANNOT_WIDGET:
            self._add_field(annotation, box)
        elif kind == c.FPDF_ANNOT_LINK:
            if target := self._target(annotation):
                self.raw.append(("link", target, self._text.get_text_bounded(*box), box))
        elif kind == c.FPDF_ANNOT_STRIKEOUT:
            for area in _areas(annotation) or [box]:
                self.struck.append(area._replace(bottom=area.centre[1], top=area.centre[1]))
            self.raw += [("comment", comment, "", box)] if comment else []
        elif kind in MARKS_TEXT:
            marked = (self._text.get_text_bounded(*area) for area in _areas(annotation) or [box])
            self.raw.append(("comment", f'{comment} (marks "{" ".join(marked)}")', "", box))
        elif kind == c.FPDF_ANNOT_TEXT:
            self.raw.append(("comment", comment or _entry(annotation, b"RC"), "", box))
        elif kind != c.FPDF_ANNOT_POPUP:  # a pop-up only shows another's comment
            self.raw.append(("annotation", _appearance(annotation, box), comment, box))

    def _add_field(self, field: Any, box: Box) -> None:
        kind = c.FPDFAnnot_GetFormFieldType(self._form, field) if self._form else -1
        state = _entry(field, b"AS")
        if kind in TICKED_FIELDS or (kind < 0 and state):
            is_ticked = state != "Off" if state else c.FPDFAnnot_IsChecked(self._form, field)
            shown = TICKED_BOX if is_ticked else EMPTY_BOX
        elif kind < 0:  # the file does not list its fields
            shown = _entry(field, b"V")
        elif kind in (c.FPDF_FORMFIELD_SIGNATURE, c.FPDF_FORMFIELD_PUSHBUTTON):
            content = f"{c.FPDFAnnot_HasKey(field, b'V')} {_appearance(field, box)}"
            self.raw.append(("annotation", content, "Signature or button", box))
            return
        else:
            shown = self._chosen(field, box) if kind in CHOICE_FIELDS else ""
            shown = shown or _string(c.FPDFAnnot_GetFormFieldValue, self._form, field)
        if shown.strip():
            self.fields.append(Word(" ".join(shown.split()), box))

    def _chosen(self, field: Any, box: Box) -> str:
        indexes = range(c.FPDFAnnot_GetOptionCount(self._form, field))
        labels = [_string(c.FPDFAnnot_GetOptionLabel, self._form, field, at) for at in indexes]
        self.raw.append(("choices", ", ".join(labels), "", box))
        chosen = (at for at in indexes if c.FPDFAnnot_IsOptionSelected(self._form, field, at))
        return ", ".join(labels[at] for at in chosen)

    def _target(self, annotation: Any) -> str:
        """The address or the file that a link opens. A link within the document gives ""."""
        action = c.FPDFLink_GetAction(c.FPDFAnnot_GetLink(annotation))
        if not action:
            return ""
        address = _bytes(c.FPDFAction_GetURIPath, self._document, action)
        address = address or _bytes(c.FPDFAction_GetFilePath, action)
        return address.rstrip(b"\0").decode(errors="replace")


def attachments(document: Any) -> Iterator[tuple[str, str]]:
    """The name and the digest of each attached file, and of the values of an XFA form."""
    for index in range(document.count_attachments()):
        attachment = document.get_attachment(index)
        yield attachment.get_name(), _digest_of(c.FPDFAttachment_GetFile, attachment)
    for index in range(c.FPDF_GetXFAPacketCount(document)):
        if _bytes(c.FPDF_GetXFAPacketName, document, index).rstrip(b"\0") in (b"", b"datasets"):
            yield "Form data", _digest_of(c.FPDF_GetXFAPacketContent, document, index)


def _digest_of(read: Callable[..., int], *source: Any) -> str:
    size = ctypes.c_ulong()
    read(*source, None, 0, size)
    data = ctypes.create_string_buffer(size.value)
    read(*source, data, size.value, size)
    return sha256(data).hexdigest()


def _appearance(annotation: Any, box: Box) -> str:
    """A digest of all that tells one stamp, drawing or attached file from another."""
    parts = [_entry(annotation, key) for key in (b"Subtype", b"Name", b"Contents")]
    parts += [f"{box.width:.0f} {box.height:.0f}"]
    parts += [_string(c.FPDFAnnot_GetAP, annotation, c.FPDF_ANNOT_APPEARANCEMODE_NORMAL)]
    for index in range(c.FPDFAnnot_GetObjectCount(annotation)):
        thing = c.FPDFAnnot_GetObject(annotation, index)
        if c.FPDFPageObj_GetType(thing) == c.FPDF_PAGEOBJ_IMAGE:
            parts.append(picture_digest(thing))
    if file := c.FPDFAnnot_GetFileAttachment(annotation):
        parts.append(_digest_of(c.FPDFAttachment_GetFile, file))
    return sha256(repr(parts).encode()).hexdigest()


def _areas(annotation: Any) -> list[Box]:
    """A box for each line of text that an annotation marks."""
    areas, quad = [], c.FS_QUADPOINTSF()
    for index in range(c.FPDFAnnot_CountAttachmentPoints(annotation)):
        c.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
        corners = [(quad.x1, quad.y1), (quad.x2, quad.y2), (quad.x3, quad.y3), (quad.x4, quad.y4)]
        areas.append(Box.around(corners))
    return areas


def _entry(annotation: Any, key: bytes) -> str:
    return _string(c.FPDFAnnot_GetStringValue, annotation, key)


def _string(read: Callable[..., int], *source: Any) -> str:
    size = read(*source, None, 0)
    data = ctypes.create_string_buffer(size)
    read(*source, ctypes.cast(data, c.FPDF_WIDESTRING), size)
    return data.raw.decode("utf-16-le", "replace").rstrip("\0")


def _bytes(read: Callable[..., int], *source: Any) -> bytes:
    size = read(*source, None, 0)
    data = ctypes.create_string_buffer(size)
    read(*source, data, size)
    return data.raw
