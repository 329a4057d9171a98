// Builds elements. A string child always becomes a text node, so users' text is never markup.

const ITEMS_AT_ONCE = 25;
let lastId = 0;

export const byId = (id) => document.getElementById(id);

export const newId = () => `part-${++lastId}`;

export const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export function replace(element, ...children) {
  element.replaceChildren();
  fill(element, {}, children);
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (isShown(value)) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity).filter(isShown)) element.append(child);
  return element;
}

const isShown = (value) => value !== null && value !== undefined && value !== false;

export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/** For a change that a script made: the form hears of it as if it had been typed. */
export const announceChange = (element) => element.dispatchEvent(new Event("input", { bubbles: true }));

export const button = (text, click, attributes) => html("button", { type: "button", click, ...attributes }, text);

export const quiet = (...content) => html("p", { class: "quiet" }, content);

export const warnings = (messages) =>
  [...new Set(messages)].map((message) => html("p", { class: "warning" }, message));

export const resultCard = (...content) => html("section", { class: "card", "aria-label": "Result" }, content);

/** `content` may be a function, which is called when the fold is first opened. */
export function details(summary, content, isOpen = false) {
  const element = html("details", { open: isOpen && "" }, html("summary", {}, summary));
  const build = () => fill(element, {}, [typeof content === "function" ? content() : content]);
  if (isOpen || typeof content !== "function") build();
  else element.addEventListener("toggle", build, { once: true });
  return element;
}

export function field(label, control, help) {
  control.id ||= newId();
  const note = help && html("p", { class: "quiet", id: newId() }, help);
  if (note) control.setAttribute("aria-describedby", note.id);
  return html("div", {}, html("label", { for: control.id }, label), control, note);
}

export const checkbox = (label, control) => html("label", { class: "check" }, control, label);

/** `choices` are [value, text]. */
export function select(choices, chosen, attributes = {}) {
  const option = ([value, text]) => html("option", { value, selected: value === chosen && "" }, text);
  return html("select", attributes, choices.map(option));
}

/** The first cell of a row is its heading. On a narrow screen a wide table's rows become cards. */
export function table(name, headings, rows) {
  const row = ([first, ...rest]) =>
    html("tr", {}, html("th", { scope: "row" }, first),
      rest.map((cell, at) => html("td", { "data-label": headings[at + 1], class: typeof cell === "number" && "number" }, html("div", {}, cell))));
  const head = html("tr", {}, headings.map((text) => html("th", { scope: "col" }, text)));
  return html("table", { "aria-label": name, class: headings.length > 3 && "stacks" },
    html("thead", {}, head), html("tbody", {}, rows.map(row)));
}

export function longList(items, view) {
  const list = html("ol", { class: "entries" });
  const showMore = () => {
    const added = items.slice(list.children.length, list.children.length + ITEMS_AT_ONCE)
      .map((item) => html("li", { tabindex: -1 }, view(item)));
    list.append(...added);
    const rest = items.length - list.children.length;
    more.hidden = rest === 0;
    more.textContent = `Show more (${rest.toLocaleString("en")} left)`;
    return added[0];
  };
  const more = button("", () => showMore().focus({ preventScroll: true }));
  showMore();
  return [list, more];
}

/** A file is {name, base64} as the routes send it, or {name, text}. */
export function downloads(files, labels) {
  return html("div", { class: "controls" }, files.map((file, at) => downloadButton(labels[at], file.name, () => save(file))));
}

export const downloadButton = (label, name, click) =>
  button([label, " ", html("small", {}, `.${name.split(".").at(-1)}`)], click, { class: "download" });

export const asFile = ({ name, base64, text }) =>
  new File([text ?? Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name, { type: "application/octet-stream" });

export function save(file) {
  const href = URL.createObjectURL(asFile(file));
  html("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
