"""A session's report, from its ratings as they are now. Only the metrics' scores wait for a worker."""

from dataclasses import dataclass, replace
from typing import Any

from annotations.model_raters.report import model_reports
from annotations.models import AnnotationSession
from annotations.reports.agreement import RaterAgreement
from annotations.reports.errors import ErrorProfile
from annotations.reports.estimates import WholeSetEstimates
from annotations.reports.metrics import MetricCorrelations
from annotations.reports.raters import RaterSummary
from annotations.reports.sheets import Sheet
from annotations.reports.swaying import Swaying
from annotations.reports.systems import SystemScores
from annotations.sessions.rater_names import names_stamp
from annotations.sessions.results.ratings import SessionRatings
from evalhub.analysis.results import Results
from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.loading import load_resampling
from evalhub.presentation.tables import Table
from scoring.errors import InputError
from scoring.human.model_labelled import MODEL_LABELLED
from scoring.stats.units import Resampling


@dataclass(frozen=True)
class _Figures:
    """What follows from the ratings alone."""

    ratings: int
    items: int
    adjudicated: int
    systems: SystemScores
    errors: ErrorProfile
    agreement: RaterAgreement

    @classmethod
    def of(cls, ratings: SessionRatings, resampling: Resampling) -> "_Figures":
        systems = SystemScores(ratings, resampling)
        counts = len(ratings.originals), len({each.item for each in ratings.final}), len(ratings.adjudications)
        return cls(*counts, systems, ErrorProfile(ratings, list(systems.cells)), RaterAgreement(ratings))

    @property
    def nbytes(self) -> int:
        return sum(each.nbytes for each in self.systems.statistics.values()) + 40 * self.ratings


class Report:
    """`metric` names the one for the scatter plots and the estimate; by default the set's first."""

    def __init__(self, session: AnnotationSession, metric: str = "", resample: str = "") -> None:
        self.session = session
        ratings = SessionRatings(session)
        self.protocol, self.results = ratings.protocol, Results(session.eval_set, ratings.runs)
        self.resampling = load_resampling(session.eval_set, resample)
        stamp = (ratings.stamp(), names_stamp(session), session.eval_set.stamp, session.eval_set.runs.count(), resample)
        self.figures = cached(("report", stamp), lambda: _Figures.of(ratings, self.resampling))
        self.systems, self.errors, self.agreement = self.figures.systems, self.figures.errors, self.figures.agreement
        self.team = RaterSummary(ratings, self.agreement)
        self.swaying = Swaying.of(session)
        self.metrics = cached(
            ("report metrics", stamp, self.results.stamp),
            lambda: MetricCorrelations(ratings, self.systems, self.results),
        )
        known = [each.name for each in self.results.automatic]
        name = self.results.measure(metric).name if metric else ""
        if name not in ("", *known):
            raise InputError(
                f"{metric!r} is not an automatic metric of this set. It has: {', '.join(known) or 'none'}."
            )
        self.measure = next((each for each in self.metrics.measures if name in ("", each.name)), None)
        self.whole_set = WholeSetEstimates(ratings, self.systems, self.results, self.measure)
        self.models = model_reports(session, self.resampling, resample)

    @property
    def expected(self) -> int:
        """How many ratings a session that is still running is to have."""
        closed = self.session.state == AnnotationSession.State.CLOSED
        return 0 if closed else self.session.item_count * self.session.overlap

    @property
    def sheets(self) -> dict[str, Sheet]:
        made = (
            *(self.systems.sheet(), self.systems.pairs_sheet(), self.errors.sheet()),
            *(self.agreement.sheet(), self.agreement.pairs_sheet(), self.agreement.confusion_sheet()),
            *(self.team.sheet(), self.team.suggestions_sheet(), self.metrics.sheet(), self.whole_set.sheet()),
        )
        of_models = (sheet for model in self.models for sheet in model.sheets)
        return {sheet.name: sheet for sheet in (*map(self._with_warning, made), *of_models)}

    def table(self, name: str) -> Table:
        """The counts of people's ratings say nothing of a model's sheet."""
        is_by_model = name.startswith(MODEL_LABELLED)
        return self.sheets[name].table(
            f"{self.session.eval_set.name}, {self.session.name}" if is_by_model else self.scope
        )

    def _with_warning(self, sheet: Sheet) -> Sheet:
        """A table may be downloaded and cited on its own."""
        is_swayed = self.swaying.ratings and sheet.name not in ("raters", "suggestions")
        return replace(sheet, note=f"{sheet.note} {self.swaying.note}".strip()) if is_swayed else sheet

    @property
    def scope(self) -> str:
        counts = f"{self.figures.ratings:,} ratings of {self.figures.items:,} items"
        return f"{self.session.eval_set.name}, {self.session.name}: {counts}"

    def to_json(self) -> dict[str, Any]:
        return {
            "protocol": self.protocol.name,
            "measure": self.systems.measure.name,
            "higher_is_better": self.systems.measure.higher_is_better,
            "ratings": self.figures.ratings,
            "items": self.figures.items,
            "adjudicated": self.figures.adjudicated,
            "systems": self.systems.to_json(),
            "partial": list(self.systems.partial),
            "pairs": self.systems.pairs,
            **self.resampling.to_json(self.resampling.bootstrap(self.systems.rated)),
            "errors": self.errors.to_json(),
            "agreement": self.agreement.to_json(),
            "raters": self.team.raters,
            "suggestions": self.team.fates,
            "model_suggestions": self.swaying.to_json(),
            "metrics": self.metrics.to_json(),
            "pending": self.results.pending,
            "estimates": self.whole_set.to_json(),
            "model_labelled": {each.model.name: each.to_json() for each in self.models},
        }
