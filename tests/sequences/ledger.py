"""All that the site has acknowledged about one text set, and what the manual says must follow from it."""

from dataclasses import dataclass, field
from typing import NamedTuple

SIZE = 2


def reference_lines(name, edition):
    """A later edition changes more of the lines."""
    return tuple(f"{name} {edition if line < edition else 0} wants line {line}" for line in range(SIZE))


def output_lines(system, take):
    return tuple(f"{system} {line} comes from take {take}" for line in range(SIZE))


class Output(NamedTuple):
    system: str
    version: int
    example: int


class Mark(NamedTuple):
    """A label on the first `end` characters of an output. No two have the same comment."""

    key: str
    end: int
    severity: str
    comment: str

    def as_json(self):
        return {**self._asdict(), "start": 0, "classes": ["grammar"]}


class Row(NamedTuple):
    """A label as a manager's export must hold it."""

    output: Output
    annotator: str
    purpose: str
    text: str
    severity: str
    comment: str
    superseded: bool


@dataclass
class LooseLabel:
    """One that was made on the examples page."""

    author: str
    output: Output
    mark: Mark
    deleted: bool = False


@dataclass
class Session:
    protocol: str
    versions: dict[str, int]
    excluded: set[str] = field(default_factory=set)


@dataclass
class Work:
    """What a rater has saved of one item, as (marks, response). `submitted` is None until they submit."""

    session: int
    rater: str
    outputs: frozenset[Output]
    draft: tuple = ((), {})
    submitted: tuple | None = None


@dataclass
class Adjudication:
    accepted: Work
    set_aside: bool = False


@dataclass
class Ledger:
    references: dict[str, tuple] = field(default_factory=dict)
    # Oldest first.
    earlier_references: list[dict] = field(default_factory=list)
    versions: dict[str, list[tuple]] = field(default_factory=dict)
    archived: set[str] = field(default_factory=set)
    # The values of the one outside score, by system and version, and as they were before each loss of some.
    scores: dict[tuple, list] = field(default_factory=dict)
    lost_scores: list[dict] = field(default_factory=list)
    loose: list[LooseLabel] = field(default_factory=list)
    sessions: dict[int, Session] = field(default_factory=dict)
    # By the id of the assignment.
    work: dict[int, Work] = field(default_factory=dict)
    # By session and outputs.
    adjudications: dict[tuple, Adjudication] = field(default_factory=dict)

    @property
    def live_versions(self):
        return {system: versions for system, versions in self.versions.items() if system not in self.archived}

    def text_of(self, output):
        return self.versions[output.system][output.version - 1][output.example]

    def refuses(self, references, outputs, replace):
        changes = any(self.references.get(name, lines) != lines for name, lines in references.items())
        return (changes and not replace) or bool(self.archived & outputs.keys())

    def take(self, references, outputs):
        self.set_references({**self.references, **references})
        for system, lines in outputs.items():
            if lines not in self.versions.setdefault(system, []):
                self.versions[system].append(lines)

    def set_references(self, references):
        if self.references and references != self.references:
            self.earlier_references.append(self.references)
        self.references = references

    def set_scores(self, given):
        """`None` removes the values of a version."""
        lost = {place: self.scores[place] for place, new in given.items() if self.scores.get(place, new) != new}
        self.scores = {place: values for place, values in (self.scores | given).items() if values}
        if lost:
            self.lost_scores.append(lost)

    def is_live(self, work):
        return not any(output.system in self.archived for output in work.outputs)

    def counts(self, work):
        return bool(work.submitted) and self.is_live(work) and work.rater not in self.sessions[work.session].excluded

    def exclude(self, session, rater, excluded, accepted_counts):
        others = self.sessions[session].excluded - {rater}
        self.sessions[session].excluded = others | {rater} if excluded else others
        for each in self.adjudications.values():
            is_theirs = (each.accepted.session, each.accepted.rater) == (session, rater)
            if is_theirs and (not excluded or accepted_counts is not None):
                each.set_aside = excluded and not accepted_counts

    def rows(self):
        found = [
            self._row(each.output, each.author, "rating", each.mark, False)
            for each in self.loose
            if not each.deleted and each.output.system not in self.archived
        ]
        settled = {item: each.accepted for item, each in self.adjudications.items() if not each.set_aside}
        for work in filter(self.counts, self.work.values()):
            found += self._rows_of(work, work.rater, "rating", (work.session, work.outputs) in settled)
        for work in filter(self.is_live, settled.values()):
            found += self._rows_of(work, "manager", "adjudication", False)
        return sorted(found)

    def _rows_of(self, work, annotator, purpose, superseded):
        return [self._row(min(work.outputs), annotator, purpose, mark, superseded) for mark in work.submitted[0]]

    def _row(self, output, annotator, purpose, mark, superseded):
        text = self.text_of(output)[: mark.end]
        return Row(output, annotator, purpose, text, mark.severity, mark.comment, superseded)
