"""Lets the judge run where there is no site: in `evalhub score`, `evalhub check` and Python."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Self

from scoring.errors import InputError, Unavailable
from scoring.metric import Metric

if TYPE_CHECKING:
    from scoring.judge.asking import Asker


@dataclass(frozen=True)
class Spending:
    """What one command or call may spend, on all its sets together. `None` is no limit."""

    budget_requests: int | None = None
    budget_tokens: int | None = None
    retry_failed: bool = False

    def __post_init__(self) -> None:
        for name in ("budget_requests", "budget_tokens"):
            if (limit := getattr(self, name)) is not None and (type(limit) is not int or limit < 0):
                raise InputError(f"{name} must be a whole number from 0 up, not {limit!r}.")

    @classmethod
    def taken_from(cls, options: dict[str, Any]) -> Self:
        """Removes its own options from those of a call."""
        return cls(**{each.name: options.pop(each.name) for each in fields(cls) if each.name in options})

    def asker(self) -> "Asker":
        from scoring.home import home_path
        from scoring.judge.asking import Asker, Budget
        from scoring.judge.disk_cache import FILE_NAME, DiskCache
        from scoring.judge.endpoint import configured_endpoint

        budget = Budget(requests=self.budget_requests, tokens=self.budget_tokens)
        return Asker(configured_endpoint(), DiskCache(home_path() / FILE_NAME), budget, retry_failed=self.retry_failed)

    def permitted(self, metrics: Sequence[Metric]) -> AbstractContextManager[None]:
        """For metrics that the caller has named. Where no judge is set up, the metric says so when its turn comes."""
        if not any(metric.sends_text for metric in metrics):
            return nullcontext()
        from scoring.judge.asking import permitting

        try:
            return permitting(self.asker())
        except Unavailable:
            return nullcontext()
