"""Cuts a passage into chunks as SemEval-2016 does, where a preposition joins its noun phrase."""

from itertools import pairwise

from samesense.align.model import IndicatorModel
from samesense.align.passage_words import PassageWords, Positions


def find_chunks(passage: PassageWords, model: IndicatorModel) -> list[Positions]:
    """The passage's chunks. None crosses the end of a sentence, and no value is split."""
    tokens, value_of = passage.tokens, passage.value_of
    if not tokens:
        return []
    starts = [0]
    for position, logit in enumerate(model.predict(boundary_indicators(passage))[:, 0], 1):
        opens_sentence = tokens[position].sentence != tokens[position - 1].sentence
        continues_value = (
            passage.is_in_value(position) and value_of[position] == value_of[position - 1]
        )
        if opens_sentence or (logit > 0 and not continues_value):
            starts.append(position)
    return [tuple(range(first, stop)) for first, stop in pairwise([*starts, len(passage)])]


def boundary_indicators(passage: PassageWords) -> list[list[str]]:
    """For each word but the first, the indicator features that say if a chunk starts there."""
    tokens = passage.tokens
    words = ["^", *(token.lower for token in tokens), "$"]
    tags = ["^", *(token.tag for token in tokens), "$"]
    kinds = ["^", *(token.pos for token in tokens), "$"]
    roles = ["^", *(token.dep for token in tokens), "$"]
    chunk_of = {
        i: chunk for chunk in passage.analysis.chunks for i in range(chunk.first, chunk.stop)
    }
    indicators = []
    for position, (left, right) in enumerate(pairwise(tokens), 1):
        # The gap is between words 1 and 2. The letters stand for word, tag, kind and role.
        w0, w1, w2, w3 = words[position - 1 : position + 3]
        t0, t1, t2, t3 = tags[position - 1 : position + 3]
        k0, k1, k2, k3 = kinds[position - 1 : position + 3]
        r0, r1, r2, r3 = roles[position - 1 : position + 3]
        gap = "".join(token.text for token in passage.analysis.tokens[left.i + 1 : right.i])[:3]
        glued = gap == "-" and left.end + 1 == right.start
        arc = _arc(passage, position)
        shapes = f"{_shape(left.text)} {_shape(right.text)}"
        c1, c2 = chunk_of.get(left.i), chunk_of.get(right.i)
        ch = f"{c1 and c1.type} {c2 and c2.type} {c1 is c2}"
        indicators.append([
            f"w0 {w0}", f"w1 {w1}", f"w2 {w2}", f"w3 {w3}", f"w12 {w1} {w2}", f"w01 {w0} {w1}",
            f"w23 {w2} {w3}", f"w1k2 {w1} {k2}", f"k1w2 {k1} {w2}", f"w2k3 {w2} {k3}",
            f"k0w1 {k0} {w1}", f"t1 {t1}", f"t2 {t2}", f"t12 {t1} {t2}", f"t01 {t0} {t1}",
            f"t23 {t2} {t3}", f"k12 {k1} {k2}", f"k012 {k0} {k1} {k2}", f"k123 {k1} {k2} {k3}",
            f"r1 {r1}", f"r2 {r2}", f"r12 {r1} {r2}", f"r01 {r0} {r1}", f"r23 {r2} {r3}",
            f"arc {arc}", f"arc r {arc} {r1} {r2}", f"arc k {arc} {k1} {k2}",
            f"gap {gap} {glued}", f"gap k {gap} {k1} {k2}", f"gap r {gap} {r2}",
            f"shape {shapes}", f"end1 {w1[-2:]} {k2}", f"end2 {k1} {w2[-2:]}", f"end3 {w2[-3:]}",
            f"head1 {r1} {kinds[passage.parents[position - 1] + 1]} {k2}",
            f"head2 {k1} {r2} {kinds[passage.parents[position] + 1]}",
            f"sense1 {passage.words[position - 1].category} {k2}",
            f"sense2 {k1} {passage.words[position].category}",
            f"ch {ch}", f"chk {ch} {k1} {k2}", f"cha {ch} {arc}",
        ])  # fmt: skip
    return indicators


def _arc(passage: PassageWords, position: int) -> str:
    """How the parse connects the words before and after a gap."""
    left, right = passage.parents[position - 1], passage.parents[position]
    if left == position or right == position - 1:
        return "forward" if left == position else "back"
    if left == right:
        return "siblings before" if left < position else "siblings after"
    if passage.parents[right] == position - 1:
        return "grandchild"
    return f"apart {left < position} {right < position}"


def _shape(text: str) -> str:
    if text[0].isdigit():
        return "0"
    if text.isupper():
        return "A"
    return "Aa" if text.istitle() else "a"
