export const byId = (id) => document.getElementById(id);

/** `create("p.help", {dir: "auto"}, "text")`. Strings become text nodes, never markup; empty children are skipped. */
export function create(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = Object.assign(document.createElement(name), properties);
  if (classes.length) element.classList.add(...classes);
  element.append(...children.filter(Boolean));
  return element;
}

/** A small button that runs one of the labeller's commands. */
export function commandButton(command, style, ...content) {
  const button = create(`button.button.small${style}`, { type: "button" }, ...content);
  button.dataset.command = command;
  return button;
}

export function classChip({ name, colour }) {
  const chip = create("span.label-class", {}, name);
  chip.style.setProperty("--colour", colour);
  return chip;
}
