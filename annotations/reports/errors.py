"""Which errors each system makes. They are averaged as scores are: over an output's raters, then over outputs."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from django.urls import reverse
from django.utils.http import urlencode

from annotations.models.taxonomies import ANY_CLASS
from annotations.reports.sheets import Sheet
from annotations.sessions.results.ratings import SessionRatings
from evalhub.benchmarks.run_names import Runs
from evalhub.presentation.bars import BarChart
from evalhub.presentation.charts import Series
from evalhub.presentation.radar import RadarChart
from evalhub.presentation.tables import Cell, Column
from scoring.human.ratings import ErrorSpan

_FEWEST_SPOKES = 3
_RATE = "Errors per 100 outputs"


class ErrorProfile:
    """By class; in a session whose errors have no classes, by severity."""

    def __init__(self, ratings: SessionRatings, systems: Sequence[str], *, linked: bool = True) -> None:
        """With `linked`, a number opens the examples with people's labels of its class."""
        tree, eval_set = ratings.tree, ratings.session.eval_set
        self.systems, self._linked = systems, linked
        self._by_class = any(span.classes for each in ratings.final for span in each.spans)
        # By slug, then by system. A penalty is filed under one top class only, so that they add up.
        self._rates: dict[str, dict[str, float]] = defaultdict(lambda: dict.fromkeys(systems, 0.0))
        self._penalties: dict[str, dict[str, float]] = defaultdict(lambda: dict.fromkeys(systems, 0.0))
        raters = Counter(each.item for each in ratings.final)
        outputs = Counter({each.item: each.systems[0] for each in ratings.final}.values())
        # Only ratings of a single output have spans. A pair's first system differs from rater to rater.
        for each in (each for each in ratings.final if each.spans):
            system = each.systems[0]
            share = 1 / raters[each.item] / outputs[system]
            for span in each.spans:
                slugs, charged = self._filed_under(span, ratings)
                self._penalties[charged][system] += share * ratings.weights.of_span(span)
                for slug in slugs:
                    self._rates[slug][system] += 100 * share
        names = {slug: severity.name for slug, severity in tree.severities.items()}
        if self._by_class:
            names = {slug: tree.path(slug) for slug in tree.classes}
        self._names = {slug: name for slug, name in {**names, "": "No class"}.items() if slug in self._rates}
        classes = tree.classes if self._by_class else {}
        self._places = {slug: (each.name, len(tree.lineages[slug]) - 1) for slug, each in classes.items()}
        self._top = [slug for slug in self._names if not (slug in classes and classes[slug].parent_id)]

        self._examples = reverse("examples", args=[eval_set.task.slug, eval_set.slug])
        self._session = str(ratings.session.pk)
        runs = Runs.of(eval_set)
        self._addresses = {
            name: run.system.name if run in runs.newest.values() else runs.name_of(run)
            for name, run in ratings.runs.items()
        }

    def _filed_under(self, span: ErrorSpan, ratings: SessionRatings) -> tuple[set[str], str]:
        if not (self._by_class and span.classes):
            slug = "" if self._by_class else span.severity
            return {slug}, slug
        weights = ratings.weights
        lineages = {path: ratings.tree.lineages[weights.slugs[path]] for path in span.classes}
        heaviest = max(span.classes, key=lambda path: weights.of_class(path, span.severity))
        return {above.slug for lineage in lineages.values() for above in lineage}, lineages[heaviest][-1].slug

    def _cell(self, values: Mapping[str, Mapping[str, float]], slug: str, system: str, decimals: int) -> Cell:
        address, (error_class, severity) = self._addresses[system], (slug, "") if self._by_class else ("", slug)
        chosen = {"label": f"{error_class or ANY_CLASS}:{address}", **({"severity": severity} if severity else {})}
        query = urlencode({"session": self._session, "systems": address, **chosen})
        href = f"{self._examples}?{query}" if self._linked and self._rates[slug][system] else ""
        return Cell(values[slug][system], decimals=decimals, href=href)

    def to_json(self) -> dict[str, Any]:
        return {
            slug: {"name": name, "per_100_outputs": self._rates[slug]}
            | ({"penalty": self._penalties[slug]} if slug in self._top else {})
            for slug, name in self._names.items()
        }

    def sheet(self) -> Sheet:
        columns = [Column("class", "Class" if self._by_class else "Severity"), *(Column(s, s) for s in self.systems)]
        rows: list[list[str | Cell]] = [
            [name, *(self._cell(self._rates, slug, system, 1) for system in self.systems)]
            for slug, name in self._names.items()
        ]
        note = "The mean over each output's raters. An error counts under each of its classes and their parents."
        return Sheet("errors", _RATE, columns, rows, note)

    @property
    def tree(self) -> list[tuple[str, int, list[tuple[Cell, float]]]]:
        """The sheet as a tree: each class's own name, its depth, and its cells with their share of the highest."""
        highest = max(rate for rates in self._rates.values() for rate in rates.values())
        return [
            (
                *self._places.get(slug, (name, 0)),
                [(self._cell(self._rates, slug, each, 1), self._rates[slug][each] / highest) for each in self.systems],
            )
            for slug, name in self._names.items()
        ]

    @property
    def costliest(self) -> tuple[str, float] | None:
        """The top class with the most penalty, and its share of all."""
        totals = {self._names[slug]: sum(self._penalties[slug].values()) for slug in self._top}
        if not any(totals.values()):
            return None
        name = max(totals, key=totals.__getitem__)
        return name, totals[name] / sum(totals.values())

    def bars(self) -> BarChart | None:
        series = [
            Series(self._names[slug], [self._cell(self._penalties, slug, system, 2) for system in self.systems])
            for slug in self._top
            if any(self._penalties[slug].values())
        ]
        title = "Where the penalty comes from"
        return BarChart(title, "Penalty per output", self.systems, series, stacked=True) if series else None

    def radar(self) -> RadarChart | None:
        if len(self._top) < _FEWEST_SPOKES:
            return None
        series = [
            Series(system, [self._cell(self._rates, slug, system, 1) for slug in self._top]) for system in self.systems
        ]
        return RadarChart(f"{_RATE}, by class", [self._names[slug] for slug in self._top], series)
