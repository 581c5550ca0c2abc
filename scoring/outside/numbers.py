"""Reads a score as a file spells it, and says to how many decimals a scale is shown."""

import math
import re
from collections.abc import Iterable

from scoring.data import OutsideScore
from scoring.errors import InputError
from scoring.outside.checks import number_fault

# What mt-metrics-eval, JSON, R and spreadsheets write for no value. NaN is not among them: a metric that fails gives it.
_NO_SCORE = frozenset({"", "none", "null", "na", "n/a", "#n/a", "<na>"})
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|[-+]?(nan|inf(inity)?)", re.IGNORECASE | re.ASCII)
_SIGNIFICANT_DIGITS = 4
_MOST_DECIMALS = 8


def is_score(text: str) -> bool:
    """Whether it is meant as a number or as the lack of one."""
    return text.strip().lower() in _NO_SCORE or bool(_NUMBER.fullmatch(_plain(text)))


def parse_score(text: str, what: str, file: str, line: int | None) -> float | None:
    """A comma is a decimal comma. `what` starts the sentence of a refusal."""
    if text.strip().lower() in _NO_SCORE:
        return None
    value = float(plain) if _NUMBER.fullmatch(plain := _plain(text)) else text.strip()
    if isinstance(value, float) and not number_fault(value):
        return value
    raise InputError(f"{what} {number_fault(value)}", file=file, line=line)


def _plain(text: str) -> str:
    return text.strip().replace("\N{MINUS SIGN}", "-").replace(",", ".")


def decimals_for(means: Iterable[float | None]) -> int:
    """Four digits of the largest of the systems' scores, as in 0.8412, 4.127 and 84.12, and two decimals at least."""
    largest = max((abs(mean) for mean in means if mean), default=1.0)
    return min(max(_SIGNIFICANT_DIGITS - 1 - math.floor(math.log10(largest)), 2), _MOST_DECIMALS)


def mean_of(score: OutsideScore) -> float | None:
    """The score of the whole set."""
    given = [value for value in score.values if value is not None]
    return math.fsum(given) / len(given) if given else score.whole
