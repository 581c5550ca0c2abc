// The dialog in which a relation's predicate and arguments are selected in its sentence.
import { create } from "../../js/labels/elements.js";
import { hotkeyOf } from "../../js/labels/keys.js";
import { Wording } from "./wording.js";
import { Words } from "./words.js";

const PREDICATE = 1;
const EMPTY = { text: "", spans: [] };
const nameOf = (slot) => ["Subject", "Predicate", "Object"][slot] ?? `Object ${slot - 1}`;
const MARKS = { "": "No mark", T: "T: time", L: "L: place" };
const key = (text) => create("kbd", {}, text);

export class RelationEditor {
  /** `save({predicate, arguments})` is awaited: if it throws, the dialog shows why and keeps the input. */
  constructor({ title, sentence, relation, save, onClose }) {
    Object.assign(this, { save, words: new Words(sentence), slots: [], active: 0, cursor: 0, stroke: null });
    this.#build(title);
    const [subject = EMPTY, ...objects] = relation?.arguments ?? [];
    for (const part of [subject, relation?.predicate ?? EMPTY, ...(objects.length ? objects : [EMPTY])]) this.#addSlot(part);
    this.untouched = JSON.stringify(this.values);
    this.dialog.addEventListener("close", () => {
      this.dialog.remove();
      onClose();
    });
    document.body.append(this.dialog);
    this.dialog.showModal();
    this.#activate(0);
  }

  /** Empty arguments are left out. */
  get values() {
    const parts = this.slots.map(({ input, spans, marker }) => ({ text: input.value, spans, mark: marker?.value }));
    const [predicate] = parts.splice(PREDICATE, 1);
    return { predicate, arguments: parts.filter(({ text }) => text.trim()) };
  }

  get isDirty() {
    return JSON.stringify(this.values) !== this.untouched;
  }

