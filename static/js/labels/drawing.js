// Underlines for labels. Only inline elements are added, and the element's text stays what it was.
import { countPoints, rangeOf, slicePoints, textNodes } from "./offsets.js";

const LANE_PIXELS = 4;
const MAX_LANES = 6;

/** An entry's classes and severity as its taxonomy has them. `heavy`: the severity weighs more than the default one. */
export function lookUp({ label, taxonomy }) {
  const severity = taxonomy.severity_details.find((each) => each.slug === label.severity);
  const classes = taxonomy.classes.filter((each) => label.classes.includes(each.slug));
  return { classes, severity, heavy: severity?.weight > taxonomy.severity_details[0]?.weight };
}

/** A mark is solid if it is heavy and dashed if not. A suggestion is grey dots. */
export function markOf(entry) {
  const { classes, severity, heavy } = lookUp(entry);
  const { key, start, end } = entry.label;
  const title = [...classes, severity].filter(Boolean).map((each) => each.name).join(", ");
  return { key, start, end, title, heavy, colour: classes[0]?.colour ?? "var(--muted)", proposed: Boolean(entry.suggestion) };
}

/** Overlapping marks get lanes of their own, the shortest nearest to the text. */
function withLanes(marks) {
  const placed = [];
  for (const mark of marks.toSorted((a, b) => a.end - a.start - (b.end - b.start))) {
    const overlapping = placed.filter((other) => other.start < mark.end && mark.start < other.end);
    let lane = 0;
    while (lane < MAX_LANES - 1 && overlapping.some((other) => other.lane === lane)) lane += 1;
    placed.push({ ...mark, lane });
  }
  return placed;
}

function underline({ colour, heavy, proposed, lane }, lanes) {
  if (proposed) {
    return `radial-gradient(circle, var(--muted) 1px, transparent 1.4px) left 0 bottom ${(lanes - 1 - lane) * LANE_PIXELS}px / 5px 3px repeat-x`;
  }
  const paint = heavy ? `${colour} 0 100%` : `${colour} 0 4px, transparent 4px 7px`;
  const size = heavy ? "100% 3px" : "7px 2px";
  const bottom = (lanes - 1 - lane) * LANE_PIXELS + (heavy ? 0 : 1);
  return `linear-gradient(90deg, ${paint}) left 0 bottom ${bottom}px / ${size} repeat-x`;
}

function wrap(node, marks) {
  const lanes = Math.max(...marks.map((mark) => mark.lane)) + 1;
  const element = document.createElement("mark");
  const made = marks.find((mark) => !mark.proposed);
  element.className = made ? "label-mark" : "label-mark proposed";
  element.dataset.keys = marks.map((mark) => mark.key).join(" ");
  element.title = marks.map((mark) => mark.title).join("\n");
  element.style.setProperty("--underlines", marks.map((mark) => underline(mark, lanes)).join(", "));
  element.style.setProperty("--colour", made?.colour ?? "transparent");
  element.style.paddingBottom = `${lanes * LANE_PIXELS}px`;
  node.replaceWith(element);
  element.append(node);
}

function markWhole(element, marks) {
  const made = marks.filter((mark) => !mark.proposed);
  element.classList.toggle("labelled", made.length > 0);
  element.classList.toggle("heavy", made.some((mark) => mark.heavy));
  element.classList.toggle("proposed", marks.length > made.length);
  element.style.setProperty("--colour", made[0]?.colour ?? "");
}

/** Replaces what was drawn before. */
export function drawMarks(element, marks) {
  if (!element.dataset.text) return markWhole(element, marks);
  for (const old of element.querySelectorAll(".label-mark")) old.replaceWith(...old.childNodes);
  element.normalize();
  const placed = withLanes(marks);
  const cuts = [...new Set(placed.flatMap((mark) => [mark.start, mark.end]))].sort((a, b) => a - b);
  let start = 0;
  for (let node of textNodes(element)) {
    const nodeEnd = start + countPoints(node.data);
    for (const end of [...cuts.filter((cut) => start < cut && cut < nodeEnd), nodeEnd]) {
      const rest = end < nodeEnd ? node.splitText(slicePoints(node.data, { start: 0, end: end - start }).length) : null;
      const covering = placed.filter((mark) => mark.start <= start && end <= mark.end);
      if (covering.length) wrap(node, covering);
      [node, start] = [rest, end];
    }
  }
  element.style.setProperty("--lanes", Math.max(0, ...placed.map((mark) => mark.lane + 1)));
}

/** Highlights one place of the page, or none if called without an element. */
export function highlight(element, place) {
  const isSpan = Boolean(element?.dataset.text);
  document.querySelector(".highlighted")?.classList.remove("highlighted");
  if (!isSpan) element?.classList.add("highlighted");
  CSS.highlights?.set("label-place", isSpan ? new Highlight(rangeOf(element, place)) : new Highlight());
}
