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


def misspelt(text: str, rng: Random, share: float) -> str:
    """The text with a typo in about this share of its long words."""

    def typo(match: re.Match[str]) -> str:
        word = match[0]
        index = rng.randrange(2, len(word) - 1)
        start, letter, rest = word[:index], word[index], word[index + 1 :]
        dropped, doubled = start + rest, start + letter + letter + rest
        swapped = start + rest[0] + letter + rest[1:]
        return rng.choice((dropped, doubled, swapped)) if rng.random() < share else word

    return re.sub(r"[A-Za-z]{6,}", typo, text)


def typed(text: str, rng: Random) -> str:
    """The text as someone would type it in a hurry."""
    words = re.sub(r"[?.!,']+(?!\d)", "", text.lower()).split()
    if rng.random() < 0.5:
        words = [word for word in words if word not in SKIPPED] or words
    short = " ".join(SHORTHAND.get(word, word) if rng.random() < 0.6 else word for word in words)
    return rng.choice(OPENINGS) + misspelt(short, rng, 0.15) + rng.choice(ENDINGS)


def typed_pairs(pairs: Iterable[Example], rng: Random) -> Iterator[Example]:
    """The pairs with their second text typed in a hurry, which changes no label."""
    for pair in pairs:
        yield replace(pair, b=typed(pair.b, rng))


def typed_copies(questions: list[str], rng: Random) -> Iterator[Example]:
    """Each question with a hasty copy of it, as duplicates."""
    for text in questions:
        yield as_duplicates(text, typed(text, rng), True)


def relisted(pairs: Iterable[Example], rng: Random) -> Iterator[Example]:
    """Product titles as another shop lists them: lower case, with words lost, moved or added."""
    for pair in pairs:
        words = pair.a.lower().split()
        if len(words) > 4 and (plain := [word for word in words[2:] if word.isalpha()]):
            words.remove(plain[-1])
        cut = rng.choice((0, 0, rng.randrange(len(words))))
        extra = rng.choice((*SELLERS_WORDS, f"{rng.randrange(10**4, 10**7)}"))
        changed = " ".join(rng.sample([" ".join(words[cut:] + words[:cut]), extra], 2)).strip()
        if rng.random() < 0.4:
            yield as_duplicates(pair.a.lower(), changed, True)
        else:
            yield replace(pair, a=changed, b=pair.b.lower())


def other_person(texts: list[str], rng: Random) -> Iterator[Example]:
    """Each statement beside the same about someone else: "I need", "My sister needs"."""
    for text in texts:
        person = rng.choice(PEOPLE.split())
        if (found := re.match(r"I (\w+)( .*)", text)) and found[1] in THIRD_PERSON:
            rest = THIRD_PERSON[found[1]] + found[2]
            yield with_verdict(text, f"My {person} {rest}", "related")
            if not re.search(r"\b(I|my|me)\b", rest):
                who = rng.choice(("User", "The customer", "Patient", "Maya"))
                yield with_verdict(f"{who} {rest}", f"{who}'s {person} {rest}", "related")
        elif found := re.match(r"(He|She) (.*)", text):
            whose = "His" if found[1] == "He" else "Her"
            yield with_verdict(text, f"{whose} {person} {found[2]}", "related")


def other_tense(texts: list[str], rng: Random) -> Iterator[Example]:
    """Each statement beside the same in another tense: "is", "used to be"."""
    for text in texts:
        found = re.match(rf"((?!Wh|How)[A-Z]\w* (?:\w+ )?)({'|'.join(OTHER_TENSES)})( .*)", text)
        if found and "?" not in text and not re.match(r" \w+ing", found[3]):
            changed = found[1] + rng.choice(OTHER_TENSES[found[2]]) + found[3]
            yield with_verdict(text, changed, "conflict")


