"""What a person said about one output."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

TARGET = "target"
SOURCE = "source"
# The key in a span's details for a place that is not a stretch of text, such as a tuple.
PLACE = "place"
# In a rating's details: it counts in place of the item's other ratings.
ADJUDICATION = "adjudication"
# In a rating's details: the outputs that it was compared with, each with its place and the response.
COMPARISONS = "comparisons"
# In a rating's details: when it was finished, in seconds since 1970.
ENDED = "ended"
# The start of the year 3000.
LATEST_TIME = 32_503_680_000


class Item(NamedTuple):
    """One system's output for the example at a position of its set, counted from 0."""

    system: str
    example: int


@dataclass(frozen=True, slots=True)
class ErrorSpan:
    """One error. Offsets are code points of the `side` text, end exclusive; both are `None` if nothing is marked."""

    # Paths such as "Accuracy/Omission".
    classes: tuple[str, ...] = ()
    severity: str = ""
    side: str = TARGET
    start: int | None = None
    end: int | None = None
    # Set on the marker for content that the output lacks, which has no offsets.
    missing: bool = False
    comment: str = ""
    # JSON that travels with the error through files, such as its origin or the tuple that it is on.
    details: Mapping[str, Any] = field(default_factory=dict, hash=False)

    @property
    def positions(self) -> range:
        return range(self.start or 0, self.end or 0)

    def overlap(self, other: "ErrorSpan") -> int:
        """The characters that both mark; 1 for two markers of missing content."""
        if self.missing and other.missing:
            return 1
        ours, theirs = self.positions, other.positions
        return max(0, min(ours.stop, theirs.stop) - max(ours.start, theirs.start)) if self.side == other.side else 0


@dataclass(frozen=True, slots=True)
class Rating:
    """One person's finished work on one item. Without spans it says "no errors"."""

    item: Item
    rater: str
    spans: tuple[ErrorSpan, ...] = ()
    score: float | None = None
    # Whether each attention check that came with the item was passed.
    checks: tuple[bool, ...] = ()
    # The item served only as an attention check, so it enters no score and no agreement.
    check_only: bool = False
    details: Mapping[str, Any] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, slots=True)
class Suggestion:
    """An error that a rule proposes. `rule` names the rule; the span's comment gives its reason."""

    rule: str
    span: ErrorSpan

    @property
    def key(self) -> str:
        """A key that tells it from the other suggestions for the same output, and is the same on every call."""
        span = self.span
        if PLACE in span.details:
            return ":".join(map(str, [self.rule, *span.details[PLACE].values()]))
        return f"{self.rule}:missing" if span.missing else f"{self.rule}:{span.side}:{span.start}-{span.end}"


def by_item(ratings: Iterable[Rating]) -> dict[Item, list[Rating]]:
    """The ratings that count, each item's in the order of the raters' names."""
    grouped: dict[Item, dict[str, Rating]] = defaultdict(dict)
    for rating in ratings:
        if not rating.check_only:
            if rating.rater in grouped[rating.item]:
                raise ValueError(f"{rating.rater} has two ratings of {rating.item}.")
            grouped[rating.item][rating.rater] = rating
    return {item: [raters[name] for name in sorted(raters)] for item, raters in grouped.items()}
