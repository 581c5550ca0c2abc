"""What the reader of each harness yields, before the logs of several models are joined as sets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from scoring.data import Dataset, Example, Output, OutsideScore

# The key of `Example.facts` for a digest of what a later log must have under the same id.
INPUT = "input"
# The key of `Example.facts` that is true where the set needs no default metrics, since its logs bring scores.
SCORED = "scored"
# The key of `Example.facts` that is true where a chat template made the prompt, which is then the model's own.
TEMPLATED = "templated"
# The key of `Dataset.report` for the name of the logs' format.
HARNESS = "harness"
# Ends the name of a mean over a log that was cut short. The plain name then has the figure that the harness reported.
OF_LOGGED = " (logged examples)"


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
    """One run of one model on one task. One without samples only says, in its first warning, why it has none."""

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
    # Scores that are still on the harness's scale, and go on 0-100 if all their values, of all models, are in 0-1.
    possible_shares: frozenset[str] = frozenset()
    # What tells this run from others of its model that are to be compared with it, such as {"revision": "step100"}.
    settings: Mapping[str, str] = field(default_factory=dict)
    # The other files that it was read from.
    other_files: Sequence[str] = ()
    # Whether the run had only some of its task's examples, as a trial with `--limit` or a cancelled run has.
    is_short: bool = False


@dataclass(frozen=True, slots=True)
class TagField:
    is_tag: bool
    # Whether it is a tag where the user says nothing.
    is_default: bool
    # The first few, to show what it holds.
    values: Sequence[str]


@dataclass(slots=True)
class LoggedDataset(Dataset):
    """A set that was made of logs. It joins a stored set by the ids of its examples, not by their places."""

    task: str = ""
    # The fields of its samples that are tags or could be, by their paths.
    tag_fields: dict[str, TagField] = field(default_factory=dict)
    # For each system, the examples as its own log has them. Their prompts may be other than the set's.
    asked: dict[str, list[Example | None]] = field(default_factory=dict)

    @property
    def long_name(self) -> str:
        """For where another harness has a task of the same name."""
        return f"{self.task}-{self.report[HARNESS]}"
