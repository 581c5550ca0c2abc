// What the page says about itself: whether work is saved, how far the session is, and what went wrong.
import { byId, create } from "../labels/elements.js";

function setText(element, text) {
  // A screen reader repeats a live region that is written again.
  if (element.textContent !== text) element.textContent = text;
}

export function showSaving({ entries, error, isDurable }) {
  const state = error ? "failed" : entries.length ? "saving" : "saved";
  byId("saving").dataset.state = state;
  setText(byId("saving"), { failed: "Not saved", saving: "Saving…", saved: "Saved" }[state]);
  const kept = isDurable ? "Your changes are kept in this browser" : "Keep this page open: your changes are only here";
  byId("unsaved").hidden = !error;
  setText(byId("unsaved"), error ? `${error.message} ${kept}, and will be sent as soon as that is possible.` : "");
}

export function showProgress(progress, unsent) {
  if (!progress) return;
  const done = progress.done + unsent;
  const total = Math.max(done, progress.total);
  Object.assign(byId("progress"), { max: total || 1, value: done });
  setText(byId("progress-text"), `${done.toLocaleString("en")} of ${progress.estimated ? "about " : ""}${total.toLocaleString("en")}`);
}

/** Says why there is no item, in the place of one. */
export function showWaiting(reason) {
  byId("waiting").hidden = !reason;
  const state = reason?.answer?.code === "closed" ? "closed" : reason instanceof Error ? "failed" : reason;
  for (const message of byId("waiting").children) message.hidden = message.dataset.when !== state;
  if (state === "failed") setText(byId("waiting-reason"), reason.message);
}

/** A remark that stays until the next action. */
export const hint = (text = "") => setText(byId("hint"), text);

/** Stays until it is closed. `offer` is a {caption, act} to put beside the message. */
export function warn(message, offer) {
  const button = (caption, act) => create("button.button.small", { type: "button", onclick: () => (notice.remove(), act?.()) }, caption);
  const buttons = [offer && button(offer.caption, offer.act), button(offer ? "Discard them" : "Close")];
  const notice = create("div.notice.warning.with-buttons", { role: "alert" }, create("p", {}, message), ...buttons);
  byId("notices").append(notice);
}
