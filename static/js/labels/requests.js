// JSON requests to the REST routes. A failure is an Error with words for a person, and any `status` and `answer`.

import { currentCsrfToken } from "../forms.js";

const TIMEOUT_MS = 30_000;

const wordsOf = (value) => (typeof value === "object" ? Object.values(value ?? {}).map(wordsOf).join(" ") : value);

let pageToken;

function csrfToken() {
  pageToken = document.querySelector("[data-csrf]")?.dataset.csrf ?? pageToken;
  return currentCsrfToken() ?? pageToken;
}

export async function send(method, url, body) {
  let response;
  try {
    response = await fetch(url, {
      method,
      headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
  } catch {
    throw new Error("The server does not answer.");
  }
  const answer = await response.json().catch(() => null);
  if (response.ok && (answer || response.status === 204)) return answer;
  const reason = answer ? (answer.detail ?? wordsOf(answer)) : `The server answered ${response.status}.`;
  const message = response.status === 401 ? "You are signed out. Sign in again in another tab." : reason;
  throw Object.assign(new Error(message), { status: response.status, answer });
}

/** `crypto.randomUUID` is missing on plain http, which teams use inside their network. */
export function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}
