// A sentence as words that can be selected, and the way between words and spans in code points.

// Scripts without spaces are selected letter by letter.
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
const LETTER = `(?:(?![${UNSPACED}])[\\p{L}\\p{N}]\\p{M}*)`;
const NOT = `[nN]['’][tT](?!${LETTER})`;
const INITIALS = `(?:${LETTER}(?<!\\p{N})\\.)+${LETTER}(?<!\\p{N})(?!${LETTER})\\.?`;
// 32.7, 3,000, 10:30 and 1/2 are one word each.
const IN_NUMBER = "(?<=\\p{Nd})[.,:/](?=\\p{Nd})";
const WORD = new RegExp(`-[LR][RSC]B-|${NOT}|${INITIALS}|(?:(?!${NOT})${LETTER}|${IN_NUMBER})+|\\S\\p{M}*`, "gu");

// Initials are the same word with and without their last full stop.
const fold = (word) => word.normalize("NFKC").toLowerCase().replace(/(?<=\p{L})\.$/u, "");

/** Places in rising order, with neighbours together. */
export function runsOf(places) {
  const runs = [];
  for (const place of [...places].sort((a, b) => a - b)) {
    if (runs.at(-1)?.at(-1) === place - 1) runs.at(-1).push(place);
    else runs.push([place]);
  }
  return runs;
}

export class Words {
  constructor(sentence) {
    this.list = [];
    let [units, points] = [0, 0];
    for (const { 0: text, index } of sentence.matchAll(WORD)) {
      const before = sentence.slice(units, index);
      const start = points + Array.from(before).length;
      [units, points] = [index + text.length, start + Array.from(text).length];
      this.list.push({ before, text, folded: fold(text), start, end: points });
    }
  }

  /** The places of the words that `spans` touch. */
  within(spans) {
    const touches = (word) => spans.some(([start, end]) => start < word.end && word.start < end);
    return new Set(this.list.flatMap((word, place) => (touches(word) ? [place] : [])));
  }

  /** Neighbours make one span. */
  spansOf(places) {
    return runsOf(places).map((run) => [this.list[run[0]].start, this.list[run.at(-1)].end]);
  }
}
