"""What the characters of symbol fonts look like, and the many ways to draw a check box."""

from samesense.documents.document import BULLET, EMPTY_BOX, TICKED_BOX

PRIVATE_USE = 0xF000  # Word adds this to a symbol font's codes
# Adobe's Symbol encoding, from the codes 0x20 and 0xA1. Its "m" is the micro sign once folded.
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
    # LibreOffice draws both with this one. Signs are likelier than Wingdings' rarer boxes.
    "opensymbol": WINGDINGS | SYMBOL | {code: WINGDINGS[code] for code in b"\xa7\xa8\xd8"},
    "wingdings2": WINGDINGS_2,
    "wingdings3": {},
    "webdings": {0x61: "✓", 0x63: EMPTY_BOX, 0x72: "✗"},
    "zapfdingbats": {0x33: "✓", 0x34: "✓", 0x37: "✗", 0x38: "✗", 0x6F: EMPTY_BOX},
}
MARK_VARIANTS = (
    dict.fromkeys(map(ord, "□◻❏❐❑❒⬜"), EMPTY_BOX)
    | dict.fromkeys(map(ord, "☑⊠🗹🗷"), TICKED_BOX)
    | dict.fromkeys(map(ord, "✔✅🗸"), "✓")
    | dict.fromkeys(map(ord, "✘✖✕❌🗴"), "✗")
)
MARKS = frozenset(MARK_VARIANTS.values())


def as_seen(text: str, font: str) -> str:
    """The text as that font draws it. A glyph that we do not know gets a private character."""
    glyphs = FONTS.get(font.lower().replace(" ", ""))
    if glyphs is None:
        return text

    def glyph(character: str) -> str:
        code = ord(character) % PRIVATE_USE
        if code > 0xFF or character.isspace():
            return character
        return glyphs.get(code, chr(PRIVATE_USE + code))

    return "".join(map(glyph, text))


def box(is_ticked: bool) -> str:
    """A check box or a radio button as text."""
    return TICKED_BOX if is_ticked else EMPTY_BOX


def mark_of(bullet: str) -> str:
    """The box, tick or cross that a bullet is. Any other bullet says nothing, and gives ""."""
    mark = bullet.strip().translate(MARK_VARIANTS)
    return mark if mark in MARKS else ""
