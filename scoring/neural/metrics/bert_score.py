"""BERTScore as bert-score has it. A row holds F1, precision and recall, each against its best reference, and 1."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from scoring.data import Output
from scoring.formats.tokenizer_names import choose_tokenizer, is_english
from scoring.metric import Floats, Gold, Measure, Statistics, ratio
from scoring.neural import token_similarity
from scoring.neural.metric import NeuralMetric
from scoring.registry import register_metric
from scoring.text import options
from scoring.text.languages import main_language
from scoring.text.signature import tool_signature

if TYPE_CHECKING:
    from scoring.neural.encoders.base import Encoder


@register_metric
@dataclass(frozen=True, kw_only=True)
class BertScore(NeuralMetric):
    name = "bert_score"
    label = "BERTScore"
    summary = "How closely each token's contextual embedding is matched on the other side."
    citation = "Zhang et al. (2020), BERTScore: Evaluating Text Generation with BERT"
    weighs_all_examples = True

    lang: str | None = None
    model_type: str | None = None
    num_layers: int | None = None

    def __post_init__(self) -> None:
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
    def model(self) -> str:
        """The model's name. By default it is the one that bert-score takes for the language."""
        lang = self.lang or ""
        if self.model_type:
            return self.model_type
        if is_english(lang):
            return "FacebookAI/roberta-large"
        if choose_tokenizer("", lang) == "zh":
            return "google-bert/bert-base-chinese"
        if lang.lower().replace("_", "-").partition("-")[0] in ("tr", "tur"):
            return "dbmdz/bert-base-turkish-cased"
        return "google-bert/bert-base-multilingual-cased"

    def encoder(self) -> "Encoder":
        with self.importing():
            from scoring.neural.encoders import bert
        return bert.load(self.model, self.num_layers)

    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        with self.importing():
            from scoring.neural.encoders.bert import match

        rows = np.tile([0.0, 0.0, 0.0, 1.0], (len(gold), 1))
        keeps_tokens = len(gold) <= token_similarity.MAX_EXAMPLES
        matchings = [token_similarity.UNMATCHED] * len(gold)
        for position, output, references in self.pairs(gold, outputs, threads):
            scores = np.array([match(output, reference) for reference in references.values()])
            precision, recall, f1 = scores.max(axis=0)
            rows[position, :3] = f1, precision, recall
            if keeps_tokens:
                best = list(references)[scores[:, 2].argmax()]
                matchings[position] = token_similarity.match_tokens(output, references[best], best)
        return Statistics(rows, np.ones(len(gold), bool), token_similarity.pack(matchings) if keeps_tokens else {})

    def splice(self, stored: Statistics, positions: NDArray[np.intp], fresh: Statistics) -> Statistics:
        spliced = super().splice(stored, positions, fresh)
        if not stored.detail:
            return spliced
        matchings = [token_similarity.matching_at(stored, position) for position in range(len(stored.rows))]
        for at, position in enumerate(positions):
            matchings[position] = token_similarity.matching_at(fresh, at)
        return Statistics(spliced.rows, spliced.covered, token_similarity.pack(matchings))

    def warnings(self, gold: Gold) -> list[str]:
        messages = super().warnings(gold)
        if self.lang or self.model_type:
            return messages
        lang = main_language([example.usable_references[0] for example in gold.examples])
        if (usual := replace(self, lang=lang).model) != self.model:
            messages.append(
                f"No language is named, so BERTScore takes {self.model}. The references seem to be {lang!r}, "
                f"whose published scores come from {usual} and are on another level. Pass lang={lang!r}."
            )
        return messages

    def signature(self, gold: Gold) -> str:
        fields = {**self.encoder().description, "idf": False, "rescaled": False}
        return tool_signature(gold, f"bert-score-{version('bert-score')}", fields)


def _mean(column: int, sums: Floats) -> Floats:
    return 100 * ratio(sums[..., column], sums[..., 3])
