"""Finds the examples of a file of ratings in a set that has more of them, and in another order."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

from scoring.data import Example
from scoring.formats.names import name_key
from scoring.human.formats.differing_texts import are_alike, letters
from scoring.human.formats.records import SEGMENT
from scoring.human.joining.sets import KnownSet

# WMT23's MQM files add the language pair to the name of each document.
_PAIR = re.compile(r":[a-z]{2,3}-[a-z]{2,3}$")


def wording(text: str) -> str:
    """Equal for copies of a text that differ only in white space or Unicode form."""
    return letters(unicodedata.normalize("NFC", text))


def find_places(examples: Sequence[Example], known: KnownSet) -> list[list[int]]:
    """For each example the positions that it may have: none if the set lacks it, and several if there is a doubt."""
    by_source, by_document = defaultdict(list), defaultdict(list)
    for position, example in enumerate(known.examples):
        by_source[wording(_source(example))].append(position)
        by_document[_PAIR.sub("", known.documents[position])].append(position)
    by_document.pop("", None)
    documents = [_PAIR.sub("", name_key(example.document)) for example in examples]
    # Where the file has other names for the documents, they say nothing.
    scopes = {name: set(by_document.get(name, ())) for name in documents} if by_document.keys() & documents else {}

    places = []
    # For each of the file's documents: how far the positions are ahead of the numbers of its segments.
    offsets: dict[str, Counter[int]] = defaultdict(Counter)
    for example, document in zip(examples, documents, strict=True):
        same = by_source.get(wording(_source(example)), []) if known.source_names else []
        places.append([position for position in same if position in scopes[document]] if scopes else same)
        if len(places[-1]) == 1 and (segment := _segment(example)) is not None:
            offsets[document][places[-1][0] - segment] += 1

    for index, (example, document) in enumerate(zip(examples, documents, strict=True)):
        if len(places[index]) == 1 or (segment := _segment(example)) is None:
            continue
        if len(offsets[document]) == 1:
            numbered = [segment + offset for offset in offsets[document]]
        elif scopes:
            numbered = by_document.get(document, [])[max(segment - 1, 0) : segment]
        else:
            numbered = [] if known.source_names else [segment - 1]
        for position in numbered:
            is_within = position in scopes[document] if scopes else 0 <= position < len(known.examples)
            if position in places[index] or (is_within and not places[index] and _may_be(example, known, position)):
                places[index] = [position]
    return places


def _may_be(example: Example, known: KnownSet, position: int) -> bool:
    return not known.source_names or are_alike(_source(example), _source(known.examples[position]))


def _source(example: Example) -> str:
    return example.sources[0] if example.sources else ""


def _segment(example: Example) -> int | None:
    segment = str(example.facts.get(SEGMENT, ""))
    return int(segment) if segment.isdecimal() else None
