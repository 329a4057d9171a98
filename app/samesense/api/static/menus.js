// The options that several views share: the method, the profile, and a share in percent.

import { announceChange, field, html, newId, replace, select } from "./dom.js";
import { METHOD_SUMMARIES, METHODS, WORD_MEASURES } from "./labels.js";
import { onProfilesChange, profileName, profiles } from "./profiles.js";

const FROM_FILE = "from-file";

export const methodName = (name) => METHODS[name] ?? name;

/** Of a request's fields, so that a result names every choice behind it. */
export const choiceName = ({ method, word_similarity }) =>
  methodName(method) + (word_similarity ? ` (words compared by: ${WORD_MEASURES[word_similarity]})` : "");

export class MethodMenu {
  constructor({ methods, default_method, word_similarities }) {
    this.methods = methods;
    this.menu = html("select", { input: () => this.#update() },
      methods.map(({ name }) => html("option", { value: name }, `${methodName(name)} (${name})`)));
    this.measure = select(word_similarities.map((name) => [name, WORD_MEASURES[name] ?? name]));
    this.elements = [field("Method", this.menu, " "), field("Compare words by", this.measure)];
    this.select(default_method);
  }

  select(name) {
    this.menu.value = name;
    this.menu.closest("details")?.setAttribute("open", "");
    announceChange(this.menu);
  }

  #update() {
    this.selected = this.methods.find((method) => method.name === this.menu.value);
    this.menu.nextElementSibling.textContent = METHOD_SUMMARIES[this.selected.name] ?? this.selected.summary;
    this.elements[1].hidden = !this.selected.takes_word_similarity;
    if (this.elements[1].hidden) this.measure.selectedIndex = 0; // no choice holds that cannot be seen
  }

  /** The fields of a request that choose a method. */
  fields({ name, takes_word_similarity } = this.selected) {
    return { method: name, ...(takes_word_similarity && { word_similarity: this.measure.value }) };
  }

  /** The fields of every method. */
  all() {
    return this.methods.map((method) => this.fields(method));
  }
}

/** One at a time, to take one place in the queue. If the first fails, the input is at fault. */
export async function withEachMethod(choices, ask, { signal, say }) {
  const outcomes = [];
  for (const fields of choices) {
    signal.throwIfAborted();
    say(`Method ${outcomes.length + 1} of ${choices.length}: ${methodName(fields.method)}…`);
    try {
      outcomes.push({ fields, answer: await ask(fields) });
    } catch (error) {
      if (!outcomes.some(({ answer }) => answer)) throw error;
      outcomes.push({ fields, problem: error.message });
    }
  }
  return outcomes;
}

export class ProfileMenu {
  constructor() {
    this.file = html("input", { type: "file", accept: ".json" });
    this.menu = html("select", { input: () => (this.elements[1].hidden = this.menu.value !== FROM_FILE) });
    this.elements = [field("Profile", this.menu, "What SameSense has learned from your labels."), field("Profile file", this.file)];
    this.elements[1].hidden = true;
    onProfilesChange(() => this.#refill());
  }

  #refill() {
    const choices = [...profiles].map(([key, profile]) => [key, profileName(profile)]);
    const chosen = this.menu.value;
    replace(this.menu, [...select([["", "None"], ...choices, [FROM_FILE, "From a file…"]]).options]);
    this.menu.value = chosen; // options that are moved one by one would leave the last one selected
    if (this.menu.value === chosen) return;
    this.menu.value = ""; // the chosen one was forgotten
    announceChange(this.menu);
  }

  fields() {
    const profile = this.menu.value === FROM_FILE ? this.file.files[0] : profiles.get(this.menu.value);
    return profile instanceof File ? { profile_file: profile } : { profile };
  }
}

export const profileNote = ({ profile, profile_file }) =>
  profile || profile_file ? ` Profile: ${profileName(profile ?? profile_file)}.` : "";

export class PercentField {
  constructor(label, help, min, max) {
    const fault = html("p", { class: "fault", role: "alert", id: newId() });
    const hint = `Give a percentage from ${min} to ${max}, or leave it empty.`;
    this.input = html("input", { type: "number", step: "any", min, max, "data-fault": hint });
    this.element = field(label, this.input, help);
    this.input.after(fault);
    this.input.setAttribute("aria-describedby", `${fault.id} ${this.input.getAttribute("aria-describedby")}`);
  }

  get share() {
    return this.input.value && Number((this.input.value / 100).toPrecision(12));
  }
}

export const minProbabilityField = (help) => new PercentField("Minimum probability, in %", help, 0, 100);

export const minProbabilityNote = ({ min_probability: share }) =>
  share === "" ? "" : ` Minimum probability: ${Number((share * 100).toPrecision(12))}%.`;
