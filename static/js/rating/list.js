// The item's labels and open suggestions, one row each. Its buttons name commands, which the page carries out.
import { describe } from "../labels/describing.js";
import { create } from "../labels/elements.js";

function button(command, caption, key) {
  const element = create("button.button.small.quiet", { type: "button" }, caption, key && create("kbd", { ariaHidden: true }, key));
  element.dataset.command = command;
  return element;
}

function actions(entry, bench) {
  const isCurrent = entry.key === bench.current?.key;
  const isNext = entry.key === bench.nextOffer?.key;
  const goesFirst = isCurrent || (isNext && !bench.current && !bench.selection);
  return [
    entry.key === bench.movable?.key && button("move", "Move to the selection", "="),
    entry.offer ? button("accept", "Accept", isNext && "Space") : button("comment", "Comment", isCurrent && "."),
    button("remove", entry.offer ? "Dismiss" : "Delete", goesFirst && "Del"),
  ];
}

function row(entry, bench, needsClass) {
  const { key, label, offer } = entry;
  const facts = describe(label, bench.taxonomy);
  if (offer) facts.prepend(create("span.badge.offered", {}, "Suggested"));
  if (offer?.reason) facts.append(create("bdi.muted", {}, offer.reason));
  if (!offer && needsClass(label)) facts.append(create("span.needs-class", {}, "Needs a class"));
  const item = create(offer ? "li.offer" : "li", {}, facts, create("div.label-actions", {}, ...actions(entry, bench)));
  item.dataset.key = key;
  item.dataset.command = "choose";
  if (key === bench.current?.key) item.ariaCurrent = "true";
  return item;
}

export function drawList(list, entries, bench, needsClass) {
  list.replaceChildren(...entries.map((entry) => row(entry, bench, needsClass)));
}
