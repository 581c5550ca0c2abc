"""Places Appraise's spans in a text. A browser counted them, so an emoji took two places."""

from scoring.human.formats.appraise import Mark
from scoring.human.ratings import ErrorSpan


def fits(mark: Mark, text: str) -> bool:
    """A span may reach one place past the text, where Appraise shows its marker for missing content."""
    return max(mark.first or 0, mark.last or 0) <= len(text.encode("utf-16-le")) // 2


def placed(mark: Mark, text: str) -> ErrorSpan:
    """A span that does not fit marks nothing, and its comment says where it was."""
    if not fits(mark, text):
        comment = f"Marked from {mark.first} to {mark.last}, beyond the end of this text. {mark.comment}".strip()
        return ErrorSpan(severity=mark.severity, comment=comment)
    first, last = sorted(len(text) if unit is None else _character_at(unit, text) for unit in (mark.first, mark.last))
    if first == len(text):
        return ErrorSpan(severity=mark.severity, missing=True, comment=mark.comment)
    return ErrorSpan(severity=mark.severity, start=first, end=min(last + 1, len(text)), comment=mark.comment)


def _character_at(unit: int, text: str) -> int:
    """It is the number of whole characters before that UTF-16 unit."""
    return len(text.encode("utf-16-le")[: 2 * unit].decode("utf-16-le", errors="ignore"))
