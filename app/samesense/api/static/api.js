// Calls the service. Every failure becomes an Error whose message can be shown as it is.

import { byId, onSubmit } from "./dom.js";

const SILENCE_SECONDS = 60; // long work sends its progress twice a second
const SLOWEST_UPLOAD = 100_000; // bytes a second
const ENVELOPE_BYTES = 4000; // what a form adds to its files
const NO_ANSWER = "The server did not answer. Check that it is running, then try again.";

let largestBody = Infinity;
const waitingForKey = new Map();

export async function getInfo() {
  const info = await call("info", {});
  largestBody = info.limits.max_body_bytes;
  return info;
}

export const post = (route, fields, watch) =>
  call(route, {
    method: "POST",
    headers: { ...keyHeader(), "Content-Type": "application/json" },
    body: JSON.stringify(fields),
  }, watch);

/** `watch` is {signal, onProgress}. A field that is blank is left out, and a list is repeated. */
export async function upload(route, fields, watch) {
  const entries = Object.entries(fields)
    .flatMap(([name, value]) => [value].flat().map((each) => [name, each]))
    .filter(([, value]) => (value ?? "") !== "");
  const files = entries.map(([, value]) => value).filter((value) => value instanceof File);
  const size = files.reduce((sum, file) => sum + file.size, ENVELOPE_BYTES);
  // Both are checked here, because a browser reports either as a lost connection.
  if (size > largestBody) {
    const names = files.map((file) => file.name).join(" with ");
    throw new Error(`${names} is over this server's limit of ${fileSize(largestBody)}. ` +
      "Split it, or ask whoever runs the server to raise the limit.");
  }
  const body = new FormData();
  for (const [name, value] of entries) body.append(name, value instanceof File ? await copy(value) : value);
  const headers = { ...keyHeader(), Accept: "application/x-ndjson" };
  return call(route, { method: "POST", headers, body }, watch, size / SLOWEST_UPLOAD);
}

export const fileSize = (bytes) =>
  bytes < 2 ** 20 ? `${Math.ceil(bytes / 2 ** 10)} KB` : `${Number((bytes / 2 ** 20).toFixed(1))} MB`;

const copy = (file) =>
  file.arrayBuffer().then((content) => new File([content], file.name), () => {
    throw new Error(`${file.name} is a folder, or has changed since you chose it. Choose the file again.`);
  });

async function call(route, options, { signal, onProgress } = {}, extraSeconds = 0) {
  const silence = new AbortController();
  let timer, response, answer;
  const wait = (seconds) => {
    clearTimeout(timer);
    timer = setTimeout(() => silence.abort(), seconds * 1000);
  };
  try {
    wait(SILENCE_SECONDS + extraSeconds);
    const headers = { ...options.headers, "SameSense-Wording": "page" }; // messages then name controls, not flags
    response = await fetch(route, { ...options, headers, signal: AbortSignal.any([silence.signal, signal ?? []].flat()) });
    for await (const line of jsonLines(response, () => wait(SILENCE_SECONDS))) {
      if (line.progress) onProgress?.(line.progress);
      else answer = line;
    }
  } catch (error) {
    if (silence.signal.aborted) throw new Error("The server has been silent for a minute. Try again.");
    if (!(error instanceof SyntaxError)) throw new Error(NO_ANSWER);
  } finally {
    clearTimeout(timer);
  }
  if (response.status === 401) throw new Error("The key is missing or wrong.", { cause: "unauthorized" });
  if (answer?.error) throw new Error(answer.error, { cause: answer.error_type });
  if (response.ok && answer) return answer;
  throw new Error(response.ok ? NO_ANSWER : `The server answered with status ${response.status}. Try again.`);
}

async function* jsonLines(response, onData) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let open = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    onData();
    const [first, ...others] = part.value.split("\n");
    open += first;
    for (const next of others) {
      yield JSON.parse(open);
      open = next;
    }
  }
  if (open) yield JSON.parse(open);
}

/** As bytes: fetch would fail on a mistyped key beyond Latin-1, as if the server were down. */
function keyHeader() {
  const key = String.fromCharCode(...new TextEncoder().encode(byId("key").value.trim()));
  return key ? { Authorization: `Bearer ${key}` } : {};
}

/** Once the key is right, the last thing that each `asker` wanted is tried again. */
export function askForKey(asker, retry) {
  waitingForKey.set(asker, retry);
  showKeyFault("The key is missing or wrong. Type it here and press Enter.");
}

function showKeyFault(message) {
  byId("access").hidden = false;
  byId("key-error").textContent = message;
  byId("key").ariaInvalid = message ? "true" : null;
  if (!message) return;
  byId("key-help").textContent = ""; // it may still say that an earlier key was right
  byId("key").focus({ preventScroll: true });
  byId("access").scrollIntoView({ block: "nearest" });
}

export function connectKey(isRequired) {
  byId("access").hidden = !isRequired;
  onSubmit(byId("access"), async () => {
    showKeyFault("");
    try {
      await post("similarity/batch", { pairs: [] });
    } catch (error) {
      return showKeyFault(error.message);
    }
    byId("key-help").textContent = "The key is right. The page forgets it when you leave.";
    const retries = [...waitingForKey.values()];
    waitingForKey.clear();
    for (const retry of retries) retry();
  });
}
