"""What an output fixed, missed and wrongly introduced, placed in the texts as they are stored."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from scoring.correction.lines import is_lowercased, prepared_output
from scoring.correction.spacing import find_gaps
from scoring.correction.spelling import GoldLine, OutputLine
from scoring.correction.text import Bounds, input_words, origins, prepare, word_bounds
from scoring.data import Example, Output

FIXED, MISSED, INTRODUCED = "fixed", "missed", "introduced"
# Classes of the built-in taxonomy.
MISSED_ERROR, WRONG_CORRECTION, OVERCORRECTION = "missed_error", "wrong_correction", "overcorrection"
WRONG_SPLIT, WRONG_MERGE = "wrong_split", "wrong_merge"


@dataclass(frozen=True, slots=True)
class Edit:
    """One edit, placed in code points with the end exclusive.

    Its stretch is empty where a space or a word is absent. `note` never quotes the gold.
    """

    start: int
    end: int
    outcome: str
    note: str
    error_class: str = ""
    # True if the edit is about a space, present or absent.
    of_space: bool = False


# The key says whether the input, the output and the gold have a space in a gap.
_GAPS = {
    (False, True, True): (FIXED, "A missing space was added.", ""),
    (True, False, False): (FIXED, "A stray space was removed.", ""),
    (False, False, True): (MISSED, "A space is still missing.", MISSED_ERROR),
    (True, True, False): (MISSED, "A stray space is still there.", MISSED_ERROR),
    (False, True, False): (INTRODUCED, "A space was added that does not belong.", WRONG_SPLIT),
    (True, False, True): (INTRODUCED, "A space was removed that belongs there.", WRONG_MERGE),
}


def space_edits(example: Example, output: Output) -> list[Edit]:
    """Return an edit for each true positive, false negative and false positive."""
    texts = (example.sources[0], output.text, example.references[0])
    source, made, gold = (set(find_gaps([prepare(text)]).tolist()) for text in texts)
    spaces, edits = sorted(made), []
    for gap in sorted((source ^ gold) | (source ^ made)):
        start = gap + bisect_left(spaces, gap)
        verdict = _GAPS[gap in source, gap in made, gap in gold]
        edits.append(Edit(start, start + 1 if gap in made else start, *verdict, of_space=True))
    return _in_stored_text(edits, origins(output.text))


def word_edits(example: Example, output: Output) -> list[Edit]:
    """A wrong fix is one edit, though it counts as a false positive and as a false negative."""
    gold_line = GoldLine(prepare(example.sources[0]), prepare(example.references[0]))
    output_line = OutputLine(gold_line, prepared_output(example, output))
    bounds = word_bounds(output_line.output)
    edits = sorted(
        [*_edits_of_output_words(output_line, bounds), *_edits_of_absent_words(output_line, bounds)],
        key=lambda edit: (edit.start, edit.end),
    )
    return _in_stored_text(edits, origins(output.text, is_lowercased(example)))


def _edits_of_output_words(output_line: OutputLine, bounds: Sequence[Bounds]) -> Iterator[Edit]:
    gold_line = output_line.gold_line
    made_of = {word: each.source for each in output_line.renderings for word in each.output}
    kept = {word: source for source, word in output_line.kept.items()}

    def judge(word: int) -> tuple[str, range]:
        """Neighbours of equal verdict and origin are one edit, so that the space between them shows."""
        if word in output_line.good:
            return FIXED if output_line.good[word] in gold_line.misspelt else "", made_of.get(word, range(0))
        if word in kept and kept[word] not in gold_line.sound:
            return MISSED, range(0)
        return INTRODUCED, made_of.get(word, range(0))

    for (outcome, origin), group in groupby(range(len(bounds)), judge):
        run = list(group)
        start, end = bounds[run[0]][0], bounds[run[-1]][1]
        before, after = " ".join(gold_line.source_words[origin.start : origin.stop]), output_line.output[start:end]
        note = f"The input has “{before}”." if before else "The input has nothing here."
        if outcome == FIXED:
            yield Edit(start, end, FIXED, note)
        elif outcome == MISSED:
            is_one_word = after.replace(" ", "") in gold_line.gold_words
            for stretch in [(start, end)] if is_one_word else [bounds[word] for word in run]:
                yield Edit(*stretch, MISSED, "This error of the input is still there.", MISSED_ERROR)
        elif outcome:
            had_error = any(word not in gold_line.sound and word in output_line.changed for word in origin)
            yield Edit(start, end, INTRODUCED, note, _error_class(before, after, had_error))


def _error_class(before: str, after: str, had_error: bool) -> str:
    if before != after and before.replace(" ", "") == after.replace(" ", ""):
        return WRONG_SPLIT if after.count(" ") >= before.count(" ") else WRONG_MERGE
    return WRONG_CORRECTION if had_error else OVERCORRECTION


def _edits_of_absent_words(output_line: OutputLine, bounds: Sequence[Bounds]) -> Iterator[Edit]:
    """Find gold words that the output lacks, where it has no wrong word in their place either."""
    anchors = [(-1, -1), *output_line.good.items(), (len(bounds), len(output_line.gold_line.gold_words))]
    for (left, gold_left), (right, gold_right) in pairwise(anchors):
        if right - left == 1 and gold_right - gold_left > 1:
            at = bounds[left][1] if left >= 0 else 0
            if output_line.gold_line.misspelt.issuperset(range(gold_left + 1, gold_right)):
                yield Edit(at, at, MISSED, "A word is missing here.", MISSED_ERROR)
            else:
                yield Edit(at, at, INTRODUCED, "A correct word was dropped here.", OVERCORRECTION)


def _in_stored_text(edits: Sequence[Edit], sources: Sequence[Bounds]) -> list[Edit]:
    """Move edits from the prepared text to the stored one. Of several in one stored character, the first is kept."""
    placed: list[Edit] = []
    for edit in edits:
        end = sources[min(edit.end, len(sources)) - 1][1] if edit.end else 0
        start = sources[edit.start][0] if edit.start < min(edit.end, len(sources)) else end
        if not placed or start >= placed[-1].end:
            placed.append(replace(edit, start=start, end=end))
    return placed


# The key holds the output's flag and the gold's flag.
_FLAGS = {
    ("1", "1"): (FIXED, "The error was found.", ""),
    ("0", "1"): (MISSED, "An error was not flagged.", MISSED_ERROR),
    ("1", "0"): (INTRODUCED, "Correct text was flagged.", OVERCORRECTION),
}


def flag_edits(example: Example, output: Output, *, per_word: bool) -> list[Edit]:
    """The edits are placed in the input, on a word or on the whole line."""
    source = example.sources[0]
    bounds = input_words(source) if per_word else [(0, len(source))]
    flags = zip(output.text.split(), example.references[0].split(), strict=False)
    return [Edit(*place, *_FLAGS[pair]) for place, pair in zip(bounds, flags, strict=False) if pair in _FLAGS]
