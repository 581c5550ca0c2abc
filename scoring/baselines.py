"""Systems that EvalHub can run itself. Packages add theirs under the entry-point group `evalhub.baselines`."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import ClassVar

from scoring import registry
from scoring.data import Example, Output, SystemOutputs
from scoring.errors import InputError, Unavailable
from scoring.formats.files import InputFile

GROUP = "evalhub.baselines"

logger = logging.getLogger(__name__)


class Cache:
    """Where a baseline keeps answers that cost time or money. This one keeps nothing; a stored set has its own."""

    def get_many(self, keys: Sequence[str]) -> Mapping[str, str]:
        return {}

    def set_many(self, answers: Mapping[str, str]) -> None:
        pass


@dataclass(frozen=True)
class Context:
    """What a baseline may know of the set that it runs on."""

    source_lang: str = ""
    lang: str = ""
    has_text_sources: bool = True
    cache: Cache = field(default_factory=Cache)
    # What the user gave for its options, by their names.
    values: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, InputFile] = field(default_factory=dict)


@dataclass(frozen=True)
class Option:
    """An option of a baseline.

    Pages offer it if it has `choices`, of which the first is the default, or if it takes a text file. Any other option
    can be set only on the command line.
    """

    name: str
    help: str
    choices: tuple[str, ...] = ()
    takes_file: bool = False


class Baseline(ABC):
    """A system that EvalHub can run.

    One is made, without arguments, whenever baselines are listed, so heavy imports belong in `predict`.
    """

    # This is also the name of its entry point.
    name: ClassVar[str]
    label: ClassVar[str]
    summary: ClassVar[str] = ""
    kinds: ClassVar[tuple[str, ...]]
    options: ClassVar[tuple[Option, ...]] = ()
    context = Context()

    @property
    def system(self) -> str:
        """The name that its outputs are stored under."""
        return self.name

    def missing(self) -> str:
        """What to install or set before it can run; empty when it is ready."""
        return ""

    @abstractmethod
    def predict(self, examples: Sequence[Example]) -> Iterable[Output | None]:
        """One output per example, in order. Yield them one by one, so that progress shows."""

    def lines(self, examples: Sequence[Example], outputs: Sequence[Output | None]) -> Iterable[str]:
        """The outputs as a file that its kinds of task can read, line ends included."""
        return (" ".join((output or Output()).text.splitlines()) + "\n" for output in outputs)

    def run(self, examples: Sequence[Example], progress: Callable[[int, int], object] | None = None) -> SystemOutputs:
        """`progress` is told after each example how many are done, and of how many."""
        if message := self.missing():
            raise Unavailable(message)
        outputs = []
        for output in self.predict(examples):
            outputs.append(output)
            if len(outputs) > len(examples):
                break
            if progress:
                progress(len(outputs), len(examples))
        if len(outputs) != len(examples):
            given = "more" if len(outputs) > len(examples) else f"{len(outputs):,}"
            raise InputError(f"{self.name} must give one output for each of {len(examples):,} examples, not {given}.")
        return SystemOutputs(self.system, outputs)


def baselines(kind: str | None = None, context: Context | None = None) -> dict[str, Baseline]:
    """All baselines that load, ready or not. A broken one is logged, and `get_baseline` tells why it is broken."""
    found = {}
    for name, entry in sorted(_entries().items()):
        try:
            found[name] = _load(entry, context)
        except Unavailable as error:
            logger.warning("%s", error)
    return {name: baseline for name, baseline in found.items() if kind is None or kind in baseline.kinds}


def get_baseline(name: str, kind: str | None = None, context: Context | None = None) -> Baseline:
    """Only installed classes can be named, so a name from a form is safe to pass."""
    entry = _entries().get(name)
    baseline = _load(entry, context) if entry else None
    if baseline is None or (kind is not None and kind not in baseline.kinds):
        scope = f" for {kind} tasks" if kind else ""
        raise InputError(
            f"There is no baseline named {name!r}{scope}. Choose from: {', '.join(baselines(kind)) or 'none'}."
        )
    return baseline


def baseline_names() -> list[str]:
    return sorted(_entries())


def with_options(baseline: Baseline, given: Mapping[str, str | InputFile], *, local: bool) -> Baseline:
    """Only a `local` user, who is at the command line, may name paths on this machine."""
    known = {option.name: option for option in baseline.options if local or option.choices or option.takes_file}
    values, files = {}, {}
    for name, value in given.items():
        if name not in known:
            raise InputError(f"{baseline.name} has no option {name!r}. It has: {', '.join(known) or 'none'}.")
        option = known[name]
        if option.takes_file and (local or isinstance(value, InputFile)):
            files[name] = value if isinstance(value, InputFile) else InputFile.from_path(Path(value))
        elif isinstance(value, str) and not option.takes_file and (not option.choices or value in option.choices):
            values[name] = value
        else:
            raise InputError(f"The option {name} takes {' or '.join(option.choices) or 'a file'}.")
    baseline.context = replace(baseline.context, values=values, files=files)
    return baseline


def _entries() -> dict[str, EntryPoint]:
    targets = {name: target for kind in registry.kinds().values() for name, target in kind.baselines.items()}
    built_in = {name: EntryPoint(name, target, GROUP) for name, target in targets.items()}
    return {**{entry.name: entry for entry in entry_points(group=GROUP)}, **built_in}


def _load(entry: EntryPoint, context: Context | None) -> Baseline:
    try:
        baseline = entry.load()()
    except Exception as error:
        raise Unavailable(f"The baseline {entry.name!r} ({entry.value}) does not load: {error}") from error
    if not isinstance(baseline, Baseline) or getattr(baseline, "name", "") != entry.name:
        raise Unavailable(f"{entry.value} must be a Baseline whose name is that of its entry point, {entry.name!r}.")
    if not (hasattr(baseline, "kinds") and hasattr(baseline, "label")):
        raise Unavailable(f"{entry.value} must have a label and kinds.")
    baseline.context = context or Context()
    return baseline
