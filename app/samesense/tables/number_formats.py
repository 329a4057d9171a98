"""Writes a number or a date as a spreadsheet shows it, by its format code (ECMA-376, 18.8.31)."""

import calendar
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

DateOrTime = datetime | date | time | timedelta

LONGEST_CODE = 255  # Excel's own limit
DAY_ZERO = datetime(1899, 12, 31)  # from which Excel counts
LAST_DAY = 2_958_000  # in the year 9999
TOKEN = re.compile(
    r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|am/pm|e[+-]0+|y+|m+|d+|h+|s+|.', re.I | re.S
)
DIGIT_TOKENS = ("0", "#", "?")
CONDITION = re.compile(r"\[[<>=]")  # as in [>100]
FRACTION = re.compile(r"(?P<whole>[#0]\\? )?[?#]+/(?P<denominator>[?#]+|[1-9]\d*)")  # as in # ?/8
EXPONENT = re.compile("[eE][+-]")
ELAPSED = re.compile(r"\[(h+|m+|s+)\]")  # [h] counts on past 24
BETWEEN_THOUSANDS = re.compile(r"(?<=\d)(?=(?:\d{3})+$)")
# Excel shows these two in the order of the reader's country, so the file does not fix it.
LOCAL_DATES = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd hh:mm"}
ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)


def format_value(value: float | DateOrTime, code: str) -> str:
    """The value as a cell with this format code shows it: 0.33 with "0%" gives "33%"."""
    sections = _sections(LOCAL_DATES.get(code, code)[:LONGEST_CODE])
    if not isinstance(value, int | float):
        return _format_date(value, sections[0]).strip()
    if CONDITION.search(code):  # not evaluated, since the bare number is never wrong
        return f"{value:.15g}"
    size = Decimal(f"{abs(value):.15g}")
    if value < 0 and len(sections) > 1:
        return _format_number(size, sections[1]).strip()  # that section has its own sign
    if value == 0 and len(sections) > 2:
        return _format_number(size, sections[2]).strip()
    sign = "-" if value < 0 else ""
    return sign + _format_number(size, sections[0]).strip()


@lru_cache(256)
def _sections(code: str) -> list[list[str]]:
    """The tokens of each of a code's sections: for positive numbers, negative ones and zero."""
    sections: list[list[str]] = [[]]
    for token in TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _literal(token: str) -> str:
    """What a token shows that stands for no part of the value."""
    if token.startswith("[$"):  # a currency and its locale, as in [$£-809]
        return token[2:-1].partition("-")[0]
    if token.startswith(("[", "_", "*")):  # a colour, or padding
        return ""
    if token.startswith("\\"):
        return token[1:]
    return token.strip('"')


def _format_number(number: Decimal, tokens: list[str]) -> str:
    """The number, which is not negative, in the format of one section."""
    digit_indexes = [index for index, token in enumerate(tokens) if token in DIGIT_TOKENS]
    if not digit_indexes:
        return "".join(
            f"{number:f}" if token.lower() in ("general", "@") else _literal(token)
            for token in tokens
        )
    if fraction := FRACTION.search("".join(tokens)):
        return _format_fraction(number, bool(fraction["whole"]), fraction["denominator"])
    first, last = digit_indexes[0], digit_indexes[-1]
    point = tokens.index(".") if "." in tokens[:last] else last + 1

    # Each % multiplies by 100, and each comma right after the digits divides by 1,000.
    after_digits = "".join(tokens[last + 1 :])
    comma_count = len(after_digits) - len(after_digits.lstrip(","))
    number = number.scaleb(2 * tokens.count("%") - 3 * comma_count)
    exponent = number.adjusted() if number else 0
    exponent_token = next(filter(EXPONENT.match, tokens), None)
    if exponent_token:
        number = number.scaleb(-exponent)

    # A 0 in the code always shows a digit. A # or a ? shows only one that counts.
    decimal_tokens = [tokens[index] for index in digit_indexes if index > point]
    rounded = ROUNDING.quantize(number, Decimal(1).scaleb(-len(decimal_tokens)))
    whole, _, decimals = f"{rounded:f}".partition(".")
    whole = whole.lstrip("0").zfill(tokens[:point].count("0"))
    decimals = decimals.rstrip("0").ljust(decimal_tokens.count("0"), "0")
    if "," in tokens[first : min(point, last)]:
        whole = BETWEEN_THOUSANDS.sub(",", whole)

    # Digits fill their tokens from the right, as in 000-0000. The first token takes the rest.
    parts = ["" if token in (*DIGIT_TOKENS, ",") else _literal(token) for token in tokens]
    for index in reversed(digit_indexes[1:]):
        if index < point:
            whole, parts[index] = whole[:-1], whole[-1:]
    start = min(first, point)
    parts[start] = whole + parts[start]
    if point <= last:
        parts[point] += decimals
    if exponent_token:
        parts[tokens.index(exponent_token)] = f"E{exponent:+0{len(exponent_token) - 1}d}"
    return "".join(parts)


