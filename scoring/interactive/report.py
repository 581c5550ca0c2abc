"""Compares the adapted model with the unadapted, by backend and over time, for both the command and the site."""

import calendar
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.interactive.events import ADAPTED, UNADAPTED, VARIANTS, Counts
from scoring.interactive.metrics.accuracy import CPA, WPA
from scoring.interactive.segments import primary_language
from scoring.metric import Mask, Statistics
from scoring.stats.bootstrap import Bootstrap
from scoring.stats.significance import Difference, compare

MEASURES = {measure.name: measure for measure in (WPA, CPA)}
PERIODS = ("day", "week", "month")
FILTERS = {
    "start_date": "The first UTC day, as yyyy-mm-dd.",
    "end_date": "The last UTC day, as yyyy-mm-dd.",
    "memory_id": "One translation memory.",
    "src_lang": "The source language, such as en.",
    "tgt_lang": "The target language, such as de.",
    "backend": "One backend.",
}
# Each period is resampled, and more than this many cannot be read anyway.
MAX_PERIODS = 400
_USUAL_PERIODS = 40


class Index:
    """What the segments of a set can be filtered by, in columns."""

    def __init__(self, facts: Iterable[Mapping[str, Any]]) -> None:
        names = ("backend", "memory_id", "src_lang", "tgt_lang")
        rows = [[each[name] for name in (*names, "date", "paired")] for each in facts]
        *columns, days, paired = np.array(rows, dtype=object).reshape(len(rows), len(names) + 2).T
        self.days: NDArray[np.datetime64] = days.astype("datetime64[D]")
        self.paired: Mask = paired.astype(bool)
        self._columns = dict(zip(names, columns, strict=True))
        for name in ("src_lang", "tgt_lang"):
            self._columns[name] = np.array(list(map(primary_language, self._columns[name])), dtype=object)

    @property
    def nbytes(self) -> int:
        return 300 * len(self.days)

    def values(self, name: str) -> list[str]:
        return sorted(set(self._columns[name]))

    def mask(self, name: str, value: str) -> Mask:
        if name == "start_date":
            return self.days >= _day(name, value)
        if name == "end_date":
            return self.days <= _day(name, value)
        return np.asarray(self._columns[name] == (primary_language(value) if name.endswith("_lang") else value))

    def period_starts(self, period: str) -> NDArray[np.datetime64]:
        """For each segment, the first day of its period. Weeks start on Monday."""
        if period == "week":
            return np.busday_offset(self.days, 0, roll="backward", weekmask="Mon")
        return self.days.astype("datetime64[M]").astype("datetime64[D]") if period == "month" else self.days


def _day(name: str, value: str) -> np.datetime64:
    try:
        return np.datetime64(date.fromisoformat(value.strip()))
    except ValueError as error:
        raise InputError(f"{name} must be a day as yyyy-mm-dd, not {value[:40]!r}.") from error


@dataclass(frozen=True)
class Outcome:
    """The two variants on some segments."""

    segments: int
    left_out: int
    counts: dict[str, Counts]
    # By measure: a is adapted, b unadapted. A measure that has nothing to count is absent.
    differences: dict[str, Difference]

    @property
    def first_letters_only(self) -> bool:
        return bool(self.segments) and all(counts.words == counts.chars for counts in self.counts.values())

    def to_json(self) -> dict[str, Any]:
        accuracies = {
            ADAPTED: {name: each.a for name, each in self.differences.items()},
            UNADAPTED: {name: each.b for name, each in self.differences.items()},
        }
        return {
            "segments": self.segments,
            "unpaired_segments": self.left_out,
            "first_letters_only": self.first_letters_only,
            **{variant: {**counts._asdict(), **accuracies[variant]} for variant, counts in self.counts.items()},
            "difference": {
                name: {"delta": each.delta, "low": each.low, "high": each.high, "p_value": each.p_value}
                for name, each in self.differences.items()
            },
        }


@dataclass(frozen=True)
class Block:
    backend: str
    outcome: Outcome
    # By the first day of each period that has a paired segment.
    periods: dict[date, Outcome]

    def to_json(self) -> dict[str, Any]:
        periods = [{"start": start.isoformat(), **each.to_json()} for start, each in self.periods.items()]
        return {"backend": self.backend, **self.outcome.to_json(), "periods": periods}


def last_day(start: date, period: str) -> date:
    days = {"day": 1, "week": 7, "month": calendar.monthrange(start.year, start.month)[1]}[period]
    return date.fromordinal(min(start.toordinal() + days - 1, date.max.toordinal()))


def usual_period(index: Index, mask: Mask) -> str:
    """The shortest period that gives a readable number of points."""
    few = (each for each in PERIODS if len(np.unique(index.period_starts(each)[mask])) <= _USUAL_PERIODS)
    return next(few, PERIODS[-1])


def blocks(index: Index, variants: Mapping[str, Statistics], mask: Mask, period: str = "") -> Iterator[Block]:
    """Yield a block for each backend in `mask`, divided by `period` if one is given.

    `variants` may hold the matrices of WPA or of CPA, which are the same.
    """
    if period and period not in PERIODS:
        raise InputError(f"There is no period named {period[:40]!r}. Choose from: {', '.join(PERIODS)}.")
    starts = index.period_starts(period)
    for backend in index.values("backend"):
        own = mask & index.mask("backend", backend)
        firsts = list(np.unique(starts[own & index.paired])) if period else []
        if len(firsts) > MAX_PERIODS:
            raise InputError(f"That is more than {MAX_PERIODS} periods. Choose a longer period, or fewer dates.")
        if own.any():
            periods = {first.item(): _outcome(index, variants, own & (starts == first)) for first in firsts}
            yield Block(backend, _outcome(index, variants, own), periods)


def _outcome(index: Index, variants: Mapping[str, Statistics], mask: Mask) -> Outcome:
    paired = mask & index.paired
    sizes = int(paired.sum()), int((mask & ~paired).sum())
    if not paired.any():
        return Outcome(*sizes, {}, {})
    counts = {name: Counts(*variants[name].rows[paired].sum(axis=0).tolist()) for name in VARIANTS}
    bootstrap = Bootstrap(paired)
    found = {name: compare(bootstrap, each, variants[ADAPTED], variants[UNADAPTED]) for name, each in MEASURES.items()}
    return Outcome(*sizes, counts, {name: each for name, each in found.items() if each})
