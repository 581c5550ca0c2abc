"""BERTScore as bert-score has it. A row holds F1, precision and recall, each against its best reference, and 1."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING, Annotated, Self

import numpy as np
from numpy.typing import NDArray

from scoring.data import Output
from scoring.errors import InputError
from scoring.metric import Floats, Gold, Measure, Statistics, ratio
from scoring.neural import bert_models, token_similarity
from scoring.neural.metric import NeuralMetric
from scoring.registry import register_metric
from scoring.text import options
from scoring.text.detection import reference_language

if TYPE_CHECKING:
    from scoring.neural.encoders.bert import TokenEncoder


@register_metric
@dataclass(frozen=True, kw_only=True)
class BertScore(NeuralMetric):
    name = "bert_score"
    label = "BERTScore"
    summary = "How closely each token's contextual embedding is matched on the other side."
    citation = "Zhang et al. (2020), BERTScore: Evaluating Text Generation with BERT"
    weighs_all_examples = True

    lang: Annotated[str | None, "The language of the outputs, which chooses the model."] = None
    model_type: Annotated[str | None, "A model's name on the hub, or its folder."] = None
    num_layers: Annotated[int | None, "The layer whose embeddings are compared."] = None
    idf: Annotated[bool, "Whether rare tokens weigh more."] = False
    rescale_with_baseline: Annotated[bool, "Whether to rescale with bert-score's baselines."] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        options.check_flags(self, "idf", "rescale_with_baseline")
        options.check_texts(self, "lang", "model_type")
        if self.num_layers is not None:
            options.check_number(self, "num_layers", 0, 200, whole=True)

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (
            Measure(self.name, self.label, partial(_mean, 0)),
            Measure(f"{self.name}_p", f"{self.label} P", partial(_mean, 1)),
            Measure(f"{self.name}_r", f"{self.label} R", partial(_mean, 2)),
        )

    @property
    def scores_examples_alone(self) -> bool:  # type: ignore[override]
        """The weights of idf come from all references."""
        return not self.idf

    @property
    def model(self) -> str:
        """The model's name. By default it is the one that bert-score takes for the language."""
        return self.model_type or bert_models.usual_model(self.lang or "")

    def for_set(self, gold: Gold) -> Self:
        if self.lang or (self.model_type and not self.rescale_with_baseline):
            return self
        return replace(self, lang=gold.derive(reference_language))

    def encoder(self) -> "TokenEncoder":
        with self.importing():
            from scoring.neural.encoders import bert
        return bert.load(self.model, self.num_layers)

    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        with self.importing():
            from scoring.neural.encoders import matching

        baseline, idf = self._baseline(), gold.derive(_idf, self) if self.idf else None
        rows = np.tile([0.0, 0.0, 0.0, 1.0], (len(gold), 1))
        keeps_tokens = len(gold) <= token_similarity.MAX_EXAMPLES
        matchings = [token_similarity.UNMATCHED] * len(gold)
        for position, output, references in self.pairs(gold, outputs, threads):
            closest = {place: matching.closest_tokens(output, own) for place, own in references.items()}
            scores = np.array([matching.scores(output, own, closest[place], idf) for place, own in references.items()])
            rows[position, :3] = scores.max(axis=0)
            if keeps_tokens:
                best = list(references)[scores[:, 0].argmax()]
                matchings[position] = token_similarity.match_tokens(output, references[best], closest[best], best)
        rows[:, :3] = (rows[:, :3] - baseline) / (1 - baseline)
        return Statistics(rows, np.ones(len(gold), bool), token_similarity.pack(matchings) if keeps_tokens else {})

    def splice(self, stored: Statistics, positions: NDArray[np.intp], fresh: Statistics) -> Statistics:
        spliced = super().splice(stored, positions, fresh)
        if not stored.detail:
            return spliced
        matchings = [token_similarity.matching_at(stored, position) for position in range(len(stored.rows))]
        for at, position in enumerate(positions):
            matchings[position] = token_similarity.matching_at(fresh, at)
        return Statistics(spliced.rows, spliced.covered, token_similarity.pack(matchings))

    def signature(self, gold: Gold) -> str:
        rescaled = self.rescale_with_baseline and f"yes-{bert_models.listed_language(self.lang or '')}"
        return self.model_signature(
            gold, f"bert-score-{version('bert-score')}", {"idf": self.idf, "rescaled": rescaled}
        )

    def _baseline(self) -> Floats:
        if not self.rescale_with_baseline:
            return np.zeros(3)
        layer = self.encoder().layers
        return bert_models.baseline(self.lang or "", self.model, layer)


def _idf(gold: Gold, metric: BertScore) -> NDArray[np.float32]:
    references = [text for example in gold.examples for text in example.usable_references]
    if len(set(references)) < 2:
        raise InputError("bert_score's option idf needs two or more different references, or no token has a weight.")
    return metric.encoder().idf(references, truncate=metric.truncate)


def _mean(column: int, sums: Floats) -> Floats:
    return 100 * ratio(sums[..., column], sums[..., 3])
