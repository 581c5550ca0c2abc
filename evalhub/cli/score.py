"""`evalhub score`, which needs neither a database nor Django."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from evalhub.cli.inputs import Inputs, input_arguments, say_what_was_read
from evalhub.presentation.terminal import warn

if TYPE_CHECKING:
    from scoring.evaluation.evaluate import ProgressListener
    from scoring.metric import Metric


@click.command()
@input_arguments
@click.option("--bootstrap", is_flag=True, help="Add 95% intervals, and test each system against the best.")
@click.option("--against", default="", metavar="SYSTEM", help="As --bootstrap, but test against this system.")
@click.option(
    "--resample",
    "unit",
    type=click.Choice(["document", "example"]),
    help="As --bootstrap, with this unit. By default it is the document, in a set that has 20 or more.",
)
@click.option("--average", multiple=True, metavar="TAG,TAG", help="Rank by the mean of these tags' scores.")
@click.option("--by-tag", is_flag=True, help="Also score each tag's examples.")
@click.option("--common", is_flag=True, help="Score only the examples that all systems cover, so that all are ranked.")
@click.option("--format", "file_format", type=click.Choice(["table", "csv", "latex", "json"]), default="table")
@click.option("--json", "as_json", is_flag=True, help="The same as --format json, which has full precision.")
@click.option("--threads", type=click.IntRange(min=1), help="By default one per core.")
def score(
    bootstrap: bool,
    against: str,
    unit: str | None,
    average: tuple[str, ...],
    by_tag: bool,
    common: bool,
    file_format: str,
    as_json: bool,
    threads: int | None,
    **inputs: Any,
) -> None:
    """Score a folder, a zip or single files, and store nothing."""
    from evalhub.cli.score_tables import print_report
    from scoring.evaluation.report import resample, score_dataset
    from scoring.formats.reading import read

    given = Inputs(**inputs)
    reading = read(given.handed(), given.options)
    say_what_was_read(reading)
    for account in (each.report for each in reading.sets if "taken" in each.report):
        click.echo(f"{account['file']}: {account['summary']}.", err=True)
    bare = [each for each in reading.sets if not each.systems]
    # They may name the file that was meant as outputs.
    warn([warning for each in bare for warning in each.warnings])
    entries, datasets = [], [each for each in reading.sets if each.systems] or bare[:1]
    if bare and datasets[0].systems:
        warn([f"These sets have no system's outputs, and are not scored: {', '.join(each.name for each in bare)}."])
    file_format = "json" if as_json else file_format
    if file_format == "csv" and len(datasets) > 1:
        raise click.UsageError(f"One CSV table holds one set, but there are {len(datasets)}. Name one set's folder.")
    for dataset in datasets:
        with _progress_lines() as on_progress:
            report = score_dataset(dataset, threads, on_progress, common=common, unit=unit or "", average=average)
        report = resample(report, against) if bootstrap or against or unit else report
        tags = report.by_tag() if by_tag else {}
        warnings = list(report.warnings)
        if by_tag and not tags:
            warnings.append("There are no tags (tag_NAME.txt, or --tags).")
        warn([f"{dataset.name}: {each}" if len(datasets) > 1 else each for each in warnings])
        if file_format == "json":
            slices = {"tags": {tag: each.scores_json() for tag, each in tags.items()}} if by_tag else {}
            entries.append(report.to_json() | slices)
        else:
            print_report(report, tags, file_format)
    if file_format == "json":
        click.echo(json.dumps(entries, indent=2))


@contextmanager
def _progress_lines() -> Iterator["ProgressListener"]:
    """Show a bar for each slow metric and system, or a line if there is no terminal. Quick metrics show nothing."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console = Console(stderr=True)
    bars = {}
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:

        def show(metric: "Metric", system: str, share: float) -> None:
            title = f"{metric.label} for {system}"
            if title not in bars:
                bars[title] = progress.add_task(escape(title), total=1)
                if not console.is_terminal:
                    click.echo(f"Scoring {title}", err=True)
            progress.update(bars[title], completed=share)

        yield show
