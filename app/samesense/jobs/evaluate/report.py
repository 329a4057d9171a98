"""The evaluation as one HTML page that needs no script and no network."""

import math
from itertools import groupby
from typing import Any, NamedTuple

from samesense.core.names import NAMES
from samesense.jobs.evaluate import summary
from samesense.jobs.evaluate.figures import MethodFigures, MethodGap, WorstPair
from samesense.jobs.html import render_page
from samesense.tables.gold import show_gold

Point = tuple[float, float]

LEFT, RIGHT, TOP, BOTTOM = 52, 404, 16, 336  # the plot's frame, in the drawing's units
MARKER_RADIUS = 9
MOST_MARKERS = 20
MOST_TICK_STEPS = 6
SPIRAL_STEPS = 200


class Axis(NamedTuple):
    """An axis of a plot, and the coordinates of its two ends in the drawing."""

    label: str
    ticks: list[float]
    start: int
    end: int

    def position(self, value: float) -> float:
        """The coordinate at which a value is drawn."""
        along = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + along * (self.end - self.start), 1)


class PlotMarker(NamedTuple):
    """One of the worst pairs in a plot: where it lies, and where its number is drawn."""

    rank: int
    point: Point
    label: Point


class Drawing(NamedTuple):
    """A plot in the drawing's coordinates."""

    x: Axis
    y: Axis
    points: list[Point]
    markers: list[PlotMarker]


def render_report(title: str, methods: summary.FiguresByMethod, gaps: list[MethodGap]) -> str:
    """The page, with the tables of `summary` and each method's plots and worst pairs."""
    shares = _ticks(0, 1)
    return render_page(
        "report.html.jinja",
        title=f"SameSense evaluation of {title}",
        outcome=summary.outcome(methods, _word),
        calibration_axes=(
            Axis("Probability", shares, LEFT, RIGHT),
            Axis("Share of yes", shares, BOTTOM, TOP),
        ),
        methods=methods,
        headline=summary.headline(methods),
        tables=summary.tables(methods, gaps, _word),
        warnings=summary.warnings(methods, _word),
        word=_word,
        explanation=_explanation,
        draw=_draw,
        marked_parts=_marked_parts,
        show_gold=show_gold,
        radius=MARKER_RADIUS,
    )


def _word(name: str) -> str:
    """What the page calls a method, a verdict or a rule. Any other text stays as it is."""
    measure, _, threshold = name.partition(" >= ")
    if threshold:
        return f"the {measure} is at least {threshold}"
    return {**NAMES["methods"], **NAMES["verdicts"], "same": "SameSense says yes"}.get(name, name)


def _explanation(pair: WorstPair, method: str) -> str:
    """A check's reason, or a pair's differences. The terms of a score are left out."""
    if method == "check":
        return pair["explanation"]
    found = (f"{NAMES['kinds'][each['kind']]}: {each['message']}" for each in pair["differences"])
    return "; ".join(found)


def _draw(figures: MethodFigures) -> Drawing:
    points = figures["plot"]["points"]
    ranked = enumerate(figures["worst"][:MOST_MARKERS], 1)
    worst = {rank: pair["point"] for rank, pair in ranked if pair["point"]}
    if figures["plot"]["kind"] == "scatter":
        golds, scores = zip(*points, *worst.values(), strict=True)
        x = Axis("Your label", _ticks(min(golds), max(golds)), LEFT, RIGHT)
        y = Axis("Score", _ticks(min(0, *scores), max(5, *scores)), BOTTOM, TOP)
    else:
        x = Axis("Recall", _ticks(0, 1), LEFT, RIGHT)
        y = Axis("Precision", _ticks(0, 1), BOTTOM, TOP)

    def drawn(point: list[float]) -> Point:
        return x.position(point[0]), y.position(point[1])

    taken = [drawn(point) for point in worst.values()]
    markers = []
    for rank, point in worst.items():
        label = _free_spot(drawn(point), taken)
        markers.append(PlotMarker(rank, drawn(point), label))
        taken.append(label)
    return Drawing(x, y, [drawn(point) for point in points], markers)


def _ticks(low: float, high: float) -> list[float]:
    """Evenly spaced round numbers that cover the range."""
    scale = max(abs(low), 1)
    if high - low < 1e-9 * scale:  # a single value needs some room around it
        low, high = low - scale, high + scale
    unit = 10.0 ** math.floor(math.log10((high - low) / 5))
    round_steps = (unit * size for size in (1, 2, 5, 10))
    step = next(step for step in round_steps if (high - low) / step <= MOST_TICK_STEPS)
    return [step * count for count in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _free_spot(point: Point, taken: list[Point]) -> Point:
    """The nearest spot on a spiral where a number covers no other number or marked point."""
    for angle in range(SPIRAL_STEPS):
        reach = MARKER_RADIUS * (2 + angle / 5)
        x, y = round(point[0] + reach * math.cos(angle)), round(point[1] + reach * math.sin(angle))
        is_inside = LEFT < x < RIGHT and TOP + MARKER_RADIUS < y < BOTTOM - MARKER_RADIUS
        if is_inside and all(math.dist((x, y), other) > 2 * MARKER_RADIUS for other in taken):
            return x, y
    return point


def _marked_parts(pair: WorstPair, side: str) -> list[tuple[str, bool]]:
    """The text cut where a difference starts or ends, with whether each part lies in one."""
    text = pair["a"] if side == "a" else pair["b"]
    spans: list[dict[str, Any]] = [found[side] for found in pair["differences"] if found[side]]
    marked = {offset for span in spans for offset in range(span["start"], span["end"])}
    return [
        ("".join(text[offset] for offset in offsets), is_marked)
        for is_marked, offsets in groupby(range(len(text)), lambda offset: offset in marked)
    ]
