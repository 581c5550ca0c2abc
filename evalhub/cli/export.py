"""`evalhub export`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from evalhub.presentation.terminal import warn
from scoring.natural_order import sorted_by_name

if TYPE_CHECKING:
    from annotations.exchange.exports.finished_work import FinishedWork
    from evalhub.benchmarks.models import EvalSet, Task
    from evalhub.presentation.exports import Format

T = TypeVar("T")


@click.command()
@click.option("--session", "session_id", type=click.IntRange(1, 2**31), metavar="ID", help="As in its address.")
@click.option("--task", "task_name", default="", metavar="NAME", help="In place of --session.")
@click.option("--set", "set_name", default="", metavar="NAME", help="Needed for labels if the task has several.")
@click.option(
    "--format", "file_format", default="jsonl", show_default=True, help="jsonl, csv, mqm, brat, ratings or wmt."
)
@click.option("-o", "--output", type=Path, default="-", metavar="FILE", help="By default standard output.")
def export(session_id: int | None, task_name: str, set_name: str, file_format: str, output: Path) -> None:
    """Write the labels of a session or of a whole set, or a task in the layout of WMT.

    Drafts and the work of excluded raters are left out. `evalhub import` reads every format but brat.
    A relevance session has the formats jsonl, csv and dense. The format wmt is a zip of a task's sets, outputs and
    scores.
    """
    from evalhub.cli.database import open_database

    if bool(session_id) == bool(task_name):
        raise click.UsageError("Give either --session or --task.")
    open_database()
    from annotations.exchange.exports.finished_work import FinishedWork
    from annotations.exchange.exports.formats import alteration_note, formats_of
    from evalhub.analysis.wmt_export import WMT, TaskExport
    from evalhub.presentation.exports import choose

    if file_format == WMT.name:
        if session_id:
            raise click.UsageError("The format wmt holds a whole task, so name one with --task.")
        if str(output) == "-" and sys.stdout.isatty():
            raise click.UsageError("The format wmt is a zip, so name a file for it with -o.")
        task = _task(task_name)
        files = TaskExport(task, None, _set(task, set_name) if set_name else None)
        _save(WMT, files, output)
        for remark in files.remarks:
            click.echo(remark, err=True)
        return
    work = _session_work(session_id) if session_id else FinishedWork.of_set(_set(_task(task_name), set_name))
    chosen = choose(formats_of(work), file_format)
    _save(chosen, work, output)
    if altered := chosen.count_altered(work):
        warn([alteration_note(altered)])


def _save(chosen: "Format[T]", data: T, output: Path) -> None:
    from scoring.errors import InputError

    try:
        with click.open_file(str(output), "wb") as file:
            chosen.save(data, file)
    except BrokenPipeError:
        raise  # The reader closed the pipe, as `head` does. Click then ends without a message.
    except OSError as error:
        raise InputError(f"cannot be written ({error.strerror}).", file=str(output)) from error


def _session_work(session_id: int) -> "FinishedWork":
    from annotations.exchange.exports.finished_work import FinishedWork
    from annotations.sessions.access import team_sessions
    from scoring.errors import InputError

    if (session := team_sessions().filter(pk=session_id).first()) is None:
        known = ", ".join(f"{each.pk} ({each.name})" for each in team_sessions().order_by("-pk")[:20])
        raise InputError(f"There is no session {session_id}. There are: {known or 'none'}.")
    return FinishedWork.of_session(session)


def _task(name: str) -> "Task":
    from evalhub.benchmarks import tasks
    from scoring.errors import InputError

    if (task := tasks.find_task(name)) is None:
        raise InputError(f"There is no task named {name!r}.")
    return task


def _set(task: "Task", name: str) -> "EvalSet":
    from evalhub.benchmarks import tasks
    from scoring.errors import InputError

    if (eval_set := tasks.find_set(task, name)) is None:
        slugs = ", ".join(each.slug for each in sorted_by_name(task.sets.live()))
        raise InputError(f"Name a set with --set. The task {task.slug!r} has: {slugs or 'none'}.")
    return eval_set
