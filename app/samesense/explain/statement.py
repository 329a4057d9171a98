"""One side of a passage: its items, and ways to walk its dependency parse."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from samesense.analysis.lexicon import Entry, Lexicon
from samesense.core import wordlists
from samesense.core.text import Analysis, Span, Token
from samesense.explain.items import Item, ItemSort, every_token, find_items

CLAUSE_DEPS = frozenset({"ROOT", "advcl", "relcl", "ccomp", "acl", "parataxis", "csubj", "pcomp"})
VERBS = ("VERB", "AUX")
LONGEST_PHRASE = 4  # words of a phrase in the word lists
# A word with one of these dependencies may form a phrase with its head, even at a distance.
PHRASE_DEPS = ("prt", "prep", "advmod", "dobj", "acomp", "compound", "amod")


class Statement:
    """Whole sentences of one text, given by the indexes of their tokens.

    Negations are kept apart from `items`, because they are matched by their scope.
    """

    def __init__(self, analysis: Analysis, places: range, lexicon: Lexicon) -> None:
        assert analysis.encoding
        self.analysis = analysis
        self.tokens = analysis.tokens  # of the whole text
        self.places = places
        self.lexicon = lexicon
        found = find_items(analysis, places, lexicon)
        self.negations = [item for item in found if item.sort is ItemSort.NEGATION]
        self.items = [item for item in found if item.sort is not ItemSort.NEGATION]
        if not self.items:  # only function words, as in "It isn't."
            in_negation = {i for cue in self.negations for i in range(cue.first, cue.stop)}
            every = every_token(self.tokens, places)
            self.items = [item for item in every if item.first not in in_negation]
        if not self.items:  # only a negation, as in "Never."
            self.items, self.negations = found, []
        self.position_of = {item: position for position, item in enumerate(self.items)}
        self.item_at = {i: item for item in self.items for i in range(item.first, item.stop)}
        self.vectors = self._item_vectors()

    def _item_vectors(self) -> NDArray[np.float32]:
        """A contextual embedding of length 1 for each item."""
        encoding = self.analysis.encoding
        assert encoding
        vectors = encoding.words[[item.head.i for item in self.items]]
        for position, item in enumerate(self.items):
            if item.stop - item.first > 1:
                own = slice(item.first, item.stop)
                summed = encoding.weights[own] @ encoding.words[own]
                vectors[position] = summed / np.sqrt(summed @ summed)
        return vectors

    @cached_property
    def own_tokens(self) -> tuple[Token, ...]:
        """The statement's tokens, without the rest of the text."""
        return self.tokens[self.places.start : self.places.stop]

    @property
    def sentence_count(self) -> int:
        """How many sentences it has."""
        return self.own_tokens[-1].sentence - self.own_tokens[0].sentence + 1

    @cached_property
    def children(self) -> dict[int, list[Token]]:
        """For each token's index, the tokens that depend on it."""
        children: dict[int, list[Token]] = {i: [] for i in self.places}
        for token in self.own_tokens:
            if token.head != token.i:
                children[token.head].append(token)
        return children

    @cached_property
    def is_question(self) -> bool:
        """Whether it has a question mark, or opens like a question and has no full stop."""
        first = self.own_tokens[0]
        asks = first.tag.startswith("W") or (first.pos == "AUX" and first.lower not in ("be", "do"))
        last = self.own_tokens[-1].text
        return any(token.text == "?" for token in self.own_tokens) or (asks and last != ".")

    @cached_property
    def trackable(self) -> set[Item]:
        """The items that can be followed to the other text: each occurs once and has content."""
        counts = Counter((item.key, item.is_possessive) for item in self.items)
        light_words = wordlists.words("light-words")
        return {
            item
            for item in self.items
            if counts[item.key, item.is_possessive] == 1
            and item.can_have_role
            and item.key not in light_words
        }

    def of_sort(self, sort: ItemSort) -> list[Item]:
        """The items of one sort, in their order."""
        return [item for item in self.items if item.sort is sort]

    def beside(self, item: Item, step: int) -> Item | None:
        """The item before (`step` -1) or after (`step` 1) this one, if there is any."""
        position = self.position_of[item] + step
        return self.items[position] if 0 <= position < len(self.items) else None

    def subtree(self, token: Token) -> list[Token]:
        """The token, and then all that depend on it, directly or not."""
        found = [token]
        for each in found:
            found += self.children[each.i]
        return found

    def items_of(self, tokens: list[Token]) -> set[Item]:
        """The items that these tokens belong to."""
        return {self.item_at[token.i] for token in tokens if token.i in self.item_at}

    def clause_head(self, token: Token) -> Token:
        """The word, usually a verb, that heads the token's clause."""
        while token.head != token.i and not _opens_clause(token):
            token = self.tokens[token.head]
        return token

    def clause(self, head: Token) -> list[Token]:
        """The tokens under a verb, without subordinate clauses other than its complement."""
        found = [head]
        for each in found:
            children = self.children[each.i]
            found += [
                child for child in children if child.dep == "ccomp" or not _opens_clause(child)
            ]
        return found

    def is_imperative(self, verb: Token) -> bool:
        """Whether the verb gives an instruction, as in "Sign the form"."""
        while verb.dep == "conj" and not self._has_subject(verb):
            verb = self.tokens[verb.head]
        return verb.dep == "ROOT" and verb.tag == "VB" and not self._has_subject(verb)

    def _has_subject(self, verb: Token) -> bool:
        children = self.children[verb.i]
        return any(child.dep.startswith(("nsubj", "expl", "csubj")) for child in children)

    def span(self, *items: Item) -> Span:
        """The stretch of text from the first of these items to the last."""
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
        """For each token's index, the lexicon's phrases that it is part of."""
        phrases: dict[int, list[str]] = {}
        for phrase, members in self._find_phrases():
            for token in members:
                phrases.setdefault(token.i, []).append(phrase)
        return phrases

    def _find_phrases(self) -> Iterator[tuple[str, list[Token]]]:
        """Each phrase that the lexicon knows, with its tokens."""
        words = [token for token in self.own_tokens if token.text != "-"]
        openers = self.lexicon.phrase_openers
        for start, first in enumerate(words):
            for stop in range(start + 2, min(start + LONGEST_PHRASE, len(words)) + 1):
                members = words[start:stop]
                middle = [token.lower for token in members[1:-1]]
                for opening in {first.lower, first.lemma} & openers:
                    for ending in {members[-1].lower, members[-1].lemma}:
                        phrase = " ".join([opening, *middle, ending])
                        if phrase in self.lexicon.listed:
                            yield phrase, members
            if first.dep in PHRASE_DEPS:  # "turn the light off", "take a short break"
                head = self.tokens[first.head]
                members = [head, first] if head.i < first.i else [first, head]
                phrase = f"{members[0].lemma} {members[1].lemma}"
                if self.lexicon.has_phrase(phrase):
                    yield phrase, members


def _opens_clause(token: Token) -> bool:
    return token.dep in CLAUSE_DEPS or (token.dep == "conj" and token.pos in VERBS)
