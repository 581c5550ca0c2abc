"""What was read, as the commands print it and the upload page shows it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from evalhub.presentation.counts import counted
from scoring import registry
from scoring.data import DEFAULT_KIND, Dataset, OutsideScore, SystemOutputs
from scoring.formats.normalizer_names import named_normalizer
from scoring.natural_order import in_natural_order
from scoring.text.detection import splitting_of
from scoring.text.logs.records import SCORED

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
    # The names of the scores from elsewhere.
    scores: list[str]
    documents: int
    tags: int
    lang: str
    # Empty for a set whose metrics use none.
    tokenizer: str
    # True if nobody named the language, and the script of the references told it.
    detected: bool
    # That of WER and CER, if the set has one of them, and whether that is so only because its files are of speech.
    normalizer: str
    is_taken_for_speech: bool

    def lines(self) -> list[str]:
        parts = [counted(self.examples, "example")]
        parts += [_named(names, noun) for names, noun in self._streams if names]
        parts += ["no references"] if self.kind == DEFAULT_KIND and not self.references else []
        parts += [counted(count, noun) for count, noun in ((self.documents, "document"), (self.tags, "tag")) if count]
        if self.tokenizer:
            told = " (from its script)" if self.detected else ""
            parts += [f"language {self.lang or 'not named'}{told}", f"tokeniser {self.tokenizer}"]
        lines = [*format_lines(self.formats), f"{self.name} ({self.kind}): {', '.join(parts)}."]
        if self.normalizer:
            why = "As a new set of speech, it gets" if self.is_taken_for_speech else "It gets"
            lines.append(f"{why} the normaliser {self.normalizer} for WER and CER.")
        return lines

    @property
    def _streams(self) -> list[tuple[Sequence[str], str]]:
        return [
            (self.sources, "source"),
            (self.references, "reference"),
            (in_natural_order(self.systems), "system"),
            (self.scores, "outside score"),
        ]


def _may_be_tokenized(dataset: Dataset) -> bool:
    """By any metric of its kind or, if it came with a harness's scores, by one that it names."""
    names = dataset.metrics or registry.get_kind(dataset.kind).default_metrics(dataset.examples)
    if any(hasattr(registry.find_metric(name, dataset.kind), "tokenize") for name in names):
        return True
    is_log = any(SCORED in example.facts for example in dataset.examples[:1])
    return not is_log and any(hasattr(metric, "tokenize") for metric in registry.metrics(dataset.kind).values())


def describe(dataset: Dataset) -> Summary:
    splitting = splitting_of(dataset) if dataset.reference_names and _may_be_tokenized(dataset) else None
    return Summary(
        name=dataset.name,
        kind=dataset.kind,
        formats=dataset.formats,
        examples=len(dataset.examples),
        sources=(*dataset.source_names, *dataset.media_names),
        references=dataset.reference_names,
        systems={system.name: covered(system) for system in dataset.systems},
        scores=_score_names(score for system in dataset.systems for score in system.scores),
        documents=len({example.document for example in dataset.examples} - {""}),
        tags=len({tag for example in dataset.examples for tag in example.tags}),
        lang=splitting.lang if splitting else dataset.settings.lang,
        tokenizer=splitting.tokenizer if splitting else "",
        detected=bool(splitting and splitting.detected),
        normalizer=named_normalizer(dataset.settings.options, dataset.metrics),
        is_taken_for_speech=any(name.endswith(".normalize") for name in dataset.assumed),
    )


def covered(system: SystemOutputs) -> int:
    return sum(output is not None for output in system.outputs)


def output_lines(system: SystemOutputs) -> list[str]:
    """For outputs that join a stored set."""
    scores = f", {_named(_score_names(system.scores), 'outside score')}" if system.scores else ""
    return [*format_lines(system.formats), f"{system.name}: {counted(covered(system), 'output')}{scores}."]


def stored_score_lines(scores: Mapping[str, Sequence[OutsideScore]], formats: Mapping[str, str]) -> list[str]:
    """For scores of outputs that are already stored."""
    names = _score_names(score for own in scores.values() for score in own)
    found = [f"{_named(names, 'outside score')} of {_named(list(scores), 'system')}."] if names else []
    return [*format_lines(formats), *found]


def _score_names(scores: Iterable[OutsideScore]) -> list[str]:
    return list(dict.fromkeys(score.name for score in scores))


def format_lines(formats: Mapping[str, str]) -> list[str]:
    files = defaultdict(list)
    for file, label in formats.items():
        files[label].append(PurePath(file).name)
    return [f"Read {_listed(list(dict.fromkeys(names)))} as {label}." for label, names in files.items()]


def _named(names: Sequence[str], noun: str) -> str:
    return f"{counted(len(names), noun)} ({_listed(names)})"


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")
