"""What marks a session as the check of a judge."""

from dataclasses import asdict, dataclass

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.http import urlencode

from annotations.models import AnnotationSession
from evalhub.benchmarks.models import EvalSet

# The key of a `Check` in `AnnotationSession.options`.
JUDGE_CHECK = "judge_check"
# With a session's id, it names that session's ratings in the parameter `people`.
SESSION = "session:"


@dataclass(frozen=True)
class Check:
    """The judge as it was when the session began, and the precision that was wanted."""

    judge: str
    signature: str
    margin: float
    # Whether the judge saw an example's neighbours in its document. Only then do raters.
    saw_neighbours: bool = False

    def as_options(self) -> dict[str, object]:
        return {JUDGE_CHECK: asdict(self)}


def check_of(session: AnnotationSession) -> Check | None:
    stored = session.options.get(JUDGE_CHECK)
    return Check(**stored) if stored else None


def checks_among(sessions: QuerySet[AnnotationSession]) -> QuerySet[AnnotationSession]:
    return sessions.filter(options__has_key=JUDGE_CHECK)


def report_url(eval_set: EvalSet, judge: str, session: AnnotationSession | None = None) -> str:
    query = {"judge": judge, **({"people": f"{SESSION}{session.pk}"} if session else {})}
    return f"{reverse('judge-check', args=[eval_set.task.slug, eval_set.slug])}?{urlencode(query)}"


def report_url_of(session: AnnotationSession) -> str:
    """Empty for a session that checks no judge."""
    check = check_of(session)
    return report_url(session.eval_set, check.judge, session) if check else ""
