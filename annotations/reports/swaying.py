"""How many of a session's ratings were made with a model's suggestions in view. Every report of them must say so."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from annotations.models import AnnotationSession
from annotations.rating.suggestions import offered_ratings


@dataclass(frozen=True)
class Swaying:
    ratings: int
    # By the model's name, on how many of them its suggestions were shown.
    models: dict[str, int]

    @classmethod
    def of(cls, session: AnnotationSession) -> "Swaying":
        ratings, models = 0, Counter[str]()
        for offers in offered_ratings(session).values_list("suggestions", flat=True).iterator():
            shown = {model for offer in offers or () for model in offer.get("models", ())}
            ratings += bool(shown)
            models.update(shown)
        return cls(ratings, dict(sorted(models.items())))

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
