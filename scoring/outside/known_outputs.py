"""The set that a file of scores is read for, and the checks that its rows belong to the outputs."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from operator import eq
from pathlib import PurePosixPath

from scoring.data import Example, Output, SystemOutputs, reference_as_system
from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.formats.names import checked_name, spelt_as, without_role
from scoring.outside.checks import are_empty
from scoring.outside.names import UNNAMED, known_system, list_systems, split_system

Outputs = Sequence[Output | None]
# The word in a file's name that says only that it holds scores.
SAYS_SCORES = re.compile(r"\Ascores?(?:[ _.-]+|\Z)|[ _.-]+scores?\Z", re.IGNORECASE)
_PLAIN_SUFFIXES = ("", ".txt", ".csv", ".tsv", ".json", ".jsonl", ".xlsx", ".parquet", ".out", ".score", ".scores")


class UnplacedScores(InputError):
    """Nothing shows that a file holds scores of this set's outputs."""


@dataclass(frozen=True)
class KnownOutputs:
    kind: str
    examples: Sequence[Example]
    # A way to load the outputs of each system.
    systems: Mapping[str, Callable[[], Outputs]]
    # What the user has said of a file that holds one system's scores, or one score.
    stated_system: str = ""
    stated_name: str = ""
    # The systems whose outputs came with the file.
    likeliest: tuple[str, ...] = ()
    # The names of the references. One that a file names is scored like a system.
    references: Sequence[str] = ()
    _loaded: dict[str, Outputs] = field(default_factory=dict, init=False)

    def outputs(self, system: str) -> Outputs:
        if system not in self._loaded:
            self._loaded[system] = self.systems[system]() if system in self.systems else self.new_system(system).outputs
        return self._loaded[system]

    def new_system(self, name: str) -> SystemOutputs:
        """For a name that `system_named` has taken although no system has it."""
        if name not in self.references:
            return SystemOutputs(name, [Output()] * len(self.examples))
        return reference_as_system(name, self.references, self.examples)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.systems, *self.references]))

    @cached_property
    def has_no_texts(self) -> bool:
        """Scores are then all that a system has, so a file of them may bring a new one."""
        has_inputs = any(each.sources or each.references or each.media or each.relations for each in self.examples)
        return not has_inputs and all(are_empty(self.outputs(system)) for system in self.systems)

    def system_named(self, name: str, file: InputFile, line: int | None = None) -> str:
        if spelt_as(name, self.systems) not in self.systems:
            if (reference := spelt_as(name, self.references)) in self.references:
                return reference
            if self.has_no_texts:
                return checked_name(name, "system")
        return known_system(name, self.systems, file.name, line)

    def named_by(self, file: InputFile) -> tuple[str, str]:
        """The system and the name of a score whose file says neither inside, as for `ours.COMET.txt`."""
        has_own_suffix = file.suffix not in _PLAIN_SUFFIXES
        stem = SAYS_SCORES.sub("", PurePosixPath(file.name).name.removesuffix(".gz") if has_own_suffix else file.stem)
        system, name = split_system(without_role(stem), self.systems) or split_system(stem, self.systems) or ("", stem)
        if self.stated_system:
            system = self.system_named(self.stated_system, file)
        elif not system and (folder := spelt_as(PurePosixPath(file.name).parent.name, self.systems)) in self.systems:
            system = folder
        elif not system and len(self.likeliest or self.systems) == 1:
            (system,) = self.likeliest or self.systems
        elif not system:
            cause = "does not say whose scores it holds. Name the system (--score-system), or call it SYSTEM.NAME"
            raise UnplacedScores(f"{cause}{file.suffix}. {list_systems(self.systems)}", file=file.name)
        return system, name or UNNAMED

    def differs(self, system: str, position: int, text: str) -> str:
        """How the scored `text` is not the system's output, as the end of a sentence; empty if it is.

        Tools strip their lines, and spreadsheets change line breaks and Unicode forms, so those do not count.
        """
        if (output := self.outputs(system)[position]) is None:
            return f"is for example {position + 1}, which {system} has no output for."
        if text == output.text or _words(text) == _words(output.text):
            return ""
        return (
            f"scores another text than the output of {system} for example {position + 1}: "
            f"{_around_difference(text, output.text)!r}, not {_around_difference(output.text, text)!r}."
        )


def _words(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text.removeprefix("\ufeff")).split()


def _around_difference(text: str, other: str) -> str:
    alike = sum(1 for _ in takewhile(bool, map(eq, text, other)))
    start = max(alike - 20, 0)
    return ("…" if start else "") + text[start : start + 60] + ("…" if len(text) > start + 60 else "")
