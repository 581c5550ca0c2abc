// Labelling on the rating page. Each change goes into the draft of the item on screen at once.
import { byId } from "../labels/elements.js";
import { isBlank, Labeller } from "../labels/labeller.js";
import { isSpan, sameElement } from "../labels/places.js";
import { dismissing, same, withLabel, withoutLabel } from "./drafts.js";
import { hint } from "./notices.js";
import { ResponseForm } from "./response.js";

const overlap = (a, b) => sameElement(a, b) && (!isSpan(a) || (a.start < b.end && b.start < a.end));

export class ItemLabeller extends Labeller {
  // Undefined while the page waits for one.
  item;
  notify = hint;

  /** `setup` is the page's. `onChange(item, isUnfinished)` follows each change: more typing or sliding may follow. */
  constructor(setup, onChange) {
    const { spans, suggestions } = setup;
    super(setup.palette, { items: true, places: spans, text: spans, source: spans, suggestions });
    Object.assign(this, { setup, onChange });
    byId("palette")?.prepend(this.palette.element);
    this.form = new ResponseForm(byId("response"), (field, value, isChoice) => {
      const { [field]: _, ...others } = this.draft.response;
      const response = value === undefined ? others : { ...others, [field]: value };
      this.act(() => this.#change({ ...this.draft, response }, isChoice ? null : field));
    });
  }

  show(item) {
    this.item = item;
    this.choose(null);
    if (!item) return;
    const example = () => byId("item").querySelector("[data-example]")?.dataset.example;
    const earlier = example();
    // Written by the server's templates, which escape every text.
    byId("item").innerHTML = item.html;
    byId("item").classList.toggle("same-example", example() === earlier);
    this.read(byId("item"));
    this.form.show(this.draft, true);
    this.draw();
    this.focus();
  }

  get draft() {
    return this.item.history.draft;
  }

  get entries() {
    const { taxonomy } = this.setup;
    const { labels, dismissed } = this.draft;
    const settled = new Set([...dismissed, ...labels.map((label) => label.suggestion)]);
    const suggested = this.item.suggestions.filter(({ id }) => !settled.has(id)).map((suggestion) => {
      const label = { ...suggestion.label, key: suggestion.id, comment: "", text: this.selector.places.textAt(suggestion.label) };
      return { key: label.key, label, taxonomy, suggestion };
    });
    return [...labels.map((label) => ({ key: label.key, label, taxonomy, needs: this.#lackOf(label) })), ...suggested];
  }

  /** Whether the draft differs from a rating that was submitted. */
  get hasChanges() {
    return Boolean(this.item.rating) && !same(this.draft, this.item.rating);
  }

  discardChanges() {
    this.choose(null);
    this.#change(this.item.rating);
    this.form.show(this.draft, true);
  }

  /** Where there are no classes, marking a place says that it is an error, so that is saved before it has a severity. */
  onGesture() {
    if (!this.selection || this.#takesClasses) return;
    const redrawn = this.draft.labels.find((label) => this.#lackOf(label) && overlap(label, this.selection));
    this.act(() => this.keep({ ...(redrawn ? { ...redrawn, ...this.selection } : this.labelToChange()), severity: "" }));
  }

  /** A selection is no label yet, and would be gone with its item. Returns whether there is one. */
  asksAboutSelection() {
    if (this.selection) hint(`Give the selection a ${this.#takesClasses ? "class" : "severity"}, or press Esc to drop it.`);
    return Boolean(this.selection);
  }

  /** Leads to the first unfinished label. Returns whether there is one. */
  asksAboutLabel() {
    const entry = this.placed.find(({ needs }) => needs);
    this.goTo(entry);
    if (entry) hint(`This label needs a ${entry.needs}${this.#takesClasses ? " or a comment" : ""}.`);
    return Boolean(entry);
  }

  listOf() {
    return byId("labels");
  }

  isListening(name) {
    return Boolean(this.item) || name === "back";
  }

  act(action) {
    hint();
    return super.act(action);
  }

  draw() {
    if (!this.item) return;
    super.draw();
    const { labels } = this.draft;
    this.form.show(this.draft, false);
    byId("changes").hidden = !this.hasChanges;
    byId("undo").disabled = !this.item.history.canUndo;
    byId("redo").disabled = !this.item.history.canRedo;
    if (byId("clean")) [byId("clean").hidden, byId("submit").hidden] = [labels.length > 0, !labels.length];
  }

  focus() {
    if (this.setup.spans && this.selector.last) return super.focus();
    const field = byId("response").querySelector("[data-first]");
    (field ?? byId("item")).focus({ preventScroll: true });
    field?.select();
  }

  keep(label, undoGroup) {
    this.choose(label.key);
    this.#change(withLabel(this.draft, label), undoGroup);
  }

  discard({ key, label, suggestion }) {
    const id = suggestion?.id ?? label.suggestion;
    const draft = withoutLabel(this.draft, key);
    this.choose(null);
    this.#change(id ? dismissing(draft, id) : draft);
  }

  undo() {
    this.#restore("undo");
  }

  redo() {
    this.#restore("redo");
  }

  get #takesClasses() {
    return this.taxonomy.classes.length > 0;
  }

  #lackOf(label) {
    if (this.#takesClasses) return isBlank(label) && "class";
    return !label.severity && this.taxonomy.severity_details.length > 0 && "severity";
  }

  #change(draft, undoGroup) {
    if (this.item.history.push(draft, undoGroup)) this.onChange(this.item, Boolean(undoGroup));
  }

  /** The label that undoing or redoing brings back or alters becomes the current one. */
  #restore(direction) {
    const before = this.draft.labels;
    if (!this.item.history[direction]()) return;
    this.choose(this.draft.labels.find((label) => !before.includes(label))?.key ?? null);
    this.form.show(this.draft, true);
    this.onChange(this.item, false);
  }
}
