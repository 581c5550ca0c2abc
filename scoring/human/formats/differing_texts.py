"""Rows about one output may differ in their copies of its text, since rating tools damage it as they mark a span."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.human.formats.rated_rows import Row
from scoring.human.ratings import SOURCE, TARGET, ErrorSpan

# Two unrelated sentences of one language share up to half of their letters, in order.
_LEAST_SIMILARITY = 0.6
# A span is found again by this many of the letters on one side of it.
_CONTEXT = 12


def agree_on_texts(file: InputFile, rows: list[Row]) -> list[str]:
    """Gives the rows of an example one source, and those of an output one target. Returns what there is to say."""
    copies: dict[tuple[str, ...], list[Row]] = defaultdict(list)
    for row in (row for row in rows if not row.check_only):
        copies[SOURCE, *row.place].append(row)
        copies[TARGET, *row.place, row.system].append(row)
    differing = [row for (side, *_), group in copies.items() for row in _agree_on(side, group, file)]
    if not differing:
        return []
    items = {(row.system, row.place) for row in differing}
    return [
        f"{file.name}: the rows of {len(items):,} of its items differ slightly in their texts, first on line "
        f"{min(row.line for row in differing)}. Each got its commonest text, and every error counts."
    ]


def _agree_on(side: str, rows: list[Row], file: InputFile) -> Iterator[Row]:
    """Yields the rows whose text was another by more than white space."""
    stored = _best_copy([getattr(row, side) for row in rows])
    model = next(row for row in rows if getattr(row, side) == stored)
    for row in rows:
        if (own := getattr(row, side)) == stored:
            continue
        if letters(own) != letters(stored):
            if row.number != model.number or not are_alike(own, stored):
                cause = f"the {side} is not that of line {model.line}, which is about the same document and segment."
                raise InputError(cause, file=file.name, line=row.line)
            yield row
        row.spans = tuple(moved_span(span, own, stored) if span.side == side else span for span in row.spans)
        setattr(row, side, stored)


def letters(text: str) -> str:
    return "".join(text.split())


def _best_copy(copies: Sequence[str]) -> str:
    """The commonest, apart from white space. In a tie it is the shortest, as the usual damage is a repeated word."""
    counts = Counter(copies)
    votes: Counter[str] = Counter()
    for copy, count in counts.items():
        votes[letters(copy)] += count
    return min(counts, key=lambda copy: (-votes[letters(copy)], len(letters(copy))))


def are_alike(one: str, other: str) -> bool:
    from rapidfuzz.distance import Indel

    return Indel.normalized_similarity(letters(one), letters(other)) >= _LEAST_SIMILARITY


def moved_span(span: ErrorSpan, own: str, stored: str) -> ErrorSpan:
    """The span of `own` as one of `stored`. Where its words are not surely there, it marks nothing and quotes them."""
    ours, theirs = ([at for at, letter in enumerate(text) if not letter.isspace()] for text in (own, stored))
    first, stop = bisect_left(ours, span.positions.start), bisect_left(ours, span.positions.stop)
    if first >= stop:
        return replace(span, start=None, end=None)
    if (shift := _shift(letters(own), letters(stored), first, stop)) is None:
        quoted = f"Marked in a differing copy of the text: {own[span.start : span.end]}"
        return replace(span, start=None, end=None, comment=f"{span.comment}\n{quoted}".lstrip())
    return replace(span, start=theirs[first + shift], end=theirs[stop - 1 + shift] + 1)


def _shift(own: str, stored: str, start: int, end: int) -> int | None:
    """How much later `own[start:end]` stands in `stored`, if what stands beside it leaves no doubt."""
    if stored.startswith(own[:end]):
        return 0
    if stored.endswith(own[start:]):
        return len(stored) - len(own)
    for first, stop in ((max(start - _CONTEXT, 0), end), (start, end + _CONTEXT)):
        stretch = own[first:stop]
        if len(stretch) > end - start and own.count(stretch) == stored.count(stretch) == 1:
            return stored.index(stretch) - first
    return None