def near_relatives(texts: list[str], lexicon: Lexicon, rng: Random) -> Iterator[Example]:
    """Pairs in which a word is replaced by a WordNet sister that people use in the same context."""
    between = defaultdict(list)
    for text in texts:
        for before, word, after in re.findall(r"(?=\b(\w+) ([a-z]{4,}) (\S+))", text):
            between[before, after].append((word, text))
    for (before, after), uses in between.items():
        for word, text in uses[:40]:
            other, _ = rng.choice(uses)
            relation = lexicon.relation(lexicon.entry(word), lexicon.entry(other))
            is_alike = (
                relation.closeness or relation.similar or relation.broader or relation.narrower
            )
            if relation.sister and not is_alike and word[:4] != other[:4]:
                changed = text.replace(f"{before} {word} {after}", f"{before} {other} {after}", 1)
                yield with_verdict(text, changed, "conflict" if relation.opposite else "related")


def spelt_numbers(texts: list[str], rng: Random) -> Iterator[Example]:
    """Pairs with a number in digits, and the same or another number in words."""
    for text in texts:
        if found := re.search(r"(?<= )([2-9]|1[0-2])(?= [a-z]{4})", text):
            number = rng.choice((int(found[0]), rng.randrange(2, 13)))
            changed = text[: found.start()] + NUMBER_WORDS.split()[number] + text[found.end() :]
            yield with_verdict(text, changed, _same_if(number == int(found[0])))


def converted_values(count: int, rng: Random) -> Iterator[Example]:
    """Pairs of equal amounts in two units. Unequal ones are left to a veto."""
    for _ in range(count):
        n, frame = rng.randrange(2, 10), rng.choice(FRAMES)
        sizes = {"n": n, "evening": n + 12, "days": 7 * n, "months": 12 * n, "minutes": 60 * n}
        a, b = (frame.format(each.format(**sizes)) for each in rng.choice(SPELLINGS))
        yield with_verdict(a, b, "equivalent")


def formulas(count: int, rng: Random) -> Iterator[Example]:
    """Pairs of formulas with the same operator or another one."""
    for _ in range(count):
        left, right = rng.sample(("x", "n", "total", "i", "2k", "b", "7", "size", "10"), 2)
        signs = rng.choice(OPERATORS)
        own = rng.choice(signs)
        other = rng.choice((own, rng.choice(signs), rng.choice(signs)))
        frame = rng.choice(("{}", "z = {}", "Return {}.", "Stop when {}.", "The result is {}."))
        a, b = f"{left} {own} {right}", rng.choice(("", " ")).join((left, other, right))
        yield with_verdict(frame.format(a), frame.format(b), _same_if(own == other))


def routes(texts: list[str], rng: Random) -> Iterator[Example]:
    """Pairs in which "from A to B" is reordered, or reversed."""
    for text in texts:
        if ROUTE.search(text):
            yield with_verdict(text, ROUTE.sub(r"to \2 from \1", text), "equivalent")
            turned = rng.choice((r"to \1 from \2", r"from \2 to \1"))
            yield with_verdict(text, ROUTE.sub(turned, text), "conflict")


def surface(texts: list[str], rng: Random) -> Iterator[Example]:
    """Pairs with other case or punctuation, which are equivalent, and with shuffled words."""
    for text in texts:
        words = text.split()
        bare = re.sub(r"[,.](?!\d)", "", text)
        changed = rng.choice((text.upper(), text.title(), bare.lower(), bare))
        yield with_verdict(text, changed, "equivalent")
        if len(words) > 6 and rng.random() < 0.4:
            yield with_verdict(text, " ".join(rng.sample(words, len(words))), "related")


def unrelated_pairs(one: list[str], other: list[str]) -> Iterator[Example]:
    """Pairs of texts that have nothing to do with each other."""
    for a, b in zip(one, other, strict=False):
        yield with_verdict(a, b, "unrelated")


def with_shared_sentences(
    pairs: Iterable[Example], texts: list[str], rng: Random
) -> Iterator[Example]:
    """The pairs with the same sentences added to both texts, which changes no verdict."""
    for pair in pairs:
        frame = rng.choice(("{0} {1}", "{1} {0}", "{2} {0} {1}"))
        shared = rng.sample(texts, 2)
        a, b = (frame.format(text, *shared) for text in (pair.a, pair.b))
        if "unrelated" not in pair.verdicts:
            yield replace(pair, a=a, b=b, score=(max(3.0, pair.score[0]), 5.0))


def _same_if(is_same: bool) -> str:
    return "equivalent" if is_same else "conflict"
