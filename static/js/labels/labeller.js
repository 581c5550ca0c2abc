// Labelling, as all pages do it. A command acts on the `selection`, which it makes a label of, or else on the `current`
// entry. An entry is {key, label, taxonomy}, with `suggestion` if it only proposes the label, `locked` if this person
// may not change it, and `foreign` if someone else made it.
import { highlight } from "./drawing.js";
import { commandButton, create } from "./elements.js";
import { commandsFor, drawKeys, keyCap, keyFor, watchKeys } from "./keys.js";
import { describe, fillList, rowOf } from "./list.js";
import { Palette } from "./palette.js";
import { PlaceSelector } from "./place-selector.js";
import { isSpan, PLACE_FIELDS, placeOf, sameElement } from "./places.js";
import { newKey } from "./requests.js";

export const isBlank = (label) => !label.classes.length && !label.comment.trim();

const isChangeable = ({ label, locked }) => !locked && !label.deleted;
const widthOf = ({ label }) => label.end - label.start || 0;

/**
 * A page's subclass says where labels are kept: it has `entries`, `keep(label, undoGroup)`, `discard(entry)`, `undo()`
 * and `redo()`. It also has `listOf(entry)`, the list for an entry's row, and `notify(message)`.
 */
export class Labeller {
  selection = null;
  currentKey = null;
  // The entries in reading order, as they were drawn last.
  placed = [];
  // The command and the caption of the first button in a label's row.
  editButton = ["comment", "Comment"];
  #lists = [];
  #hoveredKey;

