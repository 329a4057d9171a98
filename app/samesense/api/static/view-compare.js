// Compare: two typed texts, with one method or with all.

import { alignmentView } from "./alignment.js";
import { post } from "./api.js";
import { button, byId, details, downloads, html, onSubmit, quiet, resultCard, table, warnings } from "./dom.js";
import { offerExamples, PAIRS } from "./examples.js";
import { KINDS, METHODS, SCALE, VERDICTS } from "./labels.js";
import { badge, differenceList, markedText, notSureBadge, withWholeCharacters } from "./marks.js";
import { choiceName, MethodMenu, ProfileMenu, profileNote, withEachMethod } from "./menus.js";
import { Panel } from "./panel.js";
import { taskOf } from "./profiles.js";
import { chance, counted, figure, termName } from "./words.js";

const WHAT_THE_PAPERS_MISS = "This method only pairs similar words or phrases, and adds up points for them. " +
  "It does not see that a number, a name, a “not” or who does what has changed, so it may pair “5 days” with “15 days”. " +
  `Its score also depends on how many parts the texts have. To learn whether they mean the same, choose “${METHODS.hybrid}”.`;

export function compare(form, part, info) {
  const [panel, methods, profile] = [new Panel(form), new MethodMenu(info), new ProfileMenu()];
  const texts = () => ({ a: byId("a").value, b: byId("b").value, ...profile.fields() });
  const runOne = () =>
    panel.run("Comparing…", () => ({ ...texts(), ...methods.fields() }), async (asked, watch) => {
      const answer = await post("align", await withProfileText(asked), watch);
      return { view: comparisonView(asked, answer), summary: headline(answer) };
    });
  const choose = ({ method }) => {
    methods.select(method);
    runOne();
  };
  const runAll = () =>
    panel.run("Comparing…", () => ({ pair: texts(), choices: methods.all() }), async ({ pair, choices }, watch) => {
      const outcomes = await withEachMethod(choices, async (fields) => post("similarity", await withProfileText({ ...pair, ...fields }), watch), watch);
      return { view: methodsView(pair, outcomes, choose), summary: "All methods have answered." };
    });

  part("options").append(...methods.elements, ...profile.elements);
  onSubmit(form, runOne);
  part("all").addEventListener("click", runAll);
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) runOne();
  });
  offerExamples(part("examples"), PAIRS, {
    read: () => [byId("a").value, byId("b").value],
    write: (pair) => ([byId("a").value, byId("b").value] = pair),
    isEmpty: () => !byId("a").value && !byId("b").value,
    run: runOne,
  });
}

/** These routes take JSON, so a profile's file goes as its text. */
const withProfileText = async (fields) => ({ ...fields, profile_file: await fields.profile_file?.text() });

const headline = ({ score, verdict, sure, differences }) =>
  `Score ${figure(score)} of 5.` + (verdict ? ` ${VERDICTS[verdict].name}.` : "") + (sure === false ? " Not sure." : "") +
  (differences.length ? ` ${counted(differences.length, "difference")}.` : "");

function comparisonView(asked, given) {
  const answer = { ...given, ...withWholeCharacters(asked, given) };
  const { differences, rewordings, breakdown, verdict } = answer;
  const texts = html("div", { class: "texts" }, ["a", "b"].map((side) => markedText(asked[side], side, differences)));
  return resultCard(
    warnings(answer.warnings),
    html("div", { class: "headline" }, verdictView(answer, asked), scaleView(answer)),
    !verdict && html("p", { class: "advice" }, WHAT_THE_PAPERS_MISS),
    differences.length > 0 && [html("h2", {}, "What differs"), differenceList(differences, { texts }), texts],
    rewordings.length > 0 && details(`Harmless rewordings (${rewordings.length})`,
      table("Rewordings", ["In A", "In B"], rewordings.map(({ a, b }) => [a?.text ?? "–", b?.text ?? "–"]))),
    details("How the texts line up", () => alignmentView(asked, answer), !verdict),
    breakdown.length > 0 && details("How the score came about", [
      verdict && quiet("The parts are added up, and the sum is kept within the scores that the verdict allows."),
      table("Parts of the score", ["Part", "Value"], breakdown.map(({ name, value }) => [termName(name), Number(value.toFixed(3))])),
    ]),
    html("div", { class: "closing" },
      quiet(`Method: ${choiceName(asked)}.${profileNote(asked)}`), saved(asked, [{ fields: asked, answer }])));
}

/** `outcomes` are {fields, answer} or {fields, problem}. */
function methodsView(pair, outcomes, onChoose) {
  const row = ({ fields, answer, problem }) => {
    if (!answer) return [choiceName(fields), "–", html("span", { class: "quiet" }, problem)];
    return [
      button(choiceName(fields), () => onChoose(fields), { class: "link" }),
      html("span", { class: "bar" }, figure(answer.score), html("meter", { max: 5, value: answer.score, "aria-hidden": true })),
      answer.verdict ? [badge(answer.verdict), " ", notSureBadge(answer)] : "–",
    ];
  };
  return resultCard(
    warnings(outcomes.flatMap(({ answer }) => answer?.warnings ?? [])),
    html("h2", {}, "All methods"),
    table("All methods", ["Method", "Score, 0-5", "Verdict"], outcomes.map(row)),
    html("div", { class: "closing" },
      quiet(`Choose a method's name to see its details.${profileNote(pair)}`), saved(pair, outcomes)));
}

function saved(pair, outcomes) {
  const difference = ({ kind, a, b }) =>
    `- ${KINDS[kind] ?? kind}: ${[a && `“${a.text}” in A`, b && `“${b.text}” in B`].filter(Boolean).join(", ")}`;
  const results = outcomes.filter(({ answer }) => answer).flatMap(({ fields, answer }) => [
    "", `Method: ${choiceName(fields)}`, headline(answer), ...answer.differences.map(difference),
    ...answer.warnings, `Version: ${answer.signature}`,
  ]);
  const text = ["Text A", pair.a, "", "Text B", pair.b, ...results, ""].join("\n");
  return downloads([{ name: "comparison.txt", text }], ["Download the result"]);
}

function verdictView({ score, verdict, probability, sure }, asked) {
  return html("div", {},
    html("p", { class: "outcome" },
      html("span", { class: "score" }, figure(score)), html("span", { class: "quiet" }, "of 5"), verdict && badge(verdict)),
    quiet(VERDICTS[verdict]?.meaning ?? `“${choiceName(asked)}” gives a score but no verdict.`),
    probability !== null && quiet(`Chance that people would call them ${taskOf(asked.profile_file) === "duplicate" ? "duplicates" : "the same"}: ${chance(probability)}.`),
    sure === false && html("p", {}, notSureBadge({ sure }), " This is a best guess. Read both texts before you act on it."));
}

function scaleView({ score, verdict }) {
  const [lowest, highest] = VERDICTS[verdict]?.steps ?? [0, 5];
  const nearest = Math.min(highest, Math.max(lowest, Math.round(score)));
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
