"""Setting a session up, and changing its size and state. The caller has checked that the lead may."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotations.models import AnnotationSession
from annotations.rating.drafts import submit_postponed
from annotations.rating.model_errors import checked_sources
from annotations.rating.protocols.registry import get_protocol, protocol_of
from annotations.sessions import claims, documents, invitations, plans, samples, team, unclaimed_work
from annotations.sessions.access import leads
from annotations.sessions.history import record
from annotations.sessions.results.scores import refresh_scores
from annotations.taxonomies.queries import default_taxonomy, get_taxonomy
from evalhub.accounts.models import User
from evalhub.benchmarks.models import EvalSet
from evalhub.benchmarks.run_names import Runs
from scoring.errors import InputError
from scoring.formats.names import checked_name
from scoring.metric import Mask

State = AnnotationSession.State


def create_session(
    *,
    eval_set: EvalSet,
    creator: User | None,
    name: str,
    systems: Sequence[str] = (),
    slice_query: str = "",
    sample: int | None = None,
    seed: int | None = None,
    protocol: str = "mqm",
    options: Mapping[str, Any] | None = None,
    taxonomy: str = "",
    guidelines: str = "",
    annotators: Sequence[User] = (),
    overlap: int = 1,
    blind: bool = True,
    suggestions: bool = False,
    suggested_by: Sequence[str] = (),
    check_share: float = 0,
    invite: bool = False,
    whole_documents: bool = False,
    sample_documents: int | None = None,
    first_segments: int | None = None,
    among: Mask | None = None,
    marks: Mapping[str, Any] | None = None,
) -> AnnotationSession:
    """No `systems` means all. `sample` examples are drawn at random from the slice; without it, all are rated.

    With `whole_documents`, which the next two arguments imply, documents are drawn until they hold `sample` examples.
    `among` narrows the slice. `marks` are stored beside the protocol's options.
    """
    if not 0 <= check_share <= 1:
        raise InputError(f"The share of examples with an attention check is from 0 to 1, not {check_share}.")
    chosen = get_protocol(protocol)
    whole = None
    if whole_documents or sample_documents is not None or first_segments is not None:
        whole = documents.WholeDocuments(sample_documents, first_segments)
    if sample is None and sample_documents is None:
        seed = None
    elif seed is None:
        seed = new_seed()
    selection = plans.select(creator or User(is_superuser=True), eval_set, slice_query, systems)
    plan = plans.plan(
        selection, chosen, systems=systems, sample=sample, seed=seed, overlap=overlap, whole=whole, among=among
    )
    session = AnnotationSession(
        eval_set=eval_set,
        name=checked_name(name, "session"),
        taxonomy=get_taxonomy(eval_set.task, taxonomy) if taxonomy else default_taxonomy(eval_set.task),
        protocol=chosen.name,
        options={**chosen.check_options(options or {}), **(marks or {})},
        guidelines=guidelines,
        overlap=overlap,
        blind=blind,
        suggestions=suggestions,
        check_share=check_share,
        whole_documents=whole is not None,
        first_segments=first_segments,
        positions=plan.positions,
        item_count=plan.items,
        slice_query=plan.slice_query,
        frame=samples.pack(plan.frame),
        sample_seed=seed,
        sampled_at=None if seed is None else timezone.now(),
        created_by=creator,
    )
    session.suggested_by = _checked_suggesters(session, suggested_by)
    with transaction.atomic():
        session.save()
        session.runs.set(plan.runs)
        documents.store(session, plan.documents)
        team.add_people(session=session, users=annotators, by=creator)
        unclaimed_work.requeue(session, plan.positions)
        if invite:
            invitations.renew(session=session, by=creator)
    return session


def _checked_suggesters(session: AnnotationSession, sources: Sequence[str]) -> list[str]:
    if sources and not protocol_of(session).takes_spans(session):
        raise InputError("Raters mark no errors in this session, so a model's errors cannot be suggested to them.")
    added = checked_sources(session.eval_set, [name for name in sources if name not in session.suggested_by])
    return [*(name for name in session.suggested_by if name in sources), *added]


def new_seed() -> int:
    return secrets.randbelow(1_000_000)


@transaction.atomic
def set_state(*, session: AnnotationSession, state: str, by: User | None = None, seen: str | None = None) -> bool:
    """Pause, resume, close or reopen. Closing takes unfinished work back, and switches the invitation off.

    `seen` is the state that the lead last saw: only one who knows that it is closed reopens it. Returns whether the
    state has changed.
    """
    if state not in State.values:
        raise InputError(f"A session is {', '.join(State.values)}, not {state!r}.")
    claims.lock(session)
    if (before := session.state) == state:
        return False
    if state != State.CLOSED and seen not in (None, before):
        raise InputError(f"The session is {before} by now, so nothing was changed.")
    if state == State.CLOSED:
        invitations.switch_off(session=session, by=by)
    session.state = state
    session.closed_at = timezone.now() if state == State.CLOSED else None
    if state == State.CLOSED:
        claims.release(session, session.assignments.all())
    elif before == State.CLOSED:
        # An imported session has had no queue so far.
        session.item_count = unclaimed_work.requeue(session, session.positions)
    else:
        # Nobody could work during the pause, so it must not cost them their claims.
        until = timezone.now() + claims.LEASE
        session.assignments.filter(expires_at__lt=until).update(expires_at=until)
    session.save(update_fields=["state", "closed_at", "item_count"])
    if state == State.OPEN:
        submit_postponed(session=session)
    record(session, f"Set the session {session.name} to {state}", by=by)
    refresh_scores(session=session)
    return True


@transaction.atomic
def describe(
    *,
    session: AnnotationSession,
    name: str | None = None,
    guidelines: str | None = None,
    suggested_by: Sequence[str] | None = None,
) -> None:
    """An argument that is `None` leaves its field as it is."""
    session.name = session.name if name is None else checked_name(name, "session")
    session.guidelines = session.guidelines if guidelines is None else guidelines
    if suggested_by is not None:
        session.suggested_by = _checked_suggesters(session, suggested_by)
    given = {"name": name, "guidelines": guidelines, "suggested_by": suggested_by}
    session.save(update_fields=[field for field, value in given.items() if value is not None])
    refresh_scores(session=session)


@dataclass(frozen=True)
class Added:
    """What an extension really added."""

    documents: int
    examples: int
    systems: int
    raters_per_item: int
    people: int


@transaction.atomic
def extend(
    *,
    session: AnnotationSession,
    examples: int = 0,
    more_documents: int = 0,
    whole_set: bool = False,
    systems: Sequence[str] = (),
    overlap: int | None = None,
    annotators: Sequence[User] = (),
    by: User | None = None,
) -> Added:
    """More `examples` are drawn at random from those that the first were taken from, or from the `whole_set`.

    The session stays a random sample only while every example that it could rate had the same chance.
    """
    claims.lock(session)
    session.refresh_from_db(fields=["positions", "frame", "slice_query", "sample_seed", "sampled_at"])
    if session.state == State.CLOSED:
        raise InputError("This session is closed. Reopen it first.")
    if overlap is not None and overlap < session.overlap:
        raise InputError(f"Items have {session.overlap} raters already. That number can only rise.")
    if systems and not protocol_of(session).rates_outputs:
        raise InputError("This session rates no outputs. All systems are scored by its result already.")
    if more_documents and not session.whole_documents:
        raise InputError("This session rates single examples. Add examples, not documents.")
    if more_documents and examples:
        raise InputError("Say how many examples or how many documents to add, not both.")
    before = set(session.positions)
    runs = set(session.runs.all())
    added = set(Runs.of(session.eval_set).choose(systems).values()) - runs if systems else set()
    rating = session.participants.filter(left_at=None).select_related("rater__user")
    if any(not (each.rater.user and leads(each.rater.user, session)) for each in rating):
        team.require_no_hidden_reference(session, added)
    more_raters = (overlap or session.overlap) - session.overlap
    size = protocol_of(session).outputs_per_item
    counts = samples.item_counts(session.eval_set, runs | added, size)
    # Examples that only the new systems make ratable were never in the draw.
    if ((counts > 0) & (samples.item_counts(session.eval_set, runs, size) == 0)).any():
        session.sample_seed = session.sampled_at = None
    drawn = []
    if session.whole_documents and (examples or more_documents):
        drawn = _add_documents(session, more_documents or None, examples or None, counts > 0, whole_set=whole_set)
    elif examples:
        _add_examples(session, examples, counts > 0 if whole_set else None)
    session.overlap += more_raters
    session.item_count = int(counts[session.positions].sum())
    plans.check_size(session.item_count, session.overlap)
    changed = ["positions", "frame", "slice_query", "sample_seed", "sampled_at", "overlap", "item_count"]
    session.save(update_fields=changed)
    session.runs.add(*added)
    people = team.add_people(session=session, users=annotators, by=by)
    new = [position for position in session.positions if position not in before]
    unclaimed_work.requeue(session, session.positions if added or more_raters else new)
    return Added(len(drawn), len(new), len(added), more_raters, len(people))


def _add_examples(session: AnnotationSession, count: int, wider: Mask | None) -> None:
    frame = samples.frame_of(session)
    if wider is not None and (wider & ~frame).any():
        frame |= wider
        session.frame, session.slice_query = samples.pack(frame), ""
        session.sample_seed = session.sampled_at = None
    if len(session.positions) == frame.sum():
        raise InputError(f"All {len(session.positions):,} examples to choose from are in the session already.")
    if session.sample_seed is not None:
        session.positions = samples.draw(frame, len(session.positions) + count, session.sample_seed)
    else:
        frame[session.positions] = False
        session.positions = sorted([*session.positions, *samples.draw(frame, count, new_seed())])


def _add_documents(
    session: AnnotationSession, count: int | None, examples: int | None, ratable: Mask, *, whole_set: bool
) -> list[documents.Document]:
    eval_set, frame = session.eval_set, samples.frame_of(session)
    among = documents.to_choose_from(eval_set, ratable if whole_set else frame, ratable, session.first_segments)
    if ((wider := documents.mask_of(among, eval_set.size)) & ~frame).any():
        session.frame = samples.pack(frame | wider)
        session.slice_query = "" if whole_set else session.slice_query
        session.sample_seed = session.sampled_at = None
    seed = new_seed() if session.sample_seed is None else session.sample_seed
    drawn = documents.draw(among, seed=seed, documents=count, examples=examples, taken=session.positions)
    if not drawn:
        raise InputError("All the documents to choose from are in the session already.")
    session.positions = sorted([*session.positions, *documents.positions_of(drawn)])
    documents.store(session, drawn)
    return drawn
