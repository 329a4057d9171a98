// Views of the answers of /align and /similarity.

import { alignmentView, quote } from "./alignment.js";
import { details, figure, html, table, warnings } from "./dom.js";
import { RELATIONS, SCALE, VERDICTS } from "./labels.js";

export function comparisonView(pair, answer) {
  const start = (link) => link.a[0]?.start ?? Number.MAX_SAFE_INTEGER;
  const links = [...answer.links].sort((one, other) => start(one) - start(other));
  const percent = (share) => `${Math.round(share * 100)}%`;
  return html("section", { class: "card", "aria-label": "Result" },
    warnings(answer.warnings),
    html("div", { class: "headline" }, verdictView(answer), scaleView(answer)),
    answer.differences.length > 0 && [html("h2", {}, "What differs"), differenceList(answer)],
    answer.rewordings.length > 0 && details("Harmless rewordings",
      table("Rewordings", ["A", "B"], answer.rewordings.map(({ a, b }) => [a?.text ?? "–", b?.text ?? "–"]))),
    html("h2", {}, "How the texts line up"),
    alignmentView(pair, links, answer.differences),
    details("Links",
      html("p", {}, `B states ${percent(answer.coverage.a)} of A, and A states ${percent(answer.coverage.b)} of B.`),
      table("Links", ["No.", "A", "B", "Relation", "Score"], links.map((link, index) => [
        index + 1, quote(link.a), quote(link.b), RELATIONS[link.relation].name, figure(link.score, 1),
      ]))),
    details("Terms of the score",
      table("Terms", ["Term", "Value"], answer.breakdown.map(({ name, value }) => [name, figure(value, 3)])),
      html("p", { class: "quiet signature" }, answer.signature)));
}

export const comparisonSummary = ({ score, verdict }) =>
  `Score ${figure(score)} of 5. ${VERDICTS[verdict]?.name ?? ""}`;

/** `outcomes` are {method, answer} or {method, problem}. */
export function methodsView(outcomes, onChoose) {
  const row = ({ method, answer, problem }) => {
    if (!answer) return [method.name, "–", html("span", { class: "quiet" }, problem)];
    return [
      methodButton(method, () => onChoose(method)),
      html("span", { class: "bar" }, figure(answer.score),
        html("meter", { max: 5, value: answer.score, "aria-hidden": true })),
      answer.verdict ? [verdictBadge(answer.verdict), differenceList(answer)] : "–",
    ];
  };
  return html("section", { class: "card", "aria-label": "Result" },
    warnings([...new Set(outcomes.flatMap(({ answer }) => answer?.warnings ?? []))]),
    html("h2", {}, "All methods"),
    table("All methods", ["Method", "Score, 0-5", "Verdict"], outcomes.map(row)),
    html("p", { class: "quiet" }, "Choose a method's name to see its links. Only the hybrid methods give a verdict."));
}

export const methodButton = ({ name, summary }, click) =>
  html("button", { type: "button", class: "link", title: summary, click }, name);

export function verdictBadge(verdict) {
  const { sign, name } = VERDICTS[verdict];
  return html("span", { class: `verdict ${verdict}`, "data-sign": sign }, name);
}

export function differenceList({ differences }) {
  const side = (span, name) => span && [
    html("q", {}, span.text),
    span.value && span.value !== span.text && html("span", { class: "quiet" }, ` (${span.value})`),
    ` in ${name}`,
  ];
  const item = ({ kind, a, b }) =>
    html("li", {}, html("span", { class: "kind" }, kind), " ", side(a, "A"), a && b && ", ",
      side(b, "B"), !(a && b) && " only");
  return html("ul", { class: "differences" }, differences.map(item));
}

function verdictView({ score, verdict, method, probability }) {
  return html("div", {},
    html("p", { class: "outcome" },
      html("span", { class: "score" }, figure(score)), html("span", { class: "quiet" }, "of 5"),
      verdict && verdictBadge(verdict)),
    html("p", { class: "quiet" }, VERDICTS[verdict]?.meaning ?? `${method} gives a score but no verdict.`),
    probability !== null && html("p", { class: "quiet" }, `Probability that they mean the same: ${figure(probability)}`));
}

function scaleView({ score, verdict }) {
  const nearest = verdict === "equivalent" ? 5 : Math.round(score);
  const track = html("div", {
    class: "track",
    role: "meter",
    "aria-label": "Score",
    "aria-valuemax": 5,
    "aria-valuenow": score,
    "aria-valuetext": `${figure(score)} of 5: ${SCALE[nearest]}`,
  });
  track.style.setProperty("--share", score / 5);
  const steps = SCALE.map((label, step) =>
    html("li", { class: step === nearest && "nearest" }, html("b", {}, step), html("span", {}, label)));
  return html("div", { class: "scale" }, track, html("ol", {}, steps));
}
