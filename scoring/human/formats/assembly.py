"""Builds a set from the rated texts that a file holds, in whatever order they come."""

from collections import Counter, defaultdict
from dataclasses import replace

from scoring.data import Dataset, Example, Output, SystemOutputs
from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.formats.names import first_spellings, spelt_as
from scoring.human.formats.differing_texts import agree_on_texts
from scoring.human.formats.rated_rows import Row, check_sizes, check_weights
from scoring.human.formats.records import SEGMENT, RatedSet
from scoring.human.formats.set_description import SetDescription
from scoring.human.ratings import Item, Rating

# Every system has a place for every example, rated or not.
MAX_OUTPUTS = 20_000_000


def assemble(file: InputFile, rows: list[Row], reference: str, warnings: list[str]) -> RatedSet:
    """The system named `reference` becomes the set's reference, and stays a system so that its ratings are kept."""
    _agree_on_names(rows)
    reference = spelt_as(reference, {row.system for row in rows})
    examples: dict[tuple[str, str], Row] = {}
    outputs: dict[str, dict[tuple[str, str], Row]] = defaultdict(dict)
    # An attention check may show a damaged text, so it gives the text only where nothing else does.
    for row in sorted(rows, key=lambda row: row.check_only):
        check_sizes(file, row)
        check_weights(file, row)
        examples.setdefault(row.place, row)
        outputs[row.system].setdefault(row.place, row)
    if not examples:
        raise InputError("holds no ratings.", file=file.name)
    if len(examples) * len(outputs) > MAX_OUTPUTS:
        raise InputError(f"has more than {MAX_OUTPUTS:,} systems times segments, the limit.", file=file.name)
    if reference:
        _check_reference(file, reference, {name: len(examples) - len(texts) for name, texts in outputs.items()})
    positions = {place: position for position, place in enumerate(_in_order(examples))}

    warnings += agree_on_texts(file, rows)
    parts: dict[tuple[Item, str], list[Row]] = defaultdict(list)
    for row in rows:
        parts[Item(row.system, positions[row.place]), row.rater].append(row)
    ratings = [_rating(item, rater, parts[item, rater]) for item, rater in sorted(parts)]

    references = {place: row.references for place, row in examples.items()}
    if reference:
        chosen = outputs[reference]
        references = {place: (chosen[place].target,) for place in positions}
    streams = max(map(len, references.values()))
    about = _description(file, rows)
    names = (reference,) if reference else about.reference_names
    if not len(set(names)) == len(names) == streams:
        names = tuple(f"ref{number + 1}" for number in range(streams))
    dataset = Dataset(
        name=file.stem,
        kind="generation",
        examples=[_example(examples[place], references[place], streams) for place in positions],
        systems=[
            SystemOutputs(name, [Output(texts[place].target) if place in texts else None for place in positions])
            for name, texts in sorted(outputs.items())
        ],
        source_names=("source",),
        reference_names=names,
        warnings=warnings,
    )
    if not reference:
        dataset.systems = [_marked_if_reference(system, dataset) for system in dataset.systems]
    return RatedSet(about.applied_to(dataset, file.name), ratings)


def _marked_if_reference(system: SystemOutputs, dataset: Dataset) -> SystemOutputs:
    """An export holds a reference that was rated like a system under the reference's name."""
    if system.name not in dataset.reference_names:
        return system
    place, pairs = dataset.reference_names.index(system.name), zip(system.outputs, dataset.examples, strict=True)
    is_copy = all(output.text == example.references[place] for output, example in pairs if output)
    return replace(system, reference=system.name) if is_copy else system


def _check_reference(file: InputFile, reference: str, gaps: dict[str, int]) -> None:
    """`gaps` has the number of segments that each system lacks. There a metric would count every word as wrong."""
    if reference not in gaps:
        raise InputError(f"has no system {reference!r}. It has: {', '.join(sorted(gaps))}.", file=file.name)
    if gaps[reference]:
        whole = ", ".join(sorted(name for name, lacking in gaps.items() if not lacking)) or "none"
        cause = f"{reference} has no text for {gaps[reference]:,} of the segments, so it cannot be the reference."
        raise InputError(f"{cause} Systems that have them all: {whole}.", file=file.name)


def _description(file: InputFile, rows: list[Row]) -> SetDescription:
    described = [(row.line, row.about) for row in rows if row.about]
    first_line, first = described[0] if described else (0, SetDescription())
    for line, about in described:
        if about.settings != first.settings:
            cause = f"is of a set with another language, tokeniser or metric options than line {first_line}."
            raise InputError(cause, file=file.name, line=line)
    return first


def _example(row: Row, references: tuple[str, ...], streams: int) -> Example:
    padded = references + ("",) * (streams - len(references))
    return Example((row.source,), padded, row.tags, row.group, row.document, facts={SEGMENT: row.segment})


def _in_order(examples: dict[tuple[str, str], Row]) -> list[tuple[str, str]]:
    """By their numbers in the set where those tell them apart; else document by document."""
    numbers = Counter(row.number for row in examples.values())
    if len(numbers) == len(examples) and all(number.isdecimal() for number in numbers):
        return sorted(examples, key=lambda place: _natural(examples[place].number))
    documents = {name: rank for rank, name in enumerate(dict.fromkeys(document for document, _ in examples))}
    return sorted(examples, key=lambda place: (documents[place[0]], _natural(place[1])))


def _natural(number: str) -> tuple[int, str]:
    return len(number.lstrip("0")), number.lstrip("0")


def _agree_on_names(rows: list[Row]) -> None:
    """Our exports are left alone, since accounts whose names look alike are different people."""
    foreign = [row for row in rows if not row.is_our_export]
    for field_name in ("system", "document", "rater"):
        spellings = first_spellings(getattr(row, field_name) for row in foreign)
        for row in foreign:
            setattr(row, field_name, spellings[getattr(row, field_name)])


def _rating(item: Item, rater: str, rows: list[Row]) -> Rating:
    return Rating(
        item,
        rater,
        spans=tuple(span for row in rows if not row.check_only for span in row.spans),
        score=next((row.score for row in rows if row.score is not None), None),
        checks=tuple(passed for row in rows for passed in row.checks),
        check_only=all(row.check_only for row in rows),
        details={name: value for row in rows for name, value in row.details.items()},
    )
