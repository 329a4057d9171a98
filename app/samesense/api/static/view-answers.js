// Answers: a sheet of answers against model answers, key points or sources.

import { upload } from "./api.js";
import { announceChange, button, byId, html, onSubmit, replace } from "./dom.js";
import { ANSWERS, offerExamples } from "./examples.js";
import { minProbabilityField, minProbabilityNote, ProfileMenu, profileNote } from "./menus.js";
import { Panel } from "./panel.js";
import { checkedView } from "./rows.js";
import { needFile, Sheet } from "./sheet.js";
import { counted } from "./words.js";

const FOR_ALL_ROWS = ["question", "reference", "points", "sources"];

/** A panel that asks before a new run, or leaving the page, takes a person's corrections away. */
class ReviewPanel extends Panel {
  unsaved = 0;

  constructor(form) {
    super(form);
    addEventListener("beforeunload", (event) => this.unsaved && event.preventDefault());
  }

  mayReplace() {
    if (this.unsaved && !confirm(`You have marked ${counted(this.unsaved, "answer")} yourself, and not downloaded the sheet since. Go on and lose that?`)) return false;
    this.unsaved = 0;
    return true;
  }

  run(...work) {
    return this.mayReplace() && super.run(...work);
  }
}

export function answers(form, part) {
  const [panel, profile] = [new ReviewPanel(form), new ProfileMenu()];
  const minimum = minProbabilityField("An answer passes only if it is at least this likely to be right. If empty, the best guess decides.");
  const typed = () => Object.fromEntries(FOR_ALL_ROWS.map((name) => [name, byId(name).value]));
  const shared = () => ({ ...typed(), sources: byId("sources").value.split(/\n\s*\n/) });
  const quizNote = html("p", { class: "quiet quiz-note" });
  const sheet = new Sheet({
    label: "Sheet of answers",
    pasteLabel: "Rows copied from a spreadsheet, or one answer on each line",
    context: () => ({ holds: "answers", ...shared() }),
    onPreview: () => {
      part("shared").open ||= Boolean(sheet.seen?.problem && !sheet.seen.chosen.reference?.length);
      showQuiz(sheet.seen?.chosen.answer ?? []);
    },
  });

  /** The menus choose the columns of one question, so a quiz has this note in their place. */
  function showQuiz(columns) {
    const markOne = async () => {
      const seen = await upload("preview", { ...sheet.fields(), holds: "answers", answer_column: columns[0] }).catch(() => null);
      sheet.state = { ...sheet.state, picked: seen?.chosen ?? { answer: [columns[0]] } };
      await sheet.settled;
      sheet.element.querySelector("select")?.focus();
    };
    replace(quizNote, columns.length > 1 &&
      [`A quiz of ${columns.length} questions, which are marked together. `, button("Mark only one question", markOne, { class: "link" })]);
  }

  const inputs = () => ({ ...sheet.fields(), ...shared(), ...profile.fields(), min_probability: minimum.share });
  const run = () =>
    panel.run("Checking the answers…", inputs, async (asked, watch) => {
      needFile(asked.file);
      const answer = await upload("check/file", asked, watch);
      return checkedView(profileNote(asked) + minProbabilityNote(asked), answer, (count) => (panel.unsaved = count));
    });

  // What an example has filled in belongs to the example's sheet, and goes with it.
  let example = null;
  function clearExample() {
    if (!example || sheet.source.file === example.sheet.source.file) return;
    for (const name of FOR_ALL_ROWS) if (byId(name).value === example[name]) byId(name).value = "";
    example = null;
    part("shared").open = Object.values(typed()).some(Boolean);
    announceChange(part("shared"));
  }

  sheet.element.append(quizNote);
  part("sheet").append(sheet.element);
  part("options").append(minimum.element, ...profile.elements);
  part("sheet").addEventListener("input", clearExample);
  part("shared").addEventListener("input", () => sheet.refresh());
  onSubmit(form, run);
  offerExamples(part("examples"), ANSWERS, {
    read: () => ({ sheet: sheet.state, ...typed(), example }),
    write: (state) => {
      example = "example" in state ? state.example : state;
      for (const name of FOR_ALL_ROWS) byId(name).value = state[name] ?? "";
      part("shared").open = FOR_ALL_ROWS.some((name) => state[name]);
      sheet.state = state.sheet;
    },
    isEmpty: () => !sheet.source.file && !Object.values(typed()).some(Boolean),
    mayReplace: () => panel.mayReplace(),
    run,
  });
}
