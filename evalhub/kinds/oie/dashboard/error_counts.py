from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class ErrorCounts:
    """`classes` has names by slug. `errors` is by system, then by side and slug. `note` says what was counted."""

    classes: Mapping[str, str]
    errors: Mapping[str, Counter[tuple[str, str]]]
    note: str
