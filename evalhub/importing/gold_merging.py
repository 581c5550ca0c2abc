"""What a set's gold would be after a further import. Whatever the files lack stays. Nothing here reads the database."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from scoring.data import JUDGED, Dataset, Example
from scoring.formats.names import name_key, spelt_as
from scoring.text.alternatives import ALTERNATIVES, with_alternatives, written_for

# By what differs, as in "reference 'A'": the positions at which the files contradict what is stored.
Differences = dict[str, list[int]]

_FILE_PREFIX = re.compile(r"^ref(?:erence)?s?[_-]", re.IGNORECASE)


def merge_gold(stored: Dataset, given: Dataset) -> tuple[Dataset, Differences]:
    """Where the two contradict, the result follows `given`. Relations are left to the kind's `GoldMerger`."""
    differences: Differences = defaultdict(list)
    merge_references = _merge_lists if _are_lists(stored.reference_names, given.reference_names) else _merge_by_name
    names, references = merge_references(stored, given, differences)
    flags = {name for example in given.examples for name, value in example.facts.items() if value is True}
    examples = []
    for position, (old, new, own) in enumerate(zip(stored.examples, given.examples, references, strict=True)):
        facts = _merge_facts(old.facts, new.facts, flags)
        document = spelt_as(new.document, [old.document]) or old.document
        merged = replace(old, references=own, group=new.group or old.group, document=document, facts=facts)
        changed = [name for name, value in old.facts.items() if facts.get(name) != value and name != ALTERNATIVES]
        if ALTERNATIVES in old.facts:
            merged = with_alternatives(merged, lines := _merge_alternatives(old, new, own))
            changed += [] if set(written_for(old, own)) <= set(lines) else [ALTERNATIVES]
        changed += [name for name in ("group", "document") if getattr(old, name) not in ("", getattr(merged, name))]
        for name in changed:
            differences[name].append(position)
        examples.append(merged)
    return replace(stored, examples=examples, reference_names=names, report=given.report or stored.report), differences


def _merge_facts(old: Mapping[str, Any], new: Mapping[str, Any], flags: Collection[str]) -> dict[str, Any]:
    """Readers leave out a flag that is off, so one that the files set anywhere is off wherever they lack it."""
    facts = {name: value for name, value in old.items() if name not in flags}
    for name, value in new.items():
        # An id may be a number in one format and a text in another.
        is_settled = name in ("id", JUDGED) and name in old
        if not is_settled and (name not in facts or facts[name] != value):
            facts[name] = json.loads(json.dumps(value))  # As it will be stored, where a tuple is a list.
    return facts


def _merge_alternatives(old: Example, new: Example, references: Sequence[str]) -> list[str]:
    """A reference that the files give has only the alternatives that they give it. The others keep theirs."""
    given = new.facts.get(ALTERNATIVES, [])
    staying = {*given, *written_for(old, Counter(references) - Counter(new.references))}
    return [line for line in dict.fromkeys([*old.facts[ALTERNATIVES], *given]) if line in staying]


def _merge_by_name(
    stored: Dataset, given: Dataset, differences: Differences
) -> tuple[tuple[str, ...], list[tuple[str, ...]]]:
    names, places = list(stored.reference_names), _stored_places(stored, given)
    for at, name in enumerate(given.reference_names):
        if at not in places:
            places[at] = len(names)
            names.append(name)
    labels = [_label(names[places[at]], name) for at, name in enumerate(given.reference_names)]
    references = []
    for position, (old, new) in enumerate(zip(stored.examples, given.examples, strict=True)):
        texts = dict(enumerate(old.references))
        for at, text in enumerate(new.references):
            if texts.get(places[at], text).strip() != text.strip():
                differences[labels[at]].append(position)
            texts[places[at]] = text
        references.append(tuple(texts.get(place, "") for place in range(max(texts, default=-1) + 1)))
    return tuple(names), references


def _label(stored: str, given: str) -> str:
    guess = f", which the similar {given!r} would replace unless both are sent"
    return f"reference {stored!r}{'' if _plain_name(stored) == _plain_name(given) else guess}"


def _stored_places(stored: Dataset, given: Dataset) -> dict[int, int]:
    """For each given reference that the set has already, its place among the stored ones.

    Each format names references in its own way, so one is also known by having most of its lines in common.
    """

    def same_name(old: int, new: int) -> bool:
        return stored.reference_names[old] == given.reference_names[new]

    def same_file(old: int, new: int) -> bool:
        return _plain_name(stored.reference_names[old]) == _plain_name(given.reference_names[new])

    def common_share(old: int, new: int) -> float:
        pairs = [(_text(a, old), _text(b, new)) for a, b in zip(stored.examples, given.examples, strict=True)]
        agreeing = [a.strip() == b.strip() for a, b in pairs if b]
        return sum(agreeing) / len(agreeing) if agreeing else 0

    places: dict[int, int] = {}
    for likeness in (same_name, same_file, common_share):
        for new in range(len(given.reference_names)):
            free = [old for old in range(len(stored.reference_names)) if old not in places.values()]
            if free and new not in places:
                best, negated_place = max((likeness(old, new), -old) for old in free)
                if best > 0.5:
                    places[new] = -negated_place
    return places


def _plain_name(name: str) -> str:
    """`ref_A.txt` is named `A` in a folder, and `ref_A` as a single file."""
    return name_key(_FILE_PREFIX.sub("", name))


def _text(example: Example, place: int) -> str:
    return example.references[place] if place < len(example.references) else ""


def _are_lists(stored: Sequence[str], given: Sequence[str]) -> bool:
    """Whether the references are only numbered, as COCO's captions and the lists in JSON are."""
    longer, shorter = sorted((stored, given), key=len, reverse=True)
    if len(longer) < 2 or not shorter or list(shorter) != list(longer[: len(shorter)]):
        return False
    stem = longer[1].removesuffix("2")
    return longer[0] in (f"{stem}1", stem.strip()) and all(
        name == f"{stem}{number}" for number, name in enumerate(longer[1:], 2)
    )


def _merge_lists(
    stored: Dataset, given: Dataset, differences: Differences
) -> tuple[tuple[str, ...], list[tuple[str, ...]]]:
    """A text's place in a list means nothing. One that has gone is only absent if the files have fewer references."""
    names, references = max(stored.reference_names, given.reference_names, key=len), []
    has_all = len(given.reference_names) == len(names)
    for position, (old, new) in enumerate(zip(stored.examples, given.examples, strict=True)):
        texts = [_text(old, place) for place in range(len(names))]
        gone, come = _places_of_surplus(texts, new.references), _places_of_surplus(new.references, texts)
        if gone and (come or has_all):
            differences["references"].append(position)
        free = [*sorted(gone, key=lambda place: place not in come), *(at for at, text in enumerate(texts) if not text)]
        texts = ["" if has_all and place in gone else text for place, text in enumerate(texts)]
        for place, at in zip(free, come, strict=False):
            texts[place] = new.references[at]
        references.append(tuple(texts))
    width = max(place + 1 for place in range(len(names)) if not place or any(texts[place] for texts in references))
    width = max(width, len(stored.reference_names))
    return names[:width], [texts[:width] for texts in references]


def _places_of_surplus(texts: Sequence[str], others: Sequence[str]) -> list[int]:
    """Where `texts` has what `others` lacks."""
    left = Counter(map(str.strip, others))
    places = []
    for place, text in enumerate(map(str.strip, texts)):
        left[text] -= 1
        if text and left[text] < 0:
            places.append(place)
    return places
