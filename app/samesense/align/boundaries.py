"""Cuts a passage into the task's chunks, in which a preposition joins its noun phrase."""

from itertools import pairwise

from samesense.align.learned import CueWeights
from samesense.align.stretch import Places, Stretch


def find_chunks(passage: Stretch, weights: CueWeights) -> list[Places]:
    if not (tokens := passage.tokens):
        return []
    value_of = passage.value_of
    cuts = [
        place
        for place, odds in enumerate(weights.predict(boundary_cues(passage))[:, 0], 1)
        if tokens[place].sentence != tokens[place - 1].sentence
        or (odds > 0 and not value_of[place - 1] == value_of[place] >= 0)
    ]
    return [tuple(range(first, stop)) for first, stop in pairwise([0, *cuts, len(passage)])]


def boundary_cues(passage: Stretch) -> list[list[str]]:
    """For each word but the first, the evidence that a chunk starts there."""
    tokens = passage.tokens
    words = ["^", *(token.lower for token in tokens), "$"]
    tags = ["^", *(token.tag for token in tokens), "$"]
    kinds = ["^", *(token.pos for token in tokens), "$"]
    roles = ["^", *(token.dep for token in tokens), "$"]
    chunk_of = {i: c for c in passage.analysis.chunks for i in range(c.first, c.stop)}
    cues = []
    for place, (left, right) in enumerate(pairwise(tokens), 1):
        w0, w1, w2, w3 = words[place - 1 : place + 3]
        t0, t1, t2, t3 = tags[place - 1 : place + 3]
        k0, k1, k2, k3 = kinds[place - 1 : place + 3]
        r0, r1, r2, r3 = roles[place - 1 : place + 3]
        gap = "".join(token.text for token in passage.analysis.tokens[left.i + 1 : right.i])[:3]
        glued = gap == "-" and left.end + 1 == right.start
        arc = _arc(passage, place)
        shapes = f"{_shape(left.text)} {_shape(right.text)}"
        c1, c2 = chunk_of.get(left.i), chunk_of.get(right.i)
        ch = f"{c1 and c1.type} {c2 and c2.type} {c1 is c2}"
        cues.append([
            f"w0 {w0}", f"w1 {w1}", f"w2 {w2}", f"w3 {w3}", f"w12 {w1} {w2}", f"w01 {w0} {w1}",
            f"w23 {w2} {w3}", f"w1k2 {w1} {k2}", f"k1w2 {k1} {w2}", f"w2k3 {w2} {k3}",
            f"k0w1 {k0} {w1}", f"t1 {t1}", f"t2 {t2}", f"t12 {t1} {t2}", f"t01 {t0} {t1}",
            f"t23 {t2} {t3}", f"k12 {k1} {k2}", f"k012 {k0} {k1} {k2}", f"k123 {k1} {k2} {k3}",
            f"r1 {r1}", f"r2 {r2}", f"r12 {r1} {r2}", f"r01 {r0} {r1}", f"r23 {r2} {r3}",
            f"arc {arc}", f"arc r {arc} {r1} {r2}", f"arc k {arc} {k1} {k2}",
            f"gap {gap} {glued}", f"gap k {gap} {k1} {k2}", f"gap r {gap} {r2}",
            f"shape {shapes}", f"end1 {w1[-2:]} {k2}", f"end2 {k1} {w2[-2:]}", f"end3 {w2[-3:]}",
            f"head1 {r1} {kinds[passage.parents[place - 1] + 1]} {k2}",
            f"head2 {k1} {r2} {kinds[passage.parents[place] + 1]}",
            f"sense1 {passage.words[place - 1].category} {k2}",
            f"sense2 {k1} {passage.words[place].category}",
            f"ch {ch}", f"chk {ch} {k1} {k2}", f"cha {ch} {arc}",
        ])  # fmt: skip
    return cues


def _arc(passage: Stretch, place: int) -> str:
    """How the parse connects the words before and after a gap."""
    left, right = passage.parents[place - 1], passage.parents[place]
    if left == place or right == place - 1:
        return "forward" if left == place else "back"
    if left == right:
        return "siblings before" if left < place else "siblings after"
    if passage.parents[right] == place - 1:
        return "grandchild"
    return f"apart {left < place} {right < place}"


def _shape(text: str) -> str:
    return "0" if text[0].isdigit() else "A" if text.isupper() else "Aa" if text.istitle() else "a"
