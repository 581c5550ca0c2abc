"""Compiles the kernels ahead of time, so that nobody waits for numba on their first score."""

from scoring import registry
from scoring.data import Example, Output
from scoring.metric import Gold

# Between them these call every kernel with every array type.
_METRICS = ("bleu", "chrf++", "ter", "nist", "cider", "ribes", "exact_match", "rouge_lsum", "wer")


def compile_kernels() -> None:
    """Compile every kernel into numba's cache on disk, or load it from there."""
    from scoring.text.kernels.packing import evenly_spaced

    evenly_spaced([], 1)
    gold = Gold([Example(references=("a short text",))])
    for name in filter(registry.is_ours, _METRICS):
        registry.create_metric(name).statistics(gold, [Output("a text")])
    for kind in registry.kinds().values():
        kind.compile_kernels()
