// Changes on their way to the server, in order. Each holds an item's whole draft, so sending one twice does no harm.
// One leaves the outbox only when the server has it, a later one replaces it, or its rater discards it.
import { newKey } from "../labels/requests.js";
import { copyOf, entriesIn, readStored, removeStored } from "./unsent.js";

const RETRY_MS = [500, 1000, 2000, 5000, 10_000];
// These are about one item, and waiting does not mend them. A paused or closed session can be opened again.
const isRefusal = ({ status, answer }) => [400, 404, 409, 413].includes(status) && !["paused", "closed"].includes(answer?.code);

export class Outbox {
  // By copy of an item, the error that the server refused it with. Its entries are set aside, so that others can pass.
  refusals = new Map();
  // Why the entries that are `waiting` do not get through.
  error = null;
  #adopted;
  #timer = null;
  #failures = 0;
  #sending = false;

  /**
   * `name` is the same for all tabs of one person in one session. `send(entry)` resolves to the server's answer, and
   * `sendTogether(entries)` to one for each. It calls `onSaved(entry, answer)`, `onRefused(copy, error)` and `onStatus()`.
   */
  constructor({ name, ...handlers }) {
    // It takes over what other pages left unsent. Each writes under a key of its own, so none overwrites another's.
    this.#adopted = readStored(name);
    Object.assign(this, handlers, { name, key: `${name}${newKey()}`, entries: entriesIn(this.#adopted) });
    this.#store();
    addEventListener("online", () => this.flush());
    addEventListener("storage", () => this.onStatus());
  }

  /** Whether another tab, which may be closed by now, has failed to send something since this page was opened. */
  get isStuckElsewhere() {
    const others = [...readStored(this.name)].filter(([key]) => key !== this.key && !this.#adopted.has(key));
    return entriesIn(new Map(others)).some((entry) => entry.failed);
  }

  get waiting() {
    return this.entries.filter((entry) => !this.refusals.has(copyOf(entry)));
  }

  entriesOf(copy) {
    return this.entries.filter((entry) => copyOf(entry) === copy);
  }

  /** The entry that further changes to an item build on. One that the server answered with newer work is none. */
  lastOf(id) {
    return this.entries.findLast((entry) => entry.id === id && !this.refusals.get(copyOf(entry))?.answer?.item);
  }

  put(entry, delay = 0) {
    const copy = copyOf(entry);
    if (this.refusals.has(copy)) this.#remove(copy);
    const last = this.entries.at(-1);
    // One that was tried may have arrived, and only its answer tells the version that the next must name.
    if (last && copyOf(last) === copy && !last.tried && !last.submit) this.entries.pop();
    this.entries.push(entry);
    this.#store();
    this.onStatus();
    if (!this.error) this.#flushAfter(delay);
  }

  retry(copy) {
    this.refusals.delete(copy);
    this.onStatus();
    return this.flush();
  }

  discard(copy) {
    this.#remove(copy);
    this.#store();
    this.onStatus();
  }

  async flush() {
    if (this.#sending) return;
    this.#sending = true;
    clearTimeout(this.#timer);
    while (this.waiting.length && (await this.#send(this.#next))) {
      [this.error, this.#failures] = [null, 0];
      this.#store();
      this.onStatus();
    }
    this.#sending = false;
    this.onStatus();
  }

  /** The first entry that waits. If it submits a segment, the rest of that document goes with it. */
  get #next() {
    const { waiting } = this;
    const [{ document }] = waiting;
    const joins = (entry, index) => {
      const isFirstOfItem = waiting.findIndex(({ id }) => id === entry.id) === index;
      return document !== undefined && entry.document === document && entry.submit && !entry.alone && isFirstOfItem;
    };
    const end = waiting.findIndex((entry, index) => !joins(entry, index));
    return end < 0 ? waiting : waiting.slice(0, Math.max(1, end));
  }

  /** Whether the next entries can be tried at once. */
  async #send(entries) {
    const mark = (fields) => (entries.forEach((entry) => Object.assign(entry, fields)), this.#store());
    mark({ tried: true });
    let answers;
    try {
      answers = entries.length > 1 ? await this.sendTogether(entries) : [await this.send(entries[0])];
    } catch (error) {
      // One segment that is refused must not hold back the others, so each is tried by itself.
      const isSplit = entries.length > 1 && isRefusal(error);
      mark(isSplit ? { alone: true } : { failed: true });
      return isSplit || (isRefusal(error) ? this.#setAside(entries[0], error) : this.#retryLater(error));
    }
    entries.forEach((entry, index) => this.#confirm(entry, answers[index]));
    return true;
  }

  #confirm(entry, answer) {
    this.entries = this.entries.filter((each) => each !== entry);
    for (const later of this.entriesOf(copyOf(entry))) {
      if (later.version === entry.version) Object.assign(later, { version: answer.version, base: entry.draft });
    }
    this.onSaved(entry, answer);
  }

  #setAside(entry, error) {
    const copy = copyOf(entry);
    // A later draft may have mended what was wrong with this one.
    if (!entry.submit && entry !== this.entriesOf(copy).at(-1)) this.entries = this.entries.filter((each) => each !== entry);
    else {
      this.refusals.set(copy, error);
      this.onRefused(copy, error);
    }
    return true;
  }

  #retryLater(error) {
    this.error = error;
    this.#flushAfter(RETRY_MS[this.#failures++] ?? RETRY_MS.at(-1));
    return false;
  }

  #flushAfter(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), delay);
  }

  #remove(copy) {
    this.refusals.delete(copy);
    this.entries = this.entries.filter((entry) => copyOf(entry) !== copy);
  }

  #store() {
    try {
      if (this.entries.length) localStorage.setItem(this.key, JSON.stringify(this.entries));
      else localStorage.removeItem(this.key);
      removeStored(this.#adopted);
      this.#adopted.clear();
      this.isDurable = true;
    } catch {
      this.isDurable = false;
    }
  }
}
