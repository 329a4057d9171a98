// An answer with its sentences marked, beside its model answer, and each claim's evidence.

import { html } from "./dom.js";
import { CLAIMS } from "./labels.js";
import { ANSWER_SIDES, markedText, quote, withWholeCharacters } from "./marks.js";

const stateOf = ({ supported, sure }) => (!sure ? "unsure" : supported ? "supported" : "unsupported");

export function answerView({ answer, references }, result) {
  const pair = { a: answer, b: references[result.reference] ?? "" };
  const { differences, links: sentences } = withWholeCharacters(pair, {
    differences: result.passed ? [] : result.differences,
    links: [
      ...result.claims.map((claim) => ({ a: [claim.span], state: stateOf(claim) })),
      ...result.unchecked.map((span) => ({ a: [span], state: "unchecked" })),
    ],
  });
  return html("div", { class: "named" },
    markedText(pair.a, "a", differences, sentences, ANSWER_SIDES.a, sentenceMark),
    result.reference !== null && markedText(pair.b, "b", differences, [], ANSWER_SIDES.b));
}

function sentenceMark(owner, sentences, content) {
  const { state } = sentences[parseInt(owner)];
  return html("mark", { class: `is-${state}`, "data-sign": `${CLAIMS[state].sign} ${CLAIMS[state].name}` }, content);
}

/** The evidence of a claim that fails is only what it was compared with, and must not read as support. */
export function claimList(claims) {
  const item = (claim) => {
    const state = stateOf(claim);
    const guess = state === "unsure" && `, probably ${claim.supported ? "supported" : "not supported"}`;
    const evidence = (source) =>
      html("blockquote", {},
        html("span", { class: "quiet" }, `${claim.supported ? "Source" : "Compared with source"} ${source + 1}: `),
        html("bdi", {}, quote(claim.evidence.filter((each) => each.source === source).map(({ span }) => span))));
    return html("li", { class: `is-${state}` },
      html("b", {}, `${CLAIMS[state].sign} ${CLAIMS[state].name}`, guess, ": "), html("bdi", {}, claim.span.text),
      [...new Set(claim.evidence.map(({ source }) => source))].map(evidence));
  };
  return claims.length > 0 && html("ul", { class: "points claims", "aria-label": "Claims" }, claims.map(item));
}
