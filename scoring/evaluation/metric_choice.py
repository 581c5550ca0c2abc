"""Says whether users may choose a set's metrics, and what they are told when metrics rank systems differently."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from scoring.data import Example
from scoring.metric import Measure, Statistics
from scoring.stats.bootstrap import Bootstrap

if TYPE_CHECKING:
    from scoring.stats.disagreement import Disagreement

# By measure, then by system.
Matrices = Mapping[Measure, Mapping[str, Statistics]]


class MetricChoice:
    """A set has the metrics that its users name. A kind with another rule overrides this."""

    # If this is set, a set's settings show it instead of a choice of metrics.
    why_fixed = ""

    def complete(self, named: tuple[str, ...], defaults: tuple[str, ...]) -> tuple[str, ...]:
        return named

    def check(self, named: Sequence[str], examples: Callable[[], Sequence[Example]]) -> None:
        """Refuse newly chosen metrics that would give wrong scores on this gold. Those that a stored set has stay."""

    def disagreements(self, bootstrap: Bootstrap, matrices: Matrices) -> "list[Disagreement]":
        """The pairs of systems that a leaderboard points out because the metrics order them differently."""
        from scoring.stats.disagreement import disagreements

        return disagreements(bootstrap, matrices, every=False)

    def warnings(self, bootstrap: Bootstrap, matrices: Matrices) -> list[str]:
        """What `evalhub score` says about systems that the metrics order differently."""
        return []
