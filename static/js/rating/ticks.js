// A response that is a 0 or a 1 for each box with `data-tick` in the item. The form's own box says that none applies.

const STEPS = { ArrowDown: 1, ArrowUp: -1 };

export class Ticks {
  /** `onChange(list)`: undefined while nothing is ticked, since that is no answer yet. */
  constructor(none, onChange) {
    this.none = none;
    this.item = document.getElementById("item");
    this.item.addEventListener("input", () => {
      const list = this.#read();
      onChange(list.includes(1) ? list : undefined);
    });
    none.addEventListener("input", () => onChange(none.checked ? this.#read().fill(0) : undefined));
    this.item.addEventListener("keydown", (event) => this.#move(event));
  }

  get #boxes() {
    return [...this.item.querySelectorAll("[data-tick]")];
  }

  #read() {
    const list = [];
    for (const box of this.#boxes) list[box.dataset.tick] = Number(box.checked);
    return list;
  }

  show(list) {
    for (const box of this.#boxes) box.checked = Boolean(list?.[box.dataset.tick]);
    const count = list?.filter(Boolean).length;
    this.none.checked = count === 0;
    document.querySelector("[data-tick-count]").textContent = count ?? 0;
  }

  /** Up and down go through the list, left and right to the nearest box of the next column. */
  #move(event) {
    if (!event.key.startsWith("Arrow") || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const boxes = this.#boxes;
    const index = boxes.indexOf(event.target);
    if (index < 0) return boxes[0].focus();
    if (event.key in STEPS) return boxes[index + STEPS[event.key]]?.focus();
    const placeOf = (box) => box.parentElement.getBoundingClientRect();
    const { x, y } = placeOf(event.target);
    const distance = (box) => 100 * Math.abs(placeOf(box).x - x) + Math.abs(placeOf(box).y - y);
    const beyond = boxes.filter((box) => (event.key === "ArrowRight" ? placeOf(box).x > x + 1 : placeOf(box).x < x - 1));
    return beyond.sort((a, b) => distance(a) - distance(b))[0]?.focus();
  }
}