def _format_fraction(number: Decimal, is_mixed: bool, denominator_code: str) -> str:
    """The number as "1 1/2" if `is_mixed`, else as "3/2". The code is like "8" or "??"."""
    whole = int(number) if is_mixed else 0
    rest = Fraction(number - whole)
    if denominator_code.isdigit():
        denominator = int(denominator_code)
    else:
        denominator = rest.limit_denominator(10 ** len(denominator_code) - 1).denominator
    numerator = round(rest * denominator)
    if is_mixed and numerator in (0, denominator):
        return str(whole + numerator // denominator)
    return f"{whole or ''} {numerator}/{denominator}"


def _format_date(value: DateOrTime, tokens: list[str]) -> str:
    """A date, a time or a duration in the format of one section."""
    if isinstance(value, timedelta):
        if abs(value.days) > LAST_DAY:
            return str(value)
        if value < timedelta():
            return "-" + _format_date(-value, tokens)
        value = DAY_ZERO + value
    elif isinstance(value, time):
        value = datetime.combine(DAY_ZERO, value)
    elif not isinstance(value, datetime):
        value = datetime.combine(value, time())
    codes = [token.lower() for token in tokens]
    hour = (value.hour % 12 or 12) if "am/pm" in codes else value.hour
    numbers = {"m": value.month, "d": value.day, "h": hour, "s": value.second}
    seconds = int((value - DAY_ZERO).total_seconds())
    elapsed = {"h": seconds // 3600, "m": seconds // 60, "s": seconds}
    words = _date_words(value)
    decimals_of_second = iter(f"{value.microsecond:06d}")
    parts = []
    for index, code in enumerate(codes):
        if code in words:
            parts.append(words[code])
        elif found := ELAPSED.fullmatch(code):
            unit = found[1]
            parts.append(str(elapsed[unit[0]]).zfill(len(unit)))
        elif code[0] in numbers:
            number = value.minute if _is_minute(codes, index) else numbers[code[0]]
            parts.append(str(number).zfill(len(code)))
        elif code == "0":
            parts.append(next(decimals_of_second, "0"))
        else:
            parts.append(_literal(tokens[index]))
    return "".join(parts)


def _date_words(value: datetime) -> dict[str, str]:
    """What each code shows that is more than a number padded with zeros."""
    month, day = calendar.month_name[value.month], calendar.day_name[value.weekday()]
    return {
        "mmm": month[:3],
        "mmmm": month,
        "mmmmm": month[0],
        "ddd": day[:3],
        "dddd": day,
        "yy": f"{value:%y}",
        "yyyy": str(value.year),
        "am/pm": "AM" if value.hour < 12 else "PM",
    }


def _is_minute(codes: list[str], index: int) -> bool:
    """An m is the minute after an hour or before a second, and else the month."""
    if not codes[index].startswith("m"):
        return False
    before, after = "".join(codes[:index]), "".join(codes[index + 1 :])
    return bool(re.search(r"h\W*$", before) or re.match(r"\W*s", after))
