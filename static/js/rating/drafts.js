// A draft is {labels, response, dismissed}, and `no_errors` while its rater says so of a segment.
// None is ever changed in place, so undoing is going back to an earlier one.

const isRecord = (value) => value?.constructor === Object;
const inOrder = (_, value) => (isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => a.localeCompare(b))) : value);

export const same = (a, b) => JSON.stringify(a, inOrder) === JSON.stringify(b, inOrder);

export function withLabel({ no_errors: _, ...draft }, label) {
  const index = draft.labels.findIndex((each) => each.key === label.key);
  return { ...draft, labels: index < 0 ? [...draft.labels, label] : draft.labels.with(index, label) };
}

export const withoutLabel = (draft, key) => ({ ...draft, labels: draft.labels.filter((each) => each.key !== key) });

export const dismissing = (draft, id) => ({ ...draft, dismissed: [...new Set([...draft.dismissed, id])] });

/** `theirs`, with what `mine` added or changed since `base`. It deletes nothing. */
export function merged(base, mine, theirs) {
  const taken = new Set(theirs.labels.map((label) => label.suggestion).filter(Boolean));
  const isTwin = (label) => taken.has(label.suggestion) && !theirs.labels.some((each) => each.key === label.key);
  const changed = mine.labels.filter((label) => !isTwin(label) && !base.labels.some((each) => same(each, label)));
  const isClean = mine.no_errors && !base.no_errors && !theirs.labels.length;
  return {
    ...(isClean && { no_errors: true }),
    ...mine.dismissed.reduce(dismissing, changed.reduce(withLabel, theirs)),
    response: same(mine.response, base.response) ? theirs.response : mine.response,
  };
}

export class History {
  #past = [];
  #future = [];
  #undoGroup = null;

  constructor(draft) {
    this.draft = draft;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** Changes in a row with the same `undoGroup`, such as the letters of a comment, are undone together. */
  push(draft, undoGroup = null) {
    if (same(draft, this.draft)) return false;
    if (!undoGroup || undoGroup !== this.#undoGroup) this.#past.push(this.draft);
    [this.draft, this.#undoGroup, this.#future] = [draft, undoGroup, []];
    return true;
  }

  undo() {
    return this.#step(this.#past, this.#future);
  }

  redo() {
    return this.#step(this.#future, this.#past);
  }

  #step(from, to) {
    if (!from.length) return false;
    to.push(this.draft);
    [this.draft, this.#undoGroup] = [from.pop(), null];
    return true;
  }
}
