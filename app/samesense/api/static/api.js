// Calls the service. Every failure becomes an Error whose message can be shown as it is.

import { byId } from "./dom.js";

export const getInfo = () => call("info", {});

export function post(route, body, signal) {
  const headers = {};
  // As bytes: fetch would fail on a mistyped key beyond Latin-1, as if the server were down.
  const key = String.fromCharCode(...new TextEncoder().encode(byId("key").value.trim()));
  if (key) headers.Authorization = `Bearer ${key}`;
  if (body instanceof FormData) return call(route, { method: "POST", headers, body, signal });
  headers["Content-Type"] = "application/json";
  return call(route, { method: "POST", headers, body: JSON.stringify(body), signal });
}

async function call(route, options) {
  const response = await fetch(route, options).catch(() => {
    throw new Error("The server did not answer. Check that it is running, then try again.");
  });
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  if (response.status === 401) {
    byId("access").hidden = false;
    byId("key").focus();
    throw new Error("The key is missing or wrong. Enter it at the top of the page and try again.");
  }
  const message = answer?.error ?? `The server answered with status ${response.status}. Try again.`;
  throw new Error(message, { cause: answer?.error_type });
}
