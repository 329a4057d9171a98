// The downloads that follow a person's corrections: the corrected sheet, and labelled rows for fitting.

import { askForKey, upload } from "./api.js";
import { asFile, downloadButton, html, save } from "./dom.js";

/**
 * `sheet` is the file that the job sent back, and `others` are more buttons for the same row.
 * `changes()` gives {row's index: {column: value}}, and `labels()` the rows that `fit` reads.
 * `onSaved()` is called once a saved sheet has every correction. Call the result's `update()` after each correction.
 */
export function reviewDownloads(sheet, { changes, labels, onSaved }, ...others) {
  const fault = html("p", { class: "error", role: "alert" });
  const saveSheet = async () => {
    fault.textContent = "";
    if (Object.keys(changes()).length === 0) return save(sheet);
    sheetButton.ariaBusy = "true";
    try {
      const sent = JSON.stringify(changes());
      const answer = await upload("corrections", { file: asFile(sheet), changes: sent });
      save({ ...answer.files[0], name: sheet.name });
      if (sent === JSON.stringify(changes())) onSaved?.();
    } catch (error) {
      if (error.cause === "unauthorized") askForKey(sheet, saveSheet);
      else fault.textContent = error.message;
    }
    sheetButton.ariaBusy = "false";
  };
  const labelsName = sheet.name.replace(/(-\w+)?\.\w+$/, "-labels.jsonl");
  const saveLabels = () => save({ name: labelsName, text: labels().map((row) => `${JSON.stringify(row)}\n`).join("") });
  const sheetButton = downloadButton("Download the sheet", sheet.name, saveSheet);
  const labelsButton = downloadButton("Download your corrections as labels", labelsName, saveLabels);
  const update = () => (labelsButton.hidden = labels().length === 0);
  update();
  return { element: html("div", {}, html("div", { class: "controls" }, sheetButton, others, labelsButton), fault), update };
}
