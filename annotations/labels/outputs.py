from evalhub.accounts.models import Visitor
from evalhub.benchmarks.models import EvalSet, Prediction
from evalhub.benchmarks.run_names import Runs
from scoring.errors import InputError


def get_output(
    user: Visitor, eval_set: EvalSet, system: str, position: int, run_version: int | None = None
) -> Prediction:
    runs = Runs.of(eval_set, user)
    run = runs.get(system)
    if run_version is not None:
        run = runs.version(run.system.name, run_version)
    if not 0 <= position < eval_set.size:
        raise InputError(f"An example is a whole number from 0 to {eval_set.size - 1}, not {position}.")
    if (prediction := run.predictions.filter(position=position).first()) is None:
        raise InputError(f"{system} has no output for example {position}.")
    return prediction
