// Parts of a page replace themselves when there is news. That waits while it would undo what someone is doing.

/** A click is lost if its button is replaced before it is released, and a menu that is replaced closes. */
export const isInUse = (element) => element.matches(":active, :has(details.menu[open])");

// The news is not lost: the next poll brings it again.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const isPoll = detail.requestConfig.elt.matches('[hx-trigger^="every"]');
  if (isPoll && isInUse(detail.target)) detail.shouldSwap = false;
});
