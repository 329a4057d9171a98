// A scored or checked sheet: the counts, the download, and its rows by outcome.

import { button, downloads, html, longList, quiet, replace, resultCard, warnings } from "./dom.js";
import { OUTCOMES } from "./labels.js";
import { Marking } from "./marking.js";
import { badge, notSureBadge, pairView } from "./marks.js";
import { classView, pupilView } from "./pupils.js";
import { reviewDownloads } from "./review.js";
import { columnsNote } from "./sheet.js";
import { counted, figure } from "./words.js";

/**
 * A filter is {name, belongs(item), total()}, and one that counts nothing is hidden.
 * `update()` counts again, and leaves the list as it is.
 */
function filteredList(items, filters, view) {
  const list = html("div", {});
  const show = (filter, at) => {
    buttons.forEach((each, other) => (each.ariaPressed = String(other === at)));
    const shown = items.filter(filter.belongs);
    replace(list, longList(shown, view),
      shown.length < filter.total() && quiet(`The page shows ${shown.length.toLocaleString("en")} of these. The download has them all.`));
    update();
  };
  const buttons = filters.map((filter, at) => button("", () => show(filter, at)));
  const group = html("div", { class: "filters", role: "group", "aria-label": "Show" }, buttons);
  const update = () => {
    const totals = filters.map(({ total }) => total());
    buttons.forEach((each, at) => {
      each.textContent = `${filters[at].name} (${totals[at].toLocaleString("en")})`;
      each.hidden = totals[at] === 0 && each.ariaPressed !== "true";
    });
  };
  show(filters[0], 0);
  return { elements: [group, list], update };
}

const notes = (note, { columns, warnings: messages, outcomes }, noun) => [
  quiet(columnsNote(columns), note),
  warnings(messages),
  outcomes.error > 0 && warnings([`${counted(outcomes.error, noun)} could not be read. The download keeps every row.`]),
];

const notSureNote = (count) => (count ? ` ${counted(count, "result")} ${count === 1 ? "is" : "are"} not sure.` : "");

export function scoredView(note, answer, task) {
  const { count, outcomes, not_sure_count: notSure } = answer;
  const summary = `${counted(count - (outcomes.error ?? 0), "pair")} scored.${notSureNote(notSure)}`;
  const filters = [
    { name: "All", belongs: () => true, total: () => count },
    ...Object.entries(OUTCOMES).map(([outcome, { name }]) =>
      ({ name, belongs: (row) => row.outcome === outcome, total: () => outcomes[outcome] ?? 0 })),
    { name: "Not sure", belongs: (row) => row.result?.sure === false, total: () => notSure },
  ];
  const view = resultCard(html("h2", { class: "lead" }, summary), notes(note, answer, "row"), downloads(answer.files, ["Download the sheet"]),
    filteredList(answer.rows, filters, (row) => pairRow(row, task)).elements);
  return { view, summary };
}

function pairRow({ line, name, outcome, texts, result, error }, task) {
  const head = (...more) =>
    html("p", { class: "entry-head" }, outcome !== "scored" && badge(outcome), " ", result?.sure === false && [notSureBadge(result), " "],
      html("span", { class: "quiet" }, [`Line ${line}`, name, ...more].filter(Boolean).join(" · ")));
  if (error) return [head(), html("p", {}, error)];
  const duplicates = task === "duplicate" && result.same !== null && (result.same ? "duplicates" : "not duplicates");
  return [head(`score ${figure(result.score)} of 5`, duplicates), pairView(texts, result.differences), result.warnings.map((message) => quiet(message))];
}

/** With `onUnsaved(count)` the marks can be corrected. It hears how many corrections no download has. */
export function checkedView(note, answer, onUnsaved) {
  const marking = new Marking(answer);
  const summary = () =>
    `${marking.total("passed").toLocaleString("en")} of ${counted(answer.count, "answer")} passed.${notSureNote(marking.notSureCount)}`;
  const heading = html("h2", { class: "lead", "aria-live": "polite" }, summary());
  const marks = html("div", {}, classView(marking));
  const files = reviewDownloads(answer.files[0], {
    changes: () => marking.changes(),
    labels: () => marking.labels(),
    onSaved: () => onUnsaved?.(0),
  });
  const correct = (change) => {
    if (view.closest("[aria-busy=true]")) return; // a new result is about to replace this one
    change();
    heading.textContent = summary();
    replace(marks, classView(marking));
    files.update();
    list.update();
    onUnsaved(marking.corrected.length);
  };
  const list = filteredList(marking.pupils, answerFilters(marking), (pupil) => pupilView(pupil, onUnsaved && correct));
  const view = resultCard(heading, notes(note, answer, "answer"), marks, files.element, list.elements);
  view.classList.add("checked");
  return { view, summary: summary() };
}

/** In a quiz, a filter counts the pupils who have such an answer. */
function answerFilters(marking) {
  const filter = (name, test, answerCount) => {
    const belongs = ({ answers }) => answers.some(test);
    return { name, belongs, total: marking.isQuiz ? () => marking.pupils.filter(belongs).length : answerCount };
  };
  const states = marking.isQuiz ? ["error"] : ["failed", "passed", "error"];
  return [
    { name: "All", belongs: () => true, total: () => marking.rowCount },
    filter("Not sure", ({ isNotSure }) => isNotSure, () => marking.notSureCount),
    ...states.map((state) => filter(OUTCOMES[state].name, (answer) => answer.state === state, () => marking.total(state))),
    filter("Marked by you", ({ correction }) => correction, () => marking.corrected.length),
  ];
}
