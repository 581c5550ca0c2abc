// The labelling page: it joins the queue, the item on screen and the outbox.
import { markOf } from "../labels/describing.js";
import { csrfToken, send } from "../labels/requests.js";
import { Bench } from "./item-labelling.js";
import { Clock } from "./clock.js";
import { merged } from "./drafts.js";
import { watchCommands, watchHotkeys } from "./keys.js";
import { drawList } from "./list.js";
import { hint, showProgress, showSaving, showWaiting, warn } from "./notices.js";
import { Outbox } from "./outbox.js";
import { Palette } from "./palette.js";
import { drawEntries } from "./places.js";
import { Queue } from "./queue.js";
import { ResponseForm } from "./response.js";
import { Stage } from "./stage.js";

// Typing and sliding are sent once they pause.
const STROKE_MS = 400;
// Nobody reads an item this fast: it is the second half of a double press.
const TOO_SOON_MS = 300;
// On the scale, “flawed” begins here.
const BROKEN_BELOW = 33;

const part = (id) => document.getElementById(id);
const root = part("desk");
const setup = JSON.parse(part("desk-setup").textContent);
const request = (method, url, body) => send(method, url, csrfToken(root.dataset.csrf), body);
const draftUrl = (id) => setup.draft_url.replace("/0/", `/${id}/`);
const needsClass = (label) => setup.classes && !label.classes.length && !label.comment.trim();
const findsFault = ({ labels, response }) => ("score" in response ? response.score < BROKEN_BELOW : labels.length > 0);
const clock = new Clock();
let bench = null;
let entries = [];
let shown = { at: 0, draft: null };

const outbox = new Outbox({
  name: setup.outbox,
  send: ({ id, version, draft, seconds, submit, reopen }) =>
    request("PUT", draftUrl(id), { ...draft, version, seconds, submit, reopen }),
  onSaved,
  onRefused,
  onStatus: () => showSaving(outbox),
});
const queue = new Queue({
  request: (have) => request("POST", setup.queue_url, { have }),
  load: (id) => request("GET", draftUrl(id)),
  unsent: (id) => outbox.lastOf(id),
  unsentIds: () => outbox.entries.map((entry) => entry.id),
  onChange: () => (queue.items[0] === bench?.item ? showCounts() : showItem()),
});
const stage = new Stage(part("item"), {
  byCharacter: () => part("by-character")?.checked,
  onSelect: (place) => act(() => bench.select(place)),
  onPoint: (place) => act(() => bench.point(place)),
});
const palette = new Palette(part("palette"), (slug) => run(slug ? "class" : "resume", slug));
const form = new ResponseForm(part("response"), (field, value, isChoice) => {
  const { [field]: _, ...others } = bench.draft.response;
  const response = value === undefined ? others : { ...others, [field]: value };
  act(() => bench.change({ ...bench.draft, response }, isChoice ? null : field));
});

function save(item, { submit = false, delay = 0 } = {}) {
  if (item === bench?.item) item.seconds += clock.take();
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
  if (queue.items[0] !== bench?.item) showItem();
  queue.fetch();
}

function showCounts() {
  showProgress(queue.progress, outbox.entries.filter((entry) => entry.submit && !entry.reopen).length);
  showWaiting(bench ? null : queue.standing);
  for (const back of root.querySelectorAll("[data-command=back]")) back.disabled = !queue.canGoBack;
}

function showItem() {
  const [item] = queue.items;
  const seconds = clock.take();
  if (bench) bench.item.seconds += seconds;
  const onChange = (stroke) => save(item, { delay: stroke ? STROKE_MS : 0 });
  bench = item && new Bench({ item, taxonomy: setup.taxonomy, textAt: (place) => stage.textAt(place), onChange });
  part("work").hidden = !item;
  showCounts();
  if (!item) return;
  root.dataset.item = item.id;
  stage.show(item.html);
  draw(true);
  hint(item.wasSubmitted ? "You submitted this item. If you change it, submit it again." : "");
  scrollTo(0, 0);
  resume();
  shown = { at: performance.now(), draft: bench.draft };
}

