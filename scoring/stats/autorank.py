"""AutoRank, by which WMT25 merges several metrics into one ranking: of N systems, the best gets 1 and the worst N."""

from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.evaluation.coverage import too_little_scored
from scoring.formats.names import spelt_as
from scoring.metric import Floats, Mask, Measure, Statistics
from scoring.stats.bootstrap import Bootstrap
from scoring.stats.intervals import Resamples
from scoring.stats.significance import Gap, Part

AUTORANK = Measure("autorank", "AutoRank", higher_is_better=False)
# Stands for a set's automatic metrics, where metrics are chosen by name.
ALL = "all"
# Differences smaller than this are rounding noise of the formulas.
_NOISE = 1e-9


def autorank_values(scores: Floats) -> Floats:
    """The last two axes are metrics and systems, and higher scores are better. Leading axes may hold resamples."""
    scale = np.where(_lacks_spread(scores), 1.0, _spread(scores))  # WMT's script divides by 1 there too.
    means = ((scores - np.median(scores, axis=-1, keepdims=True)) / scale[..., None]).mean(axis=-2)
    behind = means.max(axis=-1, keepdims=True) - means
    reach = behind.max(axis=-1, keepdims=True)
    return 1 + (scores.shape[-1] - 1) * np.divide(behind, reach, out=np.zeros_like(behind), where=reach > _NOISE)


def _spread(scores: Floats) -> Floats:
    return scores.max(axis=-1) - np.percentile(scores, 25, axis=-1)


def _lacks_spread(scores: Floats) -> Mask:
    return _spread(scores) <= _NOISE * np.abs(scores).max(axis=-1)


def find_name(asked: str, known: Collection[str]) -> str | None:
    """A measure's name as `known` spells it. An unescaped + arrives as a space."""
    spellings = (spelt_as(each, known) for each in (asked, asked.replace(" ", "+")))
    return next((each for each in spellings if each in known), None)


def choose_measures(asked: Iterable[str], known: Mapping[str, Measure], default: Sequence[Measure]) -> list[Measure]:
    """Each value is a name, or names with commas between. No name, or `all`, means `default`."""
    names = [name.lstrip() for value in asked for name in ([value] if value in known else value.split(","))]
    chosen: list[Measure] = []
    for name in filter(None, names):
        if found := find_name(name, known):
            chosen.append(known[found])
        elif name == ALL:
            chosen += default
        else:
            raise InputError(f"There is no score {name!r} for AutoRank. Choose from: {', '.join(known) or 'none'}.")
    return list(dict.fromkeys(chosen or default))


