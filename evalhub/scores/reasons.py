"""Stores and loads the reasons of a score. They change only together with its stamp, which keys the searches."""

from collections.abc import Sequence

from evalhub.benchmarks.models import Reason, Score
from evalhub.benchmarks.raw_rows import insert_rows
from evalhub.benchmarks.search_text import fold

# The position, the text and its folded copy.
Rows = Sequence[tuple[int, str, str]]


def as_rows(reasons: Sequence[str]) -> Rows:
    """Call it before the transaction, since folding takes longer than writing."""
    return [(position, text, fold(text)) for position, text in enumerate(reasons) if text]


def store_reasons(score: Score, rows: Rows) -> None:
    """For a score that has none. `bulk_create` would hold SQLite's write lock several times as long."""
    if rows:
        columns = ("score_id", "position", "text", "folded")
        insert_rows(Reason._meta.db_table, columns, ((score.pk, *row) for row in rows))


def stored_rows(score: Score) -> Rows:
    return list(score.reasons.order_by("position").values_list("position", "text", "folded"))


def load_reasons(score: Score, examples: int) -> list[str]:
    """One for each example, or none at all."""
    texts = dict(score.reasons.values_list("position", "text"))
    return [texts.get(position, "") for position in range(examples)] if texts else []
