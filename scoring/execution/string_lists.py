"""Lets lists of strings stand in for examples and outputs.

Making an object for each line would take a quarter of BLEU's time.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeGuard, TypeVar

from scoring.data import Example, Output

V = TypeVar("V")
T = TypeVar("T")


@dataclass(frozen=True)
class _LazyList(Sequence[T], Generic[V, T]):
    values: Sequence[V]
    build: Callable[[V], T]

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, index: Any) -> Any:
        return _LazyList(self.values[index], self.build) if isinstance(index, slice) else self.build(self.values[index])

    def __iter__(self) -> Iterator[T]:
        return map(self.build, self.values)


def as_list(texts: Iterable[str]) -> list[str]:
    """A list stays as it is, since a copy would visit each of its strings twice."""
    return texts if type(texts) is list else list(texts)


def each_alone(texts: Sequence[str]) -> Sequence[tuple[str, ...]]:
    """Each text as the only reference, or the only source, of its example."""
    return _LazyList(texts, lambda text: (text,))


def as_examples(references: Sequence[tuple[str, ...]]) -> Sequence[Example]:
    return _LazyList(references, lambda own: Example(references=own))


def as_outputs(texts: Sequence[str]) -> Sequence[Output]:
    return _LazyList(texts, Output)


def is_string_list(outputs: Sequence[Output | None]) -> TypeGuard[Sequence[Output]]:
    """Whether `as_outputs` made it. Such a list has an output for every example, so it needs no search for gaps."""
    return isinstance(outputs, _LazyList)


def references_of(examples: Sequence[Example]) -> Sequence[tuple[str, ...]]:
    return examples.values if isinstance(examples, _LazyList) else [example.references for example in examples]


def lone_references(examples: Sequence[Example]) -> Sequence[str] | None:
    """The texts that `each_alone` was given, if the examples were made from them."""
    references = examples.values if isinstance(examples, _LazyList) else None
    return references.values if isinstance(references, _LazyList) else None


def have_fact(examples: Sequence[Example], name: str) -> bool:
    return not isinstance(examples, _LazyList) and any(name in example.facts for example in examples)


def texts_of(outputs: Sequence[Output]) -> list[str]:
    return as_list(outputs.values) if isinstance(outputs, _LazyList) else [output.text for output in outputs]
