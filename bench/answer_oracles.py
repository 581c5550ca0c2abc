"""torchmetrics' `squad`, which is behind exact match and token F1. Importing this module loads torch."""

from collections.abc import Sequence

from torchmetrics.functional.text import squad

# It adds its scores up in single precision.
TOLERANCE = 1e-3


def answer_scores(hypotheses: Sequence[str], references: Sequence[Sequence[str]]) -> dict[str, float]:
    """Both corpus scores, under EvalHub's names."""
    found = squad(
        [{"id": str(at), "prediction_text": text} for at, text in enumerate(hypotheses)],
        [{"id": str(at), "answers": {"text": list(texts)}} for at, texts in enumerate(references)],
    )
    return {"exact_match": found["exact_match"].item(), "token_f1": found["f1"].item()}
