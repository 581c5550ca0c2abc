"""What the reasons of a score must be like. No refusal quotes one, since it may quote the gold."""

from scoring.data import OutsideScore
from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.json_text import check_storable


def checked_reasons(score: OutsideScore) -> list[str]:
    """One text for each value, or none at all if every one is blank or `None`."""
    if score.reasons and len(score.reasons) != len(score.values):
        raise InputError(f"{score.name} has {len(score.values):,} values, but {len(score.reasons):,} reasons.")
    for number, reason in enumerate(score.reasons, 1):
        what = f"Reason {number} of {score.name}"
        if not isinstance(reason, str | None):
            raise InputError(f"{what} must be a text or null.")
        if len(reason or "") > limits.MAX_LINE_CHARACTERS:
            raise InputError(f"{what} is longer than {limits.MAX_LINE_CHARACTERS:,} characters, the limit.")
        check_storable(reason, what)
    reasons = [(reason or "").strip() for reason in score.reasons]
    return reasons if any(reasons) else []
