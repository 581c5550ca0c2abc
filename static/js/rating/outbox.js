// Changes on their way to the server, in order. Each holds an item's whole draft, so sending one twice does no harm.
import { newKey } from "../labels/requests.js";

const RETRY_MS = [500, 1000, 2000, 5000, 10_000];
// Asking again cannot mend these. A paused or closed session can be opened again, so its changes wait.
const isFinal = ({ status, answer }) => [400, 404, 409].includes(status) && !["paused", "closed"].includes(answer?.code);

export class Outbox {
  #timer = null;
  #failures = 0;
  #sending = false;

  /**
   * `name` is the same for all tabs of one person in one session. `send(entry)` resolves to the server's answer.
   * Calls `onSaved(entry, answer)`, `onRefused(entry, error)` with the item's last entry, and `onStatus(error)`.
   */
  constructor({ name, ...handlers }) {
    Object.assign(this, handlers, { key: `${name}${newKey()}`, entries: [], isDurable: true });
    this.#adopt(name);
    addEventListener("online", () => this.flush());
  }

  lastOf(id) {
    return this.entries.findLast((entry) => entry.id === id);
  }

  /** `entry` has the item's `id`, its `draft`, and the `version` and `base` draft that the server last confirmed. */
  put(entry, delay = 0) {
    const last = this.entries.at(-1);
    // One that was tried may have arrived, and only its answer tells the version that the next must name.
    if (last?.id === entry.id && !last.tried && !last.submit) this.entries.pop();
    this.entries.push(entry);
    this.#store();
    this.onStatus(this.error);
    if (!this.error) this.#flushAfter(delay);
  }

  async flush() {
    if (this.#sending) return;
    this.#sending = true;
    clearTimeout(this.#timer);
    while (this.entries.length && (await this.#sendFirst())) this.#store();
    this.#sending = false;
    this.onStatus(this.error);
  }

  async #sendFirst() {
    const [entry] = this.entries;
    entry.tried = true;
    this.#store();
    let answer;
    try {
      answer = await this.send(entry);
    } catch (error) {
      return isFinal(error) ? this.#giveUp(entry, error) : this.#retryLater(error);
    }
    [this.error, this.#failures] = [null, 0];
    this.entries.shift();
    for (const later of this.entries) {
      if (later.id === entry.id && later.version === entry.version) Object.assign(later, { version: answer.version, base: entry.draft });
    }
    this.onSaved(entry, answer);
    return true;
  }

  #giveUp({ id }, error) {
    const last = this.lastOf(id);
    this.entries = this.entries.filter((entry) => entry.id !== id);
    [this.error, this.#failures] = [null, 0];
    this.onRefused(last, error);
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

  /** Takes over what earlier pages left unsent. Each page writes under a key of its own, so none overwrites another's. */
  #adopt(name) {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(name));
      this.entries = keys.flatMap((key) => JSON.parse(localStorage.getItem(key)));
      this.#store();
      if (this.isDurable) for (const key of keys) localStorage.removeItem(key);
    } catch {
      this.isDurable = false;
    }
  }

  #store() {
    try {
      if (this.entries.length) localStorage.setItem(this.key, JSON.stringify(this.entries));
      else localStorage.removeItem(this.key);
      this.isDurable = true;
    } catch {
      this.isDurable = false;
    }
  }
}
