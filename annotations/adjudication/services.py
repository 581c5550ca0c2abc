"""Where raters disagree, and the separate record that settles it. The caller has checked that the user manages."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotations.labels import services as label_services
from annotations.labels.targets import Place
from annotations.models import AnnotationSession, Assignment, ErrorLabel, Rater
from annotations.models.raters import full_name
from annotations.rating.protocols.registry import protocol_of
from annotations.sessions import claims
from annotations.sessions.assignments import assign
from annotations.sessions.rater_names import names_stamp
from annotations.sessions.results.accepted import CHOSEN_FROM
from annotations.sessions.results.counting import SET_ASIDE, counted, finished
from annotations.sessions.results.judgements import Judgement, load_judgements
from annotations.sessions.results.ratings import SessionRatings
from annotations.sessions.results.scores import refresh_scores
from evalhub.accounts.models import User
from evalhub.benchmarks.caching import cached
from scoring.errors import InputError
from scoring.human.agreement import disagreement, unanimous_spans


@dataclass(frozen=True, slots=True)
class Dispute:
    """An item whose raters differ, or that has an adjudication. `item` is its `Assignment.item`."""

    item: str
    position: int
    systems: tuple[str, ...]
    # The highest value that a rater gave minus the lowest, and the share of the errors that not all of them marked.
    gap: float
    disputed: float
    raters: int
    # Who settled it, if anyone has and that counts.
    adjudicator: str
    set_aside: bool


class Outdated(InputError):
    """The item is no longer as the lead saw it."""


def disagreements(session: AnnotationSession) -> list[Dispute]:
    """The worst first, settled or not. Only original ratings are compared."""
    ratings = SessionRatings(session)
    aside = _adjudications(session).filter(private__has_key=SET_ASIDE)

    def find() -> list[Dispute]:
        groups: dict[str, list[Judgement]] = defaultdict(list)
        for each in ratings.originals:
            groups[each.item].append(each)
        uncounted = load_judgements(aside, ratings.tree, ratings.names)[Assignment.Purpose.ADJUDICATION]
        adjudications = {each.item: each for each in uncounted} | ratings.adjudications
        found = []
        for item in {*groups, *adjudications}:
            group, settled = groups[item], ratings.adjudications.get(item)
            gap, disputed = _differences(ratings, group)
            if gap or disputed or item in adjudications:
                first = adjudications.get(item) or group[0]
                state = (settled.rater if settled else "", item in adjudications and not settled)
                found.append(
                    Dispute(item, first.position, tuple(sorted(first.systems)), gap, disputed, len(group), *state)
                )
        return sorted(found, key=lambda each: (-each.gap, -each.disputed, each.position, blind_order(each.item)))

    aside_ids = tuple(aside.order_by("pk").values_list("pk", flat=True))
    return cached(("disputes", ratings.stamp(), names_stamp(session), aside_ids), find)


def _differences(ratings: SessionRatings, group: Sequence[Judgement]) -> tuple[float, float]:
    parts = (ratings.protocol.parts(each.rating(ratings.protocol), each.response) for each in group)
    found = [disagreement(same, ratings.value) for same in zip(*parts, strict=True)]
    return sum(gap for gap, _ in found), max((share for _, share in found), default=0)


def blind_order(item: str) -> bytes:
    """A key to sort an example's items by. Their names or ids would put the systems in the same order every time."""
    return salted_hmac("blind order", item, algorithm="sha256").digest()


def _adjudications(session: AnnotationSession) -> QuerySet[Assignment]:
    return finished(session.assignments.filter(purpose=Assignment.Purpose.ADJUDICATION))


def adjudication_of(session: AnnotationSession, item: str) -> Assignment | None:
    """The item's adjudication, also if it is set aside."""
    return _adjudications(session).filter(item=item).select_related("rater__user").first()


def ratings_of(session: AnnotationSession, item: str) -> list[Assignment]:
    """The ratings that count. An adjudication may have accepted one that no longer does, so with it come all."""
    own = session.assignments.filter(item=item, purpose=Assignment.Purpose.RATING)
    shown = finished(own) if adjudication_of(session, item) else counted(own)
    return list(shown.order_by(full_name("rater__")))


def fingerprint(session: AnnotationSession, item: str) -> str:
    """It stands for all that a lead sees of an item. Its first part is for the adjudication, its second for ratings."""
    settled, ratings = adjudication_of(session, item), ratings_of(session, item)
    counting = counted(session.assignments.filter(item=item)).exclude(purpose=Assignment.Purpose.CHECK)
    work = (
        [(each.pk, each.response) for each in ratings],
        list(labels_of(ratings).prefetch_related(None).values_list("pk", "version")),
        sorted(counting.values_list("pk", flat=True)),
    )
    digest = salted_hmac("adjudication", repr(work), algorithm="sha256").hexdigest()
    return f"{settled.pk}.{settled.version}-{digest}" if settled else f"-{digest}"


