// Starts the five views, and shows the one that the address names.

import { connectKey, getInfo } from "./api.js";
import { byId } from "./dom.js";
import { connectProfiles } from "./profiles.js";
import { connectFileDrop } from "./source.js";
import { answers } from "./view-answers.js";
import { compare } from "./view-compare.js";
import { documents } from "./view-documents.js";
import { duplicates } from "./view-duplicates.js";
import { evaluate } from "./view-evaluate.js";

const VIEWS = { compare, documents, answers, duplicates, evaluate };

/** A hidden view keeps its input, its result and its running work. */
function showView() {
  const links = [...document.querySelectorAll("nav a")];
  const current = links.find((link) => link.hash === location.hash) ?? links[0];
  for (const link of links) {
    link.ariaCurrent = link === current ? "page" : null;
    byId(`${link.hash.slice(1)}-view`).hidden = link !== current;
  }
  document.title = `${current.textContent} · SameSense`;
}

try {
  const info = await getInfo();
  byId("version").textContent = info.version;
  connectKey(info.key_required);
  connectFileDrop();
  for (const [name, connect] of Object.entries(VIEWS)) {
    const form = byId(`${name}-view`).querySelector("form");
    connect(form, (part) => form.querySelector(`[data-part=${part}]`), info);
  }
  connectProfiles(info.profiles);
  addEventListener("hashchange", showView);
  showView();
} catch (error) {
  byId("start-error").textContent = `${error.message} Reload the page when the server is ready.`;
}
