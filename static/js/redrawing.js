// Parts of a page replace themselves when there is news. That waits while it would undo what someone is doing, and it
// leaves the scroll position and the focus where they were.

/** A click is lost if its button is replaced before it is released, and a menu that is replaced closes. */
export const isInUse = (element) => element.matches(":active, :has(details.menu[open], :fullscreen)");

export const isPoll = (element) => element.matches('[hx-trigger^="every"]');

const topOf = (element) => element.getBoundingClientRect().top;
const isInView = (element) => topOf(element) < innerHeight && element.getBoundingClientRect().bottom > 0;

function idsAround(element) {
  const holder = element?.closest("[id]");
  return holder ? [holder.id, ...idsAround(holder.parentElement)] : [];
}

/** If the element does not come back, what was around it takes the focus. Its neighbour would take keys meant for it. */
function rememberFocus(element) {
  const [ids, { tagName, textContent }] = [idsAround(element), element];
  const alike = (holder) => [...holder.querySelectorAll(tagName)].filter((each) => each.textContent === textContent);
  const index = alike(element.closest("[id]")).indexOf(element);
  return () => {
    if (document.activeElement !== document.body) return;
    const holder = ids.map((id) => document.getElementById(id)).find(Boolean);
    if (holder.tabIndex < 0) holder.tabIndex = -1;
    holder.focus({ preventScroll: true });
    if (holder.id === ids[0]) alike(holder)[index]?.focus({ preventScroll: true });
  };
}

/** What was in view stays at its height, also if something above it has grown. At the top, the page stays at the top. */
function rememberScroll(landmarks) {
  const top = scrollY;
  const heights = landmarks.filter(isInView).map((element) => ({ id: element.id, height: topOf(element) }));
  return () => {
    const landmark = top && heights.find(({ id }) => document.getElementById(id));
    const drift = landmark ? topOf(document.getElementById(landmark.id)) - landmark.height : top - scrollY;
    // Even a scroll by nothing would stop one that a finger has begun.
    if (Math.abs(drift) >= 1) scrollBy(0, drift);
  };
}

/** A new player would start again, so the old one takes its place. It plays on if it is back before the task ends. */
function rememberPlayers(region) {
  const players = [...region.querySelectorAll("audio, video")];
  const focused = players.find((player) => player === document.activeElement);
  return () => {
    const unused = players.filter((player) => !player.isConnected);
    for (const fresh of unused.length ? document.querySelectorAll("audio, video") : []) {
      const at = unused.findIndex((player) => player.src === fresh.src);
      if (at < 0 || players.includes(fresh)) continue;
      fresh.replaceWith(...unused.splice(at, 1));
      // This ends its download.
      fresh.removeAttribute("src");
      fresh.load();
    }
    focused?.focus({ preventScroll: true });
  };
}

/** Long outputs scroll in a box of their own. */
function rememberColumns(region) {
  const boxes = [...region.querySelectorAll("article[id] .outputs.long")];
  const places = boxes.map((box) => [box.closest("article").id, { left: box.scrollLeft, top: box.scrollTop }]);
  return () => places.forEach(([id, place]) => document.querySelector(`#${id} .outputs.long`)?.scrollTo(place));
}

/** Call the result once `region` has been replaced. */
export function rememberPlace(region) {
  const focused = region.contains(document.activeElement) ? document.activeElement : null;
  const landmarks = [focused?.closest("article [id]"), ...region.querySelectorAll("article[id]")].filter(Boolean);
  const steps = [rememberPlayers(region), rememberColumns(region), focused && rememberFocus(focused), rememberScroll(landmarks)];
  return () => steps.forEach((step) => step?.());
}

// The news is not lost: the next poll brings it again.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!isPoll(detail.requestConfig.elt) || !detail.shouldSwap) return;
  if (isInUse(detail.target)) return void (detail.shouldSwap = false);
  // htmx swaps and settles before it returns, so this runs after the page's own scripts have had their turn.
  queueMicrotask(rememberPlace(detail.target));
});

// A late answer for a part that has been replaced would take the preserved elements off the page, such as translations.
// The listener is on that part itself, whose events no longer reach the document.
function dropLateAnswer({ currentTarget, detail }) {
  if (!currentTarget.isConnected) detail.shouldSwap = false;
}

document.addEventListener("htmx:beforeRequest", ({ detail }) => detail.target.addEventListener("htmx:beforeSwap", dropLateAnswer));
