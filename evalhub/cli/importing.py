"""`evalhub import`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from evalhub.cli.inputs import Inputs, input_arguments, say_what_was_read
from evalhub.cli.judge_options import JudgeOptions, judge_options
from evalhub.cli.stopping import stop_like_ctrl_c
from evalhub.presentation.terminal import warn

if TYPE_CHECKING:
    from evalhub.benchmarks.models import EvalSet, Task
    from evalhub.importing.outcomes import ImportedSet
    from scoring.data import Dataset
    from scoring.formats.inputs import ReadOptions
    from scoring.formats.reading import Handed, Reading


@click.command("import")
@input_arguments
@click.option("--task", "task_name", required=True, metavar="NAME", help="The task to store it in; made if it is new.")
@click.option("--set", "set_name", default="", metavar="NAME", help="The set's name. By default its folder's.")
@click.option("--public", is_flag=True, help="Let anyone read the task's scores and examples.")
@click.option("--hide-references", is_flag=True, help="Show them only to managers, from the first moment.")
@click.option("--replace-references", is_flag=True, help="Take changed references or gold. History keeps the old.")
@click.option("--owner", default="", metavar="USER", help="To add outputs alone to a submitter's system: whose it is.")
@click.option("--wait", is_flag=True, help="Return only when it is scored. Needs no running server.")
@judge_options
@click.option("--send-hidden-references", is_flag=True, help="With --metrics judge: show them to the judge.")
def import_(
    task_name: str,
    set_name: str,
    public: bool,
    hide_references: bool,
    replace_references: bool,
    owner: str,
    wait: bool,
    send_hidden_references: bool,
    **arguments: Any,
) -> None:
    """Store a folder, a zip or single files, and queue their scoring.

    Importing the same files again changes nothing; changed outputs become a new version, and what the files lack stays.
    Outputs alone, as PATH or with --pred, join the stored set that --set names. PATH may be a fairseq log, a TMX, or a
    table with references. A file of ratings (MQM TSV, or ratings JSONL) becomes a set, its systems and a finished
    session, or joins the stored set that --set names. Appraise's export of ESA joins the task's sets by language pair.
    A tree of correction benchmarks makes the tasks TASK-wsc, TASK-sec and so on.

    --metrics judge sends these systems' outputs to the judge. Later uploads are not sent.
    """
    from evalhub.cli.database import open_database
    from scoring import registry

    judge = JudgeOptions.taken_from(arguments)
    inputs = Inputs(**arguments)
    asks_judge = "judge" in map(str.lower, inputs.options.metrics) and registry.is_ours("judge")
    has_budget = judge.budget_requests is not None or judge.budget_tokens is not None
    if not asks_judge and (has_budget or judge.retry_failed or send_hidden_references or inputs.rubric):
        raise click.UsageError("--rubric, a budget, --retry-failed and --send-hidden-references need --metrics judge.")
    open_database()
    from evalhub.benchmarks import submissions, tasks
    from evalhub.benchmarks.models import Task
    from evalhub.cli import import_judge
    from evalhub.importing.debris import clear_debris
    from scoring.errors import Unavailable

    stop_like_ctrl_c()
    clear_debris()
    task, handed = tasks.find_task(task_name), inputs.handed(set_name)
    eval_set = tasks.find_set(task, set_name) if task else None
    reading = _read(handed, inputs.options, task, eval_set)
    _say_what_was_read(reading)
    _allow_comet_models(reading, inputs.comet_model)
    if eval_set and (reading.systems or reading.scores or reading.documents or handed.is_only_outputs):
        imported = [_import_onto(eval_set, reading, inputs.options, hide_references, replace_references, owner)]
    elif owner:
        raise click.UsageError("--owner applies only to outputs alone, which join a stored set.")
    else:
        imported = _import_sets(task_name, reading.sets, hide_references, replace_references)
    stored_in = Task.objects.filter(slug__in=[one.task for one in imported])
    for task in stored_in if public else ():
        submissions.make_public(task=task, user=None)
    for one in imported:
        warn(one.warnings)
        click.echo(f"{one.task}/{one.summary}")
    asked, problems = [], []
    if asks_judge:
        try:
            rubric = inputs.options.rubric
            asked = import_judge.ask_judge(imported, judge, rubric=rubric, sends_hidden=send_hidden_references)
        except Unavailable as error:
            # As for any metric that is not set up: it fails only a command that waits for its scores.
            told = f"The files are stored, but not judged. {error}"
            if wait:
                problems.append(told)
            else:
                warn([told])
    else:
        import_judge.note_unjudged(imported)
    try:
        for task in stored_in if wait else ():
            wait_for_scores(task, [one.slug for one in imported if one.task == task.slug], may_fork=len(stored_in) == 1)
    except click.ClickException as error:
        problems.append(error.message)
    if problems := problems + (import_judge.report(asked) if wait else []):
        raise click.ClickException("\n".join(problems))


def _read(handed: "Handed", options: "ReadOptions", task: "Task | None", eval_set: "EvalSet | None") -> "Reading":
    from evalhub.importing.reading import read_for_set, read_to_store
    from scoring.errors import InputError
    from scoring.formats.reading import OutputsAlone, Target

    if eval_set:
        return read_for_set(eval_set, handed, options, None)
    try:
        return read_to_store(handed, options, Target(task.kind) if task else None, task)
    except OutputsAlone as error:
        sets = ", ".join(each.slug for each in task.sets.live()) if task else ""
        raise InputError(
            f"{error} Outputs alone can only join a stored set, named with --set. The task has: {sets or 'none'}."
        ) from error


def _say_what_was_read(reading: "Reading") -> None:
    """Of ratings that join a stored set there is only their format to tell, until they are stored."""
    from evalhub.importing.rating_files import joined_ratings
    from evalhub.presentation.summary import format_lines

    for dataset in filter(joined_ratings, reading.sets):
        for line in format_lines(dataset.formats):
            click.echo(line, err=True)
    say_what_was_read(replace(reading, sets=[dataset for dataset in reading.sets if not joined_ratings(dataset)]))


def _allow_comet_models(reading: "Reading", named: str) -> None:
    """Whoever runs this command runs the site, so its workers may load the models that this user chose."""
    from scoring.comet import choosing, trust

    stated = [choosing.stated_model(dataset.settings) for dataset in reading.sets if dataset.vouched]
    for model in filter(None, [choosing.named_model(named)] if named else stated):
        trust.allow(model)


def _import_sets(
    task_name: str, datasets: list["Dataset"], hide_references: bool, replace_references: bool
) -> list["ImportedSet"]:
    from rich.console import Console
    from rich.progress import Progress

    from evalhub.importing.services import import_datasets
    from evalhub.importing.target_tasks import sets_by_task

    console = Console(stderr=True)
    with (
        sets_by_task(name=task_name, datasets=datasets, user=None, replace_references=replace_references) as by_task,
        Progress(console=console, transient=True, disable=not console.is_terminal) as progress,
    ):
        bar = progress.add_task("Storing", total=1)
        return [
            imported
            for task, own in by_task.items()
            for imported in import_datasets(
                task=task,
                datasets=own,
                user=None,
                hide_references=hide_references,
                replace_references=replace_references,
                progress=lambda share: progress.update(bar, completed=share),
            )
        ]


def _import_onto(
    eval_set: "EvalSet",
    reading: "Reading",
    options: "ReadOptions",
    hide_references: bool,
    replace_references: bool,
    owner: str,
) -> "ImportedSet":
    from evalhub.benchmarks import submissions
    from evalhub.importing.documents import add_documents
    from evalhub.importing.services import import_onto
    from evalhub.importing.set_settings import add_metrics
    from scoring import registry
    from scoring.comet.choosing import named_model
    from scoring.formats.normalizer_names import checked_normalizer

    metrics = registry.metric_names(options.metrics, eval_set.task.kind)
    normalize = options.normalize and checked_normalizer(options.normalize)
    model = named_model(options.comet_model) if options.comet_model else None
    if hide_references and submissions.set_hidden(eval_set=eval_set, hidden=True, user=None):
        click.echo(f"{eval_set.task.slug}/{eval_set.slug}: its references are hidden.")
    changes = []
    if places := reading.documents:
        changes = add_documents(
            eval_set=eval_set, places=places, user=None, replace_references=replace_references
        ).changes
    imported = import_onto(eval_set=eval_set, reading=reading, user=None, owner=owner)
    return replace(imported, changes=changes + imported.changes + add_metrics(eval_set, metrics, normalize, model))


def wait_for_scores(task: "Task", slugs: list[str], *, may_fork: bool = False) -> None:
    """`may_fork` is for a process that has not scored before, since a model leaves threads behind."""
    from rich.console import Console

    from evalhub.analysis.common import partial_warnings
    from evalhub.analysis.results import Results
    from evalhub.benchmarks.run_names import Runs
    from evalhub.jobs.working import helped_with, work_through
    from evalhub.judging.backlog import ACTIONS, jobs_for_others
    from evalhub.scores.token_counts import LARGE_SET, slow_jobs
    from scoring.execution.progress import listening

    jobs = task.jobs.filter(eval_set__slug__in=slugs)
    slow = slow_jobs(jobs)
    left_over, jobs = jobs.filter(slow).unfinished(), jobs.exclude(slow | jobs_for_others())
    # A large set is scored in threads, so that it is in memory only once.
    small = jobs.filter(eval_set__size__lte=LARGE_SET).exclude(action__in=ACTIONS)
    with helped_with(small if may_fork else jobs.none()), Console(stderr=True).status("Scoring") as status:
        line = ""

        def count_down(left: int) -> None:
            nonlocal line
            status.update(line := f"Scoring: {left} to go")

        with listening(lambda share: status.update(f"{line}, the next at {share:.0%}")):
            work_through(jobs, count_down)
    if left_over.exists():
        click.echo(
            "The statistics, n-grams and machine tags of so large an import are left to the workers. "
            "They appear while `evalhub serve` or `evalhub worker` runs.",
            err=True,
        )
    failures = []
    for eval_set in task.sets.live().filter(slug__in=slugs):
        results = Results(eval_set, Runs.of(eval_set).newest)
        warn([*results.warnings, *partial_warnings(results)])
        # The judge reports its own failures.
        failed = dict.fromkeys(job for job in results.failures.values() if job.action not in ACTIONS)
        failures += [f"{job.title} failed: {job.reason}" for job in failed]
    if failures:
        raise click.ClickException("\n".join(failures))