function draw(afresh = false) {
  const { draft, current, selection, item } = bench;
  const marked = bench.entries.map((entry) => ({ ...entry, mark: { ...markOf(entry.label, setup.taxonomy), proposed: Boolean(entry.offer) } }));
  // Redrawing the text would end a selection that a finger is still making.
  if (afresh || draft !== bench.drawn) entries = drawEntries(part("item"), marked);
  bench.drawn = draft;
  stage.light(selection ?? current?.label);
  palette.show(current?.offer ? null : current?.label, Boolean(selection ?? current));
  form.show(draft, afresh);
  part("undo").disabled = !item.history.canUndo;
  part("redo").disabled = !item.history.canRedo;
  if (!setup.spans) return;
  drawList(part("labels"), entries, bench, needsClass);
  part("comment").disabled = !(selection ?? current);
  if (afresh || document.activeElement !== part("comment")) part("comment").value = current?.label.comment ?? "";
  if (part("clean")) [part("clean").hidden, part("submit").hidden] = [draft.labels.length > 0, !draft.labels.length];
}

function act(action) {
  if (!bench) return undefined;
  hint();
  const result = action();
  if (bench) draw();
  return result;
}

function resume() {
  const first = !setup.spans && part("response").querySelector("[data-first]");
  if (first) first.focus({ preventScroll: true }), first.select();
  else stage.focus();
}

function choose(entry) {
  if (!entry) return;
  bench.choose(entry.key);
  stage.goTo(entry.label);
}

function step(by) {
  const index = entries.findIndex((entry) => entry.key === bench.currentKey);
  choose(entries.at(index < 0 ? Math.min(by, 0) : (index + by) % entries.length));
}

function submit(asClean) {
  const { draft, item } = bench;
  const unclassed = entries.find((entry) => !entry.offer && needsClass(entry.label));
  const lacking = form.lacking(draft.response);
  if (unclassed) return choose(unclassed), hint("This label needs a class or a comment.");
  if (lacking) return hint(lacking.dataset.lacking), ["radio", "checkbox"].includes(lacking.type) || lacking.focus();
  const isUnmarked = part("clean") && !draft.labels.length && !item.wasSubmitted;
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

const orAskToSelect = (acted) => acted || hint("Select what is wrong first.");
const entryOf = (key) => entries.find((entry) => entry.key === key);

// Each takes the value of its button, or the key of the row that the button is in.
const COMMANDS = {
  class: (slug) => orAskToSelect(bench.toggleClass(slug)),
  severity: (severity) => orAskToSelect(bench.edit(() => ({ severity }))),
  choose: (key) => choose(entryOf(key)),
  previous: () => step(-1),
  next: () => step(1),
  accept: (key) => bench.accept(entryOf(key)) && choose(bench.current),
  remove: (key) => bench.remove(entryOf(key)),
  move: () => bench.move(),
  comment: (key) => (key ? bench.choose(key) : orAskToSelect(bench.selection ?? bench.current)),
  undo: () => bench.travel("undo"),
  redo: () => bench.travel("redo"),
  cancel: () => {
    if (part("keys").matches(":popover-open")) part("keys").hidePopover();
    else if (!document.activeElement.matches("input, textarea")) bench.select(null);
  },
  resume: () => {},
  submit: () => submit(false),
  clean: () => submit(true),
};

function run(command, value) {
  if (command === "back") return queue.goBack().catch((error) => warn(error.message));
  act(() => COMMANDS[command](value));
  if (!bench || ["submit", "clean"].includes(command)) return undefined;
  if (["undo", "redo"].includes(command)) draw(true);
  return command === "comment" && part("comment")?.disabled === false ? part("comment").focus() : resume();
}

root.addEventListener("click", ({ target, detail }) => {
  const control = target.closest("[data-command]");
  // After the first click of two, another row or another item may be under the pointer.
  if (control && detail < 2) run(control.dataset.command, control.value || control.closest("[data-key]")?.dataset.key);
});
root.addEventListener("mousedown", (event) => event.target.closest("[data-command], [popovertarget], .translate") && event.preventDefault());
// After a switch, the keys go on where they were.
root.querySelector(".desk-bar").addEventListener("change", () => (stage.showNearestContext(), resume()));
part("comment")?.addEventListener("input", ({ target }) => act(() => bench.edit(() => ({ comment: target.value }), "comment")));
addEventListener("beforeunload", (event) => outbox.entries.length && (outbox.error || !outbox.isDurable) && event.preventDefault());
document.addEventListener("visibilitychange", () => outbox.flush());
watchCommands(run);
watchHotkeys(root);
// What an earlier page left goes first, so that the items arrive as that leaves them.
outbox.flush().then(() => queue.fetch());
