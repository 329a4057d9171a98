// An uploaded sheet: its first rows, and menus for the columns that are used.

import { askForKey, upload } from "./api.js";
import { byId, checkbox, field, html, newId, quiet, replace, select, warnings } from "./dom.js";
import { CONTROLS, ENCODINGS } from "./labels.js";
import { Source } from "./source.js";
import { counted } from "./words.js";

const ROLES = { pairs: ["a", "b"], answers: ["answer", "reference", "question", "points", "sources"], texts: ["text"] };
const OPTIONAL = ["reference", "question", "points", "sources", "gold"];
const FURTHER = { reference: "More model answers", points: "More key points", text: "Also compare" }; // the roles that take several columns
const TYPING_PAUSE = 250; // milliseconds

export class Sheet {
  seen = null; // the last preview
  settled = Promise.resolve();
  #picked = null; // the columns by role, once the user has changed one. Until then the server guesses
  #reading = { header: true, sheet: "", encoding: "" };
  #request = null;
  #id = newId();
  #rows = html("div", {});
  #controls = html("div", {});

  /** `context()` gives the fields of a preview that come from the rest of the form. */
  constructor({ label, pasteLabel, pastedName = "pasted.tsv", context, onPreview = () => {} }) {
    Object.assign(this, { context, onPreview });
    this.source = new Source({
      label, pasteLabel, pastedName,
      formats: "Excel, OpenDocument, CSV, text or JSON",
      onChange: () => this.#start(),
    });
    this.status = html("p", { class: "quiet", role: "status" });
    this.problem = html("p", { class: "error", role: "alert" });
    this.preview = html("div", { class: "preview" }, this.#rows, this.#controls);
    this.element = html("div", { class: "sheet" }, this.source.element, this.status, this.problem, this.preview);
  }

  get state() {
    return { source: this.source.state, picked: this.#picked, reading: this.#reading };
  }

  set state({ source = {}, picked = null, reading }) {
    this.source.state = source;
    this.#picked = picked;
    this.#reading = reading ?? this.#reading;
    this.refresh();
  }

  get hasLabels() {
    return Boolean((this.#picked ?? this.seen?.chosen)?.gold?.length);
  }

  fields() {
    const columns = Object.entries(this.#picked ?? {})
      .map(([role, values]) => [role === "text" ? "column" : `${role}_column`, values]);
    const noGuessing = this.#picked && this.context().holds === "answers" && { guess_columns: false };
    return { file: this.source.file, ...this.#reading, ...Object.fromEntries(columns), ...noGuessing };
  }

  guessAgain() {
    this.#picked = null;
    this.refresh();
  }

  refresh() {
    this.#request?.abort();
    this.#request = new AbortController();
    this.settled = this.#load(this.#request.signal);
  }

  #start() {
    this.#reading = { header: true, sheet: "", encoding: "" };
    this.seen = null;
    replace(this.#rows);
    replace(this.#controls);
    this.guessAgain();
  }

  async #load(signal) {
    this.problem.textContent = "";
    this.status.textContent = this.source.file ? "Reading…" : "";
    this.preview.ariaBusy = String(Boolean(this.source.file));
    if (!this.source.file) return this.onPreview();
    await new Promise((resume) => setTimeout(resume, TYPING_PAUSE));
    try {
      signal.throwIfAborted();
      const labelled = this.context().labelled && (!this.#picked || this.hasLabels);
      const seen = await upload("preview", { ...this.fields(), ...this.context(), labelled }, { signal });
      signal.throwIfAborted();
      this.seen = seen;
      this.problem.textContent = seen.problem ?? "";
      this.status.textContent = seen.count === null ? "" :
        `${counted(seen.count, "row")}${seen.count > seen.rows.length ? `. These are the first ${seen.rows.length}` : ""}.`;
      this.#show();
    } catch (error) {
      if (signal.aborted) return this.settled;
      this.status.textContent = "";
      if (error.cause === "unauthorized") askForKey(this, () => this.refresh());
      else this.problem.textContent = error.message;
    }
    this.preview.ariaBusy = "false";
    this.onPreview();
    this.element.dispatchEvent(new Event("previewed", { bubbles: true }));
  }

  #show() {
    const { seen } = this;
    const { holds, labelled } = this.context();
    // Labels say whether an answer gives its model answer, so they go without sources.
    const wanted = labelled ? [...ROLES[holds].filter((role) => role !== "sources"), "gold"] : ROLES[holds];
    const roles = seen.columns.length ? wanted : [];
    const chosen = this.#picked ?? seen.chosen;
    replace(this.#rows, warnings(seen.warnings), roles.length > 0 && firstRows(seen, chosen));
    const controls = html("div", { class: "fields" }, roles.map((role) => this.#menus(role, chosen)), this.#readingControls(seen));
    if (controls.isEqualNode(this.#controls.firstChild)) return; // a menu that is open stays open
    const focused = this.#controls.contains(document.activeElement) && document.activeElement.id;
    replace(this.#controls, controls);
    if (focused) byId(focused)?.focus({ preventScroll: true });
  }

  /** Where a role takes several columns, each that is chosen brings another menu. */
  #menus(role, chosen) {
    const taken = chosen[role] ?? [];
    const columns = this.seen.columns.map((column, at) => [column.value, columnName(column, at)]);
    const nested = taken.filter((value) => !columns.some(([known]) => known === value)).map((value) => [value, value]);
    const hasFreeColumn = Object.values(chosen).flat().length < columns.length;
    const values = taken.length === 0 || (role in FURTHER && hasFreeColumn) ? [...taken, ""] : taken;
    return values.map((value, at) => {
      const none = OPTIONAL.includes(role) || at > 0 ? [["", "None"]] : value ? [] : [["", "Choose…"]];
      const input = () => this.#pick(role, at, menu.value);
      const menu = select([...none, ...columns, ...nested], value, { input, id: `${this.#id}-${role}-${at}` });
      return field(at ? `${FURTHER[role]}${at > 1 ? ` (${at})` : ""}` : CONTROLS[role], menu);
    });
  }

  /** If another role had the column, the two exchange theirs. */
  #pick(role, at, value) {
    const chosen = structuredClone(this.#picked ?? this.seen.chosen);
    const before = chosen[role]?.[at];
    for (const other in chosen) chosen[other] = chosen[other].map((each) => (each === value ? before : each));
    (chosen[role] ??= [])[at] = value;
    for (const other in chosen) chosen[other] = chosen[other].filter(Boolean);
    this.#picked = chosen;
    this.#show();
    this.refresh();
  }

  #readingControls({ sheets, sheet, columns, encoding_in_doubt }) {
    const on = (name, read) => ({
      id: `${this.#id}-${name}`,
      input: ({ target }) => {
        this.#reading = { ...this.#reading, [name]: read(target) };
        this.guessAgain();
      },
    });
    const menu = (name, choices, value) => field(CONTROLS[name], select(choices, value, on(name, (it) => it.value)));
    const { encoding } = this.#reading;
    const tab = sheet ?? this.#reading.sheet;
    const tabs = [...(tab ? [] : [["", "Choose…"]]), ...sheets.map((name) => [name, name])];
    const hasHeader = this.#reading.header && (columns.length === 0 || columns.some(({ name }) => name));
    const isHeaderless = this.#reading.header && !hasHeader; // ticking the box would change nothing
    const header = html("input", { type: "checkbox", checked: hasHeader && "", ...on("header", (it) => it.checked) });
    return [
      sheets.length > 1 && menu("sheet", tabs, tab),
      (encoding || encoding_in_doubt) && menu("encoding", Object.entries(ENCODINGS), encoding),
      isHeaderless ? quiet("The first row is read as data.") : checkbox(CONTROLS.header, header),
    ];
  }
}

const columnName = ({ name, value }, at) => (name && name === value ? name : `Column ${at + 1}${name && `: ${name}`}`);

function firstRows({ columns, rows }, chosen) {
  const roles = columns.map(({ value }) => Object.keys(chosen).find((role) => chosen[role].includes(value)));
  const heading = (column, at) =>
    html("th", { scope: "col", class: roles[at] && "used" },
      roles[at] && html("span", { class: "kind" }, CONTROLS[roles[at]]), " ", html("bdi", {}, columnName(column, at)));
  const cell = (text, at) => html("td", { class: roles[at] && "used" }, html("div", { dir: "auto", class: text.length > 16 && "long" }, text));
  return html("div", { class: "scroll", role: "group", "aria-label": "First rows", tabindex: 0 },
    html("table", { "aria-label": "First rows" },
      html("thead", {}, html("tr", {}, columns.map(heading))),
      html("tbody", {}, rows.map((row) => html("tr", {}, row.map(cell))))));
}

export function needFile(file, what = "a sheet") {
  if (!file) throw new Error(`Choose ${what}, paste one, or try an example.`);
}

/** Every result names the columns that it used. */
export const columnsNote = (columns) =>
  Object.entries(columns).filter(([role]) => role in CONTROLS)
    .map(([role, name]) => `${CONTROLS[role]}: “${name.replace(/^column(?=\d+$)/, "Column ")}”`).join(" · ") + ".";
