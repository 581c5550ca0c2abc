"""Reads a score as a file spells it, and says to how many decimals a scale is shown."""

import math
import re
from collections.abc import Iterable, Sequence

from scoring.data import OutsideScore
from scoring.errors import InputError
from scoring.outside.checks import number_fault

# What mt-metrics-eval, JSON, R and spreadsheets write for no value. NaN is what a failed metric gives.
_NO_SCORE = frozenset({"", "none", "null", "na", "n/a", "#n/a", "<na>"})
TRUTHS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|[-+]?(nan|inf(inity)?)", re.IGNORECASE | re.ASCII)
_GROUPED = re.compile(r"-?[1-9][0-9]{0,2}[,.][0-9]{3}")
_WITH_BOTH_MARKS = re.compile(r"-?[0-9]{1,3}(?:(?P<thousands>[,.])[0-9]{3})+(?!(?P=thousands))[,.][0-9]+")
_UNGROUPED = re.compile(r"-?([0-9]{2,3}|[0-9,]*\.[0-9]+)")
_SIGNIFICANT_DIGITS = 4
_MOST_DECIMALS = 8


def is_number(text: str) -> bool:
    """NaN and infinity count, so that they are refused as scores and not passed over as words."""
    return bool(_NUMBER.fullmatch(_plain(text)))


def is_score(text: str) -> bool:
    """Whether it is meant as a number or as the lack of one."""
    return text.strip().lower() in _NO_SCORE or is_number(text)


def parse_scores(texts: Sequence[str], lines: Sequence[int | None], what: str, file: str) -> list[float | None]:
    """The values of one score, each with its line. Where a file has no lines for its rows, a refusal counts them."""
    if doubtful := _may_group_thousands(texts):
        cause = f"{what} is {doubtful}, whose mark could be for decimals or thousands. Use only decimal points."
        raise InputError(cause, file=file, line=lines[[text.strip() for text in texts].index(doubtful)])
    return [
        parse_score(text, what if line else f"row {number}: {what}", file, line)
        for number, (text, line) in enumerate(zip(texts, lines, strict=True), 1)
    ]


def parse_score(text: str, what: str, file: str, line: int | None) -> float | None:
    """A comma is a decimal comma, and 85% is 0.85, as a workbook holds it. `what` starts the sentence of a refusal."""
    if text.strip().lower() in _NO_SCORE:
        return None
    value = float(plain) if _NUMBER.fullmatch(plain := _plain(text)) else text.strip()
    if isinstance(value, float) and not number_fault(value):
        return value / 100 if "%" in text else value
    raise InputError(f"{what} {number_fault(value)}", file=file, line=line)


def _may_group_thousands(texts: Sequence[str]) -> str:
    """A number that may be above a thousand, as 1,234 may beside 987 or 0.5, and 1.234 beside 0,5; or else nothing."""
    with_comma = [text.strip() for text in texts if "," in text and "." not in text]
    if not with_comma:
        return ""
    others = [text.strip() for text in texts if "," not in text or "." in text]
    if all(map(_GROUPED.fullmatch, with_comma)):
        return with_comma[0] if any(map(_UNGROUPED.fullmatch, others)) else ""
    return next(filter(_GROUPED.fullmatch, others), "")


def _plain(text: str) -> str:
    text = text.strip().removesuffix("%").rstrip().replace("\N{MINUS SIGN}", "-")
    if grouped := _WITH_BOTH_MARKS.fullmatch(text):
        text = text.replace(grouped["thousands"], "")
    return text.replace(",", ".")


def decimals_for(means: Iterable[float | None], *, is_percent: bool = False) -> int:
    """Four digits of the largest of the systems' scores, as in 0.8412, 4.127 and 84.12, and two decimals at least."""
    largest = 100 if is_percent else max((abs(mean) for mean in means if mean), default=1.0)
    return min(max(_SIGNIFICANT_DIGITS - 1 - math.floor(math.log10(largest)), 2), _MOST_DECIMALS)


def mean_of(score: OutsideScore) -> float | None:
    """The score of the whole set."""
    given = [value for value in score.values if value is not None]
    return math.fsum(given) / len(given) if given else score.whole
