"""The cosine of two sentence embeddings, reported under the name of the model that made them."""

from dataclasses import dataclass
from importlib.metadata import version
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Annotated

from scoring.errors import InputError
from scoring.metric import Gold, Measure
from scoring.neural.metric import CosineMetric
from scoring.registry import register_metric
from scoring.text.token_metric import percentage

if TYPE_CHECKING:
    from scoring.neural.encoders.base import Encoder


@register_metric
@dataclass(frozen=True, kw_only=True)
class EmbeddingSimilarity(CosineMetric):
    name = "embedding"
    label = "Embedding similarity"
    summary = "The cosine between the sentence embeddings of the output and of its closest reference."
    citation = "Reimers and Gurevych (2019), Sentence-BERT: Sentence Embeddings using Siamese BERT-Networks"

    model: Annotated[str, "Any sentence-transformers model."] = (
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (isinstance(self.model, str) and self.model.strip()):
            raise InputError(f"embedding's option model must name a model or a folder, not {self.model!r}.")

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (Measure(self.name, PurePosixPath(self.model).name or self.model, percentage),)

    def encoder(self) -> "Encoder":
        with self.importing():
            from scoring.neural.encoders import sentences
        return sentences.load(self.model)

    def signature(self, gold: Gold) -> str:
        return self.model_signature(gold, f"sentence-transformers-{version('sentence-transformers')}", {})
