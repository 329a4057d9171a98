"""A number or a date as a spreadsheet shows it, by its format code (ECMA-376, 18.8.31)."""

import calendar
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

Moment = datetime | date | time | timedelta

LONGEST_CODE = 255  # Excel's own limit
LAST_DAY = 2_958_000  # in the year 9999
TOKEN = re.compile(
    r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|am/pm|e[+-]0+|y+|m+|d+|h+|s+|.', re.I | re.S
)
DIGITS = ("0", "#", "?")
# Excel shows these two in the order of the reader's country, so the file does not fix it.
LOCAL_DATES = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd hh:mm"}
ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)


def shown(value: float | Moment, code: str) -> str:
    sections = _sections(LOCAL_DATES.get(code, code)[:LONGEST_CODE])
    if not isinstance(value, int | float):
        return _moment(value, sections[0]).strip()
    if re.search(r"\[[<>=]", code):  # a condition; the bare number is never wrong
        return f"{value:.15g}"
    at = 1 if value < 0 and len(sections) > 1 else 2 if value == 0 and len(sections) > 2 else 0
    sign = "-" if value < 0 and at == 0 else ""
    return sign + _number(Decimal(f"{abs(value):.15g}"), sections[at]).strip()


@lru_cache(256)
def _sections(code: str) -> list[list[str]]:
    """For positive numbers, negative ones and zero."""
    sections: list[list[str]] = [[]]
    for token in TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _literal(token: str) -> str:
    if token.startswith("["):  # a colour shows nothing, and [$£-809] shows its currency
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    return "" if token[0] in "_*" else token[1:] if token[0] == "\\" else token.strip('"')


def _number(number: Decimal, tokens: list[str]) -> str:
    places = [at for at, token in enumerate(tokens) if token in DIGITS]
    if not places:
        bare = ("general", "@")
        return "".join(f"{number:f}" if each.lower() in bare else _literal(each) for each in tokens)
    if fraction := re.search(r"([#0]\\? )?[?#]+/([?#]+|[1-9]\d*)", "".join(tokens)):
        return _fraction(number, bool(fraction[1]), fraction[2])
    last = places[-1]
    point = tokens.index(".") if "." in tokens[: last + 1] else last + 1
    thousands = len(re.split("[^,]", "".join(tokens[last + 1 :]))[0])  # 0.0,, counts in millions
    number = number.scaleb(2 * tokens.count("%") - 3 * thousands)
    exponent = number.adjusted() if number else 0
    power = next((each for each in tokens if re.match("[eE][+-]", each)), None)
    if power:
        number = number.scaleb(-exponent)
    decimals = [tokens[at] for at in places if at > point]
    rounded = ROUNDING.quantize(number, Decimal(1).scaleb(-len(decimals)))
    whole, _, part = f"{rounded:f}".partition(".")
    whole = whole.lstrip("0").zfill(tokens[:point].count("0"))
    part = part.rstrip("0").ljust(decimals.count("0"), "0")
    grouped = "," in tokens[places[0] : min(point, last)]
    digits = re.split(r"(?<=\d)(?=(?:\d{3})+$)", whole) if grouped else [whole]
    pieces = ["" if each in (*DIGITS, ",") else _literal(each) for each in tokens]
    # Digits fill their places from the right, as in 000-0000. The first place takes the rest.
    left = ",".join(digits)
    for at in reversed([at for at in places[1:] if at < point]):
        left, pieces[at] = left[:-1], left[-1:]
    first = min(places[0], point)
    pieces[first] = left + pieces[first]
    if point <= last:
        pieces[point] += part
    if power:
        pieces[tokens.index(power)] = f"E{exponent:+0{len(power) - 1}d}"
    return "".join(pieces)


def _fraction(number: Decimal, mixed: bool, below: str) -> str:
    whole = int(number) if mixed else 0
    rest = Fraction(number - whole)
    parts = (
        int(below) if below.isdigit() else rest.limit_denominator(10 ** len(below) - 1).denominator
    )
    above = round(rest * parts)
    if mixed and above in (0, parts):
        return str(whole + above // parts)
    return f"{whole or ''} {above}/{parts}"


def _moment(value: Moment, tokens: list[str]) -> str:
    origin = datetime(1899, 12, 31)
    if isinstance(value, timedelta):
        if abs(value.days) > LAST_DAY:
            return str(value)
        if value < timedelta():
            return "-" + _moment(-value, tokens)
        value = origin + value
    elif isinstance(value, time):
        value = datetime.combine(origin, value)
    elif not isinstance(value, datetime):
        value = datetime.combine(value, time())
    codes = [token.lower() for token in tokens]
    seconds = int((value - origin).total_seconds())
    hour = (value.hour % 12 or 12) if "am/pm" in codes else value.hour
    month, day = calendar.month_name[value.month], calendar.day_name[value.weekday()]
    numbers = {"m": value.month, "d": value.day, "h": hour, "s": value.second}
    elapsed = {"h": seconds // 3600, "m": seconds // 60, "s": seconds}
    words = {"mmm": month[:3], "mmmm": month, "mmmmm": month[0], "ddd": day[:3], "dddd": day}
    words |= {"yy": f"{value:%y}", "yyyy": str(value.year), "am/pm": "AP"[value.hour > 11] + "M"}
    pieces, decimals = [], iter(f"{value.microsecond:06d}")
    for at, code in enumerate(codes):
        if code in words:
            pieces.append(words[code])
        elif re.fullmatch(r"\[(h+|m+|s+)\]", code):
            pieces.append(str(elapsed[code[1]]).zfill(len(code) - 2))
        elif code[0] in numbers:
            # An m is the minute after an hour or before a second, and else the month.
            before, after = "".join(codes[:at]), "".join(codes[at + 1 :])
            minute = code[0] == "m" and (re.search(r"h\W*$", before) or re.match(r"\W*s", after))
            pieces.append(str(value.minute if minute else numbers[code[0]]).zfill(len(code)))
        else:
            pieces.append(next(decimals, "0") if code == "0" else _literal(tokens[at]))
    return "".join(pieces)
