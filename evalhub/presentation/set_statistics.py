"""What a set of any kind has: tags and sentence scores. Without an `href` function nothing is a link."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from itertools import islice

from evalhub.presentation.bars import BarChart
from evalhub.presentation.charts import Series, partial_name
from evalhub.presentation.legends import MOST_SERIES
from evalhub.presentation.lines import LineChart, Point, Trace
from evalhub.presentation.listings import Linked, Listing, count_cell
from evalhub.presentation.tables import Cell, Column, Table, split_rows
from scoring.metric import Measure
from scoring.stats.distributions import Distributions, Spread

TAGS_CHARTED = 12

_FIGURES = {
    "mean": "Mean",
    "lowest": "Min",
    "lower_quartile": "25%",
    "median": "Median",
    "upper_quartile": "75%",
    "highest": "Max",
}


def no_link(*about: object) -> str:
    return ""


@dataclass(frozen=True)
class TagFigures:
    """For `analysis/parts/tag_figures.html`. `counts` says how many of the `examples` have each tag."""

    counts: Mapping[str, int]
    examples: int
    machine: Collection[str] = ()
    href: Callable[[str], str] = no_link

    @property
    def ranked(self) -> list[str]:
        """People's tags before the machine's, and the largest first."""
        return sorted(self.counts, key=lambda tag: (tag in self.machine, -self.counts[tag]))

    def listing(self) -> Listing:
        columns = [Column("tag", "Tag"), Column("examples", "Examples"), Column("percent", "%")]
        rows: list[list[str | Cell]] = [
            [
                Linked(tag, self.href(tag), "tag machine" if tag in self.machine else "tag"),
                count_cell(self.counts[tag]),
                Cell(100 * self.counts[tag] / self.examples, decimals=1),
            ]
            for tag in self.ranked
        ]
        return Listing("tags", "Tags", Table(columns, rows))

    def chart(self) -> BarChart:
        largest = set(sorted(self.counts, key=lambda tag: -self.counts[tag])[:TAGS_CHARTED])
        tags = [tag for tag in self.ranked if tag in largest]
        series = [
            Series(name, [count_cell(self.counts[tag] if tag in own else None, self.href(tag)) for tag in tags])
            for name, own in (("Given", largest.difference(self.machine)), ("By machine", largest & {*self.machine}))
            if own
        ]
        title = "Tag distribution" if len(tags) == len(self.counts) else f"The {len(tags)} largest tags"
        return BarChart(title, "Examples", tags, series, stacked=True)


@dataclass(frozen=True)
class ScoreFigures:
    """For `analysis/parts/score_figures.html`. `href` takes a system, and `bin_href` also the two edges of a bin."""

    measure: Measure
    distributions: Distributions
    href: Callable[[str], str] = no_link
    bin_href: Callable[[str, float, float], str] = no_link
    partial: Collection[str] = ()

    def listing(self) -> Listing:
        columns = [Column("system", "System"), *(Column(name, label) for name, label in _FIGURES.items())]

        def row(system: str, spread: Spread) -> list[str | Cell]:
            figures = (Cell(getattr(spread, name), decimals=self.measure.decimals) for name in _FIGURES)
            return [Linked(system, self.href(system)), *figures]

        rows = ((system in self.partial, row(system, spread)) for system, spread in self.distributions.systems.items())
        note = "The mean of sentence scores need not be the corpus score."
        return Listing("scores", f"Sentence {self.measure.label}", split_rows(columns, rows), note)

    def chart(self) -> LineChart:
        edges = self.distributions.edges

        def point(system: str, at: int, count: int) -> Point:
            low, high = edges[at], edges[at + 1]
            hint = f"{low:zg} to {high:zg}: {count:,}"
            return Point(
                low + (edges[1] - edges[0]) / 2, count, hint, self.bin_href(system, low, high) if count else ""
            )

        traces = [
            Trace(
                partial_name(system) if system in self.partial else system,
                [point(system, at, count) for at, count in enumerate(spread.counts)],
            )
            for system, spread in islice(self.distributions.systems.items(), MOST_SERIES)
        ]
        label, omitted = self.measure.label, len(self.distributions.systems) - len(traces)
        return LineChart(f"Sentence {label} distribution", f"Sentence {label}", "Examples", traces, omitted=omitted)
