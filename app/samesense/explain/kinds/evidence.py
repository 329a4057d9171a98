"""What the verdict model sees. Training and serving share these functions."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samesense import wordlists
from samesense.explain.items import Item, Sort
from samesense.explain.kinds.finding import Findings
from samesense.explain.kinds.grammar import keeps_place, role_of
from samesense.explain.kinds.order import tense_of
from samesense.explain.lexicon import STRANGERS
from samesense.explain.pairing import Perspective
from samesense.explain.statement import Statement
from samesense.resources.store import Resources
from samesense.result import Kind

Floats = NDArray[np.float32]

CONFLICT_KINDS = tuple(Kind)[:9]
PARTS_OF_SPEECH = ("NOUN", "VERB", "ADJ", "ADV")
ROLES = ("root", "agent", "patient", "of", "is", "place", "advmod", "prt", "cc")
MEANINGS = ("required", "allowed", "possible", "certain", "all", "some", "only")
LINK_GROUPS = (
    {"in", "on", "at", "to", "for", "with", "by", "as", "from", "into", "about", "up", "than"},
    {"or"},
    {"because", "since", "so", "due", "why"},
    {"when", "while", "once", "during", "until", "before", "after"},
    {"what", "which", "how"},
    {"who", "where", "why", "when"},
)
ITEM_WIDTH = 87


class Side(NamedTuple):
    items: list[Item]  # those that the other text may not state
    item_features: Floats
    features: Floats


class Evidence(NamedTuple):
    shared: Floats
    a: Side
    b: Side


def gather(inquiry: Findings, resources: Resources) -> Evidence:
    a, b = inquiry.pairing
    open_a, open_b = ([item for item in view.leftovers if inquiry.is_open(item)] for view in (a, b))
    return Evidence(
        np.array(_shared_features(inquiry, open_a, open_b), np.float32),
        _side(inquiry, a, open_a, open_b, resources),
        _side(inquiry, b, open_b, open_a, resources),
    )


def with_entailment(evidence: Evidence, log_chances: Floats) -> Evidence:
    """Adds the entailment model's answers: a row for a to b, and one for b to a."""
    rows = np.hstack([np.exp(log_chances), log_chances / 4])

    def extended(side: Side, row: Floats, other_row: Floats) -> Side:
        both = np.tile(np.concatenate([row[:3], other_row[:3]]), (len(side.items), 1))
        return Side(
            side.items, np.hstack([side.item_features, both]), np.append(side.features, row)
        )

    return Evidence(evidence.shared, extended(evidence.a, *rows), extended(evidence.b, *rows[::-1]))


def _shared_features(inquiry: Findings, open_a: list[Item], open_b: list[Item]) -> list[float]:
    view = inquiry.pairing.a
    a, b = view.own, view.other
    cosine = float(a.vector @ b.vector)
    found = {(finding.kind, finding.firm) for finding in inquiry.findings}
    columns = [b.row[edge.other] for edge in view.edges.values() if edge.is_close]
    steps = [y - x for x, y in pairwise(columns)]
    tenses = {_tense(a), _tense(b)}
    return [
        2 * cosine - 1,
        cosine**4,
        _cosine_without(a, b, inquiry.reported | inquiry.denied | inquiry.turned),
        _cosine_of(a, open_a, b, open_b),
        *((kind, firm) in found for kind in CONFLICT_KINDS for firm in (True, False)),
        any(firm for _, firm in found),
        math.log1p(len(inquiry.findings)),
        bool(inquiry.turned),
        bool(inquiry.denied),
        any(item.head.pos == "VERB" for item in inquiry.denied),
        bool(inquiry.idle_negations),
        bool(a.negations and b.negations),
        a.is_question != b.is_question,
        a.is_question and b.is_question,
        tenses == {"past", "present"},
        sum(step < 0 for step in steps) / (len(steps) + 1),
        math.log1p(sum(step < 0 for step in steps)),
        _shared_word_pairs(a, b),
        *_structure(view),
        *_strengths(inquiry),
        not (open_a or open_b),
    ]


