"""`evalhub baseline`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from scoring.natural_order import sorted_by_name


@click.command()
@click.argument("name", default="")
@click.option("--task", "task_name", default="", metavar="NAME", help="Run it on a stored set of this task.")
@click.option("--set", "set_name", default="", metavar="NAME", help="Needed if the task has several sets.")
@click.option("--wait", is_flag=True, help="With --task: return only when it is scored.")
@click.option("--source", type=Path, metavar="FILE", help="Run it on these inputs, one per line, with no database.")
@click.option("--output", type=Path, metavar="FILE", help="With --source. By default standard output.")
@click.option("--encoding", default="", metavar="NAME", help="The encoding of --source. By default UTF-8.")
@click.option("--lang", default="", metavar="CODE", help="With --source: the language of the outputs.")
@click.option("--with", "given", multiple=True, metavar="OPTION=VALUE", help="Such as dictionary=FILE. May repeat.")
def baseline(
    name: str,
    task_name: str,
    set_name: str,
    wait: bool,
    source: Path | None,
    output: Path | None,
    encoding: str,
    lang: str,
    given: tuple[str, ...],
) -> None:
    """Run an installed baseline on a stored set or on a file. Without NAME, list them."""
    stored, loose = bool(task_name or set_name or wait), bool(source or output or encoding or lang)
    options = parse_options(given)
    if not (name or stored or loose):
        _list()
    elif name and task_name and not loose:
        _run_on_set(name, task_name, set_name, wait, options)
    elif name and source and not stored:
        _run_on_file(name, source, output, encoding, lang, options)
    else:
        raise click.UsageError("Give a baseline's NAME with either --task or --source.")


def parse_options(given: tuple[str, ...]) -> dict[str, str]:
    options = {option: value for option, _, value in (each.partition("=") for each in given)}
    if not all(options.values()):
        raise click.UsageError("--with takes OPTION=VALUE.")
    return options


def _list() -> None:
    from tabulate import tabulate

    from scoring.baselines import baselines

    rows = [[name, ", ".join(each.kinds), each.missing() or each.summary] for name, each in baselines().items()]
    click.echo(tabulate(rows, ["Name", "Kinds", "About"], disable_numparse=True))


@contextmanager
def show_progress(name: str) -> Iterator[Callable[[int, int], object]]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task(name, total=None)
        yield lambda done, total: progress.update(bar, completed=done, total=total)


def _run_on_set(name: str, task_name: str, set_name: str, wait: bool, options: dict[str, str]) -> None:
    from evalhub.cli.database import open_database

    open_database()
    from evalhub.benchmarks import tasks
    from evalhub.cli.importing import wait_for_scores
    from evalhub.importing.baselines import run_baseline
    from scoring.errors import InputError

    task = tasks.find_task(task_name)
    if not (eval_set := tasks.find_set(task, set_name) if task else None):
        names = ", ".join(each.slug for each in sorted_by_name(task.sets.live() if task else ())) or "none"
        raise InputError(f"Name a stored set with --task and --set. The task {task_name!r} has: {names}.")
    with show_progress(name) as progress:
        imported = run_baseline(eval_set=eval_set, name=name, user=None, progress=progress, options=options)
    click.echo(f"{imported.task}/{imported.summary}")
    if wait:
        wait_for_scores(eval_set.task, [imported.slug])


def _run_on_file(
    name: str, source: Path, output: Path | None, encoding: str, lang: str, options: dict[str, str]
) -> None:
    from evalhub.cli.answer_file import AnswerFile
    from scoring.baselines import Context, get_baseline, with_options
    from scoring.errors import InputError
    from scoring.formats.files import InputFile
    from scoring.formats.inputs import ReadOptions
    from scoring.registry import get_kind

    paid = AnswerFile(name, source)
    chosen = with_options(get_baseline(name, context=Context(lang=lang, cache=paid)), options, local=True)
    file = InputFile.from_path(source)
    if output and output.exists() and output.samefile(source):
        raise InputError("is the source. Give the output another name.", file=str(output))
    examples = get_kind(chosen.kinds[0]).files.read_inputs(file, ReadOptions(encoding))
    with paid.kept_on_failure():
        with show_progress(name) as progress:
            outputs = chosen.run(examples, progress).outputs
        _write("".join(chosen.lines(examples, outputs)).encode(), output)


def _write(content: bytes, output: Path | None) -> None:
    from scoring.errors import InputError

    if output is None:
        click.echo(content, nl=False)
        return
    try:
        output.write_bytes(content)
    except OSError as error:
        raise InputError(f"cannot be written ({error.strerror}).", file=str(output)) from error
