"""The parts of Inspect's logs that are read. All else, such as the events of a sample, is passed over."""

from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field, ValidationError, model_validator

from scoring.errors import InputError


class Part(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        """Inspect leaves out what is `null`, but a script that saves a log again may not."""
        return {key: value for key, value in given.items() if value is not None} if isinstance(given, dict) else given


class Failure(Part):
    message: str = ""


class Score(Part):
    value: Any = None
    answer: str | None = None
    explanation: str = ""
    # Why it is out of the ordinary, as in `no_response`.
    reason: str = ""


class Choice(Part):
    message: dict[str, Any] = {}


class Reply(Part):
    choices: list[Choice] = []
    completion: str = ""


class Sample(Part):
    id: int | str
    epoch: int = 1
    input: str | list[dict[str, Any]]
    choices: list[str] = []
    target: str | list[str] = ""
    output: Reply = Reply()
    scores: dict[str, Score] = {}
    metadata: dict[str, Any] = {}
    error: Failure | None = None
    attachments: dict[str, str] = {}


class Dataset(Part):
    # How many it has, and those that were to run.
    samples: int = 0
    sample_ids: list[int | str] = []


class Config(Part):
    epochs: int = 1
    epochs_reducer: list[str] = []
    log_samples: bool = True


class Run(Part):
    task: str
    model: str
    # A retry has the same.
    task_id: str = ""
    created: str = ""
    solver: str = ""
    task_args: dict[str, Any] = {}
    solver_args: dict[str, Any] = {}
    model_args: dict[str, Any] = {}
    dataset: Dataset = Dataset()
    config: Config = Config()


class Plan(Part):
    # How the model generates.
    config: dict[str, Any] = {}


class Metric(Part):
    value: float = float("nan")
    params: dict[str, Any] = {}


class Result(Part):
    """What was reported for a scorer, or for the key `name` of its values, after one way of reducing the epochs."""

    name: str
    scorer: str = ""
    reducer: str = "mean"
    metrics: dict[str, Metric] = {}


class Results(Part):
    scores: list[Result] = []


class Reduced(Part):
    sample_id: int | str = ""
    value: Any = None


class Reduction(Part):
    scorer: str
    reducer: str = "mean"
    samples: list[Reduced] = []


class Header(Part):
    status: str = "started"
    run: Annotated[Run, Field(alias="eval")]
    plan: Plan = Plan()
    results: Results = Results()
    reductions: list[Reduction] = []
    error: Failure = Failure()
    invalidated: bool = False


P = TypeVar("P", bound=Part)


def checked(part: type[P], given: Any, file: str, where: str) -> P:
    try:
        return part.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        fault = ": ".join(filter(None, [where, ".".join(map(str, first["loc"])), first["msg"]]))
        raise InputError(f"is not as Inspect writes its logs ({fault}).", file=file) from error
