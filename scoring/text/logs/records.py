"""What the reader of each harness yields, before the logs of several models are joined as sets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from scoring.data import Example, Output, OutsideScore


@dataclass(frozen=True, slots=True)
class Sample:
    """One example as one model met it. `example.facts["id"]` is what logs are joined on."""

    example: Example
    # `None` where the sample failed.
    output: Output | None
    # The sample's own fields, such as its subject. They can become tags.
    fields: Mapping[str, Any] = field(default_factory=dict)
    # What must be the same in every model's log, where that is not the sources, which a chat template changes.
    identity: str = ""
    line: int | None = None


@dataclass(slots=True)
class Log:
    """One run of one model on one task."""

    task: str
    model: str
    file: str
    # The label of its format.
    format: str
    samples: list[Sample]
    # Their values and reasons are in the order of `samples`.
    scores: Sequence[OutsideScore] = ()
    # When it ran, as ISO 8601, which orders the runs of one model.
    time: str = ""
    warnings: list[str] = field(default_factory=list)
