// The one form for a label's severity, classes and comment. Its buttons show those of the current label.
import { classChip, create } from "./elements.js";
import { keyCap, keyFor } from "./keys.js";

/** Each top class with those below it. Neighbours that have none share a row. */
function rowsOf(classes) {
  const hasChildren = (each) => classes.some((other) => other.parent === each.slug);
  const rows = [];
  for (const each of classes) {
    if (!each.parent && (!rows.length || hasChildren(each) || hasChildren(rows.at(-1)[0]))) rows.push([]);
    rows.at(-1).push(each);
  }
  return rows;
}

export class Palette {
  #bestMatch = null;

  /** `classes` and `severity_details` are as REST gives a taxonomy's. `run(command, value)` carries out a choice. */
  constructor({ classes, severity_details: severities }, run) {
    const button = (command, each, caption) => {
      const onclick = ({ detail }) => detail < 2 && run(command, each.slug);
      const element = create("button", { type: "button", title: each.description ?? "", onclick }, caption, keyCap(each.hotkey));
      element.dataset.hotkey = each.hotkey;
      element.hidden = Boolean(each.retired);
      element.classList.toggle("top", command === "class" && !each.parent);
      return [each, element];
    };
    this.run = run;
    this.classes = new Map(classes.map((each) => button("class", each, classChip(each))));
    this.severities = new Map(severities.map((each) => button("severity", each, each.name)));
    this.search = create("input", { type: "search", placeholder: `Find a class ( ${keyFor("search")} )`, ariaLabel: "Find a class" });
    this.comment = create("textarea", { rows: 1, maxLength: 5000, dir: "auto", placeholder: `Comment ( ${keyFor("comment")} )`, ariaLabel: "Comment" });
    this.search.oninput = () => this.#filter();
    this.comment.oninput = () => run("write", this.comment.value);
    this.search.onkeydown = this.comment.onkeydown = (event) => this.#onFieldKey(event);
    const rows = rowsOf(classes).map((row) => create("div", {}, ...row.map((each) => this.classes.get(each))));
    this.element = create(
      "div.palette",
      {},
      severities.length && create("div.palette-severities", { role: "group", ariaLabel: "Severity" }, ...this.severities.values()),
      classes.length && create("div.palette-classes", { role: "group", ariaLabel: "Classes" }, ...rows),
      create("div.palette-fields", {}, classes.length && this.search, this.comment),
    );
  }

  /** `isActive` tells whether a choice would act on anything, which may be a selection that has no `label` yet. */
  show(label, isActive) {
    this.element.classList.toggle("active", isActive);
    for (const [{ slug, retired }, button] of this.classes) {
      button.ariaPressed = Boolean(label?.classes.includes(slug));
      // A retired class shows only on a label that has it, so that it can be taken off.
      if (retired) button.hidden = !label?.classes.includes(slug);
    }
    for (const [{ slug }, button] of this.severities) button.ariaPressed = label?.severity === slug;
    this.comment.disabled = !isActive;
    if (this.comment.value !== (label?.comment ?? "")) this.comment.value = label?.comment ?? "";
  }

  clearSearch() {
    this.search.value = "";
    this.#filter();
  }

  /** Shows the classes that fit the search, and marks the one that Enter would take. */
  #filter() {
    const wanted = this.search.value.trim().toLowerCase();
    const found = [...this.classes.keys()].filter((each) => !each.retired && `${each.path} ${each.slug}`.toLowerCase().includes(wanted));
    this.#bestMatch = wanted && (found.find((each) => each.name.toLowerCase().startsWith(wanted)) ?? found[0]);
    for (const [each, button] of this.classes) {
      if (!each.retired) button.hidden = !found.includes(each);
      button.classList.toggle("best-match", each === this.#bestMatch);
    }
  }

  #onFieldKey(event) {
    const { target, key } = event;
    if (key === "Escape" && target === this.search && target.value) {
      // It ends only the search, and not the editor with all that was entered there.
      event.preventDefault();
      this.clearSearch();
    }
    if (key !== "Enter" || event.isComposing || (event.shiftKey && target === this.comment)) return;
    event.preventDefault();
    if (target === this.comment || !this.search.value) return this.run("endTyping");
    const found = this.#bestMatch;
    if (!found) return;
    this.clearSearch();
    this.run("class", found.slug);
  }
}
