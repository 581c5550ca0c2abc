"""The sets that ratings can join, and what comes of joining them."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from scoring.data import Dataset, Example, SystemOutputs, reference_as_system
from scoring.formats.names import name_key, spelt_as
from scoring.human.formats.records import RatedSet
from scoring.human.ratings import Rating

_NAMES_SHOWN = 12


@dataclass(frozen=True)
class Version:
    system: SystemOutputs
    # It is 0 where the system has no other version.
    number: int = 0


@dataclass(frozen=True)
class KnownSet:
    """Its texts are loaded only if ratings come for it."""

    name: str
    kind: str
    source_lang: str
    lang: str
    source_names: tuple[str, ...]
    reference_names: tuple[str, ...]
    system_names: Collection[str]
    load_examples: Callable[[], list[Example]]
    # The versions of a system. The first of those that fit the ratings equally well is taken.
    load_versions: Callable[[str], Iterable[Version]]

    @classmethod
    def of(cls, dataset: Dataset) -> "KnownSet":
        systems = {system.name: system for system in dataset.systems}
        return cls(
            dataset.name,
            dataset.kind,
            dataset.source_lang,
            dataset.settings.lang,
            dataset.source_names,
            dataset.reference_names,
            systems,
            lambda: dataset.examples,
            lambda name: [Version(systems[name])],
        )

    @cached_property
    def examples(self) -> list[Example]:
        return self.load_examples()

    @cached_property
    def documents(self) -> list[str]:
        """Each example's, in the form in which names are compared."""
        return [name_key(example.document) for example in self.examples]

    def versions(self, name: str) -> Iterable[Version]:
        """Those of the system of this name, or else the reference of this name as a system."""
        if (system := spelt_as(name, self.system_names)) in self.system_names:
            return self.load_versions(system)
        if (reference := spelt_as(name, self.reference_names)) not in self.reference_names:
            return []
        return [Version(reference_as_system(reference, self.reference_names, self.examples))]

    def rated(self, systems: Sequence[SystemOutputs], ratings: list[Rating]) -> RatedSet:
        names = {rating.item.system for rating in ratings}
        own = sorted((system for system in systems if system.name in names), key=lambda system: system.name)
        return RatedSet(
            Dataset(self.name, self.kind, self.examples, own, self.source_names, self.reference_names), ratings
        )


@dataclass
class Account:
    """What became of each row or rating of a file. The counts add up to the whole."""

    file: str
    # What is counted, in the plural.
    unit: str
    kept: int = 0
    left_out: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    _names: dict[str, set[str]] = field(default_factory=dict)

    def leave_out(self, reason: str, count: int = 1, name: str = "") -> None:
        """`name` is that of the system or language pair concerned."""
        self.left_out[reason] += count
        if name:
            self._names.setdefault(reason, set()).add(name)

    @property
    def reasons(self) -> dict[str, int]:
        return {
            f"{reason} ({listed(self._names[reason])})" if reason in self._names else reason: count
            for reason, count in self.left_out.most_common()
        }

    @property
    def why(self) -> str:
        return "; ".join(f"{count:,} for {reason}" for reason, count in self.reasons.items())

    def to_json(self) -> Mapping[str, Any]:
        total = self.kept + self.left_out.total()
        taken = f"took {self.kept:,} of its {total:,} {self.unit}"
        sentences = [taken, *([f"Left out {self.why}"] if self.left_out else []), *self.notes]
        counts = {"unit": self.unit, "total": total, "taken": self.kept, "left_out": self.reasons}
        return {"file": self.file, **counts, "notes": self.notes, "summary": ". ".join(sentences)}


def listed(names: Iterable[str]) -> str:
    ordered = sorted(names)
    more = len(ordered) - _NAMES_SHOWN
    return ", ".join(ordered[:_NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")