  #build(title) {
    this.marks = this.words.list.map(({ text }) => create("span.word", { role: "option", tabIndex: -1 }, text));
    const pieces = this.words.list.flatMap(({ before }, place) => [before, this.marks[place]]);
    this.sentence = create("div.words", { role: "listbox", ariaMultiSelectable: true, ariaOrientation: "horizontal", dir: "auto" }, ...pieces);
    this.sentence.addEventListener("keydown", (event) => this.#onKey(event));
    this.sentence.addEventListener("pointerdown", (event) => this.#press(event));
    this.sentence.addEventListener("pointerover", (event) => event.buttons === 1 && this.stroke && this.#extend(this.marks.indexOf(event.target)));
    this.rows = create("div.slots");
    this.problem = create("p.notice.error", { role: "alert", hidden: true });
    this.button = create("button.button.primary", {}, "Save");
    const more = create("button.button.small", { type: "button", onclick: () => this.#activate(this.slots.length) }, "Add an argument");
    const cancel = create("button.button", { type: "button", onclick: () => this.dialog.close() }, "Cancel");
    const keys = [key("←"), " ", key("→"), " move, ", key("Space"), " selects, ", key("Shift"), " extends, ", key("s"), " ", key("p"), " ", key("o"), " choose a part, ", key("n"), " the next, ", key("Enter"), " saves."];
    const form = create(
      "form.stack",
      { onsubmit: (event) => this.#submit(event) },
      create("h2", {}, title),
      create("p.help", {}, "Choose a part, then click or drag over its words. They need not be neighbours. Type what the sentence only implies."),
      this.sentence,
      this.rows,
      create("div", {}, more),
      this.problem,
      create("footer.actions", {}, create("span.help.with-keys", {}, ...keys), cancel, this.button),
    );
    this.dialog = create("dialog.gold-editor", { ariaLabel: title }, form);
  }

  #addSlot({ text, spans, mark = "" }) {
    const number = this.slots.length;
    const name = nameOf(number);
    const role = number === PREDICATE ? "is-predicate" : "is-argument";
    const input = create("input", { value: text, ariaLabel: `Words of ${name.toLowerCase()}`, dir: "auto", onfocus: () => this.#activate(number, false) });
    const chooser = create("button.button", { type: "button", onclick: () => this.#activate(number) }, name);
    const options = Object.entries(MARKS).map(([value, caption]) => new Option(caption, value, false, value === mark));
    // CaRB marks times and places among the objects. A subject has the choice only if a file gave it a mark.
    const marker = number > PREDICATE || mark ? create("select", { ariaLabel: `Mark of ${name.toLowerCase()}` }, ...options) : null;
    const slot = { input, chooser, marker, spans, role };
    const reword = () => {
      slot.wording = new Wording(this.words, { text: input.value, spans: slot.spans });
      slot.places = slot.wording.places;
    };
    const empty = () => {
      slot.wording = new Wording(this.words, EMPTY);
      this.#select(slot, new Set());
    };
    reword();
    input.addEventListener("input", () => {
      reword();
      this.#draw();
    });
    const clear = create("button.button.quiet", { type: "button", ariaLabel: `Clear ${name.toLowerCase()}`, onclick: empty }, "×");
    this.slots.push(slot);
    this.rows.append(create(`div.slot.${role}`, {}, chooser, input, marker, clear));
  }

  #activate(number, toSentence = true) {
    if (number === this.slots.length) this.#addSlot(EMPTY);
    Object.assign(this, { active: number, stroke: null });
    this.sentence.ariaLabel = `Select the ${nameOf(number).toLowerCase()}`;
    this.#draw();
    if (toSentence) this.#moveTo(this.cursor);
  }

  #select(slot, places) {
    const { text, spans } = slot.wording.with(places);
    Object.assign(slot, { places, spans });
    slot.input.value = text;
    this.#draw();
  }

  #draw() {
    const active = this.slots[this.active];
    for (const slot of this.slots) slot.chooser.ariaPressed = slot === active;
    this.marks.forEach((mark, place) => {
      mark.className = `word ${[active, ...this.slots].find(({ places }) => places.has(place))?.role ?? ""}`;
      mark.ariaSelected = active.places.has(place);
    });
  }

  #moveTo(place) {
    if (!this.marks[place]) return;
    this.marks[this.cursor].tabIndex = -1;
    this.cursor = place;
    this.marks[place].tabIndex = 0;
    this.marks[place].focus();
  }

  /** A stroke adds, or takes away, all words from where it began to where it has got to. */
  #begin(adds = !this.slots[this.active].places.has(this.cursor)) {
    this.stroke = { from: this.cursor, adds, before: this.slots[this.active].places };
    this.#extend(this.cursor);
  }

  #extend(to) {
    if (!this.marks[to]) return;
    const { from, adds, before } = this.stroke;
    const places = new Set(before);
    for (let place = Math.min(from, to); place <= Math.max(from, to); place++) places[adds ? "add" : "delete"](place);
    this.#moveTo(to);
    this.#select(this.slots[this.active], places);
  }

  #press(event) {
    const place = this.marks.indexOf(event.target);
    if (place < 0 || event.button) return void (this.stroke = null);
    if (event.shiftKey && this.stroke) return this.#extend(place);
    this.#moveTo(place);
    this.#begin();
  }

  #onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const forward = this.sentence.matches(":dir(rtl)") ? -1 : 1;
    const to = { ArrowRight: this.cursor + forward, ArrowLeft: this.cursor - forward, Home: 0, End: this.marks.length - 1 }[event.key];
    const slot = { s: 0, p: PREDICATE, o: 2, n: this.active + 1 }[hotkeyOf(event)];
    if (to !== undefined && event.shiftKey) {
      if (!this.stroke) this.#begin(true);
      this.#extend(to);
    } else if (to !== undefined) {
      this.stroke = null;
      this.#moveTo(to);
    } else if (event.key === " ") this.#begin();
    else if (event.key === "Enter") this.button.click();
    else if (slot !== undefined) this.#activate(slot);
    else return;
    event.preventDefault();
  }

  async #submit(event) {
    event.preventDefault();
    if (this.saving) return;
    this.saving = true;
    try {
      if (!this.slots[0].input.value.trim()) throw new Error("A relation needs a subject.");
      await this.save(this.values);
      this.dialog.close();
    } catch (error) {
      Object.assign(this.problem, { textContent: `Not saved. ${error.message}`, hidden: false });
    } finally {
      this.saving = false;
    }
  }
}
