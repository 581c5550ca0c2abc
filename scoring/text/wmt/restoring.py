"""Gives an exported set back what its notes kept. Files that were changed since the export go before the notes."""

import json
from collections.abc import Sequence
from dataclasses import replace

from scoring.data import Dataset, Example, Output, OutsideScore, Settings, SystemOutputs
from scoring.errors import InputError
from scoring.formats.config import configure
from scoring.formats.files import InputFile
from scoring.formats.run_notes import checked_notes
from scoring.text.alternatives import with_alternatives, written_for
from scoring.text.wmt.notes import Grouping, Notes, System, Texts
from scoring.text.wmt.spelling import as_line, groupings_of, places_of


def restored(dataset: Dataset, notes: Notes, file: InputFile) -> Dataset:
    size = len(dataset.examples)
    if notes.examples != size or len(notes.groupings) not in (0, size):
        cause = f"was written for {notes.examples:,} examples, but the set has {size:,} now. Remove it."
        raise InputError(cause, file=file.name)
    by_key = {each.key: each for each in notes.references}
    references = [by_key.get(name) or Texts(name) for name in dataset.reference_names]
    sources = [notes.source or Texts(name) for name in dataset.source_names]
    examples = [
        replace(each, sources=_exact(each.sources, sources, at), references=_exact(each.references, references, at))
        for at, each in enumerate(_regrouped(dataset.examples, notes.groupings))
    ]
    examples = [_with_noted(each, notes.alternatives.get(at), file) for at, each in enumerate(examples)]
    noted = {each.key: each for each in notes.systems}
    systems = [_system(each, noted[each.name], notes) if each.name in noted else each for each in dataset.systems]
    systems += [_without_file(each, size) for each in notes.systems if not each.key]
    if not (sources or references):
        # In a set without texts, a system may have nothing but the scores that are noted.
        unseen = noted.keys() - {"", *(each.name for each in dataset.systems)}
        bare = [SystemOutputs(key, [Output()] * size) for key in sorted(unseen) if noted[key].scores]
        systems += [_system(each, noted[each.name], notes) for each in bare]
    dataset = replace(
        dataset,
        name=notes.name,
        examples=examples,
        systems=systems,
        source_lang="",
        settings=Settings(),
        source_names=tuple(each.name for each in sources),
        reference_names=tuple(each.name for each in references),
    )
    order = {each.name: place for place, each in enumerate(notes.references)}
    dataset = _in_order(dataset, [order.get(name, len(order)) for name in dataset.reference_names])
    return configure(dataset, InputFile.from_bytes(file.name, json.dumps(notes.config).encode()))


def _exact(lines: Sequence[str], streams: Sequence[Texts], position: int) -> tuple[str, ...]:
    texts = (stream.exact.get(position, line) for line, stream in zip(lines, streams, strict=True))
    return tuple(text if as_line(text) == line else line for text, line in zip(texts, lines, strict=True))


def _with_noted(example: Example, alternatives: list[str] | None, file: InputFile) -> Example:
    if not alternatives:
        return example
    try:
        return with_alternatives(example, written_for(with_alternatives(example, alternatives), example.references))
    except InputError as error:
        raise InputError(str(error), file=file.name) from error


def _regrouped(examples: Sequence[Example], groupings: Sequence[Grouping]) -> Sequence[Example]:
    if groupings_of(places_of(groupings)) != [Grouping(each.document, "", each.tags) for each in examples]:
        return examples
    return [
        replace(example, document=own.document, group=own.group, tags=own.tags)
        for example, own in zip(examples, groupings, strict=True)
    ]


def _in_order(dataset: Dataset, ranks: Sequence[int]) -> Dataset:
    """The references, which a folder lists by name."""
    places = sorted(range(len(ranks)), key=ranks.__getitem__)
    examples = [replace(each, references=tuple(each.references[at] for at in places)) for each in dataset.examples]
    return replace(dataset, examples=examples, reference_names=tuple(dataset.reference_names[at] for at in places))


def _system(system: SystemOutputs, noted: System, notes: Notes) -> SystemOutputs:
    outputs = [output and Output(*_exact([output.text], [noted], at)) for at, output in enumerate(system.outputs)]
    scores = [_score(score, notes) for score in system.scores]
    scores += [each for each in noted.scores if all(each.name != score.name for score in scores)]
    return replace(
        system,
        name=noted.name,
        outputs=outputs,
        scores=_explained(scores, noted),
        reference=noted.reference,
        notes=checked_notes(noted.notes),
    )


def _without_file(noted: System, size: int) -> SystemOutputs:
    outputs = [Output(noted.exact[at]) if at in noted.exact else None for at in range(size)]
    return SystemOutputs(
        noted.name,
        outputs,
        scores=_explained(noted.scores, noted),
        reference=noted.reference,
        notes=checked_notes(noted.notes),
    )


def _explained(scores: Sequence[OutsideScore], noted: System) -> list[OutsideScore]:
    return [replace(score, reasons=noted.reasons.get(score.name, ())) for score in scores]


def _score(score: OutsideScore, notes: Notes) -> OutsideScore:
    if not (noted := notes.score_files(by_people=score.by_people).get(score.name)):
        return score
    sign = 1 if noted.higher_is_better else -1
    *values, whole = (None if value is None else sign * value + 0.0 for value in (*score.values, score.whole))
    named = replace(score, name=noted.name, origin=noted.origin or score.origin)
    return replace(named, values=values, whole=whole, higher_is_better=noted.higher_is_better)
