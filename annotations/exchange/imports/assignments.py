"""Ratings from a file, regrouped as the assignments that they were."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from annotations.models import AnnotationSession, Assignment, Rater
from annotations.rating.protocols.base import Protocol
from annotations.rating.protocols.registry import protocols
from scoring.errors import InputError
from scoring.human.formats.records import RatedSet
from scoring.human.model_labelled import kept_suggesters, kept_with_rating, model_of
from scoring.human.ratings import ADJUDICATION, COMPARISONS, ENDED, LATEST_TIME, ErrorSpan, Rating

# The rater of an adjudication has this suffix, since that person may have rated the item too.
ADJUDICATOR_SUFFIX = " (adjudication)"


@dataclass(frozen=True, slots=True)
class ImportedAssignment:
    rater: str
    purpose: str
    position: int
    systems: tuple[str, ...]
    response: dict[str, Any]
    spans: tuple[ErrorSpan, ...] = ()
    # For an attention check: whether it was passed, and which of its item's checks it is.
    passed: bool | None = None
    number: int = 0
    # `None` where the file does not say.
    submitted_at: datetime | None = None
    # What a model said beside its rating, or whose suggestions a person saw.
    said: dict[str, Any] = field(default_factory=dict)

    @property
    def by(self) -> tuple[str, str]:
        """Its rater's kind and name."""
        return str(Rater.Kind.MODEL if self.purpose == Assignment.Purpose.MODEL else Rater.Kind.IMPORTED), self.rater


def protocol_for(ratings: Sequence[Rating], stated: str) -> Protocol:
    """Of the protocols that ask for what these ratings hold, the one that their file states, or else the first."""
    outputs = 2 if any(COMPARISONS in rating.details for rating in ratings) else 1
    scored = outputs == 1 and any(rating.score is not None for rating in ratings)
    fitting = [
        each for each in protocols().values() if (each.outputs_per_item, "score" in each.fields) == (outputs, scored)
    ]
    return next((each for each in fitting if each.name == stated and each.rates_outputs), fitting[0])


def regroup(rated: RatedSet, protocol: Protocol, file: str) -> list[ImportedAssignment]:
    outputs = {system.name: system.outputs for system in rated.dataset.systems}
    found: dict[tuple[Any, ...], ImportedAssignment] = {}
    unsaved = AnnotationSession(), Assignment()
    for rating in rated.ratings:
        try:
            for work in _assignments_in(rating, protocol):
                if not all(system in outputs and outputs[system][work.position] for system in work.systems):
                    raise InputError("The file lacks the output that it was compared with.")
                if work.purpose != Assignment.Purpose.CHECK:
                    protocol.check_response(*unsaved, work.response)
                key = (work.rater, work.purpose, work.number, work.position, *sorted(work.systems))
                if found.setdefault(key, work) != work:
                    raise InputError("Another line says otherwise about the same judgement.")
        except InputError as error:
            example = rated.dataset.examples[rating.item.example]
            segment = " ".join(filter(None, [example.document, *map(str, example.facts.values())]))
            cause = f"the rating by {rating.rater} of {rating.item.system} on segment {segment}: {error}"
            raise InputError(cause, file=file) from error
    return list(found.values())


def _assignments_in(rating: Rating, protocol: Protocol) -> Iterator[ImportedAssignment]:
    system, position = rating.item
    model = model_of(rating)
    for number, passed in enumerate(() if model else rating.checks):
        yield ImportedAssignment(
            rating.rater, Assignment.Purpose.CHECK, position, (system,), {}, passed=passed, number=number
        )
    if rating.check_only:
        return
    rater, purpose = rating.rater, Assignment.Purpose.RATING
    if model:
        rater, purpose = model, Assignment.Purpose.MODEL
    elif rating.details.get(ADJUDICATION):
        rater, purpose = rater.removesuffix(ADJUDICATOR_SUFFIX), Assignment.Purpose.ADJUDICATION
    if protocol.outputs_per_item == 1:
        response = {} if rating.score is None else {"score": rating.score}
        ended = rating.details.get(ENDED)
        at = datetime.fromtimestamp(ended, UTC) if isinstance(ended, float) and 0 <= ended <= LATEST_TIME else None
        said = kept_with_rating(rating.details) if model else kept_suggesters(rating.details)
        yield ImportedAssignment(
            rater, purpose, position, (system,), response, rating.spans, submitted_at=at, said=said
        )
        return
    comparisons = rating.details.get(COMPARISONS)
    if not isinstance(comparisons, list) or not all(_is_comparison(each, system) for each in comparisons):
        raise InputError(f'It needs "{COMPARISONS}" in its details, each with "against", "place" and "response".')
    for each in comparisons:
        shown = (each["against"], system) if each["place"] else (system, each["against"])
        said = kept_with_rating(each) if model else {}
        yield ImportedAssignment(rater, purpose, position, shown, each["response"], said=said)


def _is_comparison(value: Any, system: str) -> bool:
    return (
        isinstance(value, dict)
        and isinstance(value.get("against"), str)
        and value["against"] != system
        and value.get("place") in (0, 1)
        and "response" in value
    )
