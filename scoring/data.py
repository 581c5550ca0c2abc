"""The plain values that every reader yields and every metric takes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from scoring.media import Medium

DEFAULT_KIND = "generation"
# The key of `Example.facts` for gold that an annotation session made. An import leaves it alone.
JUDGED = "judged"
# The key of `Example.facts` for the texts of a multiple-choice question's choices. The right ones are its references.
CHOICES = "choices"


@dataclass(frozen=True, slots=True)
class Part:
    """A predicate or an argument. `spans` place it in its sentence (code points, end exclusive) where that is known."""

    text: str
    spans: tuple[tuple[int, int], ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {"text": self.text, "spans": [list(span) for span in self.spans]} if self.spans else {"text": self.text}

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> "Part":
        return cls(value["text"], tuple((start, end) for start, end in value.get("spans", ())))


@dataclass(frozen=True, slots=True)
class Relation:
    """One Open IE tuple. The first argument is the subject, the others are objects."""

    predicate: Part
    arguments: tuple[Part, ...]
    # Names the fact that this is one wording of, in gold that lists several wordings (BenchIE).
    fact: str = ""
    # A key that stays the same when the relation is edited, so that its labels stay with it. The site assigns it.
    key: str = ""
    # JSON for the rest, such as a confidence, or the published scorers' reading where that differs.
    extra: Mapping[str, Any] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        optional = {"fact": self.fact, "key": self.key, "extra": dict(self.extra)}
        return {
            "predicate": self.predicate.to_json(),
            "arguments": [argument.to_json() for argument in self.arguments],
            **{name: value for name, value in optional.items() if value},
        }

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> "Relation":
        return cls(
            Part.from_json(value["predicate"]),
            tuple(Part.from_json(argument) for argument in value["arguments"]),
            value.get("fact", ""),
            value.get("key", ""),
            value.get("extra", {}),
        )


def render(relation: Relation) -> str:
    """The relation as it is shown, searched and labelled: `(subject; predicate; object; ...)`."""
    parts = (*relation.arguments[:1], relation.predicate, *relation.arguments[1:])
    return f"({'; '.join(part.text.strip() for part in parts)})"


@dataclass(frozen=True, slots=True)
class Example:
    """One input with its gold. `sources`, `media` and `references` have one entry per stream of the set."""

    # Text only, so that whatever counts, sorts or labels text needs to know nothing of media.
    sources: tuple[str, ...] = ()
    references: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    # Examples of one group are not independent, so they are resampled together. One without a group stands alone.
    group: str = ""
    document: str = ""
    facts: Mapping[str, Any] = field(default_factory=dict)
    # The gold tuples of the sentence `sources[0]`, in an Open IE set.
    relations: tuple[Relation, ...] = ()
    media: tuple[Medium, ...] = ()

    @property
    def usable_references(self) -> tuple[str, ...]:
        return usable(self.references)


def usable(references: tuple[str, ...]) -> tuple[str, ...]:
    """Drop the blank references. An example that has only blank ones is scored against one empty reference."""
    return tuple(filter(str.strip, references)) or ("",)


@dataclass(frozen=True, slots=True)
class Output:
    """What one system made of one example. Structured outputs keep JSON in `data` and a readable form in `text`."""

    text: str = ""
    data: Any = None


@dataclass(frozen=True, slots=True)
class OutsideScore:
    """What a tool or people elsewhere gave one system: a finite number, or `None`, for each example."""

    name: str
    values: Sequence[float | None] = ()
    # In place of `values`, where there is only a score of the whole set.
    whole: float | None = None
    # `None` where nobody has said. A score that is stored under this name then keeps its direction.
    higher_is_better: bool | None = None
    by_people: bool = False
    # Where it came from, such as a file's name.
    origin: str = ""
    # Why each example got its value, or none, where the scorer says so. Either empty or one for each example.
    reasons: Sequence[str] = ()
    # True if each value was written in one record with its output, so that it cannot be left over from other outputs.
    is_logged: bool = False


@dataclass(slots=True)
class SystemOutputs:
    """One system's outputs in the order of the examples; `None` where it does not cover an example."""

    name: str
    outputs: list[Output | None]
    # What the file held beyond its outputs, as JSON: counts, skipped lines, items that fit no example.
    report: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    # The label of the format that its file was read as, by the file's name.
    formats: dict[str, str] = field(default_factory=dict)
    scores: list[OutsideScore] = field(default_factory=list)
    # The name of the set's reference that these outputs are, where that is rated like a system.
    reference: str = ""
    # What the sender says of this run, such as its step and its commit.
    notes: dict[str, str | int | float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Settings:
    """How a set is scored. `lang` and `tokenize` go to every metric that has such an option."""

    lang: str = ""
    tokenize: str = ""
    options: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)


@dataclass(slots=True)
class Dataset:
    """An evaluation set with the outputs that came with it. Empty fields were not stated by the files."""

    name: str
    kind: str
    examples: list[Example]
    systems: list[SystemOutputs] = field(default_factory=list)
    source_names: tuple[str, ...] = ()
    reference_names: tuple[str, ...] = ()
    title: str = ""
    description: str = ""
    source_lang: str = ""
    metrics: tuple[str, ...] = ()
    settings: Settings = field(default_factory=Settings)
    warnings: list[str] = field(default_factory=list)
    # What the gold files held beyond their examples, as JSON: counts and skipped lines.
    report: dict[str, Any] = field(default_factory=dict)
    media_names: tuple[str, ...] = ()
    # True if the files may mix kinds. The set then goes into a task whose name has the kind added.
    task_per_kind: bool = False
    # The label of the format that each file of gold or outputs was read as, by the file's name.
    formats: dict[str, str] = field(default_factory=dict)
    # What nobody has stated, so that a stored set keeps its own: `metrics`, and options such as `wer.normalize`.
    assumed: tuple[str, ...] = ()
    # The metrics whose options are the reader's own choice. Only a command or a program goes by this, never a site.
    vouched: tuple[str, ...] = ()

    @property
    def outputs_by_system(self) -> dict[str, list[Output | None]]:
        return {system.name: system.outputs for system in self.systems}


def reference_as_system(name: str, reference_names: Sequence[str], examples: Iterable[Example]) -> SystemOutputs:
    place = reference_names.index(name)
    return SystemOutputs(name, [Output(example.references[place]) for example in examples], reference=name)


def parts_of(dataset: Dataset) -> dict[str, Any]:
    """The arguments that make the same set as a subclass of `Dataset`."""
    return {each.name: getattr(dataset, each.name) for each in fields(Dataset)}


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of a text in code points, end exclusive, with the role it is drawn in."""

    start: int
    end: int
    role: str = ""
