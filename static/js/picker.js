// One way to find a name in a long list: in a `.picker`, whose systems are ticked, and in a select with many options.
import { create } from "./labels/elements.js";

// A shorter list is quicker to read than to search.
const FEWEST_OPTIONS = 12;

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const rowsOf = (picker) => [...picker.querySelectorAll(".picker-list :is(label, [role=option])")];
const foundIn = (picker) => rowsOf(picker).filter((row) => !row.hidden);
const boxesOf = (picker) => [...picker.querySelectorAll(".picker-list input")];

/** A row stays if it has every word that was typed, in any order. */
function narrow(picker) {
  const words = plain(picker.querySelector(".picker-search").value).split(/\s+/).filter(Boolean);
  for (const row of rowsOf(picker)) row.hidden = !words.every((word) => plain(row.textContent).includes(word));
  picker.querySelector(".picker-list").scrollTop = 0;
  report(picker);
}

/** Among `run-1` and `run-10`, typing the whole of a name means that one. */
function bestMatch(picker) {
  const [typed, found] = [plain(picker.querySelector(".picker-search").value).trim(), foundIn(picker)];
  return found.find((row) => ` ${plain(row.textContent).trim()}`.endsWith(` ${typed}`)) ?? found[0];
}

function report(picker) {
  const status = picker.querySelector("[role=status]");
  if (!status) return;
  const [found, boxes, isSearching] = [foundIn(picker).length, boxesOf(picker), picker.querySelector(".picker-search").value.trim()];
  const ticked = boxes.length && `${boxes.filter((box) => box.checked).length} ticked`;
  status.textContent = [isSearching && `${found || "None"} found`, ticked].filter(Boolean).join(", ");
  picker.querySelector("[data-tick=found]")?.replaceChildren(isSearching ? "Tick these" : "Tick all");
}

// Several systems

function tick(picker, boxes, checked) {
  for (const box of boxes) box.checked = checked;
  picker.dispatchEvent(new Event("input", { bubbles: true }));
}

function onTickingKey(event, picker) {
  const { key, target } = event;
  const search = picker.querySelector(".picker-search");
  if (key === "ArrowDown" || key === "ArrowUp") {
    const stops = [search, ...foundIn(picker).map((row) => row.control)].filter(Boolean);
    stops[stops.indexOf(target) + (key === "ArrowDown" ? 1 : -1)]?.focus();
    event.preventDefault();
  } else if (key === "Enter" && target === search && (search.value.trim() || !picker.matches("details"))) {
    // It ticks what was typed, ready for the next name. With nothing typed, it shows the ticked systems.
    event.preventDefault();
    const box = search.value.trim() && bestMatch(picker)?.control;
    if (!box) return;
    search.value = "";
    narrow(picker);
    tick(picker, [box], true);
    box.scrollIntoView({ block: "nearest" });
  } else if (target.type === "checkbox" && /^\S$/u.test(key) && !event.ctrlKey && !event.metaKey) search?.focus();
}

document.addEventListener("click", ({ target }) => {
  const [picker, which] = [target.closest(".picker"), target.dataset.tick];
  if (which === "found") tick(picker, foundIn(picker).map((row) => row.control), true);
  if (which === "none") tick(picker, boxesOf(picker), false);
  // After this click has closed the menus.
  if (target.dataset.opens) setTimeout(() => document.getElementById(target.dataset.opens).click());
});

function onToggle({ target }) {
  if (!target.matches("details.picker[open]")) return;
  report(target);
  keepInView(target.querySelector(".menu-list"));
  // On a phone the keyboard would cover the list.
  if (matchMedia("(pointer: fine)").matches) target.querySelector(".picker-search, .picker-list input").focus();
}

// The few systems that a page starts with are no choice, so they must not follow the visitor to the leaderboard.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  const picker = detail.elt.querySelector("details.picker");
  if (!picker || !detail.elt.matches("form")) return;
  if (boxesOf(picker).some((box) => box.checked !== box.defaultChecked)) detail.formData.delete("first_system");
  else if ("default" in picker.dataset) detail.formData.delete("systems");
});

function keepInView(list) {
  list.style.translate = "";
  const beyond = list.getBoundingClientRect().right - document.documentElement.clientWidth + 8;
  if (beyond > 0) list.style.translate = `${-beyond}px`;
  list.scrollIntoView({ block: "nearest" });
}

