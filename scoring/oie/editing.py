"""Makes gold relations from what a person selects, or from a system's tuple."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from scoring.data import Part, Relation
from scoring.errors import InputError
from scoring.oie import limits
from scoring.oie.spans import Locator, Spans
from scoring.oie.tokens import words
from scoring.oie.tuples import argument_name, in_benchmark, marks_of, split_mark, texts_of

# These keys of `Relation.extra` describe a system's output, and not the tuple.
_OF_THE_SYSTEM = ("confidence", "sentence", "benchmark")


class Argument(NamedTuple):
    """A `mark` of `None` keeps the mark of the argument that this one replaces."""

    part: Part
    mark: str | None = None


def covered_text(sentence: str, spans: Spans) -> str:
    return " ".join(sentence[start:end] for start, end in spans)


def selected_part(sentence: str, spans: Iterable[Sequence[int]], text: str = "") -> Part:
    """A part from stretches of the sentence. `text` is for words that the sentence lacks, such as a supplied "is"."""
    merged: list[tuple[int, int]] = []
    for start, end in sorted(map(tuple, spans)):
        if not 0 <= start < end <= len(sentence):
            raise InputError(f"The span {start}-{end} is not inside the sentence.")
        if merged and start <= merged[-1][1]:
            earlier = merged.pop()
            merged.append((earlier[0], max(earlier[1], end)))
        else:
            merged.append((start, end))
    return Part(text.strip() or covered_text(sentence, tuple(merged)).strip(), tuple(merged))


def edited(sentence: str, old: Relation, predicate: Part, arguments: Sequence[Argument]) -> Relation:
    """`old` with other parts, checked. Whatever else it carries stays, and a mark stays with its argument."""
    texts, old_marks, parts, marks = texts_of(old), marks_of(old), [], []
    replaced = _replaced(old.arguments, [argument.part for argument in arguments])
    for at, (part, mark) in enumerate(arguments):
        typed, rest = split_mark(part.text)
        if typed and (mark or part.text not in texts):
            part, mark = replace(part, text=rest), mark or typed
        if at in replaced:
            part = _spaced_as(old.arguments[replaced[at]], part)
            mark = old_marks[replaced[at]] if mark is None else mark
        parts.append(part)
        marks.append(mark or "")
    new = replace(old, predicate=_spaced_as(old.predicate, predicate), arguments=tuple(parts))
    check_parts(new)
    limits.check(sentence, [new])
    if (texts_of(new), marks) == (texts, old_marks) or not in_benchmark(old):
        return new
    reading = [new.predicate.text]
    reading += [f"{mark}: {part.text}" if mark else part.text for part, mark in zip(parts, marks, strict=True)]
    extra = {name: value for name, value in old.extra.items() if name != "benchmark"}
    return replace(new, extra=extra | {"benchmark": reading} if any(marks) else extra)


def gold_relation(sentence: str, predicate: Part, arguments: Sequence[Argument], *, fact: str = "") -> Relation:
    """A new relation, checked."""
    return edited(sentence, Relation(Part(""), (), fact), predicate, arguments)


def promoted(sentence: str, relation: Relation) -> Relation:
    """A system's tuple as gold: the same words, marks and context, with spans and without empty arguments."""
    placed = Locator(sentence).locate(relation)
    arguments = [
        Argument(Part(argument.text.strip(), placed[argument_name(position)].spans), mark)
        for position, (argument, mark) in enumerate(zip(relation.arguments, marks_of(relation), strict=True))
        if words(argument.text)
    ]
    predicate = Part(relation.predicate.text.strip(), placed["predicate"].spans)
    extra = {name: value for name, value in relation.extra.items() if name not in _OF_THE_SYSTEM}
    unmarked = Relation(predicate, tuple(argument.part for argument in arguments), extra=extra)
    return edited(sentence, unmarked, predicate, arguments)


def check_parts(relation: Relation) -> None:
    """A file may hold a relation that fails this, but a person may not make one."""
    if not words(relation.predicate.text):
        raise InputError("The predicate needs at least one word.")
    if not relation.arguments:
        raise InputError("A relation needs at least one argument.")
    if not all(words(argument.text) for argument in relation.arguments):
        raise InputError("Every argument needs at least one word.")


def _spaced_as(old: Part, new: Part) -> Part:
    """BenchIE's scorer minds the spaces around a part, so words that stay keep theirs."""
    return replace(new, text=old.text) if old.text.strip() == new.text else new


def _replaced(old: Sequence[Part], new: Sequence[Part]) -> dict[int, int]:
    """By the place of a new argument, that of the old one which it replaces.

    The most alike are paired first. Those that share no word are paired only if they stand in the same place.
    """

    def likeness(pair: tuple[int, int]) -> tuple[float, bool]:
        ours, theirs = set(words(new[pair[0]].text)), set(words(old[pair[1]].text))
        return len(ours & theirs) / max(len(ours | theirs), 1), pair[0] == pair[1]

    found: dict[int, int] = {}
    for pair in sorted(product(range(len(new)), range(len(old))), key=likeness, reverse=True):
        if any(likeness(pair)) and pair[0] not in found and pair[1] not in found.values():
            found[pair[0]] = pair[1]
    return found
