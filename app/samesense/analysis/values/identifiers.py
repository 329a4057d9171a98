"""Codes, versions, addresses, and numbers or letters that label something."""

import re

from samesense.analysis.values.numbers import CARDINALS, read_below_hundred
from samesense.analysis.values.scanner import Found, Scanner, cues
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
HARMLESS = re.compile(r"(?<![0-9])[-_ ]|[-_ ](?![0-9])")
FEWEST_PHONE_DIGITS = 7
LONGEST_AMOUNT = 24


def read_identifier(s: Scanner, i: int) -> Found | None:
    start = s.starts[i]
    if start and s.text[start - 1] not in BEFORE_CODE:
        return None
    if found := s.match(EMAIL, i):
        return Found(found[1], (Code(found[0][0].lower(), "email"),))
    if found := s.match(URL, i):
        scheme, rest = (found[0]["scheme"] or "").lower(), found[0]["rest"].lower().rstrip("/")
        return Found(found[1], (Code(rest, "location", scheme),))
    if found := s.match(PATH, i):
        path = found[0][0].lower().removeprefix("./").rstrip("/")
        return Found(found[1], (Code(path, "location"),))
    if found := s.match(FLAG, i):  # -v and -V are different flags
        flag = found[0][0]
        return Found(found[1], (Code(flag.lower() if flag[1] == "-" else flag, "flag"),))
    if found := s.match(PHONE, i):
        digits = re.sub(r"\D", "", found[0][0].replace("(0)", ""))
        if len(digits) >= FEWEST_PHONE_DIGITS:
            return Found(found[1], (Code(digits),))
    if found := s.match(DOTTED_NAME, i):
        return _code(found[0][0], found[1])
    if found := s.match(GROUPED, i):
        return _code(found[0][0].replace(" ", ""), found[1])
    if (found := s.match(SCORE, i)) and int(found[0][1]) >= int(found[0][2]):
        return _code(found[0][0], found[1])  # a score, since a range runs upwards
    if found := s.match(VERSION, i):
        return _code(found[0][1], found[1])
    found = s.match(WORD, i)
    return _code(found[0][0], found[1]) if found and _is_code(found[0][0]) else None


def _is_code(word: str) -> bool:
    if word.isdigit():
        return (
            not word.isascii() or len(word) > LONGEST_AMOUNT or (word[0] == "0" and len(word) > 2)
        )
    if "_" in word.strip("_") or CAMEL_CASE.fullmatch(word):
        return True
    has_digit = any(character.isdigit() for character in word)
    return has_digit and not DESCRIPTION.fullmatch(word)


def _code(text: str, stop: int) -> Found:
    text = HARMLESS.sub("", text.lower())
    if re.fullmatch(r"\d+(?:\.\d+)?\.0", text):  # version 2.0 is version 2
        text = text.removesuffix(".0").removesuffix(".0")
    return Found(stop, (Code(text),))


def read_label(s: Scanner, i: int) -> Found | None:
    """The 12 of "room 12", the B of "gate B", or #4471."""
    word = s.words[i]
    if word == "#" and (found := s.match(WORD, i + 1)) and not found[0][0].isalpha():
        return _code(found[0][0], found[1])
    if s.gap(i) != " " and s.words[i - 1] not in (":", "."):
        return None
    if word.isalpha() and s.words[i - 1] in LETTER_LABELS and _is_label_letter(s, i):
        return _code(str(ROMAN.get(word, word)), i + 1)
    if word in ROMAN and s.written[i].isupper() and s.tag(i - 1) == "NNP":
        return _code(str(ROMAN[word]), i + 1)  # Henry VIII
    if not (_is_labelled(s, i) or _is_version(s, i)):
        return None
    after_verb = s.tag(i - 1).startswith("VB")
    if word in CARDINALS and (number := read_below_hundred(s, i)):
        counts = after_verb or s.opens_noun_phrase(number[1]) or s.words[number[1]] == "of"
        return None if counts else _code(str(number[0]), number[1])
    if not (found := s.match(LABEL_NUMBER, i)):
        return None
    counts = s.opens_noun_phrase(found[1]) if after_verb else s.tag(found[1]) == "NNS"
    if counts and found[0][0].isdigit() and len(word) < 4:
        return None  # order 3 pizzas, give the patient 2 tablets
    return _code(found[0][0], found[1])


def _is_labelled(s: Scanner, i: int) -> bool:
    before, earlier = s.words[i - 1], s.words[i - 2]
    if before in (":", "is", "was"):
        return earlier in NAMING or (before == ":" and earlier in LABELS)
    if before == "no" or (before, earlier) == (".", "no"):
        return before == "." or earlier in LABELS
    return before in LABELS or before in NAMING


def _is_version(s: Scanner, i: int) -> bool:
    """A number with a point whose last zero matters: Django 4.10 is not Django 4.1."""
    if s.words[i + 1] != "." or s.gap(i + 2) or not s.words[i + 2].isdigit():
        return False
    after_name = s.tag(i - 1) == "NNP" and s.words[i - 1].isalpha()
    return after_name or s.follows(i, VERSIONING)


def _is_label_letter(s: Scanner, i: int) -> bool:
    word = s.words[i]
    if not s.gap(i + 1) and s.words[i + 1] in ("'", ".") and s.words[i + 2].isalpha():
        return s.gap(i + 2) == " "
    if word == "i":
        return s.written[i] == "I" and not s.tag(i + 1).startswith(("VB", "MD", "RB"))
    if word == "a" and s.written[i] == "a":
        return not s.words[i + 1].isalnum() or s.tag(i + 1) in ("IN", "CC", "VBZ", "TO", "MD")
    return len(word) == 1 or word in ROMAN or word in LETTER_GROUPS
