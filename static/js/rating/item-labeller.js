// The rating page with one item on screen.
import { byId } from "../labels/elements.js";
import { DraftLabeller } from "./draft-labeller.js";
import { hint } from "./notices.js";

// Nobody reads an item this fast: it is the second half of a double press.
const TOO_SOON_MS = 300;

export class ItemLabeller extends DraftLabeller {
  #arrival = { at: 0, draft: null };

  constructor(setup, handlers) {
    super(setup, handlers, { items: true });
    this.form = this.formIn(byId("response"));
    Object.assign(this.commands, { submit: () => this.#submit(false), clean: () => this.#submit(true) });
  }

  get shown() {
    return this.item;
  }

  show(item) {
    this.spendTime();
    this.item = item;
    this.choose(null);
    if (!item) return;
    this.fill(item.html);
    this.form.show(this.draft, true);
    this.draw();
    this.focus();
    hint(item.rating && !this.hasChanges ? "You submitted this item. If you change it, submit it again." : "");
    scrollTo(0, 0);
    this.#arrival = { at: performance.now(), draft: this.draft };
  }

  listOf() {
    return byId("labels");
  }

  draw() {
    if (!this.item) return;
    super.draw();
    const { labels } = this.draft;
    if (byId("clean")) [byId("clean").hidden, byId("submit").hidden] = [labels.length > 0, !labels.length];
  }

  /** Returns the field that has to be filled in first, if there is one. */
  #submit(asClean) {
    const { draft, item } = this;
    if (this.asksAboutSelection() || this.asksAboutLabel()) return undefined;
    if (this.form.lacking(draft.response)) return this.askForAnswer();
    const isUnmarked = byId("clean") && !draft.labels.length && !item.rating;
    if (isUnmarked && !asClean) return this.askForLabels();
    if (this.asksAboutEmptyOutput("submit it again")) return void (this.#arrival = { at: performance.now(), draft });
    if (draft === this.#arrival.draft && performance.now() - this.#arrival.at < TOO_SOON_MS) return undefined;
    this.spendTime();
    return this.onSubmit([item]);
  }
}
