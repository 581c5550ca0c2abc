// Error labels on a tuple, on one of its parts, or on a missed gold relation.
import { hotkeyOf, LabelEditor } from "../../js/labels/editor.js";
import { newKey } from "../../js/labels/requests.js";
import { change, changeNow, page, placeOf, request, say } from "./changes.js";

const LINE = "[data-system] .tuple";
const address = (label) => `labels/${label.key}/`;
const contentOf = ({ classes, severity, comment }) => ({ classes, severity, comment });
const namesOf = (label) => page().taxonomy.classes.filter(({ slug }) => label.classes.includes(slug)).map(({ name }) => name);
// As the server last answered, which is newer than the page until that is redrawn.
const seen = new Map();
let editor = null;

function newest(label) {
  const other = label && seen.get(label.key);
  return other?.version > label?.version ? other : label;
}

const ownLabel = (line, part = "") => newest(page().labels.findLast((label) => label.own && label.line === line.id && label.part === part));

function saved(label, before) {
  const earlier = newest(before) ?? seen.get(label.key);
  seen.set(label.key, label);
  const undo = async () => {
    if (earlier) seen.set(label.key, await request("PATCH", address(label), contentOf(earlier)));
    else await request("DELETE", address(label));
  };
  return { message: `Labelled: ${namesOf(label).join(", ") || "comment"}.`, undo };
}

function classify(line, errorClass) {
  const [place, before] = [placeOf(line), ownLabel(line)];
  const body = { ...place, strategy: page().strategy, error_class: errorClass };
  changeNow(async () => saved(await request("POST", "tuples/classify/", body), before));
}

function remove(label) {
  changeNow(async () => {
    await request("DELETE", `${address(label)}?version=${label.version}`);
    return { message: "Label deleted.", undo: () => request("POST", `${address(label)}restore/`) };
  });
}

function edit(anchor, title, values, work) {
  if (editor?.isDirty) return editor.warn("Save or cancel this label first.");
  editor?.close();
  const lineId = anchor.closest(".tuple")?.id;
  const onClose = () => {
    editor = null;
    // The line may have been redrawn meanwhile, and only a line keeps the focus through the next redrawing.
    document.getElementById(lineId)?.focus({ preventScroll: true });
  };
  editor = new LabelEditor({ taxonomy: page().taxonomy, title, values, anchor, onClose, save: (given) => change(() => work(given)) });
}

function editLabel(anchor, label) {
  edit(anchor, label.text, label, async (values) => {
    const before = newest(label);
    return saved(await request("PATCH", address(label), { ...values, version: before.version }), before);
  });
}

/** The predicate is part 0 and the arguments follow it, though it is drawn after the subject. */
function partIndex(part) {
  return part.matches(".is-predicate") ? 0 : 1 + [...part.parentElement.querySelectorAll(".part.is-argument")].indexOf(part);
}

function open(line, part, classes) {
  const own = ownLabel(line, part?.dataset.part);
  if (own) return editLabel(part ?? line, own);
  const place = placeOf(line);
  const target = part ? { target: "part", part_index: partIndex(part) } : { target: place.relation_key ? "relation" : "tuple" };
  const draft = { ...place, ...page().runs[place.system], ...target, key: newKey() };
  const parts = part ? [part] : [...line.querySelectorAll(".part")];
  edit(part ?? line, parts.map((each) => each.textContent).join("; "), { classes }, async (values) => {
    const label = await request("POST", "labels/", { ...draft, ...values });
    // After a lost answer the label is there already, maybe with what was first sent.
    return saved(await request("PATCH", address(label), values));
  });
}

const partAt = (element) => element.closest("[data-tuple] .part");

document.addEventListener("mousedown", ({ target }) => {
  if (editor && !editor.isDirty && !editor.form.contains(target)) editor.close();
});

document.addEventListener("click", ({ target }) => {
  const line = target.closest(LINE);
  const action = target.closest("[data-label-action]")?.dataset.labelAction;
  const key = target.closest(".tuple-label")?.dataset.key;
  if (action && key) {
    const label = newest(page().labels.find((each) => each.key === key));
    return action === "edit" ? editLabel(target.parentElement, label) : remove(label);
  }
  if (!line || key || target.closest("a, [data-gold-action]") || (!action && !getSelection().isCollapsed)) return;
  line.focus({ preventScroll: true });
  if (action === "confirm") classify(line);
  else open(line, partAt(target));
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const line = target.closest?.(LINE);
  if (!line || target.matches("button, a") || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const part = partAt(target);
  const own = ownLabel(line, part?.dataset.part);
  const chosen = page().taxonomy.classes.find(({ hotkey }) => hotkey === hotkeyOf(event))?.slug;
  if (key === "Enter" && !part && !own && line.querySelector(".suggestion")) classify(line);
  else if (key === "Enter" || key === " ") open(line, part);
  else if (key === "Delete" || key === "Backspace") own ? remove(own) : say("You have no label there.");
  else if (chosen) part ? open(line, part, [chosen]) : classify(line, chosen);
  else return;
  event.preventDefault();
});

window.addEventListener("beforeunload", (event) => {
  if (editor?.isDirty) event.preventDefault();
});
