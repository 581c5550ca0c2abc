// The item on screen, and the ways to point at a part of it.
import { spotlight } from "../labels/drawing.js";
import { rangeOf, slicePoints } from "../labels/offsets.js";
import { selectedSpan, watchSelections } from "../labels/selecting.js";
import { snap, unitsOf } from "../labels/snapping.js";
import { elementAt, isSpan, placeOf, PLACES } from "./places.js";

const TEXT = ".marking [data-text]";
const PICK = ".marking [data-pick]";

export class Stage {
  /**
   * `onSelect(place)` is for a new selection, or null for none. `onPoint(place)` is for a click or a step that may be
   * meant for a label that is there, and returns whether it was.
   */
  constructor(root, { byCharacter, onSelect, onPoint }) {
    Object.assign(this, { root, byCharacter, onSelect, onPoint });
    const select = (element, span) => this.#selectSpan(element, span);
    this.selections = watchSelections({
      selector: TEXT,
      byCharacter,
      onSelect: select,
      onMove: select,
      onClick: (element, offset, event) => this.#click(element, offset, event),
      onLeave: (element, step) => this.#step(element, step),
    });
    root.addEventListener("pointerdown", ({ pointerType }) => (this.byTouch = pointerType === "touch"));
    root.addEventListener("click", ({ target, detail }) => {
      // Its key, which counts no clicks, starts a new label like a double click.
      if (target.closest(PICK)) this.#pick(target.closest(PICK), detail !== 1);
    });
    root.addEventListener("keydown", (event) => this.#onPickKey(event));
    document.addEventListener("selectionchange", () => this.#takeFingerSelection());
  }

  show(html) {
    const example = () => this.root.querySelector("[data-example]")?.dataset.example;
    const earlier = example();
    // Written by the server's templates, which escape every text.
    this.root.innerHTML = html;
    this.root.classList.toggle("same-example", example() === earlier);
    if (this.root.matches(".marking")) for (const element of this.root.querySelectorAll(PLACES)) element.tabIndex = 0;
    this.showNearestContext();
    this.last = this.root.querySelector("[data-first]");
    this.span = null;
  }

  showNearestContext() {
    for (const before of this.root.querySelectorAll(".context.before")) before.scrollTop = before.scrollHeight;
  }

  /** Gives the keys back to the text that had them last. */
  focus() {
    (this.root.matches(".marking") && this.last ? this.last : this.root).focus({ preventScroll: true });
  }

  /** Lights the place that the next key acts on, or none. */
  light(place) {
    const element = place && elementAt(this.root, place);
    for (const lit of this.root.querySelectorAll(".lit")) lit.classList.remove("lit");
    this.span = element && isSpan(place) ? place : null;
    spotlight(element, this.span);
    if (!this.span) element?.classList.add("lit");
    this.#echo(this.span ? null : element);
    if (!this.byTouch || !place) getSelection().removeAllRanges();
  }

  /** Arrow keys go on from here. */
  goTo(place) {
    this.last = elementAt(this.root, place) ?? this.last;
    if (isSpan(place)) this.selections.moveTo(this.last, place);
    this.focus();
  }

  textAt(place) {
    const element = elementAt(this.root, place);
    if (!element) return "";
    return isSpan(place) ? slicePoints(element.textContent, place) : (element.dataset.words ?? element.textContent);
  }

  /** What has `data-spans` stands for those stretches of the first source. */
  #echo(element) {
    const source = elementAt(this.root, { target: "source", source_index: 0 });
    const holders = source && element ? [element, ...element.querySelectorAll("*")] : [];
    const spans = holders.flatMap((each) => JSON.parse(each.dataset.spans ?? "[]"));
    CSS.highlights?.set("desk-echo", new Highlight(...spans.map(([start, end]) => rangeOf(source, { start, end }))));
  }

  #selectSpan(element, span) {
    this.last = element;
    this.onSelect(span && { ...placeOf(element), ...span });
  }

  #click(element, offset, { shiftKey, clientY }) {
    // On a phone the palette is about to cover the lower half.
    if (this.byTouch && clientY > innerHeight / 2) requestAnimationFrame(() => scrollBy(0, clientY - innerHeight * 0.4));
    const units = unitsOf(element.textContent, this.byCharacter());
    let span = snap(units, offset, offset + 1) ?? snap(units, offset - 1, offset);
    // A second tap extends the selection, as a click with Shift does.
    const extending = (shiftKey || this.byTouch) && this.last === element && this.span && !this.span.key;
    this.last = element;
    if (span && extending) span = { start: Math.min(span.start, this.span.start), end: Math.max(span.end, this.span.end) };
    else if (this.onPoint({ ...placeOf(element), ...(span ?? { start: offset, end: offset + 1 }) })) return;
    if (span) this.selections.moveTo(element, span);
    this.#selectSpan(element, span);
  }

  #takeFingerSelection() {
    const element = this.byTouch && getSelection().anchorNode?.parentElement?.closest(TEXT);
    const span = element && selectedSpan(element, this.byCharacter());
    if (span) this.#selectSpan(element, span);
  }

  #pick(element, anew = false) {
    this.last = element;
    element.focus();
    if (anew || !this.onPoint(placeOf(element))) this.onSelect(placeOf(element));
  }

  /** Up and down go through the places that are not inside another. */
  #step(from, step) {
    const stops = [...this.root.querySelectorAll(PLACES)].filter((each) => !each.parentElement.closest(PLACES));
    const next = stops[stops.findIndex((each) => each.contains(from)) + step];
    if (!next) return;
    if (next.matches(PICK)) return this.#pick(next);
    this.#enter(next, 0);
  }

  /** Selects the unit at `index` of a text: 0 or -1. */
  #enter(text, index) {
    text.focus();
    const unit = unitsOf(text.textContent, this.byCharacter()).at(index) ?? null;
    if (unit) this.selections.moveTo(text, unit);
    this.#selectSpan(text, unit);
  }

  #onPickKey(event) {
    const { target, key } = event;
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[key];
    if (!target.matches(PICK) || event.altKey || event.ctrlKey || event.metaKey) return;
    // The marker for missing content stands at the end of its text, so the keys that move in a text lead back into it.
    const text = target.previousElementSibling;
    const index = { Home: 0, End: -1, [text?.matches(":dir(rtl)") ? "ArrowRight" : "ArrowLeft"]: -1 }[key];
    if (index !== undefined && target.matches(".missing-marker") && text?.matches(TEXT)) {
      event.preventDefault();
      return this.#enter(text, index);
    }
    if (!step) return;
    event.preventDefault();
    if (!target.matches(".lit")) return this.#pick(target);
    if (key === "ArrowDown" || key === "ArrowUp") return this.#step(target, step);
    const whole = target.parentElement.closest(PICK) ?? target;
    const stops = [whole, ...whole.querySelectorAll("[data-pick]")];
    this.#pick(stops.at((stops.indexOf(target) + step) % stops.length));
  }
}
