"""An alignment as running text: the right words as they are, and each error marked where it occurs."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from evalhub.presentation.highlights import as_drawn
from scoring.text.metrics.error_rates import Cer, ErrorRate
from scoring.text.word_errors import DELETION, INSERTION, SUBSTITUTION, Alignment, Confusion

# A longer transcript is shown in parts of so many words of its reference.
PART_WORDS = 1000
# In a longer one, chosen confusions are shown with only so many words on each side.
_SHORT_WORDS, _CONTEXT_WORDS = 100, 6

_MARKUP = {
    SUBSTITUTION: '<span class="word-error substitution"><del>{0}</del><ins>{1}</ins></span>',
    INSERTION: '<span class="word-error insertion"><ins>{1}</ins></span>',
    DELETION: '<span class="word-error deletion"><del>{0}</del></span>',
}

Pair = tuple[str, str]


def unit_name(metric: ErrorRate) -> str:
    return "character" if isinstance(metric, Cer) else "word"


def visible(word: str) -> str:
    """CER counts spaces too."""
    return word.replace(" ", "\N{OPEN BOX}")


@dataclass(frozen=True)
class Part:
    number: int
    # Words of the reference, counted from 1.
    first: int
    last: int


@dataclass(frozen=True)
class AlignedText:
    alignment: Alignment
    # What stands between two words: nothing, where they are characters.
    separator: str
    # The confusions to mark.
    chosen: Collection[Confusion] = ()
    asked_part: int | None = None

    @property
    def occurrences(self) -> int:
        return sum(error.confusion in self.chosen for error in self.alignment.errors)

    @property
    def is_long(self) -> bool:
        return max(self.alignment.reference_length, len(self.alignment.words)) > _SHORT_WORDS

    @property
    def parts(self) -> list[Part]:
        length = self.alignment.reference_length
        starts = range(0, max(length, 1), PART_WORDS)
        return [Part(number, start + 1, min(start + PART_WORDS, length)) for number, start in enumerate(starts, 1)]

    @property
    def part(self) -> Part | None:
        """`None` where the occurrences of the chosen confusions are shown instead."""
        if self.asked_part is None and self.is_long and self.occurrences:
            return None
        return self.parts[: self.asked_part or 1][-1]

    @property
    def passages(self) -> list[SafeString]:
        pairs, part = list(self.alignment.pairs()), self.part
        return list(map(self._draw, [list(_within(pairs, part))] if part else _around(pairs, self.chosen)))

    def _draw(self, pairs: Iterable[Pair]) -> SafeString:
        pieces: list[str] = []
        for (kind, is_chosen), group in groupby(pairs, self._look):
            run = list(group)
            # Two wrong words are easier to read one by one. Wrong characters are easier to read as a word.
            for joined in [[pair] for pair in run] if is_chosen or (kind == SUBSTITUTION and self.separator) else [run]:
                sides = [self.separator.join(side) for side in zip(*joined, strict=True)]
                piece = escape(sides[1])
                if kind:
                    piece = format_html(_MARKUP[kind], *(sides if self.separator else map(visible, sides)))
                pieces.append(format_html("<mark>{}</mark>", piece) if is_chosen else piece)
        return mark_safe(as_drawn(self.separator.join(pieces)))

    def _look(self, pair: Pair) -> tuple[str, bool]:
        return ("", False) if pair[0] == pair[1] else (Confusion(*pair).kind, pair in self.chosen)


def _within(pairs: Iterable[Pair], part: Part) -> Iterator[Pair]:
    """An insertion belongs with the word before it, so all systems show the same words of a reference."""
    seen = 0
    for pair in pairs:
        seen += bool(pair[0])
        if seen > part.last:
            return
        if max(seen, 1) >= part.first:
            yield pair


def _around(pairs: Sequence[Pair], chosen: Collection[Confusion]) -> list[Sequence[Pair]]:
    stretches: list[slice] = []
    for at in (at for at, pair in enumerate(pairs) if pair in chosen):
        start = max(at - _CONTEXT_WORDS, 0)
        if stretches and start <= stretches[-1].stop:
            start = stretches.pop().start
        stretches.append(slice(start, at + _CONTEXT_WORDS + 1))
    return [pairs[stretch] for stretch in stretches]
