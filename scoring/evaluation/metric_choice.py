"""How far users choose a set's metrics, and what they are told when those rank systems differently."""

from collections.abc import Mapping

from scoring.metric import Measure, Statistics
from scoring.stats.bootstrap import Bootstrap
from scoring.stats.disagreement import Disagreement, disagreements

# By measure, then by system.
Matrices = Mapping[Measure, Mapping[str, Statistics]]


class MetricChoice:
    """A set has the metrics that its users name. A kind with another rule overrides this."""

    # Shown in a set's settings, in place of a choice. Empty: the choice is free.
    why_fixed = ""

    def complete(self, named: tuple[str, ...], defaults: tuple[str, ...]) -> tuple[str, ...]:
        return named

    def disagreements(self, bootstrap: Bootstrap, matrices: Matrices) -> list[Disagreement]:
        """Those that a leaderboard points out."""
        return disagreements(bootstrap, matrices, every=False)

    def warnings(self, bootstrap: Bootstrap, matrices: Matrices) -> list[str]:
        """What `evalhub score` says about them."""
        return []
