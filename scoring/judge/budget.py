"""How much a judge may spend."""

from dataclasses import dataclass, field

from scoring.errors import InputError
from scoring.judge.questions import Cost


class Stopped(InputError):
    """No more can be asked, as when the budget is spent. The replies so far are in the cache."""


@dataclass
class Budget:
    """Counts what is spent. `None` is no limit. The site's subclass keeps the count in the database."""

    requests: int | None = None
    tokens: int | None = None
    spent: Cost = field(default_factory=Cost)

    def reserve(self, expected: Cost) -> None:
        """Called before a request is sent. After `Stopped` it is called again if others have settled meanwhile."""
        total = self.spent + expected
        for unit, limit, used in (("requests", self.requests, total.requests), ("tokens", self.tokens, total.tokens)):
            if limit is not None and used > limit:
                raise Stopped(f"The budget of {limit:,} {unit} is spent.")
        self.spent = total

    def settle(self, reserved: Cost, actual: Cost) -> None:
        """Called when it is known what that request cost. One that the server turned down costs nothing."""
        self.spent += Cost(actual.requests - reserved.requests, actual.tokens - reserved.tokens)
