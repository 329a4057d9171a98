"""Seeded changes to people's sentences, for the kinds of pair that the public sets lack."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from random import Random

from models.judge.example import Example, as_duplicates, with_verdict

from samesense.analysis.lexicon import Lexicon

PEOPLE = (
    "sister brother mother father son husband friend colleague boss partner cousin landlord "
    "assistant uncle aunt roommate client"
)
THIRD_PERSON = {"am": "is", "have": "has", "would": "would", "will": "will"} | {
    verb: f"{verb}s" for verb in ("need", "want", "like", "prefer", "love", "live", "plan")
}
OTHER_TENSES = {
    "is": ("used to be", "will be", "was formerly", "is no longer", "hopes to be"),
    "has": ("used to have", "will have", "once had"),
    "are": ("used to be", "will be", "were once"),
    "lives": ("used to live", "once lived", "plans to live"),
    "plays": ("used to play", "will play"),
    "like": ("used to like",),
}
NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
SPELLINGS = (  # two spellings of one amount, for n from 2 to 9
    ("{n} kg", "{n},000 grams"),
    ("{n}.5 km", "{n}500 m"),
    ("{n}000 ml", "{n} litres"),
    ("{n}000 mg", "{n} g"),
    ("${n}k", "{n},000 dollars"),
    ("{n}0%", "{n}0 per cent"),
    ("{n} pm", "{evening}:00"),
    ("{n} weeks", "{days} days"),
    ("{n} years", "{months} months"),
    ("{n} hours", "{minutes} minutes"),
    ("March {n}, 2024", "2024-03-0{n}"),
)
FRAMES = ("The limit is {}.", "It came to {}.", "{}", "We agreed on {}.", "Set it to {}, please.")
OPERATORS = (("+", "-", "*", "/", "^"), ("<", "<=", ">", ">=", "==", "!="), ("&&", "||"))
SHORTHAND = {
    "you": "u",
    "your": "ur",
    "please": "pls",
    "are": "r",
    "account": "acct",
    "information": "info",
    "because": "cuz",
    "tomorrow": "tmrw",
    "appointment": "appt",
    "number": "#",
    "with": "w/",
    "and": "&",
}
SKIPPED = {"a", "an", "the", "is", "are", "do", "does", "i", "my", "of", "me", "can", "there"}
OPENINGS = (
    "hi, ",
    "hey ",
    "hello! ",
    "quick question: ",
    "Fwd: ",
    "Help!! ",
    "sorry, ",
    "",
    "",
    "",
)
ENDINGS = (" thanks", " pls", "??", " ty", " - cheers, Sam", " asap", "", "", "", "")
SELLERS_WORDS = ("", "", "new", "retail box", "( oem )", "free delivery", "genuine", "- in stock")
ROUTE = re.compile(r"from ([A-Z]\w+(?: [A-Z]\w+)?) to ([A-Z]\w+(?: [A-Z]\w+)?)")


def misspelt(text: str, chance: Random, share: float) -> str:
    def slip(word: re.Match[str]) -> str:
        w, i = word[0], chance.randrange(2, len(word[0]) - 1)
        slips = (w[:i] + w[i + 1 :], w[:i] + w[i] + w[i:], w[:i] + w[i + 1] + w[i] + w[i + 2 :])
        return chance.choice(slips) if chance.random() < share else w

    return re.sub(r"[A-Za-z]{6,}", slip, text)


def typed(text: str, chance: Random) -> str:
    """As someone types a question in a hurry."""
    words = re.sub(r"[?.!,']+(?!\d)", "", text.lower()).split()
    if chance.random() < 0.5:
        words = [word for word in words if word not in SKIPPED] or words
    short = " ".join(SHORTHAND.get(word, word) if chance.random() < 0.6 else word for word in words)
    return chance.choice(OPENINGS) + misspelt(short, chance, 0.15) + chance.choice(ENDINGS)


def typed_pairs(pairs: Iterable[Example], chance: Random) -> Iterator[Example]:
    """Hasty typing changes no label."""
    for pair in pairs:
        yield replace(pair, b=typed(pair.b, chance))


def typed_copies(questions: list[str], chance: Random) -> Iterator[Example]:
    for text in questions:
        yield as_duplicates(text, typed(text, chance), True)


def relisted(pairs: Iterable[Example], chance: Random) -> Iterator[Example]:
    """Another shop lists the same title in lower case, with plain words lost, moved or added."""
    for pair in pairs:
        words = pair.a.lower().split()
        if len(words) > 4 and (plain := [word for word in words[2:] if word.isalpha()]):
            words.remove(plain[-1])
        cut = chance.choice((0, 0, chance.randrange(len(words))))
        extra = chance.choice((*SELLERS_WORDS, f"{chance.randrange(10**4, 10**7)}"))
        changed = " ".join(chance.sample([" ".join(words[cut:] + words[:cut]), extra], 2)).strip()
        if chance.random() < 0.4:
            yield as_duplicates(pair.a.lower(), changed, True)
        else:
            yield replace(pair, a=changed, b=pair.b.lower())


def other_person(texts: list[str], chance: Random) -> Iterator[Example]:
    for text in texts:
        person = chance.choice(PEOPLE.split())
        if (found := re.match(r"I (\w+)( .*)", text)) and found[1] in THIRD_PERSON:
            rest = THIRD_PERSON[found[1]] + found[2]
            yield with_verdict(text, f"My {person} {rest}", "related")
            if not re.search(r"\b(I|my|me)\b", rest):
                who = chance.choice(("User", "The customer", "Patient", "Maya"))
                yield with_verdict(f"{who} {rest}", f"{who}'s {person} {rest}", "related")
        elif found := re.match(r"(He|She) (.*)", text):
            whose = "His" if found[1] == "He" else "Her"
            yield with_verdict(text, f"{whose} {person} {found[2]}", "related")


def other_tense(texts: list[str], chance: Random) -> Iterator[Example]:
    for text in texts:
        found = re.match(rf"((?!Wh|How)[A-Z]\w* (?:\w+ )?)({'|'.join(OTHER_TENSES)})( .*)", text)
        if found and "?" not in text and not re.match(r" \w+ing", found[3]):
            changed = found[1] + chance.choice(OTHER_TENSES[found[2]]) + found[3]
            yield with_verdict(text, changed, "conflict")


def near_relatives(texts: list[str], lexicon: Lexicon, chance: Random) -> Iterator[Example]:
    """A word gives way to a sister in WordNet that people use between the same two words."""
    between = defaultdict(list)
    for text in texts:
        for before, word, after in re.findall(r"(?=\b(\w+) ([a-z]{4,}) (\S+))", text):
            between[before, after].append((word, text))
    for (before, after), uses in between.items():
        for word, text in uses[:40]:
            other, _ = chance.choice(uses)
            relation = lexicon.relation(lexicon.entry(word), lexicon.entry(other))
            is_alike = (
                relation.closeness or relation.similar or relation.broader + relation.narrower
            )
            if relation.sister and not is_alike and word[:4] != other[:4]:
                changed = text.replace(f"{before} {word} {after}", f"{before} {other} {after}", 1)
                yield with_verdict(text, changed, "conflict" if relation.opposite else "related")


def spelt_numbers(texts: list[str], chance: Random) -> Iterator[Example]:
    for text in texts:
        if found := re.search(r"(?<= )([2-9]|1[0-2])(?= [a-z]{4})", text):
            number = chance.choice((int(found[0]), chance.randrange(2, 13)))
            changed = text[: found.start()] + NUMBER_WORDS.split()[number] + text[found.end() :]
            yield with_verdict(text, changed, _same_if(number == int(found[0])))


def converted_values(count: int, chance: Random) -> Iterator[Example]:
    """Equal amounts only: a veto, not the judge, knows which conversions are right."""
    for _ in range(count):
        n, frame = chance.randrange(2, 10), chance.choice(FRAMES)
        sizes = {"n": n, "evening": n + 12, "days": 7 * n, "months": 12 * n, "minutes": 60 * n}
        a, b = (frame.format(each.format(**sizes)) for each in chance.choice(SPELLINGS))
        yield with_verdict(a, b, "equivalent")


def formulas(count: int, chance: Random) -> Iterator[Example]:
    for _ in range(count):
        x, y = chance.sample(("x", "n", "total", "i", "2k", "b", "7", "size", "10"), 2)
        signs = chance.choice(OPERATORS)
        own = chance.choice(signs)
        other = chance.choice((own, chance.choice(signs), chance.choice(signs)))
        frame = chance.choice(("{}", "z = {}", "Return {}.", "Stop when {}.", "The result is {}."))
        a, b = f"{x} {own} {y}", chance.choice(("", " ")).join((x, other, y))
        yield with_verdict(frame.format(a), frame.format(b), _same_if(own == other))


def routes(texts: list[str], chance: Random) -> Iterator[Example]:
    for text in texts:
        if ROUTE.search(text):
            yield with_verdict(text, ROUTE.sub(r"to \2 from \1", text), "equivalent")
            turned = chance.choice((r"to \1 from \2", r"from \2 to \1"))
            yield with_verdict(text, ROUTE.sub(turned, text), "conflict")


def surface(texts: list[str], chance: Random) -> Iterator[Example]:
    """Case and punctuation change nothing; the order of the words does."""
    for text in texts:
        words = text.split()
        bare = re.sub(r"[,.](?!\d)", "", text)
        changed = chance.choice((text.upper(), text.title(), bare.lower(), bare))
        yield with_verdict(text, changed, "equivalent")
        if len(words) > 6 and chance.random() < 0.4:
            yield with_verdict(text, " ".join(chance.sample(words, len(words))), "related")


def strangers(one: list[str], other: list[str]) -> Iterator[Example]:
    for a, b in zip(one, other, strict=False):
        yield with_verdict(a, b, "unrelated")


def in_company(pairs: Iterable[Example], texts: list[str], chance: Random) -> Iterator[Example]:
    """A difference counts as much when both texts go on alike."""
    for pair in pairs:
        frame = chance.choice(("{0} {1}", "{1} {0}", "{2} {0} {1}"))
        shared = chance.sample(texts, 2)
        a, b = (frame.format(text, *shared) for text in (pair.a, pair.b))
        if "unrelated" not in pair.verdicts:
            yield replace(pair, a=a, b=b, score=(max(3.0, pair.score[0]), 5.0))


def _same_if(is_same: bool) -> str:
    return "equivalent" if is_same else "conflict"
