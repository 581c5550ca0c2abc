"""The unit of chance: whether a set is resampled by document, by group or by example."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from scoring.data import Example
from scoring.errors import InputError
from scoring.metric import Mask
from scoring.stats.bootstrap import SEED, Bootstrap, Groups
from scoring.stats.intervals import MIN_GROUPS, RESAMPLES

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
    # How many documents the set has.
    documents: int = 0
    default: str = EXAMPLE
    # The unit that the user asked for, if any.
    asked: str = ""

    @classmethod
    def of(cls, size: int, named: Iterable[tuple[int, str, str]], asked: str = "") -> "Resampling":
        """From each example's position, group and document. A set without documents ignores a wish for them."""
        if asked and asked not in CHOICES:
            raise InputError(f"`resample` must be {' or '.join(CHOICES)}, not {asked[:40]!r}.")
        rows = list(named)
        in_groups = [(position, (GROUP, group)) for position, group, _ in rows if group]
        in_documents = [(position, (DOCUMENT, document)) for position, _, document in rows if document]
        documents = len({name for _, name in in_documents})
        has_groups = len({name for _, name in in_groups}) < len(in_groups)
        default = DOCUMENT if documents >= MIN_DOCUMENTS else GROUP if has_groups else EXAMPLE
        unit = asked if asked == EXAMPLE or (asked and documents) else default
        linked = [*in_groups, *in_documents] if unit == DOCUMENT else in_groups
        return cls(unit, None if unit == EXAMPLE else _number(size, linked), documents, default, asked)

    @classmethod
    def of_examples(cls, examples: Sequence[Example], asked: str = "") -> "Resampling":
        return cls.of(len(examples), ((at, each.group, each.document) for at, each in enumerate(examples)), asked)

    @property
    def nbytes(self) -> int:
        return 200 + (0 if self.groups is None else self.groups.nbytes)

    @property
    def choices(self) -> list[str]:
        return list(dict.fromkeys([self.default, *CHOICES]))

    def bootstrap(self, mask: Mask, average: Sequence[Mask] = ()) -> Bootstrap:
        return Bootstrap(mask, self.groups, average=average)

    @property
    def description(self) -> str:
        """The unit, with the reason if documents were passed over: "resampled by example, as …"."""
        described = f"resampled by {self.unit}"
        if self.documents and self.unit == self.default != DOCUMENT:
            return f"{described}, as the set has fewer than {MIN_DOCUMENTS} documents"
        return f"{described}, as the set has no documents" if self.asked == DOCUMENT != self.unit else described

    @property
    def note(self) -> str:
        """What a table of intervals says about them."""
        return f"Intervals and tests are {self.description}."

    @property
    def minimum(self) -> str:
        """What a table adds where some of its scores have no interval."""
        return f"An interval needs at least {MIN_GROUPS} scored {self.unit}s."

    @property
    def signature(self) -> str:
        return f"test:paired-bootstrap|unit:{self.unit}|resamples:{RESAMPLES}|seed:{SEED}|interval:widened"

    @property
    def csv_unit(self) -> str:
        """CSV has no notes. It names the unit in a column, where documents leave a choice."""
        return self.unit if self.documents else ""

    def shortage(self, bootstrap: Bootstrap, within: Mask | None = None) -> str:
        """Why the slice, or the part of it `within`, has no intervals. Empty if it has them, or has no examples."""
        within = bootstrap.mask if within is None else within
        count = bootstrap.count_groups(within)
        if not count or bootstrap.has_enough(within):
            return ""
        if count >= MIN_GROUPS:
            return f"There are no intervals or tests: a mean over tags needs at least 2 {self.unit}s of each tag."
        have = f"there {'is' if count == 1 else 'are'} only {count}"
        return f"There are no intervals or tests: they need at least {MIN_GROUPS} {self.unit}s, and {have}."

    def notes(self, bootstrap: Bootstrap, within: Mask | None = None) -> list[str]:
        """For an exported table."""
        return [self.shortage(bootstrap, within) or self.note, f"tests: {self.signature}"]

    def to_json(self, bootstrap: Bootstrap, within: Mask | None = None) -> dict[str, str]:
        note = self.shortage(bootstrap, within) or self.note
        return {"resample": self.unit, "resample_note": note, "test_signature": self.signature}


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
