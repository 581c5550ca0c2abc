// The filter bar applies itself, and keeps the address short enough to share.

const isScored = (key) => "scored" in key.selectedOptions[0].dataset;

function sortParameter(form) {
  const key = form.querySelector("#sort-key");
  const system = isScored(key) ? form.querySelector("#sort-system")?.value : "";
  const sort = (form.querySelector("#sort-direction")?.value ?? "") + key.value + (system ? `:${system}` : "");
  return sort === "index" ? "" : sort;
}

document.addEventListener("change", ({ target }) => {
  const form = target.closest("form.filters");
  if (!form || target.type === "search" || target.closest("[data-manual]")) return;
  if (target.id.startsWith("sort-")) form.elements.sort.value = sortParameter(form);
  if (target.id === "sort-key" && !isScored(target) && form.elements.against) form.elements.against.value = "";
  form.requestSubmit();
});

// A search field's own clear button sends only this event.
document.addEventListener("input", ({ target, inputType }) => {
  if (target.matches("form.filters [type=search][name]") && !inputType && !target.value) target.form.requestSubmit();
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (!detail.elt.matches("form.filters")) return;
  const entries = [...detail.formData].filter(([, value]) => value !== "");
  for (const name of new Set(detail.formData.keys())) detail.formData.delete(name);
  for (const [name, value] of entries) detail.formData.append(name, value);
});
