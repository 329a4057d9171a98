// Puts figures and values into the page's own words.

import { TERMS } from "./labels.js";

export const figure = (value, digits = 2) => value?.toFixed(digits) ?? "–";

/** Never 0% or 100% for what is only nearly certain. */
export const chance = (share) => (share < 0.01 ? "under 1%" : share > 0.99 ? "over 99%" : percent(share));

export const percent = (share) => `${Math.round(share * 100)}%`;

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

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
