// The rating page: it joins the queue, the item or document on screen and the outbox.
import { byId } from "../labels/elements.js";
import { send } from "../labels/requests.js";
import { DocumentLabeller } from "./document-labeller.js";
import { DocumentQueue } from "./document-queue.js";
import { merged, same } from "./drafts.js";
import { ItemLabeller } from "./item-labeller.js";
import { showProgress, showSaving, showWaiting, warn } from "./notices.js";
import { Outbox } from "./outbox.js";
import { Queue } from "./queue.js";
import { confirmDiscarding, copyOf, download } from "./unsent.js";

// Typing and sliding are sent once they pause.
const PAUSE_MS = 400;

const root = byId("rating-page");
const setup = JSON.parse(byId("rating-setup").textContent);
const draftUrl = (id) => setup.draft_url.replace("/0/", `/${id}/`);
const documentUrl = (id) => `${setup.queue_url}${id}/`;
const bodyOf = ({ version, draft, seconds, submit, reopen }) => ({ ...draft, version, seconds, submit, reopen, postpone: true });
const [PageLabeller, PageQueue] = setup.documents ? [DocumentLabeller, DocumentQueue] : [ItemLabeller, Queue];
// The document behind which the next one has been asked for.
let fetchedBehind;

const labeller = new PageLabeller(setup, {
  onChange: (item, isUnfinished) => {
    save(item, { delay: isUnfinished ? PAUSE_MS : 0 });
    fetchAhead();
  },
  onSubmit: submit,
});
const outbox = new Outbox({
  name: setup.outbox,
  send: (entry) => send("PUT", draftUrl(entry.id), bodyOf(entry)),
  sendTogether: async (entries) => {
    const work = entries.map((entry) => ({ id: entry.id, ...bodyOf(entry) }));
    const { segments, progress } = await send("PUT", documentUrl(entries[0].document), { segments: work });
    return segments.map((receipt) => ({ ...receipt, progress }));
  },
  onSaved,
  onRefused,
  onStatus: () => showSaving(outbox, actionsFor),
});
const queue = new PageQueue({
  request: async (have) => {
    const answer = await send("POST", setup.queue_url, { have, ahead: labeller.isNearlyDone });
    // Only an open session hands out items.
    byId("postponed").hidden = true;
    return answer;
  },
  load: (id) => send("GET", setup.documents ? documentUrl(id) : draftUrl(id)),
  outbox,
  onChange: () => (queue.items[0] === labeller.shown ? showCounts() : showItem()),
});

function save(item, { submit = false, delay = 0 } = {}) {
  const { id, document, copy, title, version, base, seconds, rating } = item;
  const { session } = setup;
  outbox.put({ id, document, copy, title, session, version, base, seconds, submit, reopen: Boolean(rating), draft: item.history.draft }, delay);
}

/** A document is long work, so the next one is claimed only near the end of this one. */
function fetchAhead() {
  if (!labeller.isNearlyDone || fetchedBehind === labeller.shown) return;
  fetchedBehind = labeller.shown;
  queue.fetch();
}

function onSaved(entry, { version, progress, postponed }) {
  const item = queue.find(entry.id);
  if (item && copyOf(item) === copyOf(entry) && item.version === entry.version) Object.assign(item, { version, base: entry.draft });
  if (!entry.submit) return;
  byId("postponed").hidden = !postponed;
  // The server counts a postponed rating only later, but the rater has done it.
  if (!postponed) queue.progress = progress;
  else if (queue.progress && !entry.reopen) queue.progress.done += 1;
  showCounts();
  queue.topUp(entry);
}

/** Forgets this page's copy of an item. `next` is shown at once; else the server says whether the item comes again. */
function replaceItem(entry, next) {
  queue.replace(entry, next);
  if (next || queue.items[0] !== labeller.shown) showItem();
  queue.fetch();
}

const withChanges = (entry, item) => merged(entry.base, entry.draft, item.history.draft);

function onRefused(copy, { message, answer }) {
  const entries = outbox.entriesOf(copy);
  const last = entries.at(-1);
  const newer = answer?.item && queue.hold(answer.item);
  if (newer && same(withChanges(last, newer), newer.history.draft)) {
    outbox.discard(copy);
    warn(message);
  }
  if (newer || entries.some((entry) => entry.submit)) replaceItem(last, newer);
}

/** What a rater can do with work that the server refused. */
function actionsFor(copy) {
  const entries = outbox.entriesOf(copy);
  const last = entries.at(-1);
  const newer = outbox.refusals.get(copy).answer?.item;
  const addMine = () => {
    const item = queue.find(last.id) ?? queue.hold(newer);
    if (item.history.push(withChanges(last, item))) save(item);
    outbox.discard(copy);
    replaceItem(last, item);
  };
  const retry = () => {
    outbox.retry(copy);
    if (last.submit) replaceItem(last);
  };
  const discard = () => {
    if (!confirmDiscarding()) return;
    outbox.discard(copy);
    if (!newer) replaceItem(last);
  };
  return { ...(newer ? { "Add my changes": addMine } : { "Try again": retry }), Download: () => download(entries), Discard: discard };
}

function showCounts() {
  showProgress(queue.progress, outbox.waiting.filter((entry) => entry.submit && !entry.reopen).length);
  showWaiting(labeller.item ? null : queue.emptyBecause);
  for (const back of root.querySelectorAll("[data-command=back]")) back.disabled = !queue.canGoBack;
}

function showNearestContext() {
  for (const before of root.querySelectorAll(".context.before")) before.scrollTop = before.scrollHeight;
}

function showItem() {
  const [item] = queue.items;
  byId("work").hidden = !item;
  labeller.show(item);
  showCounts();
  if (!item) return;
  root.dataset.item = item.id;
  showNearestContext();
}

function submit(items) {
  for (const item of items) save(item, { submit: true });
  queue.advance();
  showItem();
  // A document in which nothing was changed sends nothing, so no answer follows.
  if (!items.length) queue.fetch();
}

Object.assign(labeller.commands, {
  back: () => labeller.asksAboutSelection() || queue.goBack().catch((error) => warn(error.message)),
  discardChanges: () => labeller.discardChanges(),
  retry: () => outbox.flush(),
  download: () => download(outbox.entries),
  moreContext: () => byId("more-context").click(),
  differences: () => byId("differences").click(),
});

// After a click on the link or on a switch, the keys go on where they were.
root.addEventListener("mousedown", (event) => event.target.closest(".translate") && event.preventDefault());
root.querySelector(".rating-bar").addEventListener("change", () => (showNearestContext(), labeller.focus()));
addEventListener("beforeunload", (event) => {
  const isStuck = outbox.entries.length && (outbox.error || outbox.refusals.size || !outbox.isDurable);
  if (isStuck || labeller.selection) event.preventDefault();
});
document.addEventListener("visibilitychange", () => outbox.flush());
// What an earlier page left unsent goes first, so that the items arrive with those changes in them.
outbox.flush().then(() => queue.fetch());
