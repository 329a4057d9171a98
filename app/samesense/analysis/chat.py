"""The steps of `prepare` that remove what chat models wrap an answer in."""

import json
import re
from typing import Any

from samesense.analysis.rewriting import Rewritten

# Every repeat is bounded, so that no text makes a search quadratic.
THOUGHT = "(?:think|thinking|thought|reasoning|scratchpad)"
# The closing tag is missing if the answer was cut off, and the opening one if the prompt had it.
THINKING = re.compile(
    rf"<{THOUGHT}>.*?(?:</{THOUGHT}>|\Z)|\A(?:(?!<{THOUGHT}>).)*?</{THOUGHT}>", re.S | re.I
)
# An argument in LaTeX's braces, with at most one level of braces inside.
GROUP = r"\{((?:[^{}]|\{[^{}]{0,100}\}){0,200})\}"
BOXED = re.compile(rf"\\(?:boxed|fbox) ?{GROUP}")
FRACTION = re.compile(rf"\\[dtc]?frac ?(?:{GROUP}{GROUP}|(\d)(\d))")
# Patterns with their replacements, in the order in which they apply.
LATEX = (
    (re.compile(r"\$\$|\\[()\[\]]|\\left|\\right|\\displaystyle|\\[!,;]"), ""),
    (re.compile(r"(?<![\w\\])\$(?=\S)([^$\n]{1,300})(?<=[^\s\\])\$(?!\d)"), r"\1"),
    (re.compile(rf"\\(?:text|textbf|mathrm|mathbf|mbox) ?{GROUP}"), r"\1"),
    (re.compile(rf"\\sqrt ?{GROUP}"), r"sqrt(\1)"),
    (re.compile(r"\^\{?\\circ\}?"), "°"),
    (re.compile(r"\\(?:times|cdot)\b"), "×"),
    (re.compile(r"\\pi\b"), "π"),
    (re.compile(r"\\([%$])|\{(,)\}"), r"\1\2"),
    (re.compile(r"(?<=\^)\{(-?\w{1,9})\}"), r"\1"),
)
MARKDOWN = (
    (re.compile(r"(?m)^ {0,3}```\w{0,20}$|```|</?(?:answer|p|b|i|strong|em|br ?/?)>"), ""),
    (re.compile(r"!?\[([^\[\]\n]{1,200})\]\([^()\s]{1,500}\)"), r"\1"),
    (re.compile(r"(?m)^#### ?(?=[-$]?\d[\d,.]*$)"), "Final answer: "),  # as in GSM8K
    (re.compile(r"(?m)^ {0,3}(?:#{1,6} |> |[-*_]{3,}$)"), ""),
    (re.compile(r"~~[^~\n]{1,200}~~"), ""),
    (re.compile(r"(?<![\w*])(\*{1,3}|`)(?=\S)([^*`\n]{1,500})(?<=\S)\1(?![\w*])"), r"\2"),
)
TABLE = re.compile(r"(?m)^\|(.{1,500})\|\n\|[-:| ]{3,500}\|((?:\n\|.{1,500}\|){1,200})")
CITATION = re.compile(
    r"(?<=[\w.,)]) ?(?:\[\^?\d{1,3}\^?\])+(?=[\s.,]|$)(?<![a-z]\[\d\](?= ))|\s?【[^】\n]{1,60}】"
    r"| \((?:see )?[A-Z][a-z]+(?: et al\.,?|(?: (?:and|&) [A-Z][a-z]+)?,) (?:1[89]|20)\d\d[a-z]?\)"
    r"|(?m:(?<=\n)(?:Sources?|References): ?.{0,500}$)"
)
GREETING = re.compile(
    r"\A(?:\s*(?:(?:(?:that'?s|what) an? )?(?:great|good|excellent) question|sure(?: thing)?"
    r"|of course|certainly|hi(?: there)?|hello(?: there)?|hey|thanks? (?:you )?for asking"
    r"|(?:i'd be |i'm )?(?:happy|glad) to help)[!.,:]+[^\w\-$(\[{\\\"'#]*)+(?=\S)",
    re.I,
)
OFFER = re.compile(
    r"(?<=[.!?\n])\s?(?:(?:please )?let me know|(?:i )?hope (?:this|that|it) helps|feel free to"
    r"|is there anything else|if you (?:have|need) any (?:other|more|further)"
    r"|would you like (?:me to|to know|more)|have a (?:great|nice) day)[^.!?\n]{0,150}[.!?]*",
    re.I,
)
EMOJI = re.compile(r" ?[\U0001F300-\U0001FAFF\u2600-\u27BF]\ufe0f?")
EDGES = re.compile(r"\A\s+|(?<=\S)\s+\Z")
ANSWER_KEYS = ("final_answer", "answer", "result")


