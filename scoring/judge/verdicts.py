"""Reads a judge's reply as a score with its reason, or as the cause of there being none."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from scoring.judge.questions import Reply
from scoring.judge.quotes import bounded, error_spans
from scoring.metric import Remark

MAX_REASON = 2000
_NUMBER = re.compile(r"-?[0-9]{1,9}(\.[0-9]+)?")


@dataclass(frozen=True, slots=True)
class Verdict:
    # `None` if the judge gave none that can be used. The remark's reason then says why.
    score: float | None
    remark: Remark
    at_default_temperature: bool = False


def read_verdict(reply: Reply, output: str, classes: Sequence[str] = ()) -> Verdict:
    if reply.content is None:
        return _unscored(bounded(reply.failure, MAX_REASON))
    score = reply.content.get("score")
    if isinstance(score, str) and _NUMBER.fullmatch(score.strip()):
        score = float(score)
    if score is None:
        return _unscored("The judge's reply has no score.")
    if isinstance(score, bool) or not isinstance(score, int | float) or score != score:
        return _unscored("The judge's score is not a number.")
    if not 0 <= score <= 100:
        return _unscored("The judge's score is out of the range from 0 to 100.")
    errors = error_spans(reply.content.get("errors"), output, classes)
    return Verdict(
        float(score), Remark(bounded(reply.content.get("reason"), MAX_REASON), errors), reply.at_default_temperature
    )


def has_score(content: Mapping[str, Any]) -> bool:
    return read_verdict(Reply(content), "").score is not None


def _unscored(cause: str) -> Verdict:
    return Verdict(None, Remark(cause))
