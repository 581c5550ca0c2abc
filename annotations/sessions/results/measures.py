"""What a session's scores are called."""

from annotations.models import AnnotationSession
from annotations.rating.protocols.registry import protocol_of
from scoring.human.metrics.human import ESA, Human

# In `AnnotationSession.options`: it holds its set's ratings from Appraise.
FROM_APPRAISE = "appraise"


def own_measure(session: AnnotationSession) -> Human:
    """As its own report names it."""
    if FROM_APPRAISE in session.options:
        return ESA
    protocol = protocol_of(session)
    return Human(
        measure=protocol.measure,
        title=protocol.measure_label,
        higher_is_better=protocol.higher_is_better,
        decimals=protocol.decimals,
    )