  // Each takes the value of its button, or the key of the row that the button is in. One that returns a field or a
  // button moves the focus there.
  commands = {
    class: (slug) => this.toggleClass(slug),
    severity: (severity) => this.edit(() => ({ severity })),
    search: () => this.palette.search,
    comment: (key) => (key && this.choose(key), this.#hasTarget() && this.palette.comment),
    write: (comment) => (this.edit(() => ({ comment }), "comment"), this.palette.comment),
    endTyping: () => {},
    byCharacter: () => document.getElementById("by-character").click(),
    missing: () => this.#selectMissing(),
    choose: (key) => this.goTo(this.#entryOf(key)),
    previous: () => this.#step(-1),
    next: () => this.#step(1),
    accept: (key) => this.accept(this.#entryOf(key)),
    move: () => this.#move(),
    remove: (key) => this.remove(this.#entryOf(key)),
    cancel: () => this.cancel(),
    undo: () => this.undo(),
    redo: () => this.redo(),
    help: () => void document.getElementById("keys").togglePopover(),
  };

  /** `taxonomy` has the classes and severities to offer. `features` are those that the keys in keys.js need. */
  constructor(taxonomy, features) {
    this.taxonomy = taxonomy;
    this.keyNames = commandsFor({ ...features, classes: taxonomy.classes.length > 0 });
    this.palette = new Palette(taxonomy, (name, value) => this.run(name, value));
    this.selector = new PlaceSelector({
      onSelect: (place) => this.act(() => this.select(place)),
      onPoint: (place) => this.act(() => this.#point(place)),
      onFinish: () => this.onGesture(),
    });
    const roots = () => this.hotkeyRoots;
    watchKeys({ names: this.keyNames, run: (name) => this.run(name), roots, isListening: (name) => this.isListening(name) });
    document.addEventListener("click", (event) => this.#onClick(event));
    document.addEventListener("mouseover", ({ target }) => this.#onHover(target.closest(".label-list li")?.dataset.key));
    // A click on a button leaves the focus where it is, so that the keys go on from there.
    document.addEventListener("mousedown", (event) => {
      if (event.target.closest("button[data-command], .palette button, [popovertarget]")) event.preventDefault();
    });
  }

  isListening() {
    return true;
  }

  /** Where the controls are that a letter or a digit presses. */
  get hotkeyRoots() {
    return [document, this.palette.element];
  }

  /** Follows a selection with the mouse. */
  onGesture() {}

  /** Call it whenever the content of `root` was replaced. */
  read(root) {
    this.selector.read(root);
    drawKeys(this.keyNames);
  }

  /** From now on it labels and draws only `root`, which has these `places`. The rest stays as it was drawn last. */
  narrowTo(root, places) {
    this.selector.narrowTo(root, places);
    this.#lists = [this.listOf()];
  }

  get current() {
    return this.selection ? undefined : this.#entryOf(this.currentKey);
  }

  /** The place that the next key acts on. */
  get place() {
    return this.selection ?? this.current?.label;
  }

  /** The label that the palette shows. */
  get label() {
    return this.current?.suggestion ? undefined : this.current?.label;
  }

  /** The label that a change is made to: a new one for a selection or a suggestion. */
  labelToChange() {
    const severity = this.taxonomy.severity_details[0]?.slug ?? "";
    if (this.selection) return { key: newKey(), classes: [], severity, comment: "", ...this.selection };
    return this.current && this.#asLabel(this.current);
  }

  run(name, value) {
    const result = this.act(() => this.commands[name](value));
    // Someone who goes through a list or the palette with Tab stays there.
    const isOnButton = document.activeElement.matches(":is(.label-list, .palette) button") && name !== "cancel";
    if (result instanceof Element) result.focus();
    else if (!isOnButton) this.focus();
  }

  act(action) {
    const result = action();
    this.draw();
    return result;
  }

  /** Gives the keys back to the place that had them last. */
  focus() {
    this.selector.last?.focus({ preventScroll: true });
  }

  draw() {
    this.placed = this.selector.places.draw(this.entries);
    this.selector.show(this.place);
    this.palette.show(this.label, Boolean(this.place));
    const byList = Map.groupBy(this.placed, (entry) => this.listOf(entry));
    const keys = { current: this.current?.key, next: this.#nextSuggestion?.key, movable: this.#movable?.key };
    for (const list of new Set([...this.#lists, ...byList.keys()])) {
      if (list) fillList(list, (byList.get(list) ?? []).map((entry) => this.#row(entry, keys)));
    }
    this.#lists = [...byList.keys()];
  }

  select(place) {
    this.selection = place && { ...place, text: this.selector.places.textAt(place) };
    if (!place) this.currentKey = null;
  }

  choose(key) {
    [this.selection, this.currentKey] = [null, key];
  }

  goTo(entry) {
    if (!entry) return;
    this.choose(entry.key);
    this.selector.goTo(entry.label);
  }

  /** `changes(label)` gives the fields to set. Changes in a row with the same `undoGroup` are undone together. */
  edit(changes, undoGroup) {
    const label = this.#hasTarget() && this.labelToChange();
    if (label) this.keep({ ...label, ...changes(label) }, undoGroup && `${undoGroup}:${label.key}`);
  }

  /** On a suggestion, the class takes the place of the suggested ones. */
  toggleClass(slug) {
    const toggled = (classes) => (classes.includes(slug) ? classes.filter((each) => each !== slug) : [...classes, slug]);
    this.edit(({ classes }) => ({ classes: this.current?.suggestion ? [slug] : toggled(classes) }));
  }

  accept(entry = this.#nextSuggestion) {
    if (!entry) return;
    this.keep(this.#asLabel(entry));
    this.goTo(this.current);
  }

  remove(entry = this.current ?? (this.selection ? undefined : this.#nextSuggestion)) {
    if (entry) this.discard(entry);
    else this.notify("You have no label there.");
  }

  cancel() {
    const help = document.querySelector("#keys:popover-open");
    if (help) help.hidePopover();
    else if (!document.activeElement.matches("input, textarea")) this.select(null);
  }

  #entryOf(key) {
    return key ? this.entries.find((entry) => entry.key === key && isChangeable(entry)) : undefined;
  }

  get #nextSuggestion() {
    return this.current?.suggestion ? this.current : this.entries.find((entry) => entry.suggestion);
  }

  /** The entry that was current before the selection, if that is in the same output. */
  get #movable() {
    const entry = this.selection && this.#entryOf(this.currentKey);
    return entry && entry.label.prediction === this.selection.prediction ? entry : undefined;
  }

  #hasTarget() {
    if (!this.place) this.notify("Select what is wrong first.");
    return Boolean(this.place);
  }

  #asLabel({ label, suggestion }) {
    return suggestion ? { ...label, key: newKey(), suggestion: suggestion.id } : label;
  }

  /** Chooses the narrowest entry there, or the next wider one if that is chosen already. */
  #point(place) {
    // On a whole element people start a label of their own, since they have no other way to select it.
    const touches = ({ label, foreign }) => (isSpan(place) ? label.start < place.end && place.start < label.end : !foreign);
    const here = this.entries.filter((entry) => isChangeable(entry) && sameElement(entry.label, place) && touches(entry));
    here.sort((a, b) => widthOf(a) - widthOf(b));
    const currentKey = this.current?.key;
    const next = here[(here.findIndex((entry) => entry.key === currentKey) + 1) % here.length];
    if (next) this.choose(next.key);
    return Boolean(next);
  }

  #step(by) {
    const entries = this.placed.filter((entry) => entry.element && isChangeable(entry));
    const index = entries.findIndex((entry) => entry.key === this.currentKey);
    const entry = entries.at(index < 0 ? Math.min(by, 0) : (index + by) % entries.length);
    this.goTo(entry);
    entry?.element.scrollIntoView({ block: "nearest" });
  }

  #selectMissing() {
    const { last, places } = this.selector;
    const marker = places.elementAt({ target: "missing", prediction: last && placeOf(last).prediction });
    if (marker) this.selector.pick(marker, true);
  }

  #move() {
    if (!this.#movable) return;
    const kept = Object.entries(this.#asLabel(this.#movable)).filter(([name]) => !PLACE_FIELDS.includes(name));
    this.keep({ ...Object.fromEntries(kept), ...this.selection });
  }

  #row(entry, keys) {
    const { key, label, suggestion, locked } = entry;
    const button = (command, caption, hasKey) => commandButton(command, ".quiet", caption, hasKey && keyCap(keyFor(command)));
    const isCurrent = key === keys.current;
    const buttons = [
      key === keys.movable && button("move", "Move to the selection", true),
      suggestion ? button("accept", "Accept", key === keys.next) : button(...this.editButton, isCurrent),
      button("remove", suggestion ? "Dismiss" : "Delete", isCurrent || (key === keys.next && !this.place)),
    ];
    const actions = create("div.label-actions", {}, ...(label.deleted ? [button("restore", "Undo")] : buttons));
    const row = rowOf(entry, describe(entry), !locked && actions);
    if (isChangeable(entry)) row.dataset.command = "choose";
    if (isCurrent) row.ariaCurrent = "true";
    return row;
  }

  #onClick({ target, detail }) {
    const control = target.closest("[data-command]");
    // After the first click of two, another row or another item may be under the pointer.
    if (!control || detail > 1) return;
    const key = control.closest("[data-key]")?.dataset.key;
    const holder = !key && control.closest("[data-pick]:not(.highlighted)");
    if (holder) this.selector.pick(holder);
    this.run(control.dataset.command, key ?? control.dataset.value);
  }

  /** A label's place is highlighted while the pointer is on its row. */
  #onHover(key) {
    if (key === this.#hoveredKey) return;
    this.#hoveredKey = key;
    const place = this.placed.find((entry) => entry.key === key)?.label ?? this.place;
    highlight(place && this.selector.places.elementAt(place), place);
  }
}
