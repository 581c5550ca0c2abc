// What the sentence view adds to labelling: on a whole tuple, a class or an accepted suggestion is saved at once.
import { change, say, sayFailure } from "../../js/labels/changes.js";
import { ExamplesLabeller } from "../../js/labels/examples-labeller.js";
import { sameElement } from "../../js/labels/places.js";
import { newKey, send } from "../../js/labels/requests.js";
import { refresh } from "./refreshing.js";
import { outputOf } from "./sentence.js";

class TupleLabeller extends ExamplesLabeller {
  constructor(state) {
    super(state, { suggestions: true });
  }

  /** A missed relation may have other words now, and a new label is for those that the page shows. */
  load(state) {
    super.load(state);
    for (const place of [this.selection, this.editor.label]) {
      if (place?.relation_key) place.text = this.selector.places.textAt(place) || place.text;
    }
  }

  /** A deleted label can no longer be brought back once another of one's own has taken its place. */
  get entries() {
    const entries = super.entries;
    const own = entries.filter(({ label, foreign }) => !foreign && !label.deleted);
    return entries.filter(({ label }) => !label.deleted || !own.some((entry) => sameElement(entry.label, label)));
  }

  toggleClass(slug) {
    if (this.#line) this.#classify(slug);
    else super.toggleClass(slug);
  }

  accept() {
    if (this.#line?.querySelector(".suggestion") && this.selection) this.#classify();
    else if (!this.editor.label) say("No suggestion is open there.");
  }

  /** The whole tuple that the keys act on, unless the editor has them. */
  get #line() {
    const element = this.place && !this.editor.label && !this.current?.foreign && this.selector.places.elementAt(this.place);
    return element && element.matches(".tuple") ? element : null;
  }

  /** Without `slug`, it confirms the suggestion that the page shows. It changes one's own label there, or makes one. */
  #classify(slug) {
    const { selection, stored, state } = this;
    const { prediction, tuple_index, relation_key } = this.place;
    const place = relation_key ? { relation_key, text: this.#line.dataset.words } : { tuple_index };
    const classes = [slug ?? this.#line.querySelector(".suggestion").dataset.class];
    const choice = slug ? { error_class: slug } : { suggested: classes[0] };
    const body = { ...outputOf(this.#line), ...place, ...choice, strategy: state.strategy };
    // A key that opens the editor before the server has answered goes on with the same label.
    if (selection) Object.assign(selection, { key: selection.key ?? newKey(), classes });
    const work = async () => {
      const label = { ...(await send("POST", `${state.set_url}tuples/classify/`, body)), prediction };
      if (selection) stored.renamed.set(selection.key, label.key);
      return stored.outcome(stored.get(label.key), label, "✓ Saved");
    };
    change(work).catch((error) => {
      sayFailure(error);
      // The class that was refused must not turn up in the next label there.
      if (selection) selection.classes = [];
      if (error.status) refresh();
    });
  }
}

TupleLabeller.start();
