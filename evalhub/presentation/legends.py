"""How series are told apart, and how many a chart takes. The page draws the legend, outside the plot."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from django.utils.html import escape

# More lines than these cannot be followed, and there are no more colours. The others wait in the legend.
SHOWN_AT_FIRST = 8
# Up to here, no two lines have the same shape and dashes, and no two marks the same shape and colour.
MOST_SERIES = 40

# By Plotly's name: the outline in the legend, and matplotlib's name.
SHAPES = {
    "circle": ("M4.5 0A4.5 4.5 0 1 1-4.5 0A4.5 4.5 0 1 1 4.5 0Z", "o"),
    "square": ("M4 4H-4V-4H4Z", "s"),
    "diamond": ("M5.5 0L0 5.5L-5.5 0L0-5.5Z", "D"),
    "triangle-up": ("M-5.5 3.5H5.5L0-5Z", "^"),
    "x": ("M0 2.5l2.5 2.5l2.5-2.5l-2.5-2.5l2.5-2.5l-2.5-2.5l-2.5 2.5l-2.5-2.5l-2.5 2.5l2.5 2.5l-2.5 2.5l2.5 2.5Z", "X"),
    "triangle-down": ("M-5.5-3.5H5.5L0 5Z", "v"),
    "cross": ("M5 1.7H1.7V5H-1.7V1.7H-5V-1.7H-1.7V-5H1.7V-1.7H5Z", "P"),
    "star": ("M1.4-1.9H6L2.3 0.7L3.7 5.1L0 2.4L-3.7 5.1L-2.3 0.7L-6-1.9H-1.4L0-6.3Z", "*"),
}
# The lengths of strokes and gaps, in pixels.
DASHES = ("", "6px,3px", "2px,2px", "8px,2px,2px,2px", "12px,4px", "2px,6px")
# By Plotly's name: the strokes in the legend.
_PATTERNS = {
    "": "",
    "/": "M-9 1l6-6M-7 5L3-5M-1 5L9-5M5 5l4-4",
    ".": "M-6-2h1M-1-2h1M4-2h1M-4 2h1M1 2h1M6 2h1",
    "\\": "M9 1l-6-6M7 5L-3-5M1 5L-9-5M-5 5l-4-4",
    "x": "M-9-5L1 5M-1-5L9 5M-9 5L1-5M-1 5L9-5",
    "-": "M-9-2H9M-9 2H9",
    "+": "M-9 0H9M-5-5V5M0-5V5M5-5V5",
    "|": "M-5-5V5M0-5V5M5-5V5",
}


@dataclass(frozen=True)
class Look:
    """That of a chart's series `number`. Each further round of the colours has other dashes and shifts the shapes."""

    number: int

    @property
    def colour(self) -> int:
        """The number of its `--series` token."""
        return self.number % SHOWN_AT_FIRST + 1

    @property
    def _place(self) -> int:
        return (self.number + self.number // SHOWN_AT_FIRST) % len(SHAPES)

    @property
    def shape(self) -> str:
        return list(SHAPES)[self._place]

    @property
    def pattern(self) -> str:
        return list(_PATTERNS)[self._place]

    @property
    def dashes(self) -> str:
        return DASHES[self.number // SHOWN_AT_FIRST % len(DASHES)]

    def line(self, width: float) -> dict[str, Any]:
        return {"width": width, "dash": self.dashes or "solid"}


@dataclass(frozen=True)
class Key:
    """The legend's entry for one trace. `outline` and `strokes` are SVG paths, and `dashes` is None without a line."""

    name: str
    colour: int
    outline: str = ""
    dashes: str | None = None
    strokes: str = ""
    hollow: bool = False
    shown: bool = True

    @classmethod
    def mark(cls, name: str, look: Look, *, shown: bool = True, hollow: bool = False) -> "Key":
        return cls(name, look.colour, SHAPES[look.shape][0], hollow=hollow, shown=shown)

    @classmethod
    def line(cls, name: str, look: Look, *, shown: bool = True) -> "Key":
        return cls(name, look.colour, SHAPES[look.shape][0], look.dashes, shown=shown)

    @classmethod
    def bar(cls, name: str, look: Look, *, shown: bool = True) -> "Key":
        return cls(name, look.colour, "M-9-5H9V5H-9Z", strokes=_PATTERNS[look.pattern], shown=shown)


def left_out(drawn: int, total: int, what: str) -> str:
    return f"Only the first {drawn:,} of {total:,} {what} are in this chart." if drawn < total else ""


def figure_of(
    traces: Sequence[dict[str, Any]], layout: dict[str, Any], keys: Sequence[Key] = (), notes: Sequence[str] = ()
) -> dict[str, Any]:
    """What presentation/chart.html draws. `keys` has one for each trace, or none for a chart without a legend."""
    if keys:
        traces = [{**trace, "visible": key.shown} for trace, key in zip(traces, keys, strict=True)]
    return {
        "data": traces,
        "layout": layout,
        # All of a figure reaches the page's script, so no text in it may hold markup.
        "legend": [{**asdict(key), "name": escape(key.name)} for key in keys],
        "shown": sum(key.shown for key in keys),
        "note": " ".join(filter(None, notes)),
    }
