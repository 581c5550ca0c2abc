// Highlights a segment in every column while the pointer or the focus is on it in one.

const segmentOf = (element) => element?.closest?.("[data-segment]")?.dataset.segment;

function highlight(segment) {
  for (const element of document.querySelectorAll("[data-segment].current")) element.classList.remove("current");
  if (segment === undefined) return;
  for (const element of document.querySelectorAll(`[data-segment="${segment}"]`)) element.classList.add("current");
}

const linked = () => segmentOf(document.getElementById(location.hash.slice(1)));

for (const type of ["mouseover", "focusin"]) {
  document.addEventListener(type, ({ target }) => highlight(segmentOf(target) ?? segmentOf(document.activeElement) ?? linked()));
}
highlight(linked());
