"""The unit of chance: whether a set is resampled by document, by group or by example."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from scoring.data import Example
from scoring.errors import InputError
from scoring.metric import Mask
from scoring.stats.bootstrap import MIN_GROUPS, Bootstrap, Groups

EXAMPLE, GROUP, DOCUMENT = "example", "group", "document"
# The units that a user can ask for.
CHOICES = (DOCUMENT, EXAMPLE)
# A set with fewer documents is resampled by example, unless the user asks otherwise.
MIN_DOCUMENTS = 20


@dataclass(frozen=True, eq=False)
class Resampling:
    """How one set is resampled. The unit is settled for the whole set, and holds for all its slices."""

    unit: str = EXAMPLE
    groups: Groups | None = None
    # How many documents the set has, and whether the user chose the unit.
    documents: int = 0
    asked: bool = False

    @classmethod
    def of(cls, size: int, named: Iterable[tuple[int, str, str]], asked: str = "") -> "Resampling":
        """From each example's position, group and document. A set without documents ignores a wish for them."""
        if asked and asked not in CHOICES:
            raise InputError(f"`resample` must be {' or '.join(CHOICES)}, not {asked!r}.")
        rows = list(named)
        documents = len({document for _, _, document in rows if document})
        in_groups = [(position, (GROUP, group)) for position, group, _ in rows if group]
        if asked != EXAMPLE and documents >= (1 if asked else MIN_DOCUMENTS):
            in_documents = [(position, (DOCUMENT, document)) for position, _, document in rows if document]
            return cls(DOCUMENT, _number(size, [*in_documents, *in_groups]), documents, bool(asked))
        if asked != EXAMPLE and in_groups:
            return cls(GROUP, _number(size, in_groups), documents, bool(asked))
        return cls(EXAMPLE, None, documents, bool(asked))

    @classmethod
    def of_examples(cls, examples: Sequence[Example], asked: str = "") -> "Resampling":
        return cls.of(len(examples), ((at, each.group, each.document) for at, each in enumerate(examples)), asked)

    @property
    def nbytes(self) -> int:
        return 200 + (0 if self.groups is None else self.groups.nbytes)

    def bootstrap(self, mask: Mask, average: Sequence[Mask] = ()) -> Bootstrap:
        return Bootstrap(mask, self.groups, average=average)

    @property
    def description(self) -> str:
        """The unit, with the reason where it is not the document: "resampled by example, as …"."""
        described = f"resampled by {self.unit}"
        if self.documents and self.unit != DOCUMENT and not self.asked:
            return f"{described}, as the set has fewer than {MIN_DOCUMENTS} documents"
        return described

    def shortage(self, bootstrap: Bootstrap, within: Mask | None = None) -> str:
        """Why the slice, or the part of it `within`, has no intervals. Empty if it has them, or has no examples."""
        within = bootstrap.mask if within is None else within
        count = bootstrap.count_groups(within)
        if not count or bootstrap.has_enough(within):
            return ""
        if count >= MIN_GROUPS:
            return f"There are no intervals or tests, since each tag of a mean needs at least 2 {self.unit}s."
        have = f"there {'is' if count == 1 else 'are'} only {count}"
        return f"There are no intervals or tests, since they need at least {MIN_GROUPS} {self.unit}s and {have}."


def _number(size: int, named: Iterable[tuple[int, tuple[str, str]]]) -> Groups:
    """A number per example, equal for those that a chain of names links. So neither a group nor a document is split."""
    parents = list(range(size))
    first_of: dict[tuple[str, str], int] = {}

    def root(position: int) -> int:
        while parents[position] != position:
            parents[position] = parents[parents[position]]
            position = parents[position]
        return position

    for position, name in named:
        first, second = sorted((root(position), root(first_of.setdefault(name, position))))
        parents[second] = first
    return np.array([root(position) for position in range(size)], dtype=np.intp)
