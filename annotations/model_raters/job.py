"""The job in which a model rates a session. It may be killed or run twice: each item is paid for and stored once."""

from collections.abc import Sequence
from functools import partial
from itertools import islice

from django.db.models import Q

from annotations.model_raters.items import ModelItem, Questionnaire
from annotations.model_raters.ratings import model_work
from annotations.model_raters.services import ACTION, RETRY_FAILED, count_items, questionnaire_of, rater_name
from annotations.model_raters.storing import CONSENT, store_verdicts
from annotations.models import AnnotationSession, Assignment, Rater
from annotations.sessions.results.scores import refresh_scores
from evalhub.benchmarks.models import Run
from evalhub.jobs import queue
from evalhub.judging import spending
from evalhub.judging.models import Consent
from scoring.execution.chunks import chunked
from scoring.execution.progress import listening
from scoring.judge.asking import Asker, Stopped

_ITEMS_AT_ONCE = 200


def _rate(lease: queue.Lease) -> None:
    session = AnnotationSession.objects.filter(pk=lease.job.params["session"]).first()
    if session is None:
        return
    consent = Consent.objects.get(pk=lease.job.params["consent"])
    questionnaire = questionnaire_of(session, consent.runs, sends_references=consent.sends_references)
    try:
        with spending.asking(consent, lease) as asker:
            asker.retry_failed = consent.subject.get(RETRY_FAILED, False)
            model, _ = Rater.objects.get_or_create(kind=Rater.Kind.MODEL, name=rater_name(consent.model))
            is_settled = Q(state=Assignment.State.SUBMITTED) | Q(**{f"private__{CONSENT}": consent.pk})
            done = set(model_work(session).filter(is_settled, rater=model).values_list("item", flat=True))
            total, count = count_items(session, list(Run.objects.filter(pk__in=consent.runs))), len(done)
            due = (item for some in chunked(session.positions) for item in questionnaire.items_at(some, but=done))
            for items in chunked(due, _ITEMS_AT_ONCE):
                lease.progress = min(1, count / total)
                try:
                    with listening(partial(_advance, lease, lease.progress, len(items) / total)):
                        _ask_and_store(items, asker, questionnaire, model, consent)
                except Stopped:
                    # What has been paid for is kept.
                    answered = [item for item in items if not asker.estimate(item.questions).requests]
                    _ask_and_store(answered, asker, questionnaire, model, consent)
                    raise
                count += len(items)
    finally:
        session.refresh_from_db(fields=["state"])
        refresh_scores(session=session)


def _advance(lease: queue.Lease, start: float, width: float, share: float) -> None:
    lease.progress = min(1, start + width * share)


def _ask_and_store(
    items: Sequence[ModelItem], asker: Asker, questionnaire: Questionnaire, model: Rater, consent: Consent
) -> None:
    replies = iter(asker.ask([question for item in items for question in item.questions]))
    verdicts = [(item, questionnaire.read(item, list(islice(replies, len(item.questions))))) for item in items]
    store_verdicts(session=questionnaire.session, model=model, verdicts=verdicts, consent_id=consent.pk)


JOB_HANDLERS = [queue.JobHandler(ACTION, _rate)]
