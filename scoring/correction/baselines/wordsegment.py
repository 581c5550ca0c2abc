"""Whitespace correction by the wordsegment package."""

import sys
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from itertools import accumulate

from scoring.correction.baselines.base import LineBaseline
from scoring.correction.text import characters

# wordsegment recurses three times for each letter of a chunk, which is deeper than Python allows by default.
_FRAMES = 3000


class WordSegment(LineBaseline):
    name = "wsc_wordsegment"
    label = "wordsegment"
    summary = "Drops all spaces and splits the line anew, by English word and word-pair counts."
    kinds = ("wsc",)

    def missing(self) -> str:
        if find_spec("wordsegment"):
            return ""
        return "This baseline needs wordsegment: pip install 'evalhub[correction]'"

    def process(self, lines: Sequence[str]) -> Iterator[str]:
        from wordsegment import Segmenter

        segmenter = Segmenter()
        segmenter.load()
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES))
        for line in lines:
            # wordsegment lowercases and keeps only a to z and digits, so only its split points are used.
            splits = set(accumulate(map(len, segmenter.segment(line))))
            pieces, passed = [], 0
            for character in characters(line):
                kept = len(segmenter.clean(character))
                if kept and passed in splits:
                    pieces.append(" ")
                if character != " ":
                    pieces.append(character)
                passed += kept
            yield "".join(pieces)
