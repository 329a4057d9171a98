// Views of the answers of /evaluate/file and /fit.

import { button, details, downloads, html, longList, quiet, replace, resultCard, table, warnings } from "./dom.js";
import { VERDICTS } from "./labels.js";
import { ANSWER_SIDES, badge, notSureBadge, pairView } from "./marks.js";
import { choiceName } from "./menus.js";
import { plotView } from "./plot.js";
import { columnsNote } from "./sheet.js";
import { capital, chance, counted, figure, percent } from "./words.js";

const precise = (value) => figure(value, 3);
const countedRule = ({ binary }) => binary?.rules.find(({ name }) => name === binary.counted_rule);
const scoreRule = ({ binary }) => binary.rules.find(({ name }) => name.startsWith("score"));
const isCheck = (answer) => answer.method === "check";

const MEANINGS = [
  ["Precision", "Of the rows that pass, the share that you labelled yes."],
  ["Recall", "Of the rows that you labelled yes, the share that pass."],
  ["F1", "Precision and recall in one figure."],
  ["Balanced accuracy", "The share that is right, with yes and no weighing the same. Guessing gives 0.5."],
  ["Average precision", "How well the scores put your yes rows above your no rows. 1 is perfect."],
  ["Correlation", "How closely the scores follow your labels, by value (Pearson) or by rank (Spearman). 1 is perfect, and 0 is no link."],
  ["Sure", "A yes or a no that is meant to be acted on without a look. The others are best guesses."],
  ["In brackets", "The range in which the true figure lies, with 95% confidence."],
];

export function evaluationSummary(answer) {
  const rows = counted(answer.count, isCheck(answer) ? "answer" : "pair");
  const rule = countedRule(answer);
  if (!rule) return `${rows} evaluated.`;
  const right = answer.count - rule.wrongly_passed - rule.wrongly_failed;
  return `${rule.threshold === null ? "SameSense" : "With a threshold, SameSense"} agrees with you on ${right.toLocaleString("en")} of ${rows}.`;
}

export function evaluationView(note, answer) {
  const { binary, worst } = answer;
  const rule = countedRule(answer);
  return resultCard(
    html("h2", { class: "lead" }, evaluationSummary(answer)),
    rule && html("p", {},
      `${rule.wrongly_passed} wrongly passed, and ${rule.wrongly_failed} wrongly failed.`,
      rule.threshold !== null && ` A row passes when ${ruleName(rule)}.`),
    binary?.sure && html("p", {}, howOftenSure(binary.sure, answer.count)),
    quiet(columnsNote(answer.columns), note),
    downloads(answer.files, ["Download the scored sheet", "Download the report", "Download all the mistakes"]),
    warnings(answer.warnings),
    binary && [advice(answer), rulesTable(answer)],
    html("div", { class: "columns" },
      html("div", {},
        table("Figures", ["Measure", "Value"], Object.entries(measures(answer))),
        details("What the figures mean", html("dl", {}, MEANINGS.map(([name, text]) => [html("dt", {}, name), html("dd", {}, text)])))),
      answer.plot.points.length > 0 && html("div", {}, plotView(answer), worst.length > 0 && quiet("Rings mark the rows below."))),
    Object.keys(answer.datasets).length > 1 && [html("h3", {}, "By data set"), datasetTable(answer.datasets)],
    answer.confusion && [html("h3", {}, "Your verdicts against those given"), confusionTable(answer.confusion)],
    worst.length > 0 && [html("h3", {}, "Where it disagrees most"), longList(worst, (pair) => worstPair(pair, isCheck(answer), answer.scale))]);
}

function howOftenSure({ count, share, wrongly_passed: passed, wrongly_failed: failed }, total) {
  const [sure, right, all] = [count, count - passed - failed, total].map((number) => number.toLocaleString("en"));
  const lead = `It was sure of ${sure} of ${all} (${percent(share)})`;
  return count ? `${lead}, and right on ${right} of those: ${passed} wrongly passed, and ${failed} wrongly failed.` : `${lead}.`;
}

