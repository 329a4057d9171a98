"""Reads codes, versions, addresses, and numbers or letters that label something."""

import re

from samesense.analysis.values.numbers import CARDINALS, read_below_hundred
from samesense.analysis.values.scanner import ParsedValue, Scanner, cues
from samesense.core.value import Code

LABELS = cues("label")
LETTER_LABELS = cues("letter label")
LETTER_GROUPS = cues("letter group")
NAMING = cues("naming")
VERSIONING = cues("versioning")
ROMAN = {"ii": 2, "iii": 3, "iv": 4, "vi": 6, "vii": 7, "viii": 8, "ix": 9, "xi": 11, "xii": 12}
EXTENSIONS = "|".join(sorted(cues("file extension")))
DOMAINS = "|".join(sorted(cues("domain")))
BEFORE_CODE = " ([{<\"'`=:;,*"

# Every repeat is bounded, so that no text makes the search quadratic.
EMAIL = re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,6}|@\w{2,40}")
URL = re.compile(
    rf"""(?: (?P<scheme>[a-z][a-z0-9+]{{1,12}}):// (?:www\.)? | www\.
           | (?=(?:[a-z0-9-]{{1,63}}\.){{1,6}}(?:{DOMAINS})\b(?!\.\w)) )
         (?P<rest>[^\s<>"'`]{{0,2000}}[\w/=])""",
    re.VERBOSE | re.IGNORECASE,
)
PATH = re.compile(
    rf"""(?:~|\.\.?)?/[a-z_.][\w.-]{{0,99}}(?:/[\w.{{}}*-]{{1,99}}){{0,30}}(?<!\.)/?
       | [a-z]:\\[\w\\.-]{{0,300}}(?<!\.)
       | (?:[\w.-]{{1,99}}/){{0,12}}[\w.-]{{1,99}}\.(?:{EXTENSIONS})\b
       | \.[a-z][a-z_.]{{1,30}}(?<!\.)""",
    re.VERBOSE | re.IGNORECASE,
)
FLAG = re.compile(r"--[a-zA-Z][\w-]{0,60}|-[a-zA-Z]{1,3}\b")
PHONE = re.compile(
    r"""(?: \+\d{1,3}[ .-]?(?:\(\d{1,4}\)[ .-]?)?\d{1,12}(?:[ .-]\d{2,8}){0,5}
          | \(\d{2,5}\)[ -]?\d{3,4}[ .-]?\d{3,4}
          | (?:1-)?\d{3}[ .-]\d{3}[ .-]\d{4}
          | 0\d{2,4}(?:[ -]\d{3,6}){1,2}
          | \d{3}-(?!\d\d00)\d{4} | \d{3}\ 0\d{3}
          | \d{4}(?:[ -]\d{4}){3} )(?![\w]|[.,-]\d)""",
    re.VERBOSE | re.ASCII,
)
VERSION = re.compile(
    r"(?:v\.?(?=\d)|(?=\d{1,9}\.\d{1,9}\.[\dx]))(\d{1,9}(?:\.(?:\d{1,9}|x)){0,6}(?:[-+:/]?\w{1,20}){0,2}?)(?![\w]|[-.:/]\w)",
    re.ASCII | re.IGNORECASE,
)
WORD = re.compile(
    r"_{0,2}[^\W_]{1,200}(?:(?:[-_]{1,2}|(?<=\d)[.:](?=\d))[^\W_]{1,200}){0,12}_{0,2}"
)
CAMEL_CASE = re.compile(r"[a-z]{2,}(?:[A-Z][a-z]+|ID|URL)+|(?:[A-Z][a-z]+)+(?:Error|Exception)")
# Digits that make no code, as in "a 3-bedroom flat" or "5-10".
DESCRIPTION = re.compile(r"[\d.-]+(?:[a-z]{1,2})?(?:-[A-Za-z][a-z]+)+|[\d.:]+(?:-[\d.:]+)?")
LABEL_NUMBER = re.compile(
    r"(?:[A-Z]{2,3} )?\d{1,200}(?:\.\d{1,9})?(?:[a-zA-Z]|(?:\(\w{1,3}\)){1,3})?(?![\w%]|[-.,:/]\d)",
    re.ASCII,
)
# Postcodes, number plates and bank accounts, which are written in groups.
GROUPED = re.compile(
    r"(?i:[a-z]{1,2}\d[a-z\d]? \d(?![ap]m|st|nd|rd|th)[a-z]{2})\b|[A-Z]{2}\d\d [A-Z]{3}\b"
    r"|[A-Z]{2}\d\d(?: [A-Z\d]{4}){2,7}(?: \d{1,3})?\b",
    re.ASCII,
)
DOTTED_NAME = re.compile(r"[a-z_]\w{1,40}(?:\.[a-z_]\w{1,40}){2,8}|[a-z_][\w.]{1,80}(?=\(\))")
SCORE = re.compile(r"(\d{1,3})-(\d{1,3})(?![\w%]|[-.,:/]\d)", re.ASCII)
# Separators do not count, unless they stand between two digits.
HARMLESS_SEPARATOR = re.compile(r"(?<![0-9])[-_ ]|[-_ ](?![0-9])")
FEWEST_PHONE_DIGITS = 7
LONGEST_AMOUNT = 24  # digits


