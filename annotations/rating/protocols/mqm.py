from annotations.models import AnnotationSession
from annotations.rating.protocols.base import Protocol
from scoring.human.ratings import Rating
from scoring.human.weights import Weights


class ErrorSpans(Protocol):
    name = "mqm"
    label = "Error spans (MQM)"
    summary = "Raters mark each error and give it a class and a severity. Tells why a system is worse."
    instructions = "Select each error, then give it a class and a severity. Mark what is left out in the source."
    takes_classes = True
    weighs_errors = True
    measure = "mqm"
    measure_label = "MQM"
    higher_is_better = False
    decimals = 2

    def takes_spans(self, session: AnnotationSession) -> bool:
        return True

    def value(self, rating: Rating, weights: Weights) -> float:
        return weights.penalty(rating)
