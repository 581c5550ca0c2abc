"""Which examples each document holds, and the filter that narrows a slice to some documents."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evalhub.analysis.ordering import Positions
from evalhub.analysis.selection import Filter, Selection
from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.loading import TagIndex, load_resampling, load_tags
from evalhub.benchmarks.models import EvalSet
from scoring.errors import InputError
from scoring.formats.names import spelt_as
from scoring.metric import Mask

PARAMETER = "document"
_NO_DOCUMENT = -1


@dataclass(frozen=True, eq=False)
class DocumentIndex:
    """Documents are numbered in the order in which they begin. Their examples need not be next to each other."""

    names: list[str]
    numbers: dict[str, int]
    # For each example, the number of its document.
    of_example: NDArray[np.intp]
    # For each document, the position of its first example and how many it has.
    starts: Positions
    sizes: NDArray[np.intp]
    # The tags that people gave to any of a document's examples, by document number.
    tags: TagIndex

    def __len__(self) -> int:
        return len(self.names)

    @property
    def nbytes(self) -> int:
        return self.of_example.nbytes + self.tags.nbytes + 250 * len(self)

    @property
    def in_any(self) -> Mask:
        return self.of_example >= 0

    def number_of(self, name: str) -> int:
        if (known := spelt_as(name, self.numbers)) not in self.numbers:
            raise InputError(f"This set has no document named {name[:200]!r}.")
        return self.numbers[known]

    def counts(self, mask: Mask) -> NDArray[np.intp]:
        """For each document, how many of its examples are in `mask`."""
        return np.bincount(self.of_example[mask & self.in_any], minlength=len(self))


def has_documents(eval_set: EvalSet) -> bool:
    return load_resampling(eval_set).documents > 0


def load_documents(eval_set: EvalSet) -> DocumentIndex:
    def read() -> DocumentIndex:
        examples = eval_set.examples.filter(position__lt=eval_set.size).exclude(document="").order_by("position")
        numbers: dict[str, int] = {}
        of_example = np.full(eval_set.size, _NO_DOCUMENT, dtype=np.intp)
        for position, name in examples.values_list("position", "document").iterator():
            of_example[position] = numbers.setdefault(name, len(numbers))
        members = np.flatnonzero(of_example != _NO_DOCUMENT)
        _, firsts, sizes = np.unique(of_example[members], return_index=True, return_counts=True)
        tags = _tags_by_document(load_tags(eval_set), of_example, len(numbers))
        return DocumentIndex(list(numbers), numbers, of_example, members[firsts], sizes, tags)

    return cached(("documents", eval_set.stamp), read)


def _tags_by_document(tags: TagIndex, of_example: NDArray[np.intp], size: int) -> TagIndex:
    tagged = {
        name: np.setdiff1d(of_example[positions], [_NO_DOCUMENT]).astype(np.uint32)
        for name, positions in tags.positions.items()
        if name not in tags.machine
    }
    return TagIndex(size, {name: numbers for name, numbers in tagged.items() if len(numbers)})


def _mask(selection: Selection, name: str) -> Mask:
    """No example is in two documents, so several names mean any of them. The first name stands for all."""
    names = selection.getlist(PARAMETER)
    if name != names[0]:
        return np.ones(selection.eval_set.size, dtype=bool)
    documents = load_documents(selection.eval_set)
    return np.isin(documents.of_example, [documents.number_of(each) for each in names])


FILTER = Filter(
    PARAMETER,
    _mask,
    lambda name: f"Document: {name}",
    "Only the examples of the document with this name. Repeat it for several documents.",
)
