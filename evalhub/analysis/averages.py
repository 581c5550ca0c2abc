"""The mean over tags, which the leaderboard and the comparison show when `average` names some."""

from dataclasses import dataclass

import numpy as np
from django.utils.functional import cached_property

from evalhub.analysis.selection import Selection
from scoring.errors import InputError
from scoring.metric import Mask
from scoring.stats.averages import average_note, tags_to_average, thin_tag_note
from scoring.stats.bootstrap import Bootstrap

_MOST_OFFERED = 60


@dataclass(frozen=True)
class Average:
    selection: Selection

    @cached_property
    def asked(self) -> list[str]:
        return tags_to_average(self.selection.getlist("average"), self.selection.tags.positions)

    @property
    def problem(self) -> str:
        """Why the mean that was asked for cannot be taken on this slice."""
        absent = [tag for tag in self.asked if tag not in self.selection.tag_counts]
        return f"There is no mean over tags, since no example here has the tag {absent[0]!r}." if absent else ""

    def require(self) -> None:
        """A page can show plain scores beside the problem. In a file or in JSON they would pass for the mean."""
        if self.problem:
            raise InputError(self.problem)

    @cached_property
    def tags(self) -> tuple[str, ...]:
        """Empty where the scores are plain."""
        return () if self.problem else tuple(self.asked)

    @property
    def bootstrap(self) -> Bootstrap:
        return self.selection.bootstrap_over(self.tags)

    @property
    def note(self) -> str:
        return average_note(self.tags) if self.tags else ""

    def caution(self, scored: Mask | None) -> str:
        return thin_tag_note(self.tags, self.bootstrap, self.selection.resampling.unit, scored)

    @cached_property
    def choices(self) -> list[str]:
        """People's tags in the slice, and any others that were asked for. None where there is no score."""
        if not self.selection.results.measures:
            return []
        own = [tag for tag in self.selection.tag_counts if tag not in self.selection.tags.machine]
        return list(dict.fromkeys([*own[:_MOST_OFFERED], *self.asked])) if len(own) > 1 or self.asked else []

    @cached_property
    def usual(self) -> list[str]:
        """The tags that came with the set, if no example has two of them, as with domains."""
        index = self.selection.tags
        tags = [tag for tag in self.selection.tag_counts if tag in index.imported]
        if not 1 < len(tags) <= _MOST_OFFERED:
            return []
        return tags if np.bincount(np.concatenate([index.positions[tag] for tag in tags])).max() == 1 else []
