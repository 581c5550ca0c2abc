// Time at work. It runs only while the page is in view, and a long pause counts as a short one.

const LONGEST_PAUSE_MS = 60_000;

export class Clock {
  #last = performance.now();
  #running = !document.hidden;
  #counted = 0;

  constructor() {
    for (const type of ["keydown", "pointerdown", "pointermove", "wheel", "visibilitychange"]) {
      document.addEventListener(type, () => this.#tick(), { capture: true, passive: true });
    }
  }

  /** The seconds since the last call. */
  take() {
    this.#tick();
    const seconds = this.#counted / 1000;
    this.#counted = 0;
    return seconds;
  }

  #tick() {
    const now = performance.now();
    if (this.#running) this.#counted += Math.min(now - this.#last, LONGEST_PAUSE_MS);
    [this.#last, this.#running] = [now, !document.hidden];
  }
}
