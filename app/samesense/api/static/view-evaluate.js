// Evaluate and fit: a sheet of pairs is scored and, if it has labels, graded or learned from.

import { upload } from "./api.js";
import { checkbox, field, html, onSubmit, select } from "./dom.js";
import { evaluationsView, evaluationSummary, evaluationView, fitSummary, fitView } from "./evaluation.js";
import { offerExamples, SHEETS } from "./examples.js";
import { CONTROLS, TASKS } from "./labels.js";
import { choiceName, MethodMenu, PercentField, ProfileMenu, profileNote, withEachMethod } from "./menus.js";
import { Panel } from "./panel.js";
import { keepProfile } from "./profiles.js";
import { checkedView, scoredView } from "./rows.js";
import { needFile, Sheet } from "./sheet.js";
import { Source } from "./source.js";

export function evaluate(form, part, info) {
  const [panel, methods, profile] = [new Panel(form), new MethodMenu(info), new ProfileMenu()];
  const task = select(Object.entries(TASKS), "meaning", { input: () => changeTask() });
  const skip = html("input", { type: "checkbox" });
  const skipField = checkbox(CONTROLS.skip_bad_rows, skip);
  const methodFields = html("div", { class: "contents" }, methods.elements);
  const precision = new PercentField("Precision wanted, in %", "Finds the score above which this share of passes is right.", 1, 100);
  const maxError = new PercentField("Largest share of wrong passes, in %", "The profile promises it. If your labels cannot back that, no profile is made.", 0.01, 99);
  const glossary = new Source({
    label: "Glossary, if you have one",
    formats: "Two terms on each row, then yes if they mean the same, or no",
    pasteLabel: "Rows of the glossary",
    pastedName: "glossary.csv",
  });
  const ofAnswers = () => task.value === "answer";
  const sheet = new Sheet({
    label: "Sheet of pairs",
    pasteLabel: "Rows copied from a spreadsheet",
    context: () => ({ holds: ofAnswers() ? "answers" : "pairs", labelled: true, only: "references" }),
    onPreview: showWhatApplies,
  });

  function showWhatApplies() {
    part("run").textContent = sheet.hasLabels ? "Score and evaluate" : "Score the sheet";
    for (const element of [part("fit"), part("fitting"), skipField, precision.element]) element.hidden = !sheet.hasLabels;
    part("all").hidden = !sheet.hasLabels || ofAnswers();
    methodFields.hidden = ofAnswers();
  }

  let hadAnswers = false;
  function changeTask() {
    if (hadAnswers !== ofAnswers()) sheet.guessAgain();
    hadAnswers = ofAnswers();
    showWhatApplies();
  }

  const rows = () => ({ ...sheet.fields(), task: task.value, skip_bad_rows: skip.checked });
  const grading = () => ({ ...rows(), ...profile.fields(), precision: precision.share });
  const grade = (asked, watch) => upload("evaluate/file", { ...asked, report: true, mistakes: true }, watch);
  const note = (asked) => (asked.method ? ` Method: ${choiceName(asked)}.` : "") + profileNote(asked);

  const runOne = () =>
    panel.run("Scoring the sheet…", () => ({ ...grading(), ...(!ofAnswers() && methods.fields()) }), async (asked, watch) => {
      needFile(asked.file);
      await sheet.settled; // it tells whether there are labels
      if (sheet.hasLabels) {
        const answer = await grade(asked, watch).catch((error) => {
          if (error.cause === "validation") error.message += ` To only score the sheet, choose None under “${CONTROLS.gold}”.`;
          throw error;
        });
        return { view: evaluationView(note(asked), answer), summary: evaluationSummary(answer) };
      }
      const fields = { ...asked, precision: null, skip_bad_rows: null };
      if (asked.task === "answer") {
        return checkedView(note(asked), await upload("check/file", { ...fields, task: null, only: "references" }, watch));
      }
      return scoredView(note(asked), await upload("similarity/file", fields, watch), asked.task);
    });
  const runAll = () =>
    panel.run("Evaluating…", () => ({ asked: grading(), choices: methods.all() }), async ({ asked, choices }, watch) => {
      needFile(asked.file);
      const outcomes = await withEachMethod(choices, (fields) => grade({ ...asked, ...fields }, watch), watch);
      return { view: evaluationsView((fields) => note({ ...asked, ...fields }), outcomes), summary: "Evaluated with all methods." };
    });
  const runFit = () =>
    panel.run("Fitting a profile…", () => ({ ...rows(), max_error: maxError.share, glossary: glossary.file }), async (asked, watch) => {
      needFile(asked.file);
      const answer = await upload("fit", asked, watch);
      const [file] = answer.files;
      file.name = keepProfile(file, asked.task);
      return { view: fitView(answer, asked.task), summary: fitSummary(answer) };
    });

  part("sheet").append(sheet.element);
  part("task").append(field(CONTROLS.task, task), skipField);
  part("options").append(methodFields, ...profile.elements, precision.element);
  part("fitting").append(html("div", { class: "columns" }, maxError.element, glossary.element));
  showWhatApplies();
  onSubmit(form, runOne);
  part("all").addEventListener("click", runAll);
  part("fit").addEventListener("click", runFit);
  offerExamples(part("examples"), SHEETS, {
    read: () => ({ ...sheet.state, task: task.value }),
    write: (state) => {
      task.value = state.task ?? "meaning";
      changeTask();
      sheet.state = state;
    },
    isEmpty: () => !sheet.source.file,
    run: runOne,
  });
}
