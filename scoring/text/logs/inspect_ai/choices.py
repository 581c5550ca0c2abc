"""Multiple choice, where Inspect names the choices A to Z, and from the 27th on 1, 2 and so on."""

import re
from collections.abc import Mapping, Sequence
from string import ascii_uppercase

from scoring.text.logs.inspect_ai.schema import Score

_SCORER = "choice"
_LABEL = re.compile(r"[A-Z]|\d{1,4}")
_LABELS = re.compile(r"[A-Z\d, ]+|[a-z]")
_ANSWER_LINE = re.compile(r"(?i:answer) *: *([A-Z](?: *, *[A-Z])*)\b")


def right_choices(targets: Sequence[str], choices: Sequence[str]) -> Sequence[str]:
    """Targets that are no labels stay as they are."""
    places = [() if len(target) > 1 and target in choices else _places(target, choices) for target in targets]
    return [choices[at] for own in places for at in own] if all(places) else targets


def chosen(reply: str, scores: Mapping[str, Score], choices: Sequence[str]) -> Sequence[int] | None:
    """What Inspect's scorer of choices saw, or else what the reply plainly says. `None` where neither tells."""
    if _SCORER in scores and (answer := scores[_SCORER].answer) is not None:
        return _places(answer, choices)
    said = _ANSWER_LINE.findall(reply)[-1:] or [reply.strip()] * (len(reply.strip()) == 1)
    return (_places(said[0], choices) or None) if said else None


def _places(labels: str, choices: Sequence[str]) -> Sequence[int]:
    """Empty unless all are labels of these choices."""
    if not _LABELS.fullmatch(labels):
        return []
    places = [
        len(ascii_uppercase) - 1 + int(label) if label.isdigit() else ascii_uppercase.index(label)
        for label in _LABEL.findall(labels.upper())
    ]
    return sorted(set(places)) if all(at < len(choices) for at in places) else []
