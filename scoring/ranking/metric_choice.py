"""A ranking set always has all of its metrics, because a system can win one of them by losing another."""

from scoring.evaluation.metric_choice import Matrices, MetricChoice
from scoring.stats.bootstrap import Bootstrap
from scoring.stats.disagreement import Disagreement, disagreements

# Among many systems, dozens of pairs swap places. The largest swaps come first.
_PAIRS_NAMED = 3


class AllMetricsTogether(MetricChoice):
    """Naming some metrics only puts them first. Every pair of systems that they order differently is pointed out."""

    why_fixed = "These are always shown together, so that none hides the others."

    def complete(self, named: tuple[str, ...], defaults: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*named, *defaults]))

    def disagreements(self, bootstrap: Bootstrap, matrices: Matrices) -> list[Disagreement]:
        return disagreements(bootstrap, matrices, every=True)

    def warnings(self, bootstrap: Bootstrap, matrices: Matrices) -> list[str]:
        pairs = self.disagreements(bootstrap, matrices)
        warnings = [f"The metrics disagree about which system is better: {pair}." for pair in pairs[:_PAIRS_NAMED]]
        if more := len(pairs) - len(warnings):
            warnings.append(f"They disagree about {more:,} more {'pair' if more == 1 else 'pairs'}.")
        return warnings
