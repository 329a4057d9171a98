// A text with its differences and links marked, and the list of those differences.

import { button, html } from "./dom.js";
import { KINDS, OUTCOMES, RELATIONS } from "./labels.js";
import { plainValue } from "./words.js";

const GRAPHEMES = new Intl.Segmenter("en", { granularity: "grapheme" });

export const quote = (spans) => spans.map((span) => span.text).join(" … ");

/**
 * The differences and links with each span widened to whole characters as people see them,
 * so that no mark splits a compound emoji or parts a letter from its accent.
 */
export function withWholeCharacters(pair, { differences, rewordings = [], links = [] }) {
  const widen = { a: widener(pair.a), b: widener(pair.b) };
  const both = (item) => {
    const side = (name) => (Array.isArray(item[name]) ? item[name].map(widen[name]) : item[name] && widen[name](item[name]));
    return { ...item, a: side("a"), b: side("b") };
  };
  return { differences: differences.map(both), rewordings: rewordings.map(both), links: links.map(both) };
}

function widener(text) {
  const points = Array.from(text); // spans count code points, and strings count UTF-16 units
  const bounds = []; // for each code point, those of its grapheme
  for (const { segment } of GRAPHEMES.segment(text)) {
    const own = [bounds.length, bounds.length + Array.from(segment).length];
    while (bounds.length < own[1]) bounds.push(own);
  }
  return (span) => {
    const [start, end] = [bounds[span.start]?.[0] ?? span.start, bounds[span.end - 1]?.[1] ?? span.end];
    return { ...span, start, end, text: points.slice(start, end).join("") };
  };
}

/**
 * A word may stand in several links or differences, so each element lists all of its own.
 * With another `mark`, the links may be anything that has a list of spans for the side.
 */
export function markedText(text, side, differences, links = [], name = side.toUpperCase(), mark = linkMark) {
  const points = Array.from(text);
  const linksAt = owners(points.length, links.map((link) => link[side]));
  const differencesAt = owners(points.length, differences.map((it) => (it[side] ? [it[side]] : [])));
  const words = (first, stop) =>
    runs(differencesAt, first, stop).map(({ owner, start, end }) => {
      const part = points.slice(start, end).join("");
      return owner ? html("strong", { "data-difference": owner, tabindex: -1 }, part) : part;
    });
  const parts = runs(linksAt, 0, points.length).map(({ owner, start, end }) =>
    owner ? mark(owner, links, words(start, end)) : words(start, end));
  return html("div", { class: "text", "data-side": side.toUpperCase() },
    html("b", { class: "side" }, name), html("p", { dir: "auto" }, parts));
}

/** For each code point, the places of the lists of spans that cover it, such as "0 2". */
function owners(length, spanLists) {
  const result = new Array(length).fill("");
  spanLists.forEach((spans, owner) => {
    for (const { start, end } of spans) {
      for (let place = start; place < end; place++) result[place] = `${result[place]} ${owner}`.trim();
    }
  });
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

function linkMark(owner, links, content) {
  const own = owner.split(" ").map((index) => ({ ...links[index], number: Number(index) + 1 }));
  const sign = ({ a, b, number, relation }) => `${a.length && b.length ? `${number} ` : ""}${RELATIONS[relation].sign}`;
  const title = ({ a, b, relation }) => `${[a, b].map(quote).filter(Boolean).join(" ↔ ")}: ${RELATIONS[relation].name}`;
  return html("mark", {
    class: own[0].relation,
    "data-link": owner,
    "data-sign": own.map(sign).join(", "),
    title: own.map(title).join("\n"),
  }, content);
}

/** Given `texts`, the element that holds the marked texts, each quote leads to its place there. */
export function differenceList(differences, { texts, names = { a: "A", b: "B" } } = {}) {
  const item = (difference, index) => {
    const side = (name) => {
      const span = difference[name];
      if (!span) return null;
      const words = html("q", {}, span.text);
      const value = plainValue(span, difference.kind);
      const goThere = () => {
        const place = texts.querySelector(`[data-side=${name.toUpperCase()}] [data-difference~="${index}"]`);
        place.focus({ preventScroll: true });
        place.scrollIntoView({ block: "center" });
      };
      return [
        texts ? button(words, goThere, { class: "link", title: `Show it in ${names[name]}` }) : words,
        value && html("span", { class: "quiet" }, ` (${value})`),
        ` in ${names[name]}`,
      ];
    };
    const { kind, a, b } = difference;
    return html("li", {}, html("span", { class: "kind" }, KINDS[kind] ?? kind), " ",
      side("a"), a && b && ", ", side("b"), !(a && b) && " only");
  };
  return differences.length > 0 && html("ul", { class: "differences" }, differences.map(item));
}

/** Both texts of a row, with what differs. */
export function pairView(pair, found = [], names = { a: "A", b: "B" }) {
  const { differences } = withWholeCharacters(pair, { differences: found });
  return [
    html("div", { class: names.a.length > 1 && "named" }, ["a", "b"].map((side) => markedText(pair[side], side, differences, [], names[side]))),
    names.a.length === 1 && differenceList(differences),
  ];
}

export const ANSWER_SIDES = { a: "Answer", b: "Model answer" };

/** For a yes or a no that needs a look. A method that says neither has a `sure` of null. */
export const notSureBadge = ({ sure }) => sure === false && html("span", { class: "not-sure", "data-sign": "?" }, "Not sure");

export function badge(outcome, { sign, name } = OUTCOMES[outcome]) {
  return html("span", { class: `verdict is-${outcome}`, "data-sign": sign }, name);
}
