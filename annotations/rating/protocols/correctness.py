from annotations.models import AnnotationSession
from annotations.rating.protocols.base import Protocol, Response
from scoring.errors import InputError


class Correctness(Protocol):
    """`score` is 100 for right and 0 for wrong, so that files hold it as they hold any score."""

    name = "correctness"
    label = "Right or wrong"
    summary = "Raters say whether each output is right. It suits short answers."
    instructions = "Say whether the output is right."
    suits_models = False
    fields = ("score",)
    measure = "correct"
    measure_label = "Rated right"

    def takes_spans(self, session: AnnotationSession) -> bool:
        return False

    def check_values(self, response: Response) -> None:
        if type(score := response["score"]) not in (int, float) or score not in (0, 100):
            raise InputError(f"'score' is 100 for right or 0 for wrong, not {score!r}.")

    def score(self, response: Response, place: int = 0) -> float | None:
        return response.get("score")

    def describe(self, response: Response) -> str:
        return "Right" if response["score"] else "Wrong"
