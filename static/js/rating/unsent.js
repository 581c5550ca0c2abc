// Work that the server does not hold, as the browser stores it. An entry is one state of one item: its `id`, `title`
// and `draft`, the `version` and `base` draft that the server last confirmed, and whether to `submit` it.
import { create } from "../labels/elements.js";

/** Each tab edits a `copy` of an item. Only the entries of one copy build on each other. */
export const copyOf = ({ id, copy }) => `${id}:${copy}`;

export const byCopy = (entries) => [...Map.groupBy(entries, copyOf).values()];

/** By key, what is stored under keys that begin with `prefix`. Empty where storage is blocked. */
export function readStored(prefix) {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    return new Map(keys.map((key) => [key, localStorage.getItem(key)]));
  } catch {
    return new Map();
  }
}

/** A damaged value must not keep the others from being sent. */
export function entriesIn(stored) {
  return [...stored.values()].flatMap((text) => {
    try {
      return JSON.parse(text);
    } catch {
      return [];
    }
  });
}

/** A key that another tab has written since it was read stays. */
export function removeStored(stored) {
  for (const [key, text] of stored) if (localStorage.getItem(key) === text) localStorage.removeItem(key);
}

export const titlesOf = (entries) => byCopy(entries).map(([{ id, title }]) => title ?? `Item ${id}`);

export const confirmDiscarding = () => confirm("Discard this work for good? The server does not have it.");

/** Each row of the file is a body for PUT assignments/{id}/draft/. */
export function download(entries) {
  const latest = byCopy(entries).flatMap((own) => own.filter((entry) => entry.submit || entry === own.at(-1)));
  const rows = latest.map(({ id, session, title, draft, version, seconds, submit, reopen }) => {
    return { assignment: id, session, title, ...draft, version, seconds, submit, reopen };
  });
  const href = URL.createObjectURL(new Blob([JSON.stringify(rows, null, 2)], { type: "application/json" }));
  create("a", { href, download: "unsaved-ratings.json" }).click();
}
