// A form's button with `data-confirm` asks that question first. `data-consequence` says what would be lost.
import { create } from "./labels/elements.js";

let confirmed = null;

/** A poll may have redrawn the button while the question was open. */
function press(button) {
  const alike = (other) => other.dataset.confirm === button.dataset.confirm;
  confirmed = button.isConnected ? button : [...document.querySelectorAll("[data-confirm]")].find(alike);
  confirmed?.form.requestSubmit(confirmed);
  confirmed = null;
}

function ask(button) {
  // The second click of a double click may land on one of these.
  const answer = (isYes) => ({ detail }) => {
    if (detail > 1) return;
    dialog.close();
    if (isYes) press(button);
  };
  const dialog = create(
    "dialog.confirmation",
    { role: "alertdialog", onclose: () => dialog.remove() },
    create("h2", { id: "confirmation-question" }, button.dataset.confirm),
    create("p.muted", { id: "confirmation-consequence" }, button.dataset.consequence),
    create(
      "div.actions",
      {},
      create("button.button", { type: "button", autofocus: true, onclick: answer(false) }, "Cancel"),
      create("button.button.danger", { type: "button", onclick: answer(true) }, button.textContent.trim()),
    ),
  );
  dialog.setAttribute("aria-labelledby", "confirmation-question");
  dialog.setAttribute("aria-describedby", "confirmation-consequence");
  document.body.append(dialog);
  dialog.showModal();
}

// While capturing, so that no other script takes the form for sent.
document.addEventListener(
  "submit",
  (event) => {
    if (!event.submitter?.dataset.confirm || event.submitter === confirmed) return;
    event.preventDefault();
    event.stopPropagation();
    ask(event.submitter);
  },
  true,
);
