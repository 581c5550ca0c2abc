"""Which of a set's outside scores are shares on 0-100."""

from collections.abc import Mapping
from typing import Any

# The key of `Dataset.report` that says of each possible share whether it was put on 0-100. Later logs follow that.
SHARES = "shares"


def is_percent(report: Mapping[str, Any], name: str) -> bool:
    return bool(report.get(SHARES, {}).get(name))
