// Both texts with their links: highlighted always, and joined by lines where each fits on one line.

import { html, quiet, svg, table } from "./dom.js";
import { RELATIONS } from "./labels.js";
import { markedText, quote } from "./marks.js";
import { percent } from "./words.js";

const ONE_SIDED = ["addition", "condition"];
const OPPOSING = ["opposite", "negation"];

export function alignmentView(pair, answer) {
  const start = (link) => link.a[0]?.start ?? Number.MAX_SAFE_INTEGER;
  const links = answer.links.map((link) => ({ ...link, relation: agreeing(link, answer) }))
    .sort((one, other) => start(one) - start(other));
  const lines = svg("svg", { class: "lines", "aria-hidden": true });
  const [a, b] = ["a", "b"].map((side) => markedText(pair[side], side, answer.differences, links));
  const view = html("div", { class: "alignment" }, a, lines, b);
  view.addEventListener("pointerover", (event) => spotlight(view, event.target.closest("mark")));
  view.addEventListener("mouseleave", () => spotlight(view, null));
  new ResizeObserver(() => drawLines(lines, a, b, links)).observe(view);
  const row = (link, index) =>
    [html("span", {}, `${index + 1}. `, RELATIONS[link.relation].name), quote(link.a) || "–", quote(link.b) || "–"];
  return [
    view,
    legend(links),
    quiet(`B states ${percent(answer.coverage.a)} of A, and A states ${percent(answer.coverage.b)} of B.`),
    table("Links", ["Link", "In A", "In B"], links.map(row)),
  ];
}

/**
 * A link says how two phrases are related, and calls any conflict "opposite", even 5 mg and 5 g.
 * A reader wants to know whether they agree and why not, which the differences and the verdict say.
 */
function agreeing(link, { verdict, differences, rewordings }) {
  if (!verdict && link.relation === "equivalent") return "paired"; // such a method cannot tell
  const covers = (item, side) =>
    item[side] && link[side].some(({ start, end }) => start < item[side].end && item[side].start < end);
  const touches = (item) => covers(item, "a") || covers(item, "b");
  const found = differences.filter(touches);
  const isPaired = link.a.length > 0 && link.b.length > 0;
  if (found.some(({ kind, a, b }) => (a && b) || !ONE_SIDED.includes(kind))) {
    return link.relation === "opposite" && found.some(({ kind }) => OPPOSING.includes(kind)) ? "opposite" : "differs";
  }
  if (found.length && isPaired) {
    const [inA, inB] = ["a", "b"].map((side) => found.some((item) => covers(item, side)));
    return inA && inB ? "differs" : inA ? "a_more_specific" : "b_more_specific";
  }
  const isHarmless = !found.length && (verdict === "equivalent" || rewordings.some(touches));
  return isHarmless && link.relation !== "equivalent" ? "reworded" : link.relation;
}

const partsOf = (element, index) => element.querySelectorAll(`[data-link~="${index}"]`);

function spotlight(view, target) {
  for (const old of view.querySelectorAll(".lit")) old.classList.remove("lit");
  for (const index of target?.dataset.link.split(" ") ?? []) {
    for (const part of partsOf(view, index)) part.classList.add("lit");
  }
}

function drawLines(lines, a, b, links) {
  lines.replaceChildren();
  const isOneLine = (text) => text.clientHeight < 1.5 * parseFloat(getComputedStyle(text).lineHeight);
  if (!isOneLine(a) || !isOneLine(b)) return;
  const { left, height } = lines.getBoundingClientRect();
  const centres = (text, index) =>
    Array.from(partsOf(text, index), (part) => {
      const box = part.getBoundingClientRect();
      return box.left + box.width / 2 - left;
    });
  links.forEach((link, index) => {
    for (const from of centres(a, index)) {
      for (const to of centres(b, index)) {
        const d = `M${from} 0C${from} ${height / 2} ${to} ${height / 2} ${to} ${height}`;
        lines.append(svg("path", { d, class: link.relation, "data-link": index }));
      }
    }
  });
}

function legend(links) {
  const entries = Object.entries(RELATIONS)
    .filter(([relation]) => links.some((link) => link.relation === relation))
    .map(([relation, { sign, name }]) => html("mark", { class: relation, "data-sign": sign }, name));
  if (links.length) entries.push(html("span", { class: "quiet" }, "Linked parts share a number."));
  return html("ul", { class: "legend", "aria-label": "Legend" }, entries.map((entry) => html("li", {}, entry)));
}
