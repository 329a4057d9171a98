"""Checks modality: whether something is required, advised, allowed, possible or certain."""

from samesense.core.result import Kind
from samesense.explain.items import Item, ItemSort
from samesense.explain.kinds.finding import ConflictFindings, first_pair
from samesense.explain.pairing import Perspective
from samesense.explain.statement import Statement


def check_modality(findings: ConflictFindings) -> None:
    """Reports two modals with different meanings, such as "must" and "may"."""
    view, other_view = findings.pairing
    own, other = _unshared(findings, view), _unshared(findings, other_view)
    if own and other:
        x, y = first_pair(view, own, other)
        findings.report(Kind.MODALITY, view, _with_not(view.own, x), _with_not(view.other, y))


def guess_modality(findings: ConflictFindings) -> None:
    """Reports a modal that only one text has."""
    for view in findings.pairing:
        for marker in _unshared(findings, view):
            verb = _predicate(view.own, marker)
            twin = view.twin(verb)
            if verb and twin and not view.own.is_question and not _is_implied(view, marker, twin):
                # Quote "may send" against "sends", unless the other text has no verb there.
                own, other = [marker, verb], [twin]
                if verb.head.pos != twin.head.pos:
                    own, other = [marker], []
                findings.report(Kind.MODALITY, view, own, other)
                return


def _with_not(statement: Statement, modal: Item) -> list[Item]:
    """The modal, and the negation right after it if there is one."""
    return [modal, *(cue for cue in statement.negations if cue.first == modal.stop)]


def _unshared(findings: ConflictFindings, view: Perspective) -> list[Item]:
    """The unexplained modals whose meaning the other statement does not express."""
    opposed = {item for edge in findings.contrasts for item in (edge.own, edge.other)}
    others = view.other.of_sort(ItemSort.MODAL)
    other_meanings = {meaning for item in others for meaning in _meanings(view.other, item)}

    def is_shared(item: Item) -> bool:
        twin = view.twin(item)
        in_plain_words = twin is not None and twin.sort is not ItemSort.MODAL
        return in_plain_words or not other_meanings.isdisjoint(_meanings(view.own, item))

    return [
        item
        for item in view.own.of_sort(ItemSort.MODAL)
        if findings.is_unexplained(item) and item not in opposed
        if not is_shared(item)
    ]


def _meanings(statement: Statement, item: Item) -> frozenset[str]:
    """What a modal means here. "Must not" forbids, so it agrees with "not allowed"."""
    is_negated = len(_with_not(statement, item)) > 1
    if is_negated and item.head.lower in ("must", "shall"):
        return frozenset({"allowed", "advised"})
    return item.meanings


def _predicate(statement: Statement, marker: Item) -> Item | None:
    """The word that a modal is about."""
    following = (item for item in statement.items if item.first >= marker.stop and item.is_content)
    predicate = statement.item_at.get(marker.head.head) if marker.head.dep == "aux" else None
    return predicate or next(following, None)


def _is_implied(view: Perspective, marker: Item, verb: Item) -> bool:
    """Whether the modal goes without saying: a statement is certain, an instruction a demand."""
    if "certain" in marker.meanings:
        return True
    is_demand = not marker.meanings.isdisjoint(("required", "advised"))
    return is_demand and view.other.is_imperative(verb.head)
