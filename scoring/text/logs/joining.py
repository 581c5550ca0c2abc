"""Joins the logs of several models on the ids of their examples, as a new set or onto a stored one."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from scoring.data import CHOICES, DEFAULT_KIND, Example, OutsideScore, SystemOutputs
from scoring.errors import InputError
from scoring.formats.json_text import UNSTORABLE
from scoring.text.logs.records import INPUT, SCORED, Log, LoggedDataset, Sample
from scoring.text.logs.shares import find_shares, rescaled
from scoring.text.logs.shuffled_choices import with_choices
from scoring.text.logs.tags import find_tags

T = TypeVar("T")
# For each example of a set, its place in a log.
_Places = Sequence[int | None]


def join_logs(logs: Mapping[str, Log], columns: str = "") -> LoggedDataset:
    """`logs` are of one task, by their systems' names. The longest gives the set its order and its prompts."""
    samples: dict[str, Sample] = {}
    origins: dict[str, Log] = {}
    for log in sorted(logs.values(), key=lambda log: -len(log.samples)):
        for id_, at in _places_by_id(log).items():
            sample = log.samples[at]
            first, origin = samples.setdefault(id_, sample), origins.setdefault(id_, log)
            if first is not sample and _digest(first) != _digest(sample):
                cause = (
                    f"has another input for the example {id_} of {log.task} than {origin.file}, so "
                    f"{log.model} and {origin.model} were not asked the same. Give these logs apart."
                )
                raise InputError(cause, file=log.file, line=sample.line)
    chosen, shares = list(samples.values()), find_shares(logs.values())
    tags, tag_fields = find_tags(chosen, columns)
    width = max(len(sample.example.references) for sample in chosen)
    is_scored = any(log.scores for log in logs.values())
    examples = [_example(sample, own, width, is_scored=is_scored) for sample, own in zip(chosen, tags, strict=True)]
    systems = [_system(name, log, examples, shares) for name, log in logs.items()]
    return LoggedDataset(
        next(iter(logs.values())).task,
        DEFAULT_KIND,
        examples,
        systems,
        source_names=_numbered("input", max(len(example.sources) for example in examples)),
        reference_names=_numbered("target", width),
        formats={file: log.format for log in logs.values() for file in (log.file, *log.other_files)},
        shares=shares,
        tag_fields=tag_fields,
    )


def onto_stored(
    dataset: LoggedDataset, stored: Sequence[Example], shares: Mapping[str, bool], set_name: str
) -> LoggedDataset:
    """The systems and tags of `dataset`, on the examples of a stored set and with the scales of its `shares`."""
    by_id = {_id(example): at for at, example in enumerate(dataset.examples)}
    places = [by_id.get(str(example.facts.get("id", at))) for at, example in enumerate(stored)]
    given = _at(dataset.examples, places)
    advice = "To keep both, give the new one another name (--set)."
    for old, new in zip(stored, given, strict=True):
        if new and not _has_same_input(old, new):
            cause = f"has another input for the example {_id(new)} than the stored set {set_name!r}. {advice}"
            raise InputError(cause, file=next(iter(dataset.formats), dataset.name))
    systems = []
    for system in dataset.systems:
        scores = [rescaled(score, dataset.shares, shares) for score in system.scores]
        placed = _placed(replace(system, scores=scores), places, given, stored, f"the stored set {set_name!r}")
        before, after = (sum(output is not None for output in each.outputs) for each in (system, placed))
        if not after:
            cause = f"has no output of {system.name} for any example of the stored set {set_name!r}. {advice}"
            raise InputError(cause, file=dataset.name)
        if after < before:
            placed.scores = [score for score in placed.scores if score.whole is None]
            placed.warnings.append(
                f"{system.name}: {before - after:,} of its {before:,} examples are not in the stored set {set_name!r} "
                "and are left out, so its scores are not those that its harness reported. A set cannot grow: to have "
                "them all, store the logs under another name (--set)."
            )
        systems.append(placed)
    examples = [replace(old, tags=new.tags if new else ()) for old, new in zip(stored, given, strict=True)]
    return replace(dataset, examples=examples, systems=systems, shares={**dataset.shares, **shares})


def _id(example: Example) -> str:
    return str(example.facts["id"])