// One system. The select stays the control and holds the value; only its list is replaced.

const isLong = (element) => element.matches("main select:not([multiple])") && element.length > FEWEST_OPTIONS;

class OptionPicker {
  static open;

  constructor(select) {
    const name = select.ariaLabel ?? select.labels[0]?.textContent ?? "Options";
    this.select = select;
    this.options = new Map();
    this.search = create("input.picker-search", { type: "text", role: "combobox", placeholder: "Find", ariaLabel: `Find: ${name}` });
    Object.assign(this.search, { ariaExpanded: true, ariaAutoComplete: "list", autocomplete: "off", autocapitalize: "off", spellcheck: false });
    this.search.setAttribute("aria-controls", "picker-options");
    const list = create("div.picker-list", { id: "picker-options", role: "listbox", ariaLabel: name, tabIndex: -1 }, ...this.#rows(select));
    const head = create("div.picker-head", {}, this.search, create("span.muted", { role: "status" }));
    this.element = create("div.picker.menu-list.of-one", {}, head, list);
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
    this.element.addEventListener("input", () => (narrow(this.element), this.#activate(bestMatch(this.element))));
    this.element.addEventListener("focusout", ({ relatedTarget }) => this.element.contains(relatedTarget) || this.#close());
    list.addEventListener("mousedown", (event) => event.preventDefault());
    list.addEventListener("click", ({ target }) => this.#choose(target.closest("[role=option]")));

    const { left, bottom } = select.getBoundingClientRect();
    Object.assign(this.element.style, { left: `${scrollX + left}px`, top: `${scrollY + bottom + 4}px` });
    document.getElementById("page").append(this.element);
    keepInView(this.element);
    this.search.focus();
    this.#activate(list.querySelector(".current"));
    OptionPicker.open = this;
  }

  #rows(parent) {
    return [...parent.children].map((each) => {
      if (each.matches("optgroup")) {
        const heading = create("p.picker-heading", { ariaHidden: true }, each.label);
        return create("div", { role: "group", ariaLabel: each.label }, heading, ...this.#rows(each));
      }
      const row = create(each.selected ? "div.current" : "div", { role: "option", id: `picker-option-${each.index}` }, create("bdi", {}, each.text));
      this.options.set(row, each);
      return row;
    });
  }

  #activate(row) {
    this.active?.removeAttribute("aria-selected");
    this.active = row;
    row?.setAttribute("aria-selected", "true");
    row?.scrollIntoView({ block: "nearest" });
    this.search.setAttribute("aria-activedescendant", row?.id ?? "");
  }

  #onKey(event) {
    const [found, step] = [foundIn(this.element), { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key]];
    if (event.isComposing) return;
    if (step) this.#activate(found[Math.max(0, Math.min(found.indexOf(this.active) + step, found.length - 1))]);
    else if (event.key === "Enter") this.#choose(this.active);
    else if (event.key === "Escape" || event.key === "Tab") this.select.focus();
    else return;
    if (event.key !== "Tab") event.preventDefault();
  }

  #choose(row) {
    const option = this.options.get(row);
    if (!option) return;
    this.select.focus();
    if (option.selected) return;
    option.selected = true;
    for (const type of ["input", "change"]) this.select.dispatchEvent(new Event(type, { bubbles: true }));
  }

  #close() {
    if (OptionPicker.open !== this) return;
    OptionPicker.open = null;
    this.element.remove();
  }
}

document.addEventListener("mousedown", (event) => {
  const select = event.target.closest("select");
  if (event.button || !select || !isLong(select)) return;
  event.preventDefault();
  if (OptionPicker.open?.select === select) select.focus();
  else new OptionPicker(select);
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const picker = target.closest(".picker:not(.of-one)");
  if (picker) onTickingKey(event, picker);
  if (!isLong(target) || event.ctrlKey || event.metaKey) return;
  const opens = [" ", "Enter", "ArrowDown", "ArrowUp", "F4"].includes(key);
  if (opens) event.preventDefault();
  // A letter goes on into the search field.
  if (opens || /^\S$/u.test(key)) new OptionPicker(target);
});

document.addEventListener("input", ({ target }) => {
  const picker = target.closest(".picker:not(.of-one)");
  if (picker) (target.matches(".picker-search") ? narrow : report)(picker);
});
document.addEventListener("toggle", onToggle, true);
document.querySelectorAll(".picker").forEach(report);
