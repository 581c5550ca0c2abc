"""Joins the logs of several models on the ids of their examples, as one set."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace

from scoring.data import CHOICES, DEFAULT_KIND, Example, SystemOutputs
from scoring.errors import InputError
from scoring.formats.json_text import storable
from scoring.outside.percentages import SHARES
from scoring.text.logs.placing import differences, id_of, placed
from scoring.text.logs.records import HARNESS, INPUT, SCORED, Log, LoggedDataset, Sample
from scoring.text.logs.shares import find_shares, rescaled
from scoring.text.logs.tags import find_tags
from scoring.text.unordered import at_places


def join_logs(logs: Mapping[str, Log], harness: str, columns: str) -> LoggedDataset:
    """`logs` are of one task, by their systems' names."""
    samples, shares = _all_samples(list(logs.values())), find_shares(logs.values())
    tags, tag_fields = find_tags(samples, columns)
    width = max(len(sample.example.references) for sample in samples)
    is_scored = any(log.scores for log in logs.values())
    examples = [_example(sample, own, width, is_scored=is_scored) for sample, own in zip(samples, tags, strict=True)]
    task, systems, asked = next(iter(logs.values())).task, [], {}
    for name, log in logs.items():
        places = list(map(_places_by_id(log).get, map(id_of, examples)))
        asked[name] = at_places([sample.example for sample in log.samples], places)
        systems.append(placed(_system(name, log, shares), places, asked[name], examples))
    return LoggedDataset(
        task,
        DEFAULT_KIND,
        examples,
        systems,
        source_names=_numbered("input", max(len(example.sources) for example in examples)),
        reference_names=_numbered("target", width),
        warnings=differences(asked, examples),
        report={HARNESS: harness, SHARES: shares},
        formats={file: log.format for log in logs.values() for file in (log.file, *log.other_files)},
        task=task,
        tag_fields=tag_fields,
        asked=asked,
    )


def _all_samples(logs: Sequence[Log]) -> list[Sample]:
    """One for each id. The longest log gives the set its order and its prompts."""
    found: dict[str, tuple[Sample, Log]] = {}
    for log in sorted(logs, key=lambda log: -len(log.samples)):
        for sample in log.samples:
            first, origin = found.setdefault(id_ := id_of(sample.example), (sample, log))
            if origin is not log and _identity(first) != _identity(sample):
                cause = (
                    f"has another input for the example {id_} of {log.task} than {origin.file}, so "
                    f"{log.model} and {origin.model} were not asked the same. Give these logs apart."
                )
                raise InputError(cause, file=log.file, line=sample.line)
    return [sample for sample, _ in found.values()]


def _places_by_id(log: Log) -> dict[str, int]:
    places: dict[str, int] = {}
    for at, sample in enumerate(log.samples):
        if places.setdefault(id_ := id_of(sample.example), at) != at:
            raise InputError(f"has a second sample with the id {id_}.", file=log.file, line=sample.line)
    return places


def _identity(sample: Sample) -> str:
    return sample.identity or json.dumps([sample.example.sources, sample.example.facts.get(CHOICES)])


def _example(sample: Sample, tags: Sequence[str], width: int, *, is_scored: bool) -> Example:
    import hashlib

    example = sample.example
    digest = hashlib.blake2b(_identity(sample).encode(errors="surrogatepass"), digest_size=8).hexdigest()
    return replace(
        example,
        sources=tuple(map(storable, example.sources)),
        references=(*map(storable, example.references), *[""] * (width - len(example.references))),
        tags=tuple(dict.fromkeys([*example.tags, *tags])),
        facts={**example.facts, INPUT: digest, **({SCORED: True} if is_scored else {})},
    )


def _numbered(name: str, count: int) -> tuple[str, ...]:
    return tuple(f"{name} {number}" if number > 1 else name for number in range(1, count + 1))


def _system(name: str, log: Log, shares: Mapping[str, bool]) -> SystemOutputs:
    outputs = [(output := each.output) and replace(output, text=storable(output.text)) for each in log.samples]
    scores = [rescaled(score, {}, shares) if score.name in log.possible_shares else score for score in log.scores]
    return SystemOutputs(name, outputs, warnings=log.warnings, scores=scores)
