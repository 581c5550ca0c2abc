// Labelling on the examples page. A label is changed in the editor, and goes to the server when that is saved.
import { change, redoLast, say, sayFailure, undoLast } from "./changes.js";
import { LabelEditor } from "./editor.js";
import { Labeller } from "./labeller.js";
import { rangeOf } from "./offsets.js";
import { isSpan, placeOf, PLACES } from "./places.js";
import { StoredLabels } from "./stored-labels.js";

const LABELLING = `${PLACES}, [data-labels-of], .label-editor`;
// The other keys are left to the browser unless the focus is on something of `LABELLING`.
const KEYS_OF_THE_WHOLE_PAGE = ["undo", "redo", "previous", "next", "byCharacter", "help"];

export class ExamplesLabeller extends Labeller {
  editButton = ["open", "Edit"];
  notify = say;
  // By prediction, the list below each output.
  #lists = new Map();
  #byCharacter = null;
  #openedFromRow = false;

  /** Filters and new scores replace the results, and the label bar with them. The labeller stays, and reads them anew. */
  static start() {
    let labeller, loadedBar;
    const load = () => {
      const bar = document.querySelector(".label-bar");
      if (!bar || bar === loadedBar) return;
      const state = JSON.parse(bar.querySelector("script").textContent);
      loadedBar = bar;
      labeller ??= new this(state);
      labeller.load(state);
    };
    // Until it has settled, htmx may still overwrite the classes of new elements.
    document.addEventListener("htmx:afterSettle", load);
    document.body.classList.add("marking");
    load();
  }

