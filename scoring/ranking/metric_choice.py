"""A ranking set always has all of its metrics, because a system can win one of them by losing another."""

from typing import TYPE_CHECKING

from scoring.evaluation.metric_choice import Matrices, MetricChoice
from scoring.stats.bootstrap import Bootstrap

if TYPE_CHECKING:
    from scoring.stats.disagreement import Disagreement

# Among many systems, dozens of pairs swap places. The largest swaps come first.
_PAIRS_NAMED = 3


class AllMetricsTogether(MetricChoice):
    """Naming some metrics only puts them first. Every pair of systems that they order differently is pointed out."""

    why_fixed = "These are always shown together, so that none hides the others."

    def complete(self, named: tuple[str, ...], defaults: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*named, *defaults]))

    def disagreements(self, bootstrap: Bootstrap, matrices: Matrices) -> "list[Disagreement]":
        from scoring.stats.disagreement import disagreements

        return disagreements(bootstrap, matrices, every=True)

    def warnings(self, bootstrap: Bootstrap, matrices: Matrices) -> list[str]:
        pairs = self.disagreements(bootstrap, matrices)
        warnings = [f"The metrics disagree about which system is better: {pair}." for pair in pairs[:_PAIRS_NAMED]]
        if more := len(pairs) - len(warnings):
            warnings.append(f"They disagree about {more:,} more {'pair' if more == 1 else 'pairs'}.")
        return warnings
