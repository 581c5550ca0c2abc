// The relevance protocol's response: a 0 or a 1 for each box with `data-tick` in the item, kept in a hidden field.

const STEPS = { ArrowDown: 1, ArrowUp: -1 };
const [item, field, none] = ["item", "ticks", "no-ticks"].map((id) => document.getElementById(id));
const allBoxes = () => [...item.querySelectorAll("[data-tick]")];

function read() {
  const ticks = [];
  for (const box of allBoxes()) ticks[box.dataset.tick] = Number(box.checked);
  return ticks;
}

/** Without `ticks` the field is emptied, which means that there is no answer yet. */
function write(ticks) {
  field.value = JSON.stringify(ticks) ?? "";
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function show() {
  const ticks = JSON.parse(field.value || "null");
  for (const box of allBoxes()) box.checked = Boolean(ticks?.[box.dataset.tick]);
  const count = ticks?.filter(Boolean).length;
  none.checked = count === 0;
  document.querySelector("[data-tick-count]").textContent = count ?? 0;
}

/** Up and down go through the list, left and right to the nearest box of the next column. */
function move(event) {
  if (!event.key.startsWith("Arrow") || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const boxes = allBoxes();
  const index = boxes.indexOf(event.target);
  if (index < 0) return boxes[0].focus();
  if (event.key in STEPS) return boxes[index + STEPS[event.key]]?.focus();
  const placeOf = (box) => box.parentElement.getBoundingClientRect();
  const { x, y } = placeOf(event.target);
  const distance = (box) => 100 * Math.abs(placeOf(box).x - x) + Math.abs(placeOf(box).y - y);
  const beyond = boxes.filter((box) => (event.key === "ArrowRight" ? placeOf(box).x > x + 1 : placeOf(box).x < x - 1));
  return beyond.sort((a, b) => distance(a) - distance(b))[0]?.focus();
}

item.addEventListener("input", () => write(read().includes(1) ? read() : undefined));
item.addEventListener("keydown", move);
none.addEventListener("input", () => write(none.checked ? read().fill(0) : undefined));
field.addEventListener("change", show);
show();
