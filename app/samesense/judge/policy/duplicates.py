"""The rules for the task `duplicate`, which forgives more than `meaning` does."""

import math

from samesense.core.options import Task
from samesense.core.result import Difference, Kind, Verdict
from samesense.judge.calibration import calibrated, sigmoid
from samesense.judge.changes import ADDITIONS, REPLACEMENTS, Nature, WordChange
from samesense.judge.evidence import Evidence, JudgeReading, PassageEvidence
from samesense.judge.policy.decision import CERTAIN, LEANING, NEARLY_CERTAIN
from samesense.judge.policy.meaning import decisive_changes, decisive_replacements, meaning_logit
from samesense.judge.product_codes import have_one_shape

SIMILARITY_GAIN = 1.5  # the most that similarity adds to the judge's own logit
CODE_GAINS = {1: 2.0, 0: 0.0, -1: -1.0}  # to the logit, by whether two titles share a product code
CLOSE_FROM = 0.8  # below this cosine, two texts may only share a topic
LONGEST_ASIDE = 12  # tokens on both sides of a greeting or a signature
LONGEST_ACCESSORY = 3  # words, as in "Screen protector for"
# Meanings from the word lists, of the pronouns and the modals in "how do I" or "how can you".
ASKERS = frozenset({"i", "you", "we"})
WAYS_TO_ASK = frozenset({"allowed", "advised", "required", "some"})


def duplicate_logit(evidence: Evidence) -> tuple[float, JudgeReading | None]:
    """The logit of a duplicate before any veto, with the reading that decided it."""
    parts = evidence.parts
    weakest = min(parts, key=meaning_logit)
    if weakest.passage.identical:
        return CERTAIN, None
    # A changed statement counts however much else agrees; a changed signature does not.
    conflicts = [
        part.reading
        for part in parts
        if part.reading and part.passage.size > LONGEST_ASIDE
        if part.reading.output.logit(Verdict.CONFLICT) > 0
    ]
    candidates: list[tuple[float, JudgeReading | None]] = [
        (_judged_duplicate(reading), reading) for reading in (*conflicts, evidence.whole) if reading
    ]
    if not evidence.whole:
        share = (
            sum(part.passage.size * duplicate_probability(part) for part in parts) / evidence.size
        )
        candidates.append(
            (math.log((share + 1e-3) / (1.001 - share)), weakest.reading)
        )  # its logit
    logit, reading = min(candidates, key=lambda candidate: candidate[0])
    logit += CODE_GAINS[evidence.code_agreement]

    has_same_content = all(part.wording.has_same_content and part.wording.kept for part in parts)
    if evidence.are_titles and has_same_content:
        return max(logit, LEANING), reading  # a name with and without "Inc."
    return logit, reading


def _judged_duplicate(reading: JudgeReading) -> float:
    """The calibrated logit, capped so that similar words cannot outweigh what the judge sees."""
    own = reading.output.logit(Task.DUPLICATE)
    conflict = reading.output.logit(Verdict.CONFLICT)
    return min(calibrated(Task.DUPLICATE, reading.measures), own + SIMILARITY_GAIN, -conflict)


def duplicate_probability(part: PassageEvidence) -> float:
    """The probability that the two sides of a passage are duplicates, before any veto."""
    if part.reading:
        return sigmoid(_judged_duplicate(part.reading))
    return float(part.passage.identical)


def decisive_for_duplicates(evidence: Evidence) -> list[WordChange]:
    """The changes that make the answer no by the word-for-word rule, which is laxer here."""
    changed = [part for part in evidence.parts if not part.passage.identical]
    found = [change for part in changed for change in decisive_replacements(part.wording)]
    only = evidence.only_change
    if evidence.are_titles:
        if only and _makes_another_product(only):
            found.append(only)
    elif not any(part.passage.differs for part in changed):  # whole sentences were added
        found += [change for change in evidence.changes if change.nature in ADDITIONS]
    elif only and _asks_for_more(only):
        found += [change for part in changed for change in decisive_changes(part)]
    return [change for change in found if not _is_manner_of_asking(change)]


def _asks_for_more(change: WordChange) -> bool:
    """Whether a change adds a list item or an operative word. A mere detail is forgiven."""
    is_operative = any(phrase.is_operative for phrase in change.phrases)
    is_more = change.nature is Nature.LIST_ITEM or (change.nature in ADDITIONS and is_operative)
    return is_more and not change.is_label


def vetoes_duplicate(evidence: Evidence) -> bool:
    """Whether a veto rules out a duplicate. Beside a shared code, a seller's own one does not."""
    vetoes = [veto for part in evidence.parts for veto in part.vetoes]
    if not vetoes:
        return False
    return evidence.code_agreement <= 0 or not all(map(_is_sellers_code, vetoes))


def _is_sellers_code(veto: Difference) -> bool:
    """Whether two codes differ in shape, and so are no two models of one range."""
    if veto.kind is not Kind.IDENTIFIER or not (veto.a and veto.b and veto.a.value):
        return False
    return not have_one_shape(veto.a.text, veto.b.text)


def _makes_another_product(change: WordChange) -> bool:
    """Whether a short addition to a title, such as "Pro" or "Case for", names another product.

    Codes, brands and longer phrases do not, since sellers add those freely.
    """
    if change.is_label or change.nature not in (*ADDITIONS, Nature.EXTRA_WORD):
        return False
    first = change.phrases[0]
    may_be_longer = first.tokens[0].i == 0 or change.nature is Nature.LIST_ITEM
    longest = LONGEST_ACCESSORY if may_be_longer else 1
    return len(change.phrases) <= longest and first.text.isalpha() and not first.meanings


def _is_manner_of_asking(change: WordChange) -> bool:
    """Whether a change only rephrases a question, as "how can you" does "how do I"."""
    if change.nature is Nature.PRONOUN:
        return all(phrase.meanings <= ASKERS for phrase in change.phrases)
    content = [phrase for phrase in change.phrases if phrase.is_content]
    return change.nature in ADDITIONS and all(phrase.meanings & WAYS_TO_ASK for phrase in content)


def doubts_duplicate(evidence: Evidence, logit: float) -> bool:
    """Whether a yes is not sure. Most duplicates have unexplained words, so only some count."""
    if evidence.unexplained and evidence.cosine < CLOSE_FROM and logit < NEARLY_CERTAIN:
        return True
    changes = [change for change in evidence.changes if not _is_manner_of_asking(change)]
    phrases = [phrase for change in changes for phrase in change.phrases]
    # Shared sentences, such as a conversation's earlier turns, lift the probability and the cosine.
    needs_every_word = evidence.are_titles or len(evidence.parts) > 1
    if needs_every_word and any(phrase.is_content for phrase in phrases):
        return True
    if any(change.nature in (*REPLACEMENTS, Nature.EXCHANGE) for change in changes):
        return True
    denies_a = any(phrase.is_negation for change in changes for phrase in change.a)
    denies_b = any(phrase.is_negation for change in changes for phrase in change.b)
    if denies_a != denies_b or evidence.has_unshared_number:
        return True
    if evidence.asks_another_question or (changes and not evidence.kept):
        return True
    if evidence.has_other_tense and not any(change.alters_content for change in changes):
        return True  # a request ("Cancel it") and a query ("Is it cancelled?")
    only = evidence.only_change
    return only is not None and only in changes and only.alters_content
