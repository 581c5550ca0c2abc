"""A session in its task's history: its state and its people decide who sees what."""

from annotations.models import AnnotationSession
from evalhub.accounts.models import User
from evalhub.benchmarks import history


def record(session: AnnotationSession, text: str, *, by: User | None) -> None:
    history.record(session.eval_set.task, history.Subject.ACCESS, text, by=by)
