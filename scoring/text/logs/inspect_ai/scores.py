"""Makes scores of a log's values and report. A mean has a scorer's plain name only if that is what it reports."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from scoring.data import OutsideScore
from scoring.text.logs.inspect_ai.samples import Epoch, brief
from scoring.text.logs.inspect_ai.schema import Header, Metric, Result
from scoring.text.logs.inspect_ai.values import Column, as_number, columns_of, mean_of, part_of

_MEAN = "mean"
_MEANS = ("accuracy", "mean")
# Intervals take the place of these.
_SPREAD = re.compile(r"(.*_)?(stderr|std|var|ci|ci_lower|ci_upper|lower|upper)\d*")


class Scores:
    def __init__(self, header: Header, epochs: Sequence[Epoch], file: str) -> None:
        self._header, self._epochs, self._origin = header, epochs, PurePath(file).name
        self._is_repeated = any(epoch.number > 1 for epoch in epochs)
        self.scores: list[OutsideScore] = []
        self.warnings: list[str] = []
        unmatched = list(header.results.scores)
        for column in columns_of(epochs):
            own = [each for each in unmatched if _is_about(each, column)]
            unmatched = [each for each in unmatched if not _is_about(each, column)]
            self._add_column(column, own)
        for result in unmatched:
            self._add_wholes(result.name, result, _figures(result))

    def _add_column(self, column: Column, results: Sequence[Result]) -> None:
        mean = mean_of(column.values)
        shown = next((pair for pair in self._unreduced(results) if _is_mean(*pair[1:], mean)), None)
        if not math.isnan(mean):
            is_plain = shown is not None if any(map(_figures, results)) else self._would_report_mean
            name = column.name if is_plain else f"{column.name}:{_MEAN}"
            self.scores.append(OutsideScore(name, column.values, origin=self._origin, reasons=column.reasons))
            if shown and not _is_close(mean, shown[2].value):
                self._warn_of_other_mean(column, mean, shown[2].value)
        if column.others and (results or not column.key):
            self.warnings.append(
                f"{column.name} has values that stand for no number, such as {brief(repr(column.others[0]))}. "
                f"Those examples are unscored: {len(column.others):,}."
            )
        for result in results:
            figures = _figures(result)
            if shown and shown[0] is result and shown[1] in (*_MEANS, "all"):
                del figures[shown[1]]
            elif result.reducer != _MEAN:
                figures = self._add_reduced(column, result, figures)
            self._add_wholes(column.name, result, figures)

    def _unreduced(self, results: Sequence[Result]) -> Iterator[tuple[Result, str, Metric]]:
        """The figures that may be the mean of all epochs. Those that say so come first."""
        own = [each for each in results if each.reducer == _MEAN or not self._is_repeated]
        figures = [(result, *pair) for result in own for pair in _figures(result).items()]
        return iter(sorted(figures, key=lambda each: each[1] not in _MEANS))

    @property
    def _would_report_mean(self) -> bool:
        return not self._is_repeated or _MEAN in (self._header.run.config.epochs_reducer or [_MEAN])

    def _add_reduced(self, column: Column, result: Result, figures: dict[str, Metric]) -> dict[str, Metric]:
        """Each epoch gets what the reducer made of its sample. Returns the figures that are not the mean of that."""
        reduced = {
            str(sample.sample_id): as_number(part_of(sample.value, column.key))
            for reduction in self._header.reductions
            if (reduction.scorer, reduction.reducer) == (column.scorer, result.reducer)
            for sample in reduction.samples
        }
        values = [None if epoch.failure else reduced.get(str(epoch.sample_id)) for epoch in self._epochs]
        same = [name for name in _MEANS if name in figures and _is_close(mean_of(values), figures[name].value)]
        if same:
            self.scores.append(OutsideScore(f"{column.name}:{result.reducer}", values, origin=self._origin))
        return {name: metric for name, metric in figures.items() if name not in same}

    def _add_wholes(self, name: str, result: Result, figures: dict[str, Metric]) -> None:
        start = name if result.reducer == _MEAN else f"{name}:{result.reducer}"
        for label, metric in figures.items():
            whole = f"{start}:{label}"
            if any(score.name == whole for score in self.scores):
                whole += " (reported)"
            self.scores.append(OutsideScore(whole, whole=metric.value, origin=self._origin))

    def _warn_of_other_mean(self, column: Column, mean: float, reported: float) -> None:
        why = ""
        if None in column.values:
            why = (
                " Here, the epochs and samples that failed or have no number are left out, and all others weigh alike."
            )
        self.warnings.append(
            f"The values of {column.name} average {mean:.4g}, but Inspect reported {reported:.4g}.{why}"
        )


def _is_about(result: Result, column: Column) -> bool:
    return result.name == (column.key or column.scorer) and result.scorer in ("", column.scorer)


def _figures(result: Result) -> dict[str, Metric]:
    """Without those of groups, which the metadata gives as slices."""
    return {
        name: metric
        for name, metric in result.metrics.items()
        if math.isfinite(metric.value)
        and not _SPREAD.fullmatch(name)
        and (name == "all" or "group_key" not in metric.params)
    }


def _is_mean(name: str, metric: Metric, mean: float) -> bool:
    """Inspect's own means are known by name, unless they were told to read values in another way."""
    return _is_close(mean, metric.value) or (name in _MEANS and not metric.params and not math.isnan(mean))


def _is_close(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-9)
