"""Matches tuples while a request waits, within a limit on the work."""

from scoring.data import Example, Output
from scoring.oie.alignment import Alignment, align
from scoring.oie.spans import Locator

# Gold tuples times system tuples.
MAX_PAIRS = 300_000


class LimitedMatcher:
    """Matches sentences until its allowance of pairs is spent."""

    def __init__(self, strategy: str, pairs: int = MAX_PAIRS) -> None:
        self.strategy = strategy
        self._pairs = pairs

    def align(self, example: Example, output: Output, locator: Locator | None = None) -> Alignment | None:
        facts = {relation.fact or position for position, relation in enumerate(example.relations)}
        pairs = (len(facts) if self.strategy == "benchie" else len(example.relations)) * len(output.data["tuples"])
        if pairs > self._pairs:
            return None
        self._pairs -= pairs
        return align(example, output, self.strategy, locator)
