"""Whitespace correction, on prepared texts. A gap is a place for a space: the number of other code points before it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from scoring.correction.text import characters

# The gaps are sorted. The line's index is in the high bits, so the gaps of a single text are plain offsets.
Gaps = NDArray[np.int64]
_LINE_SHIFT = 32


def find_gaps(texts: Sequence[str]) -> Gaps:
    joined = "\n".join(text if text.isascii() else _without_false_spaces(text) for text in texts)
    codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32)
    spaces, starts = np.flatnonzero(codes == ord(" ")), np.append(0, np.flatnonzero(codes == ord("\n")) + 1)
    lines = starts.searchsorted(spaces, "right") - 1
    spaces_before = np.arange(len(spaces)) - spaces.searchsorted(starts)[lines]
    return (lines << _LINE_SHIFT) + spaces - starts[lines] - spaces_before


def _without_false_spaces(text: str) -> str:
    """NFKC spells a lone accent as a space with a combining mark. That is one character, and no space."""
    clusters = characters(text)
    if isinstance(clusters, str):
        return text
    return "".join(cluster if cluster == " " else cluster.replace(" ", "_") for cluster in clusters)


def count_spaces(source: Gaps, output: Gaps, gold: Gaps, lines: int, mode: str = "both") -> NDArray[np.int64]:
    """For each line TP, FP, FN, and whether no edit was needed or made. `mode` may be `insertions` or `deletions`."""

    def edits(result: Gaps) -> Gaps:
        if mode == "both":
            return np.setxor1d(source, result, assume_unique=True)
        return np.setdiff1d(*((result, source) if mode == "insertions" else (source, result)), assume_unique=True)

    needed, made = edits(gold), edits(output)
    groups = (np.intersect1d(needed, made, assume_unique=True), made, needed)
    both, in_output, in_gold = (np.bincount(gaps >> _LINE_SHIFT, minlength=lines) for gaps in groups)
    return np.column_stack([both, in_output - both, in_gold - both, in_output + in_gold == 0])
