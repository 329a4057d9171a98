"""What is required, advised, allowed, possible or certain."""

from samesense.core.result import Kind
from samesense.explain.items import Item, Sort
from samesense.explain.kinds.finding import Findings
from samesense.explain.pairing import Perspective
from samesense.explain.statement import Statement


def check_modality(findings: Findings) -> None:
    view, other_view = findings.pairing
    own, other = _unechoed(findings, view), _unechoed(findings, other_view)
    if own and other:
        x = next((item for item in own if view.partner(item) in other), own[0])
        y = partner if (partner := view.partner(x)) in other else other[0]
        findings.report(Kind.MODALITY, view, _with_not(view.own, x), _with_not(view.other, y))


def guess_modality(findings: Findings) -> None:
    """Only one text has a modal."""
    for side in findings.pairing:
        for marker in _unechoed(findings, side):
            verb = _predicate(side.own, marker)
            twin = side.twin(verb)
            if verb and twin and not side.own.is_question and not _is_implied(side, marker, twin):
                # "May send" stands against "sends", and "may" alone against nothing.
                own, other = [marker, verb], [twin]
                if verb.head.pos != twin.head.pos:
                    own, other = [marker], []
                findings.report(Kind.MODALITY, side, own, other)
                return


def _with_not(statement: Statement, modal: Item) -> list[Item]:
    return [modal, *(cue for cue in statement.negations if cue.first == modal.stop)]


def _unechoed(findings: Findings, view: Perspective) -> list[Item]:
    opposed = {item for edge in findings.contrasts for item in (edge.own, edge.other)}
    others = view.other.of_sort(Sort.MODAL)
    echoed = {meaning for item in others for meaning in _meanings(view.other, item)}

    def is_echoed(item: Item) -> bool:
        twin = view.twin(item)
        in_plain_words = twin is not None and twin.sort is not Sort.MODAL
        return in_plain_words or not echoed.isdisjoint(_meanings(view.own, item))

    return [
        item
        for item in view.own.of_sort(Sort.MODAL)
        if findings.is_open(item) and item not in opposed
        if not is_echoed(item)
    ]


def _meanings(statement: Statement, item: Item) -> frozenset[str]:
    """ "Must not", "may not" and "not allowed" all forbid; "does not have to" does not."""
    if _with_not(statement, item)[1:] and item.head.lower in ("must", "shall"):
        return frozenset({"allowed", "advised"})
    return item.meanings


def _predicate(statement: Statement, marker: Item) -> Item | None:
    following = (item for item in statement.items if item.first >= marker.stop and item.is_content)
    predicate = statement.item_at.get(marker.head.head) if marker.head.dep == "aux" else None
    return predicate or next(following, None)


def _is_implied(view: Perspective, marker: Item, verb: Item) -> bool:
    """A plain statement is certain, and an instruction requires."""
    if "certain" in marker.meanings:
        return True
    return view.other.is_imperative(verb.head) and not marker.meanings.isdisjoint(
        ("required", "advised")
    )
