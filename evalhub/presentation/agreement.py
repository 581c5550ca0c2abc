"""A set's scores ranked by how far they agree with one of them, for the page, REST and `evalhub score`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from textwrap import wrap
from typing import Any

from django.utils.functional import cached_property

from evalhub.presentation.tables import Cell, Column, Table, mark_extremes
from scoring.errors import InputError
from scoring.metric import Measure
from scoring.stats.score_agreement import ScoreAgreement

_NOISE = 1e-9
_HEADING_WIDTH = 14


@dataclass(frozen=True)
class Figure:
    """A column of the table. `level` says what its points are."""

    name: str
    label: str
    level: str
    of: Callable[[ScoreAgreement], float | None]

    @property
    def title(self) -> str:
        """In several lines, so that the table fits a page or a terminal."""
        return "\n".join([*wrap(self.label, _HEADING_WIDTH), f"of {self.level}"])


_CALIBRATED = Figure(
    "tie_calibrated_accuracy",
    "Tie-calibrated accuracy",
    "outputs",
    lambda found: found.calibration.accuracy if found.calibration else None,
)
_KAPPA = Figure("kappa", "Kappa", "outputs", lambda found: found.yes_or_no.kappa if found.yes_or_no else None)
_OUTPUT_KENDALL = Figure("output_kendall", "Kendall", "outputs", lambda found: found.correlations.pooled.kendall)
_SYSTEM_KENDALL = Figure("system_kendall", "Kendall", "systems", lambda found: found.correlations.systems.kendall)
FIGURES = (
    _CALIBRATED,
    Figure("output_pearson", "Pearson", "outputs", lambda found: found.correlations.pooled.pearson),
    _OUTPUT_KENDALL,
    _KAPPA,
    Figure("soft_pairwise_accuracy", "Soft pairwise accuracy", "systems", lambda found: found.soft_accuracy),
    Figure("system_pearson", "Pearson", "systems", lambda found: found.correlations.systems.pearson),
    _SYSTEM_KENDALL,
)


@dataclass(frozen=True)
class AgreementRow:
    measure: Measure
    found: ScoreAgreement
    cells: Sequence[Cell]
    # Equal figures share a rank, and an undefined one has none.
    rank: int | None

    @property
    def systems(self) -> int:
        return self.found.correlations.systems.n


@dataclass(frozen=True)
class AgreementTable:
    truth: Measure
    found: Mapping[Measure, ScoreAgreement]
    # The name of the figure that orders the scores.
    sort: str = ""

    @cached_property
    def figures(self) -> list[Figure]:
        """Kappa is shown only where there are scores that say yes or no."""
        has_kappa = any(each.yes_or_no for each in self.found.values())
        return [figure for figure in FIGURES if has_kappa or figure is not _KAPPA]

    @cached_property
    def ranked_by(self) -> Figure:
        """One system has no pairs, and a score for the whole set has no outputs, so the default gives way."""
        named = {figure.name: figure for figure in FIGURES}
        if self.sort in named:
            return named[self.sort]
        if self.sort:
            raise InputError(f"Scores cannot be sorted by {self.sort!r}. Choose from: {', '.join(named)}.")
        defaults = (_CALIBRATED, _OUTPUT_KENDALL, _SYSTEM_KENDALL)
        usable = (figure for figure in defaults if any(figure.of(each) is not None for each in self.found.values()))
        return next(usable, _CALIBRATED)

    @cached_property
    def rows(self) -> list[AgreementRow]:
        """The best first, and last those for which the figure is undefined."""
        values = {measure: self.ranked_by.of(found) for measure, found in self.found.items()}
        ranked = sorted(values, key=lambda each: (values[each] is None, -(values[each] or 0)))
        columns = [
            mark_extremes([Cell(figure.of(self.found[each]), decimals=3) for each in ranked], higher_is_better=True)
            for figure in self.figures
        ]

        def rank(value: float | None) -> int | None:
            return (
                None
                if value is None
                else 1 + sum(each > value + _NOISE for each in values.values() if each is not None)
            )

        return [
            AgreementRow(measure, self.found[measure], cells, rank(values[measure]))
            for measure, cells in zip(ranked, zip(*columns, strict=True), strict=True)
        ]

    @property
    def cautions(self) -> list[str]:
        rows, said = [row for row in self.rows if row.systems], []
        if len({row.systems for row in rows}) > 1 or len({row.found.outputs for row in rows} - {0}) > 1:
            said.append("The scores do not all cover the same outputs, so compare their figures with care.")
        if sampled := [row.found.sampled for row in rows if row.found.sampled]:
            size = f"{min(sampled):,}" + (" or more" if max(sampled) > min(sampled) else "")
            said.append(
                f"The set is large, so the two accuracies and the correlations of outputs rest on a random sample of "
                f"{size} examples. A slice that is small enough is taken whole."
            )
        return said

    def table(self, notes: Sequence[str] = ()) -> Table:
        columns = [Column("score", "Score"), *(Column(figure.name, figure.title) for figure in self.figures)]
        columns += [Column("systems", "Systems"), Column("outputs", "Outputs")]
        has_samples = any(row.found.sampled for row in self.rows)
        if has_samples:
            columns.append(Column("sampled", "Examples sampled"))

        def cells(row: AgreementRow) -> list[str | Cell]:
            counts = [row.systems, row.found.outputs, *([row.found.sampled] if has_samples else [])]
            return [row.measure.label, *row.cells, *(Cell(count, decimals=0) for count in counts)]

        about = (
            f"Agreement with {self.truth.label}, on the systems and examples that both scores cover. Higher is better."
        )
        return Table(columns, list(map(cells, self.rows)), [about, *self.cautions, *notes])

    def to_json(self) -> dict[str, Any]:
        scores = {row.measure.name: row.found.to_json() for row in self.rows}
        return {"a": self.truth.name, "ranked_by": self.ranked_by.name, "scores": scores}
