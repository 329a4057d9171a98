"""Everything that is done to a user's text before it is judged, as one list of steps for each role.

Each step keeps the offsets, so a span in the prepared text leads back to the user's own. After
these steps, the analyser folds look-alike characters in the same way (`folding.py`).
"""

from collections.abc import Callable, Sequence

from samesense.analysis import chat
from samesense.analysis.folding import is_blank
from samesense.analysis.glossary import Glossary
from samesense.analysis.rewriting import Rewritten

Step = Callable[[Rewritten], Rewritten]


def _unless_nothing_is_left(step: Step) -> Step:
    """A text that is only a greeting, or only markup, is judged as it stands."""

    def guarded(text: Rewritten) -> Rewritten:
        shorter = step(text)
        return text if is_blank(shorter.text) else shorter

    return guarded


# One side of a pair, or a question. Its markup may be what differs, so it stays.
TEXT: Sequence[Step] = ()
# A reference, a key point or a source.
REFERENCE: Sequence[Step] = (_unless_nothing_is_left(chat.drop_markup),)
# What a person or a chat model answered.
ANSWER: Sequence[Step] = (
    chat.drop_thinking,
    chat.drop_markup,
    _unless_nothing_is_left(chat.drop_citations),
    _unless_nothing_is_left(chat.drop_greeting),
    _unless_nothing_is_left(chat.drop_closing_offer),
    _unless_nothing_is_left(chat.drop_emoji),
    _unless_nothing_is_left(chat.trim),
    chat.unwrap_json,
)


def prepare(text: str, glossary: Glossary, steps: Sequence[Step] = TEXT) -> Rewritten:
    """The text after the steps, and with one spelling for each of the glossary's synonyms."""
    prepared = Rewritten.of(text)
    for step in steps:
        prepared = step(prepared)
    return glossary.rewrite(prepared)
