// Both texts with their links: highlighted always, and joined by lines where each fits on one line.

import { html, svg } from "./dom.js";
import { RELATIONS } from "./labels.js";

const NONE = -1;

export const quote = (spans) => spans.map((span) => span.text).join(" … ");

export function alignmentView(pair, links, differences) {
  const lines = svg("svg", { class: "lines", "aria-hidden": true });
  const [a, b] = ["a", "b"].map((side) => markedText(pair[side], side, links, differences));
  const view = html("div", { class: "alignment" }, a, lines, b);
  view.addEventListener("pointerover", (event) => spotlight(view, event.target.closest("mark")));
  view.addEventListener("mouseleave", () => spotlight(view, null));
  new ResizeObserver(() => drawLines(lines, a, b, links)).observe(view);
  return [view, legend(links, differences)];
}

export function markedText(text, side, links, differences) {
  const characters = Array.from(text); // spans count code points, and strings count UTF-16 units
  const linkAt = owners(characters.length, links.map((link) => link[side]));
  const differenceAt = owners(characters.length, differences.map((it) => it[side] ? [it[side]] : []));
  const words = (first, stop) =>
    runs(differenceAt, first, stop).map(({ owner, start, end }) => {
      const part = characters.slice(start, end).join("");
      return owner === NONE ? part : html("strong", {}, part);
    });
  const parts = runs(linkAt, 0, characters.length).map(({ owner, start, end }) =>
    owner === NONE ? words(start, end) : mark(links[owner], owner, words(start, end)));
  return html("p", { class: "text", "data-side": side.toUpperCase() }, parts);
}

/** For each character, which of the lists of spans covers it. Of several, the shortest span wins. */
function owners(length, spanLists) {
  const spans = spanLists.flatMap((list, owner) => list.map((span) => ({ ...span, owner })));
  spans.sort((one, other) => other.end - other.start - (one.end - one.start));
  const result = new Array(length).fill(NONE);
  for (const { owner, start, end } of spans) result.fill(owner, start, end);
  return result;
}

function runs(ownerAt, first, stop) {
  const found = [];
  for (let place = first; place < stop; place++) {
    if (found.at(-1)?.owner === ownerAt[place]) found.at(-1).end++;
    else found.push({ owner: ownerAt[place], start: place, end: place + 1 });
  }
  return found;
}

function mark(link, index, content) {
  const { sign, name } = RELATIONS[link.relation];
  const isPaired = link.a.length > 0 && link.b.length > 0;
  return html("mark", {
    class: link.relation,
    "data-link": index,
    "data-sign": isPaired ? `${index + 1} ${sign}` : sign,
    title: `${[link.a, link.b].map(quote).filter(Boolean).join(" ↔ ")}: ${name}`,
  }, content);
}

function spotlight(view, target) {
  for (const old of view.querySelectorAll(".lit")) old.classList.remove("lit");
  if (!target) return;
  for (const part of view.querySelectorAll(`[data-link="${target.dataset.link}"]`)) {
    part.classList.add("lit");
  }
}

function drawLines(lines, a, b, links) {
  lines.replaceChildren();
  const isOneLine = (text) => text.clientHeight < 1.5 * parseFloat(getComputedStyle(text).lineHeight);
  if (!isOneLine(a) || !isOneLine(b)) return;
  const { left, height } = lines.getBoundingClientRect();
  const centres = (text, index) =>
    Array.from(text.querySelectorAll(`[data-link="${index}"]`), (part) => {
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

function legend(links, differences) {
  const entries = Object.entries(RELATIONS)
    .filter(([relation]) => links.some((link) => link.relation === relation))
    .map(([relation, { sign, name }]) => html("mark", { class: relation, "data-sign": sign }, name));
  if (differences.length) entries.push(html("strong", {}, "a difference"));
  if (links.length) entries.push(html("span", { class: "quiet" }, "Linked parts share a number."));
  return html("ul", { class: "legend", "aria-label": "Legend" },
    entries.map((entry) => html("li", {}, entry)));
}
