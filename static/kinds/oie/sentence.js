// Pointing at a tuple shows its words in the sentence, and its partners. Arrow keys go from tuple to tuple.
import { neighbour } from "../../js/labels/places.js";

const original = new WeakMap();
let shown = null;

const spansOf = (part) => JSON.parse(part.dataset.spans).map((span) => [...span, part.matches(".is-predicate") ? "predicate" : "argument"]);

function paint(sentence, spans) {
  // Offsets count code points.
  const letters = Array.from(sentence.textContent);
  const pieces = [];
  let reached = 0;
  for (const [start, end, role] of spans) {
    if (end <= reached) continue;
    const from = Math.max(start, reached);
    const mark = Object.assign(document.createElement("span"), { className: `is-${role}`, textContent: letters.slice(from, end).join("") });
    pieces.push(letters.slice(reached, from).join(""), mark);
    reached = end;
  }
  sentence.replaceChildren(...pieces, letters.slice(reached).join(""));
}

function show(tuple) {
  if (tuple === shown) return;
  for (const each of document.querySelectorAll(".tuple.partner")) each.classList.remove("partner");
  const earlier = shown?.closest(".tuple-view")?.querySelector(".sentence");
  earlier?.replaceChildren(...original.get(earlier));
  earlier?.classList.remove("one-tuple");
  shown = tuple;
  if (!tuple) return;
  const view = tuple.closest(".tuple-view");
  const sentence = view.querySelector(".sentence");
  original.set(sentence, [...sentence.childNodes]);
  paint(sentence, [...tuple.querySelectorAll(".part")].flatMap(spansOf).sort(([a], [b]) => a - b));
  sentence.classList.add("one-tuple");
  if (tuple.dataset.gold) {
    for (const each of view.querySelectorAll(`[data-gold="${tuple.dataset.gold}"]`)) each.classList.add("partner");
  }
}

/** The example that an element belongs to. Outside the gold it adds the system, in the version that the page shows. */
export function outputOf(element) {
  const { runs } = JSON.parse(document.querySelector(".label-bar script").textContent);
  return { example: Number(element.closest(".tuple-view").dataset.example), ...runs[element.closest("[data-run]")?.dataset.run] };
}

const tupleAt = (element) => element?.closest?.(".tuple-view .tuple") ?? null;

document.addEventListener("mouseover", ({ target }) => show(tupleAt(target) ?? tupleAt(document.activeElement)));
document.addEventListener("focusin", ({ target }) => show(tupleAt(target)));

// The labeller takes these keys first. This is for the gold, and for visitors who cannot label.
addEventListener("keydown", (event) => {
  if (event.defaultPrevented || !tupleAt(event.target) || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key.startsWith("Arrow")) event.preventDefault();
  neighbour(event.target.closest("[data-pick], .tuple"), event.key)?.focus();
});
