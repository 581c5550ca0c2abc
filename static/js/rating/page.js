// The rating page: it joins the queue, the item on screen and the outbox.
import { byId } from "../labels/elements.js";
import { send } from "../labels/requests.js";
import { Clock } from "./clock.js";
import { merged } from "./drafts.js";
import { ItemLabeller } from "./item-labeller.js";
import { hint, showProgress, showSaving, showWaiting, warn } from "./notices.js";
import { Outbox } from "./outbox.js";
import { Queue } from "./queue.js";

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
  send: ({ id, version, draft, seconds, submit, reopen }) => send("PUT", draftUrl(id), { ...draft, version, seconds, submit, reopen }),
  onSaved,
  onRefused,
  onStatus: () => showSaving(outbox),
});
const queue = new Queue({
  request: (have) => send("POST", setup.queue_url, { have }),
  load: (id) => send("GET", draftUrl(id)),
  unsent: (id) => outbox.lastOf(id),
  unsentIds: () => outbox.entries.map((entry) => entry.id),
  onChange: () => (queue.items[0] === labeller.item ? showCounts() : showItem()),
});

function save(item, { submit = false, delay = 0 } = {}) {
  if (item === labeller.item) item.seconds += clock.take();
  const { id, version, base, seconds, wasSubmitted: reopen = false } = item;
  outbox.put({ id, version, base, seconds, submit, reopen, draft: item.history.draft }, delay);
}

function onSaved(entry, { version, progress }) {
  const item = queue.find(entry.id);
  if (item?.version === entry.version) Object.assign(item, { version, base: entry.draft });
  if (!entry.submit) return;
  queue.progress = progress;
  showCounts();
  queue.topUp();
}

function onRefused(entry, { message, answer }) {
  queue.drop(entry.id);
  const item = answer?.item && queue.hold(answer.item);
  if (item) queue.items.unshift(Object.assign(item, { wasSubmitted: item.submitted }));
  const withMine = () => merged(entry.base, entry.draft, item.history.draft);
  const addMine = () => {
    if (item.history.push(withMine())) save(item);
    queue.drop(item.id);
    queue.items.unshift(item);
    showItem();
  };
  const hasOwn = item && JSON.stringify(withMine()) !== JSON.stringify(item.history.draft);
  warn(item ? message : `${message} Your last change to that item was not saved.`, hasOwn && { caption: "Add my changes", act: addMine });
  if (queue.items[0] !== labeller.item) showItem();
  queue.fetch();
}

function showCounts() {
  showProgress(queue.progress, outbox.entries.filter((entry) => entry.submit && !entry.reopen).length);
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
  hint(item.wasSubmitted ? "You submitted this item. If you change it, submit it again." : "");
  scrollTo(0, 0);
  shown = { at: performance.now(), draft: labeller.draft };
}

/** Returns the field that has to be filled in first, if there is one. */
function submit(asClean) {
  const { draft, item } = labeller;
  const unclassed = labeller.placed.find((entry) => entry.needsClass);
  const lacking = labeller.form.lacking(draft.response);
  if (unclassed) {
    labeller.goTo(unclassed);
    return hint("This label needs a class or a comment.");
  }
  if (lacking) {
    hint(lacking.dataset.lacking);
    return lacking.type !== "radio" && lacking.type !== "hidden" && lacking;
  }
  const isUnmarked = byId("clean") && !draft.labels.length && !item.wasSubmitted;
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
  back: () => queue.goBack().catch((error) => warn(error.message)),
  moreContext: () => byId("more-context").click(),
  differences: () => byId("differences").click(),
});

// After a click on the link or on a switch, the keys go on where they were.
root.addEventListener("mousedown", (event) => event.target.closest(".translate") && event.preventDefault());
root.querySelector(".rating-bar").addEventListener("change", () => (showNearestContext(), labeller.focus()));
addEventListener("beforeunload", (event) => outbox.entries.length && (outbox.error || !outbox.isDurable) && event.preventDefault());
document.addEventListener("visibilitychange", () => outbox.flush());
// What an earlier page left unsent goes first, so that the items arrive with those changes in them.
outbox.flush().then(() => queue.fetch());
