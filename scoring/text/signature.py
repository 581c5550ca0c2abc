"""Signatures that read as sacreBLEU's do."""

from collections.abc import Mapping

from scoring.metric import Gold
from scoring.text.batches import Batch, batches
from scoring.version import __version__

# The releases whose results the metrics reproduce.
SACREBLEU_VERSION = "2.6.0"
NLTK = "nltk-3.10.4"
ROUGE_SCORE = "rouge-score-0.1.2"
PYCOCOEVALCAP = "pycocoevalcap-1.2"
TORCHMETRICS = "torchmetrics-1.9.0"
JIWER = "jiwer-4.0.0"


def sacrebleu_signature(gold: Gold, fields: Mapping[str, object], unlisted: Mapping[str, object] | None = None) -> str:
    """`unlisted` holds options that change the score although sacreBLEU's signature leaves them out."""
    return _join(gold, {**fields, "version": SACREBLEU_VERSION}, unlisted or {})


def tool_signature(gold: Gold, tool: str, fields: Mapping[str, object]) -> str:
    """For a metric whose standard `tool` has no signature of its own."""
    return _join(gold, {**fields, "as": tool}, {})


def _join(gold: Gold, fields: Mapping[str, object], unlisted: Mapping[str, object]) -> str:
    counts = {count for batch in batches(gold) for count in _reference_counts(batch)}
    nrefs = counts.pop() if len(counts) == 1 else "var"
    parts = {"nrefs": nrefs, **fields, "by": f"evalhub-{__version__}", **unlisted}
    return "|".join(f"{key}:{_spell(value)}" for key, value in parts.items())


def _reference_counts(batch: Batch) -> list[int]:
    return (batch.reference_counts if batch.has_several_references else batch.reference_counts[:1]).tolist()


def _spell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value