def read_identifier(scanner: Scanner, i: int) -> ParsedValue | None:
    """A code that its form gives away: an address, a path, a phone number, a version, AB-123."""
    start = scanner.starts[i]
    if start and scanner.text[start - 1] not in BEFORE_CODE:
        return None
    if found := scanner.match(EMAIL, i):
        return ParsedValue(found.stop, (Code(found.match[0].lower(), "email"),))
    if found := scanner.match(URL, i):
        scheme, rest = (
            (found.match["scheme"] or "").lower(),
            found.match["rest"].lower().rstrip("/"),
        )
        return ParsedValue(found.stop, (Code(rest, "location", scheme),))
    if found := scanner.match(PATH, i):
        path = found.match[0].lower().removeprefix("./").rstrip("/")
        return ParsedValue(found.stop, (Code(path, "location"),))
    if found := scanner.match(FLAG, i):  # -v and -V are different flags
        flag = found.match[0]
        return ParsedValue(
            found.stop, (Code(flag.lower() if flag.startswith("--") else flag, "flag"),)
        )
    if found := scanner.match(PHONE, i):
        digits = re.sub(r"\D", "", found.match[0].replace("(0)", ""))
        if len(digits) >= FEWEST_PHONE_DIGITS:
            return ParsedValue(found.stop, (Code(digits),))
    if found := scanner.match(DOTTED_NAME, i):
        return _code(found.match[0], found.stop)
    if found := scanner.match(GROUPED, i):
        return _code(found.match[0].replace(" ", ""), found.stop)
    if (found := scanner.match(SCORE, i)) and int(found.match[1]) >= int(found.match[2]):
        return _code(found.match[0], found.stop)  # a score, since a range runs upwards
    if found := scanner.match(VERSION, i):
        return _code(found.match[1], found.stop)
    found = scanner.match(WORD, i)
    return _code(found.match[0], found.stop) if found and _is_code(found.match[0]) else None


def _is_code(word: str) -> bool:
    """Whether a word is a code, such as 007, user_id, userId or AB-123."""
    if word.isdigit():
        is_zero_padded = word.startswith("0") and len(word) > 2
        return is_zero_padded or not word.isascii() or len(word) > LONGEST_AMOUNT
    if "_" in word.strip("_") or CAMEL_CASE.fullmatch(word):
        return True
    has_digit = any(character.isdigit() for character in word)
    return has_digit and not DESCRIPTION.fullmatch(word)


def _code(text: str, stop: int) -> ParsedValue:
    """A code, in lower case and without harmless separators."""
    text = HARMLESS_SEPARATOR.sub("", text.lower())
    if re.fullmatch(r"\d+(?:\.\d+)?\.0", text):  # version 2.0 is version 2
        text = text.removesuffix(".0").removesuffix(".0")
    return ParsedValue(stop, (Code(text),))


def read_label(scanner: Scanner, i: int) -> ParsedValue | None:
    """A code that only the word before it gives away: "room 12", "gate B", "#4471"."""
    word = scanner.words[i]
    if word == "#" and (found := scanner.match(WORD, i + 1)) and not found.match[0].isalpha():
        return _code(found.match[0], found.stop)
    if scanner.gap(i) != " " and scanner.words[i - 1] not in (":", "."):
        return None
    if word.isalpha() and scanner.words[i - 1] in LETTER_LABELS and _is_label_letter(scanner, i):
        return _code(str(ROMAN.get(word, word)), i + 1)
    if word in ROMAN and scanner.written[i].isupper() and scanner.tag(i - 1) == "NNP":
        return _code(str(ROMAN[word]), i + 1)  # a numeral after a name: "Henry VIII"
    if not (_is_labelled(scanner, i) or _is_version(scanner, i)):
        return None
    after_verb = scanner.tag(i - 1).startswith("VB")
    if word in CARDINALS and (number := read_below_hundred(scanner, i)):
        is_count = (
            after_verb
            or scanner.opens_noun_phrase(number.stop)
            or scanner.words[number.stop] == "of"
        )
        return None if is_count else _code(str(number.value), number.stop)
    if not (found := scanner.match(LABEL_NUMBER, i)):
        return None
    is_count = (
        scanner.opens_noun_phrase(found.stop) if after_verb else scanner.tag(found.stop) == "NNS"
    )
    if is_count and found.match[0].isdigit() and len(word) < 4:
        return None  # a count of the next noun: "order 3 pizzas"
    return _code(found.match[0], found.stop)


def _is_labelled(scanner: Scanner, i: int) -> bool:
    """Whether a label comes before the segment, as in "room", "no." or "my number is"."""
    before, earlier = scanner.words[i - 1], scanner.words[i - 2]
    if before in (":", "is", "was"):
        return earlier in NAMING or (before == ":" and earlier in LABELS)
    if before == "no" or (before, earlier) == (".", "no"):
        return before == "." or earlier in LABELS
    return before in LABELS or before in NAMING


def _is_version(scanner: Scanner, i: int) -> bool:
    """Whether a decimal number is a version, whose last zero matters: Django 4.10 is not 4.1."""
    if scanner.words[i + 1] != "." or scanner.gap(i + 2) or not scanner.words[i + 2].isdigit():
        return False
    after_name = scanner.tag(i - 1) == "NNP" and scanner.words[i - 1].isalpha()
    return after_name or scanner.follows(i, VERSIONING)


def _is_label_letter(scanner: Scanner, i: int) -> bool:
    """Whether a letter after a label is a code ("plan A"), and no word ("plan a trip")."""
    word = scanner.words[i]
    if (
        not scanner.gap(i + 1)
        and scanner.words[i + 1] in ("'", ".")
        and scanner.words[i + 2].isalpha()
    ):
        return scanner.gap(i + 2) == " "
    if word == "i":
        return scanner.written[i] == "I" and not scanner.tag(i + 1).startswith(("VB", "MD", "RB"))
    if word == "a" and scanner.written[i] == "a":
        return not scanner.words[i + 1].isalnum() or scanner.tag(i + 1) in (
            "IN",
            "CC",
            "VBZ",
            "TO",
            "MD",
        )
    return len(word) == 1 or word in ROMAN or word in LETTER_GROUPS