@dataclass(frozen=True)
class AutoRank(Part):
    """Its `systems` are those that have all of the metrics. Each has its matrix under the first."""

    metrics: Sequence[Part]
    # What a reader must know about the systems and metrics that were left out.
    omissions: Sequence[str]
    # True for scores as the public sees them where the gold is hidden. They are not resampled.
    rounded: bool

    @classmethod
    def of(
        cls,
        bootstrap: Bootstrap,
        matrices: Mapping[Measure, Mapping[str, Statistics]],
        partial: Container[str] = (),
        *,
        rounded: bool = False,
        references: Container[str] = (),
    ) -> "AutoRank":
        """`references` are rated like systems. Nobody expects them to have the metrics, so no note names them."""
        parts = [
            Part(bootstrap, measure, {system: own for system, own in systems.items() if system not in partial})
            for measure, systems in matrices.items()
        ]
        scored = dict.fromkeys(system for part in parts for system in part.scores)
        metrics = [part for part in parts if len(part.scores) >= min(2, max(len(scored), 1))]
        omissions = [
            f"AutoRank leaves out {part.measure.label}, since fewer than two systems have that score."
            for part in parts
            if scored and part not in metrics
        ]
        ranked = list(scored) if metrics else []
        for part in metrics:
            comparable = part.scores.keys() - too_little_scored(part.systems, bootstrap.mask)
            lacking = [system for system in ranked if system not in comparable and system not in references]
            ranked = [system for system in ranked if system in comparable]
            if lacking:
                omissions.append(
                    f"AutoRank leaves out the systems that lack {part.measure.label} for all or many examples: "
                    f"{', '.join(lacking)}."
                )
        systems = {system: metrics[0].systems[system] for system in ranked}
        return cls(bootstrap, AUTORANK, systems, metrics, omissions, rounded)

    @cached_property
    def scores(self) -> dict[str, float]:
        return dict(zip(self.systems, autorank_values(self._table).tolist(), strict=True)) if self.systems else {}

    @property
    def signature(self) -> str:
        names = ",".join(part.measure.name for part in self.metrics)
        return f"autorank:wmt25|metrics:{names}|systems:{len(self.systems)}"

    @property
    def notes(self) -> list[str]:
        notes = list(self.omissions)
        if len(self.systems) == 1:
            notes.append("AutoRank compares systems, so the only one gets 1.")
        elif self.systems and max(self.scores.values()) == 1:
            notes.append("The metrics put no system ahead of another, so every AutoRank is 1.")
        elif self.systems:
            notes += [
                f"Most systems share the best {part.measure.label}, so AutoRank takes its differences unscaled."
                for part, scores in zip(self.metrics, self._table, strict=True)
                if _lacks_spread(scores) and np.ptp(scores) > _NOISE
            ]
        return notes

    def coverage(self, system: str) -> Mask:
        return self._within

    def rows(self, system: str) -> list[NDArray[Any]]:
        return [part.systems[system].rows for part in self.metrics]

    def resample(self, system: str) -> Resamples | None:
        return self._resamples.get(system)

    def gap(self, a: str, b: str) -> Gap:
        within, resamples = self._within, self._resamples
        unequal = [(own != other).any(axis=1) for own, other in zip(self.rows(a), self.rows(b), strict=True)]
        differs = within & np.logical_or.reduce(unequal)
        paired = resamples[a] - resamples[b] if resamples else None
        return Gap(self.scores[a], self.scores[b], int(within.sum()), paired, self.bootstrap.count_groups(differs))

    @cached_property
    def _table(self) -> Floats:
        """Metrics by systems, turned so that higher is better."""
        rows = [[part.scores[system] for system in self.systems] for part in self.metrics]
        if self.rounded:
            rows = [
                [round(score, part.measure.decimals) for score in row]
                for part, row in zip(self.metrics, rows, strict=True)
            ]
        return np.array(rows) * self._signs

    @property
    def _signs(self) -> Floats:
        return np.array([[1.0 if part.measure.higher_is_better else -1.0] for part in self.metrics])

    @cached_property
    def _within(self) -> Mask:
        covered = [part.systems[system].covered for part in self.metrics for system in self.systems]
        return self.bootstrap.mask & np.logical_or.reduce(covered)

    @cached_property
    def _resamples(self) -> dict[str, Resamples]:
        """AutoRank is worked out anew in each resample, in which all metrics and systems have the same examples."""
        if self.rounded or not self.systems:
            return {}
        found = [self._resample_metric(part, system) for part in self.metrics for system in self.systems]
        known = [each for each in found if each]
        if len(known) < len(found):
            return {}
        errors = np.column_stack([each.errors.sum(axis=0) for each in known]).reshape(-1, *self._table.shape)
        moved = autorank_values(self._table + errors * self._signs) - autorank_values(self._table)
        freedom = np.array([min(each.total_freedom for each in known)])
        return {
            system: Resamples(own[None], freedom, known[0].groups, lowest=1, highest=len(self.systems))
            for system, own in zip(self.systems, moved.T, strict=True)
        }

    def _resample_metric(self, part: Part, system: str) -> Resamples | None:
        own = part.systems[system]
        if not self.bootstrap.has_enough(self.bootstrap.mask & own.covered):
            return None
        if not own.covered[self._within].all():
            own = Statistics(own.rows * own.covered[:, None], own.covered, own.detail)
        return self.bootstrap.resample(part.measure, own, self._within)
