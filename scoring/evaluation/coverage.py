"""What makes a run partial. The site, the commands and the notebook all ask here."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from scoring import registry
from scoring.data import Output
from scoring.metric import Mask, Statistics
from scoring.natural_order import in_natural_order

# A tool that fails on an example or two costs no system its rank, as at WMT.
_LEAST_SCORED = 0.95


@dataclass(frozen=True)
class Coverage:
    """A run is partial on a slice if it has no output for one of the slice's examples.

    It may have left out the hard ones, so it is not ranked there. Examples that a metric leaves out for everyone, such
    as those that nobody rated, make no run partial.
    """

    # By system, the examples that it has an output for. A system that is absent has them all.
    answered: Mapping[str, Mask]

    @classmethod
    def of(cls, kind: str, systems: Iterable[str], answered: Callable[[str], Mask]) -> Self:
        expected = systems if registry.get_kind(kind).expects_every_output else ()
        masks = {system: answered(system) for system in expected}
        return cls({system: mask for system, mask in masks.items() if not mask.all()})

    @classmethod
    def of_outputs(cls, kind: str, outputs: Mapping[str, Sequence[Output | None]]) -> Self:
        return cls.of(kind, outputs, lambda name: np.array([each is not None for each in outputs[name]], bool))

    def partial(self, mask: Mask) -> dict[str, int]:
        """The systems that are partial on a slice, in the order of their names, with how much of it they cover."""
        counts = {system: int((self.answered[system] & mask).sum()) for system in in_natural_order(self.answered)}
        return {system: count for system, count in counts.items() if count < mask.sum()}

    def common(self, mask: Mask) -> Mask:
        """The part of a slice that all systems cover, on which none is partial."""
        return np.all([mask, *self.answered.values()], axis=0)


def covering_less(
    systems: Mapping[str, Statistics], mask: Mask, partial: Container[str] = (), *, share: float = 1.0
) -> dict[str, int]:
    """The systems that an outside score covers on fewer examples of a slice than another, with how many those are.

    Examples that it leaves out for every system count against none.
    """
    counts = {system: int((each.covered & mask).sum()) for system, each in systems.items()}
    most = max((count for system, count in counts.items() if system not in partial), default=0)
    return {system: count for system, count in counts.items() if count < share * most}


def too_little_scored(systems: Mapping[str, Statistics], mask: Mask, partial: Container[str] = ()) -> dict[str, int]:
    """Those of them that the score does not rank, since the tool may have failed on the hard examples."""
    return covering_less(systems, mask, partial, share=_LEAST_SCORED)


def too_many_unscored(systems: Mapping[str, Statistics], mask: Mask) -> dict[str, int]:
    """The systems that a metric which `may_leave_unscored` does not rank on a slice, with how many scores they have.

    Its failures are known, so they count even where it failed for every system.
    """
    counts = {system: int((each.covered & mask).sum()) for system, each in systems.items()}
    return {system: count for system, count in counts.items() if are_too_few(count, int(mask.sum()))}


def are_too_few(scored: int, examples: int) -> bool:
    return scored < _LEAST_SCORED * examples
