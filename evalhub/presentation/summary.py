"""What was read, as the commands print it and the upload page shows it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from scoring import registry
from scoring.data import DEFAULT_KIND, Dataset, SystemOutputs
from scoring.text.detection import splitting_of

_NAMES_SHOWN = 8


@dataclass(frozen=True)
class Summary:
    name: str
    kind: str
    # The label of each file's format, by the file's name.
    formats: dict[str, str]
    examples: int
    sources: tuple[str, ...]
    references: tuple[str, ...]
    # How many examples each system has an output for.
    systems: dict[str, int]
    documents: int
    tags: int
    lang: str
    # Empty for a set whose metrics use none.
    tokenizer: str
    # True if nobody named the language, and the script of the references told it.
    detected: bool

    def lines(self) -> list[str]:
        parts = [_counted(self.examples, "example")]
        parts += [_named(names, noun) for names, noun in self._streams if names]
        parts += ["no references"] if self.kind == DEFAULT_KIND and not self.references else []
        parts += [_counted(count, noun) for count, noun in ((self.documents, "document"), (self.tags, "tag")) if count]
        if self.tokenizer:
            told = " (from its script)" if self.detected else ""
            parts += [f"language {self.lang or 'not named'}{told}", f"tokeniser {self.tokenizer}"]
        return [*format_lines(self.formats), f"{self.name} ({self.kind}): {', '.join(parts)}."]

    @property
    def _streams(self) -> list[tuple[Sequence[str], str]]:
        return [(self.sources, "source"), (self.references, "reference"), (list(self.systems), "system")]


def describe(dataset: Dataset) -> Summary:
    has_tokenizer = any(hasattr(metric, "tokenize") for metric in registry.metrics(dataset.kind).values())
    splitting = splitting_of(dataset) if has_tokenizer and dataset.reference_names else None
    return Summary(
        name=dataset.name,
        kind=dataset.kind,
        formats=dataset.formats,
        examples=len(dataset.examples),
        sources=(*dataset.source_names, *dataset.media_names),
        references=dataset.reference_names,
        systems={system.name: covered(system) for system in dataset.systems},
        documents=len({example.document for example in dataset.examples} - {""}),
        tags=len({tag for example in dataset.examples for tag in example.tags}),
        lang=splitting.lang if splitting else dataset.settings.lang,
        tokenizer=splitting.tokenizer if splitting else "",
        detected=bool(splitting and splitting.detected),
    )


def covered(system: SystemOutputs) -> int:
    return sum(output is not None for output in system.outputs)


def output_lines(system: SystemOutputs) -> list[str]:
    """For outputs that join a stored set."""
    return [*format_lines(system.formats), f"{system.name}: {_counted(covered(system), 'output')}."]


def format_lines(formats: Mapping[str, str]) -> list[str]:
    files = defaultdict(list)
    for file, label in formats.items():
        files[label].append(PurePath(file).name)
    return [f"Read {_listed(list(dict.fromkeys(names)))} as {label}." for label, names in files.items()]


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _named(names: Sequence[str], noun: str) -> str:
    return f"{_counted(len(names), noun)} ({_listed(names)})"


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")
