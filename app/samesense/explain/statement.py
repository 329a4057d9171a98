"""One side of a comparison: a few sentences, their items, and what the parse says of them."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from samesense.analysis.lexicon import Entry, Lexicon
from samesense.core import wordlists
from samesense.core.text import Analysis, Span, Token
from samesense.explain.items import Item, Sort, every_token, find_items

CLAUSE_DEPS = frozenset({"ROOT", "advcl", "relcl", "ccomp", "acl", "parataxis", "csubj", "pcomp"})
VERBS = ("VERB", "AUX")
LONGEST_PHRASE = 4


class Statement:
    def __init__(self, analysis: Analysis, places: range, lexicon: Lexicon) -> None:
        assert analysis.encoding
        self.analysis = analysis
        self.tokens = analysis.tokens  # of the whole text; ours are those at `places`
        self.places = places
        self.lexicon = lexicon
        found = find_items(analysis, places, lexicon)
        self.negations = [item for item in found if item.sort is Sort.NEGATION]
        self.items = [item for item in found if item.sort is not Sort.NEGATION]
        if not self.items:  # "It isn't."
            denying = {i for cue in self.negations for i in range(cue.first, cue.stop)}
            self.items = [i for i in every_token(self.tokens, places) if i.first not in denying]
        if not self.items:  # "Never."
            self.items, self.negations = found, []
        self.row = {item: row for row, item in enumerate(self.items)}
        self.item_at = {i: item for item in self.items for i in range(item.first, item.stop)}
        self.vectors, self.weights = self._item_vectors()

    def _item_vectors(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        encoding = self.analysis.encoding
        assert encoding
        heads = [item.head.i for item in self.items]
        vectors, weights = encoding.words[heads], encoding.weights[heads]
        for row, item in enumerate(self.items):
            if item.stop - item.first > 1:
                own = slice(item.first, item.stop)
                total = encoding.weights[own] @ encoding.words[own]
                weights[row] = np.sqrt(total @ total)
                vectors[row] = total / weights[row]
        return vectors, weights

    @cached_property
    def own_tokens(self) -> tuple[Token, ...]:
        return self.tokens[self.places.start : self.places.stop]

    @cached_property
    def children(self) -> dict[int, list[Token]]:
        children: dict[int, list[Token]] = {i: [] for i in self.places}
        for token in self.own_tokens:
            if token.head != token.i:
                children[token.head].append(token)
        return children

    @cached_property
    def is_question(self) -> bool:
        first = self.own_tokens[0]
        asks = first.tag.startswith("W") or (first.pos == "AUX" and first.lower not in ("be", "do"))
        last = self.own_tokens[-1].text
        return any(token.text == "?" for token in self.own_tokens) or (asks and last != ".")

    @cached_property
    def landmarks(self) -> set[Item]:
        """The items whose place tells something: each stands once and has content of its own."""
        counts = Counter((item.key, item.head.tag == "PRP$") for item in self.items)
        light = wordlists.words("light-words")
        return {
            item
            for item in self.items
            if counts[item.key, item.head.tag == "PRP$"] == 1
            and item.sort <= Sort.PRONOUN
            and item.key not in light
        }

    def of_sort(self, sort: Sort) -> list[Item]:
        return [item for item in self.items if item.sort is sort]

    def beside(self, item: Item, step: int) -> Item | None:
        row = self.row[item] + step
        return self.items[row] if 0 <= row < len(self.items) else None

    def subtree(self, token: Token) -> list[Token]:
        found = [token]
        for each in found:
            found += self.children[each.i]
        return found

    def items_of(self, tokens: list[Token]) -> set[Item]:
        return {self.item_at[token.i] for token in tokens if token.i in self.item_at}

    def clause_head(self, token: Token) -> Token:
        while token.head != token.i and not opens_clause(token):
            token = self.tokens[token.head]
        return token

    def clause(self, head: Token) -> list[Token]:
        """The tokens under a verb, without the clauses that it does not govern."""
        found = [head]
        for each in found:
            found += [t for t in self.children[each.i] if t.dep == "ccomp" or not opens_clause(t)]
        return found

    def is_imperative(self, verb: Token) -> bool:
        while verb.dep == "conj" and not self.has_subject(verb):
            verb = self.tokens[verb.head]
        return verb.dep == "ROOT" and verb.tag == "VB" and not self.has_subject(verb)

    def has_subject(self, verb: Token) -> bool:
        return any(t.dep.startswith(("nsubj", "expl", "csubj")) for t in self.children[verb.i])

    def span(self, *items: Item) -> Span:
        value = items[0].value if len(items) == 1 else None
        first, stop = min(item.first for item in items), max(item.stop for item in items)
        return self.analysis.span(first, stop, value.canonical if value else None)

    def entry(self, item: Item) -> Entry:
        """What the lexicon knows of an item, and of the phrases that it is part of."""
        if item.value:
            return self.lexicon.entry(self._words(item.first, item.stop))
        own = [item.key, item.head.lower, item.head.lemma, *self._phrases.get(item.first, ())]
        if item.meanings:
            own = [*item.meanings, self._words(item.first, item.stop), item.head.lemma]
        return self.lexicon.entry(*sorted(set(own)))

    def _words(self, first: int, stop: int) -> str:
        return " ".join(token.lower for token in self.tokens[first:stop])

    @cached_property
    def _phrases(self) -> dict[int, list[str]]:
        phrases: dict[int, list[str]] = {}
        for phrase, members in self._find_phrases():
            for token in members:
                phrases.setdefault(token.i, []).append(phrase)
        return phrases

    def _find_phrases(self) -> Iterator[tuple[str, list[Token]]]:
        words = [token for token in self.own_tokens if token.text != "-"]
        openers = self.lexicon.phrase_openers
        for place, first in enumerate(words):
            for stop in range(place + 2, min(place + LONGEST_PHRASE, len(words)) + 1):
                members = words[place:stop]
                middle = "".join(f"{token.lower} " for token in members[1:-1])
                for opening in {first.lower, first.lemma} & openers:
                    for ending in {members[-1].lower, members[-1].lemma}:
                        if (phrase := f"{opening} {middle}{ending}") in self.lexicon.listed:
                            yield phrase, members
            if first.dep in ("prt", "prep", "advmod", "dobj", "acomp", "compound", "amod"):
                # Also apart: "turn the light off", "take a short break".
                head = self.tokens[first.head]
                members = [head, first] if head.i < first.i else [first, head]
                phrase = f"{members[0].lemma} {members[1].lemma}"
                if self.lexicon.has_phrase(phrase):
                    yield phrase, members


def opens_clause(token: Token) -> bool:
    return token.dep in CLAUSE_DEPS or (token.dep == "conj" and token.pos in VERBS)
