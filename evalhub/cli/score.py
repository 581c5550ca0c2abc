"""`evalhub score`, which needs neither a database nor Django."""

import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from evalhub.cli.inputs import Inputs, input_arguments, say_what_was_read
from evalhub.cli.judge_options import JudgeOptions, is_judged, judge_options
from evalhub.presentation.terminal import warn

if TYPE_CHECKING:
    from rich.progress import Progress

    from scoring.data import Dataset
    from scoring.evaluation.evaluate import ProgressListener
    from scoring.evaluation.ranked_report import RankedReport
    from scoring.evaluation.report import SetReport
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
@click.option("--autorank", is_flag=True, help="Add WMT25's AutoRank over the automatic metrics, and sort by it.")
@click.option("--autorank-over", multiple=True, metavar="A,B", help="As --autorank, but over these scores.")
@click.option("--rank-by", default="", metavar="SCORE", help="The score that orders the systems. By default the first.")
@click.option("--ranks", is_flag=True, help="Add each system's range of ranks, and lines between clusters.")
@click.option("--standings", is_flag=True, help="Rank the systems by the mean over the sets.")
@click.option("--head-to-head", is_flag=True, help="Test every pair of systems, on the mean over the sets.")
@click.option("--agreement", default="", metavar="TRUTH", help="Rank the other scores by how far they agree with this.")
@click.option("--sets", "--set", multiple=True, metavar="A,B", help="Score only these sets.")
@click.option(
    "--format",
    "file_format",
    type=click.Choice(["table", "csv", "latex", "json"]),
    default="table",
    help="How to print the scores.",
)
@click.option("--json", "as_json", is_flag=True, help="The same as --format json, which has full precision.")
@judge_options
@click.option("--estimate", is_flag=True, help="Say what the judge would be sent, and stop.")
@click.option(
    "--reasons", type=Path, metavar="FILE", help="Write the judge's score and reason for each output as JSONL."
)
@click.option("--threads", type=click.IntRange(min=1), help="By default one per core.")
def score(
    bootstrap: bool,
    against: str,
    unit: str | None,
    average: tuple[str, ...],
    by_tag: bool,
    common: bool,
    autorank: bool,
    autorank_over: tuple[str, ...],
    rank_by: str,
    ranks: bool,
    standings: bool,
    head_to_head: bool,
    agreement: str,
    sets: tuple[str, ...],
    file_format: str,
    as_json: bool,
    estimate: bool,
    reasons: Path | None,
    threads: int | None,
    **inputs: Any,
) -> None:
    """Score a folder, a zip or single files, and store nothing."""
    from evalhub.cli.judged_sets import scored_despite_a_stop, without_dropped_outputs
    from evalhub.cli.score_overview import are_bare_replies, print_overview
    from scoring.evaluation.datasets import as_one_job, metrics_of, score_dataset
    from scoring.evaluation.ranked_report import rank_reports
    from scoring.evaluation.report import resample_sets
    from scoring.outside.choosing import computed_metrics
    from scoring.stats.autorank import ALL

    file_format = "json" if as_json else file_format
    if (standings or head_to_head) and (by_tag or against):
        raise click.UsageError("--by-tag and --against are for a set's own table, not --standings or --head-to-head.")
    if standings and head_to_head and file_format == "csv":
        raise click.UsageError("A CSV file holds one table. Give either --standings or --head-to-head.")
    tests_systems = against or bootstrap or unit or ranks or head_to_head
    if agreement and (tests_systems or standings or by_tag or average or rank_by or autorank or autorank_over):
        raise click.UsageError("--agreement ranks scores, so it takes no option that ranks or tests systems.")
    judge = JudgeOptions.taken_from(inputs)
    given = Inputs(**inputs)
    datasets, named = _read_sets(given, sets), given.options.metrics
    if (estimate or reasons) and not is_judged(datasets):
        raise click.UsageError("--estimate and --reasons are for --metrics judge.")
    if common:
        datasets = list(map(without_dropped_outputs, datasets))
    if estimate:
        judge.print_estimate(datasets, as_json=file_format == "json")
        return
    joins_scores = standings or head_to_head or agreement or rank_by or autorank or autorank_over
    ranks_them = tests_systems or average or joins_scores
    if file_format in ("table", "json") and not ranks_them and are_bare_replies(datasets):
        print_overview(datasets, as_json=file_format == "json")
        return
    computes = not named or bool(computed_metrics(named, datasets))
    is_one_table = standings or head_to_head or file_format == "csv"
    beside = [metric for each in datasets for metric in metrics_of(each)] if computes and is_one_table else []

    def score_set(dataset: "Dataset") -> "SetReport":
        with _progress_lines() as on_progress:
            return score_dataset(
                dataset,
                threads,
                on_progress,
                common=common,
                unit=unit or "",
                average=average,
                computes=computes,
                beside=beside,
            )

    with judge.judging(datasets), as_one_job(datasets if computes else []):
        due = (each for each in datasets if computes or any(system.scores for system in each.systems))
        scored, stop = scored_despite_a_stop(due, score_set)
    # Without the judge, such a ranking would not be the one that was asked for.
    if stop and (joins_scores or not scored):
        raise stop
    if reasons and not stop:
        from evalhub.cli.score_reasons import write_reasons

        write_reasons(scored, reasons)
    reports = rank_reports(scored, autorank_over or ([ALL] if autorank else []), rank_by, shows_ranks=ranks)
    for report in reports:
        warnings = [*report.warnings, *report.autorank.notes]
        # A set's own table has these among its notes.
        if file_format != "table" or agreement or standings or head_to_head:
            warnings += report.unscored_notes
        if by_tag and not any(example.tags for example in report.dataset.examples):
            warnings.append("There are no tags (tag_NAME.txt, or --tags).")
        warn([f"{report.dataset.name}: {each}" if len(reports) > 1 else each for each in warnings])
    if agreement:
        from evalhub.cli.score_agreement import print_agreement

        print_agreement(reports, agreement, file_format)
    elif standings or head_to_head:
        from evalhub.cli.score_standings import print_standings

        print_standings(reports, file_format, means=standings, pairs=head_to_head)
    else:
        is_resampled = bootstrap or against or unit
        _print_sets(resample_sets(reports, against) if is_resampled else reports, file_format, by_tag=by_tag)
    if stop:
        raise stop


