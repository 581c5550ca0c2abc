"""Makes scores of a log's values and report. A mean has a scorer's plain name only if that is what it reports."""

import math
import re
from collections.abc import Sequence
from pathlib import PurePath

from scoring.data import OutsideScore
from scoring.text.logs.inspect_ai.samples import Epoch, brief
from scoring.text.logs.inspect_ai.schema import Header, Metric, Result
from scoring.text.logs.inspect_ai.values import Column, as_number, columns_of, mean_of, part_of
from scoring.text.logs.shares import may_be_share

_MEAN = "mean"
_MEANS = ("accuracy", "mean")
_ALL_GROUPS = "all"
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

    @property
    def possible_shares(self) -> frozenset[str]:
        """What Inspect calls an accuracy is one, whatever its scorer is called."""
        accurate = {result.name for result in self._header.results.scores if "accuracy" in result.metrics}
        return frozenset(
            score.name
            for score in self.scores
            if score.name in accurate or may_be_share(score.name, is_mean=score.whole is None)
        )

    def _add_column(self, column: Column, results: Sequence[Result]) -> None:
        mean = mean_of(column.values)
        # The results that may be about all epochs alike, each with the name of a figure that is their mean.
        means = [
            (result, name)
            for result in results
            for name, metric in _figures(result).items()
            if (result.reducer == _MEAN or not self._is_repeated) and _is_mean(name, metric, mean)
        ]
        if not math.isnan(mean):
            is_plain = bool(means) if any(map(_figures, results)) else self._would_report_mean
            name = column.name if is_plain else f"{column.name}:{_MEAN}"
            self.scores.append(OutsideScore(name, column.values, origin=self._origin, reasons=column.reasons))
        if column.others and (results or not column.key):
            self.warnings.append(
                f"{column.name} has values that stand for no number, such as {brief(repr(column.others[0]))}. "
                f"Those examples are unscored: {len(column.others):,}."
            )
        for result in results:
            figures = _figures(result)
            for name in [name for own, name in means if own is result and name in (*_MEANS, _ALL_GROUPS)]:
                if _is_close(mean, figures[name].value):
                    del figures[name]
                else:
                    self._warn_of_other_mean(column, _whole_name(column.name, result, name))
            if result.reducer != _MEAN:
                figures = self._add_reduced(column, result, figures)
            self._add_wholes(column.name, result, figures)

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
        for label, metric in figures.items():
            whole = _whole_name(name, result, label)
            self.scores.append(OutsideScore(whole, whole=metric.value, origin=self._origin))

    def _warn_of_other_mean(self, column: Column, reported: str) -> None:
        text = f"{column.name} is the mean of the logged values, and differs from Inspect's own figure, {reported}."
        if None in column.values:
            text += " It leaves out the samples and epochs that failed or have no number, and weighs all others alike."
        self.warnings.append(text)


def _whole_name(name: str, result: Result, label: str) -> str:
    if result.reducer != _MEAN:
        return f"{name}:{result.reducer}:{label}"
    # `NAME:mean` is taken by the mean of the values.
    return f"{name}:{'reported' if label == _MEAN else label}"


def _is_about(result: Result, column: Column) -> bool:
    return result.name == (column.key or column.scorer) and result.scorer in ("", column.scorer)


def _figures(result: Result) -> dict[str, Metric]:
    """Without those of groups, which the metadata gives as slices."""
    return {
        name: metric
        for name, metric in result.metrics.items()
        if math.isfinite(metric.value)
        and not _SPREAD.fullmatch(name)
        and (name == _ALL_GROUPS or "group_key" not in metric.params)
    }


def _is_mean(name: str, metric: Metric, mean: float) -> bool:
    """Inspect's own means are known by name, unless they were told to read values in another way."""
    return _is_close(mean, metric.value) or (name in _MEANS and not metric.params and not math.isnan(mean))


def _is_close(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-9)
