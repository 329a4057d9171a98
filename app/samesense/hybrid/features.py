"""The measures of likeness that the score adds up. Training and serving share this function."""

import math
from collections.abc import Iterator

import numpy as np

from samesense.explain.items import Item, Sort
from samesense.explain.kinds.evidence import Evidence, Side
from samesense.explain.kinds.finding import Findings
from samesense.explain.kinds.network import Opinion
from samesense.explain.pairing import Perspective
from samesense.explain.statement import Statement
from samesense.result import Kind, Verdict

GROUP_OF_POS = {"NOUN": "nouns", "PROPN": "nouns", "VERB": "verbs"}
GROUP_OF_SORT = {Sort.NAME: "names", Sort.VALUE: "values"}
GROUPS = ("nouns", "verbs", "names", "values", "modifiers", "small_words")


def score_features(inquiry: Findings, evidence: Evidence, opinion: Opinion) -> dict[str, float]:
    view_a, view_b = inquiry.pairing
    a, b = view_a.own, view_b.own
    cosine = float(a.vector @ b.vector)
    alone = a.vectors_alone @ b.vectors_alone.T
    own = _side_features(view_a, alone, evidence.a, opinion.unstated_a)
    other = _side_features(view_b, alone.T, evidence.b, opinion.unstated_b)
    chances = opinion.chances
    kinds = {finding.kind for finding in inquiry.findings}
    features = {
        "base": 1.0,
        "cosine": cosine,
        "cosine_squared": cosine**2,
        "cosine_cubed": cosine**3,
        "length_gap": abs(math.log(len(a.own_tokens) / len(b.own_tokens))),
        "shared_letter_runs": _overlap(set(_letter_runs(a)), set(_letter_runs(b))),
        "shared_words": _overlap(*({t.lemma for t in side.own_tokens} for side in (a, b))),
        "chance_equivalent": chances[Verdict.EQUIVALENT],
        "chance_says_more": chances[Verdict.A_SAYS_MORE] + chances[Verdict.B_SAYS_MORE],
        "chance_conflict": chances[Verdict.CONFLICT],
        "chance_unrelated": chances[Verdict.UNRELATED],
        "odds_same_statement": _log_odds(1 - chances[Verdict.RELATED] - chances[Verdict.UNRELATED]),
        "odds_equivalent": _log_odds(chances[Verdict.EQUIVALENT]),
        "values_differ": bool(kinds & {Kind.NUMBER, Kind.TIME, Kind.IDENTIFIER}),
        "names_differ": Kind.NAME in kinds,
        "polarity_differs": bool(kinds & {Kind.NEGATION, Kind.OPPOSITE}),
    }
    for name in own:
        if name.startswith("unmatched"):
            features[name] = (own[name] + other[name]) / 2
        else:
            features[f"{name}_low"], features[f"{name}_high"] = sorted((own[name], other[name]))
    features["cosine_by_match"] = cosine * features["word_match_low"]
    return features


def length_of(inquiry: Findings) -> float:
    """0 for two sentences of ten tokens. It stays within the range that the training pairs have."""
    tokens = sum(len(view.own.own_tokens) for view in inquiry.pairing)
    return math.log(min(90, max(8, tokens)) / 20)


def _side_features(
    view: Perspective, alone: np.ndarray, side: Side, unstated: list[float]
) -> dict[str, float]:
    own = view.own
    shares = own.weights / own.weights.sum()
    word_match, context_match = [], []
    unmatched = dict.fromkeys(GROUPS, 0.0)
    for row, (item, share) in enumerate(zip(own.items, shares.tolist(), strict=True)):
        match = 0.0
        if edge := view.edges.get(item):
            match = max(edge.relation.closeness, float(alone[row, view.other.row[edge.other]]))
            match = 0.0 if edge.relation.opposite else match
        word_match.append(match)
        context_match.append(edge.cosine if edge else 0.0)
        unmatched[_group(item)] += share * (1 - match)
    content = [match for item, match in zip(own.items, word_match, strict=True) if item.is_content]
    lost = float(shares[[own.row[item] for item in side.items]] @ unstated)
    return {
        "word_match": float(shares @ word_match),
        "context_match": float(shares @ context_match),
        "nearest_in_context": float(shares @ view.cosines.max(axis=1)),
        "content_match": sum(content or word_match) / len(content or word_match),
        "unstated_share": lost,
        "unstated_count": math.log1p(sum(unstated)),
        **{f"unmatched_{group}": share for group, share in unmatched.items()},
    }


def _group(item: Item) -> str:
    if not item.is_content:
        return "small_words"
    return GROUP_OF_SORT.get(item.sort) or GROUP_OF_POS.get(item.head.pos, "modifiers")


def _letter_runs(statement: Statement) -> Iterator[str]:
    text = " ".join(token.lower for token in statement.own_tokens)
    return (text[place : place + 3] for place in range(max(1, len(text) - 2)))


def _overlap(x: set[str], y: set[str]) -> float:
    return len(x & y) / math.sqrt(len(x) * len(y))


def _log_odds(chance: float) -> float:
    return math.log((chance + 0.002) / (1.002 - chance)) / 6
