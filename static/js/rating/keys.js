// A key either names a command, or presses the control whose `data-hotkey` it is.
import { hotkeyOf } from "../labels/editor.js";

const TYPING = "textarea, select, input:not([type=radio], [type=checkbox], [type=range])";
const COMMANDS = { " ": "accept", Delete: "remove", Backspace: "remove", "[": "previous", "]": "next", "=": "move", ".": "comment" };
const REPEATING = ["undo", "redo", "previous", "next"];

// Some layouts need AltGr, which Windows reports as Ctrl and Alt, to type a bracket.
const isShortcut = ({ ctrlKey, metaKey, altKey }) => metaKey || (ctrlKey && !altKey);
// A score has no use for letters and signs, so those stay hotkeys.
const isTyping = ({ target, key }) => target.matches(TYPING) && (target.type !== "number" || /^[\d.,]$|^\w\w/.test(key));
const isTaken = (event) => event.defaultPrevented || event.isComposing || event.target.closest(".topbar");

function commandOf(event) {
  const { target, key, shiftKey } = event;
  if (key === "Escape") return "cancel";
  if (key === "Enter") {
    if (target.matches("textarea")) return shiftKey ? null : "resume";
    if (target.matches("a, button, summary")) return null;
    return shiftKey ? "clean" : "submit";
  }
  if (isTyping(event) || (key === " " && target.matches("button, summary, input"))) return null;
  if (isShortcut(event)) return { z: shiftKey ? "redo" : "undo", y: "redo" }[hotkeyOf(event)];
  // On a layout for another script, these keys type letters.
  return COMMANDS[key] ?? (/^\p{L}$/u.test(key) && COMMANDS[{ BracketLeft: "[", BracketRight: "]", Period: "." }[event.code]]);
}

export function watchCommands(run) {
  document.addEventListener("keydown", (event) => {
    const command = !isTaken(event) && commandOf(event);
    if (!command) return;
    event.preventDefault();
    if (!event.repeat || REPEATING.includes(command)) run(command);
  });
}

export function watchHotkeys(root) {
  document.addEventListener("keydown", (event) => {
    if (isTaken(event) || isTyping(event) || isShortcut(event)) return;
    const find = (key) => [...root.querySelectorAll("[data-hotkey]")].find((control) => control.dataset.hotkey === key);
    const isMark = /^[^a-z0-9]$/i.test(event.key);
    const control = (isMark && find(event.key)) || (!event.altKey && find(hotkeyOf(event)));
    if (!control) return;
    event.preventDefault();
    if (event.repeat) return;
    if (!control.matches(TYPING)) return control.click();
    control.focus();
    control.select();
  });
}
