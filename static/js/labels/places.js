// A page's markup says what can be labelled: spans of a `data-text` element, and a `data-pick` element as a whole.
// Either attribute holds the fields of a label's place as JSON. An element inside another adds to that one's fields.
import { drawMarks, markOf } from "./drawing.js";
import { slicePoints } from "./offsets.js";

export const PLACES = "[data-text], [data-pick]";
// The arrow keys also stop at `data-stop`, which cannot be labelled.
const STOPS = `${PLACES}, [data-stop]`;
// `prediction` tells the outputs of the examples page apart.
const ELEMENT_FIELDS = ["prediction", "target", "source_index", "tuple_index", "part_index", "relation_key"];
export const PLACE_FIELDS = [...ELEMENT_FIELDS, "start", "end"];

const idOf = (place) => ELEMENT_FIELDS.map((name) => place[name]).join();

export const isSpan = (place) => Number.isInteger(place.start);

export const sameElement = (a, b) => idOf(a) === idOf(b);

export function placeOf(element) {
  const outer = element.parentElement.closest(PLACES);
  return { ...(outer && placeOf(outer)), ...JSON.parse(element.dataset.text ?? element.dataset.pick) };
}

/** Up and down lead to the stops that are not inside another. Left and right go round the parts of one. */
export function neighbour(element, key) {
  const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[key];
  const whole = element.parentElement.closest(STOPS) ?? element;
  if (!step) return undefined;
  if (key === "ArrowDown" || key === "ArrowUp") {
    const stops = [...document.querySelectorAll(`:is(${STOPS}):not(:is(${STOPS}) *)`)];
    return stops[stops.indexOf(whole) + step];
  }
  const parts = [whole, ...whole.querySelectorAll(STOPS)];
  return parts.at((parts.indexOf(element) + step) % parts.length);
}

/** The places in `root` as it is now. */
export class Places {
  #indexes = new Map();
  // By element, the marks that it has as JSON.
  #drawn = new Map();

  constructor(root) {
    this.elements = [...root.querySelectorAll(PLACES)];
    this.elements.forEach((element, index) => this.#indexes.set(idOf(placeOf(element)), index));
  }

  elementAt(place) {
    return this.elements[this.#indexes.get(idOf(place))];
  }

  textAt(place) {
    const element = this.elementAt(place);
    if (!element) return "";
    return isSpan(place) ? slicePoints(element.textContent, place) : (element.dataset.words ?? element.textContent);
  }

  /** Underlines the entries' labels. Returns the entries in reading order, each with its `element` if it has one. */
  draw(entries) {
    const position = ({ label }) => this.#indexes.get(idOf(label)) ?? this.elements.length;
    const placed = entries.map((entry) => ({ ...entry, element: this.elementAt(entry.label) }));
    const byElement = Map.groupBy(placed.filter(({ element, label }) => element && !label.deleted), ({ element }) => element);
    for (const element of new Set([...this.#drawn.keys(), ...byElement.keys()])) {
      const marks = (byElement.get(element) ?? []).map(markOf);
      // Redrawing a text would end a selection that a finger is still making.
      if (this.#drawn.get(element) !== JSON.stringify(marks)) drawMarks(element, marks);
      this.#drawn.set(element, JSON.stringify(marks));
    }
    return placed.sort((a, b) => position(a) - position(b) || a.label.start - b.label.start || 0);
  }
}