def drop_markup(text: Rewritten) -> Rewritten:
    """Removes Markdown and LaTeX, and writes a table's rows as sentences."""
    text = text.sub(TABLE, _table_as_sentences)
    if "\\" in text.text or "$" in text.text:
        for pattern, new in LATEX:
            text = text.sub(pattern, new)
        text = text.sub(BOXED, r"\1")
        text = text.sub(FRACTION, _fraction).sub(FRACTION, _fraction)  # twice, for nested ones
    for pattern, new in MARKDOWN:
        text = text.sub(pattern, new)
    return text.sub(EDGES, "")


def drop_thinking(text: Rewritten) -> Rewritten:
    """Removes a reasoning model's <think> blocks."""
    return text.sub(THINKING, "")


def drop_citations(text: Rewritten) -> Rewritten:
    """Removes marks such as [1], and a closing list of sources."""
    return text.sub(CITATION, "")


def drop_greeting(text: Rewritten) -> Rewritten:
    """Removes an opening such as "Great question!"."""
    return text.sub(GREETING, "")


def drop_closing_offer(text: Rewritten) -> Rewritten:
    """Removes an ending such as "Let me know if you need more."."""
    return text.sub(OFFER, "")


def drop_emoji(text: Rewritten) -> Rewritten:
    """Removes emoji."""
    return text.sub(EMOJI, "")


def trim(text: Rewritten) -> Rewritten:
    """Removes the white space at both ends."""
    return text.sub(EDGES, "")


def unwrap_json(text: Rewritten) -> Rewritten:
    """Keeps only the value of `answer`, where a plain answer came wrapped in JSON."""
    value = parse_json(text.text) if text.text.startswith("{") else None
    fields = {key.lower(): each for key, each in value.items()} if isinstance(value, dict) else {}
    answer = next((fields[key] for key in ANSWER_KEYS if key in fields), None)
    if answer is None or isinstance(answer, dict | list):
        return text
    written = answer if isinstance(answer, str) else json.dumps(answer)
    return text.edit([(0, len(text.text), written)])


def parse_json(text: str) -> dict[str, Any] | list[Any] | None:
    """The one JSON object or list in a text, which may have prose around it, or else None."""
    opening = re.search(r"\{|(?:\A|(?<=[\n:])) *\[", text)
    if not opening:
        return None
    try:
        value, end = json.JSONDecoder().raw_decode(text, opening.end() - 1)
    except (ValueError, RecursionError):
        return None
    return None if "{" in text[end:] else value


def _fraction(found: re.Match[str]) -> str:
    parts = (part for part in found.groups() if part is not None)
    return "/".join(part if re.fullmatch(r"-?[\w.\\]+", part) else f"({part})" for part in parts)


def _table_as_sentences(found: re.Match[str]) -> str:
    names = [name.strip() for name in found[1].split("|")]
    rows = (line.strip("| ").split("|") for line in found[2].strip().split("\n"))
    return "\n".join(
        ", ".join(f"{name}: {cell.strip()}" for name, cell in zip(names, row, strict=False)) + "."
        for row in rows
    )