  constructor(state, features = { text: true }) {
    super(state.taxonomies[0], { ...features, places: true, editor: true });
    this.stored = new StoredLabels(state.url, () => this.#onStored());
    this.editor = new LabelEditor({
      palette: this.palette,
      store: (label) => this.#write(label, "✓ Saved"),
      onSaved: (label) => this.#close(this.stored.get(label.key).key),
    });
    const { comment } = this.commands;
    Object.assign(this.commands, {
      open: (key) => (this.editor.label && !key ? this.editor.save() : this.#open(key)),
      endTyping: () => this.editor.save(),
      search: () => (this.#open(), this.palette.search),
      comment: () => (this.#open(), comment()),
      restore: (key) => this.#write({ ...this.stored.get(key), deleted: false }, "✓ Restored").catch(sayFailure),
    });
    // This comes before a drag starts, so that the editor is not in its way.
    for (const type of ["mousedown", "focusin"]) document.addEventListener(type, ({ target }) => this.#onElsewhere(target, type), true);
    // While scores arrive the results are replaced every second, which must not interrupt someone who labels.
    document.addEventListener("htmx:beforeSwap", ({ detail }) => {
      const isBusy = this.editor.label || document.querySelector("[data-text]:focus-visible, .deleted:focus-within");
      if (isBusy && ["scoring", "aligning"].includes(detail.requestConfig.elt.id)) detail.shouldSwap = false;
    });
  }

  load(state) {
    this.state = state;
    this.stored.load(state.labels, this.editor.label?.key);
    this.#lists.clear();
    for (const box of document.querySelectorAll("[data-labels-of]")) {
      const prediction = Number(box.dataset.labelsOf);
      this.#lists.set(prediction, box.querySelector(".label-list"));
      this.stored.outputs.set(prediction, { ...state.runs[box.dataset.run], example: Number(box.dataset.example) });
      // A kind's template only names the element that holds an output's text.
      const text = document.querySelector(`[data-prediction="${prediction}"]`);
      text?.setAttribute("data-text", JSON.stringify({ target: "output", prediction }));
      text?.setAttribute("aria-describedby", "label-help");
    }
    const wasChecked = Boolean(this.#byCharacter?.checked);
    this.#byCharacter = document.getElementById("by-character");
    if (this.#byCharacter) this.#byCharacter.checked = wasChecked;
    this.read(document.getElementById("results"));
    this.draw();
    if (this.place && !this.editor.label) this.selector.goTo(this.place);
  }

  get entries() {
    const { taxonomies, user, manager } = this.state;
    const shown = [...this.stored.labels.values()].filter((label) => this.#lists.has(label.prediction));
    return shown.map((label) => {
      const foreign = label.annotator !== user;
      // The task may have got its own copy of the first since this page was drawn.
      const taxonomy = taxonomies.find(({ slug }) => slug === label.taxonomy) ?? taxonomies[0];
      return { key: label.key, label, taxonomy, foreign, locked: !label.standing || (foreign && !manager) };
    });
  }

  get place() {
    return super.place ?? this.editor.label;
  }

  get label() {
    return this.editor.label;
  }

  labelToChange() {
    return this.editor.label ?? super.labelToChange();
  }

  /** A whole element may have a list of its own. */
  listOf({ element, label }) {
    return element?.closest("[data-pick]:has(.label-list)")?.querySelector(".label-list") ?? this.#lists.get(label.prediction);
  }

  isListening(name) {
    return Boolean(this.editor.label || document.activeElement.closest(LABELLING)) || KEYS_OF_THE_WHOLE_PAGE.includes(name);
  }

  onGesture() {
    this.act(() => this.#open());
  }

  focus() {
    if (this.editor.label) this.editor.focus();
    else super.focus();
  }

  select(place) {
    if (this.#leaveEditor()) super.select(place);
  }

  choose(key) {
    if (this.#leaveEditor()) super.choose(key);
  }

  keep(label) {
    this.#open();
    this.editor.label = label;
  }

  discard({ key, label }) {
    if (this.editor.label?.key === key && !this.#leaveEditor()) return;
    this.#write({ ...label, deleted: true }, "Deleted").catch(sayFailure);
  }

  cancel() {
    if (this.editor.label) this.#close();
    else super.cancel();
  }

  undo() {
    if (this.#leaveEditor()) undoLast();
  }

  redo() {
    if (this.#leaveEditor()) redoLast();
  }

  #write(label, message) {
    return change(() => this.stored.write(label, message));
  }

  /** The focused element may have gained or lost its label. */
  #onStored() {
    const element = document.activeElement;
    this.draw();
    if (!element.matches("[data-pick]") || this.current) return;
    if (!this.selector.onPoint(placeOf(element)) && !this.selection) this.selector.pick(element);
  }

  /** `key` names a label other than the current one. */
  #open(key) {
    if (key) this.choose(key);
    if (this.editor.label) return;
    const label = this.labelToChange();
    if (!label) return say("Select what is wrong first.");
    const element = this.selector.places.elementAt(label);
    this.#openedFromRow = Boolean(document.activeElement.closest(".label-list"));
    this.selector.last = element ?? this.selector.last;
    this.editor.open(label, element && isSpan(label) ? rangeOf(element, label) : (element ?? this.#lists.get(label.prediction)));
  }

  #close(savedKey) {
    this.editor.close();
    this.act(() => savedKey && this.choose(savedKey));
    const button = this.#openedFromRow && document.querySelector(`[data-key="${this.currentKey}"] button`);
    if (button) button.focus({ preventScroll: true });
    else if (this.place) this.selector.goTo(this.place);
  }

  /** False if the editor has unsaved input, which a stray drag or key must not throw away. */
  #leaveEditor() {
    if (this.editor.isDirty) this.editor.warn("Save or cancel this label first.");
    else this.editor.close();
    return !this.editor.label;
  }

  /** The keys must not act on a place that the person has left. */
  #onElsewhere(target, type) {
    if (this.editor.isDirty || target.closest(".label-editor, .label-bar")) return;
    if (type === "mousedown") this.editor.close();
    const text = target.closest("[data-text]");
    const isStillThere = text ? text === this.selector.last : target.closest(LABELLING);
    if (isStillThere || !(text || this.selector.last)) return;
    this.selector.last = text;
    this.act(() => this.select(null));
  }
}
