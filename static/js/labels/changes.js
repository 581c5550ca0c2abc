// Sends changes to the server one after another, says how each went, and keeps the way back.
import { commandButton, create } from "./elements.js";

const TOAST_MS = 8000;
// The server would give these answers again. After any other failure, the next try must be of the same step.
const FINAL_REFUSALS = [400, 404, 409];
const toast = create("p.toast.change-toast", { role: "status", hidden: true });
const undoable = [];
const redoable = [];
let hiding;
let queue = Promise.resolve();
let waiting = 0;

document.body.append(toast);

export function say(message, ...more) {
  toast.replaceChildren(message, ...more);
  toast.hidden = false;
  clearTimeout(hiding);
  hiding = setTimeout(() => (toast.hidden = true), TOAST_MS);
}

export const sayFailure = (error) => say(`Not saved. ${error.message}`);

function enqueue(work) {
  waiting += 1;
  const done = queue.then(work).finally(() => (waiting -= 1));
  queue = done.catch(() => null);
  return done;
}

/**
 * `work()` makes the change and gives `{message, undo}`, where `undo` is the work that reverses it. The promise fails
 * as `work` does.
 */
export function change(work) {
  return enqueue(async () => {
    const { message, undo } = await work();
    if (!undo) return say(message);
    undoable.push(undo);
    redoable.length = 0;
    say(message, commandButton("undo", "", "Undo"));
  });
}

async function reverse(from, to, done, none) {
  if (!from.length) return say(none);
  const work = from.pop();
  try {
    const { undo } = await work();
    if (undo) to.push(undo);
    say(done);
  } catch (error) {
    if (!FINAL_REFUSALS.includes(error.status)) from.push(work);
    sayFailure(error);
  }
}

export const undoLast = () => enqueue(() => reverse(undoable, redoable, "Undone.", "Nothing to undo."));

export const redoLast = () => enqueue(() => reverse(redoable, undoable, "Redone.", "Nothing to redo."));

addEventListener("beforeunload", (event) => waiting && event.preventDefault());
