// The adjudication page: each rater's labels on a copy of the output, with a box to tick for those to keep.
import { highlight } from "../labels/drawing.js";
import { byId, create } from "../labels/elements.js";
import { drawKeys, watchKeys } from "../labels/keys.js";
import { describe, rowOf } from "../labels/list.js";
import { Places } from "../labels/places.js";
import { hint } from "./notices.js";
import { ResponseForm } from "./response.js";

const form = byId("settling");
const { taxonomy, labels, ticked, rivals, response } = JSON.parse(byId("settling-state").textContent);
const entryOf = (label) => ({ key: label.key, label, taxonomy });
const isInSource = (label) => label.target === "source";
const inSource = new Places(byId("item")).draw(Object.values(labels).flat().filter(isInSource).map(entryOf));

function row(entry) {
  const { label, element } = entry;
  const box = create("input", { type: "checkbox", name: "labels", value: label.key, checked: ticked.includes(label.key) });
  const item = rowOf(entry, create("label", {}, box, describe(entry)));
  item.onmouseenter = box.onfocus = () => highlight(element, label);
  item.onmouseleave = box.onblur = () => highlight();
  return item;
}

for (const list of form.querySelectorAll(".rating .label-list")) {
  const rating = list.closest(".rating");
  const own = labels[rating.dataset.rating];
  const inOutput = new Places(rating).draw(own.filter((label) => !isInSource(label)).map(entryOf));
  list.append(...[...inSource.filter(({ label }) => own.includes(label)), ...inOutput].map(row));
}

const answer = new ResponseForm(byId("response"), (field, value) => {
  if (value === undefined) delete response[field];
  else response[field] = value;
  show(false);
});

function show(afresh) {
  const count = form.querySelectorAll("[name=labels]:checked").length;
  if (byId("ticked")) byId("ticked").textContent = ["no errors", "1 ticked label"][count] ?? `${count} ticked labels`;
  answer.show({ response, labels: [] }, afresh);
  form.elements.response.value = JSON.stringify(response);
  hint();
}

const choice = () => JSON.stringify([new FormData(form).getAll("labels"), response]);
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
  if (!lacking) return void (savedChoice = choice());
  event.preventDefault();
  hint(lacking.dataset.lacking);
});
// Each of these commands presses the control that has its name as id.
const names = ["previous", "next", "submit"];
watchKeys({ names, run: (name) => byId(name)?.click(), roots: () => [form] });
drawKeys(names);
show(true);
let savedChoice = choice();
addEventListener("beforeunload", (event) => choice() !== savedChoice && event.preventDefault());
