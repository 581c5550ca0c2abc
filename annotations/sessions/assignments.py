from collections.abc import Sequence
from typing import Any

from django.db import transaction

from annotations.models import AnnotationSession, AssignedOutput, Assignment, Rater
from evalhub.benchmarks.models import Prediction


@transaction.atomic
def assign(
    *,
    session: AnnotationSession,
    rater: Rater,
    predictions: Sequence[Prediction],
    purpose: str = Assignment.Purpose.RATING,
    **fields: Any,
) -> Assignment:
    """This rater's assignment for these outputs. A new one shows them in the order given, and takes `fields`."""
    assignment, created = session.assignments.get_or_create(
        rater=rater,
        purpose=purpose,
        item=Assignment.item_of(prediction.pk for prediction in predictions),
        defaults={"position": predictions[0].position, **fields},
    )
    if created:
        AssignedOutput.objects.bulk_create(
            AssignedOutput(assignment=assignment, prediction=prediction, order=order)
            for order, prediction in enumerate(predictions)
        )
    return assignment
