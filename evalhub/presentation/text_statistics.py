"""Counts, lengths, token frequencies and n-grams. Without an `href` function nothing is a link."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import islice

from evalhub.presentation.legends import MOST_SERIES
from evalhub.presentation.lines import LineChart, Point, Trace
from evalhub.presentation.listings import Linked, Listing, count_cell
from evalhub.presentation.set_statistics import no_link
from evalhub.presentation.tables import Cell, Column, Table
from scoring.text.profiles import OUTPUT, NgramLists, Profile, Stream, length_bins

_COUNTS = {
    "sentences": "Sentences",
    "empty": "Empty",
    "tokens": "Tokens",
    "distinct_tokens": "Distinct tokens",
    "characters": "Characters",
}


def between(low: int, high: int | None) -> str:
    """A range of whole numbers in words, both ends included."""
    return f"{low:,}+" if high is None else f"{low:,}" if low == high else f"{low:,}–{high:,}"


@dataclass(frozen=True)
class TextFigures:
    """For `analysis/parts/text_figures.html`. `length_href` takes the least and the most tokens."""

    profiles: Mapping[Stream, Profile]
    note: str = ""
    stream_href: Callable[[Stream], str] = no_link
    length_href: Callable[[Stream, int, int], str] = no_link
    token_href: Callable[[Stream, str], str] = no_link

    def listing(self) -> Listing:
        names = {"text": "Text", **_COUNTS, "mean_length": "Mean length", "longest": "Longest"}
        rows: list[list[str | Cell]] = [
            [
                Linked(stream.label, self.stream_href(stream)),
                *(count_cell(getattr(profile.counts, name)) for name in _COUNTS),
                Cell(profile.mean_length, decimals=1),
                count_cell(profile.longest),
            ]
            for stream, profile in self.profiles.items()
        ]
        columns = [Column(name, label) for name, label in names.items()]
        return Listing("counts", "Counts", Table(columns, rows, [self.note] if self.note else []), self.note)

    @property
    def _charted(self) -> dict[Stream, Profile]:
        return dict(islice(self.profiles.items(), MOST_SERIES))

    def _trace(self, stream: Stream, points: list[Point]) -> Trace:
        only_outputs = all(each.role == OUTPUT for each in self.profiles)
        return Trace(stream.label, points, shown=only_outputs or stream.role != OUTPUT)

    def length_chart(self) -> LineChart:
        bins = length_bins(self.profiles)

        def point(stream: Stream, at: int, count: int) -> Point:
            low, high = bins.edges[at], bins.edges[at + 1] - 1
            href = self.length_href(stream, low, high) if count else ""
            return Point(low + (bins.edges[1] - 1) / 2, count, f"{between(low, high)} tokens: {count:,}", href)

        traces = [
            self._trace(stream, [point(stream, at, count) for at, count in enumerate(bins.counts[stream.key])])
            for stream in self._charted
        ]
        return LineChart("Lengths", "Tokens", "Sentences", traces, omitted=len(self.profiles) - len(traces))

    def frequency_chart(self) -> LineChart:
        traces = [
            self._trace(
                stream,
                [
                    Point(
                        each.rank,
                        each.count,
                        f"“{each.token}”: {each.count:,} (rank {each.rank:,})",
                        self.token_href(stream, each.token),
                    )
                    for each in profile.frequencies
                ],
            )
            for stream, profile in self._charted.items()
        ]
        omitted = len(self.profiles) - len(traces)
        return LineChart("Token frequencies", "Rank", "Occurrences", traces, logarithmic=True, omitted=omitted)


def ngram_listings(ngrams: NgramLists, href: Callable[[str], str] = no_link) -> list[Listing]:
    """For `analysis/parts/ngram_listings.html`."""
    return [
        Listing(
            f"{order}-grams",
            f"{order}-grams",
            Table(
                [Column("ngram", "N-gram"), Column("count", "Count"), Column("examples", "Examples")],
                [
                    [Linked(each.text, href(each.text)), count_cell(each.count), count_cell(each.examples)]
                    for each in own
                ],
            ),
        )
        for order, own in ngrams.items()
    ]
