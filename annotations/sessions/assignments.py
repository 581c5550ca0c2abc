from collections.abc import Sequence
from typing import Any

from django.db import transaction

from annotations.models import AnnotationSession, AssignedOutput, Assignment
from evalhub.accounts.models import User
from evalhub.benchmarks.models import Prediction


@transaction.atomic
def assign(
    *,
    session: AnnotationSession,
    annotator: User,
    predictions: Sequence[Prediction],
    purpose: str = Assignment.Purpose.RATING,
    **fields: Any,
) -> Assignment:
    """This person's assignment for these outputs. A new one shows them in the order given, and takes `fields`."""
    assignment, created = session.assignments.get_or_create(
        annotator=annotator,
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
