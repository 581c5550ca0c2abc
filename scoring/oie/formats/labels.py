"""Error labels on tuples, in the form that readers give and writers take."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from scoring.data import Example, Output, Relation
from scoring.oie.tuples import relations_in


@dataclass(frozen=True, slots=True)
class Label:
    """Classes and a comment on one of a sentence's tuples (`index`), or on a gold relation that a system `missed`."""

    classes: tuple[str, ...] = ()
    comment: str = ""
    index: int | None = None
    missed: Relation | None = None
    # "subject", "predicate", "object", "object2", ...; empty for the whole tuple.
    part: str = ""
    # JSON about the label, such as its annotator. brat has no place for it.
    details: Mapping[str, Any] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        """Without its target, since files write a label inside the tuple that it is on."""
        optional = {"part": self.part, "comment": self.comment, "details": dict(self.details)}
        return {"classes": list(self.classes), **{name: value for name, value in optional.items() if value}}


class Entry(NamedTuple):
    relation: Relation
    labels: Sequence[Label]
    missed: bool


@dataclass(frozen=True, slots=True)
class Sheet:
    """What a writer takes: one sentence, with the tuples of the gold or of one system, and the labels on them."""

    example: Example
    relations: Sequence[Relation]
    labels: Sequence[Label] = ()

    @classmethod
    def of_gold(cls, example: Example, labels: Sequence[Label] = ()) -> "Sheet":
        return cls(example, example.relations, labels)

    @classmethod
    def of_output(cls, example: Example, output: Output | None, labels: Sequence[Label] = ()) -> "Sheet":
        return cls(example, relations_in(output), labels)

    def entries(self) -> Iterator[Entry]:
        """Each tuple with its labels, then each missed gold relation that has a label."""
        own: list[list[Label]] = [[] for _ in self.relations]
        missed: list[tuple[Relation, list[Label]]] = []
        for label in self.labels:
            if label.index is not None:
                own[label.index].append(label)
            elif label.missed is None:
                raise ValueError("A label needs an index or a missed relation.")
            elif earlier := [labels for relation, labels in missed if relation == label.missed]:
                earlier[0].append(label)
            else:
                missed.append((label.missed, [label]))
        yield from (Entry(relation, labels, False) for relation, labels in zip(self.relations, own, strict=True))
        yield from (Entry(relation, labels, True) for relation, labels in missed)


def labels_in(report: Mapping[str, Any]) -> dict[int, list[Label]]:
    """The labels that came with an imported file, by the position of their example."""
    found = defaultdict(list)
    for value in report.get("labels", ()):
        missed = Relation.from_json(value["missed"]) if "missed" in value else None
        comment, part, details = value.get("comment", ""), value.get("part", ""), value.get("details", {})
        found[value["example"]].append(
            Label(tuple(value["classes"]), comment, value.get("index"), missed, part, details)
        )
    return dict(found)
