// Labelling one item. A key acts on the `selection`, which it makes a label of, or else on the `current` entry.
// An entry is a label or an open suggestion: {key, label, offer}.
import { newKey } from "../labels/requests.js";
import { dismissing, movedTo, samePlace, withLabel, withoutLabel } from "./drafts.js";
import { isSpan } from "./places.js";

export class Bench {
  selection = null;
  currentKey = null;

  /** `textAt(place)` reads the item. `onChange(stroke)` follows each change of the draft. */
  constructor({ item, taxonomy, textAt, onChange }) {
    Object.assign(this, { item, taxonomy, textAt, onChange });
  }

  get draft() {
    return this.item.history.draft;
  }

  get offers() {
    const settled = new Set([...this.draft.dismissed, ...this.draft.labels.map((label) => label.suggestion)]);
    return this.item.suggestions
      .filter((offer) => !settled.has(offer.id))
      .map((offer) => ({ key: offer.id, offer, label: { ...offer.label, key: offer.id, comment: "", text: this.textAt(offer.label) } }));
  }

  get entries() {
    return [...this.draft.labels.map((label) => ({ key: label.key, label })), ...this.offers];
  }

  get current() {
    return this.selection ? null : (this.entries.find((entry) => entry.key === this.currentKey) ?? null);
  }

  /** The suggestion that accepting would take. */
  get nextOffer() {
    return this.current?.offer ? this.current : this.offers[0];
  }

  select(place) {
    this.selection = place && { ...place, text: this.textAt(place) };
    if (!place) this.currentKey = null;
  }

  choose(key) {
    [this.selection, this.currentKey] = [null, key];
  }

  /** Chooses the narrowest entry there, or the next wider one if that is chosen already. */
  point(place) {
    const touches = ({ label }) =>
      samePlace({ ...label, start: place.start, end: place.end }, place) &&
      (!isSpan(place) || (label.start < place.end && place.start < label.end));
    const here = this.entries.filter(touches).sort((a, b) => a.label.end - a.label.start - (b.label.end - b.label.start) || 0);
    const next = here[(here.findIndex((entry) => entry.key === this.current?.key) + 1) % here.length];
    if (next) this.choose(next.key);
    return Boolean(next);
  }

  /** `changes(label)` gives the fields to set. False if there is nothing to act on. */
  edit(changes, stroke = null) {
    const label = this.selection ? this.#fresh(this.selection) : this.current && this.#asLabel(this.current);
    if (label) this.#keep({ ...label, ...changes(label) }, stroke && `${stroke}:${label.key}`);
    return Boolean(label);
  }

  /** On a suggestion, the class takes the place of the suggested ones. */
  toggleClass(slug) {
    const replace = Boolean(this.current?.offer);
    return this.edit(({ classes }) => {
      if (replace) return { classes: [slug] };
      return { classes: classes.includes(slug) ? classes.filter((each) => each !== slug) : [...classes, slug] };
    });
  }

  accept(entry = this.nextOffer) {
    if (entry) this.#keep(this.#asLabel(entry));
    return Boolean(entry);
  }

  remove(entry = this.current ?? (this.selection ? null : this.nextOffer)) {
    if (!entry) return;
    const id = entry.offer?.id ?? entry.label.suggestion;
    const draft = withoutLabel(this.draft, entry.key);
    this.choose(null);
    this.change(id ? dismissing(draft, id) : draft);
  }

  /** The entry that was current before the selection goes to the selection. */
  get movable() {
    return (this.selection && this.entries.find((entry) => entry.key === this.currentKey)) || null;
  }

  move() {
    if (this.movable) this.#keep(movedTo(this.#asLabel(this.movable), this.selection));
  }

  change(draft, stroke = null) {
    if (this.item.history.push(draft, stroke)) this.onChange(stroke);
  }

  /** `direction` is "undo" or "redo". The label that it brings back or alters becomes current. */
  travel(direction) {
    const before = this.draft.labels;
    if (!this.item.history[direction]()) return;
    this.choose(this.draft.labels.find((label) => !before.includes(label))?.key ?? null);
    this.onChange(null);
  }

  #fresh(place) {
    return { key: newKey(), classes: [], severity: this.taxonomy.severities[0] ?? "", comment: "", ...place };
  }

  #asLabel({ label, offer }) {
    return offer ? { ...label, key: newKey(), suggestion: offer.id } : label;
  }

  #keep(label, stroke = null) {
    this.choose(label.key);
    this.change(withLabel(this.draft, label), stroke);
  }
}
