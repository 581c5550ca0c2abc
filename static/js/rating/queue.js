// The items that this page holds: the one on screen first, then those fetched ahead.
import { newKey } from "../labels/requests.js";
import { History } from "./drafts.js";

const FETCH_AT = 3;
const KEPT_BEHIND = 20;
const RETRY_MS = 5000;

export class Queue {
  items = [];
  finished = [];
  // The ids of what was submitted last, on any page, newest first.
  #submitted = [];
  progress = null;
  // Why there is nothing to show: "loading", "done", or an error.
  emptyBecause = "loading";
  #fetching = false;
  #again = false;
  #timer = null;

  /** `request(have)` asks the server for more items, `load(id)` for one. */
  constructor({ request, load, outbox, onChange }) {
    Object.assign(this, { request, load, outbox, onChange });
  }

  // These three let a subclass hold wholes that are made of several items.

  partsOf(whole) {
    return [whole];
  }

  /** The id of the whole that an entry of the outbox belongs to. */
  idOf(entry) {
    return entry.id;
  }

  holdWhole(given) {
    return this.hold(given);
  }

  /** An item's last change that is on its way to the server. */
  #underWay(id) {
    return this.outbox.waiting.findLast((entry) => this.idOf(entry) === id);
  }

  #holds(id) {
    return [...this.items, ...this.finished].some((item) => item.id === id);
  }

  find(id) {
    return [...this.items, ...this.finished].flatMap(this.partsOf).find((item) => item.id === id);
  }

  /** Takes an item as the server gives it, with what has not reached the server on top. */
  hold(given) {
    const unsent = this.outbox.lastOf(given.id);
    const { version, draft, seconds, copy } = unsent ?? { ...given, copy: newKey() };
    return { ...given, version, seconds, copy, base: unsent?.base ?? draft, history: new History(draft) };
  }

  /** The draft on screen becomes the item's `rating`. */
  advance() {
    const item = this.items.shift();
    for (const part of this.partsOf(item)) part.rating = part.history.draft;
    this.finished = [...this.finished, item].slice(-KEPT_BEHIND);
    if (!this.items.length) this.emptyBecause = "loading";
  }

  get #behind() {
    return this.finished.at(-1)?.id ?? this.#submitted.find((id) => !this.#holds(id));
  }

  get canGoBack() {
    return this.#behind !== undefined;
  }

  async goBack() {
    const id = this.#behind;
    if (id === undefined) return;
    const item = this.finished.pop() ?? this.holdWhole(await this.load(id));
    if (!this.#holds(id)) this.items.unshift(item);
    this.onChange();
  }

  drop(id) {
    this.items = this.items.filter((item) => item.id !== id);
    this.finished = this.finished.filter((item) => item.id !== id);
    this.emptyBecause = "loading";
  }

  /** Forgets the copy of the item that `entry` is about. `next` takes its place, and comes first. */
  replace(entry, next) {
    this.drop(entry.id);
    if (next) this.items.unshift(next);
  }

  /** Call it when `entry` has been submitted. */
  topUp(entry) {
    if (this.items.length <= FETCH_AT && !this.#underWay(this.idOf(entry))?.submit) this.fetch();
  }

  async fetch() {
    this.#again = this.#fetching;
    if (this.#fetching) return;
    this.#fetching = true;
    clearTimeout(this.#timer);
    try {
      // A finished item that the server still lists as open was changed in another tab, and comes again.
      const have = [...this.items, ...this.finished.filter((item) => this.#underWay(item.id))];
      const sentIds = this.outbox.waiting.map((entry) => this.idOf(entry));
      const answer = await this.request(have.map((item) => item.id));
      // An item that was saved meanwhile may have been read before that.
      if (answer.items.some(({ id }) => sentIds.includes(id) && !this.#underWay(id))) this.#again = true;
      else this.#take(answer);
    } catch (error) {
      this.emptyBecause = error;
      this.#timer = setTimeout(() => this.fetch(), RETRY_MS);
    }
    this.#fetching = false;
    this.onChange();
    if (this.#again) this.fetch();
  }

  #take({ open, submitted, items, progress }) {
    const wasRated = (item) => this.partsOf(item).some((part) => part.rating);
    const isWanted = (item, index) => !index || wasRated(item) || open.includes(item.id) || this.#underWay(item.id);
    const fresh = items.filter(({ id }) => !this.items.some((item) => item.id === id) && !this.#underWay(id)?.submit);
    this.finished = this.finished.filter(({ id }) => !fresh.some((item) => item.id === id));
    this.#submitted = submitted;
    this.items = [...this.items.filter(isWanted), ...fresh.map((item) => this.holdWhole(item))];
    this.progress = progress;
    this.emptyBecause = open.length ? "loading" : "done";
  }
}
