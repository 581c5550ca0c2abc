"""A session's scores as ordinary `Score` rows, which every page and route of its set then shows."""

from dataclasses import replace
from textwrap import shorten

from django.db.models import QuerySet

from annotations.model_raters.scores import ModelScores, stored_model_scores
from annotations.models import AnnotationSession
from annotations.rating.protocols.registry import protocol_of
from annotations.reports.swaying import Swaying
from annotations.sessions.access import shows_scores
from annotations.sessions.results.gold import gold_of, store_gold
from annotations.sessions.results.measures import FROM_APPRAISE, own_measure
from annotations.sessions.results.ratings import SessionRatings
from evalhub.benchmarks.models import EvalSet, Job, Score
from evalhub.jobs import queue
from evalhub.scores.scheduling import score_columns
from scoring.human.metrics.human import Human, human_statistics
from scoring.metric import Gold

ACTION = "human_scores"


def refresh_scores(*, session: AnnotationSession) -> Job | None:
    """Call it after anything that changes which ratings count, what they weigh, or the session's name or state."""
    if not shows_scores(session):
        queue.forget_failed(Job.objects.filter(key=queue.make_key(ACTION, session.pk)))
        if (stored := _stored(session) | stored_model_scores(session)).exists():
            stored.delete()
        return None
    return queue.enqueue(
        action=ACTION,
        title=f"Scores of {session.name}",
        key=queue.make_key(ACTION, session.pk),
        params={"session": session.pk},
        task=session.eval_set.task,
        eval_set=session.eval_set,
    )


def human_metric(session: AnnotationSession) -> Human:
    """A set's first session of a protocol has the measure's plain name, like `mqm`; later ones add their id."""
    own = own_measure(session)
    if FROM_APPRAISE in session.options:
        return own
    earlier = session.eval_set.sessions.filter(standing=False, protocol=session.protocol, pk__lt=session.pk)
    is_later = earlier.exclude(options__has_key=FROM_APPRAISE).exists()
    return replace(
        own,
        measure=f"{own.measure}_{session.pk}" if is_later else own.measure,
        title=f"{own.title} · {shorten(session.name, 28, placeholder='…')}",
    )


def _name(session: AnnotationSession) -> str:
    return f"human:{session.pk}"


def session_id_of(score: Score) -> int | None:
    """`None` unless it is the score of a session's people."""
    kind, _, session = score.name.partition(":")
    return int(session) if kind == "human" and session.isdecimal() and score.metric == Human.name else None


def _stored(session: AnnotationSession) -> QuerySet[Score]:
    return Score.objects.filter(run__eval_set=session.eval_set_id, name=_name(session))


def _store(lease: queue.Lease) -> None:
    session = AnnotationSession.objects.filter(pk=lease.job.params["session"]).first()
    if session is None:
        return
    if not protocol_of(session).rates_outputs:
        _store_as_gold(lease, session)
        return
    ratings, metric, eval_set = SessionRatings(session), human_metric(session), session.eval_set
    stamp = ratings.stamp()
    if protocol_of(session).weighs_errors and session.taxonomy.original_id:
        metric = replace(metric, weights=session.taxonomy.slug)
    models = ModelScores(session, metric)
    metric = replace(metric, swayed=Swaying.of(session).ratings)
    signature = f"{metric.signature(Gold([]))}|adjudicated:{len(ratings.adjudications)}|session:{session.name}"
    columns = {
        ratings.runs[system]: score_columns(eval_set, metric, human_statistics(values, eval_set.size))
        for system, values in ratings.item_values().items()
    }
    with lease.finishing():
        session = AnnotationSession.objects.select_for_update().get(pk=session.pk)
        kept = columns if shows_scores(session) else {}
        _stored(session).exclude(run__in=kept).delete()
        for run, own in kept.items():
            defaults = {**own, "signature": signature, "revision": None, "origin": Score.Origin.PEOPLE}
            Score.objects.update_or_create(run=run, name=_name(session), defaults=defaults)
        if shows_scores(session):
            models.store()
    # A refresh that was asked for while this job ran queued no new job, so check for changes.
    if SessionRatings(session).stamp() != stamp or session.eval_set.size != eval_set.size or models.are_outdated():
        refresh_scores(session=session)


def _store_as_gold(lease: queue.Lease, session: AnnotationSession) -> None:
    """The set's sessions of one protocol are pooled, so that a second one adds raters and replaces none."""

    def pooled() -> list[SessionRatings]:
        sessions = session.eval_set.sessions.filter(protocol=session.protocol).order_by("pk")
        return [SessionRatings(each) for each in sessions if shows_scores(each)]

    protocol, ratings = protocol_of(session), pooled()
    stamps = [each.stamp() for each in ratings]
    gold = gold_of(protocol, (judgement for each in ratings for judgement in each.final))
    with lease.finishing():
        store_gold(
            eval_set=EvalSet.objects.select_for_update().get(pk=session.eval_set_id), protocol=protocol, gold=gold
        )
    if [each.stamp() for each in pooled()] != stamps:
        refresh_scores(session=session)


JOB_HANDLERS = [queue.JobHandler(ACTION, _store, scores_whole_set=True)]
