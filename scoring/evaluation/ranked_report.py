"""A set's report with AutoRank beside its measures, and in the order of a chosen measure."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

from scoring.errors import InputError
from scoring.evaluation.report import SetReport
from scoring.human.metrics.human import Human
from scoring.metric import Measure
from scoring.natural_order import in_natural_order
from scoring.outside.metrics.outside import Outside
from scoring.stats.autorank import ALL, AUTORANK, AutoRank, choose_measures, find_name
from scoring.stats.significance import Part

if TYPE_CHECKING:
    from scoring.stats.rankings import Ranking


@dataclass(frozen=True, kw_only=True)
class RankedReport(SetReport):
    # AutoRank's measures. Without any, there is no AutoRank.
    autorank_over: Sequence[Measure]
    # The name of the measure that orders the systems. A set that lacks it takes its first.
    rank_by: str
    # Whether ranges of ranks and clusters are shown.
    shows_ranks: bool

    @property
    def columns(self) -> list[Measure]:
        return [AUTORANK, *self.measures] if self.autorank_over else self.measures

    @property
    def focus(self) -> Measure:
        return next((each for each in self.columns if each.name == self.rank_by), self.columns[0])

    @cached_property
    def autorank(self) -> AutoRank:
        matrices = {measure: self.matrices[measure.name] for measure in self.autorank_over}
        references = {system.name for system in self.dataset.systems if system.reference}
        return AutoRank.of(self.bootstrap, matrices, self.coverage.partial(self.mask), references=references)

    def part(self, measure: Measure) -> Part:
        """The systems that `measure` ranks."""
        if measure is AUTORANK:
            return self.autorank
        apart = self.partial_in(measure)
        systems = {system: own for system, own in self.matrices[measure.name].items() if system not in apart}
        return Part(self.bootstrap, measure, systems)

    @cached_property
    def tested(self) -> "Ranking":
        from scoring.stats.rankings import Ranking

        return Ranking.of(self.focus, [self.part(self.focus)])

    @cached_property
    def partial(self) -> dict[str, int]:
        return self.partial_in(self.focus)

    @property
    def ranking(self) -> list[str]:
        scores, sign = self.part(self.focus).scores, -1 if self.focus.higher_is_better else 1
        unscored = [system for system in self.scores if system not in scores and system not in self.partial]
        return [
            *sorted(in_natural_order(scores), key=lambda system: sign * scores[system]),
            *in_natural_order(unscored),
            *self.partial,
        ]

    def signature(self, measure: Measure) -> str:
        return self.autorank.signature if measure is AUTORANK else super().signature(measure)

    @property
    def all_signatures(self) -> dict[str, str]:
        return self.signatures | ({AUTORANK.name: self.autorank.signature} if self.autorank_over else {})

    def scores_json(self) -> dict[str, Any]:
        found = super().scores_json()
        if self.autorank_over:
            ordered = dict(sorted(self.autorank.scores.items(), key=lambda item: item[1]))
            found |= {"autorank": ordered, "autorank_signature": self.autorank.signature}
            found["autorank_notes"] = self.autorank.notes
        if self.shows_ranks:
            clusters = self.tested.clusters
            found["ranked_by"] = self.focus.name
            found["ranks"] = {
                system: asdict(own) | {"cluster": clusters[system]} for system, own in self.tested.standings.items()
            }
        return found


def rank_reports(
    reports: Sequence[SetReport], autorank: Sequence[str] = (), rank_by: str = "", *, shows_ranks: bool = False
) -> list[RankedReport]:
    """`autorank` names its measures, or is `all`. Each set takes those that it has.

    Without `rank_by`, the order is that of AutoRank, or else of each set's first measure.
    """
    measures = {measure.name: measure for report in reports for measure in report.measures}
    known = {metric.name: metric.measures[0] for report in reports for metric in report.metrics.values()}
    known = {name: each for name, each in known.items() if name not in (Human.name, Outside.name)} | measures
    if rank_by.lower() == AUTORANK.name and rank_by not in known:
        autorank, rank_by = autorank or [ALL], ""
    if autorank and AUTORANK.name in known:
        raise InputError(f"There is already a score named {AUTORANK.name!r}, so AutoRank cannot be added.")
    if rank_by and not find_name(rank_by, known):
        raise InputError(f"There is no score {rank_by!r} to rank by. Choose from: {', '.join(measures)}.")
    usual = [measure for report in reports for measure in _automatic(report)]
    chosen = {measure.name for measure in choose_measures(autorank, known, usual)} if autorank else set()
    if autorank and not chosen:
        raise InputError("There is no automatic metric for AutoRank. Name its scores (--autorank-over A,B).")
    default = AUTORANK.name if autorank else ""
    return [
        RankedReport(
            **{field.name: getattr(report, field.name) for field in fields(SetReport)},
            autorank_over=[measure for measure in report.measures if measure.name in chosen],
            rank_by=known[find_name(rank_by, known) or ""].name if rank_by else default,
            shows_ranks=shows_ranks,
        )
        for report in reports
    ]


def _automatic(report: SetReport) -> list[Measure]:
    """The headlines of all but diagnostics and people's scores."""
    return [
        metric.measures[0]
        for metric in report.metrics.values()
        if not (metric.diagnostic or isinstance(metric, Human) or (isinstance(metric, Outside) and metric.by_people))
    ]
