// The result of a search for duplicates, with the buttons that correct it.

import { DuplicateReview } from "./duplicate-review.js";
import { button, details, downloadButton, html, longList, quiet, resultCard, save, warnings } from "./dom.js";
import { notSureBadge } from "./marks.js";
import { reviewDownloads } from "./review.js";
import { chance, counted } from "./words.js";

const MEMBERS_AT_ONCE = 10;

/** Gives {view, summary, corrected(), isSaved()}. `corrected()` counts the rows that the person has changed. */
export function groupsView(answer, otherList, note) {
  const review = new DuplicateReview(answer, Boolean(otherList));
  const updates = [];
  /** Runs `update` now and after each correction. Nothing is rebuilt, so the focus stays where it is. */
  const follow = (update) => {
    updates.push(update);
    update();
  };
  const correcting = (change) => () => {
    change();
    for (const update of updates) update();
  };

  function member(row, roleOf, ...buttons) {
    const [role, element] = [html("b", { class: "side" }), html("div", {})];
    const keep = !otherList && button("Keep this one", correcting(() => review.keep(row)), { "aria-label": `Keep this one: line ${row.line}` });
    element.append(role, rowText(row, roleOf.showsChance), html("div", { class: "row-buttons" }, keep, buttons));
    follow(() => {
      const group = review.groupOf(row);
      const ownRole = row.isOther ? "Other list" : roleOf.name();
      role.textContent = ownRole ?? (group && group.keep !== row ? "Duplicate" : "Keep");
      element.className = `text member ${group?.keep === row ? "kept" : ""}`;
      if (keep) Object.assign(keep, { hidden: Boolean(ownRole) || !group, ariaPressed: String(group?.keep === row) });
    });
    return element;
  }

  function possible(row) {
    const verdict = (text, isDuplicate) => {
      const element = button(text, correcting(() => review.decide(row, isDuplicate)));
      follow(() => (element.ariaPressed = String(review.verdicts.get(row) === isDuplicate)));
      return element;
    };
    const badge = notSureBadge({ sure: false });
    follow(() => (badge.hidden = review.verdicts.has(row)));
    const role = (undecided, rejected) => () => (review.verdicts.has(row) ? (review.verdicts.get(row) ? null : rejected) : undecided);
    return html("div", { class: "named", role: "group", "aria-label": `Is line ${row.line} a duplicate?` },
      member(row.of, { name: role("Earlier row", "Earlier row") }),
      member(row, { name: role("May repeat it", otherList ? "New" : "Differs"), showsChance: true }),
      html("div", { class: "row-buttons verdicts" }, verdict("Duplicate", true), verdict("Not a duplicate", false), badge));
  }

  function group({ number, rows }) {
    const entry = (row) => {
      const out = !row.isOther && button("", correcting(() => review.takeOutOrPutBack(row)));
      if (out) follow(() => {
        out.textContent = review.takenOut.has(row) ? "Put back" : "Take out";
        out.ariaLabel = `${out.textContent}: line ${row.line}`;
      });
      return member(row, { name: () => (review.takenOut.has(row) ? "Taken out" : null), showsChance: row !== rows[0] }, out);
    };
    const heading = html("h4", { class: "quiet" });
    follow(() => {
      const now = review.groupOf(rows.find((row) => !review.takenOut.has(row)));
      heading.textContent = `Group ${number}${now && now.number !== number ? `, now part of group ${now.number}` : ""}`;
    });
    const rest = rows.slice(MEMBERS_AT_ONCE);
    return html("div", { class: "named", role: "group", "aria-label": `Group ${number}` }, heading, rows.slice(0, MEMBERS_AT_ONCE).map(entry),
      rest.length > 0 && details(`${counted(rest.length, "more row")} of group ${number}`, () => longList(rest, entry)));
  }

  const newRows = html("div", {});
  follow(() => {
    const found = [...review.takenOut, ...review.possible.filter((row) => review.verdicts.get(row) === false)];
    const rows = otherList ? [...answer.new, ...found].sort((one, other) => one.index - other.index) : [];
    newRows.replaceChildren(rows.length ? section("New rows", `${otherList.name} does not have ${rows.length === 1 ? "this row" : `these ${counted(rows.length, "row")}`}.`,
      rows, (row) => html("div", { class: "text member new" }, rowText(row))) : "");
  });

  const [sheet, report] = answer.files;
  let saved = "{}";
  const onSaved = () => (saved = JSON.stringify(review.changes()));
  const files = reviewDownloads(sheet, { changes: () => review.changes(), labels: () => review.labels(), onSaved },
    downloadButton("Download the report", report.name, () => save(report)));
  const corrected = () => Object.keys(review.changes()).length;
  const [heading, status] = [html("h2", { class: "lead" }), html("p", { class: "quiet", role: "status" })];
  follow(() => {
    const count = corrected();
    heading.textContent = summaryOf(answer.count, review.counts, otherList);
    status.hidden = review.groups.length + review.possible.length === 0;
    status.textContent = `Your corrections ${count ? `change ${counted(count, "row")} of` : "will go into"} the sheet. The report does not have them.`;
    files.update();
  });

  const view = resultCard(heading, quiet(note), warnings(answer.warnings), files.element, status,
    section("Possible duplicates", "These rows are kept until you decide. The likeliest come first.", review.possible, possible),
    section("Duplicates", review.groups.length > 1 && "The least sure groups come first.", review.groups, group),
    newRows);
  return { view, summary: heading.textContent, corrected, isSaved: () => saved === JSON.stringify(review.changes()) };
}

const section = (name, note, items, view) =>
  items.length > 0 && html("section", { "aria-label": name }, html("h3", {}, name), note && quiet(note), longList(items, view));

function rowText({ line, texts, cells, probability }, showsChance = false) {
  const cell = (text) => (text ? html("bdi", {}, text) : html("i", { class: "quiet" }, "blank"));
  const others = Object.entries(cells).map(([name, text]) => html("li", {}, html("bdi", {}, name), ": ", html("bdi", {}, text)));
  return html("div", {},
    html("p", {}, texts.map((text, at) => [at > 0 && html("span", { class: "divider" }, " | "), cell(text)]), " ",
      html("span", { class: "quiet" }, `line ${line}`, showsChance && ` · chance: ${chance(probability)}`)),
    others.length > 0 && html("ul", { class: "other-cells" }, others));
}

function summaryOf(count, { duplicates, groups, undecided }, otherList) {
  const rows = counted(count, "row");
  const rest = undecided ? ` ${counted(undecided, "possible duplicate")} ${undecided === 1 ? "is" : "are"} kept.` : "";
  if (otherList) return `${otherList.name} already has ${duplicates.toLocaleString("en")} of ${rows}.${rest}`;
  if (!duplicates) return `No ${undecided ? "sure " : ""}duplicates among ${rows}.${rest}`;
  return `${counted(duplicates, "duplicate")} in ${counted(groups, "group")}, among ${rows}.${rest}`;
}