def _places_by_id(log: Log) -> dict[str, int]:
    places: dict[str, int] = {}
    for at, sample in enumerate(log.samples):
        if places.setdefault(id_ := _id(sample.example), at) != at:
            raise InputError(f"has a second sample with the id {id_}.", file=log.file, line=sample.line)
    return places


def _digest(sample: Sample) -> str:
    identity = sample.identity or json.dumps([sample.example.sources, sample.example.facts.get(CHOICES)])
    return hashlib.blake2b(identity.encode(errors="surrogatepass"), digest_size=8).hexdigest()


def _has_same_input(old: Example, new: Example) -> bool:
    """A stored set that was not made of logs has only its texts to go by."""
    if INPUT in old.facts:
        return bool(old.facts[INPUT] == new.facts[INPUT])
    if old.sources:
        return any(text.strip() in asked for text in old.sources for asked in new.sources if text.strip())
    return not _answers(old).isdisjoint(_answers(new))


def _answers(example: Example) -> set[str]:
    return {text.strip() for text in example.usable_references}


def _example(sample: Sample, tags: Sequence[str], width: int, *, is_scored: bool) -> Example:
    example = sample.example
    return replace(
        example,
        sources=tuple(map(_storable, example.sources)),
        references=(*map(_storable, example.references), *[""] * (width - len(example.references))),
        tags=tuple(dict.fromkeys([*example.tags, *tags])),
        facts={**example.facts, INPUT: _digest(sample), **({SCORED: True} if is_scored else {})},
    )


def _storable(text: str) -> str:
    """A reply that was cut off may end in half of a character."""
    return UNSTORABLE.sub("\ufffd", text)


def _numbered(name: str, count: int) -> tuple[str, ...]:
    return tuple(f"{name} {number}" if number > 1 else name for number in range(1, count + 1))


def _system(name: str, log: Log, examples: Sequence[Example], shares: Mapping[str, bool]) -> SystemOutputs:
    by_id = _places_by_id(log)
    places = [by_id.get(_id(example)) for example in examples]
    outputs = [(output := each.output) and replace(output, text=_storable(output.text)) for each in log.samples]
    scores = [rescaled(score, {}, shares) if score.name in log.possible_shares else score for score in log.scores]
    system = SystemOutputs(name, outputs, warnings=log.warnings, scores=scores)
    asked = _at([sample.example for sample in log.samples], places)
    return _placed(system, places, asked, examples, f"the set {log.task!r}")


def _placed(
    system: SystemOutputs, places: _Places, asked: Sequence[Example | None], examples: Sequence[Example], where: str
) -> SystemOutputs:
    """The system in the order of `examples`. `asked` are those examples as its own log has them."""
    outputs = _at(system.outputs, places)
    prompts, targets, orders = [], [], []
    for at, (own, shown) in enumerate(zip(asked, examples, strict=True)):
        if own is None or (output := outputs[at]) is None:
            continue
        if own.facts.get(CHOICES) != shown.facts.get(CHOICES):
            outputs[at] = with_choices(output, own.facts.get(CHOICES, ()), shown.facts.get(CHOICES, ()))
            orders.append(_id(own))
        if shown.sources and tuple(map(_storable, own.sources)) != tuple(shown.sources):
            prompts.append(_id(own))
        if shown.references and own.references and _answers(own).isdisjoint(_answers(shown)):
            targets.append(_id(own))
    differing = {"prompts, as with a chat template or other shots,": prompts, "right answers": targets}
    differing["choices, or had them under other letters,"] = orders
    warnings = [
        f"{system.name} had other {what} than {where} shows: {len(ids):,}, first at id {ids[0]}."
        for what, ids in differing.items()
        if ids
    ]
    scores = [_score_at(score, places) for score in system.scores]
    kept = [score for score in scores if score.whole is not None or any(each is not None for each in score.values)]
    return replace(system, outputs=outputs, scores=kept, warnings=[*system.warnings, *warnings])


def _score_at(score: OutsideScore, places: _Places) -> OutsideScore:
    values = _at(score.values, places) if score.values else ()
    reasons = [each or "" for each in _at(score.reasons, places)] if score.reasons else ()
    return replace(score, values=values, reasons=reasons)


def _at(items: Sequence[T], places: _Places) -> list[T | None]:
    return [None if at is None else items[at] for at in places]
