from annotations.models.labels import ErrorLabel, LabelClass, LabelRevision
from annotations.models.raters import Rater
from annotations.models.sessions import AnnotationSession, AssignedOutput, Assignment, Participant, Segment
from annotations.models.taxonomies import ErrorClass, Severity, Taxonomy
from annotations.models.unclaimed_work import UnclaimedWork

__all__ = [
    "AnnotationSession",
    "AssignedOutput",
    "Assignment",
    "ErrorClass",
    "ErrorLabel",
    "LabelClass",
    "LabelRevision",
    "Participant",
    "Rater",
    "Segment",
    "Severity",
    "Taxonomy",
    "UnclaimedWork",
]
