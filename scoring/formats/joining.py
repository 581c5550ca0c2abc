"""Places outputs that carry an id at the examples that they belong to."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from scoring.data import Example, Output, OutsideScore, SystemOutputs
from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.formats.likeness import are_alike

_WHOLE_NUMBER = re.compile(r"0*([0-9]{1,18})(\.0)?")


@dataclass(frozen=True, slots=True)
class Entry:
    """One output with its id. If its file also gives the `reference` or `source`, they are used to check the join."""

    id: str
    text: str
    line: int | None = None
    reference: str = ""
    source: str = ""
    # The scores that stand beside it, by their names.
    scores: Mapping[str, float | None] = field(default_factory=dict)


def have_ids(examples: Sequence[Example]) -> bool:
    return "id" in examples[0].facts


def join(
    name: str, entries: Sequence[Entry], examples: Sequence[Example], file: InputFile, *, by_position: bool = False
) -> SystemOutputs:
    """With `by_position`, or in a set without ids, an id is an example's position."""
    by_id = have_ids(examples) and not by_position
    ids = [str(example.facts["id"] if by_id else at) for at, example in enumerate(examples)]
    placed, strays = place(entries, ids, file)
    outside = [entry.id for entry in strays]
    if not placed:
        raise InputError(f"has no output for any id of the set, such as {ids[0]}.", file=file.name)
    if outside:
        refuse_other_counting([entry.id for entry in entries], ids, file)
    noticed = {
        "skipped outputs that belong to no example": outside,
        "examples without an output, which are left out of its scores": [
            id_ for position, id_ in enumerate(ids) if position not in placed
        ],
        "references that differ from the set's, which are the ones used": _other_references(placed, examples, file),
    }
    warnings = [f"{file.name}: {what}: {len(ids):,}, first at id {ids[0]}." for what, ids in noticed.items() if ids]
    outputs = [Output(placed[at].text) if at in placed else None for at in range(len(examples))]
    return SystemOutputs(name, outputs, warnings=warnings, scores=scores_of(placed, len(examples), file))


def place(entries: Sequence[Entry], ids: Sequence[str], file: InputFile) -> tuple[dict[int, Entry], list[Entry]]:
    """The entries by the position of their id among `ids`, and those with other ids."""
    positions = _positions(ids)
    placed: dict[int, Entry] = {}
    strays = []
    for entry in entries:
        if (position := positions.get(entry.id if entry.id in positions else _plain_id(entry.id))) is None:
            strays.append(entry)
        elif placed.setdefault(position, entry) is not entry:
            what = "row" if entry.scores and not entry.text else "output"
            raise InputError(f"has a second {what} for the id {entry.id}.", file=file.name, line=entry.line)
    return placed, strays


def scores_of(placed: Mapping[int, Entry], count: int, file: InputFile) -> list[OutsideScore]:
    names = dict.fromkeys(name for entry in placed.values() for name in entry.scores)
    rows = [placed[at].scores if at in placed else {} for at in range(count)]
    scores = (OutsideScore(name, [row.get(name) for row in rows], origin=PurePath(file.name).name) for name in names)
    return [score for score in scores if any(value is not None for value in score.values)]


def _plain_id(id_: str) -> str:
    """A spreadsheet makes 7 of 007, and pandas 7.0."""
    return match[1] if (match := _WHOLE_NUMBER.fullmatch(id_)) else unicodedata.normalize("NFC", id_)


def _positions(ids: Sequence[str]) -> dict[str, int]:
    plain = list(map(_plain_id, ids))
    uses = Counter(plain)
    return {id_: at for at, id_ in enumerate(plain) if uses[id_] == 1} | {id_: at for at, id_ in enumerate(ids)}


def refuse_other_counting(own: Collection[str], ids: Collection[str], file: InputFile) -> None:
    """If one side counts from 0 and the other from 1, all but one output find an example, and each the wrong one."""
    if all(map(_WHOLE_NUMBER.fullmatch, [*own, *ids])):
        ours, theirs = ({int(_plain_id(id_)) for id_ in side} for side in (own, ids))
        if {min(ours), min(theirs)} == {0, 1} and max(ours) - max(theirs) == min(ours) - min(theirs):
            cause = f"counts its ids from {min(ours)}, but the set counts from {min(theirs)}. Number them alike."
            raise InputError(cause, file=file.name)


def _other_references(placed: dict[int, Entry], examples: Sequence[Example], file: InputFile) -> list[str]:
    """The ids of the outputs that come with another wording of their reference. Those of other examples are refused."""
    refuse_other_order(placed, examples, file)
    given = {at: entry.reference for at, entry in _unconfirmed(placed, examples).items() if entry.reference}
    gold = [examples[at].usable_references[0] for at in given]
    if len(given) == len(placed) and any(gold) and not are_alike(list(given.values()), gold):
        cause = "has references that are nothing like the set's, so it seems to be for other examples."
        raise InputError(f"{cause} If it is not, leave them out (--columns skip=NAME).", file=file.name)
    return [
        entry.id
        for at, entry in placed.items()
        if entry.reference and not _is_among(entry.reference, examples[at].references)
    ]


def _unconfirmed(placed: Mapping[int, Entry], examples: Sequence[Example]) -> dict[int, Entry]:
    """Those that come with a source or a reference, and neither is their example's."""
    return {
        at: entry
        for at, entry in placed.items()
        if (entry.reference or entry.source)
        and not _is_among(entry.reference, examples[at].references)
        and not _is_among(entry.source, _inputs(examples[at]))
    }


def refuse_other_order(placed: Mapping[int, Entry], examples: Sequence[Example], file: InputFile) -> None:
    if not (entries := list(_unconfirmed(placed, examples).values())):
        return
    references = {text.strip(): at for at, each in enumerate(examples, 1) for text in each.references if text.strip()}
    sources = {text.strip(): at for at, each in enumerate(examples, 1) for text in _inputs(each) if text.strip()}
    found = [(entry, sources.get(entry.source.strip()) or references.get(entry.reference.strip())) for entry in entries]
    misplaced = [(entry, number) for entry, number in found if number]
    # Outputs change places at least in twos. And of many other wordings, a few equal another example's by chance.
    if len(misplaced) > max(1, len(entries) / 2):
        entry, number = misplaced[0]
        cause = (
            f"has the source or reference of example {number} at another example's place. In all, {len(misplaced):,} "
            "outputs are out of place. Put them in the set's order, or give both the same ids."
        )
        raise InputError(cause, file=file.name, line=entry.line)


def _inputs(example: Example) -> list[str]:
    return [*example.sources, *(medium.name for medium in example.media)]


def _is_among(text: str, texts: Sequence[str]) -> bool:
    return bool(text) and (text in texts or text.split() in map(str.split, texts))
