// The labels of the examples page as the server has them, changed through the set's REST routes.
import { isSpan, PLACE_FIELDS } from "./places.js";
import { send } from "./requests.js";

const contentOf = ({ classes, severity, comment }) => ({ classes, severity, comment: comment.trim() });
const fieldsOfPlace = (label) => Object.fromEntries(PLACE_FIELDS.map((name) => [name, label[name] ?? null]));
const same = (fieldsOf, a, b) => JSON.stringify(fieldsOf(a)) === JSON.stringify(fieldsOf(b));

export const sameLabel = (a, b) => same(contentOf, a, b) && same(fieldsOfPlace, a, b);

/** The server checks the text, which catches an offset that is off, and a gold relation that was reworded meanwhile. */
function placeToSend(label) {
  const { prediction: _, ...place } = fieldsOfPlace(label);
  return isSpan(label) || label.relation_key ? { ...place, text: label.text } : place;
}

export class StoredLabels {
  labels = new Map();
  // By prediction: the system, version and example by which REST knows an output.
  outputs = new Map();
  // By the key that this page gave a label, the key that the server gave it instead.
  renamed = new Map();
  #changedHere = new Set();

  constructor(url, onChange) {
    Object.assign(this, { url, onChange });
  }

  /**
   * Takes the labels that came with the page, which may have been drawn before a change made here. The label with
   * `editedKey` stays as the editor got it, so that saving it still notices someone else's change.
   */
  load(rows, editedKey) {
    const loaded = new Map(rows.map((row) => [row.key, row]));
    for (const [key, known] of this.labels) {
      const isNewer = this.#changedHere.has(key) && !(loaded.get(key)?.version > known.version);
      if (isNewer || key === editedKey) loaded.set(key, known);
    }
    this.labels = loaded;
  }

  get(key) {
    return this.labels.get(this.renamed.get(key) ?? key);
  }

  /** Makes the stored label what `wanted` is, which may be new or `deleted`. It is work for changes.js. */
  async write(wanted, message) {
    const before = this.get(wanted.key);
    try {
      return this.outcome(before, await (wanted.deleted ? this.#delete(before) : this.#save(before, wanted)), message);
    } catch (error) {
      if (error.status !== 409 || !before) throw error;
      await this.#reload(before);
      error.message += " The list now shows how it stands. Try again to replace that with yours.";
      throw error;
    }
  }

  /** Takes in a changed label, and gives the way back to `before`. */
  outcome(before, after, message) {
    this.#keep(after);
    return { message, undo: after !== before && (() => this.write(before ?? { ...after, deleted: true })) };
  }

  #keep(label) {
    this.labels.set(label.key, { ...label, standing: true });
    this.#changedHere.add(label.key);
    this.onChange();
  }

  async #send(method, path, { prediction }, body) {
    return { ...(await send(method, this.url + path, body)), prediction };
  }

  async #delete(label) {
    if (label.deleted) return label;
    await this.#send("DELETE", `${label.key}/?version=${label.version}`, label);
    return { ...label, deleted: true, version: label.version + 1 };
  }

  async #save(before, wanted) {
    const place = placeToSend(wanted);
    const body = { key: wanted.key, ...this.outputs.get(wanted.prediction), ...place, ...contentOf(wanted) };
    let label = before ?? (await this.#send("POST", "", wanted, body));
    if (label.deleted) this.#keep((label = await this.#send("POST", `${label.key}/restore/`, label)));
    // A new label may differ too: an earlier try whose answer was lost has stored what the editor held then.
    if (sameLabel(label, wanted)) return label;
    const moved = same(fieldsOfPlace, label, wanted) ? {} : place;
    return this.#send("PATCH", `${label.key}/`, label, { ...moved, ...contentOf(wanted), version: label.version });
  }

  async #reload(label) {
    const ifGone = (error) => (error.status === 404 ? { ...label, deleted: true } : label);
    this.#keep(await this.#send("GET", `${label.key}/`, label).catch(ifGone));
  }
}
