// The rating page with a whole document on screen. Each segment is an item with its own draft, and the keys act on one.
import { byId } from "../labels/elements.js";
import { Places } from "../labels/places.js";
import { DraftLabeller, hasChanges } from "./draft-labeller.js";
import { hint, showDocumentProgress } from "./notices.js";

// With so few segments left, the next document is worth fetching.
const NEARLY_DONE = 3;

export class DocumentLabeller extends DraftLabeller {
  // The document, or undefined while the page waits for one.
  shown;
  // One for each segment to rate: its `item`, `element`, `places`, `form` and `number`.
  #rows = [];
  #row;

  constructor(setup, handlers) {
    super(setup, handlers, { documents: true, cleanSegments: !setup.fields.length, segmentScores: setup.fields.includes("score") && setup.spans });
    Object.assign(this.commands, {
      finishSegment: () => this.#finishSegment(),
      cleanSegment: () => this.#finishSegment(true),
      toggleClean: () => this.#toggleClean(),
      previousSegment: () => this.#stepBy(-1),
      nextSegment: () => this.#stepBy(1),
      segment: (index) => this.#goToRow(this.#rows[index]),
      unrated: () => this.#goToRow(this.#nextUnrated),
      submitDocument: () => this.#submit(),
    });
    this.#followPointerAndFocus();
    byId("item").addEventListener("submit", (event) => event.preventDefault());
  }

  show(whole) {
    this.spendTime();
    const stayAt = whole && whole.id === this.shown?.id ? this.item.id : undefined;
    [this.shown, this.item, this.#row, this.#rows] = [whole, undefined, undefined, []];
    this.choose(null);
    if (!whole) return showDocumentProgress([]);
    this.fill(whole.html);
    this.#rows = whole.segments.map((item) => this.#rowFor(item));
    for (const row of this.#rows) this.#turnTo(row);
    const first = this.#rows.find(({ item }) => item.id === stayAt) ?? this.#rows.find((row) => !this.#isRated(row) || hasChanges(row.item));
    if (stayAt === undefined) scrollTo(0, 0);
    this.#turnTo(first ?? this.#rows[0]);
    this.draw();
    this.focus();
    this.#reveal("instant");
    hint(this.#rows.every(({ item }) => item.rating) && !this.hasChanges ? "You submitted this document. If you change it, submit it again." : "");
  }

  get hasChanges() {
    return this.#rows.some(({ item }) => hasChanges(item));
  }

  get isNearlyDone() {
    return Boolean(this.shown) && this.#rows.filter((row) => !this.#isRated(row)).length <= NEARLY_DONE;
  }

  get hotkeyRoots() {
    return [this.#row?.element, this.palette.element].filter(Boolean);
  }

  discardChanges() {
    const current = this.#row;
    for (const row of this.#rows.filter(({ item }) => hasChanges(item))) {
      this.#turnTo(row);
      super.discardChanges();
    }
    this.#turnTo(current);
  }

  listOf() {
    return this.#row.element.querySelector(".label-list");
  }

  draw() {
    if (!this.item) return;
    this.#drawRow();
    showDocumentProgress(this.#rows.map((row) => ({ number: row.number, isRated: this.#isRated(row), isCurrent: row === this.#row })));
  }

  #rowFor(item) {
    const element = byId("item").querySelector(`[data-segment="${item.id}"]`);
    const form = this.formIn(element.querySelector(".segment-answer"));
    return { item, element, form, places: new Places(element), number: element.dataset.number };
  }

  #drawRow() {
    const { element } = this.#row;
    super.draw();
    element.classList.toggle("is-rated", this.#isRated(this.#row));
    const clean = element.querySelector("[data-command=toggleClean]");
    if (clean) Object.assign(clean, { hidden: this.draft.labels.length > 0, ariaPressed: this.#isRated(this.#row) });
  }

  /** Leaves the segment that had the keys as it looks at rest, and gives them to this one. */
  #turnTo(row) {
    if (this.#row) {
      this.choose(null);
      this.#drawRow();
      this.#row.element.ariaCurrent = null;
    }
    [this.#row, this.item, this.form] = [row, row.item, row.form];
    row.element.ariaCurrent = "true";
    this.narrowTo(row.element, row.places);
    this.form.show(this.draft, true);
  }

  /** These listeners capture, so that the segment is current before anything else learns of the event. */
  #followPointerAndFocus() {
    const enter = (node) => {
      const row = this.#rows.find(({ element }) => element.contains(node));
      if (row && row !== this.#row) this.act(() => this.#turnTo(row));
      return row;
    };
    const on = (type, listener) => document.addEventListener(type, listener, true);
    for (const type of ["mousedown", "focusin", "input"]) on(type, ({ target }) => enter(target));
    // A finger may only be scrolling, which must not drop a selection.
    on("pointerdown", ({ target }) => this.place || enter(target));
    on("selectionchange", () => getSelection().isCollapsed || enter(getSelection().anchorNode));
    on("click", ({ target }) => enter(target)?.element.contains(document.activeElement) === false && this.focus());
  }

  /** The time so far was spent on the segment that is left. After a click it is not: that one was being read. */
  #goToRow(row) {
    if (!row || this.asksAboutSelection()) return;
    this.spendTime();
    this.#turnTo(row);
    this.#reveal();
  }

  #stepBy(by) {
    this.#goToRow(this.#rows[this.#rows.indexOf(this.#row) + by]);
  }

  /** Brings the segment into view, with some of the text before it. */
  #reveal(behavior = "auto") {
    const { top, bottom, height } = this.#row.element.getBoundingClientRect();
    const [above, below] = [document.querySelector(".rating-head"), document.querySelector(".rating-bar")].map((each) => each.getBoundingClientRect());
    const [from, to] = [Math.max(0, above.bottom), Math.min(innerHeight, below.top)];
    const room = to - from - height;
    if (top < from || bottom > to - Math.max(0, room / 4)) scrollBy({ top: top - from - Math.max(0, room / 3), behavior });
  }

  #isRated({ item, form }) {
    const { labels, response, no_errors: isClean } = item.history.draft;
    if (form.lacking(response) || labels.some((label) => this.lackOf(label))) return false;
    return this.setup.fields.length > 0 || labels.length > 0 || Boolean(isClean) || (Boolean(item.rating) && !hasChanges(item));
  }

  /** From the current one on, and then from the top. */
  get #nextUnrated() {
    const index = this.#rows.indexOf(this.#row) + 1;
    return [...this.#rows.slice(index), ...this.#rows.slice(0, index)].find((row) => !this.#isRated(row));
  }

  #toggleClean() {
    const { no_errors: wasClean, ...draft } = this.draft;
    this.choose(null);
    this.change(wasClean ? draft : { ...draft, no_errors: true });
  }

  /** Says what the current segment lacks, and returns the field to fill in if that is one. */
  #askForRest() {
    if (this.asksAboutLabel()) return undefined;
    return this.form.lacking(this.draft.response) ? this.askForAnswer() : this.askForLabels();
  }

