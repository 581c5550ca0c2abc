from annotations.models import AnnotationSession
from annotations.rating.protocols.base import SHOW_REFERENCE, Option, Protocol, Response
from scoring.errors import InputError

SPANS = Option("spans", "Mark errors before scoring", True, "Without this, the session is a direct assessment.")


class SpansAndScore(Protocol):
    name = "esa"
    label = "Spans and a score (ESA)"
    summary = "Raters score each output from 0 to 100: after marking its errors or, in direct assessment, at once."
    instructions = "Score the output as a whole."
    span_instructions = "First mark its errors: major if the meaning changes or is hard to follow, otherwise minor."
    options = (SPANS, SHOW_REFERENCE)
    severities = 2
    fields = ("score",)
    measure = "score"
    measure_label = "Human score"

    def takes_spans(self, session: AnnotationSession) -> bool:
        return SPANS.of(session)

    def check_values(self, response: Response) -> None:
        if type(score := response["score"]) not in (int, float) or not 0 <= score <= 100:
            raise InputError(f"A score is a number from 0 to 100, not {score!r}.")

    def score(self, response: Response, place: int = 0) -> float | None:
        return response.get("score")

    def describe(self, response: Response) -> str:
        return f"Score {response['score']:g}"
