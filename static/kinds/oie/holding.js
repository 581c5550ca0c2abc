// Once someone works on a page of sentences, its redraws keep those sentences, the systems' versions, and the lines
// that were touched. evalhub/analysis/held_page.py is the other half.

const MOST_LINES = 30;
// By the element that a change of filters replaces, so that such a change starts afresh.
const held = new WeakMap();
const page = () => document.getElementById("page");

export function hold(lineId) {
  if (!held.has(page())) {
    const examples = [...document.querySelectorAll("article.example")].map(({ id }) => id);
    const runs = [...document.querySelectorAll("[data-system][data-run]")].map(({ dataset }) => `run-${dataset.run}`);
    held.set(page(), { shown: [...examples, ...new Set(runs)], lines: [] });
  }
  const state = held.get(page());
  if (lineId) state.lines = [...state.lines.filter((id) => id !== lineId), lineId].slice(-MOST_LINES);
}

export function keepHeader() {
  const state = held.get(page());
  return state ? { "X-Keep": [...state.shown, ...state.lines].join(" ") } : {};
}

/** Whether the work began after a request with these headers had left. */
export const isTooEarly = (headers) => held.has(page()) && !headers["X-Keep"];

for (const type of ["pointerdown", "focusin"]) {
  document.addEventListener(type, ({ target }) => target.closest(".tuple, .gold-tools") && hold(target.closest(".tuple")?.id));
}