  /** After the last segment come those that were passed over, and then the button that submits. */
  #finishSegment(asClean = false) {
    if (this.asksAboutSelection()) return undefined;
    if (asClean && !this.draft.labels.length && !this.#isRated(this.#row)) this.#toggleClean();
    if (!this.#isRated(this.#row)) return this.#askForRest();
    if (this.asksAboutEmptyOutput("press the key again")) return undefined;
    const next = this.#rows[this.#rows.indexOf(this.#row) + 1] ?? this.#nextUnrated;
    return next ? this.#goToRow(next) : byId("submit");
  }

  #submit() {
    if (this.asksAboutSelection()) return undefined;
    const unrated = this.#rows.filter((row) => !this.#isRated(row));
    if (unrated.length) {
      for (const { element } of unrated) element.classList.add("is-asked-for");
      this.#goToRow(unrated[0]);
      const field = this.#askForRest();
      const { number } = unrated[0];
      if (unrated.length > 1) hint(`${unrated.length} segments are not rated. The first is number ${number}.`);
      else hint(`Segment ${number} is not rated. ${byId("hint").textContent}`);
      return field;
    }
    const doubtful = this.#rows.find(({ item }) => this.doubts(item));
    if (doubtful) return void (this.#goToRow(doubtful), this.asksAboutEmptyOutput("submit again"));
    const items = this.#rows.map(({ item }) => item).filter((item) => !item.rating || hasChanges(item));
    this.spendTime();
    return this.onSubmit(items);
  }
}