def _lock_as_seen(session: AnnotationSession, item: str, seen: str | None) -> None:
    claims.lock(session)
    if seen is None or seen == (now := fingerprint(session, item)):
        return
    if seen.partition("-")[0] == now.partition("-")[0]:
        what = "The ratings of this item have changed"
    elif settled := adjudication_of(session, item):
        what = f"{settled.rater} has settled this item"
    else:
        what = "The adjudication of this item has been withdrawn"
    raise Outdated(f"{what} since you opened the page, so nothing was saved.")


def unanimous_labels(session: AnnotationSession, item: str) -> list[UUID]:
    """The keys of one rater's labels for the errors that all raters gave the same classes and severity."""
    ratings = SessionRatings(session)
    group = load_judgements(ratings.assignments.filter(item=item), ratings.tree, ratings.names)
    marked = [
        replace(
            each.rating(ratings.protocol),
            spans=tuple(
                replace(span, details={**span.details, "label": pk})
                for pk, span in zip(each.labels, each.spans, strict=True)
            ),
        )
        for each in group[Assignment.Purpose.RATING]
    ]
    ids = [span.details["label"] for span in unanimous_spans(marked)]
    return list(ErrorLabel.objects.filter(pk__in=ids).order_by("pk").values_list("key", flat=True))


def rivals(labels: Iterable[ErrorLabel]) -> dict[str, list[str]]:
    """By key, other raters' labels for the same error: in the same place, with a class in common or both with none."""
    by_place = defaultdict(list)
    for label in labels:
        classes = {each.slug for each in label.classes.all()} or {""}
        by_place[label.prediction_id, Place.of(label)].append((label, classes))
    return {
        str(label.key): [
            str(other.key) for other, theirs in group if other.assignment_id != label.assignment_id and classes & theirs
        ]
        for group in by_place.values()
        for label, classes in group
    }


def labels_of(ratings: Iterable[Assignment | int]) -> QuerySet[ErrorLabel]:
    return ErrorLabel.objects.live().filter(assignment__in=ratings).prefetch_related("classes").order_by("pk")


@transaction.atomic
def adjudicate(
    *,
    session: AnnotationSession,
    user: User,
    item: str,
    accept: int | None = None,
    labels: Sequence[UUID | str] = (),
    response: dict[str, Any] | None = None,
    seen: str | None = None,
) -> Assignment:
    """Settle an item: with the whole rating whose id is `accept`, or with the raters' `labels` and a `response`.

    The labels are copied, so the originals stay. A preference counts places as the item's first rater saw them.
    Settling an item again replaces the earlier result. `seen` is the item's `fingerprint` as the lead saw it.
    """
    _lock_as_seen(session, item, seen)
    originals = {each.pk: each for each in ratings_of(session, item)}
    if not originals or accept not in (None, *originals):
        raise InputError("This item has no such finished rating.")
    model = originals[accept] if accept else next(iter(originals.values()))
    offered = labels_of([accept] if accept else originals)
    by_key = {str(label.key): label for label in offered.select_related("severity", "prediction__run")}
    keys = list(by_key) if accept else list(dict.fromkeys(map(str, labels)))
    if unknown := [key for key in keys if key not in by_key]:
        raise InputError(f"No rater of this item has a label with the key {unknown[0]}.")
    if any(rivals(by_key[key] for key in keys).values()):
        raise InputError("Two ticked labels have the same span and class, so one error would count twice. Untick one.")
    _release_adjudications(session, item)
    shown = [output.prediction for output in model.outputs.select_related("prediction")]
    rater = Rater.objects.of(user)
    settled = assign(session=session, rater=rater, predictions=shown, purpose=Assignment.Purpose.ADJUDICATION)
    for order, prediction in enumerate(shown):
        settled.outputs.filter(order=order).update(prediction=prediction)
    settled.response = protocol_of(session).check_response(
        session, settled, model.response if accept else response or {}
    )
    for earlier in settled.labels.filter(deleted_at=None):
        label_services.delete_label(label=earlier, user=user)
    for key in keys:
        label_services.add_label(assignment=settled, prediction=by_key[key].prediction, draft=_copy(by_key[key]))
    settled.state, settled.submitted_at = Assignment.State.SUBMITTED, timezone.now()
    settled.private = {CHOSEN_FROM: [accept] if accept else list(originals)}
    settled.version += 1
    settled.save()
    refresh_scores(session=session)
    return settled


@transaction.atomic
def withdraw(*, session: AnnotationSession, item: str, seen: str | None = None) -> None:
    """Let the item's own ratings count again."""
    _lock_as_seen(session, item, seen)
    if not adjudication_of(session, item):
        raise Outdated("This item has no adjudication to withdraw.")
    _release_adjudications(session, item)
    refresh_scores(session=session)


def _release_adjudications(session: AnnotationSession, item: str) -> None:
    settled = session.assignments.filter(item=item, purpose=Assignment.Purpose.ADJUDICATION)
    settled.update(state=Assignment.State.RELEASED)


def _copy(label: ErrorLabel) -> label_services.Draft:
    content = label_services.content_of(label)
    extra = {**label.extra, "accepted": str(label.key)}
    return label_services.Draft(Place.of(label), content["classes"], content["severity"], label.comment, extra=extra)
