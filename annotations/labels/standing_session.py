"""A set's standing session, which holds the labels made straight on its examples."""

from django.db import transaction

from annotations.labels.services import Draft, add_label
from annotations.models import AnnotationSession, ErrorLabel, Rater
from annotations.sessions.assignments import assign
from annotations.taxonomies.queries import standing_taxonomy
from evalhub.accounts.models import User
from evalhub.benchmarks.models import EvalSet, Prediction


def standing_session(eval_set: EvalSet) -> AnnotationSession:
    """It is made on first use."""
    defaults = {"name": "Examples page", "taxonomy": lambda: standing_taxonomy(eval_set)}
    return eval_set.sessions.get_or_create(standing=True, defaults=defaults)[0]


@transaction.atomic
def label_output(*, user: User, prediction: Prediction, draft: Draft) -> tuple[ErrorLabel, bool]:
    """A refused label leaves no assignment behind."""
    session = standing_session(prediction.run.eval_set)
    assignment = assign(session=session, rater=Rater.objects.of(user), predictions=[prediction])
    return add_label(assignment=assignment, prediction=prediction, draft=draft)
