from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from annotations.models import AnnotationSession, Assignment
from evalhub.benchmarks.models import EvalSet
from scoring.data import Example
from scoring.errors import InputError
from scoring.human.ratings import Rating
from scoring.human.weights import Weights

Response = dict[str, Any]


@dataclass(frozen=True)
class Option:
    """A switch that a lead sets, kept in `AnnotationSession.options`."""

    name: str
    label: str
    default: bool
    help: str = ""

    def of(self, session: AnnotationSession) -> bool:
        return bool(session.options.get(self.name, self.default))


SHOW_REFERENCE = Option(
    "reference", "Show the reference", False, "It helps raters, and pulls them towards its wording."
)


class Protocol(ABC):
    """What a rater is asked about an item, and what the answer is worth. Other code never checks a protocol's name."""

    name: ClassVar[str]
    label: ClassVar[str]
    summary: ClassVar[str]
    # Raters always see `instructions`. They see `span_instructions` too if the session takes spans.
    instructions: ClassVar[str]
    span_instructions: ClassVar[str] = ""
    outputs_per_item: ClassVar[int] = 1
    # If false, raters judge the example itself. Their answers make its `gold`, against which the metric `measure`
    # scores every system. The queue still hands out one run's outputs, and `item_partial` is drawn in their place.
    rates_outputs: ClassVar[bool] = True
    item_partial: ClassVar[str] = ""
    # The report's name for the `parts` of a rating, if it has several.
    part_label: ClassVar[str] = ""
    takes_classes: ClassVar[bool] = False
    # False if a model's answer, a score from 0 to 100 or a preference, is no response of this protocol.
    suits_models: ClassVar[bool] = True
    # Whether its score is made of the taxonomy's weights.
    weighs_errors: ClassVar[bool] = False
    # How many of the taxonomy's severities the page offers; None for all.
    severities: ClassVar[int | None] = None
    options: ClassVar[tuple[Option, ...]] = (SHOW_REFERENCE,)
    # The keys of a finished response.
    fields: ClassVar[tuple[str, ...]] = ()

    # What `value` measures.
    measure: ClassVar[str]
    measure_label: ClassVar[str]
    higher_is_better: ClassVar[bool] = True
    decimals: ClassVar[int] = 1

    @property
    def partial(self) -> str:
        """Its form on the labelling page."""
        return f"annotations/rating/protocols/{self.name}.html"

    def suits(self, eval_set: EvalSet) -> bool:
        return True

    def drawing(self, example: Example) -> Any:
        """The value of `drawing` in the template `item_partial`."""
        return None

    def item_json(self, example: Example) -> dict[str, Any]:
        """What a REST client needs beside the sources and outputs."""
        return {}

    @abstractmethod
    def takes_spans(self, session: AnnotationSession) -> bool: ...

    def check_options(self, options: Mapping[str, Any]) -> dict[str, bool]:
        """Every option of this protocol, with defaults for those not given."""
        defaults = {option.name: option.default for option in self.options}
        for name, value in options.items():
            if name not in defaults:
                raise InputError(f"{self.label} has no option named {name!r}. It has: {', '.join(defaults)}.")
            if not isinstance(value, bool):
                raise InputError(f"The option {name!r} is true or false, not {value!r}.")
        return {**defaults, **options}

    def check_response(self, session: AnnotationSession, assignment: Assignment, response: object) -> Response:
        """The response as it is stored. Refuses one that is unfinished or is not of this protocol."""
        if not isinstance(response, dict) or set(response) != set(self.fields):
            wanted = " and ".join(map(repr, self.fields)) or "no fields"
            raise InputError(f"A response in this session is an object with {wanted}.")
        self.check_values(response)
        return dict(response)

    def check_values(self, response: Response) -> None:  # noqa: B027
        """Refuses wrong values in a response that has the right fields."""

    def score(self, response: Response, place: int = 0) -> float | None:
        """The `Rating.score` that a response gives to the output shown at `place`."""
        return None

    def value(self, rating: Rating, weights: Weights) -> float | None:
        return rating.score

    def parts(self, rating: Rating, response: Response) -> list[Rating]:
        """The judgements within a rating that raters can agree or differ on."""
        return [rating]

    def gold(self, responses: Sequence[Response]) -> Any:
        """The fact `JUDGED` of the example that got these responses."""
        raise NotImplementedError(f"{self.label} makes no gold.")

    def swapped(self, response: Response) -> Response:
        """The same answer, had the outputs been shown the other way round."""
        return response

    def describe(self, response: Response) -> str:
        """A finished response in a few words."""
        return ""
