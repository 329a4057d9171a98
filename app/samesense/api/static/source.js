// Where a file comes from: chosen, dropped, or pasted as text.

import { fileSize } from "./api.js";
import { announceChange, button, details, field, html, newId, replace } from "./dom.js";

const sources = [];

export class Source {
  file = null;

  /** `pastedName` is the name that pasted text gets as a file. */
  constructor({ label, formats, pasteLabel, pastedName, onChange = () => {} }) {
    this.onChange = onChange;
    this.input = html("input", { type: "file", id: newId(), class: "unseen", change: () => this.take(this.input.files) });
    this.chosen = html("p", { class: "chosen-file", role: "status" });
    const paste = () => {
      const text = this.text.value;
      this.#set(text.trim() ? new File([text], pastedName) : null);
    };
    this.text = html("textarea", { rows: 5, dir: "auto", input: paste });
    this.fold = details("Or paste it", field(pasteLabel, this.text));
    this.element = html("div", { class: "source" },
      html("div", { class: "drop" },
        this.input,
        html("label", { for: this.input.id }, html("b", {}, label), " ",
          html("span", {}, html("u", {}, "Choose a file"), " or drop it here"), " ", html("small", {}, formats)),
        this.chosen),
      this.fold);
    sources.push(this);
  }

  take([file, ...others]) {
    if (others.length) replace(this.chosen, html("span", { class: "fault" }, "Drop one file at a time."));
    else if (file) this.state = { file, text: "" };
    this.input.value = ""; // so that the same file can be chosen again after an edit
  }

  get state() {
    return { file: this.file, text: this.text.value };
  }

  set state({ file = null, text = "" }) {
    this.text.value = text;
    this.fold.open = Boolean(text);
    this.#set(file);
    announceChange(this.element);
  }

  #set(file) {
    this.file = file;
    const remove = () => {
      this.state = {};
      this.input.focus();
    };
    replace(this.chosen, file && !this.text.value && [
      html("bdi", {}, file.name), ` (${fileSize(file.size)}) `,
      button("Remove", remove, { class: "link", "aria-label": `Remove ${file.name}` }),
    ]);
    this.element.classList.toggle("filled", Boolean(file));
    this.onChange();
  }
}

/** Anywhere on the page, since a file that misses its box would replace the page and its texts. */
export function connectFileDrop() {
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type === "drop") place([...event.dataTransfer.files], event.target);
    });
  }
}

function place(files, target) {
  const seen = sources.filter(({ element }) => element.checkVisibility());
  if (seen.length === 0) { // Compare takes no files
    const view = /\.(docx?|pdf|md|html?|txt)$/i.test(files[0]?.name) ? "documents" : "evaluate";
    addEventListener("hashchange", () => place(files, target), { once: true });
    location.hash = view;
  } else if (files.length === seen.length) {
    seen.forEach((source, at) => source.take([files[at]]));
  } else {
    const aimed = seen.find(({ element }) => element.contains(target));
    (aimed ?? seen.find(({ file }) => !file) ?? seen[0]).take(files);
  }
}
