// The profiles that can be chosen: the server's, and those fitted in this tab, which outlast a reload.

import { asFile, button, byId, downloadButton, html, replace, save } from "./dom.js";
import { TASKS } from "./labels.js";

const STORED = "samesense-profiles";

export const profiles = new Map(); // by a menu's value: a name on the server, or a File
const fitted = new Map(); // by File: {name, base64, task}
const listeners = [];

export const onProfilesChange = (listener) => listeners.push(listener);

export const taskOf = (profile) => fitted.get(profile)?.task;

export const profileName = (profile) =>
  (profile.name ?? profile) + (taskOf(profile) ? `, for “${TASKS[taskOf(profile)]}”` : "");

export function connectProfiles(onServer) {
  for (const name of onServer) profiles.set(`server ${name}`, name);
  withStorage(() => JSON.parse(sessionStorage.getItem(STORED) ?? "[]").forEach(add));
  changed();
}

/** `file` is as /fit sends it. Returns the name that it gets, which no other profile has. */
export function keepProfile(file, task) {
  let name = file.name;
  for (let number = 2; profiles.has(`file ${name}`); number++) name = file.name.replace(/\.json$/, `-${number}.json`);
  add({ ...file, name, task });
  changed();
  return name;
}

function add(stored) {
  const file = asFile(stored);
  profiles.set(`file ${file.name}`, file);
  fitted.set(file, stored);
}

function forget(file) {
  profiles.delete(`file ${file.name}`);
  fitted.delete(file);
  changed();
}

function changed() {
  withStorage(() => (fitted.size ? sessionStorage.setItem(STORED, JSON.stringify([...fitted.values()])) : sessionStorage.removeItem(STORED)));
  const row = ([file, stored]) =>
    html("div", { class: "controls", role: "group", "aria-label": file.name },
      html("bdi", {}, profileName(file)),
      downloadButton("Download", file.name, () => save(stored)),
      button("Forget it", () => forget(file), { class: "link" }));
  replace(byId("profile-list"), [...fitted].map(row));
  byId("profiles").hidden = fitted.size === 0;
  for (const listener of listeners) listener();
}

/** Storage may be full or switched off. The profiles then last until the page is left. */
function withStorage(action) {
  try {
    action();
  } catch (error) {
    console.warn(error);
  }
}
