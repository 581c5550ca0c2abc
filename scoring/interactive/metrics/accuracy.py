from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scoring.data import Output
from scoring.interactive.events import Counts, events_of
from scoring.interactive.segments import KIND
from scoring.metric import Floats, Gold, Measure, Metric, Statistics
from scoring.registry import register_metric
from scoring.version import __version__


def _percent(hits: Floats, tries: Floats) -> Floats:
    return np.divide(100 * hits, tries, out=np.full(np.shape(hits), np.nan), where=tries != 0)


WPA = Measure("wpa", "WPA", lambda totals: _percent(totals[..., 0], totals[..., 1]))
CPA = Measure("cpa", "CPA", lambda totals: _percent(totals[..., 2], totals[..., 3]))


@dataclass(frozen=True, kw_only=True)
class PredictionAccuracy(Metric):
    """A row holds the four `Counts`. Only segments that were logged under both variants are covered."""

    citation = "Koehn, Tsoukala and Saint-Amand (2014); Wuebker et al. (2016)"
    kinds = (KIND,)
    scores_examples_alone = True
    weighs_all_examples = True

    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        rows = np.array([Counts.of(events_of(output)) for output in outputs], dtype=np.int32).reshape(-1, 4)
        return Statistics(rows, np.array([bool(example.facts.get("paired")) for example in gold.examples], dtype=bool))

    def signature(self, gold: Gold) -> str:
        return f"avg:pooled|segments:paired|case:mixed|norm:nfc|by:evalhub-{__version__}"

    def warnings(self, gold: Gold) -> list[str]:
        if any(example.facts.get("paired") for example in gold.examples):
            return []
        return ["No segment is logged under both variants, so nothing is scored."]


@register_metric
@dataclass(frozen=True, kw_only=True)
class WordPredictionAccuracy(PredictionAccuracy):
    name = "wpa"
    label = "WPA"
    summary = "Word prediction accuracy: the share of words that the model offered in full before their first letter."

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (WPA,)


@register_metric
@dataclass(frozen=True, kw_only=True)
class CharacterPredictionAccuracy(PredictionAccuracy):
    name = "cpa"
    label = "CPA"
    summary = "Character prediction accuracy: the share of characters that the model offered next."

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (CPA,)

    def warnings(self, gold: Gold) -> list[str]:
        partial = [example.facts["first_letters_only"] for example in gold.examples if example.facts.get("paired")]
        if partial and all(partial):
            return ["The log has events at word starts only, so CPA covers first letters only."]
        return super().warnings(gold)
