// The rating page: it joins the queue, the item on screen and the outbox.
import { byId } from "../labels/elements.js";
import { send } from "../labels/requests.js";
import { Clock } from "./clock.js";
import { merged, same } from "./drafts.js";
import { ItemLabeller } from "./item-labeller.js";
import { hint, showProgress, showSaving, showWaiting, warn } from "./notices.js";
import { Outbox } from "./outbox.js";
import { Queue } from "./queue.js";
import { confirmDiscarding, copyOf, download } from "./unsent.js";

// Typing and sliding are sent once they pause.
const PAUSE_MS = 400;
// Nobody reads an item this fast: it is the second half of a double press.
const TOO_SOON_MS = 300;
// On the scale, “flawed” begins here.
const BROKEN_BELOW = 33;

const root = byId("rating-page");
const setup = JSON.parse(byId("rating-setup").textContent);
const draftUrl = (id) => setup.draft_url.replace("/0/", `/${id}/`);
const findsFault = ({ labels, response }) => ("score" in response ? response.score < BROKEN_BELOW : labels.length > 0);
const clock = new Clock();
let shown = { at: 0, draft: null };

const labeller = new ItemLabeller(setup, (item, isUnfinished) => save(item, { delay: isUnfinished ? PAUSE_MS : 0 }));
const outbox = new Outbox({
  name: setup.outbox,
  send: ({ id, version, draft, seconds, submit, reopen }) => {
    return send("PUT", draftUrl(id), { ...draft, version, seconds, submit, reopen, postpone: true });
  },
  onSaved,
  onRefused,
  onStatus: () => showSaving(outbox, actionsFor),
});
const queue = new Queue({
  request: async (have) => {
    const answer = await send("POST", setup.queue_url, { have });
    // Only an open session hands out items.
    byId("postponed").hidden = true;
    return answer;
  },
  load: (id) => send("GET", draftUrl(id)),
  outbox,
  onChange: () => (queue.items[0] === labeller.item ? showCounts() : showItem()),
});

function save(item, { submit = false, delay = 0 } = {}) {
  if (item === labeller.item) item.seconds += clock.take();
  const { id, copy, title, version, base, seconds, rating } = item;
  const { session } = setup;
  outbox.put({ id, copy, title, session, version, base, seconds, submit, reopen: Boolean(rating), draft: item.history.draft }, delay);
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
  queue.topUp();
}

/** Forgets this page's copy of an item. `next` is shown at once; else the server says whether the item comes again. */
function replaceItem(id, next) {
  queue.drop(id);
  if (next) queue.items.unshift(next);
  if (next || queue.items[0] !== labeller.item) showItem();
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
  if (newer || entries.some((entry) => entry.submit)) replaceItem(last.id, newer);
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
    replaceItem(item.id, item);
  };
  const retry = () => {
    outbox.retry(copy);
    if (last.submit) replaceItem(last.id);
  };
  const discard = () => {
    if (!confirmDiscarding()) return;
    outbox.discard(copy);
    if (!newer) replaceItem(last.id);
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
  const seconds = clock.take();
  if (labeller.item) labeller.item.seconds += seconds;
  byId("work").hidden = !item;
  labeller.show(item);
  showCounts();
  if (!item) return;
  root.dataset.item = item.id;
  showNearestContext();
  hint(item.rating && !labeller.hasChanges ? "You submitted this item. If you change it, submit it again." : "");
  scrollTo(0, 0);
  shown = { at: performance.now(), draft: labeller.draft };
}

/** Returns the field that has to be filled in first, if there is one. */
function submit(asClean) {
  const { draft, item } = labeller;
  const lacking = labeller.form.lacking(draft.response);
  if (labeller.asksAboutSelection() || labeller.asksAboutLabel()) return undefined;
  if (lacking) {
    hint(lacking.dataset.lacking);
    return lacking.type !== "radio" && lacking.type !== "hidden" && lacking;
  }
  const isUnmarked = byId("clean") && !draft.labels.length && !item.rating;
  if (isUnmarked && !asClean) return hint("Nothing is marked. If the output has no errors, press Shift+Enter.");
  if (item.empty && !findsFault(draft)) {
    hint("This output is empty. To rate it like this anyway, submit it again.");
    if (shown.queried !== draft) return (shown = { at: performance.now(), draft, queried: draft });
  }
  if (draft === shown.draft && performance.now() - shown.at < TOO_SOON_MS) return undefined;
  save(item, { submit: true });
  queue.advance();
  return showItem();
}

Object.assign(labeller.commands, {
  submit: () => submit(false),
  clean: () => submit(true),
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
