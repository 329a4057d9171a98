// A checked sheet's rows, each with its name, its mark and the means to correct it; and the class's marks.

import { answerView, claimList } from "./claims.js";
import { button, details, html, quiet, replace, table } from "./dom.js";
import { OUTCOMES } from "./labels.js";
import { badge, markedText, notSureBadge } from "./marks.js";
import { chance, counted, percent } from "./words.js";

const LONGEST_GLIMPSE = 60; // characters of an answer, on a question that is folded
const MOST_POINTS_LISTED = 20; // more are no class's, but each row's own

/** `onCorrect(change)` makes a correction. Without it the row can only be read. */
export function pupilView(pupil, onCorrect) {
  const title = html("h3", { class: "pupil" });
  const name = pupil.name || `Line ${pupil.line}`;
  const where = pupil.name && `Line ${pupil.line}`;
  const [first] = pupil.answers;
  const drawTitle = () => replace(title, html("bdi", {}, name), " ",
    first.number && where && [html("span", { class: "quiet" }, where), " "],
    pupil.mark && html("span", { class: "mark" }, `${pupil.mark.right} of ${pupil.mark.outOf}`));
  const view = (answer) => {
    const [head, body] = [html(answer.number ? "span" : "p", { class: "entry-head" }), html("div", {})];
    const draw = () => {
      drawTitle();
      replace(head, headOf(answer, where));
      keepingFocus(body, () => replace(body, answer.error ? html("p", {}, answer.error) : bodyOf(answer, name, correct)));
    };
    const correct = onCorrect && ((change) => {
      onCorrect(change);
      draw();
    });
    draw();
    return answer.number ? details(head, body, answer.isNotSure || Boolean(answer.error || answer.correction)) : [head, body];
  };
  return [title, pupil.answers.map(view)];
}

/** A control that is drawn again takes the focus back. If it is gone, the one before it does. */
function keepingFocus(element, draw) {
  const controls = () => [...element.querySelectorAll("button, input")];
  const at = controls().indexOf(document.activeElement);
  draw();
  if (at >= 0) (controls()[at] ?? controls().at(-1)).focus({ preventScroll: true });
}

function headOf(answer, where) {
  const { number, correction, result, texts } = answer;
  const said = Array.from(texts.answer ?? "");
  const glimpse = said.slice(0, LONGEST_GLIMPSE).join("") + (said.length > LONGEST_GLIMPSE ? "…" : "");
  const notes = number ? [glimpse] : [where, result && !correction && `chance that it is right: ${chance(result.probability)}`];
  return [
    number && html("b", {}, `Question ${number} `), badge(answer.state), " ",
    answer.isNotSure && [notSureBadge(result), " "],
    correction && [html("span", { class: "kind" }, answer.isChanged ? "Corrected" : "Confirmed"), " "],
    html("bdi", { class: "quiet" }, notes.filter(Boolean).join(" · ")),
  ];
}

function bodyOf(answer, name, correct) {
  const { texts, result } = answer;
  const point = ({ text, sure }, at) => {
    const covered = answer.covered[at];
    const words = html("span", {}, html("b", {}, covered ? "Covered: " : "Missing: "), html("bdi", {}, text),
      !sure && !answer.correction && html("span", { class: "quiet" }, " (not sure)"));
    const box = correct && html("input", { type: "checkbox", checked: covered && "", change: () => correct(() => answer.cover(at, !covered)) });
    return html("li", { class: covered ? "is-passed" : "is-failed" },
      box ? html("label", { class: "check" }, box, words) : [html("b", {}, covered ? "✓ " : "✗ "), words]);
  };
  return [
    texts.question && html("div", { class: "named" }, markedText(texts.question, "a", [], [], "Question")),
    answerView(texts, answer.passed ? { ...result, differences: [] } : result),
    answer.points.length > 0 && html("ul", { class: "points", "aria-label": "Key points" }, answer.points.map(point)),
    html("p", { class: "reason" }, answer.reason), // below the boxes, which must not move when it changes
    claimList(result.claims),
    result.warnings.map((message) => quiet(message)),
    correct && markButtons(answer, name, correct),
  ];
}

function markButtons(answer, name, correct) {
  const choice = (passed, text) => {
    const state = passed ? "passed" : "failed";
    const pressed = String(answer.correction?.passed === passed);
    return button(text, () => correct(() => answer.mark(passed)), { class: `is-${state}`, "data-sign": OUTCOMES[state].sign, "aria-pressed": pressed });
  };
  const label = `Your mark for ${name}${answer.number ? `, question ${answer.number}` : ""}`;
  return html("div", { class: "your-mark", role: "group", "aria-label": label },
    html("span", { class: "quiet" }, "Your mark"), choice(true, "Pass"), choice(false, "Fail"),
    answer.correction && button("Undo", () => correct(() => (answer.correction = null)), { class: "link" }));
}

/** The average mark, and how many got each question or key point. */
export function classView({ pupils, isQuiz, rowCount }) {
  const marks = pupils.map(({ mark }) => mark).filter(Boolean);
  if (marks.length < 2) return null;
  const mean = (value) => marks.reduce((sum, mark) => sum + value(mark), 0) / marks.length;
  const [{ outOf }] = marks;
  const inPercent = percent(mean((mark) => mark.right / mark.outOf));
  const average = marks.every((mark) => mark.outOf === outOf) ? `${Number(mean(({ right }) => right).toFixed(1))} of ${outOf} (${inPercent})` : inPercent;
  const parts = new Map();
  for (const { name, isRight } of pupils.flatMap((pupil) => pupil.parts).filter((part) => part.isRight !== null)) {
    const [right, all] = parts.get(name) ?? [0, 0];
    parts.set(name, [right + isRight, all + 1]);
  }
  const row = ([name, [right, all]]) =>
    [html("bdi", {}, name), html("span", { class: "bar" }, `${right} of ${all}`, html("meter", { value: right / all, "aria-hidden": "true" }))];
  return html("section", { class: "class-marks", "aria-label": "The class" },
    html("p", {}, html("b", {}, `Average mark: ${average}`), ` over ${counted(marks.length, "row")}`,
      marks.length < rowCount && ` of ${rowCount.toLocaleString("en")}`, "."),
    (isQuiz || parts.size <= MOST_POINTS_LISTED) &&
      table("How many got each", isQuiz ? ["Question", "Passed"] : ["Key point", "Covered"], [...parts].map(row)));
}
