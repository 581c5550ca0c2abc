"""The cosine of two LASER2 embeddings. No package holds the weights, so the user names their folder."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from scoring.errors import InputError, Unavailable
from scoring.metric import Gold, Measure
from scoring.neural.metric import CosineMetric
from scoring.registry import register_metric
from scoring.text import options
from scoring.text.token_metric import percentage

if TYPE_CHECKING:
    from scoring.neural.encoders.laser import LaserEncoder

FOLDER_VARIABLE = "EVALHUB_LASER"
FILES = ("laser2.pt", "laser2.spm")
PUBLISHED_AT = "https://dl.fbaipublicfiles.com/nllb/laser/"


@register_metric
@dataclass(frozen=True, kw_only=True)
class Laser(CosineMetric):
    name = "laser"
    label = "LASER"
    summary = "The cosine between the LASER2 embeddings of the output and of its closest reference."
    citation = (
        "Heffernan et al. (2022), Bitext Mining Using Distilled Sentence Representations for Low-Resource Languages"
    )

    folder: Annotated[str | None, "The folder of the weights. By default it is `EVALHUB_LASER`."] = None
    model_name: Annotated[str | None, "What pages call another model in LASER2's format."] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        options.check_texts(self, "folder", "model_name")
        if (self.model_name or "").strip().lower() in ("laser", "laser2"):
            raise InputError("laser's option model_name is for other models, so it cannot be LASER.")

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (Measure(self.name, self.model_name or self.label, percentage),)

    def encoder(self) -> "LaserEncoder":
        folder = self.folder or os.environ.get(FOLDER_VARIABLE, "")
        weights, subwords = (Path(folder).expanduser() / name for name in FILES)
        if not (folder and weights.is_file() and subwords.is_file()):
            advice = f"into {folder}" if folder else f"into a folder, and set {FOLDER_VARIABLE} to it"
            raise Unavailable(
                f"LASER needs its published weights. Download {' and '.join(PUBLISHED_AT + name for name in FILES)} "
                f"{advice}. The metric embedding is similar, and fetches its own model."
            )
        with self.importing():
            from scoring.neural.encoders import laser
        encoder = laser.load(weights, subwords, max(weights.stat().st_mtime, subwords.stat().st_mtime))
        if not (encoder.has_published_shape or self.model_name):
            raise InputError(
                "has other layers than LASER2, so its scores would not be LASER's. "
                "To use it under a name of its own, give laser's option model_name.",
                file=str(weights),
            )
        return encoder

    def signature(self, gold: Gold) -> str:
        return self.model_signature(gold, "laser-encoders-0.0.2", {})
