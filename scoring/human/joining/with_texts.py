"""Joins ratings that come with their texts, as MQM's do, with a set. No rating lands on another text than its own."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePath

from scoring.data import Output, SystemOutputs
from scoring.errors import InputError
from scoring.formats.names import name_key
from scoring.human.formats.differing_texts import moved_span
from scoring.human.formats.records import SEGMENT, RatedDataset, RatedSet
from scoring.human.formats.set_description import NOT_THE_WHOLE_SET
from scoring.human.joining.places import find_places, wording
from scoring.human.joining.sets import Account, KnownSet, Version
from scoring.human.ratings import SOURCE, ErrorSpan, Item, Rating

_HUMAN = re.compile("ref|human", re.IGNORECASE)


def join_by_texts(file: RatedDataset, known: KnownSet) -> tuple[RatedSet, Account]:
    """A system that the set lacks is added with the outputs that were rated."""
    warnings = [each for each in file.rated.dataset.warnings if not each.endswith(NOT_THE_WHOLE_SET)]
    account = Account(PurePath(file.file).name, "ratings", warnings=warnings)
    positions = _positions(file, known)
    by_system = defaultdict(list)
    for rating in file.rated.ratings:
        if isinstance(position := positions[rating.item.example], str):
            account.leave_out(position)
        else:
            by_system[rating.item.system].append((rating, position))
    systems: dict[str, SystemOutputs] = {}
    ratings, differing = [], []
    taken = {system.name for system in file.systems}
    for named, in_file in zip(file.systems, file.rated.dataset.systems, strict=True):
        own = by_system[in_file.name]
        texts = {position: _text(in_file, rating) for rating, position in own if not rating.check_only}
        version = _rated_version(named.name, texts, known, taken)
        system = systems[version.system.name] = version.system
        taken.add(system.name)
        if name_key(system.name) != name_key(named.name):
            account.notes.append(f"Its {named.name} is the set's {system.name}")
        if version.number:
            account.notes.append(f"The ratings of {system.name} are of its version {version.number}")
        for rating, position in own:
            output, example = system.outputs[position], file.examples[rating.item.example]
            if output is None:
                account.leave_out(f"outputs that {known.name} lacks", name=system.name)
                continue
            if not (rating.check_only or wording(output.text) == wording(texts[position])):
                account.leave_out("other texts than the stored outputs", name=system.name)
                differing.append(f"{named.name} on segment {example.document} {example.facts.get(SEGMENT, '')}")
                continue
            sources = example.sources[0], next(iter(known.examples[position].sources), "")
            targets = _text(in_file, rating), output.text
            spans = tuple(_moved(span, *(sources if span.side == SOURCE else targets)) for span in rating.spans)
            ratings.append(replace(rating, item=Item(system.name, position), spans=spans))
    if all(rating.check_only for rating in ratings):
        cause = f"has no rating that fits the set {known.name!r}. Left out {account.why or 'nothing'}."
        raise InputError(f"{cause} To make a set of the file, give it another name (--set).", file=file.file)
    if differing:
        account.warnings.append(
            f"{account.file}: {len(differing):,} of its ratings are of other texts than {known.name} holds, and were "
            f"left out. The first is of {' '.join(differing[0].split())}."
        )
    account.kept = len(ratings)
    return known.rated(list(systems.values()), sorted(ratings, key=lambda each: (each.item, each.rater))), account


def _text(system: SystemOutputs, rating: Rating) -> str:
    output = system.outputs[rating.item.example]
    return output.text if output else ""


def _moved(span: ErrorSpan, own: str, stored: str) -> ErrorSpan:
    return span if span.start is None or own == stored else moved_span(span, own, stored)


def _positions(file: RatedDataset, known: KnownSet) -> list[int | str]:
    """For each example of the file its position in the set, or else why it has none."""
    places = find_places(file.examples, known)
    claims = Counter(own[0] for own in places if len(own) == 1)
    return [
        own[0]
        if len(own) == 1 and claims[own[0]] == 1
        else f"segments that {known.name} {'has no single place for' if own else 'lacks'}"
        for own in places
    ]


def _rated_version(name: str, texts: Mapping[int, str], known: KnownSet, taken: set[str]) -> Version:
    """The version with most of the rated texts. A file may have names of its own, such as `ref` or `hyp.OPPO.1535`."""
    wordings = {position: wording(text) for position, text in texts.items()}

    def shared(version: Version) -> int:
        outputs = version.system.outputs
        return sum(bool((own := outputs[at]) and wording(own.text) == text) for at, text in wordings.items())

    if found := max(known.versions(name), key=shared, default=None):
        return found
    namesakes = [each for each in known.system_names if f".{name_key(each)}." in f".{name_key(name)}."]
    free = sorted({*namesakes, *(known.reference_names if _HUMAN.search(name) else ())} - taken)
    found = max((version for each in free for version in known.versions(each)), key=shared, default=None)
    if found and 2 * shared(found) > len(texts):
        return found
    return Version(
        SystemOutputs(name, [Output(texts[at]) if at in texts else None for at in range(len(known.examples))])
    )
