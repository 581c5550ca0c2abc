// Selecting a place by mouse, finger or keyboard. It is switched on for what is inside `.marking`.
import { highlight } from "./drawing.js";
import { rangeOf } from "./offsets.js";
import { isSpan, neighbour, placeOf, Places, PLACES } from "./places.js";
import { snap, unitsOf } from "./snapping.js";
import { selectedSpan, watchTextSelection } from "./text-selection.js";

const TEXT = ".marking [data-text]";
const PICK = ".marking [data-pick]";

const byCharacter = () => Boolean(document.getElementById("by-character")?.checked);

export class PlaceSelector {
  // The place element that had the focus last.
  last = null;
  // The selected span, which a click with Shift extends.
  #span = null;
  #byTouch = false;

  /**
   * `onSelect(place)` is for a new selection, or null for none. `onPoint(place)` is for a click or a step that may be
   * meant for a label that is there, and returns whether it was. `onFinish()` follows either after a drag, a double
   * click, or a click on a label or on a whole element.
   */
  constructor(handlers) {
    Object.assign(this, handlers);
    this.moveCursor = watchTextSelection({
      selector: TEXT,
      byCharacter,
      onDrag: (element, span) => (this.#selectSpan(element, span), this.onFinish()),
      onClick: (element, offset, event) => this.#clickText(element, offset, event),
      onMove: (element, span) => this.#selectSpan(element, span),
      onLeave: (element, key) => this.#enter(neighbour(element, key)),
    });
    document.addEventListener("pointerdown", ({ target, pointerType }) => {
      this.#byTouch = pointerType === "touch";
      // The click that follows selects it, so its getting the focus must not.
      this.last = target.closest(PICK) ?? this.last;
    });
    document.addEventListener("focusin", ({ target }) => target.matches(PICK) && target !== this.last && this.pick(target));
    document.addEventListener("click", (event) => this.#clickPick(event));
    document.addEventListener("keydown", (event) => this.#onPickKey(event));
    document.addEventListener("selectionchange", () => this.#takeFingerSelection());
  }

  /** Call it whenever the content of `root` was replaced. */
  read(root) {
    this.places = new Places(root);
    this.last = root.querySelector("[data-first]");
    for (const element of root.closest(".marking") ? this.places.elements : []) {
      if (!element.hasAttribute("tabindex")) element.tabIndex = 0;
    }
  }

  /** Selects only in `root`, a part of what was read, which has these `places`. */
  narrowTo(root, places) {
    this.places = places;
    if (!root.contains(this.last)) this.last = root.querySelector("[data-first]");
  }

  /** Highlights the place that the next key acts on, or none. */
  show(place) {
    const element = place && this.places.elementAt(place);
    highlight(element, place);
    this.#highlightSource(element);
    this.#span = element && isSpan(place) && !place.key ? place : null;
    // The browser's own selection stays with a selected span, so that it can be copied or a finger can adjust it.
    const isOurs = getSelection().anchorNode?.parentElement?.closest(TEXT);
    if (isOurs && !this.#span && !(this.#byTouch && place)) getSelection().removeAllRanges();
  }

  /** The arrow keys go on from here. */
  goTo(place) {
    this.last = this.places.elementAt(place) ?? this.last;
    if (isSpan(place)) this.moveCursor(this.last, place);
    this.last?.focus({ preventScroll: true });
  }

  /** `anew` starts another label even if one is there. */
  pick(element, anew = false) {
    this.last = element;
    element.focus();
    if (anew || !this.onPoint(placeOf(element))) this.onSelect(placeOf(element));
  }

  /** What has `data-spans` stands for those stretches of the first source. */
  #highlightSource(element) {
    const source = this.places.elementAt({ target: "source", source_index: 0 });
    const holders = source && element ? [element, ...element.querySelectorAll("[data-spans]")] : [];
    const spans = holders.flatMap((each) => JSON.parse(each.dataset.spans ?? "[]"));
    CSS.highlights?.set("label-source", new Highlight(...spans.map(([start, end]) => rangeOf(source, { start, end }))));
  }

  #selectSpan(element, span) {
    this.last = element;
    this.onSelect(span && { ...placeOf(element), ...span });
  }

  #clickText(element, offset, { shiftKey, clientY }) {
    // On a phone the palette is about to cover the lower half.
    if (this.#byTouch && clientY > innerHeight / 2) requestAnimationFrame(() => scrollBy(0, clientY - innerHeight * 0.4));
    const units = unitsOf(element.textContent, byCharacter());
    let span = snap(units, offset, offset + 1) ?? snap(units, offset - 1, offset);
    // A second tap extends the selection, as a click with Shift does.
    const earlier = (shiftKey || this.#byTouch) && this.last === element && this.#span;
    this.last = element;
    if (span && earlier) span = { start: Math.min(span.start, earlier.start), end: Math.max(span.end, earlier.end) };
    else if (this.onPoint({ ...placeOf(element), ...(span ?? { start: offset, end: offset + 1 }) })) return this.onFinish();
    if (span) this.moveCursor(element, span);
    this.#selectSpan(element, span);
  }

  #clickPick({ target, detail }) {
    const element = target.closest(PICK);
    const control = target.closest("a, button, .label-list");
    // A drag over its words is for copying them.
    const isDrag = !getSelection().isCollapsed && element?.contains(getSelection().anchorNode) && detail === 1;
    if (!element || isDrag || (control && control !== element)) return;
    this.pick(element, detail !== 1 || control === element);
    this.onFinish();
  }

  #takeFingerSelection() {
    const element = this.#byTouch && getSelection().anchorNode?.parentElement?.closest(TEXT);
    const span = element && selectedSpan(element, byCharacter());
    if (span) this.#selectSpan(element, span);
  }

  /** Goes to a stop. In a text, that selects the unit at `index`. */
  #enter(element, index = 0) {
    if (element?.matches(PICK)) return this.pick(element);
    element?.focus();
    if (!element?.matches(PLACES)) return;
    const unit = unitsOf(element.textContent, byCharacter()).at(index) ?? null;
    if (unit) this.moveCursor(element, unit);
    this.#selectSpan(element, unit);
  }

  #onPickKey(event) {
    const { target, key } = event;
    if (!target.matches(PICK) || event.altKey || event.ctrlKey || event.metaKey) return;
    // The marker for missing content comes after its text, so the keys that move in a text lead back into it.
    const place = placeOf(target);
    const text = place.target === "missing" && this.places.elementAt({ ...place, target: "output" });
    const index = text ? { Home: 0, End: -1, [text.matches(":dir(rtl)") ? "ArrowRight" : "ArrowLeft"]: -1 }[key] : undefined;
    if (index === undefined && !key.startsWith("Arrow")) return;
    event.preventDefault();
    if (index !== undefined) this.#enter(text, index);
    else this.#enter(target.matches(".highlighted") ? neighbour(target, key) : target);
  }
}
