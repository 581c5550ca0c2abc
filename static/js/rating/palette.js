// The buttons for classes and severities, which show those of the current label, and the search among classes.

export class Palette {
  /** `onFound(slug)` is called with the class that a search ended on, or with nothing. */
  constructor(root, onFound) {
    this.root = root;
    this.search = root.querySelector("input[type=search]");
    this.classes = [...root.querySelectorAll("[data-command=class]")];
    this.search?.addEventListener("input", () => this.#filter());
    this.search?.addEventListener("keydown", (event) => {
      if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
      event.preventDefault();
      if (event.key === "Enter" && this.search.value && !this.best) return;
      const found = event.key === "Enter" ? this.best?.value : undefined;
      this.search.value = "";
      this.#filter();
      onFound(found);
    });
  }

  /** `label` is the one that keys act on; `active` tells whether they act on anything. */
  show(label, active) {
    this.root.classList.toggle("active", active);
    for (const button of this.root.querySelectorAll("[aria-pressed]")) {
      const chosen = button.dataset.command === "class" ? label?.classes.includes(button.value) : label?.severity === button.value;
      button.ariaPressed = String(Boolean(chosen));
    }
  }

  #filter() {
    const wanted = this.search.value.trim().toLowerCase();
    const found = this.classes.filter((button) => button.dataset.path.toLowerCase().includes(wanted));
    this.best = wanted ? (found.find((button) => button.textContent.toLowerCase().startsWith(wanted)) ?? found[0]) : null;
    for (const button of this.classes) {
      button.hidden = !found.includes(button);
      button.classList.toggle("best-match", button === this.best);
    }
  }
}
