"""Reads symbol fonts as the signs that they show, and gives each check mark one spelling."""

from samesense.documents.document import BULLET, EMPTY_BOX, TICKED_BOX

PRIVATE_USE = 0xF000  # Word adds this to a symbol font's codes
# Each table gives the sign that a font draws for a code. Adobe's Symbol has two ranges of codes.
SYMBOL = dict(
    enumerate(
        " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"
        "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
        0x20,
    )
) | dict(
    enumerate(
        "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑",
        0xA1,
    )
)
WINGDINGS = {
    **dict.fromkeys(b"\x6f\x70\x71\x72\xa8", EMPTY_BOX),
    **dict.fromkeys(b"\x78\xfd\xfe", TICKED_BOX),
    **dict.fromkeys(b"\x9f\xa7", BULLET),
    **{0x4A: "☺", 0x4C: "☹", 0x6C: "●", 0x6E: "■", 0xA1: "○", 0xD8: "➢", 0xE0: "→"},
    **{0xFB: "✗", 0xFC: "✓"},
}
WINGDINGS_2 = {
    **dict.fromkeys(b"\x2a\xa3", EMPTY_BOX),
    **dict.fromkeys(b"\x51\x52\x53\x54", TICKED_BOX),
    **{0x4F: "✗", 0x50: "✓"},
}
FONTS: dict[str, dict[int, str]] = {
    "symbol": SYMBOL,
    "symbolmt": SYMBOL,
    "wingdings": WINGDINGS,
    "wingdings-regular": WINGDINGS,
    # LibreOffice uses this for both Symbol and Wingdings. Where they clash, take the commoner sign.
    "opensymbol": WINGDINGS | SYMBOL | {code: WINGDINGS[code] for code in b"\xa7\xa8\xd8"},
    "wingdings2": WINGDINGS_2,
    "wingdings3": {},
    "webdings": {0x61: "✓", 0x63: EMPTY_BOX, 0x72: "✗"},
    "zapfdingbats": {0x33: "✓", 0x34: "✓", 0x37: "✗", 0x38: "✗", 0x6F: EMPTY_BOX},
}
# The ways to write a box, a tick and a cross, as a table for `str.translate`.
MARK_VARIANTS = (
    dict.fromkeys(map(ord, "□◻❏❐❑❒⬜"), EMPTY_BOX)
    | dict.fromkeys(map(ord, "☑⊠🗹🗷"), TICKED_BOX)
    | dict.fromkeys(map(ord, "✔✅🗸"), "✓")
    | dict.fromkeys(map(ord, "✘✖✕❌🗴"), "✗")
)
MARKS = frozenset(MARK_VARIANTS.values())


def as_seen(text: str, font: str) -> str:
    """The text as that font draws it: "m" in Symbol is "μ".

    An unknown sign becomes a private character, so that a change to it is still noticed.
    """
    glyphs = FONTS.get(font.lower().replace(" ", ""))
    if glyphs is None:
        return text

    def glyph(character: str) -> str:
        code = ord(character) % PRIVATE_USE
        if code > 0xFF or character.isspace():
            return character
        return glyphs.get(code, chr(PRIVATE_USE + code))

    return "".join(map(glyph, text))


def check_box(is_ticked: bool) -> str:
    """A check box or a radio button as text."""
    return TICKED_BOX if is_ticked else EMPTY_BOX


def check_mark(text: str) -> str:
    """The box, tick or cross that the text is, in its usual spelling. Anything else gives ""."""
    mark = text.strip().translate(MARK_VARIANTS)
    return mark if mark in MARKS else ""


def is_power(before: str, superscript: str) -> bool:
    """Whether a raised digit follows a digit. It needs a "^", so that 10² is not read as 102."""
    return before[-1:].isdigit() and superscript[:1].isdigit()
