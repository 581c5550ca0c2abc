// The adjudication page: each rater's labels on a copy of the output, with a box to tick for those to keep.
import { describe, markOf } from "../labels/describing.js";
import { spotlight } from "../labels/drawing.js";
import { create } from "../labels/elements.js";
import { watchHotkeys } from "./keys.js";
import { hint } from "./notices.js";
import { drawEntries, isSpan } from "./places.js";
import { ResponseForm } from "./response.js";

const part = (id) => document.getElementById(id);
const form = part("settling");
const { taxonomy, labels, ticked, rivals, response } = JSON.parse(part("settling-state").textContent);
const entryOf = (label) => ({ label, mark: markOf(label, taxonomy) });
const isInSource = (label) => label.target === "source";
const inSource = drawEntries(part("item"), Object.values(labels).flat().filter(isInSource).map(entryOf));

function row({ label, element }) {
  const box = create("input", { type: "checkbox", name: "labels", value: label.key, checked: ticked.includes(label.key) });
  const item = create("li", {}, create("label", {}, box, describe(label, taxonomy)));
  item.dataset.key = label.key;
  item.onmouseenter = box.onfocus = () => spotlight(element, element && isSpan(label) && label);
  item.onmouseleave = box.onblur = () => spotlight();
  return item;
}

for (const list of form.querySelectorAll(".rating .label-list")) {
  const rating = list.closest(".rating");
  const own = labels[rating.dataset.rating];
  const inOutput = drawEntries(rating, own.filter((label) => !isInSource(label)).map(entryOf));
  list.append(...[...inSource.filter(({ label }) => own.includes(label)), ...inOutput].map(row));
}

const answer = new ResponseForm(part("response"), (field, value) => {
  if (value === undefined) delete response[field];
  else response[field] = value;
  show(false);
});

function show(afresh) {
  const count = form.querySelectorAll("[name=labels]:checked").length;
  if (part("ticked")) part("ticked").textContent = count ? `${count} ticked label${count > 1 ? "s" : ""}` : "no errors";
  answer.show({ response, labels: [] }, afresh);
  form.elements.response.value = JSON.stringify(response);
  hint();
}

const boxOf = (key) => form.querySelector(`[name=labels][value="${key}"]`);

form.addEventListener("change", ({ target }) => {
  if (target.name === "labels" && target.checked) for (const key of rivals[target.value]) boxOf(key).checked = false;
  show(false);
});
form.addEventListener("click", ({ target }) => {
  const key = target.closest(".rating .label-mark")?.dataset.keys.split(" ")[0];
  if (key) boxOf(key).click();
});
form.addEventListener("submit", (event) => {
  const lacking = !event.submitter?.name && answer.lacking(response);
  if (!lacking) return;
  event.preventDefault();
  hint(lacking.dataset.lacking);
});
document.addEventListener("keydown", ({ key, target, repeat }) => {
  if (key === "Enter" && !repeat && target.matches("body, main")) part("submit").click();
});
watchHotkeys(form);
show(true);
