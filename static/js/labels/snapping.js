// Words and characters as a reader sees them, so that no span cuts an emoji or takes an accent from its letter.
import { countPoints } from "./offsets.js";

const words = new Intl.Segmenter(undefined, { granularity: "word" });
const graphemes = new Intl.Segmenter(undefined, { granularity: "grapheme" });
// Without spaces a word's ends are a dictionary's guess, which a rater must be free to overrule.
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}]/u;

// The last text's units, by word and by character. Each key press asks again, and a long transcript takes a while.
const remembered = new Map();

/** The spans that a selection is made of: words and marks without the spaces between, or every character. */
export function unitsOf(text, byCharacter = false) {
  if (remembered.get(byCharacter)?.text !== text) remembered.set(byCharacter, { text, units: split(text, byCharacter) });
  return remembered.get(byCharacter).units;
}

function split(text, byCharacter) {
  const wordAt = words.segment(text);
  const units = [];
  let start = 0;
  for (const { segment, index } of graphemes.segment(text)) {
    const end = start + countPoints(segment);
    if (byCharacter) units.push({ start, end });
    else if (segment.trim()) {
      const continues = units.at(-1)?.end === start && wordAt.containing(index).index < index;
      if (continues && !UNSPACED.test(wordAt.containing(index).segment)) units.at(-1).end = end;
      else units.push({ start, end });
    }
    start = end;
  }
  return units;
}

/** The units that lie between two offsets or reach in there, as one span. Null if there are none. */
export function snap(units, from, to) {
  const [start, end] = from < to ? [from, to] : [to, from];
  const touched = start < end ? units.filter((unit) => unit.start < end && unit.end > start) : [];
  return touched.length ? { start: touched[0].start, end: touched.at(-1).end } : null;
}
