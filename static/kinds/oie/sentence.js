// Pointing at a tuple shows its words in the sentence, and its partners. Arrow keys go from tuple to tuple.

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

const tupleAt = (element) => element?.closest?.(".tuple-view .tuple") ?? null;

document.addEventListener("mouseover", ({ target }) => show(tupleAt(target) ?? tupleAt(document.activeElement)));
document.addEventListener("focusin", ({ target }) => show(tupleAt(target)));

document.addEventListener("keydown", (event) => {
  const tuple = tupleAt(event.target);
  if (!tuple || event.altKey || event.ctrlKey || event.metaKey) return;
  const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    const all = [...document.querySelectorAll(".tuple-view .tuple")];
    all[all.indexOf(tuple) + step]?.focus();
    return;
  }
  const stops = [tuple, ...(tuple.dataset.tuple ? tuple.querySelectorAll(".part") : [])];
  const next = stops.at((stops.indexOf(event.target) + step) % stops.length);
  if (next !== tuple) next.tabIndex = -1;
  next.focus();
});
