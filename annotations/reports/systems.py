"""Which system the raters prefer, and how sure that is."""

from collections import Counter
from dataclasses import asdict, replace
from itertools import combinations
from typing import Any

import numpy as np

from annotations.reports.sheets import Sheet, coefficient, count
from annotations.sessions.results.judgements import by_output
from annotations.sessions.results.ratings import SessionRatings
from evalhub.benchmarks.loading import load_coverage
from evalhub.presentation.charts import IntervalChart, Series, chart_names
from evalhub.presentation.scores import axis_title, score_cells
from evalhub.presentation.tables import Cell, Column
from scoring.human.metrics.human import human_statistics
from scoring.human.scores import system_scores, z_scored
from scoring.natural_order import in_natural_order
from scoring.stats.bootstrap import Bootstrap
from scoring.stats.intervals import ALPHA
from scoring.stats.preference import Preference, bradley_terry, grouped_sign_test, head_to_head
from scoring.stats.rankings import Standing
from scoring.stats.significance import compare
from scoring.stats.units import Resampling

_UNRANKED = {"best_rank": None, "worst_rank": None, "tied_with": ()}


class SystemScores:
    def __init__(self, ratings: SessionRatings, resampling: Resampling) -> None:
        protocol, eval_set = ratings.protocol, ratings.session.eval_set
        (self.measure,) = ratings.metric.measures
        self._method = "the mean over each output's raters, then over the outputs"
        if not protocol.rates_outputs:
            self._method = "against the gold that this session's raters made"
        values = ratings.item_values()
        self.statistics = {
            system: human_statistics(values[system], eval_set.size) for system in in_natural_order(values)
        }
        rated = np.zeros(eval_set.size, dtype=bool)
        for each in self.statistics.values():
            rated |= each.covered
        bootstrap = resampling.bootstrap(rated)
        self.rated, self.resampling, self.shortage = rated, resampling, resampling.shortage(bootstrap)
        self.partial = load_coverage(eval_set, {name: ratings.runs[name] for name in values}, ()).partial(rated)
        self.partial |= ratings.too_little_rated(self.statistics, rated)
        cells = score_cells(bootstrap, self.measure, self.statistics, self.partial)
        sign = -1 if self.measure.higher_is_better else 1
        ranked = (system for system in cells if system not in self.partial)
        self.ranked = sorted(ranked, key=lambda system: sign * (cells[system].value or 0))
        self.cells = {system: cells[system] for system in (*self.ranked, *self.partial) if system in cells}
        self.unrated = [system for system in ratings.runs if system not in cells]
        self._references = [system for system, run in ratings.runs.items() if run.is_reference_of(eval_set)]
        self.items = {system: len(values[system]) for system in cells}
        settled = ratings.adjudications.values()
        self._any_settled = bool(settled)
        self.adjudicated = Counter(system for each in settled for system in each.systems if system in cells)

        # Further figures by system, each under its column.
        self.more: dict[Column, dict[str, Cell]] = {}
        if protocol.outputs_per_item > 1:
            self.pairs = self._by_wins(ratings)
        else:
            self.pairs = self._by_bootstrap(bootstrap)
        if "score" in protocol.fields:
            self._add_z_scores(ratings)
        self.standings = {system: standing for system in self.ranked if (standing := self._standing(system))}

    def _by_bootstrap(self, bootstrap: Bootstrap) -> list[dict[str, Any]]:
        pairs = []
        for a, b in combinations(self.cells, 2):
            if gap := compare(bootstrap, self.measure, self.statistics[a], self.statistics[b]):
                ahead = a if (gap.delta > 0) == self.measure.higher_is_better else b
                found = {"delta": gap.delta, "low": gap.low, "high": gap.high, "examples": gap.examples}
                pairs.append({"a": a, "b": b, **found, **_verdict(gap.p_value, ahead)})
        return pairs

    def _by_wins(self, ratings: SessionRatings) -> list[dict[str, Any]]:
        """Each item counts once, for the side that its raters favour: several ratings of it are not independent."""
        leads: Counter[tuple[str, str, int]] = Counter()
        for each in ratings.final:
            a, b = sorted(each.systems)
            first, second = (ratings.protocol.score(each.response, each.systems.index(name)) or 0 for name in (a, b))
            leads[a, b, each.position] += (first > second) - (first < second)
        preferences = [Preference(a, b, a if lead > 0 else b if lead else None) for (a, b, _), lead in leads.items()]
        met = head_to_head(preferences)
        for own, mirrored in (("wins", "losses"), ("ties", "ties"), ("losses", "wins")):
            self.more[Column(f"pairs_{own}", own.capitalize())] = {
                system: count(
                    sum(
                        getattr(pair, own if pair.a == system else mirrored)
                        for pair in met
                        if system in (pair.a, pair.b)
                    )
                )
                for system in self.cells
            }
        strengths = bradley_terry(preferences) or {}
        self.more[Column("bradley_terry", "Bradley-Terry")] = {name: Cell(strengths.get(name)) for name in self.cells}
        p_values = {(pair.a, pair.b): pair.p_value for pair in met}
        if (groups := self.resampling.groups) is not None:
            by_pair: dict[tuple[str, str], dict[int, int]] = {pair: {} for pair in p_values}
            for (a, b, position), lead in leads.items():
                by_pair[a, b][position] = lead
            p_values = {pair: grouped_sign_test(own, groups) for pair, own in by_pair.items()}
        return [
            {**asdict(pair), **_verdict(p_values[pair.a, pair.b], pair.a if pair.wins > pair.losses else pair.b)}
            for pair in met
        ]

    def _add_z_scores(self, ratings: SessionRatings) -> None:
        scores = system_scores(z_scored(by_output(ratings.originals, ratings.protocol)), ratings.value)
        self.more[Column("z", "z-score")] = {system: coefficient(scores.get(system)) for system in self.cells}

    def _standing(self, system: str) -> Standing | None:
        """`None` where too little of the system is rated for a test."""
        own = {
            pair["b" if pair["a"] == system else "a"]: pair["better"]
            for pair in self.pairs
            if system in (pair["a"], pair["b"]) and not self.partial.keys() & {pair["a"], pair["b"]}
            if pair["p_value"] is not None or self._is_level(pair)
        }
        if self.cells[system].low is None and not any(own.values()):
            return None
        wins, losses = sum(each == system for each in own.values()), sum(each == name for name, each in own.items())
        return Standing(1 + losses, len(self.ranked) - wins, tuple(name for name, each in own.items() if each is None))

    def _is_level(self, pair: dict[str, Any]) -> bool:
        """Whether raters tied the two every time, which leaves nothing to test."""
        return not self.shortage and pair.get("wins") == pair.get("losses") == 0

    def to_json(self) -> dict[str, Any]:
        rated = {
            system: {
                self.measure.name: cell.value,
                "low": cell.low,
                "high": cell.high,
                "items": self.items[system],
                "adjudicated": self.adjudicated[system],
                **{column.name: cells[system].value for column, cells in self.more.items()},
                **(asdict(self.standings[system]) if system in self.standings else _UNRANKED),
            }
            for system, cell in self.cells.items()
        }
        return rated | {name: {self.measure.name: None, "low": None, "high": None, "items": 0} for name in self.unrated}

    def _unranked(self, system: str) -> str:
        return "partial" if system in self.partial else "–"

    def sheet(self) -> Sheet:
        more = dict(self.more)
        more[Column("items", "Outputs")] = {system: count(number) for system, number in self.items.items()}
        if self.adjudicated:
            more[Column("adjudicated", "Adjudicated")] = {name: count(self.adjudicated[name]) for name in self.cells}
        columns = [Column("system", "System"), Column("rank", "Rank")]
        columns += [Column(self.measure.name, self.measure.label, has_interval=True), *more]
        rows: list[list[str | Cell]] = [
            [
                system,
                _rank(self.standings[system]) if system in self.standings else self._unranked(system),
                replace(cell, covered=None),
                *(each[system] for each in more.values()),
            ]
            for system, cell in self.cells.items()
        ]
        note = (
            f"{axis_title(self.measure)}: {self._method}, with its 95% interval. "
            f"A rank spans the systems that cannot be told apart. {self.shortage or self.resampling.note} "
        )
        note += (
            "An adjudicated item counts by its adjudication alone." if self._any_settled else "No adjudication is used."
        )
        if self.partial:
            note += " A partial run has no output for some of the rated examples, so it is compared only in pairs."
        if Column("z", "z-score") in self.more:
            note += " A z-score puts each rater's original scores on one scale first."
        unit = self.resampling.csv_unit
        return Sheet("systems", "Systems", columns, rows, note, resampled_by=unit, references=self._references)

    def pairs_sheet(self) -> Sheet:
        by_wins = any("wins" in pair for pair in self.pairs)
        figures = [Column("delta", "A minus B", has_interval=True), Column("examples", "Examples")]
        if by_wins:
            figures = [Column("wins", "A wins"), Column("ties", "Ties"), Column("losses", "B wins")]

        def cell(pair: dict[str, Any], column: Column) -> Cell:
            if column.has_interval:
                return Cell(pair["delta"], pair["low"], pair["high"], self.measure.decimals)
            return count(pair[column.name])

        rows: list[list[str | Cell]] = [
            [
                pair["a"],
                pair["b"],
                *(cell(pair, each) for each in figures),
                coefficient(pair["p_value"]),
                pair["better"] or ("no clear winner" if pair["p_value"] or self._is_level(pair) else "no test"),
            ]
            for pair in self.pairs
        ]
        columns = [Column("a", "A"), Column("b", "B"), *figures, Column("p_value", "p"), Column("better", "Better")]
        test = "A sign test on the items that are no tie, each decided by its raters' majority"
        if not by_wins:
            test = f"A paired bootstrap on the examples rated for both, {self.resampling.description}"
        elif self.resampling.groups is not None:
            test = f"A paired bootstrap of the shares of wins, {self.resampling.description}"
        note = f"{test}. A system is named where p < {ALPHA}, with no correction for the number of pairs."
        return Sheet("pairs", "System against system", columns, rows, note, "undefined", self.resampling.csv_unit)

    @property
    def matrix(self) -> list[tuple[str, list[dict[str, Any] | None]]]:
        """Each system against each, from the row's side: its `lead`, the `p_value`, and who is `better`."""
        found = {}
        for pair in self.pairs:
            lead = pair["delta"] if "delta" in pair else pair["wins"] - pair["losses"]
            decimals = self.measure.decimals if "delta" in pair else 0
            for row, column, sign in ((pair["a"], pair["b"], 1), (pair["b"], pair["a"], -1)):
                found[row, column] = {**pair, "against": column, "lead": f"{sign * lead:+z.{decimals}f}"}
        return [(row, [found.get((row, column)) for column in self.cells]) for row in self.cells]

    def chart(self) -> IntervalChart:
        series = [Series(self.measure.label, list(self.cells.values()))]
        names = chart_names(self.cells, self.partial)
        return IntervalChart(f"{self.measure.label} by system", axis_title(self.measure), names, series)


def _verdict(p_value: float | None, ahead: str) -> dict[str, Any]:
    return {"p_value": p_value, "better": ahead if p_value is not None and p_value < ALPHA else None}


def _rank(standing: Standing) -> str:
    best, worst = standing.best_rank, standing.worst_rank
    return str(best) if best == worst else f"{best}–{worst}"