/** `outcomes` are {fields, answer} or {fields, problem}, and at least one has an answer. */
export function evaluationsView(noteOf, outcomes) {
  const first = outcomes.find(({ answer }) => answer);
  const headings = Object.keys(headline(first.answer));
  const chosen = html("div", { tabindex: -1 }, evaluationView(noteOf(first.fields), first.answer));
  const row = ({ fields, answer, problem }) => {
    if (!answer) return [choiceName(fields), html("span", { class: "quiet" }, problem), ...headings.slice(1).fill("–")];
    const show = () => {
      replace(chosen, evaluationView(noteOf(fields), answer));
      chosen.focus();
    };
    return [button(choiceName(fields), show, { class: "link" }), ...Object.values(headline(answer))];
  };
  const ownRules = outcomes.flatMap(({ fields, answer }) => {
    const rule = answer?.binary?.recommended && countedRule(answer);
    const isBetter = rule && rule.balanced_accuracy > scoreRule(answer)?.balanced_accuracy;
    return isBetter ? [[choiceName(fields), capital(ruleName(rule)), precise(rule.balanced_accuracy), precise(rule.f1)]] : [];
  });
  return [
    html("section", { class: "card", "aria-label": "All methods" },
      html("h2", { class: "lead" }, "All methods"),
      table("Methods evaluated", ["Method", ...headings], outcomes.map(row)),
      first.answer.binary && quiet("So that they compare fairly, every method is shown with the threshold on its score that suits your labels best."),
      ownRules.length > 0 && table("Better rules", ["Method", "Does better still when", "Balanced accuracy", "F1"], ownRules),
      quiet("Brackets give 95% intervals. Choose a method's name to see its details and downloads below.")),
    chosen,
  ];
}

function withInterval(value, interval) {
  return [precise(value), interval && html("span", { class: "quiet" }, ` (${interval.map(precise).join(" to ")})`)];
}

function measures({ binary, verdicts, intervals, ...answer }) {
  const rows = {};
  if (binary) rows["Average precision"] = withInterval(binary.average_precision, intervals.average_precision);
  rows["Correlation (Pearson)"] = withInterval(answer.pearson, intervals.pearson);
  rows["Rank correlation (Spearman)"] = withInterval(answer.spearman, intervals.spearman);
  if (answer.mean_absolute_error !== null) {
    rows[`Mean distance from your mark, on your scale of ${answer.scale.join(" to ")}`] = precise(answer.mean_absolute_error);
  }
  if (verdicts) {
    rows["Verdicts right"] = precise(verdicts.accuracy);
    rows["Others called equivalent"] = precise(verdicts.false_equivalent);
  }
  return rows;
}

function headline(answer) {
  const { "Average precision": ranking, ...others } = measures(answer);
  if (!answer.binary) return Object.fromEntries(Object.entries(others).slice(0, 2));
  const rule = scoreRule(answer);
  return { "Average precision": ranking, "Pass when": rule ? capital(ruleName(rule)) : "–", "Balanced accuracy": precise(rule?.balanced_accuracy), "F1": precise(rule?.f1) };
}

/** A threshold is shown with every digit: a rounded one would pass other rows. */
function ruleName({ name, threshold }) {
  if (threshold === null) return "SameSense says yes";
  return `the ${name.startsWith("score") ? "score" : "probability"} is at least ${threshold}`;
}

function advice({ binary: { rules, recommended, for_precision: wanted } }) {
  const best = rules.find(({ name }) => name === recommended);
  const isReached = wanted && wanted.threshold !== null;
  return (best || isReached) && html("p", { class: "advice" },
    best && ["Best rule: pass a row when ", html("b", {}, ruleName(best)), ". "],
    isReached && [`For a precision of ${Number((wanted.requested * 100).toFixed(4))}%, ask for a score of at least `, html("b", {}, wanted.threshold), "."]);
}

