// A manager's changes to the gold: add, edit, delete, promote, and go back to an earlier version.
import { change, say, sayFailure } from "../../js/labels/changes.js";
import { create } from "../../js/labels/elements.js";
import { commandOf } from "../../js/labels/keys.js";
import { newKey, send } from "../../js/labels/requests.js";
import { hold } from "./holding.js";
import { refresh } from "./refreshing.js";
import { RelationEditor } from "./relation-editor.js";
import { outputOf } from "./sentence.js";

// It is read once, since an edit may empty a filtered page and its undo must still work.
const { set_url: setUrl } = JSON.parse(document.querySelector(".label-bar script").textContent);
const request = (method, path, body) => send(method, setUrl + path, body);
const changeNow = (work) => change(work).catch(sayFailure);
const address = ({ key }) => `relations/${key}/`;
// The versions that this page made. An undo names them, so that it never overwrites someone else's later change.
const made = new Map();
const UNCHANGED = { message: "Nothing has changed." };
let editor = null;

/** A refusal may mean that the page is out of date, so it is redrawn then too. */
async function write(method, path, body) {
  try {
    const relation = await request(method, path, body);
    if (relation) hold(`gold-${relation.key}`);
    return relation;
  } finally {
    refresh();
  }
}

function note(relation) {
  made.set(relation.key, relation.version);
  return relation;
}

async function remove(relation, version) {
  await write("DELETE", `${address(relation)}?version=${version}`);
  return note({ ...relation, version: version + 1, current: false });
}

const restore = async (relation, version, to_version) => note(await write("POST", `${address(relation)}restore/`, { version, to_version }));

/** The outcome of a change to a relation that was gold until then, or was not. */
function outcome(message, relation, wasGold) {
  note(relation);
  const reverse = (version) => (wasGold ? restore(relation, version, relation.version - 1) : remove(relation, version));
  return { message, undo: async () => outcome("", await reverse(made.get(relation.key)), relation.current) };
}

function openEditor(origin, title, relation, work) {
  const sentence = origin.closest(".tuple-view").querySelector(".sentence").textContent;
  const onClose = () => {
    editor = null;
    document.getElementById(origin.id)?.focus({ preventScroll: true });
  };
  editor = new RelationEditor({ title, sentence, relation, onClose, save: (values) => change(() => work(values)) });
}

function versionRow(version, latest, dialog) {
  const [subject, ...objects] = version.arguments;
  const parts = [subject, version.predicate, ...objects].filter(Boolean);
  const words = parts.flatMap((part) => [create(`span.part.is-${part === version.predicate ? "predicate" : "argument"}`, {}, part.text), " "]);
  const when = new Date(version.created_at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const onclick = () => {
    dialog.close();
    changeNow(async () => outcome("Relation restored.", await restore(version, latest.version, version.version), latest.current));
  };
  const canRestore = !version.current && version.action !== "deleted";
  return create(
    "li",
    {},
    create(version.action === "deleted" ? "del" : "span", { dir: "auto" }, ...words),
    create("span.help", {}, `${version.action}${version.author ? ` by ${version.author}` : ""}, ${when}`),
    canRestore ? create("button.button.small", { type: "button", onclick }, "Restore") : version.current && create("span.badge", {}, "gold now"),
  );
}

const actions = {
  add(button) {
    const draft = { example: outputOf(button).example, key: newKey() };
    openEditor(button, "Add new OIE relation", null, async (values) => outcome("Relation added.", await write("POST", "relations/", { ...draft, ...values }), false));
  },

  async edit(line) {
    const relation = await request("GET", address({ key: line.dataset.relation }));
    if (!relation.current) {
      refresh();
      return say("This relation has been deleted in the meantime. History can restore it.");
    }
    // An imported relation has only words, so it starts with the spans that the page shows for them.
    const located = [...line.querySelectorAll(".part")].map((part) => ({ text: part.textContent, spans: JSON.parse(part.dataset.spans) }));
    const withSpans = (part) => (part.spans.length ? part : { ...part, ...located.find(({ text }) => text === part.text) });
    const shown = { predicate: withSpans(relation.predicate), arguments: relation.arguments.map(withSpans) };
    let { version } = relation;
    openEditor(line, "Edit gold relation", shown, async (values) => {
      if (!editor.isDirty) return UNCHANGED;
      try {
        const changed = await write("PATCH", address(relation), { ...values, version });
        return changed.version === version ? UNCHANGED : outcome("Relation changed.", changed, true);
      } catch (error) {
        if (error.status !== 409) throw error;
        const latest = await request("GET", address(relation));
        version = latest.version;
        throw new Error(`${error.message} ${latest.current ? "Save again to replace it with yours." : "History can restore it."}`);
      }
    });
  },

  delete(line) {
    const version = Number(line.querySelector("[data-version]").dataset.version);
    const next = line.nextElementSibling ?? line.previousElementSibling ?? line.closest(".gold-column").querySelector(".gold-tools button");
    next.focus({ preventScroll: true });
    changeNow(async () => outcome("Relation deleted.", await remove({ key: line.dataset.relation }, version), true));
  },

  promote(line) {
    const body = { ...outputOf(line), tuple_index: Number(line.dataset.tuple), key: newKey() };
    line.focus({ preventScroll: true });
    changeNow(async () => outcome("Promoted to gold.", await write("POST", "relations/", body), false));
  },

  async history(button) {
    const { count, results } = await request("GET", `relations/?history=true&page_size=1000&index=${outputOf(button).example}`);
    const dialog = create("dialog.gold-editor", { ariaLabel: "History", onclose: () => dialog.remove() });
    const rows = results.map((version) => versionRow(version, results.find(({ key }) => key === version.key), dialog));
    const close = create("button.button", { type: "button", autofocus: true, onclick: () => dialog.close() }, "Close");
    const extent = count > rows.length ? `The newest ${rows.length} of ${count} versions.` : rows.length ? "The newest first." : "It has never had any.";
    const heading = create("header.heading", {}, create("h2", {}, "History of this sentence's gold"), close);
    dialog.append(create("div.stack", {}, heading, create("p.help", {}, extent), create("ol.history", {}, ...rows)));
    document.body.append(dialog);
    dialog.showModal();
  },
};

async function act(name, element) {
  try {
    await actions[name](element.closest(".tuple") ?? element);
  } catch (error) {
    say(error.message);
  }
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-gold-action]");
  if (button) act(button.dataset.goldAction, button);
});

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (!target.matches(".tuple") || event.ctrlKey || event.metaKey || event.repeat) return;
  const name = event.key === "+" ? "promote" : { open: "edit", remove: "delete" }[commandOf(event, ["open", "remove"])];
  if (!target.querySelector(`[data-gold-action="${name}"]`)) return;
  event.preventDefault();
  act(name, target);
});

window.addEventListener("beforeunload", (event) => {
  if (editor?.isDirty) event.preventDefault();
});
