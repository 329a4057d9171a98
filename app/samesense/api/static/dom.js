// Builds elements. A string child always becomes a text node, so users' text is never markup.

export const byId = (id) => document.getElementById(id);

export const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (isShown(value)) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity).filter(isShown)) element.append(child);
  return element;
}

const isShown = (value) => value !== null && value !== undefined && value !== false;

export const figure = (value, digits = 2) => value?.toFixed(digits) ?? "–";

export const warnings = (messages) =>
  messages.map((message) => html("p", { class: "warning" }, message));

export const details = (summary, ...content) =>
  html("details", {}, html("summary", {}, summary), content);

/** The first cell of a row is its heading. On a narrow screen the table scrolls, not the page. */
export function table(name, headings, rows) {
  const row = ([first, ...rest]) =>
    html("tr", {}, html("th", { scope: "row" }, first), rest.map((cell) => html("td", {}, cell)));
  const head = html("tr", {}, headings.map((text) => html("th", { scope: "col" }, text)));
  return html("div", { class: "scroll", role: "group", "aria-label": name, tabindex: 0 },
    html("table", { "aria-label": name }, html("thead", {}, head), html("tbody", {}, rows.map(row))));
}
