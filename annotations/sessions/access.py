"""Who may work in a session, and who may lead it. To everyone else it does not exist."""

from django.contrib.auth.models import AnonymousUser
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404

from annotations.models import AnnotationSession, Assignment, Participant
from evalhub.accounts.models import User, Visitor
from evalhub.accounts.roles import Right, SignInRequired
from evalhub.benchmarks import access
from evalhub.benchmarks.loading import load_examples
from evalhub.benchmarks.models import EvalSet, Membership
from scoring import registry
from scoring.data import Example
from scoring.errors import InputError

WITHHELD = "You are a rater in this blind session. Its results open to you when it is closed, or you stop rating."
# In a session's options: it holds labels from another site's examples page. They are no sample, so they make no score.
UNSCORED = "unscored"

# These fields grow with the session. They are not loaded, so that a rater's requests stay small.
_LARGE_FIELDS = ("positions", "frame")


def team_sessions() -> QuerySet[AnnotationSession]:
    live = {"eval_set__ready": True, "eval_set__archived": False, "eval_set__task__archived": False}
    sessions = AnnotationSession.objects.filter(standing=False, **live)
    return sessions.select_related("eval_set__task", "taxonomy").defer(*_LARGE_FIELDS)


def _works_in(user: User) -> Q:
    joined = Q(pk__in=Participant.objects.filter(rater__user=user).values("session"))
    member = Q(eval_set__task__in=Membership.objects.filter(user=user).values("task"))
    apart = [name for name, kind in registry.kinds().items() if kind.gold_apart]
    rates_reference = Exists(
        AnnotationSession.runs.through.objects.filter(annotationsession=OuterRef("pk"), run__reference__gt="")
    )
    shows_no_gold = Q(eval_set__task__kind__in=apart) & ~Q(rates_reference)
    keeps_gold = Q(eval_set__hidden_references=False) | shows_no_gold | _leads(user)
    return joined if user.is_superuser else joined & member & keeps_gold


def _leads(user: User) -> Q:
    return Q(eval_set__task__in=access.tasks_for(user, Right.MANAGE))


def sessions_worked_by(user: User) -> QuerySet[AnnotationSession]:
    return team_sessions().filter(_works_in(user))


def sessions_led_by(user: User) -> QuerySet[AnnotationSession]:
    return team_sessions().filter(_leads(user))


def sessions_for(user: User) -> QuerySet[AnnotationSession]:
    return team_sessions().filter(_works_in(user) | _leads(user))


def is_rating(session: AnnotationSession, user: User) -> bool:
    """Whether they have joined it, still have access, and have not stopped."""
    joined = sessions_worked_by(user).filter(pk=session.pk)
    return joined.filter(participants__rater__user=user, participants__left_at=None).exists()


def leads(user: User, session: AnnotationSession) -> bool:
    return Right.MANAGE in access.rights_in(user, session.eval_set.task)


def get_session(user: Visitor, id: int, *, manage: bool) -> AnnotationSession:
    """With `manage`, for the task's managers. Without, also for participants who still have a role in the task."""
    if not isinstance(user, User):
        raise SignInRequired
    session = (sessions_led_by(user) if manage else sessions_for(user)).filter(pk=id).first()
    if session is None:
        raise Http404("There is no such session.")
    return session


def session_to_change(user: User, id: int) -> AnnotationSession:
    """For a lead's form. Its page may be older than the archiving of its set, and then the lead is told so."""
    archived = AnnotationSession.objects.filter(_leads(user), pk=id, eval_set__archived=True).first()
    if archived:
        raise InputError(f"The set {archived.eval_set.name} has been archived, so its sessions cannot be changed.")
    return get_session(user, id, manage=True)


def is_assigned(user: User, eval_set: EvalSet, position: int) -> bool:
    sessions = sessions_worked_by(user).filter(eval_set=eval_set)
    return Assignment.objects.filter(rater__user=user, session__in=sessions.values("pk"), position=position).exists()


def own_assignment(user: Visitor, id: int) -> Assignment:
    """The user's assignment in any state, with its session loaded. Adjudications are not found here."""
    if not isinstance(user, User):
        raise SignInRequired
    own = Assignment.objects.filter(rater__user=user).exclude(purpose=Assignment.Purpose.ADJUDICATION)
    assignment = own.select_related("rater").filter(pk=id).first()
    session = assignment and sessions_worked_by(user).filter(pk=assignment.session_id).first()
    if not assignment or not session:
        raise Http404("There is no such assignment.")
    assignment.session, assignment.rater.user = session, user
    return assignment


def hides_gold(assignment: Assignment) -> bool:
    eval_set = assignment.session.eval_set
    return eval_set.hidden_references and access.hides_gold(assignment.rater.user or AnonymousUser(), eval_set)


def shown_example(assignment: Assignment) -> Example:
    """The assignment's example, without the gold if that is hidden from its rater."""
    eval_set = assignment.session.eval_set
    (example,) = load_examples(eval_set, [assignment.position]).values()
    return eval_set.task.get_kind().without_gold(example) if hides_gold(assignment) else example


def shows_scores(session: AnnotationSession) -> bool:
    """A rater who may also browse the set must not learn from it how the systems of a blind session stand."""
    is_sample = not session.standing and not session.options.get(UNSCORED)
    return is_sample and (not session.blind or session.state == AnnotationSession.State.CLOSED)


def withheld_from(user: Visitor) -> QuerySet[AnnotationSession]:
    """A lead who also rates in a blind session sees no results until it is closed, or they stop rating."""
    rated = Participant.objects.filter(rater__user__pk=user.pk or 0, left_at=None).values("session")
    return AnnotationSession.objects.filter(blind=True, pk__in=rated).exclude(state=AnnotationSession.State.CLOSED)


def is_withheld(session: AnnotationSession, user: User) -> bool:
    return withheld_from(user).filter(pk=session.pk).exists()


def is_unblinded(assignment: Assignment) -> bool:
    """Whether its rater has stopped rating in this blind session since submitting it, and so may know the results."""
    if not (assignment.session.blind and assignment.submitted_at):
        return False
    has_left = Q(left_at__isnull=False) | Q(joined_at__gt=assignment.submitted_at)
    return assignment.session.participants.filter(has_left, rater=assignment.rater_id).exists()
