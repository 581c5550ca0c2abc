"""The command's options and its exit status."""

import math
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from evalhub.cli.check.verdict import Comparison, Verdict
from evalhub.cli.inputs import Inputs, input_arguments
from evalhub.cli.judge_options import JudgeOptions, judge_options

_INTERRUPTED = 130
_TITLES = {Verdict.PASSED: "Passed", Verdict.REGRESSED: "Regression", Verdict.UNDECIDED: "Error"}


@click.command()
@click.option("--system", "new", required=True, metavar="NEW", help="The system to check.")
@click.option("--against", "old", required=True, metavar="OLD", help="The system that it must not be worse than.")
@click.option("--metric", required=True, help="A metric, or a score that came with the outputs.")
@click.option("--tolerance", type=click.FloatRange(min=0), default=0, help="A loss that passes, on the metric's scale.")
@click.option("--task", default="", help="With --set: check on the server, with the token in EVALHUB_TOKEN.")
@click.option("--set", "eval_set", default="", help="The set. Of files, every set is checked unless one is named.")
@click.option("--url", help="The server. By default EVALHUB_SERVER.")
@click.option("--timeout", type=click.FloatRange(min=0), default=600, metavar="SECONDS", help="For its scores; 600.")
@click.option("--common", is_flag=True, help="Let NEW lack examples that OLD has, and compare on the others.")
@click.option("--examples", "worst", type=click.IntRange(0, 200), default=5, help="How many of the worst to print; 5.")
@input_arguments
@judge_options
def check(
    new: str,
    old: str,
    metric: str,
    tolerance: float,
    task: str,
    eval_set: str,
    url: str | None,
    timeout: float,
    common: bool,
    worst: int,
    **inputs: Any,
) -> None:
    """Fail a build if NEW is significantly worse than OLD, on files or on a server.

    The exit status is 1 for a regression, 0 for none, and 2 if the two could not be compared.
    """
    # A build's variable that is not set must not choose some other score.
    if not metric.strip():
        raise click.UsageError("--metric is empty.")
    if not math.isfinite(tolerance):
        raise click.UsageError("--tolerance must be a finite number.")
    if (task or url) and (not (task and eval_set) or any(inputs.values())):
        raise click.UsageError("A check on a server takes --task and --set, and neither files nor their options.")
    judge = JudgeOptions.taken_from(inputs)
    with _only_regressions_exit_with_one():
        if task:
            from evalhub.cli.check.on_server import compare_on_server
            from evalhub.client import Client

            comparisons = [
                compare_on_server(Client(url), task, eval_set, new, old, metric, worst=worst, timeout=timeout)
            ]
        else:
            from evalhub.cli.check.on_files import compare_on_files

            sets = [eval_set] if eval_set else []
            comparisons = compare_on_files(Inputs(**inputs), judge, sets, new, old, metric, worst=worst, common=common)
        verdict = _report(comparisons, tolerance, common=common)
    raise SystemExit(verdict.value)


def _report(comparisons: list[Comparison], tolerance: float, *, common: bool) -> Verdict:
    """The verdicts come last, where a build's log ends."""
    for comparison in comparisons:
        click.echo("\n".join([*comparison.lines(), ""]))
    verdicts = set()
    for comparison in comparisons:
        verdict, reason = comparison.judge(tolerance, common=common)
        where = f" on {comparison.set_name}" if len(comparisons) > 1 else ""
        click.echo(f"{_TITLES[verdict]}{where}: {reason}", err=verdict is Verdict.UNDECIDED)
        verdicts.add(verdict)
    return next(each for each in (Verdict.REGRESSED, Verdict.UNDECIDED, Verdict.PASSED) if each in verdicts)


@contextmanager
def _only_regressions_exit_with_one() -> Iterator[None]:
    """Python and click exit with 1 on any failure, which a build would take for a regression."""
    try:
        yield
    except click.UsageError:
        raise
    except (KeyboardInterrupt, click.Abort):
        raise SystemExit(_INTERRUPTED) from None
    except Exception as error:
        from evalhub.client import ClientError
        from scoring.errors import InputError

        is_expected = isinstance(error, InputError | ClientError | click.ClickException | OSError)
        click.echo(f"Error: {error}" if is_expected else traceback.format_exc().rstrip(), err=True)
        raise SystemExit(Verdict.UNDECIDED.value) from error
