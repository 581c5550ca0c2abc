// An item's markup says what can be labelled: spans of a `data-text` element, and a `data-pick` element as a whole.
// Either attribute holds the fields of a label's place as JSON.
import { drawMarks } from "../labels/drawing.js";
import { samePlace } from "./drafts.js";

export const PLACES = "[data-text], [data-pick]";

export const placeOf = (element) => JSON.parse(element.dataset.text ?? element.dataset.pick);

export const isSpan = (place) => Number.isInteger(place.start);

export function elementAt(root, place) {
  const whole = { ...place, start: null, end: null };
  return [...root.querySelectorAll(PLACES)].find((element) => samePlace(placeOf(element), whole));
}

/** Each of `entries` is {label, mark}. Returns them in reading order, each with its `element`. */
export function drawEntries(root, entries) {
  const elements = [...root.querySelectorAll(PLACES)];
  const places = elements.map(placeOf);
  const placed = entries.map((entry) => {
    const index = places.findIndex((place) => samePlace(place, { ...entry.label, start: null, end: null }));
    return { ...entry, index, element: elements[index] };
  });
  for (const element of elements) {
    const marks = placed.filter((entry) => entry.element === element).map((entry) => entry.mark);
    const made = marks.filter((mark) => !mark.proposed);
    if (element.dataset.text) drawMarks(element, marks);
    else {
      element.classList.toggle("labelled", made.length > 0);
      element.classList.toggle("heavy", made.some((mark) => mark.heavy));
      element.classList.toggle("proposed", marks.length > made.length);
      element.style.setProperty("--colour", made[0]?.colour ?? "");
    }
  }
  return placed.sort((a, b) => a.index - b.index || a.label.start - b.label.start || 0);
}
