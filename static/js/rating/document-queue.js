// The queue of a session of whole documents. What it holds are documents, and their `segments` are the items.
import { Queue } from "./queue.js";

export class DocumentQueue extends Queue {
  partsOf(whole) {
    return whole.segments;
  }

  idOf(entry) {
    return entry.document;
  }

  holdWhole(given) {
    return { ...given, segments: given.segments.map((segment) => this.hold(segment)) };
  }

  /** The rater stays in the document. What changed one of its segments may have changed others, so it is read anew. */
  replace(entry, next) {
    const whole = [...this.items, ...this.finished].find(({ id }) => id === entry.document);
    if (!whole) return;
    if (!next && whole !== this.items[0]) return this.drop(whole.id);
    if (next) this.#bringForward(whole, (segment) => (segment.id === next.id ? next : segment));
    // If that fails, each segment still meets its newer work when it is saved.
    this.#reread(whole.id, next ? undefined : entry.id).catch(() => {});
  }

  #bringForward(whole, change) {
    this.drop(whole.id);
    this.items.unshift({ ...whole, segments: whole.segments.map(change) });
  }

  async #reread(id, discardedId) {
    const fresh = new Map((await this.load(id)).segments.map((segment) => [segment.id, segment]));
    const isOutdated = (segment) => {
      const given = fresh.get(segment.id);
      return given && (segment.id === discardedId || (given.version > segment.version && !this.outbox.lastOf(segment.id)));
    };
    const [whole] = this.items;
    if (whole?.id !== id || !whole.segments.some(isOutdated)) return;
    this.#bringForward(whole, (segment) => (isOutdated(segment) ? this.hold(fresh.get(segment.id)) : segment));
    this.onChange();
  }
}
