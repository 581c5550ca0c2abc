// The keys of all labelling pages. The help, and the key that a button shows, are drawn from this table.
// No command has a letter or a digit: those are the hotkeys of a taxonomy, or of a protocol's form.
import { create } from "./elements.js";

// `keys` run the command of that name, and `shown` stands for keys that are handled elsewhere.
// An entry with `needs` is only on pages that have that feature. One without `help` shows its key on its control.
const KEYS = {
  select: { shown: "← → ↑ ↓", needs: "places", help: "select; with Shift, more" },
  source: { shown: "Shift+Tab", needs: "source", help: "go to the source" },
  byCharacter: { keys: [","], needs: "text", help: "select by character" },
  missing: { keys: ["-"], needs: "text", help: "select missing content" },
  class: { shown: "a–z", needs: "classes", help: "choose a class" },
  severity: { shown: "0–9", needs: "places", help: "choose a severity" },
  search: { keys: ["/"], needs: "classes", help: "find a class" },
  comment: { keys: ["."], needs: "places", help: "write a comment" },
  open: { keys: ["Enter", "Ctrl+Enter"], needs: "editor", help: "open the label, then save it" },
  accept: { keys: ["Space"], needs: "suggestions", help: "accept a suggestion" },
  previous: { keys: ["["], needs: "places", help: "previous label", repeats: true },
  next: { keys: ["]"], needs: "places", help: "next label", repeats: true },
  move: { keys: ["="], needs: "places", help: "move the last label to the selection" },
  remove: { keys: ["Del", "Backspace"], needs: "places", help: "delete" },
  cancel: { keys: ["Esc"], help: "cancel" },
  undo: { keys: ["Ctrl+Z"], help: "undo", repeats: true },
  redo: { keys: ["Ctrl+Shift+Z", "Ctrl+Y"], help: "redo", repeats: true },
  submit: { keys: ["Enter", "Ctrl+Enter"], needs: "items", help: "submit and go on" },
  clean: { keys: ["Shift+Enter"], needs: "items" },
  score: { shown: "s", needs: "segmentScores", help: "type the score" },
  finishSegment: { keys: ["Enter"], needs: "documents", help: "finish the segment and go on" },
  cleanSegment: { keys: ["Shift+Enter"], needs: "cleanSegments", help: "no errors, and go on" },
  previousSegment: { keys: ["PgUp"], needs: "documents", help: "previous segment", repeats: true },
  nextSegment: { keys: ["PgDn"], needs: "documents", help: "next segment", repeats: true },
  unrated: { keys: [">"], needs: "documents" },
  submitDocument: { keys: ["Ctrl+Enter"], needs: "documents" },
  back: { keys: ["<"], needs: "rating", help: "back to what you submitted last" },
  moreContext: { keys: ["+"], needs: "items" },
  differences: { keys: ["*"], needs: "rating" },
  help: { keys: ["?"] },
};

const FIELDS = "textarea, select, input:not([type=radio], [type=checkbox], [type=range])";
const NAMES = { " ": "Space", Delete: "Del", Escape: "Esc", PageUp: "PgUp", PageDown: "PgDn" };
// On a layout for another script, these keys type letters.
const SIGNS = { BracketLeft: "[", BracketRight: "]", Period: ".", Comma: "," };

// Some layouts need AltGr, which Windows reports as Ctrl and Alt, to type a bracket.
const isShortcut = ({ ctrlKey, metaKey, altKey }) => metaKey || (ctrlKey && !altKey);
// A number field has no use for letters and signs, so those stay hotkeys.
const isTyping = ({ target, key }) => target.matches(FIELDS) && (target.type !== "number" || /^[\d.,]$|^(?!Page)\w\w/.test(key));

/** The letter or digit of a key. Where the layout has no Latin one there, the key's place decides. */
export function hotkeyOf({ key, code }) {
  return /^[a-z0-9]$/i.test(key) ? key.toLowerCase() : (code.match(/^(?:Key|Digit)(.)$/)?.[1].toLowerCase() ?? key);
}

/** A key as the table writes it, or null if it is meant for the focused field, button or link. */
function keyOf(event) {
  const { target, key, code, shiftKey } = event;
  const shift = shiftKey ? "Shift+" : "";
  if (key === "Enter" && isShortcut(event) && !target.matches("a")) return "Ctrl+Enter";
  if (key === "Enter") return target.matches("textarea, a, button, summary") ? null : `${shift}Enter`;
  if ((isTyping(event) && key !== "Escape") || (key === " " && target.matches("button, summary, input"))) return null;
  if (isShortcut(event)) return `Ctrl+${shift}${hotkeyOf(event).toUpperCase()}`;
  return NAMES[key] ?? ((/^(?![a-zA-Z])\p{L}$/u.test(key) && SIGNS[code]) || key);
}

/** The names of the entries for a page that has `features`, such as `{places: true}`. */
export const commandsFor = (features) => Object.keys(KEYS).filter((name) => !KEYS[name].needs || features[KEYS[name].needs]);

/** The one of the commands `names` that a key press stands for. */
export const commandOf = (event, names) => names.find((name) => KEYS[name].keys?.includes(keyOf(event)));

function controlFor(event, roots) {
  if (isTyping(event) || isShortcut(event) || event.altKey) return undefined;
  const controls = roots().flatMap((root) => [...root.querySelectorAll("[data-hotkey]")]);
  return controls.find((control) => control.dataset.hotkey === hotkeyOf(event));
}

/**
 * A key calls `run(name)` for one of the commands `names`, or else presses the control in `roots()` whose `data-hotkey`
 * it is. `isListening(name)` may leave it to the browser instead.
 */
export function watchKeys({ names, run, roots, isListening = () => true }) {
  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.isComposing || event.target.closest(".topbar, dialog")) return;
    const name = commandOf(event, names);
    const control = !name && controlFor(event, roots);
    if (!(name || control) || !isListening(name)) return;
    event.preventDefault();
    if (event.repeat && !KEYS[name]?.repeats) return;
    if (name) run(name);
    else if (control.matches(FIELDS)) control.focus(), control.select();
    else control.click();
  });
}

export const keyFor = (name) => KEYS[name].shown ?? KEYS[name].keys[0];

export const keyCap = (key) => key && create("kbd", { ariaHidden: true }, key);

/** Fills in each `<kbd data-key-of="COMMAND">` of the page, and lists the commands `names` in its help. */
export function drawKeys(names) {
  for (const cap of document.querySelectorAll("[data-key-of]")) cap.textContent = keyFor(cap.dataset.keyOf);
  const row = (name) => create("div", {}, create("dt", {}, create("kbd", {}, keyFor(name))), create("dd", {}, KEYS[name].help));
  document.querySelector(".key-list")?.replaceChildren(...names.filter((name) => KEYS[name].help).map(row));
}
