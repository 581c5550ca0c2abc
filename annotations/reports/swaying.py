"""How many of a session's ratings were made with a model's suggestions in view. Every report of them must say so."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from annotations.models import AnnotationSession
from annotations.rating.suggestions import models_shown
from annotations.sessions.results.counting import counted


@dataclass(frozen=True)
class Swaying:
    ratings: int
    # By the model's name, on how many of them its suggestions were shown.
    models: dict[str, int]

    @classmethod
    def of(cls, session: AnnotationSession) -> "Swaying":
        shown = models_shown(counted(session.assignments.all())).values()
        return cls(len(shown), dict(Counter(sorted(name for names in shown for name in names))))

    @property
    def note(self) -> str:
        """For the foot of a table. Empty if no model's suggestion was shown."""
        if not self.ratings:
            return ""
        named = [name if len(self.models) == 1 else f"{name} on {count:,}" for name, count in self.models.items()]
        ratings = f"{self.ratings:,} rating{'s' * (self.ratings > 1)}"
        return (
            f"A model's suggestions were shown on {ratings}, and they sway raters. They came from {', '.join(named)}."
        )

    @property
    def warning(self) -> str:
        return self.note and (
            f"{self.note} So the scores and errors may lean towards the model's, and the raters may agree more "
            "with each other, and with that model, than they would on their own."
        )

    def to_json(self) -> dict[str, Any]:
        return {"ratings": self.ratings, "models": self.models, "warning": self.warning}
