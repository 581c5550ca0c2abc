"""The type names that Open IE uses in brat's standoff format."""

import re

from scoring.formats.brat import UNANCHORED

# In a system's file: a gold relation that the system missed, written only to carry labels.
MISSED_GOLD = "MissedGold"
# A note with the JSON that brat has no place for, such as the confidence.
DATA = "TupleData"
# Begins the comment of a part whose text is not that of its spans.
TRUE_TEXT = "text="

_VERBATIM = "Class-"


def attribute_of(error_class: str) -> str:
    """`wrong_boundaries` is `WrongBoundaries`. A name that would not come back from that form keeps its spelling."""
    name = error_class.title().replace("_", "")
    if re.fullmatch("[A-Za-z]+", name) and name not in (UNANCHORED, MISSED_GOLD) and class_of(name) == error_class:
        return name
    return _VERBATIM + re.sub(r"\s", "_", error_class)


def class_of(attribute: str) -> str:
    if attribute.startswith(_VERBATIM):
        return attribute.removeprefix(_VERBATIM)
    return re.sub("(?<=[a-zA-Z])(?=[A-Z])", "_", attribute).lower()
