// The place under a form where its progress, error and result appear.

import { askForKey } from "./api.js";
import { button, html, replace } from "./dom.js";

const STAGES = { reading: "Reading", comparing: "Comparing", fitting: "Fitting", writing: "Preparing the download" };

export class Panel {
  #running = null;
  #last = null; // the arguments of the last run
  #shownFor = null; // {inputs, values}: what the result belongs to
  #opener = null;
  #isBeforePreview = false;

  #status = html("p", { class: "status", role: "status" });
  #count = html("p", { class: "quiet count" });
  #bar = html("progress", { "aria-label": "Progress" });
  #cancel = button("Cancel", () => this.cancel());
  #progress = html("div", { class: "progress", hidden: "" }, html("div", {}, this.#bar, this.#count), this.#cancel);
  #error = html("p", { class: "error", role: "alert" });
  #stale = html("div", { role: "status" });
  #output = html("div", { class: "output", "aria-busy": "false", tabindex: -1 });

  constructor(form) {
    this.form = form;
    this.element = html("div", { class: "panel" }, this.#status, this.#progress, this.#error, this.#stale, this.#output);
    form.after(this.element);
    form.addEventListener("input", () => this.#markStale());
    form.addEventListener("previewed", () => { // a sheet's first rows push the panel down
      if (this.#isBeforePreview) this.#reveal();
      this.#isBeforePreview = false;
    });
  }

  /**
   * `inputs()` reads the form, and `work(values, watch)` gives {view, summary}.
   * A new run cancels the last, so no earlier answer can arrive after a later one.
   */
  async run(doing, inputs, work) {
    if (!showFirstFault(this.form)) return;
    this.#running?.abort();
    const { signal } = (this.#running = new AbortController());
    this.#last = [doing, inputs, work];
    this.#opener = document.activeElement;
    this.#isBeforePreview = this.form.querySelector("[aria-busy=true]") !== null;
    this.#show({ busy: true, status: doing });
    this.#reveal();
    const values = inputs();
    const watch = {
      signal,
      onProgress: (state) => signal.aborted || this.#advance(state),
      say: (text) => signal.aborted || (this.#status.textContent = text),
    };
    try {
      const { view, summary } = await work(values, watch);
      if (!signal.aborted) this.#finish(view, { inputs, values }, { status: summary });
    } catch (error) {
      if (signal.aborted) return;
      if (error.cause !== "unauthorized") return this.#finish(null, null, { error: error.message });
      this.#show({});
      askForKey(this, () => this.run(...this.#last));
    }
  }

  cancel() {
    this.#running.abort();
    this.#show({ status: "Cancelled.", isSeen: true });
    this.#opener.focus({ preventScroll: true });
  }

  #finish(view, shownFor, state) {
    const hadFocus = this.element.contains(document.activeElement) || this.element.contains(this.#opener);
    this.#shownFor = shownFor;
    replace(this.#output, view);
    this.#show(state);
    if (hadFocus) this.#output.focus({ preventScroll: true });
    this.#reveal();
  }

  #show({ busy = false, status = "", error = "", isSeen = busy }) {
    this.#output.ariaBusy = String(busy);
    this.#progress.hidden = !busy;
    this.#status.textContent = status;
    this.#status.classList.toggle("unseen", !isSeen);
    this.#error.textContent = error;
    this.#advance({});
    this.#markStale();
  }

  #advance({ stage, done, total }) {
    if (total) Object.assign(this.#bar, { max: total, value: done });
    else this.#bar.removeAttribute("value");
    const count = total ? `: ${done.toLocaleString("en")} of ${total.toLocaleString("en")}` : "";
    this.#count.textContent = stage ? STAGES[stage] + count : "";
  }

  #markStale() {
    const shown = this.#progress.hidden && this.#shownFor;
    const isStale = Boolean(shown) && !isSame(shown.values, shown.inputs());
    if (isStale === this.element.classList.contains("stale")) return;
    this.element.classList.toggle("stale", isStale);
    const update = () => this.run(...this.#last);
    replace(this.#stale, isStale && html("p", { class: "warning" },
      "This result is out of date: it belongs to what you had before. ", button("Update it", update, { class: "link" })));
  }

  /** On a phone the panel starts below the screen, and nothing would seem to have happened. */
  #reveal() {
    const { top } = this.element.getBoundingClientRect();
    if (top > innerHeight * 0.75 || top < 0) this.element.scrollIntoView();
  }
}

function isSame(one, other) {
  if (!one || !other || typeof one !== "object" || one instanceof File) return one === other;
  return Object.keys({ ...one, ...other }).every((name) => isSame(one[name], other[name]));
}

/** The browser's own check says nothing of a field in a closed fold. Returns whether all is well. */
function showFirstFault(form) {
  const control = [...form.querySelectorAll("input:invalid")].find((each) => !each.closest("[hidden]"));
  if (!control) return true;
  const fault = control.parentElement.querySelector(".fault");
  control.closest("details")?.setAttribute("open", "");
  fault.textContent = control.dataset.fault;
  control.ariaInvalid = "true";
  control.addEventListener("input", () => ([fault.textContent, control.ariaInvalid] = ["", null]), { once: true });
  control.focus({ preventScroll: true });
  control.parentElement.scrollIntoView({ block: "nearest" });
  return false;
}
