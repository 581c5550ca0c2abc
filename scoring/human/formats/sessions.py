"""Keeps apart the sessions whose ratings share a file. Each has its own protocol, weights and scores."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from scoring.errors import InputError
from scoring.human.formats import fields
from scoring.human.ratings import Rating

MAX_SESSIONS = 500

# The key in a rating's details.
SESSION = "session"
_NUMBERED_RATER = re.compile(r".+ \(session ([0-9]{1,18})\)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class SessionDescription:
    id: int = 0
    name: str = ""
    # Its labels were made on the examples page, so they are no sample.
    standing: bool = False
    options: dict[str, Any] = field(default_factory=dict)
    # The least weight of a major error, where that is not the standard one.
    major: float | None = None
    # Ratings alone do not tell a score of 100 from the answer "right".
    protocol: str = ""

    def mark(self, rating: Rating, *, among_others: bool) -> Rating:
        """One person may have rated an output in two sessions, so there the rater's name says which is meant."""
        stated = {name: value for name, value in asdict(self).items() if value}
        rater = rating.rater + self._suffix if among_others else rating.rater
        return replace(rating, rater=rater, details={**rating.details, SESSION: stated})

    def unmark(self, rating: Rating) -> Rating:
        details = {name: value for name, value in rating.details.items() if name != SESSION}
        return replace(rating, rater=rating.rater.removesuffix(self._suffix), details=details)

    @property
    def _suffix(self) -> str:
        return f" (session {self.id})"


def by_session(ratings: Sequence[Rating], file: str) -> list[tuple[SessionDescription, list[Rating]]]:
    """The oldest comes first. Where no session is described, the raters' names may still tell them apart."""
    numbered = all(_NUMBERED_RATER.fullmatch(rating.rater) for rating in ratings)
    sessions: dict[int, SessionDescription] = {}
    own = defaultdict(list)
    for rating in ratings:
        try:
            session = _session_of(rating, numbered)
        except ValueError as error:
            raise InputError(f"describes a session wrongly: {error}", file=file) from error
        own[session.id].append(sessions.setdefault(session.id, session).unmark(rating))
    if len(sessions) > MAX_SESSIONS:
        raise InputError(f"has over {MAX_SESSIONS} sessions, the limit.", file=file)
    return [(sessions[number], own[number]) for number in sorted(sessions)]


def _session_of(rating: Rating, numbered: bool) -> SessionDescription:
    stated = rating.details.get(SESSION)
    if isinstance(stated, dict):
        return SessionDescription(
            fields.get(stated, "id", int),
            fields.get(stated, "name", str),
            fields.get(stated, "standing", bool),
            fields.get(stated, "options", dict),
            stated.get("major"),
            fields.get(stated, "protocol", str),
        )
    if numbered and (found := _NUMBERED_RATER.fullmatch(rating.rater)):
        return SessionDescription(int(found[1]), f"Imported session {found[1]}")
    return SessionDescription()