def _tense(statement: Statement) -> str:
    root = next(token for token in statement.own_tokens if token.head == token.i)
    return tense_of(statement, root)


def _total(statement: Statement, items: list[Item]) -> Floats:
    rows = [statement.row[item] for item in items]
    total: Floats = statement.weights[rows] @ statement.vectors[rows]
    return total


def _cosine_of(a: Statement, items_a: list[Item], b: Statement, items_b: list[Item]) -> float:
    if not items_a or not items_b:
        return 0.0
    x, y = _total(a, items_a), _total(b, items_b)
    return float(x @ y) / math.sqrt((x @ x) * (y @ y))


def _cosine_without(a: Statement, b: Statement, explained: set[Item]) -> float:
    """How alike the frames are, once what the checks have explained is taken out."""
    rest_a, rest_b = ([item for item in side.items if item not in explained] for side in (a, b))
    return _cosine_of(a, rest_a, b, rest_b)


def _shared_word_pairs(a: Statement, b: Statement) -> float:
    words_a, words_b = (
        ["", *(t.lower for t in s.own_tokens if t.pos != "PUNCT"), ""] for s in (a, b)
    )
    pairs_a, pairs_b = (set(pairwise(words)) for words in (words_a, words_b))
    return len(pairs_a & pairs_b) / min(len(pairs_a), len(pairs_b))


def _structure(view: Perspective) -> list[float]:
    """How many repeated items have another role, or hang on another word."""
    edges = [
        edge for edge in view.edges.values() if edge.is_close and edge.own.sort <= Sort.PRONOUN
    ]
    renamed = moved = 0
    for edge in edges:
        role, other_role = role_of(view.own, edge.own.head), role_of(view.other, edge.other.head)
        renamed += role.name != other_role.name
        is_anchored = role.name != "root" and role.governor in view.own.item_at
        moved += is_anchored and not keeps_place(view, edge.own, edge.other)
    return [
        renamed / (len(edges) + 1),
        math.log1p(renamed),
        moved / (len(edges) + 1),
        math.log1p(moved),
    ]


def _strengths(inquiry: Findings) -> list[float]:
    """How much the findings that are not firm have going for them."""
    view = inquiry.pairing.a
    opposed = [edge for edge in inquiry.contrasts if inquiry.is_open(edge.own)]
    negations = [finding for finding in inquiry.findings if finding.kind is Kind.NEGATION]
    modalities = [finding for finding in inquiry.findings if finding.kind is Kind.MODALITY]
    return [
        any(edge.relation.opposite == 1 and edge.own.is_content for edge in opposed),
        any(edge.relation.opposite == 1 and view.shared_neighbours(edge) > 0 for edge in opposed),
        len(negations) % 2,
        bool(inquiry.findings) and not any(view.leftovers for view in inquiry.pairing),
        math.log1p(inquiry.signs_of_exchange),
        any(view.twin(item) in finding.b for finding in negations for item in finding.a),
        any(all(item.sort is Sort.MODAL for item in (*f.a, *f.b)) for f in modalities),
        any(item.meanings == {"possible"} for f in modalities for item in (*f.a, *f.b)),
    ]


