// Long texts fold to a few lines. Only the window's height changes, so the offsets of labels are not touched.

// A fold must hide at least this share of its own height to be worth a button.
const WORTHWHILE = 0.5;
// What the reader has opened or closed, which a redraw of the results keeps.
const decided = new Map();
const watched = new WeakSet();

const windowOf = (fold) => fold.querySelector(".fold-window");

function keyOf(fold) {
  const article = fold.closest("article") ?? document.body;
  return [location.search, article.ariaLabel, [...article.querySelectorAll(".fold")].indexOf(fold)].join();
}

function setOpen(fold, isOpen) {
  fold.classList.toggle("open", isOpen);
  const button = fold.querySelector(".fold-bar button");
  button.ariaExpanded = isOpen;
  button.textContent = isOpen ? "Show less" : "Show all";
}

function decide(fold, isOpen) {
  if (fold.classList.contains("fits")) return;
  decided.set(keyOf(fold), isOpen);
  setOpen(fold, isOpen);
}

const foldedHeight = (fold) => {
  const style = getComputedStyle(fold);
  return parseFloat(style.lineHeight) * style.getPropertyValue("--lines");
};

/** A label that the fold would hide opens it. */
function showLabels(fold) {
  const last = [...fold.querySelectorAll(".label-mark")].at(-1);
  const isHidden = last && last.getBoundingClientRect().bottom > windowOf(fold).getBoundingClientRect().top + foldedHeight(fold);
  if (isHidden && !decided.has(keyOf(fold))) setOpen(fold, true);
}

const sizes = new ResizeObserver((entries) => {
  const folds = entries.map(({ target }) => target.closest(".fold"));
  const fitting = folds.map((fold) => windowOf(fold).scrollHeight <= foldedHeight(fold) * (1 + WORTHWHILE));
  folds.forEach((fold, index) => fold.classList.toggle("fits", fitting[index]));
  folds.forEach(showLabels);
});
const labels = new MutationObserver((changes) => {
  new Set(changes.map(({ target }) => target.closest(".fold"))).forEach((fold) => fold && showLabels(fold));
});

function takeUp() {
  sizes.disconnect();
  for (const fold of document.querySelectorAll(".fold")) {
    sizes.observe(windowOf(fold).firstElementChild);
    if (watched.has(fold)) continue;
    watched.add(fold);
    labels.observe(windowOf(fold), { childList: true, subtree: true });
    if (decided.has(keyOf(fold))) setOpen(fold, decided.get(keyOf(fold)));
  }
}

document.addEventListener("click", ({ target }) => {
  const fold = target.closest(".fold-bar button")?.closest(".fold");
  if (!fold) return;
  // Outputs that stand side by side are read together.
  const isOpen = !fold.classList.contains("open");
  for (const each of fold.closest(".outputs")?.querySelectorAll(".fold") ?? [fold]) decide(each, isOpen);
  target.scrollIntoView({ block: "nearest" });
});

// A text takes the focus when someone starts to label it, and nobody should select what they cannot see.
document.addEventListener("focusin", ({ target }) => target.closest(".fold-window") && decide(target.closest(".fold"), true));

// The browser scrolls a window to what its own search has found there.
document.addEventListener(
  "scroll",
  ({ target }) => target.matches?.(".fold-window") && target.scrollTop && decide(target.closest(".fold"), true),
  true,
);

document.addEventListener("htmx:afterSettle", takeUp);
takeUp();
