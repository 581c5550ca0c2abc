"""Having the server's model rate a session: what a manager is shown first, and starting and stopping it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils.functional import cached_property

from annotations.model_raters.items import Questionnaire
from annotations.model_raters.ratings import OFF_LEADERBOARD, model_work, models_in
from annotations.models import AnnotationSession, Assignment
from annotations.models.raters import MAX_NAME
from annotations.rating.protocols.base import SHOW_REFERENCE
from annotations.rating.protocols.registry import protocol_of
from annotations.sessions import claims, samples
from annotations.sessions.results.scores import refresh_scores
from evalhub.accounts.models import User
from evalhub.analysis.extensions import example_view
from evalhub.benchmarks import history
from evalhub.benchmarks.models import Job, Run
from evalhub.jobs import queue
from evalhub.judging import consents, spending
from evalhub.judging.consents import Terms
from evalhub.judging.models import Consent
from scoring.errors import InputError
from scoring.judge.asking import Asker
from scoring.judge.questions import Cost

ACTION = "model_ratings"
# In the subject of a consent.
RETRY_FAILED = "retry_failed"
# The cost of a larger session is estimated from about this many of its items.
_ESTIMATED_ITEMS = 2000


def why_unsuited(session: AnnotationSession) -> str:
    """Empty if a model can rate it."""
    protocol, eval_set = protocol_of(session), session.eval_set
    asked = ("preferred",) if protocol.outputs_per_item > 1 else ("score",)
    if not (protocol.rates_outputs and protocol.suits_models) or protocol.fields not in ((), asked):
        return f"A model cannot rate by the protocol “{protocol.label}”."
    if not example_view(eval_set.task.kind).outputs_as_text:
        return "A model rates only outputs that are text."
    return ""


@dataclass(frozen=True)
class Proposal:
    """What the server's model has yet to rate in a session, and on which terms."""

    session: AnnotationSession
    send_hidden_references: bool = False
    # Whether to pay again for replies that were refusals, or could not be used.
    retry_failed: bool = False

    @cached_property
    def _live_runs(self) -> list[Run]:
        return list(self.session.runs.live().select_related("system").defer("report").order_by("pk"))

    @property
    def _shows_references(self) -> bool:
        return SHOW_REFERENCE.of(self.session) and bool(self.session.eval_set.reference_names)

    @property
    def _rates_references(self) -> bool:
        return any(run.reference for run in self._live_runs)

    @property
    def has_hidden_references(self) -> bool:
        """Whether its people get references, beside the outputs or among them, that the set hides."""
        return self.session.eval_set.hidden_references and (self._shows_references or self._rates_references)

    @property
    def withholds(self) -> bool:
        return self.has_hidden_references and not self.send_hidden_references

    @property
    def runs(self) -> list[Run]:
        return [run for run in self._live_runs if not (self.withholds and run.reference)]

    @property
    def left_out(self) -> list[str]:
        """The systems whose outputs are hidden references."""
        return [run.system.name for run in self._live_runs if self.withholds and run.reference]

    @cached_property
    def terms(self) -> Terms:
        """Raises `InputError` where the server has no model, or the model cannot rate this session."""
        session, eval_set = self.session, self.session.eval_set
        if reason := why_unsuited(session):
            raise InputError(reason)
        asker, runs = spending.estimator(eval_set), [run.pk for run in self.runs]
        sends = (self._shows_references or self._rates_references) and not self.withholds
        if eval_set.media_names and not (eval_set.source_names or (sends and self._shows_references)):
            raise InputError("A model gets only text, and here it would get neither a source nor a reference.")
        subject = {"session": session.pk, "examples": len(session.positions), RETRY_FAILED: self.retry_failed}
        asker.retry_failed = self.retry_failed
        estimate = self._estimate(asker, questionnaire_of(session, runs, sends_references=sends))
        return Terms(eval_set, asker.endpoint, subject, sends, estimate, runs)

    @cached_property
    def items(self) -> int:
        return count_items(self.session, self.runs)

    def _estimate(self, asker: Asker, questionnaire: Questionnaire) -> Cost:
        session, step = self.session, math.ceil(self.items / _ESTIMATED_ITEMS) or 1
        rated = model_work(session).filter(
            rater__name=rater_name(asker.endpoint.model), state=Assignment.State.SUBMITTED
        )
        done = set(rated.values_list("item", flat=True))
        # Rated items stay in the sample, since they may be all of it.
        sample = list(questionnaire.items_at(session.positions[::step], but=done if step == 1 else ()))
        open_items = [item for item in sample if item.key not in done] or sample
        cost = asker.estimate([question for item in open_items for question in item.questions])
        scale = 1 if step == 1 else max(0, self.items - len(done)) / max(1, len(open_items))
        return Cost(math.ceil(cost.requests * scale), math.ceil(cost.tokens * scale))


def count_items(session: AnnotationSession, runs: Sequence[Run]) -> int:
    if not runs:
        return 0
    counts = samples.item_counts(session.eval_set, runs, protocol_of(session).outputs_per_item)
    return int(counts[session.positions].sum())


def questionnaire_of(session: AnnotationSession, runs: Sequence[int], *, sends_references: bool) -> Questionnaire:
    return Questionnaire(session, runs, references=sends_references and SHOW_REFERENCE.of(session))


def rater_name(model: str) -> str:
    return model[:MAX_NAME]


def latest_job(session: AnnotationSession) -> Job | None:
    return Job.objects.filter(key=queue.make_key(ACTION, session.pk)).order_by("pk").last()


@transaction.atomic
def start_rating(*, proposal: Proposal, budget: Cost, user: User) -> Job:
    """The model rates what it has not rated yet."""
    session, terms = proposal.session, proposal.terms
    claims.lock(session)
    if (job := latest_job(session)) and not job.finished:
        raise InputError("A model is rating this session already.")
    consent = consents.agree(
        terms=terms,
        purpose=Consent.Purpose.RATINGS,
        what=f"rate the session {session.name}",
        budget=budget,
        user=user,
    )
    return queue.enqueue(
        action=ACTION,
        title=f"Ratings of {session.name} by {terms.endpoint.model}",
        key=queue.make_key(ACTION, session.pk),
        params={"session": session.pk, "consent": consent.pk},
        task=session.eval_set.task,
        eval_set=session.eval_set,
        created_by=user,
    )


@transaction.atomic
def set_on_leaderboard(*, session: AnnotationSession, model: str, shown: bool, user: User) -> None:
    """Its ratings stay in the session's report and exports."""
    claims.lock(session)
    session.refresh_from_db(fields=["options", "state"])
    if not models_in(session).filter(name=model).exists():
        raise InputError(f"No model {model!r} has rated in this session.")
    off = set(session.options.get(OFF_LEADERBOARD, ()))
    if shown == (model in off):
        session.options[OFF_LEADERBOARD] = sorted(off ^ {model})
        session.save(update_fields=["options"])
        done = f"Put {model}'s score back on" if shown else f"Took {model}'s score off"
        text = f"{done} the leaderboard, for the session {session.name}"
        history.record(session.eval_set.task, history.Subject.SCORES, text, by=user)
        refresh_scores(session=session)


def stop_rating(*, session: AnnotationSession, user: User) -> bool:
    """Returns whether a model was rating. What it has rated stays."""
    job = latest_job(session)
    return job is not None and queue.cancel(job=job, by=user.username)
