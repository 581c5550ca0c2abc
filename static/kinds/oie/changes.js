// Sends changes one after another, says how they went, and keeps the way back.
import { create } from "../../js/labels/elements.js";
import { csrfToken, send } from "../../js/labels/requests.js";
import { refresh } from "./refreshing.js";

const TOAST_MS = 8000;
const tools = () => document.getElementById("tuple-tools");
const undoable = [];
const toast = create("p.toast.change-toast", { role: "status", hidden: true });
let hiding;
let queue = Promise.resolve();
let waiting = 0;
let known;

document.body.append(toast);

/** What the server put on the page. An edit may empty a filtered page, and its undo must still work. */
export function page() {
  if (tools()) known = { ...JSON.parse(tools().querySelector("script").textContent), csrf: tools().dataset.csrf };
  return known;
}

export const request = (method, path, body) => send(method, page().url + path, csrfToken(page().csrf), body);

export function say(message, ...more) {
  toast.replaceChildren(message, ...more);
  toast.hidden = false;
  clearTimeout(hiding);
  hiding = setTimeout(() => (toast.hidden = true), TOAST_MS);
}

/** `work()` makes the change and gives `{message, undo}`. The promise fails as `work` does. */
export function change(work) {
  waiting += 1;
  const done = queue.then(work).then(({ message, undo }) => {
    if (undo) undoable.push(undo);
    say(message, undo ? create("button.button.small", { type: "button", onclick: undoLast }, "Undo") : "");
  });
  queue = done.catch(() => null).then(() => void (--waiting || refresh()));
  return done;
}

/** For changes that have no form to show a failure in. */
export const changeNow = (work) => change(work).catch((error) => say(`Not saved. ${error.message}`));

function undoLast() {
  changeNow(async () => {
    if (!undoable.length) return { message: "Nothing to undo." };
    await undoable.at(-1)().catch((error) => {
      // The server refused it, and would again.
      if (error.status) undoable.pop();
      throw error;
    });
    undoable.pop();
    return { message: "Undone." };
  });
}

/** Which example, system and tuple or relation a line of the sentence view is. */
export function placeOf(element) {
  const { tuple, relation } = element.closest(".tuple")?.dataset ?? {};
  return {
    example: Number(element.closest("[data-example]").dataset.example),
    system: element.closest("[data-system]")?.dataset.system,
    ...(tuple ? { tuple_index: Number(tuple) } : { relation_key: relation }),
  };
}

document.addEventListener("keydown", (event) => {
  const isUndo = (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key.toLowerCase() === "z";
  if (!isUndo || !page() || event.target.closest("input, textarea, dialog, .label-editor")) return;
  event.preventDefault();
  undoLast();
});

window.addEventListener("beforeunload", (event) => {
  if (waiting) event.preventDefault();
});
