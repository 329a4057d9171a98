"""The evaluation as one HTML page that needs no script and no network."""

import math
from itertools import groupby
from typing import Any, NamedTuple

from samesense.jobs.evaluate import summary
from samesense.jobs.evaluate.answer import Answer, WorstPair
from samesense.jobs.evaluate.significance import Gap
from samesense.jobs.html import render_page
from samesense.tables.gold import show_gold

LEFT, RIGHT, TOP, BOTTOM = 52, 404, 16, 336  # the plot's frame, in the drawing's units
MARKER_RADIUS = 9
MOST_MARKERS = 20


class Axis(NamedTuple):
    label: str
    ticks: list[float]
    start: int
    end: int

    def place(self, value: float) -> float:
        along = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + along * (self.end - self.start), 1)


class Marker(NamedTuple):
    rank: int
    point: tuple[float, float]
    label: tuple[float, float]


class Drawing(NamedTuple):
    x: Axis
    y: Axis
    points: list[tuple[float, float]]
    markers: list[Marker]


def render_report(title: str, answers: summary.Answers, gaps: list[Gap]) -> str:
    shares = _ticks(0, 1)
    return render_page(
        "report.html.jinja",
        title=f"SameSense evaluation of {title}",
        outcome=summary.outcome(answers),
        shares=(
            Axis("Probability", shares, LEFT, RIGHT),
            Axis("Share of yes", shares, BOTTOM, TOP),
        ),
        answers=answers,
        headline=summary.headline(answers),
        sections=summary.sections(answers, gaps),
        warnings=summary.warnings(answers),
        draw=_draw,
        pieces=_pieces,
        show_gold=show_gold,
        radius=MARKER_RADIUS,
    )


def _draw(answer: Answer) -> Drawing:
    ranked = enumerate(answer["worst"][:MOST_MARKERS], 1)
    worst = [(rank, at) for rank, pair in ranked if (at := pair["point"])]
    points = answer["plot"]["points"]
    if answer["plot"]["kind"] == "scatter":
        golds, scores = zip(*points, *(at for _, at in worst), strict=True)
        x = Axis("Gold", _ticks(min(golds), max(golds)), LEFT, RIGHT)
        y = Axis("Score", _ticks(min(0, *scores), max(5, *scores)), BOTTOM, TOP)
    else:
        x = Axis("Recall", _ticks(0, 1), LEFT, RIGHT)
        y = Axis("Precision", _ticks(0, 1), BOTTOM, TOP)
    markers: list[Marker] = []
    spots = {rank: (x.place(at[0]), y.place(at[1])) for rank, at in worst}
    for rank, point in spots.items():
        taken = [*spots.values(), *(marker.label for marker in markers)]
        markers.append(Marker(rank, point, _free_spot(point, taken)))
    return Drawing(x, y, [(x.place(at[0]), y.place(at[1])) for at in points], markers)


def _ticks(low: float, high: float) -> list[float]:
    if high - low < 1e-9 * max(abs(low), 1):
        low, high = low - max(abs(low), 1), high + max(abs(low), 1)
    unit = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(unit * size for size in (1, 2, 5, 10) if (high - low) / (unit * size) <= 6)
    return [step * count for count in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _free_spot(point: tuple[float, float], taken: list[tuple[float, float]]) -> tuple[float, float]:
    """The nearest place on a spiral where a number covers no other number or marked point."""
    for turn in range(200):
        reach = MARKER_RADIUS * (2 + turn / 5)
        x, y = round(point[0] + reach * math.cos(turn)), round(point[1] + reach * math.sin(turn))
        inside = LEFT < x < RIGHT and TOP + MARKER_RADIUS < y < BOTTOM - MARKER_RADIUS
        if inside and all(math.dist((x, y), at) > 2 * MARKER_RADIUS for at in taken):
            return x, y
    return point


def _pieces(pair: WorstPair, side: str) -> list[tuple[str, bool]]:
    """The text cut where a difference starts or ends, with whether each piece lies in one."""
    text = pair["a"] if side == "a" else pair["b"]
    spans: list[dict[str, Any]] = [found[side] for found in pair["differences"] if found[side]]
    marked = {at for span in spans for at in range(span["start"], span["end"])}
    return [
        ("".join(text[at] for at in run), inside)
        for inside, run in groupby(range(len(text)), marked.__contains__)
    ]
