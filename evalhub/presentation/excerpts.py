"""Parts of texts that are too long for a page of several examples."""

from rapidfuzz.distance import Prefix

# In characters: a text that stays whole, the end that an excerpt keeps, and what it keeps before a first difference.
LONGEST, _ENDING, _CONTEXT = 8000, 2000, 300
_GAP = " […] "


def excerpt(text: str, start: int = 0) -> str:
    """A stretch from `start`, and the end, where a prompt has its question and reasoning has its answer."""
    if len(text) - start > LONGEST:
        text = text[: start + LONGEST - _ENDING] + _GAP + text[-_ENDING:]
    return _GAP.lstrip() + text[start:] if start else text


def paired_excerpts(first: str, second: str) -> tuple[str, str]:
    """As `excerpt`, from a place that keeps their first difference in view."""
    if max(len(first), len(second)) <= LONGEST:
        return first, second
    same = Prefix.similarity(first, second)
    start = same - _CONTEXT if same > LONGEST // 2 else 0
    return excerpt(first, start), excerpt(second, start)
