// What the page says about itself: whether work is saved, how far the session is, and what went wrong.
import { byId, create } from "../labels/elements.js";
import { titlesOf } from "./unsent.js";

const MOST_TITLES = 10;
// By copy of an item, the notice of its refusal.
const refusalNotices = new Map();

function setText(element, text) {
  // A screen reader repeats a live region that is written again.
  if (element.textContent !== text) element.textContent = text;
}

export function listOfTitles(entries) {
  const titles = titlesOf(entries);
  const named = titles.slice(0, MOST_TITLES).flatMap((title, index) => [index > 0 && ", ", create("bdi", {}, title)]);
  return titles.length > MOST_TITLES ? [...named, ` and ${titles.length - MOST_TITLES} more`] : named;
}

/** `actions` has a function for each button, by its caption. */
export function noticeWith(tone, content, actions) {
  const buttons = Object.entries(actions).map(([caption, onclick]) => create("button.button.small", { type: "button", onclick }, caption));
  return create(`div.notice.${tone}.with-buttons`, { role: "alert" }, create("p", {}, ...content), ...buttons);
}

/** `actionsFor(copy)` gives the buttons for an item that the server refused. */
export function showSaving(outbox, actionsFor) {
  const { entries, waiting, refusals, error, isDurable, isStuckElsewhere } = outbox;
  const state = error || refusals.size || isStuckElsewhere ? "failed" : entries.length ? "saving" : "saved";
  byId("saving").dataset.state = state;
  setText(byId("saving"), { failed: "Not saved", saving: "Saving…", saved: "Saved" }[state]);
  for (const remark of document.querySelectorAll("[data-if-saved]")) remark.hidden = state !== "saved";

  const kept = isDurable ? "Your changes are kept in this browser" : "Keep this page open: your changes are only here";
  const when = error?.answer?.code === "closed" ? "if its lead reopens it" : "as soon as that is possible";
  byId("unsaved-elsewhere").hidden = !isStuckElsewhere || Boolean(error);
  byId("unsaved").hidden = !error;
  setText(byId("unsaved-reason"), error ? `${error.message} ${kept}, and will be sent ${when}.` : "");
  byId("unsaved-items").replaceChildren(...listOfTitles(error ? waiting : []).filter(Boolean));

  for (const [copy, notice] of refusalNotices) if (!refusals.has(copy)) notice.remove(), refusalNotices.delete(copy);
  for (const [copy, { message }] of refusals) {
    if (refusalNotices.has(copy)) continue;
    const content = ["Not saved: ", ...listOfTitles(outbox.entriesOf(copy)), `. ${message} ${kept}.`];
    refusalNotices.set(copy, byId("notices").appendChild(noticeWith("error", content, actionsFor(copy))));
  }
}

export function showProgress(progress, unsent) {
  if (!progress) return;
  const done = progress.done + unsent;
  const total = Math.max(done, progress.total);
  Object.assign(byId("progress"), { max: total || 1, value: done });
  setText(byId("progress-text"), `${done.toLocaleString("en")} of ${progress.estimated ? "about " : ""}${total.toLocaleString("en")}`);
}

/** Each of the `segments` on screen is {number, isRated, isCurrent}. */
export function showDocumentProgress(segments) {
  const steps = byId("segment-steps");
  const rated = segments.filter((segment) => segment.isRated).length;
  setText(byId("segments-rated"), `${rated} of ${segments.length} rated`);
  byId("unrated").disabled = rated === segments.length;
  if (steps.children.length !== segments.length) steps.replaceChildren(...segments.map(() => create("span")));
  segments.forEach(({ number, isRated, isCurrent }, index) => {
    const step = Object.assign(steps.children[index], { title: `Segment ${number}` });
    Object.assign(step.dataset, { command: "segment", value: index });
    step.classList.toggle("is-rated", isRated);
    step.classList.toggle("is-current", isCurrent);
  });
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

/** Stays until it is closed. */
export function warn(message) {
  if ([...byId("notices").querySelectorAll(".warning > p")].some((each) => each.textContent === message)) return;
  const notice = noticeWith("warning", [message], { Close: () => notice.remove() });
  byId("notices").append(notice);
}
