// A scored or checked sheet: the counts, the download, and its rows by outcome.

import { answerView, claimList } from "./claims.js";
import { button, downloads, html, longList, quiet, replace, resultCard, warnings } from "./dom.js";
import { OUTCOMES } from "./labels.js";
import { badge, markedText, notSureBadge, pairView } from "./marks.js";
import { columnsNote } from "./sheet.js";
import { chance, counted, figure } from "./words.js";

function rowsView(summary, note, answer, task) {
  const { count, outcomes, rows } = answer;
  const list = html("div", {});
  const filter = (name, total, belongs) => {
    const element = button(`${name} (${total.toLocaleString("en")})`, () => {
      for (const other of filters) other.ariaPressed = String(other === element);
      const shown = rows.filter(belongs);
      replace(list, longList(shown, (row) => rowView(row, task)),
        shown.length < total && quiet(`The page shows ${shown.length} of these. The download has them all.`));
    });
    return element;
  };
  const filters = [filter("All", count, () => true), ...Object.entries(OUTCOMES).filter(([outcome]) => outcome in outcomes)
    .map(([outcome, { name }]) => filter(name, outcomes[outcome], (row) => row.outcome === outcome))];
  if (answer.not_sure_count) filters.push(filter("Not sure", answer.not_sure_count, (row) => row.result?.sure === false));
  filters[0].click();
  return resultCard(
    html("h2", { class: "lead" }, summary),
    quiet(columnsNote(answer.columns), note),
    warnings(answer.warnings),
    outcomes.error > 0 && warnings([`${counted(outcomes.error, "row")} could not be read. The download keeps every row.`]),
    downloads(answer.files, ["Download the sheet"]),
    filters.length > 2 && html("div", { class: "filters", role: "group", "aria-label": "Show" }, filters),
    list);
}

const notSureNote = ({ not_sure_count: count }) =>
  count ? ` ${counted(count, "result")} ${count === 1 ? "is" : "are"} not sure.` : "";

export function scoredView(note, answer, task) {
  const summary = `${counted(answer.count - (answer.outcomes.error ?? 0), "pair")} scored.${notSureNote(answer)}`;
  return { view: rowsView(summary, note, answer, task), summary };
}

export function checkedView(note, answer) {
  const summary = `${(answer.outcomes.passed ?? 0).toLocaleString("en")} of ${counted(answer.count, "answer")} passed.${notSureNote(answer)}`;
  return { view: rowsView(summary, note, answer), summary };
}

function rowView({ line, name, outcome, texts, result, error }, task) {
  const head = (...notes) =>
    html("p", { class: "entry-head" }, outcome !== "scored" && badge(outcome), " ", result?.sure === false && [notSureBadge(result), " "],
      html("span", { class: "quiet" }, [`Line ${line}`, name, ...notes].filter(Boolean).join(" · ")));
  if (error) return [head(), html("p", {}, error)];
  const notes = result.warnings.map((message) => quiet(message));
  if ("a" in texts) {
    const duplicates = task === "duplicate" && result.same !== null && (result.same ? "duplicates" : "not duplicates");
    return [head(`score ${figure(result.score)} of 5`, duplicates), pairView(texts, result.differences), notes];
  }
  const point = ({ text, covered, sure }) =>
    html("li", { class: covered ? "is-passed" : "is-failed" }, html("b", {}, covered ? "✓ Covered: " : "✗ Missing: "), text,
      !sure && html("span", { class: "quiet" }, " (not sure)"));
  return [
    head(`chance that it is right: ${chance(result.probability)}`),
    texts.question && html("div", { class: "named" }, markedText(texts.question, "a", [], [], "Question")),
    answerView(texts, result),
    (!result.passed || !result.sure) && html("p", { class: "reason" }, result.reason),
    result.points.length > 0 && html("ul", { class: "points" }, result.points.map(point)),
    claimList(result.claims),
    notes,
  ];
}
