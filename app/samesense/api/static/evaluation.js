// Views of the answer of /evaluate/file.

import { markedText } from "./alignment.js";
import { differenceList, methodButton, verdictBadge } from "./comparison.js";
import { figure, html, table, warnings } from "./dom.js";
import { VERDICTS } from "./labels.js";
import { plotView } from "./plot.js";

const precise = (value) => figure(value, 3);

export function evaluationView(fileName, answer) {
  const hasPlot = answer.plot.points.length > 0;
  return html("section", { class: "card", "aria-label": "Evaluation" },
    html("h2", {}, `${fileName}: ${evaluationSummary(answer)}`),
    warnings(answer.warnings),
    advice(answer.binary),
    html("div", { class: "columns" },
      html("div", {},
        table("Figures", ["Measure", "Value (95% interval)"], Object.entries(measures(answer))),
        answer.binary && retrievalTable(answer.binary)),
      hasPlot && html("div", {}, plotView(answer), html("p", { class: "quiet" }, "Rings mark the worst pairs."))),
    Object.keys(answer.datasets).length > 1 && [html("h2", {}, "Data sets"), datasetTable(answer.datasets)],
    answer.confusion && [html("h2", {}, "Gold verdicts against those given"), confusionTable(answer.confusion)],
    html("h2", {}, "Worst pairs"),
    html("ol", { class: "worst" }, answer.worst.map(worstPair)),
    html("p", { class: "quiet signature" }, answer.signature));
}

export const evaluationSummary = ({ count, skipped, method }) =>
  `${count.toLocaleString("en")} ${count === 1 ? "pair" : "pairs"} with ${method}` +
  (skipped ? `, ${skipped.toLocaleString("en")} skipped` : "");

/** `outcomes` are {method, answer} or {method, problem}, and at least one has an answer. */
export function evaluationsView(fileName, outcomes) {
  const answered = outcomes.filter(({ answer }) => answer);
  const headings = Object.keys(headline(answered[0].answer));
  const chosen = html("div", {}, evaluationView(fileName, answered[0].answer));
  const row = ({ method, answer, problem }) => {
    if (!answer) return [method.name, html("span", { class: "quiet" }, problem), ...headings.slice(1).fill("–")];
    const show = () => chosen.replaceChildren(evaluationView(fileName, answer));
    return [methodButton(method, show), ...Object.values(headline(answer))];
  };
  return html("div", {},
    html("section", { class: "card", "aria-label": "All methods" },
      html("h2", {}, `${fileName}: all methods`),
      table("Methods evaluated", ["Method", ...headings], outcomes.map(row)),
      html("p", { class: "quiet" }, "Brackets give 95% intervals. Choose a method's name to see its details below. ",
        "To test whether a gap is significant, give ", html("code", {}, "samesense evaluate"), " both methods.")),
    chosen);
}

function withInterval(value, interval) {
  const range = interval && html("span", { class: "quiet" }, ` (${interval.map(precise).join(" to ")})`);
  return [precise(value), range];
}

function measures({ binary, verdicts, intervals, ...answer }) {
  const rows = {};
  if (binary) rows["Average precision"] = withInterval(binary.average_precision, intervals.average_precision);
  rows.Pearson = withInterval(answer.pearson, intervals.pearson);
  rows.Spearman = withInterval(answer.spearman, intervals.spearman);
  if (answer.mean_absolute_error !== null) rows["Mean absolute error"] = precise(answer.mean_absolute_error);
  if (verdicts) {
    rows["Verdicts right"] = precise(verdicts.accuracy);
    rows["Others called equivalent"] = precise(verdicts.false_equivalent);
  }
  return rows;
}

function headline(answer) {
  const { Pearson, Spearman, "Average precision": ranking } = measures(answer);
  if (!answer.binary) return { Pearson, Spearman };
  const { threshold, f1, verdict } = answer.binary;
  return {
    "Average precision": ranking,
    "Threshold": threshold ?? "–",
    "F1 there": precise(f1),
    "F1 of the verdict": precise(verdict?.f1),
  };
}

/** A threshold is shown with every digit: a rounded one would pass other pairs. */
function advice(binary) {
  if (!binary || binary.threshold === null) return null;
  const wanted = binary.for_precision;
  const isReached = wanted && wanted.threshold !== null;
  return html("p", { class: "advice" },
    "Suggested threshold: ", html("b", {}, binary.threshold), ". A score at or above it passes.",
    isReached && [` For a precision of ${wanted.requested}, use `, html("b", {}, wanted.threshold), "."]);
}

function retrievalTable(binary) {
  const row = (rule, { precision, recall, f1 }) => [rule, ...[precision, recall, f1].map(precise)];
  const rows = [binary, binary.for_precision]
    .filter((rule) => rule && rule.threshold !== null)
    .map((rule) => row(`Score ≥ ${rule.threshold}`, rule));
  if (binary.verdict) rows.push(row("Verdict is equivalent", binary.verdict));
  return rows.length > 0 && [
    table("Rules", ["Pass when", "Precision", "Recall", "F1"], rows),
    binary.cross_validated && html("p", { class: "quiet" }, "A threshold's figures are cross-validated."),
  ];
}

const datasetTable = (datasets) =>
  table("Data sets", ["Name", "Pairs", "Pearson", "Spearman"], Object.entries(datasets).map(
    ([name, { count, pearson, spearman }]) => [name, count, precise(pearson), precise(spearman)]));

function confusionTable(confusion) {
  const verdicts = Object.keys(VERDICTS);
  const nameOf = (verdict) => VERDICTS[verdict].name;
  const row = (gold) => [nameOf(gold), ...verdicts.map((given) =>
    html(given === gold ? "b" : "span", {}, confusion[gold][given] ?? 0))];
  return table("Confusion", ["Gold ↓ Given →", ...verdicts.map(nameOf)],
    verdicts.filter((gold) => gold in confusion).map(row));
}

function worstPair(pair) {
  const gold = { true: "yes", false: "no" }[pair.gold] ?? VERDICTS[pair.gold]?.name ?? pair.gold;
  return html("li", {},
    html("p", { class: "quiet" }, `${pair.place} · gold: ${gold} · given: ${figure(pair.score)} `,
      pair.verdict && verdictBadge(pair.verdict)),
    ["a", "b"].map((side) => markedText(pair[side], side, [], pair.differences)),
    pair.differences.length ? differenceList(pair) : html("p", { class: "quiet" }, pair.explanation));
}
