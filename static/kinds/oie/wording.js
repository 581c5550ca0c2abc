// The text of one part of a relation, which follows a selection without losing its implied words or their order.
import { Words, runsOf } from "./words.js";

const isPunctuation = ({ text }) => !/[\p{L}\p{N}]/u.test(text);

// Brackets that the sentence does not have enclose optional words, or supplied ones.
const opens = (word) => word?.text === "[" && word.place === undefined;
const closes = (word) => word?.text === "]" && word.place === undefined;

export class Wording {
  /** `part` is as it was stored or typed. Every selection is applied to that, so a second click undoes the first. */
  constructor(sentence, part) {
    Object.assign(this, { sentence, part, places: sentence.within(part.spans) });
    this.words = new Words(part.text).list.map((word, index) => ({ ...word, index }));
    // Selected, but typed over or left out of the text.
    this.unwritten = new Set(this.places);
    for (let run = this.#longestRun(); run.size; run = this.#longestRun()) {
      for (let step = 0; step < run.size; step++) {
        this.words[run.index + step].place = run.place + step;
        this.unwritten.delete(run.place + step);
      }
    }
    // A span may run over a comma that the text does not have.
    for (const place of this.unwritten) if (isPunctuation(sentence.list[place])) this.places.delete(place);
    this.#takeInPunctuation(this.words, 1);
    this.#takeInPunctuation(this.words.toReversed(), -1);
    this.#forgetUnselected(this.places);
  }

  /** The `{text, spans}` of the part when `places` are selected. */
  with(places) {
    this.#forgetUnselected(places);
    const written = new Set(this.words.map(({ place }) => place));
    const added = [...places].filter((place) => !written.has(place) && !this.unwritten.has(place));
    if (!added.length && places.size === this.places.size && [...places].every((place) => this.places.has(place))) return this.part;
    const words = this.words.map((word) => ({ ...word }));
    for (const run of runsOf(added)) this.#insert(words, run);
    const chosen = words.filter(({ place }) => place === undefined || places.has(place));
    const kept = chosen.filter((word, at) => !(opens(word) && closes(chosen[at + 1])) && !(closes(word) && opens(chosen[at - 1])));
    const text = kept.map((word, at) => (at ? this.#between(kept[at - 1], word) : "") + word.text).join("");
    return { text, spans: this.sentence.spansOf(places) };
  }

  /** Selected again, such a word is written. */
  #forgetUnselected(places) {
    for (const place of this.unwritten) if (!places.has(place)) this.unwritten.delete(place);
  }

  /** The spans of an imported part end at its words, though its text may have the quotes around them too. */
  #takeInPunctuation(words, step) {
    words.forEach((word, at) => {
      const place = words[at - 1]?.place + step;
      if (!isPunctuation(word) || this.places.has(place) || !this.#isFree(word, place)) return;
      word.place = place;
      this.places.add(place);
    });
  }

  #isFree(word, place) {
    return word && word.place === undefined && word.folded === this.sentence.list[place]?.folded;
  }

  /** Of the text's words that have no place yet, the most in a row that equal selected words in a row. */
  #longestRun() {
    let best = { size: 0 };
    for (const { index } of this.words) {
      for (const place of this.unwritten) {
        let size = 0;
        while (this.unwritten.has(place + size) && this.#isFree(this.words[index + size], place + size)) size++;
        if (size > best.size) best = { index, place, size };
      }
    }
    return best;
  }

  /** Beside a neighbour from the sentence, or else in the sentence's order. A word that stands there already is not doubled. */
  #insert(words, run) {
    const placed = words.filter(({ place }) => place !== undefined).sort((a, b) => a.place - b.place);
    const earlier = placed.findLast(({ place }) => place < run[0]);
    const later = placed.find(({ place }) => place > run[0]);
    const follows = earlier && (earlier.place === run[0] - 1 || later?.place !== run.at(-1) + 1);
    let gap = follows ? words.indexOf(earlier) + 1 : later ? words.indexOf(later) : words.length;
    if (follows ? closes(words[gap]) : opens(words[gap - 1])) gap += follows ? 1 : -1;
    for (const place of follows ? run : run.toReversed()) {
      const beside = words[follows ? gap : gap - 1];
      if (this.#isFree(beside, place)) {
        beside.place = place;
        gap += follows ? 1 : -1;
      } else {
        words.splice(follows ? gap++ : gap, 0, { text: this.sentence.list[place].text, place });
      }
    }
  }

  #between(first, second) {
    if (opens(first) || closes(second)) return "";
    if (second.index === first.index + 1) return second.before;
    return second.place === first.place + 1 ? this.sentence.list[second.place].before : " ";
  }
}
