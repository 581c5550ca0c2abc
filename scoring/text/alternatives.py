"""References with sclite's alternatives, as in `for { @ / an } investor`, and the wording that fits an output best.

An example's reference is the first wording, so that all else sees plain text. The whole line is kept among its facts.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

from scoring.data import Example
from scoring.errors import InputError

# The key of `Example.facts` for the lines with alternatives. It is gold, so `without_gold` drops it.
ALTERNATIVES = "alternatives"
# Up to this many wordings are each tried whole. Of more, the best is found word by word.
FEW_WORDINGS = 64

_MAX_DEPTH = 20
_PIECE = re.compile(r"([{}/])")
_EMPTY_WORD = "@"

# Texts and choices, one after the other.
Line = list["str | Choice"]
Splitter = Callable[[str], list[str]]


@dataclass(frozen=True)
class Choice:
    lines: list[Line]


def parse(text: str) -> Line:
    """Outside braces a slash is part of its word. An `InputError` holds only the cause."""
    opened: list[list[Line]] = [[[]]]
    words = ""
    for piece in _PIECE.split(text):
        if piece not in ("{", "}", "/") or (piece == "/" and len(opened) == 1):
            words += piece
            continue
        _add(opened[-1][-1], words)
        words = ""
        if piece == "/":
            opened[-1].append([])
        elif piece == "{":
            opened.append([[]])
            if len(opened) > _MAX_DEPTH:
                raise InputError("has alternatives that are nested too deeply.")
        elif len(opened) == 1:
            raise InputError("has a } that closes no alternatives.")
        else:
            # As in sclite, only @ is an empty alternative, and `{ a / }` is `a`.
            lines = list(filter(None, opened.pop()))
            opened[-1][-1].append(Choice(lines or [[]]))
    if len(opened) > 1:
        raise InputError("has a { whose alternatives are never closed.")
    _add(opened[0][0], words)
    return opened[0][0]


def count_wordings(line: Line) -> int:
    return math.prod(sum(map(count_wordings, each.lines)) for each in line if isinstance(each, Choice))


def first_wording(line: Line) -> str:
    return _joined([each if isinstance(each, str) else first_wording(each.lines[0]) for each in line])


def wordings(line: Line) -> list[str]:
    """All of them, so ask `count_wordings` first."""
    parts = ([each] if isinstance(each, str) else [w for own in each.lines for w in wordings(own)] for each in line)
    return list(dict.fromkeys(map(_joined, product(*parts))))


def lines_of(example: Example) -> Iterator[Line]:
    """Those of the references that the example still has. They may have been put into another Unicode form since."""
    return filter(None, (_line_of(text, example.references) for text in example.facts.get(ALTERNATIVES, ())))


def written_for(example: Example, references: Collection[str]) -> list[str]:
    """The lines of those of its `references` that have alternatives, as they were written."""
    return [text for text in example.facts.get(ALTERNATIVES, ()) if _line_of(text, references)]


def with_alternatives(example: Example, lines: Sequence[str]) -> Example:
    facts = {name: value for name, value in example.facts.items() if name != ALTERNATIVES}
    return replace(example, facts=facts | {ALTERNATIVES: list(lines)} if lines else facts)


def _line_of(text: str, references: Collection[str]) -> Line | None:
    forms = (parse(each) for each in (text, *(unicodedata.normalize(form, text) for form in ("NFC", "NFD"))))
    return next((each for each in forms if first_wording(each) in references), None)


class Lattice:
    """Finds the best of many wordings, in time that grows with the line's length and not with their number."""

    def __init__(self, line: Line, split: Splitter) -> None:
        """`split` gives the words of a text as they are compared."""
        self._split = split
        self._words: dict[str, list[str]] = {}
        # By output, since WER, its parts and CER each ask for it.
        self._closest: dict[str, str] = {}
        self._line = self._with_context(line)

    def closest(self, text: str) -> str:
        if text not in self._closest:
            output = np.array([hash(word) for word in self._split(text)], np.int64)
            self._closest[text] = _joined(self._path(self._line, output))
        return self._closest[text]

    def _words_of(self, text: str) -> list[str]:
        if text not in self._words:
            self._words[text] = self._split(text)
        return self._words[text]

    def _with_context(self, line: Line) -> Line:
        """Joins neighbours that a normaliser reads together, as it makes one number of `twenty { one / two }`."""
        parts: list[list[str] | Choice] = []
        for each in line:
            if isinstance(each, Choice) and count_wordings([each]) > FEW_WORDINGS:
                parts.append(Choice([self._with_context(own) for own in each.lines]))
                continue
            texts = wordings([each])
            while parts and isinstance(before := parts[-1], list) and self._belong_together(before, texts):
                texts = list(map(_joined, product(before, texts)))
                parts.pop()
            parts.append(texts)
        return [each if isinstance(each, Choice) else Choice([[text] for text in each]) for each in parts]

    def _belong_together(self, before: list[str], after: list[str]) -> bool:
        return len(before) * len(after) <= FEW_WORDINGS and any(
            self._words_of(_joined(pair)) != self._words_of(pair[0]) + self._words_of(pair[1])
            for pair in product(before, after)
        )

    def _path(self, line: Line, output: NDArray[np.int64]) -> list[str]:
        """Hirschberg's method: find where the output parts between the line's halves, and solve each alone."""
        start = np.arange(len(output) + 1)
        if len(line) > 1:
            head, tail = line[: len(line) // 2], line[len(line) // 2 :]
            costs = self._after(start, head, output, 1) + self._after(start, tail, output[::-1], -1)[::-1]
            cut = costs.argmin()
            return self._path(head, output[:cut]) + self._path(tail, output[cut:])
        if line and isinstance(line[0], Choice):
            return self._path(min(line[0].lines, key=lambda own: self._after(start, own, output, 1)[-1]), output)
        return [first_wording(line)]

    def _after(self, costs: NDArray[np.int64], line: Line, output: NDArray[np.int64], step: int) -> NDArray[np.int64]:
        """The fewest edits for each beginning of the output, once `line` is read too, backwards if `step` is -1."""
        places = np.arange(len(costs))
        for each in line[::step]:
            if isinstance(each, Choice):
                costs = np.minimum.reduce([self._after(costs, own, output, step) for own in each.lines])
                continue
            for word in self._words_of(each)[::step]:
                ahead = costs + 1
                np.minimum(ahead[1:], costs[:-1] + (output != hash(word)), out=ahead[1:])
                costs = np.minimum.accumulate(ahead - places) + places
        return costs


def _add(line: Line, text: str) -> None:
    if words := text.split():
        line.append(" ".join(word for word in words if word != _EMPTY_WORD))


def _joined(texts: Sequence[str]) -> str:
    return " ".join(filter(None, texts))
