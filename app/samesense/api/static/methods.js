// The method menu, filled from /info, and running one request with every method.

import { byId, html } from "./dom.js";

const NOT_INSTALLED = "Not installed. Run samesense download, then restart the server.";

export class MethodMenu {
  constructor({ methods, default_method, word_similarities }) {
    this.methods = methods;
    byId("method").append(...methods.map(({ name, available }) =>
      html("option", { value: name, disabled: !available && "" }, available ? name : `${name} (not installed)`)));
    byId("word-similarity").append(...word_similarities.map((name) => html("option", {}, name)));
    byId("method").addEventListener("change", () => this.select(byId("method").value));
    this.select(default_method);
  }

  select(name) {
    this.selected = this.methods.find((method) => method.name === name);
    byId("method").value = name;
    byId("method-summary").textContent = this.selected.summary;
    byId("measure").hidden = !this.selected.takes_word_similarity;
  }

  /** The fields of a request that choose a method. */
  fields({ name, takes_word_similarity } = this.selected) {
    const measure = takes_word_similarity && { word_similarity: byId("word-similarity").value };
    return { method: name, ...measure };
  }

  /** One at a time, to take one place in the queue. If the first fails, the input is at fault. */
  async each(ask, signal) {
    const outcomes = [];
    for (const method of this.methods) {
      signal.throwIfAborted();
      try {
        const outcome = method.available ? { answer: await ask(this.fields(method)) } : { problem: NOT_INSTALLED };
        outcomes.push({ method, ...outcome });
      } catch (error) {
        if (!outcomes.some(({ answer }) => answer)) throw error;
        outcomes.push({ method, problem: error.message });
      }
    }
    return outcomes;
  }
}