def _read_sets(given: Inputs, asked: Sequence[str]) -> list["Dataset"]:
    from scoring.evaluation.scorable_sets import check_options_are_used, scorable_sets
    from scoring.formats.reading import read
    from scoring.outside.choosing import with_named_scores

    reading = read(given.handed(), given.options)
    names = [each.name for each in reading.sets]
    if asked:
        from evalhub.presentation.standings import choose_sets

        names = choose_sets(asked, {name: name for name in names})
    say_what_was_read(replace(reading, sets=[each for each in reading.sets if each.name in names]))
    for account in (each.report for each in reading.sets if "taken" in each.report):
        click.echo(f"{account['file']}: {account['summary']}.", err=True)
    chosen = [each for each in with_named_scores(given.options.metrics, reading.sets) if each.name in names]
    datasets, warnings = scorable_sets(chosen, given.options.metrics)
    check_options_are_used(given.options, datasets)
    warn(warnings)
    return datasets


def _print_sets(reports: Sequence["RankedReport"], file_format: str, *, by_tag: bool) -> None:
    tagged = [(report, report.by_tag() if by_tag else {}) for report in reports]
    if file_format == "json":
        entries = [
            report.to_json() | ({"tags": {tag: each.scores_json() for tag, each in tags.items()}} if by_tag else {})
            for report, tags in tagged
        ]
        click.echo(json.dumps(entries, indent=2))
        return
    from evalhub.cli.score_tables import print_csv_of_sets, print_report

    if file_format == "csv" and len(reports) > 1:
        print_csv_of_sets(tagged)
    else:
        for report, tags in tagged:
            print_report(report, tags, file_format)


@contextmanager
def _progress_lines() -> Iterator["ProgressListener"]:
    """Show a bar for each slow metric and system, or a line if there is no terminal. Quick metrics show nothing."""
    bars: dict[str, Any] = {}
    drawing = threading.Lock()
    with ExitStack() as shown:

        @cache
        def display() -> "Progress":
            """rich is loaded with the first bar, since it takes as long as BLEU does."""
            from rich.console import Console
            from rich.progress import Progress

            console = Console(stderr=True)
            return shown.enter_context(Progress(console=console, transient=True, disable=not console.is_terminal))

        def show(metric: "Metric", system: str, share: float) -> None:
            from rich.markup import escape

            title = f"{metric.label} for {system}"
            with drawing:
                progress = display()
                if title not in bars:
                    bars[title] = progress.add_task(escape(title), total=1)
                    if not progress.console.is_terminal:
                        click.echo(f"Scoring {title}", err=True)
            progress.update(bars[title], completed=share)

        yield show
