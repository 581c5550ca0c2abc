"""Finds where a tuple's words stand in its sentence, for highlighting and export. Scores never use this."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from scoring.data import Relation
from scoring.oie.tokens import STOP, Token, tokenize
from scoring.oie.tuples import named_parts

Spans = tuple[tuple[int, int], ...]

_BRACKETED = re.compile(r"\[[^\[\]]*\]")
# What stands inside a number (32.7, 3,000, 10:30, 1/2) or between initials (U.S.).
_JOINT = re.compile(r"(?<=\d)[.,:/](?=\d)|(?<=\b[^\W\d])\.(?=[^\W\d]\b)")
# How far, in tokens, a run of function words may lie from the rest of its tuple.
_REACH = 3
# Comparisons allowed for one tuple. Only a sentence that repeats a word hundreds of times needs more.
_BUDGET = 50_000


@dataclass(frozen=True, slots=True)
class Placement:
    """Where one part stands in the sentence, and the tokens of its own text that the sentence does not have."""

    spans: Spans
    inferred: tuple[Token, ...]
    # The tokens of its own text with which it goes on at another place in the sentence.
    resumed: tuple[Token, ...]


class _Run(NamedTuple):
    """A run of tokens that could be placed. The fields are ordered so that the best run sorts first."""

    weak: bool
    shortness: int
    ambiguity: int
    part: int
    start: int
    occurrences: list[int]


class Locator:
    """Places tuples in one sentence. Once `allowance` comparisons are spent, further tuples get no new spans."""

    def __init__(self, sentence: str, allowance: int = sys.maxsize) -> None:
        self.allowance = allowance
        self.tokens = _whole_tokens(sentence)
        self.places: dict[str, list[int]] = defaultdict(list)
        for place, token in enumerate(self.tokens):
            self.places[token.value].append(place)

    def locate(self, relation: Relation) -> dict[str, Placement]:
        """By part name, in reading order. Spans that the relation already has are kept as they are."""
        parts = named_parts(relation)
        tokens = [_whole_tokens(part.text) for part in parts.values()]
        search = _Search(self, tokens, predicate=list(parts).index("predicate"))
        # In a wording of a fact, brackets mark optional words, not supplied ones.
        if not relation.fact:
            for bracket in _BRACKETED.finditer(relation.predicate.text):
                search.close(search.predicate, *bracket.span())
        for number, part in enumerate(parts.values()):
            if part.spans:
                search.accept(number, part.spans)
        budget = search.budget
        search.run()
        self.allowance -= budget - search.budget
        return {
            name: Placement(
                part.spans or self._merge(sorted(placed.values())),
                tuple(token for index, token in enumerate(own) if index not in placed),
                tuple(own[after] for before, after in pairwise(sorted(placed)) if placed[after] != placed[before] + 1),
            )
            for (name, part), own, placed in zip(parts.items(), tokens, search.placed, strict=True)
        }

    def _merge(self, places: Sequence[int]) -> Spans:
        spans: list[tuple[int, int]] = []
        for number, place in enumerate(places):
            start = spans.pop()[0] if number and places[number - 1] == place - 1 else self.tokens[place].start
            spans.append((start, self.tokens[place].end))
        return tuple(spans)


class _Search:
    """Places a tuple's tokens by repeatedly taking the best run of those that are not placed yet."""

    def __init__(self, sentence: Locator, parts: list[list[Token]], predicate: int) -> None:
        self.sentence, self.parts, self.predicate = sentence, parts, predicate
        self.open = [set(range(len(tokens))) for tokens in parts]
        # For each part: the index of its token, and the place of that token in the sentence.
        self.placed: list[dict[int, int]] = [{} for _ in parts]
        self.used: set[int] = set()
        self.budget = min(_BUDGET, sentence.allowance)

    def close(self, part: int, start: int, end: int) -> None:
        self.open[part] -= {index for index, token in enumerate(self.parts[part]) if start <= token.start < end}

    def accept(self, part: int, spans: Spans) -> None:
        inside: dict[str, list[int]] = defaultdict(list)
        for place, token in enumerate(self.sentence.tokens):
            if any(start < token.end and token.start < end for start, end in spans):
                self.used.add(place)
                inside[token.value].append(place)
                # A person may have selected part of a word.
                inside[""].append(place)
        for index in sorted(self.open[part]):
            value = self.parts[part][index].value
            if inside[value]:
                self.placed[part][index] = inside[value].pop(0)
            elif len(self.parts[part]) == len(inside[""]):
                self.placed[part][index] = inside[""][index]
        self.open[part].clear()

    def run(self) -> None:
        while (best := min(self._runs(), default=None)) and self.budget > 0:
            length = -best.shortness
            anchors = set(self.placed[best.part].values()) or self.used
            start = min(best.occurrences, key=lambda place: (_distance(place, length, anchors), place))
            for step in range(length):
                self.open[best.part].remove(best.start + step)
                self.placed[best.part][best.start + step] = start + step
                self.used.add(start + step)

    def _runs(self) -> Iterator[_Run]:
        """The best run that begins at each open token."""
        for part, tokens in enumerate(self.parts):
            lengths: dict[int, int] = {}
            function_words = 0
            for index in sorted(self.open[part], reverse=True):
                if index + 1 not in self.open[part]:
                    lengths, function_words = {}, 0
                places = self.sentence.places.get(tokens[index].value, ())
                self.budget -= 1 + len(places)
                if self.budget <= 0:
                    return
                lengths = {place: lengths.get(place + 1, 0) + 1 for place in places if place not in self.used}
                function_words = function_words + 1 if tokens[index].value in STOP else 0
                longest = max(lengths.values(), default=0)
                weak = longest <= function_words and (part == self.predicate or longest < len(tokens))
                usable = {place: size for place, size in lengths.items() if not weak or self._in_reach(place, size)}
                if usable and not self._follows_its_number(part, index, lengths):
                    longest = max(usable.values())
                    occurrences = [place for place, size in usable.items() if size == longest]
                    yield _Run(weak, -longest, len(occurrences), part, index, occurrences)

    def _follows_its_number(self, part: int, index: int, places: Iterable[int]) -> bool:
        """A percent sign begins no run while it can still be placed together with the number before it."""
        tokens = self.parts[part]
        if tokens[index].value != "%" or index - 1 not in self.open[part]:
            return False
        before = (place - 1 for place in places if place and place - 1 not in self.used)
        return any(self.sentence.tokens[place].value == tokens[index - 1].value for place in before)

    def _in_reach(self, start: int, length: int) -> bool:
        end = start + length
        return not self.used or not self.used.isdisjoint((*range(start - _REACH, start), *range(end, end + _REACH)))


def _whole_tokens(text: str) -> list[Token]:
    """Matching cuts 15.7 in two. Here it is one token, so that its 7 is never placed in 32.7."""
    tokens: list[Token] = []
    for token in tokenize(text):
        if tokens and tokens[-1].end == token.start - 1 and _JOINT.match(text, token.start - 1):
            first = tokens.pop()
            tokens.append(Token(f"{first.value}.{token.value}", first.start, token.end))
        else:
            tokens.append(token)
    return tokens


def _distance(start: int, length: int, anchors: set[int]) -> int:
    return min((max(start - anchor, anchor - (start + length - 1)) for anchor in anchors), default=0)
