// Duplicates: the groups within one list, or the rows that another list already has.

import { upload } from "./api.js";
import { downloads, html, longList, onSubmit, quiet, resultCard, warnings } from "./dom.js";
import { LISTS, offerExamples } from "./examples.js";
import { notSureBadge } from "./marks.js";
import { minProbabilityField, minProbabilityNote, ProfileMenu, profileNote } from "./menus.js";
import { Panel } from "./panel.js";
import { columnsNote, needFile, Sheet } from "./sheet.js";
import { chance, counted } from "./words.js";

export function duplicates(form, part) {
  const [panel, profile] = [new Panel(form), new ProfileMenu()];
  const minimum = minProbabilityField("A row is a duplicate if that is at least this likely. If empty, only when SameSense is sure.");
  const list = (label, pasteLabel) =>
    new Sheet({ label, pasteLabel, pastedName: "pasted.txt", context: () => ({ holds: "texts" }) });
  const [sheet, other] = [list("List of texts", "One text on each line"), list("Other list", "The other list's texts")];
  const against = () => {
    const { file, ...reading } = other.fields();
    const prefixed = Object.entries(reading).map(([name, value]) => [`against_${name}`, value]);
    return file && { against: file, ...Object.fromEntries(prefixed) };
  };
  const inputs = () => ({ ...sheet.fields(), ...against(), ...profile.fields(), min_probability: minimum.share });
  const run = () =>
    panel.run("Finding duplicates…", inputs, async (asked, watch) => {
      needFile(asked.file, "a list");
      const answer = await upload("duplicates/file", asked, watch);
      const summary = summaryOf(answer, asked.against) + possibleNote(answer);
      return { view: groupsView(summary, asked, answer), summary };
    });

  part("sheet").append(sheet.element);
  part("against").append(other.element);
  part("options").append(minimum.element, ...profile.elements);
  onSubmit(form, run);
  offerExamples(part("examples"), LISTS, {
    read: () => ({ sheet: sheet.state, other: other.state }),
    write: (state) => ([sheet.state, other.state] = [state.sheet, state.other ?? {}]),
    isEmpty: () => !sheet.source.file && !other.source.file,
    run,
  });
}

function summaryOf({ count, duplicate_count, group_count, possible_count }, against) {
  const rows = counted(count, "row");
  if (against) return `${against.name} already has ${duplicate_count.toLocaleString("en")} of ${rows}.`;
  if (!duplicate_count) return `No ${possible_count ? "sure " : ""}duplicates among ${rows}.`;
  return `${counted(duplicate_count, "duplicate")} in ${counted(group_count, "group")}, among ${rows}.`;
}

const possibleNote = ({ possible_count: count }) =>
  count ? ` ${counted(count, "possible duplicate")} ${count === 1 ? "is" : "are"} kept.` : "";

function groupsView(summary, asked, answer) {
  const member = (role, { line, text, probability }) =>
    html("div", { class: `text ${probability === undefined ? "kept" : "duplicate"}` },
      html("b", { class: "side" }, role),
      html("p", {}, html("bdi", {}, text), " ",
        html("span", { class: "quiet" }, `line ${line}`, probability !== undefined && ` · chance: ${chance(probability)}`)));
  const group = ({ group: number, keep, count, duplicates: shown }) =>
    html("div", { class: "named" },
      html("h3", { class: "quiet" }, `Group ${number}`),
      member(asked.against ? "Other list" : "Keep", keep),
      shown.map((each) => member("Duplicate", each)),
      count > shown.length && quiet(`The download has ${(count - shown.length).toLocaleString("en")} more.`));
  const possible = ({ of, ...row }) =>
    html("div", { class: "named" },
      html("p", { class: "entry-head" }, notSureBadge({ sure: false })),
      member(asked.against ? "Other list" : "Earlier row", of),
      member("May repeat it", row));
  return resultCard(
    html("h2", { class: "lead" }, summary),
    quiet(columnsNote(answer.columns), profileNote(asked), minProbabilityNote(asked),
      answer.groups.length > 1 && " The least sure groups come first."),
    warnings(answer.warnings),
    downloads(answer.files, ["Download the sheet", "Download the report"]),
    answer.possible.length > 0 && html("section", { "aria-label": "Possible duplicates" },
      html("h3", {}, "Possible duplicates"),
      quiet("These rows are kept, for you to decide. The likeliest come first. To count them as duplicates, set a lower minimum probability under Options."),
      longList(answer.possible, possible),
      answer.possible_count > answer.possible.length && quiet(`The page shows ${answer.possible.length} of these. The sheet has them all.`)),
    answer.possible.length > 0 && answer.groups.length > 0 && html("h3", {}, "Duplicates"),
    longList(answer.groups, group),
    answer.group_count > answer.groups.length && quiet(`The page shows ${answer.groups.length} groups. The sheet has them all.`));
}
