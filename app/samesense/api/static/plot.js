// An evaluation's plot: score against gold, or precision against recall.

import { svg } from "./dom.js";

const [WIDTH, HEIGHT] = [400, 300];
const [LEFT, RIGHT, TOP, BOTTOM] = [50, 384, 14, 256];
const TICKS = 5;

export function plotView({ plot: { kind, points }, worst }) {
  const isScatter = kind === "scatter";
  const x = isScatter ? axis("Your label", ...extent(points), LEFT, RIGHT) : axis("Recall", 0, 1, LEFT, RIGHT);
  const y = isScatter ? axis("Score", 0, 5, BOTTOM, TOP) : axis("Precision", 0, 1, BOTTOM, TOP);
  const dot = ([across, up], attributes, ...title) =>
    svg("circle", { cx: x.place(across), cy: y.place(up), ...attributes }, title);
  const label = `${y.name} against ${x.name.toLowerCase()}`;
  return svg("svg", { class: "plot", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    grid(x, y),
    !isScatter && svg("polyline", { points: points.map(([r, p]) => `${x.place(r)},${y.place(p)}`).join(" ") }),
    points.map((point) => dot(point, { class: "point", r: isScatter ? 3 : 2 })),
    worst.filter((pair) => pair.point).map((pair) =>
      dot(pair.point, { class: "chosen", r: 5 }, svg("title", {}, pair.place))));
}

/** The range of the gold grades, widened to round numbers. */
function extent(points) {
  const grades = points.map(([gold]) => gold);
  const [low, high] = [Math.min(...grades), Math.max(...grades)];
  if (low === high) return [low - 1, high + 1];
  const unit = 10 ** Math.floor(Math.log10((high - low) / 2));
  return [Math.floor(low / unit) * unit, Math.ceil(high / unit) * unit];
}

function axis(name, low, high, start, end) {
  return {
    name,
    place: (value) => start + ((value - low) / (high - low)) * (end - start),
    ticks: Array.from({ length: TICKS + 1 }, (_, step) =>
      Number((low + ((high - low) * step) / TICKS).toPrecision(4))),
  };
}

function grid(x, y) {
  const centred = { "text-anchor": "middle" };
  return [
    x.ticks.map((tick) => [
      svg("line", { x1: x.place(tick), x2: x.place(tick), y1: TOP, y2: BOTTOM }),
      svg("text", { x: x.place(tick), y: BOTTOM + 19, ...centred }, tick),
    ]),
    y.ticks.map((tick) => [
      svg("line", { x1: LEFT, x2: RIGHT, y1: y.place(tick), y2: y.place(tick) }),
      svg("text", { x: LEFT - 9, y: y.place(tick) + 4, "text-anchor": "end" }, tick),
    ]),
    svg("text", { x: (LEFT + RIGHT) / 2, y: HEIGHT - 5, ...centred }, x.name),
    svg("text", { transform: `translate(12 ${(TOP + BOTTOM) / 2}) rotate(-90)`, ...centred }, y.name),
  ];
}
