"""What an exported set has that the layout cannot say. It lies in `metadata`, which other tools pass over."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any

from scoring.data import OutsideScore
from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.formats.json_limits import read_json_text


@dataclass
class Texts:
    """A source, a reference or a system's outputs."""

    name: str
    # What the layout calls it. Empty for a system that has no file.
    key: str = ""
    # By position, the texts that are not the file's line: those with line breaks, or all where there is no file.
    exact: dict[int, str] = field(default_factory=dict)


@dataclass
class System(Texts):
    reference: str = ""
    # Those that no file may hold, such as a metric's with gaps.
    scores: list[OutsideScore] = field(default_factory=list)
    # Those of the run, such as its step.
    notes: dict[str, Any] = field(default_factory=dict)
    # By the name of their score.
    reasons: dict[str, list[str]] = field(default_factory=dict)


@dataclass
class ScoreFile:
    name: str
    # If false, the file holds its values negated.
    higher_is_better: bool = True
    # One of EvalHub's own metrics, which an import computes again.
    computed: bool = False
    # Where its values came from, such as a judge's signature, if that is the same for all systems.
    origin: str = ""


@dataclass
class Grouping:
    document: str = ""
    group: str = ""
    tags: tuple[str, ...] = ()


@dataclass
class Notes:
    name: str
    examples: int
    # What a configuration file would hold.
    config: dict[str, Any] = field(default_factory=dict)
    source: Texts | None = None
    references: list[Texts] = field(default_factory=list)
    systems: list[System] = field(default_factory=list)
    # By the score's name in the layout.
    metric_scores: dict[str, ScoreFile] = field(default_factory=dict)
    human_scores: dict[str, ScoreFile] = field(default_factory=dict)
    # Of each example, where the file of documents does not say it all.
    groupings: list[Grouping] = field(default_factory=list)
    # By position, the references with sclite's alternatives. Their files have the first wording.
    alternatives: dict[int, list[str]] = field(default_factory=dict)

    def score_files(self, *, by_people: bool) -> dict[str, ScoreFile]:
        return self.human_scores if by_people else self.metric_scores

    def to_text(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False, indent=1) + "\n"

    @classmethod
    def read(cls, file: InputFile) -> "Notes":
        # It is slow to import, and most folders have no notes.
        from pydantic import TypeAdapter, ValidationError

        try:
            return TypeAdapter(cls).validate_json(read_json_text(file, ""))
        except ValidationError as error:
            first = error.errors()[0]
            fault = " ".join([".".join(map(str, first["loc"])), first["msg"]]).strip()
            raise InputError(f"is not as EvalHub wrote it ({fault}). Mend or remove it.", file=file.name) from error
