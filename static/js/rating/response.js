// A protocol's form. An input with `data-field` sets that field of the response: a radio button to its value read as
// JSON, any other to its number. Until someone touches it, a field is not in the response.
// A hidden input holds any JSON for a protocol's own script, which sends it "input" and gets "change" from it.

export class ResponseForm {
  /** `onChange(field, value, isChoice)`: a choice is complete, whereas more typing or sliding may follow. */
  constructor(root, onChange) {
    this.root = root;
    this.inputs = [...root.querySelectorAll("[data-field]")];
    const read = ({ target }) => {
      if (!target.dataset.field) return;
      const isValid = target.value !== "" && target.validity.valid;
      const isChoice = ["radio", "hidden"].includes(target.type);
      onChange(target.dataset.field, isValid ? JSON.parse(isChoice ? target.value : Number(target.value)) : undefined, isChoice);
    };
    root.addEventListener("input", read);
    // A click on the very spot where an unset slider rests changes no value, yet it is a choice.
    root.addEventListener("click", (event) => event.target.type === "range" && read(event));
    // A tap there makes no click.
    root.addEventListener("pointerup", (event) => event.pointerType === "touch" && event.target.type === "range" && read(event));
  }

  /** With `afresh`, it also replaces what is being typed. */
  show({ response, labels }, afresh) {
    for (const input of this.inputs) {
      const value = response[input.dataset.field];
      if (input.type === "radio") input.checked = JSON.stringify(value) === input.value;
      else if (input.type === "hidden") {
        input.value = JSON.stringify(value) ?? "";
        input.dispatchEvent(new Event("change"));
      } else if (input.type === "range") {
        input.value = value ?? (Number(input.min) + Number(input.max)) / 2;
        input.classList.toggle("unset", value === undefined);
        input.ariaValueText = value === undefined ? "Not set" : null;
      } else if (afresh || input !== document.activeElement) input.value = value ?? "";
    }
    for (const warning of this.root.querySelectorAll("[data-unmarked-below]")) {
      warning.hidden = labels.length > 0 || !(response[warning.dataset.about] < Number(warning.dataset.unmarkedBelow));
    }
  }

  /** The input to fill in next, if the response is unfinished. */
  lacking(response) {
    const open = this.inputs.filter((input) => !(input.dataset.field in response));
    return open.find((input) => input.dataset.hotkey) ?? open[0];
  }
}
