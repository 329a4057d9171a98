// Duplicates: the groups within one list, or the rows that another list already has.

import { upload } from "./api.js";
import { button, details, html, onSubmit, replace } from "./dom.js";
import { groupsView } from "./duplicate-groups.js";
import { LISTS, offerExamples } from "./examples.js";
import { minProbabilityField, minProbabilityNote, ProfileMenu, profileNote } from "./menus.js";
import { Panel } from "./panel.js";
import { columnsNote, needFile, Sheet } from "./sheet.js";
import { counted } from "./words.js";

export function duplicates(form, part) {
  const [panel, profile] = [new Panel(form), new ProfileMenu()];
  const minimum = minProbabilityField("A row is a duplicate if that is at least this likely. If empty, only when SameSense is sure.");
  const sheet = new Sheet({
    label: "List of texts", pasteLabel: "One text on each line", pastedName: "pasted.txt",
    context: () => ({ holds: "texts" }),
    onPreview: () => other.refresh(),
  });
  const other = new Sheet({
    label: "Other list", pasteLabel: "The other list's texts", pastedName: "pasted.txt",
    context: () => ({ holds: "texts", first_list_column: sheet.fields().column }),
  });
  const against = () => {
    const { file, ...reading } = other.fields();
    const prefixed = Object.entries(reading).map(([name, value]) => [`against_${name}`, value]);
    return file && { against: file, ...Object.fromEntries(prefixed) };
  };
  const inputs = () => ({ ...sheet.fields(), ...against(), ...profile.fields(), min_probability: minimum.share });
  const reviews = new Reviews(panel);
  const run = () =>
    panel.run("Finding duplicates…", inputs, async (asked, watch) => {
      let result;
      try {
        needFile(asked.file, "a list");
        const answer = await upload("duplicates/file", asked, watch);
        result = groupsView(answer, asked.against, [columnsNote(answer.columns), profileNote(asked), minProbabilityNote(asked)]);
        return result;
      } finally { // an error takes the last result's place too
        if (!watch.signal.aborted) reviews.start(result, asked.file?.name);
      }
    });

  part("sheet").append(sheet.element);
  part("against").append(other.element);
  part("against").after(otherListNote(form, part("against"), other));
  part("options").append(minimum.element, ...profile.elements);
  onSubmit(form, run);
  offerExamples(part("examples"), LISTS, {
    read: () => ({ sheet: sheet.state, other: other.state }),
    write: (state) => ([sheet.state, other.state] = [state.sheet, state.other ?? {}]),
    isEmpty: () => !sheet.source.file && !other.source.file,
    run,
  });
}

/** The other list still applies when its fold is shut, so this line then stands in for it. */
function otherListNote(form, fold, other) {
  const note = html("p", { class: "advice", hidden: "" });
  const remove = button("Remove the other list", () => {
    other.state = {};
    fold.querySelector("summary").focus();
  }, { class: "link" });
  const show = () => {
    const { file, text } = other.source.state;
    note.hidden = fold.open || !file;
    replace(note, file && ["The rows are looked up in ", text ? "the list that you pasted" : html("bdi", {}, file.name),
      ", and not compared with each other. ", remove]);
  };
  form.addEventListener("input", show);
  fold.addEventListener("toggle", show);
  return note;
}

/** Keeps each result that has corrections, in a fold above the next result, until it is discarded. */
class Reviews {
  #current = null;
  #earlier = new Set();
  #folds = html("div", {});

  constructor(panel) {
    this.form = panel.form;
    panel.element.prepend(this.#folds);
    addEventListener("beforeunload", (event) => {
      if ([this.#current, ...this.#earlier].some((each) => each?.corrected() && !each.isSaved())) event.preventDefault();
    });
  }

  start(result, name) {
    if (this.#current?.corrected()) this.#setAside(this.#current);
    this.#current = result && { ...result, name };
  }

  #setAside(review) {
    const discard = () => {
      this.#earlier.delete(review);
      fold.remove();
      this.form.querySelector("button.primary").focus();
    };
    review.view.ariaLabel = "Earlier review";
    const fold = details(["Your earlier review of ", html("bdi", {}, review.name), ` is kept here, with ${counted(review.corrected(), "corrected row")}`],
      [html("p", {}, "Its corrections do not apply to a new result. ", button("Discard this review", discard, { class: "link" })), review.view]);
    fold.className = "warning earlier-review";
    this.#earlier.add(review);
    this.#folds.append(fold);
  }
}
