"""Puts the scores that are shares on 0-100, for all models of a set alike."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from scoring.data import OutsideScore
from scoring.text.logs.records import OF_LOGGED, Log

PERCENT = 100
_SAYS_SHARE = re.compile(r"(?<![a-z])(acc|accuracy|em|exact|match|f1|precision|recall|pass|rouge\w*|rate)(?![a-z])")
_SAYS_OTHER_SCALE = re.compile(
    r"(?<![a-z])(perplexity|ppl|bits|likelihood|loglikelihood|loss|brier|mcc|mse|rmse|mae|diff|bias|bleurt"
    r"|count|length|len|tokens|words|time|seconds|pearson|spearman|correlation)(?![a-z])"
)


def may_be_share(metric: str, *, is_mean: bool) -> bool:
    """It goes by the task's definition, so that it is the same for every model."""
    name = metric.lower()
    return not _SAYS_OTHER_SCALE.search(name) and (is_mean or bool(_SAYS_SHARE.search(name)))


def find_shares(logs: Iterable[Log]) -> dict[str, bool]:
    """For each score that may be a share, whether it is: one value outside 0-1, of any model, says that it is not."""
    shares: dict[str, bool] = {}
    for log in logs:
        for score in (score for score in log.scores if score.name in log.possible_shares):
            values = (value for value in (score.whole, *score.values) if value is not None)
            shares[score.name] = shares.get(score.name, True) and all(map(_is_within_one, values))
    return shares


def rescaled(score: OutsideScore, before: Mapping[str, bool], after: Mapping[str, bool]) -> OutsideScore:
    """Both say of each score whether it is on 0-100. One that `after` does not name stays as it is."""
    was = before.get(score.name, False)
    if after.get(score.name.removesuffix(OF_LOGGED), was) == was:
        return score

    def convert(value: float | None) -> float | None:
        if value is None:
            return None
        return value / PERCENT if was else value * PERCENT

    return replace(score, values=list(map(convert, score.values)), whole=convert(score.whole))


def _is_within_one(value: float) -> bool:
    # A sum of probabilities, computed in single precision, may end just above 1.
    return 0 <= value <= 1 + 1e-5
