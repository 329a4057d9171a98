"""What an answer claims, without the wrapping that chat models put around it."""

import re

from samesense.analysis.rewriting import Rewritten

# Every repeat is bounded, so that no text makes a search quadratic.
THOUGHT = "(?:think|thinking|thought|reasoning|scratchpad)"
# A block that is never closed was cut off, and one that is never opened began in the prompt.
THINKING = re.compile(
    rf"<{THOUGHT}>.*?(?:</{THOUGHT}>|\Z)|\A(?:(?!<{THOUGHT}>).)*?</{THOUGHT}>", re.S | re.I
)
GROUP = r"\{((?:[^{}]|\{[^{}]{0,100}\}){0,200})\}"
BOXED = re.compile(rf"\\(?:boxed|fbox) ?{GROUP}")
FRACTION = re.compile(rf"\\[dtc]?frac ?(?:{GROUP}{GROUP}|(\d)(\d))")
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


def plain(text: Rewritten) -> Rewritten:
    """Without Markdown and LaTeX. References are read in this form too."""
    text = text.sub(TABLE, _table_as_sentences)
    if "\\" in text.text or "$" in text.text:
        for pattern, new in LATEX:
            text = text.sub(pattern, new)
        text = text.sub(BOXED, r"\1").sub(FRACTION, _fraction).sub(FRACTION, _fraction)
    for pattern, new in MARKDOWN:
        text = text.sub(pattern, new)
    return text.sub(EDGES, "")


def without_thoughts(answer: str) -> Rewritten:
    return Rewritten.of(answer).sub(THINKING, "")


def claim_of(answer: str) -> Rewritten:
    claim = plain(without_thoughts(answer))
    for pattern in (CITATION, GREETING, OFFER, EMOJI, EDGES):
        shorter = claim.sub(pattern, "")
        claim = shorter if shorter.text.strip() else claim
    return claim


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
