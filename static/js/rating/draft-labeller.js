// Labelling on the rating page. Each change goes into the draft of its item at once.
import { byId } from "../labels/elements.js";
import { isBlank, Labeller } from "../labels/labeller.js";
import { isSpan, sameElement } from "../labels/places.js";
import { Clock } from "./clock.js";
import { dismissing, same, withLabel, withoutLabel } from "./drafts.js";
import { hint } from "./notices.js";
import { ResponseForm } from "./response.js";

const overlap = (a, b) => sameElement(a, b) && (!isSpan(a) || (a.start < b.end && b.start < a.end));
// On the scale, “flawed” begins here.
const BROKEN_BELOW = 33;

const findsFault = ({ labels, response }) => ("score" in response ? response.score < BROKEN_BELOW : labels.length > 0);

/** Whether the draft differs from a rating that was submitted. */
export const hasChanges = ({ rating, history }) => Boolean(rating) && !same(history.draft, rating);

/** A subclass has `show(next)` for what the queue holds, which is then `shown`, and the commands that submit it. */
export class DraftLabeller extends Labeller {
  // The item that the keys act on, and the form of its response. Undefined while the page waits for one.
  item;
  form;
  notify = hint;
  #clock = new Clock();
  // The drafts of empty outputs about which the rater has been asked.
  #queried = new WeakSet();

  /**
   * `setup` is the page's. `onChange(item, isUnfinished)` follows each change: more typing or sliding may follow.
   * `onSubmit(items)` hands in what is shown.
   */
  constructor(setup, handlers, features) {
    const { spans, suggestions } = setup;
    super(setup.palette, { ...features, rating: true, places: spans, text: spans, source: spans, suggestions });
    Object.assign(this, handlers, { setup });
    byId("palette")?.prepend(this.palette.element);
  }

  /** `html` is written by the server's templates, which escape every text. */
  fill(html) {
    const example = () => byId("item").querySelector("[data-example]")?.dataset.example;
    const earlier = example();
    byId("item").innerHTML = html;
    byId("item").classList.toggle("same-example", example() === earlier);
    this.read(byId("item"));
  }

  formIn(root) {
    return new ResponseForm(root, (field, value, isChoice) => {
      const { [field]: _, ...others } = this.draft.response;
      const response = value === undefined ? others : { ...others, [field]: value };
      this.act(() => this.change({ ...this.draft, response }, isChoice ? null : field));
    });
  }

  /** Shares the time since the last call among `items`. */
  spendTime(items = [this.item]) {
    const seconds = this.#clock.take();
    for (const item of items) if (item) item.seconds += seconds / items.length;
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
    return [...labels.map((label) => ({ key: label.key, label, taxonomy, needs: this.lackOf(label) })), ...suggested];
  }

  get hasChanges() {
    return hasChanges(this.item);
  }

  discardChanges() {
    this.choose(null);
    this.change(this.item.rating);
    this.form.show(this.draft, true);
  }

  /** Where there are no classes, marking a place says that it is an error, so that is saved before it has a severity. */
  onGesture() {
    if (!this.selection || this.#takesClasses) return;
    const redrawn = this.draft.labels.find((label) => this.lackOf(label) && overlap(label, this.selection));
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

  /** Says what the response lacks. Returns the field, if it is one to type in. */
  askForAnswer() {
    const lacking = this.form.lacking(this.draft.response);
    hint(lacking.dataset.lacking);
    return lacking.type !== "radio" && lacking.type !== "hidden" && lacking;
  }

  askForLabels() {
    hint("Nothing is marked. If the output has no errors, press Shift+Enter.");
  }

  /** Whether it finds no fault with an empty output, and the rater has not been asked about that. */
  doubts({ empty, history }) {
    return empty && !findsFault(history.draft) && !this.#queried.has(history.draft);
  }

  /** Returns whether it asks, which it does once. `again` says how to insist. */
  asksAboutEmptyOutput(again) {
    if (this.item.empty && !findsFault(this.draft)) hint(`This output is empty. To rate it like this anyway, ${again}.`);
    const asks = this.doubts(this.item);
    this.#queried.add(this.draft);
    return asks;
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
    this.form.show(this.draft, false);
    byId("changes").hidden = !this.hasChanges;
    byId("undo").disabled = !this.item.history.canUndo;
    byId("redo").disabled = !this.item.history.canRedo;
  }

  focus() {
    if (this.setup.spans && this.selector.last) return super.focus();
    if (!this.item) return undefined;
    const field = this.form.root.querySelector("[data-first]");
    (field ?? this.form.root.closest("#item [tabindex]") ?? byId("item")).focus({ preventScroll: true });
    return field?.select();
  }

  keep(label, undoGroup) {
    this.choose(label.key);
    this.change(withLabel(this.draft, label), undoGroup);
  }

  discard({ key, label, suggestion }) {
    const id = suggestion?.id ?? label.suggestion;
    const draft = withoutLabel(this.draft, key);
    this.choose(null);
    this.change(id ? dismissing(draft, id) : draft);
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

  lackOf(label) {
    if (this.#takesClasses) return isBlank(label) && "class";
    return !label.severity && this.taxonomy.severity_details.length > 0 && "severity";
  }

  change(draft, undoGroup) {
    if (this.item.history.push(draft, undoGroup)) this.#report(Boolean(undoGroup));
  }

  #report(isUnfinished) {
    this.spendTime();
    this.onChange(this.item, isUnfinished);
  }

  /** The label that undoing or redoing brings back or alters becomes the current one. */
  #restore(direction) {
    const before = this.draft.labels;
    if (!this.item.history[direction]()) return;
    this.choose(this.draft.labels.find((label) => !before.includes(label))?.key ?? null);
    this.form.show(this.draft, true);
    this.#report(false);
  }
}
