// Labels and open suggestions as the rows of a list.
import { lookUp } from "./drawing.js";
import { classChip, create } from "./elements.js";

const TARGETS = { source: "In the source", missing: "Missing content", relation: "Missed" };

// A NUL gets the sign that it has in the labelled text.
const wordsOf = (label) => label.text?.replaceAll("\0", "\ufffd");

export const titleOf = (label) => wordsOf(label) || TARGETS[label.target];

export function describe(entry) {
  const { label, suggestion } = entry;
  const { classes, severity, heavy } = lookUp(entry);
  return create(
    "div.label-facts",
    {},
    suggestion && create("span.badge.suggested", {}, suggestion.by_model ? "Suggested by a model" : "Suggested"),
    TARGETS[label.target] && create("em", {}, TARGETS[label.target]),
    label.text && create("q", {}, create("bdi", {}, wordsOf(label))),
    ...classes.map(classChip),
    severity && create(heavy ? "span.badge.heavy" : "span.badge", {}, severity.name),
    label.annotator && create("bdi.muted", {}, label.annotator),
    suggestion?.reason && create("bdi.muted", {}, suggestion.reason),
    entry.needs && create("span.needs-class", {}, `Needs a ${entry.needs}`),
    label.comment && create("p.label-comment", {}, create("bdi", {}, label.comment)),
  );
}

export function rowOf({ key, label, suggestion }, ...content) {
  const row = create("li", {}, ...content);
  row.classList.toggle("suggested", Boolean(suggestion));
  row.classList.toggle("deleted", Boolean(label.deleted));
  Object.assign(row.dataset, { key, target: label.target });
  return row;
}

/** A list that would not change is left alone, since a click is lost if its button is replaced under the pointer. */
export function fillList(list, rows) {
  if (rows.length === list.children.length && rows.every((row, index) => row.isEqualNode(list.children[index]))) return;
  const focused = list.contains(document.activeElement) && document.activeElement.closest("li").dataset.key;
  list.replaceChildren(...rows);
  if (focused) list.querySelector(`[data-key="${focused}"] button`)?.focus();
}
