// Answers: a sheet of answers against model answers, key points or sources.

import { upload } from "./api.js";
import { byId, onSubmit } from "./dom.js";
import { ANSWERS, offerExamples } from "./examples.js";
import { minProbabilityField, minProbabilityNote, ProfileMenu, profileNote } from "./menus.js";
import { Panel } from "./panel.js";
import { checkedView } from "./rows.js";
import { needFile, Sheet } from "./sheet.js";

const FOR_ALL_ROWS = ["question", "reference", "points", "sources"];

export function answers(form, part) {
  const [panel, profile] = [new Panel(form), new ProfileMenu()];
  const minimum = minProbabilityField("An answer passes only if it is at least this likely to be right. If empty, the best guess decides.");
  const typed = () => Object.fromEntries(FOR_ALL_ROWS.map((name) => [name, byId(name).value]));
  const shared = () => ({ ...typed(), sources: byId("sources").value.split(/\n\s*\n/) });
  const sheet = new Sheet({
    label: "Sheet of answers",
    pasteLabel: "Rows copied from a spreadsheet, or one answer on each line",
    context: () => ({ holds: "answers", ...shared() }),
    onPreview: () => (part("shared").open ||= Boolean(sheet.seen?.problem && !sheet.seen.chosen.reference?.length)),
  });
  const inputs = () => ({ ...sheet.fields(), ...shared(), ...profile.fields(), min_probability: minimum.share });
  const run = () =>
    panel.run("Checking the answers…", inputs, async (asked, watch) => {
      needFile(asked.file);
      return checkedView(profileNote(asked) + minProbabilityNote(asked), await upload("check/file", asked, watch));
    });

  part("sheet").append(sheet.element);
  part("options").append(minimum.element, ...profile.elements);
  part("shared").addEventListener("input", () => sheet.refresh());
  onSubmit(form, run);
  offerExamples(part("examples"), ANSWERS, {
    read: () => ({ sheet: sheet.state, ...typed() }),
    write: (state) => {
      for (const name of FOR_ALL_ROWS) byId(name).value = state[name] ?? "";
      part("shared").open = FOR_ALL_ROWS.some((name) => state[name]);
      sheet.state = state.sheet;
    },
    isEmpty: () => !sheet.source.file && !Object.values(typed()).some(Boolean),
    run,
  });
}
