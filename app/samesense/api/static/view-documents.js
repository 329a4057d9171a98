// Documents: what changed in meaning between two files.

import { upload } from "./api.js";
import { details, downloads, html, longList, onSubmit, quiet, resultCard, warnings } from "./dom.js";
import { DOCUMENTS, offerExamples } from "./examples.js";
import { badge, differenceList, withWholeCharacters } from "./marks.js";
import { ProfileMenu, profileNote } from "./menus.js";
import { Panel } from "./panel.js";
import { needFile } from "./sheet.js";
import { Source } from "./source.js";

const CHANGES = {
  changed: { sign: "≠", name: "Changed" },
  added: { sign: "+", name: "Added" },
  removed: { sign: "−", name: "Removed" },
  moved: { sign: "↕", name: "Moved" },
  reworded: { sign: "≅", name: "Reworded" },
};
const NOT_SURE = { sign: "?", name: "Changed (not sure)" };
const SIDES = { a: "the old version", b: "the new version" };

export function documents(form, part) {
  const [panel, profile] = [new Panel(form), new ProfileMenu()];
  const sources = ["Old", "New"].map((age) => new Source({
    label: `${age} version`,
    formats: "Word (.docx), PDF, text, Markdown or HTML",
    pasteLabel: `Text of the ${age.toLowerCase()} version`,
    pastedName: `${age.toLowerCase()}.txt`,
  }));
  const inputs = () => ({ old: sources[0].file, new: sources[1].file, ...profile.fields() });
  const run = () =>
    panel.run("Comparing the documents…", inputs, async (asked, watch) => {
      needFile(asked.old, "the old version");
      needFile(asked.new, "the new version");
      const answer = await upload("diff", { ...asked, report: true }, watch);
      return { view: changesView(asked, answer), summary: answer.summary };
    });

  part("sources").append(...sources.map(({ element }) => element));
  part("options").append(...profile.elements);
  onSubmit(form, run);
  offerExamples(part("examples"), DOCUMENTS, {
    read: () => sources.map(({ state }) => state),
    write: (states) => sources.forEach((source, at) => (source.state = states[at])),
    isEmpty: () => sources.every(({ file }) => !file),
    run,
  });
}

function changesView(asked, { summary, changes, files, warnings: messages }) {
  const isHarmless = ({ change }) => change === "moved" || change === "reworded";
  const altered = changes.filter((change) => !isHarmless(change));
  const sure = altered.filter((change) => change.sure);
  const unsure = altered.filter((change) => !change.sure);
  const rest = changes.filter(isHarmless);
  return resultCard(
    html("h2", { class: "lead" }, summary),
    quiet("From ", html("bdi", {}, asked.old.name), " to ", html("bdi", {}, asked.new.name), `.${profileNote(asked)}`),
    warnings(messages),
    downloads(files, ["Download the report"]),
    sure.length > 0 && [html("h3", {}, "Changes of meaning"), longList(sure, changeView)],
    unsure.length > 0 && [html("h3", {}, "Possible changes to read"), longList(unsure, changeView)],
    rest.length > 0 && details(`Rewordings and moves (${rest.length})`, () => longList(rest, changeView)));
}

function changeView(change) {
  const side = (name, excerpt, pieces, tag) =>
    html("div", { class: "version" }, excerpt ? [
      quiet(`${name}: `, html("bdi", {}, excerpt.where)),
      html("p", { dir: "auto" }, wholeCharacters(pieces).map(([text, isMarked]) => (isMarked ? html(tag, {}, text) : text))),
    ] : quiet(`Not in the ${name.toLowerCase()} version`));
  const { differences } = withWholeCharacters({ a: change.old?.text ?? "", b: change.new?.text ?? "" }, change);
  return [
    html("h4", {}, badge(change.change, change.sure ? CHANGES[change.change] : NOT_SURE), " ", html("bdi", {}, (change.new ?? change.old).where)),
    html("div", { class: "columns" },
      side("Old", change.old, change.marked[0], "del"), side("New", change.new, change.marked[1], "ins")),
    change.note && quiet(change.note),
    differenceList(differences, { names: SIDES }),
  ];
}

/** A character as people see it is marked whole if any of its code points is. */
function wholeCharacters(pieces) {
  const flags = pieces.flatMap(([text, isMarked]) => new Array(text.length).fill(isMarked));
  const joined = [];
  for (const { segment, index } of new Intl.Segmenter("en").segment(pieces.map(([text]) => text).join(""))) {
    const isMarked = flags.slice(index, index + segment.length).includes(true);
    if (joined.at(-1)?.[1] === isMarked) joined.at(-1)[0] += segment;
    else joined.push([segment, isMarked]);
  }
  return joined;
}
