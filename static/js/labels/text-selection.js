// Choosing a span of a text, by mouse or by keyboard.
import { countPoints, offsetAt, rangeOf } from "./offsets.js";
import { snap, unitsOf } from "./snapping.js";

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
// A hand that clicks moves a little too.
const DRAG_PIXELS = 3;

/** A pointer beside the text is at the nearest end of its line. One above or below is at the text's start or end. */
function offsetUnder(element, { clientX, clientY }) {
  const box = element.getBoundingClientRect();
  if (clientY < box.top - 6) return 0;
  if (clientY > box.bottom + 6) return countPoints(element.textContent);
  const point = [clamp(clientX, box.left + 1, box.right - 1), clamp(clientY, box.top + 2, box.bottom - 2)];
  const caret = document.caretPositionFromPoint?.(...point);
  if (caret) return offsetAt(element, caret.offsetNode, caret.offset);
  const range = document.caretRangeFromPoint?.(...point);
  return range ? offsetAt(element, range.startContainer, range.startOffset) : null;
}

function show(element, span) {
  getSelection().removeAllRanges();
  if (span) getSelection().addRange(rangeOf(element, span));
}

/** The unit on the next line up (`step` -1) or down (1) that is nearest to the one at `offset`, if there is a line. */
function unitAcross(element, units, offset, step) {
  const boxOf = (unit) => rangeOf(element, unit).getClientRects()[0];
  const first = Math.max(0, units.findLastIndex((unit) => unit.start <= offset));
  const from = boxOf(units[first]);
  const isApart = (a, b) => Math.abs(a.bottom - b.bottom) > a.height / 2;
  const distance = (box) => Math.abs(box.left + box.right - from.left - from.right);
  let best = null;
  for (let index = first + step; from && units[index]; index += step) {
    const box = boxOf(units[index]);
    if (!box || !isApart(from, box)) continue;
    if (best && isApart(best.box, box)) break;
    if (!best || distance(box) < distance(best.box)) best = { box, unit: units[index] };
  }
  return best?.unit;
}

function reveal(element, unit) {
  const { top, bottom } = rangeOf(element, unit).getBoundingClientRect();
  if (top < innerHeight * 0.1 || bottom > innerHeight * 0.75) scrollBy(0, top - innerHeight / 2);
}

/** The browser's own selection in `element`, which is how a finger selects, grown to whole units. */
export function selectedSpan(element, byCharacter) {
  const { anchorNode, anchorOffset, focusNode, focusOffset } = getSelection();
  if (!anchorNode) return null;
  const ends = [offsetAt(element, anchorNode, anchorOffset), offsetAt(element, focusNode, focusOffset)];
  return snap(unitsOf(element.textContent, byCharacter), ...ends);
}

/**
 * Lets people select in every element that matches `selector`, now or later. For the keyboard it needs a tabindex.
 * `onDrag(element, span)` follows a drag or a double click, `onClick(element, offset, event)` a plain click, and
 * `onMove(element, span)` an arrow key. `onLeave(element, key)` follows a step up from the first line, or down from
 * the last. `byCharacter()` tells whether to skip snapping to words, as Alt does during a drag.
 * Returns the function that sets the span from which the arrow keys go on.
 */
export function watchTextSelection({ selector, onDrag, onClick, onMove, onLeave, byCharacter }) {
  // The keyboard's selection runs from the unit at the offset `anchor` to the one at `focus`.
  let cursor = null;

  document.addEventListener("mousedown", (down) => {
    const element = down.target.closest?.(selector);
    if (!element || down.button !== 0) return;
    // The browser's own drag would run on into the neighbouring outputs.
    down.preventDefault();
    element.focus({ preventScroll: true });
    const [words, characters] = [false, true].map((fine) => unitsOf(element.textContent, fine));
    const from = offsetUnder(element, down) ?? 0;
    let to = from;
    let dragged = false;
    const spanAt = (event) => {
      const units = event.altKey || byCharacter() ? characters : words;
      dragged ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > DRAG_PIXELS;
      to = offsetUnder(element, event) ?? to;
      if (dragged) return snap(units, from, to);
      return down.detail > 1 ? (snap(units, from, from + 1) ?? snap(units, from - 1, from)) : null;
    };
    const drag = new AbortController();
    document.addEventListener("mousemove", (move) => show(element, spanAt(move)), { signal: drag.signal });
    const finish = (up) => {
      drag.abort();
      const span = spanAt(up);
      show(element, span);
      cursor = span && { element, anchor: span.start, focus: span.end - 1 };
      if (span) onDrag(element, span);
      else if (!dragged) onClick(element, from, up);
    };
    document.addEventListener("mouseup", finish, { signal: drag.signal });
  });

  document.addEventListener("keydown", (event) => {
    const element = event.target;
    if (!element.matches?.(selector) || event.ctrlKey || event.metaKey || event.altKey) return;
    const units = unitsOf(element.textContent, byCharacter());
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!units.length) return step && onLeave(element, event.key);
    if (cursor?.element !== element) cursor = null;
    const spanOf = ({ anchor, focus }) => snap(units, Math.min(anchor, focus), Math.max(anchor, focus) + 1);
    if (event.key === "Escape") return show(element, (cursor = null));
    const [back, forward] = element.matches(":dir(rtl)") ? ["ArrowRight", "ArrowLeft"] : ["ArrowLeft", "ArrowRight"];
    const moves = {
      [forward]: () => units.find((unit) => unit.start > (cursor?.focus ?? -1)) ?? units.at(-1),
      [back]: () => units.findLast((unit) => unit.end <= (cursor?.focus ?? Infinity)) ?? units[0],
      Home: () => units[0],
      End: () => units.at(-1),
    };
    if (step) {
      const atEdge = event.shiftKey ? units.at(Math.min(-step, 0)) : null;
      moves[event.key] = () => (cursor ? (unitAcross(element, units, cursor.focus, step) ?? atEdge) : step > 0 && units[0]);
    }
    if (!(event.key in moves)) return;
    event.preventDefault();
    const unit = moves[event.key]();
    if (!unit) return onLeave(element, event.key);
    cursor = { element, focus: unit.start, anchor: event.shiftKey && cursor ? cursor.anchor : unit.start };
    show(element, spanOf(cursor));
    reveal(element, unit);
    onMove(element, spanOf(cursor));
  });

  return (element, span) => (cursor = { element, anchor: span.start, focus: span.end - 1 });
}
