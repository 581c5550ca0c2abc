"""How far a session's raters agree, and on which items they do not. Give it original ratings, never adjudications."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from scoring.human.ratings import PLACE, TARGET, ErrorSpan, Item, Rating, by_item
from scoring.human.scores import Value
from scoring.human.weights import MQM_WEIGHTS, Weights, fold
from scoring.stats.agreement import cohen_kappa, interval_alpha, nominal_alpha


@dataclass(frozen=True, slots=True)
class PairAgreement:
    """Two raters on the items that both rated. Characters are those of the output under an error that has weight.

    Where outputs are tuples, each marked tuple or missed relation counts as one character.
    """

    a: str
    b: str
    items: int
    kappa: float | None
    characters_both: int
    characters_a: int
    characters_b: int

    @property
    def span_f1(self) -> float | None:
        return _span_f1([self])


@dataclass(frozen=True, slots=True)
class Agreement:
    """`items` counts the items with two or more ratings. `major_alpha` and `kappa` are on "has a major error"."""

    items: int
    alpha: float | None
    major_alpha: float | None
    kappa: float | None
    span_f1: float | None
    pairs: tuple[PairAgreement, ...]


class Disagreement(NamedTuple):
    """How far the ratings of one item differ. These sort from full agreement, (0, 0), to the worst."""

    # The highest value that a rater gave minus the lowest.
    gap: float
    # The share of the errors that not all raters marked in the same place with the same classes and severity.
    disputed: float


class _Marks(NamedTuple):
    rater: str
    category: Hashable
    # One bit for each marked character.
    characters: int
    tuples: frozenset[Hashable]

    @property
    def size(self) -> int:
        return self.characters.bit_count() + len(self.tuples)

    def shared_with(self, other: "_Marks") -> int:
        return (self.characters & other.characters).bit_count() + len(self.tuples & other.tuples)


def agreement(
    ratings: Iterable[Rating],
    weights: Weights = MQM_WEIGHTS,
    value: Value | None = None,
    category: Callable[[Rating], Hashable] | None = None,
) -> Agreement:
    """`alpha` is on `value`, by default the penalty. `category` takes the place of "has a major error"."""
    shared = [group for group in by_item(ratings).values() if len(group) > 1]
    marks = [[_marks(rating, weights, category or weights.has_major) for rating in group] for group in shared]
    met: dict[tuple[str, str], list[tuple[_Marks, _Marks]]] = defaultdict(list)
    for group in marks:
        for a, b in combinations(group, 2):
            met[a.rater, b.rater].append((a, b))
    pairs = tuple(_pair(met[raters]) for raters in sorted(met))
    kappas = [pair.kappa for pair in pairs if pair.kappa is not None]
    return Agreement(
        items=len(shared),
        alpha=interval_alpha(_values(group, value or weights.penalty) for group in shared),
        major_alpha=nominal_alpha([each.category for each in group] for group in marks),
        kappa=fmean(kappas) if kappas else None,
        span_f1=_span_f1(pairs),
        pairs=pairs,
    )


def class_confusion(ratings: Iterable[Rating]) -> Counter[tuple[str, str]]:
    """How often two raters gave overlapping spans these two classes. Each pair of classes is in sorted order."""
    counts: Counter[tuple[str, str]] = Counter()
    for group in by_item(ratings).values():
        for a, b in combinations(group, 2):
            for ours, theirs in _matched(a.spans, b.spans):
                first, second = set(ours.classes), set(theirs.classes)
                counts.update((path, path) for path in first & second)
                counts.update((min(x, y), max(x, y)) for x in first - second for y in second - first)
    return counts


def disagreements(ratings: Iterable[Rating], value: Value = MQM_WEIGHTS.penalty) -> dict[Item, Disagreement]:
    """Every item with two or more ratings, the worst first."""
    found = {item: disagreement(group, value) for item, group in sorted(by_item(ratings).items()) if len(group) > 1}
    return dict(sorted(found.items(), key=lambda entry: entry[1], reverse=True))


def disagreement(ratings: Sequence[Rating], value: Value = MQM_WEIGHTS.penalty) -> Disagreement:
    """How far the ratings of one item differ."""
    values = _values(ratings, value) or [0.0]
    marked = sum(len(rating.spans) for rating in ratings)
    disputed = 1 - len(ratings) * len(unanimous_spans(ratings)) / marked if marked else 0.0
    return Disagreement(round(max(values) - min(values), 9), disputed)


def unanimous_spans(ratings: Sequence[Rating]) -> list[ErrorSpan]:
    """The errors that all raters of one item gave the same classes and severity, cut to what all of them marked."""
    agreed = list(ratings[0].spans) if ratings else []
    for rating in ratings[1:]:
        agreed = [_shared_part(a, b) for a, b in _matched(agreed, rating.spans, alike=True)]
    return sorted(agreed, key=lambda span: (span.start is None, span.start or 0))


def _values(ratings: Iterable[Rating], value: Value) -> list[float]:
    return [number for number in map(value, ratings) if number is not None]


def _marks(rating: Rating, weights: Weights, category: Callable[[Rating], Hashable]) -> _Marks:
    characters, tuples = 0, set()
    for span in rating.spans:
        if span.side == TARGET and weights.of_span(span) > 0:
            characters |= (1 << span.positions.stop) - (1 << span.positions.start)
            if isinstance(place := span.details.get(PLACE), dict):
                tuples |= {(name, str(place[name])) for name in ("tuple_index", "relation_key") if name in place}
    return _Marks(rating.rater, category(rating), characters, frozenset(tuples))


def _pair(items: Sequence[tuple[_Marks, _Marks]]) -> PairAgreement:
    return PairAgreement(
        a=items[0][0].rater,
        b=items[0][1].rater,
        items=len(items),
        kappa=cohen_kappa([(a.category, b.category) for a, b in items]),
        characters_both=sum(a.shared_with(b) for a, b in items),
        characters_a=sum(a.size for a, _ in items),
        characters_b=sum(b.size for _, b in items),
    )


def _span_f1(pairs: Sequence[PairAgreement]) -> float | None:
    marked = sum(pair.characters_a + pair.characters_b for pair in pairs)
    return 2 * sum(pair.characters_both for pair in pairs) / marked if marked else None


def _matched(
    first: Sequence[ErrorSpan], second: Sequence[ErrorSpan], *, alike: bool = False
) -> Iterator[tuple[ErrorSpan, ErrorSpan]]:
    """Pair the spans one to one: the closest first and, among equally close ones, those with equal labels."""
    candidates = []
    for i, a in enumerate(first):
        for j, b in enumerate(second):
            closeness = _closeness(a, b)
            if closeness and ((same := _label(a) == _label(b)) or not alike):
                candidates.append((-closeness, not same, i, j))
    free_first, free_second = dict(enumerate(first)), dict(enumerate(second))
    for *_, i, j in sorted(candidates):
        if i in free_first and j in free_second:
            yield free_first.pop(i), free_second.pop(j)


def _closeness(a: ErrorSpan, b: ErrorSpan) -> float:
    if a.start is None and b.start is None:
        return float(a.missing == b.missing and a.details.get(PLACE) == b.details.get(PLACE))
    return 2 * a.overlap(b) / (len(a.positions) + len(b.positions))


def _label(span: ErrorSpan) -> tuple[frozenset[str], str]:
    return frozenset(map(fold, span.classes)), fold(span.severity)


def _shared_part(a: ErrorSpan, b: ErrorSpan) -> ErrorSpan:
    if a.start is None:
        return a
    return replace(a, start=max(a.positions.start, b.positions.start), end=min(a.positions.stop, b.positions.stop))
