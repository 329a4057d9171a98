"""Chooses the sentences of an answer and of its reference that the judge reads.

Its input is limited, and sentences on other matters distract it. So each sentence gets a
priority, and those with the highest are read, in their own order.
"""

from typing import NamedTuple

import numpy as np

from samesense.core.text import Analysis
from samesense.judge.answer_words import sentence_cosines, sentences, share_of_words, stems
from samesense.judge.model import CrossEncoder
from samesense.judge.passages import Passage
from samesense.judge.reader import LONGEST_PAIR, judge_texts
from samesense.judge.support.sentences import sentences_of

LONGEST_REFERENCE = 170  # subword tokens
MOST_VALUE_PAIRS = 5_000  # with more, it would take too long to give equal values one spelling

# A correction follows what it corrects, and the last sentence often concludes. So their priorities
# fall at most this far below the previous sentence's, and below the best one's.
FOLLOWER_DISCOUNT, CONCLUSION_DISCOUNT = 0.2, 0.3
LONGEST_READ_WHOLE = 8  # sentences; a longer answer loses those that are far below the best
FAR_BELOW_BEST = 0.5
NEVER_READ = -np.inf

OTHER_MATTER_BELOW = 0.3  # an aside's cosine with the reference
FEWEST_IN_ASIDE = 2  # content words
SAME_FACT_FROM = 0.6  # the cosine of two sentences
LONGEST_PLAIN_ANSWER = 3  # sentences; in a longer one, those on the fact are also read alone


class AnswerExcerpts(NamedTuple):
    """What the judge reads of one answer. The input with the lowest logit counts."""

    inputs: list[tuple[str, str, str]]  # each is an answer, a reference and a question
    closest: range  # the tokens of the answer's sentence that is most similar to the reference


def excerpts_of(
    answer: Analysis, reference: Analysis, question: str, model: CrossEncoder
) -> AnswerExcerpts:
    """The judge's inputs for an answer and one reference."""
    question = model.clipped_question(question)
    said, wanted = _respelt_sentences(answer, reference), _sentence_texts(reference)
    cosines = sentence_cosines(answer, reference)
    best_cosines = cosines.max(axis=1)
    shared = np.array([share_of_words(reference.text, text, question) for text in said])
    similarities = best_cosines + shared
    closest = int(similarities.argmax())

    priorities = np.maximum(similarities, np.append(0, similarities[:-1] - FOLLOWER_DISCOUNT))
    priorities[-1] = max(priorities[-1], similarities.max() - CONCLUSION_DISCOUNT)
    is_one_fact = len(wanted) == 1
    if is_one_fact and len(said) > LONGEST_READ_WHOLE:
        priorities[priorities < priorities.max() - FAR_BELOW_BEST] = NEVER_READ
    priorities[_asides(answer, reference, question, best_cosines, closest)] = NEVER_READ

    target = _excerpt(wanted, cosines.max(axis=0), LONGEST_REFERENCE, model)
    room = max(LONGEST_REFERENCE, LONGEST_PAIR - model.length(target) - model.length(question))
    inputs = [(_excerpt(said, priorities, room, model), target, question)]
    # Among many others, the judge may overlook that two sentences on one fact disagree.
    on_fact = np.flatnonzero(best_cosines >= SAME_FACT_FROM)
    if is_one_fact and len(said) > LONGEST_PLAIN_ANSWER and 1 < len(on_fact) < len(said):
        focus = _excerpt([said[i] for i in on_fact], similarities[on_fact], room // 2, model)
        inputs.append((focus, target, question))
    return AnswerExcerpts(inputs, sentences(answer)[closest])


def _sentence_texts(text: Analysis) -> list[str]:
    return [sentence.span.text for sentence in sentences_of(text)]


def _respelt_sentences(answer: Analysis, reference: Analysis) -> list[str]:
    """The answer's sentences, with the reference's spelling of each value that both have."""
    if len(answer.values) * len(reference.values) > MOST_VALUE_PAIRS:
        return _sentence_texts(answer)
    passages = (Passage(indices, range(len(reference.tokens))) for indices in sentences(answer))
    return [judge_texts(answer, reference, passage)[0] for passage in passages]


def _asides(
    answer: Analysis, reference: Analysis, question: str, cosines: np.ndarray, closest: int
) -> list[int]:
    """The indices of the sentences on another matter, which the judge takes for a second guess."""
    said = sentences_of(answer)
    topic = stems(f"{reference.text} {question} {said[closest].span.text}")
    return [
        index
        for index, sentence in enumerate(said)
        if cosines[index] < OTHER_MATTER_BELOW
        and len(sentence.words) >= FEWEST_IN_ASIDE
        and not stems(sentence.span.text) & topic
        and not (sentence.denies or any(token.pos == "PRON" for token in sentence.tokens))
    ]


def _excerpt(texts: list[str], priorities: np.ndarray, room: int, model: CrossEncoder) -> str:
    """The best sentence, and the next best that fit into `room` subword tokens, without repeats."""
    ranked = np.argsort(-priorities, kind="stable").tolist()
    chosen: dict[str, int] = {}
    for index in ranked:
        if not np.isfinite(priorities[index]):
            break
        is_best = not chosen
        text = model.clipped(texts[index]) if is_best else texts[index]
        size = model.length(text)
        if is_best or (text not in chosen and size <= room):
            chosen[text] = index
            room -= size
    return " ".join(sorted(chosen, key=chosen.__getitem__))
