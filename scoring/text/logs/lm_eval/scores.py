"""Keeps the harness's scores so that they equal its report: by example where they are means, and otherwise whole."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from statistics import fmean
from typing import Any

from scoring.data import OutsideScore
from scoring.text.logs.lm_eval.lines import as_number
from scoring.text.logs.lm_eval.reports import NO_FILTER, Key, Report
from scoring.text.logs.records import OF_LOGGED, Log
from scoring.text.logs.shares import PERCENT, may_be_share

# What `--predict_only` logs in place of a score.
_PLACEHOLDER = "bypass"
_MEANS = ("", "mean", "nanmean")
# The harness's own aggregations that are no means, although they may equal one by chance.
_OTHER_AGGREGATIONS = ("median", "perplexity")
_POOLED = " (all examples)"
_WITHOUT_NAN = " (without NaN)"
_SAYS_LOWER = re.compile(r"(\w+_)?perplexity|bits_per_byte|brier_score|ter")
# A task with this metric is scored by SQuAD 2's script, whose shares are on 0-100 already.
_SQUAD_2 = "HasAns_f1"
# A report may have been rounded on its way, but only a stated mean gets the benefit of that.
_ROUNDING = 5e-5


@dataclass(slots=True)
class Logged:
    """What was logged under one metric and filter, for each example in turn. `None` where there is nothing."""

    values: list[Any] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)


def score_name(key: Key) -> str:
    return key[0] if key[1] == NO_FILTER else ":".join(key)


def with_scores(
    log: Log, logged: Mapping[Key, Logged], report: Report, lost: Collection[str], *, is_group: bool = False
) -> Log:
    """`lost` has the filters that lack some of their lines, as in a file that was cut short."""
    aggregates = report.aggregates(log.task)
    keys = [key for key in dict.fromkeys([*aggregates, *logged]) if key[0] != _PLACEHOLDER]
    scores, shares, warnings = [], set(), list(log.warnings)
    for key in keys:
        metric, own, is_cut = key[0], logged.get(key, Logged()), key[1] in lost
        score = OutsideScore(
            score_name(key),
            _numbers(own.values),
            higher_is_better=_direction(report, log.task, metric),
            origin=PurePath(log.file).name,
            reasons=own.reasons if any(own.reasons) else (),
        )
        aggregation = report.aggregation(log.task, metric) or (metric if metric in _OTHER_AGGREGATIONS else "")
        reported = as_number(aggregates.get(key))
        kept, why = _as_reported(score, reported, aggregation, is_cut=is_cut)
        is_other_mean = bool(kept and kept[0].whole is not None and score.values and aggregation in _MEANS)
        if is_other_mean and is_group:
            kept.append(replace(score, name=score.name + _POOLED))
        elif is_other_mean and aggregation:
            why = f"the mean of {score.name} is not the reported one, so only the reported figure is kept."
        scores += kept
        warnings += [f"{log.file}: {why}"] if why else []
        if may_be_share(metric, is_mean=bool(score.values) and aggregation in _MEANS) and _SQUAD_2 not in dict(keys):
            shares |= {each.name for each in kept}
    if not is_group:
        # The first score ranks the systems, so it should be one that has an interval.
        scores.sort(key=lambda score: score.whole is not None)
    return replace(log, scores=scores, possible_shares=frozenset(shares), warnings=warnings)


def _as_reported(
    score: OutsideScore, reported: float | None, aggregation: str, *, is_cut: bool
) -> tuple[list[OutsideScore], str]:
    """The scores to keep, and a warning. `score` has the logged numbers, and `reported` is their aggregate."""
    numbers = [value for value in score.values if value is not None]
    is_mean = bool(numbers) and aggregation in _MEANS
    if reported is None:
        return [score] if is_mean else [], ""
    if not math.isfinite(reported):
        cause = f"the harness reported {reported} for {score.name}"
        if is_mean:
            mean_score = replace(score, name=score.name + _WITHOUT_NAN)
            cause += f". {mean_score.name} is the mean of the {len(numbers):,} numbers that it logged."
            return [mean_score], cause
        return [], f"{cause}, so that score is left out."
    whole = replace(score, values=(), reasons=(), whole=reported)
    if is_cut:
        return [replace(score, name=score.name + OF_LOGGED), whole] if is_mean else [whole], ""
    if numbers and aggregation not in _OTHER_AGGREGATIONS:
        mean = fmean(numbers)
        if math.isclose(mean, reported, rel_tol=1e-6, abs_tol=_ROUNDING if is_mean else 0):
            return [score], ""
        if math.isclose(mean * PERCENT, reported, rel_tol=1e-6) and reported > 1:
            return [replace(score, values=[value and value * PERCENT for value in score.values])], ""
    return [whole], ""


def _numbers(values: Sequence[Any]) -> list[float | None]:
    """Empty unless all that was logged are numbers. BLEU logs a pair of texts, and F1 a pair of classes."""
    numbers = list(map(as_number, values))
    if any(number is None and value is not None for number, value in zip(numbers, values, strict=True)):
        return []
    finite = [number if number is not None and math.isfinite(number) else None for number in numbers]
    return finite if any(number is not None for number in finite) else []


def _direction(report: Report, task: str, metric: str) -> bool | None:
    stated = report.higher_is_better(task, metric)
    return False if stated is None and _SAYS_LOWER.fullmatch(metric) else stated
