// The popover that holds the palette, and one label's unsaved changes, on the examples page.
import { sayFailure } from "./changes.js";
import { commandButton, create } from "./elements.js";
import { keyCap, keyFor } from "./keys.js";
import { isBlank } from "./labeller.js";
import { titleOf } from "./list.js";
import { sameLabel } from "./stored-labels.js";

const MARGIN = 8;

export class LabelEditor {
  // The label as it is in the editor, or null while that is closed.
  label = null;
  #saved = null;
  #isSaving = false;

  /** `store(label)` is awaited: if it throws, the editor shows why and keeps the input. `onSaved(label)` follows it. */
  constructor({ palette, store, onSaved }) {
    Object.assign(this, { palette, store, onSaved });
    const button = (command, caption, style) => commandButton(command, style, caption, keyCap(keyFor(command)));
    this.title = create("bdi");
    this.problem = create("p.notice.error", { role: "alert" });
    this.saveButton = button("open", "Save", ".primary");
    const footer = create("footer.actions", {}, create("h3", {}, this.title), button("cancel", "Cancel", ""), this.saveButton);
    this.element = create("div.label-editor", { role: "dialog", ariaLabel: "Label", tabIndex: -1 }, palette.element, this.problem, footer);
    addEventListener("beforeunload", (event) => this.isDirty && event.preventDefault());
  }

  get isDirty() {
    return Boolean(this.label) && !sameLabel(this.label, this.#saved);
  }

  /** It opens below `anchor`, a range or an element, since the source and the references above must stay in view. */
  open(label, anchor) {
    this.label = this.#saved = label;
    this.title.textContent = titleOf(label);
    this.#showState("Save");
    this.palette.clearSearch();
    document.body.append(this.element);
    const { left, bottom } = anchor.getBoundingClientRect();
    const room = document.documentElement.clientWidth - this.element.offsetWidth - MARGIN;
    this.element.style.left = `${scrollX + Math.max(MARGIN, Math.min(left, room))}px`;
    this.element.style.top = `${scrollY + bottom + MARGIN}px`;
    this.focus();
  }

  close() {
    this.label = null;
    this.element.remove();
  }

  focus() {
    this.element.focus({ preventScroll: true });
    this.element.scrollIntoView({ block: "nearest" });
  }

  warn(message, caption = "Save") {
    this.#showState(caption, message);
    this.focus();
  }

  async save() {
    const { label } = this;
    if (this.#isSaving) return;
    if (isBlank(label)) return this.warn("Choose a class, or write a comment.");
    this.#isSaving = true;
    this.#showState("Saving…");
    try {
      await this.store(label);
      if (this.label?.key !== label.key) return;
      this.#saved = label;
      this.#showState("Save");
      // What was typed while it saved is not saved yet.
      if (!this.isDirty) this.onSaved(label);
    } catch (error) {
      if (this.label?.key === label.key) this.warn(`Not saved. ${error.message}`, "Try again");
      else sayFailure(error);
    } finally {
      this.#isSaving = false;
    }
  }

  #showState(caption, problem = "") {
    this.saveButton.firstChild.textContent = caption;
    Object.assign(this.problem, { textContent: problem, hidden: !problem });
  }
}
