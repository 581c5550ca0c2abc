"""A session's measure on a model's ratings. It has the shape of a human score, and never its name."""

import re
from dataclasses import dataclass

from scoring.human.metrics.human import Human
from scoring.human.model_labelled import MODEL_LABELLED
from scoring.metric import Gold
from scoring.registry import register_metric


@register_metric
@dataclass(frozen=True, kw_only=True)
class ModelLabelled(Human):
    name = "model_labelled"
    label = "Model-labelled score"
    summary = "The mean over the rated items of what a model gave them in a session."

    model: str = ""

    @classmethod
    def beside(cls, human: Human, model: str) -> "ModelLabelled":
        # A measure's name stands in addresses, where a colon or a comma would end it.
        plain = re.sub(r"[^\w.-]", "_", model)
        return cls(
            measure=f"{human.measure}_{plain}_{MODEL_LABELLED}",
            title=f"{human.title.replace('Human score', 'Score', 1)} · {model}, {MODEL_LABELLED}",
            higher_is_better=human.higher_is_better,
            decimals=human.decimals,
            weights=human.weights,
            model=model,
        )

    def signature(self, gold: Gold) -> str:
        return f"{MODEL_LABELLED}|model:{self.model}|mean:items|{self._scale()}"
