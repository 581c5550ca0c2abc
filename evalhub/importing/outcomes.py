"""What an import did, in plain values that a job can store."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from django.urls import reverse

from evalhub.presentation.counts import counted
from scoring.natural_order import natural_key

_WARNINGS_SHOWN = 8


@dataclass(frozen=True)
class ImportedRun:
    system: str
    # The version that holds these outputs, and the one that is ranked.
    version: int
    newest: int
    created: bool
    # The counts and the summary of what its file held, for kinds that report them.
    report: dict[str, Any] = field(default_factory=dict)
    published: bool = True

    @property
    def repetition(self) -> str:
        """What to say if the outputs are those of an earlier version."""
        if self.version == self.newest:
            return ""
        return f"{self.system} is version {self.version} again; version {self.newest} stays the newest"


@dataclass(frozen=True)
class ImportedSet:
    task: str
    slug: str
    examples: int
    created: bool = False
    changes: list[str] = field(default_factory=list)
    runs: list[ImportedRun] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    report: dict[str, Any] = field(default_factory=dict)

    @property
    def url(self) -> str:
        """Only when it is asked for, since a command would have to import every view to know it."""
        return reverse("leaderboard", args=[self.task, self.slug])

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "url": self.url, "summary": self.summary}

    @property
    def summary(self) -> str:
        news = [counted(self.examples, "example")] if self.created else []
        news += self.changes
        runs = sorted(self.runs, key=lambda run: natural_key(run.system))
        if added := [run.system for run in runs if run.created and run.version == 1]:
            news.append(f"added {', '.join(added)}")
        news += [f"{run.system} is now version {run.version}" for run in runs if run.created and run.version > 1]
        repeated = "".join(f" {run.repetition}." for run in runs if run.repetition)
        reports = [(self.report.get("file", "gold"), self.report), *((run.system, run.report) for run in runs)]
        read = "".join(f"\n{name}: {report['summary']}." for name, report in reports if "summary" in report)
        return f"{self.slug}: {'; '.join(news) or 'nothing has changed'}.{repeated}{read}"


def without_lists(report: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in report.items() if not isinstance(value, list)}


def first_warnings(warnings: Sequence[str], reword: Callable[[str], str]) -> list[str]:
    further = len(warnings) - _WARNINGS_SHOWN
    return [*map(reword, warnings[:_WARNINGS_SHOWN]), *([f"Further warnings: {further:,}."] if further > 0 else [])]
