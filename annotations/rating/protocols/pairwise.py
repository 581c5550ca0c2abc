from annotations.models import AnnotationSession
from annotations.rating.protocols.base import Protocol, Response
from scoring.errors import InputError


class Pairwise(Protocol):
    """`preferred` is the place at which the better output was shown, or null for a tie."""

    name = "pairwise"
    label = "Pairwise preference"
    summary = "Raters see two outputs and say which is better, or that they tie. The easiest judgement."
    instructions = "Choose the better output. If neither is better, choose a tie."
    outputs_per_item = 2
    fields = ("preferred",)
    measure = "wins"
    measure_label = "Win rate"

    def takes_spans(self, session: AnnotationSession) -> bool:
        return False

    def check_values(self, response: Response) -> None:
        preferred = response["preferred"]
        if preferred is not None and (type(preferred) is not int or preferred not in (0, 1)):
            raise InputError(f"'preferred' is 0 for the first output, 1 for the second or null, not {preferred!r}.")

    def score(self, response: Response, place: int = 0) -> float | None:
        """100 for a win, 50 for a tie and 0 for a loss."""
        if "preferred" not in response:
            return None
        if response["preferred"] is None:
            return 50.0
        return 100.0 if response["preferred"] == place else 0.0

    def swapped(self, response: Response) -> Response:
        return response if response["preferred"] is None else {"preferred": 1 - response["preferred"]}

    def describe(self, response: Response) -> str:
        return "Tie" if response["preferred"] is None else f"{'AB'[response['preferred']]} is better"