function rulesTable({ binary }) {
  const wanted = binary.for_precision;
  const rules = binary.rules.filter((rule) => rule.beats_chance || rule.threshold === null);
  if (wanted && wanted.threshold !== null) rules.push({ name: "score", ...wanted });
  const row = (rule) => [capital(ruleName(rule)), ...[rule.balanced_accuracy, rule.precision, rule.recall, rule.f1].map(precise)];
  return rules.length > 0 && [
    table("Rules", ["Pass when", "Balanced accuracy", "Precision", "Recall", "F1"], rules.map(row)),
    binary.cross_validated && rules.some((rule) => rule.threshold !== null) &&
      quiet("Each threshold's figures in this table are from rows that had no say in choosing it."),
  ];
}

const datasetTable = (datasets) =>
  table("Data sets", ["Name", "Pairs", "Correlation", "Rank correlation"], Object.entries(datasets).map(
    ([name, { count, pearson, spearman }]) => [name, count, precise(pearson), precise(spearman)]));

function confusionTable(confusion) {
  const verdicts = Object.keys(VERDICTS);
  const nameOf = (verdict) => VERDICTS[verdict].name;
  const row = (label) => [`You said: ${nameOf(label)}`, ...verdicts.map((given) =>
    html(given === label ? "b" : "span", {}, confusion[label][given] ?? 0))];
  return table("Verdicts", ["Label", ...verdicts.map(nameOf)], verdicts.filter((label) => label in confusion).map(row));
}

const labelName = (label) => ({ true: "yes", false: "no" })[label] ?? VERDICTS[label]?.name ?? label;

function worstPair(pair, isAnswer, scale) {
  const [low, high] = scale ?? [0, 5];
  const onYourScale = (low !== 0 || high !== 5) && `${figure(low + ((high - low) * pair.score) / 5, 1)} on your scale`;
  const given = isAnswer ? `chance that it is right: ${chance(pair.probability)}` : `score ${figure(pair.score)} of 5`;
  return [
    html("p", { class: "entry-head" }, pair.verdict && badge(pair.verdict), " ", notSureBadge(pair), " ", html("span", { class: "quiet" },
      [capital(pair.place), `your label: ${labelName(pair.gold)}`, given, onYourScale, pair.mistake].filter(Boolean).join(" · "))),
    pairView(pair, pair.differences, isAnswer ? ANSWER_SIDES : undefined),
    isAnswer && html("p", { class: "reason" }, pair.explanation),
  ];
}

export const fitSummary = ({ count, fitted }) =>
  fitted ? `A profile was fitted on ${counted(count, "row")}.` : `The profile is ready, but ${counted(count, "label")} taught it nothing new.`;

export function fitView(answer, task) {
  const row = (name, { balanced_accuracy, wrongly_passed, wrongly_failed }) =>
    [name, precise(balanced_accuracy), wrongly_passed, wrongly_failed];
  const doubtful = (pair) => [
    quiet(`${capital(pair.place)} · your label: ${labelName(pair.label)} · chance of yes: ${chance(pair.probability)}`),
    pairView(pair, [], task === "answer" ? ANSWER_SIDES : undefined),
  ];
  return resultCard(
    html("h2", { class: "lead" }, fitSummary(answer)),
    quiet(columnsNote(answer.columns), ` ${answer.positives.toLocaleString("en")} of the labels are yes.`,
      answer.same_from !== null && ` A mark of ${answer.same_from} or more counts as yes.`,
      answer.glossary_count > 0 && ` The glossary has ${counted(answer.glossary_count, "row")}.`),
    downloads(answer.files, ["Download the profile"]),
    warnings(answer.warnings),
    answer.notes.map((note) => html("p", { class: "advice" }, note)),
    table("Before and after", ["Fitting", "Balanced accuracy", "Wrongly passed", "Wrongly failed"],
      [row("Before", answer.before), row("After", answer.after)]),
    quiet("“After” was measured on rows that had no say in the fitting."),
    html("p", {}, "To use it, choose ", html("b", {}, answer.files[0].name), " under Options, Profile in any view. ",
      "It stays under “Your profiles” until you close this tab, so download it to use it another day."),
    answer.doubtful.length > 0 && [html("h3", {}, "These labels look wrong"), longList(answer.doubtful, doubtful)]);
}