def _side(
    inquiry: Findings,
    view: Perspective,
    items: list[Item],
    others: list[Item],
    resources: Resources,
) -> Side:
    own = view.own
    weights = own.weights.tolist()
    total = sum(weights)
    strangers = [item for item in items if item.is_content and not view.twin(item)]
    other_strangers = sum(item.is_content for item in others)
    features = [
        math.log(len(own.items)) / 2,
        sum(weights[own.row[item]] for item in items) / total,
        sum(weights[own.row[item]] for item in strangers) / total,
        math.log1p(len(strangers)),
        float(own.weights @ view.cosines.max(axis=1)) / total,
        own.is_question,
        math.log1p(own.own_tokens[-1].sentence - own.own_tokens[0].sentence),
        any(own.is_imperative(token) for token in own.own_tokens if token.dep == "ROOT"),
        any(cue in inquiry.idle_negations for cue in own.negations),
    ]
    if not items:
        return Side([], np.zeros((0, ITEM_WIDTH), np.float32), np.array(features, np.float32))
    doubted = {item for finding in inquiry.findings for item in (*finding.a, *finding.b)}
    context = [math.log1p(len(strangers)), math.log1p(other_strangers), not other_strangers]
    rows = [
        [
            *_nature(own, item, resources),
            *_company(view, item, strangers),
            *_counterpart(view, item),
            *context,
            item in doubted,
            weights[own.row[item]] / total,
        ]
        for item in items
    ]
    matrix = np.hstack([np.array(rows, np.float32), _likeness(view, items, others)])
    return Side(items, matrix, np.array(features, np.float32))


def _nature(statement: Statement, item: Item, resources: Resources) -> list[float]:
    token = item.head
    role = role_of(statement, token).name
    rank = resources.vectors.row(token.lower)
    return [
        *(item.sort == sort for sort in range(Sort.NEGATION)),
        *(item.sort is Sort.WORD and token.pos == pos for pos in PARTS_OF_SPEECH),
        *(role == name for name in ROLES),
        *(meaning in item.meanings for meaning in MEANINGS),
        *(item.key in group for group in LINK_GROUPS),
        item.key in wordlists.words("light-words"),
        item.degree in ("most", "least"),
        rank is None,
        math.log1p(rank or 0) / 5 - 1,
        math.log(statement.weights[statement.row[item]] / 6),
    ]


def _company(view: Perspective, item: Item, strangers: list[Item]) -> list[float]:
    own = view.own
    before, after = own.beside(item, -1), own.beside(item, 1)
    governor = own.item_at.get(role_of(own, item.head).governor)
    return [
        before in strangers,
        after in strangers,
        after is None,
        governor is not item and view.twin(governor) is not None,
        item.head.dep == "conj",
        item.head.dep in ("amod", "compound") and view.twin(governor) is not None,
        after is not None and item.sort is after.sort is Sort.NAME and bool(view.twin(after)),
        any(other.key == item.key for other in view.other.items),
    ]


def _counterpart(view: Perspective, item: Item) -> list[float]:
    edge = view.edges.get(item)
    relatives = view.relatives.get(item) or [STRANGERS]
    best = [max(field) for field in zip(*relatives, strict=True)]
    relation = edge.relation if edge else STRANGERS
    return [
        *relation[1:],
        relation.synonym > 0,
        relation.closeness,
        *best[:5],
        edge is not None,
        edge is not None and edge.other.sort is item.sort,
        edge is not None and edge.other.head.pos == item.head.pos,
        edge is not None and edge.other.key in wordlists.words("light-words"),
        view.shared_neighbours(edge) / 2 if edge else 0.0,
    ]


def _likeness(view: Perspective, items: list[Item], others: list[Item]) -> Floats:
    """Vector cosines: in context, without the sentence's share, and of the words alone."""
    own, other = view.own, view.other
    rows = [own.row[item] for item in items]
    cosines = view.cosines[rows]
    columns = [other.row[item] for item in others]
    alone = own.vectors_alone[rows] @ other.vectors_alone.T
    centred = own.centred_vectors[rows] @ other.centred_vectors.T
    partners = [other.row[partner] if (partner := view.partner(item)) else -1 for item in items]
    has_partner = np.array(partners) >= 0
    vectors = own.vectors[rows]
    features = [vectors @ other.vector, vectors @ own.vector, alone.any(axis=1)]
    for table in (cosines, centred, alone):
        features += [
            table[range(len(rows)), partners] * has_partner,
            table.max(axis=1),
            table[:, columns].max(axis=1, initial=0),
        ]
    return np.array(features, np.float32).T * 2
