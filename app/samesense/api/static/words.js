// Puts figures, values and the service's messages into the page's own words.

import { CONTROLS, TASKS, TERMS, VERDICTS } from "./labels.js";

export const figure = (value, digits = 2) => value?.toFixed(digits) ?? "–";

/** Never 0% or 100% for what is only nearly certain. */
export const chance = (share) => (share < 0.01 ? "under 1%" : share > 0.99 ? "over 99%" : percent(share));

export const percent = (share) => `${Math.round(share * 100)}%`;

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

const control = (name) => `“${CONTROLS[name.replace(/_column$/, "")]}”`;

// The service's messages also serve programs and the command line, so they name fields and flags.
const REPHRASINGS = [
  [/(\w+) \(--[\w-]+\)/g, "<$1>"],
  [/Set both <a_column> and <b_column>, or header=<false> if the first row is a pair/,
    `Choose them under ${control("a")} and ${control("b")}. If the first row is a pair, untick ${control("header")}`],
  [/set header=<false>/, `untick ${control("header")}`],
  [/use `samesense check --reference`\. Or set <a_column> and <b_column>/,
    `go to Answers. Or choose the columns under ${control("a")} and ${control("b")}`],
  [/Set <reference_column>, or give one for all rows with <reference>/,
    `Choose it under ${control("reference")}, or type one under “One question for the whole sheet”`],
  [/With <only> set to/, "With the check limited to"],
  [/set <skip_bad_rows>/, `tick ${control("skip_bad_rows")}`],
  [/set <encoding>/, `choose another ${control("encoding")}`],
  [/Set <sheet> to one of the workbook's sheets/, "Show one of the workbook's hidden sheets, or choose one"],
  [/([Ss])et <(\w+)>( to one( of them)?| to it)?/g, (_, s, name) => `${s === "S" ? "C" : "c"}hoose one under ${control(name)}`],
  [/ Give a name, or a number from 1\./, " Choose the column again."],
  [/ To score a file without labels, use `[^`]+`\./, ""],
  [/Give its folder to `samesense evaluate`, or join/, "Join"],
  [/use (`samesense evaluate`|the command line), or/, "or"],
  [/, or use the command line/, ""],
  [/For a promise, use `samesense fit --max-error`/, "For a promise, fit a profile with a largest share of wrong passes"],
  [/try `samesense fit`/, "fit a profile"],
  [/need `samesense fit` again/, "need fitting again"],
  [/Write it again with `samesense fit`/, "Choose a file that “Fit a profile” made"],
  [/raise SAMESENSE_\w+/g, "ask whoever runs the server to raise the limit"],
  [/The queue is full\..*/, "The server is busy. Try again in a moment."],
  [/See \/info for the names|Set SAMESENSE_PROFILES to its folder/, "Reload the page"],
  [/Leave the task out/, `Choose that under ${control("task")}, or use no profile`],
  [/the task (meaning|duplicate|answer)(, not \w+)?/, (_, task) => `“${TASKS[task]}”`],
  [/Check the labels' column and the task/, `Check ${control("gold")} and ${control("task")}`],
  [/\b([Tt]ext) ([ab])\b/g, (_, word, side) => `${word} ${side.toUpperCase()}`],
  [/\b[ab]_says_more\b/g, (verdict) => VERDICTS[verdict].name],
  [/\bgold value/g, "label"],
  [/\bgold column/g, "column of labels"],
  [/yes\/no or verdict gold, and this gold is graded/, "labels of yes and no, or verdicts, and these are marks"],
  [/\b(the|that) gold\b/g, (_, word) => (word === "the" ? "the labels" : "that label")],
  [/\bcolumn of references\b/, "column of model answers"],
  [/\b(no|the|The) reference\b/g, "$1 model answer"],
  [/Nothing was checked against $/, "Not checked, since it goes beyond the model answer: "],
  [/\bthe default's weights are kept/, "the profile decides as SameSense already does"],
  [/a generate_until task/, "a test in which the model writes its answer"],
  [/Use hybrid for one/, "Use the standard method for one"],
  [/(^|\. )line (?=\d)/g, "$1Line "],
];

/** What stands in quotes is the user's own, such as a column named 'gold', and is left alone. */
export function plain(message) {
  const parts = message.split(/((?<![\w'])'.*?'(?![\w'])|".*?")/);
  const rephrase = (text) => REPHRASINGS.reduce((result, [from, to]) => result.replace(from, to), text);
  return parts.map((part, at) => (at % 2 ? part : rephrase(part))).join("");
}

const MONTHS = "January February March April May June July August September October November December".split(" ");
const month = (number) => MONTHS[number - 1];
const year = (digits) => (digits === "XXXX" ? "" : ` ${digits}`);

function amount(digits) {
  const [whole, fraction] = digits.split(".");
  return whole.replace(/\B(?=(\d{3})+$)/g, ",") + (fraction === "0" ? "" : `.${fraction.padEnd(2, "0")}`);
}

const VALUE_SPELLINGS = [
  [/XXXX-XX-(\d\d)/g, (_, day) => `day ${Number(day)} of the month`],
  [/(\d{4}|XXXX)-(\d\d)-(\d\d)/g, (_, y, m, day) => `${Number(day)} ${month(m)}${year(y)}`],
  [/(\d{4}|XXXX)-(\d\d)\b/g, (_, y, m) => month(m) + year(y)],
  [/(\d{4}|XXXX)-([QH]\d)/g, (_, y, part) => part + year(y)],
  [/\bT(?=\d\d:)/g, ""],
  [/today([+-])(\d+)/g, (_, sign, days) => (sign === "+" ? `in ${days} days` : `${days} days ago`)],
  [/%(-?\d+(?:\.\d+)?)/g, (_, digits) => `${digits.replace(/\.0$/, "")}%`],
  [/(\p{Sc}-?|\b[A-Z]{3} -?)(\d+\.\d+)/gu, (_, sign, digits) => sign + amount(digits)],
];

/** A normalised value as people write it, or null if it would only repeat the text. */
export function plainValue({ text, value }, kind) {
  if (!value || kind === "identifier") return null;
  const spelt = VALUE_SPELLINGS.reduce((result, [from, to]) => result.replace(from, to), value);
  const bare = (words) => words.toLowerCase().replace(/[\s,]/g, "");
  return bare(text).includes(bare(spelt)) ? null : spelt;
}

export function termName(name) {
  const [, stem, side] = name.match(/^(.*?)(?:_([ab\d]))?$/);
  const words = TERMS[stem] ?? capital(stem.replaceAll("_", " "));
  return side ? `${words} ${side.toUpperCase()}` : words;
}
