"""`evalhub wpa` and `evalhub simulate`, which need neither a database nor Django."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import click

from evalhub.presentation.terminal import warn

if TYPE_CHECKING:
    from scoring.interactive.report import Block
    from scoring.interactive.simulation import Model


def _filter(name: str, metavar: str, help_text: str) -> Callable[[Any], Any]:
    flags = dict.fromkeys([f"--{name}", f"--{name.replace('_', '-')}"])
    return click.option(*flags, name, default="", metavar=metavar, help=help_text)


@click.command()
@click.argument("path", required=False)
@click.option("--base-path", "--base_path", metavar="URL", help="The same as PATH.")
@click.option(
    "--datastore", type=click.Choice(["csv", "jsonl", "parquet", "xlsx"]), help="Read only the logs of this format."
)
@_filter("start_date", "YYYY-MM-DD", "The first day, in UTC.")
@_filter("end_date", "YYYY-MM-DD", "The last day, in UTC.")
@_filter("memory_id", "ID", "Only this translation memory.")
@_filter("src_lang", "CODE", "Only this source language.")
@_filter("tgt_lang", "CODE", "Only this target language.")
@_filter("backend", "NAME", "Only this backend.")
@click.option("--period", type=click.Choice(["day", "week", "month"]), help="Also report over time.")
@click.option("--encoding", default="", metavar="NAME", help="By default UTF-8.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON with counts, intervals and full precision.")
def wpa(
    path: str | None,
    base_path: str | None,
    datastore: str | None,
    period: str | None,
    encoding: str,
    as_json: bool,
    **filters: str,
) -> None:
    """Word and character prediction accuracy from event logs, adapted against unadapted.

    PATH is a log, or a folder of them, on disk or under file:// or s3://. The report goes to standard output;
    intervals and the number of segments left out go to standard error.
    """
    import numpy as np

    from scoring.evaluation.evaluate import evaluate_set
    from scoring.interactive import report
    from scoring.interactive.formats.event_logs import read_logs
    from scoring.interactive.formats.log_stores import find_logs
    from scoring.interactive.metrics.accuracy import WordPredictionAccuracy
    from scoring.metric import Gold

    if not (where := path or base_path) or (path and base_path):
        raise click.UsageError("Name the logs once: as PATH, or with --base-path.")
    dataset = read_logs(where, find_logs(where, datastore or "", encoding), encoding)
    warn(dataset.warnings)
    index = report.Index(example.facts for example in dataset.examples)
    mask = np.ones(len(dataset.examples), dtype=bool)
    for name, value in filters.items():
        if value:
            mask &= index.mask(name, value)
    (result,) = evaluate_set(Gold(dataset.examples), [WordPredictionAccuracy()], dataset.outputs_by_system)
    blocks = list(report.blocks(index, result.systems, mask, period or ""))
    if as_json:
        click.echo(json.dumps({"period": period, "backends": [block.to_json() for block in blocks]}, indent=2))
        return
    if not blocks:
        click.echo("No segments match these filters.")
    for block in blocks:
        click.echo("\n".join(_report_lines(block)))
        for note in _notes(block):
            click.echo(f"Backend {block.backend}: {note}", err=True)


def _report_lines(block: "Block") -> Iterator[str]:
    from tabulate import tabulate

    outcome = block.outcome
    yield f"Backend {block.backend}"
    yield f"    Number of segments: {outcome.segments}"
    if not outcome.segments:
        yield f"    No segments were logged under both variants; {outcome.left_out} left out."
    for name, found in outcome.differences.items():
        unit, heading = ("char ", "Char difference") if name == "cpa" else ("", "Difference")
        note = " (first letters only)" if name == "cpa" and outcome.first_letters_only else ""
        yield f"    Average {unit}prediction accuracy unadapted model: {found.b:.1f}%{note}"
        yield f"    Average {unit}prediction accuracy adapted model: {found.a:.1f}%{note}"
        yield f"    {heading}: {found.delta:z.1f}%{note}"
    if block.periods:
        rows = [
            [
                start,
                own.segments,
                *(value for each in own.differences.values() for value in (each.b, each.a, each.delta)),
            ]
            for start, own in block.periods.items()
            if own.differences.keys() == outcome.differences.keys()
        ]
        headers = [
            f"{name.upper()} {column}" for name in outcome.differences for column in ("unadapted", "adapted", "diff.")
        ]
        yield "\n" + tabulate(rows, ["From", "Segments", *headers], floatfmt="z.1f") + "\n"


def _notes(block: "Block") -> Iterator[str]:
    from scoring.stats.intervals import MIN_GROUPS

    if 0 < block.outcome.segments < MIN_GROUPS:
        yield f"There are no intervals or tests: they need at least {MIN_GROUPS} segments."
    if (count := block.outcome.left_out) and block.outcome.segments:
        noun = "segment" if count == 1 else "segments"
        yield f"{count} {noun} left out, logged under one variant only."
    for name, found in block.outcome.differences.items():
        if found.low is not None:
            interval = f"{found.low:z.1f} to {found.high:z.1f} points"
            yield f"95% interval of the {name.upper()} difference: {interval} (p = {found.p_value:.3f})."


@click.command()
@click.argument("source", type=Path)
@click.argument("reference", type=Path)
@click.option("--src-lang", "--src_lang", required=True, metavar="CODE", help="The source language.")
@click.option("--tgt-lang", "--tgt_lang", required=True, metavar="CODE", help="The target language.")
@click.option("--base", nargs=2, type=Path, metavar="SOURCE TARGET", help="What both n-gram predictors learn from.")
@click.option("--memory", nargs=2, type=Path, metavar="SOURCE TARGET", help="What only the adapted one learns from.")
@click.option("--adapted", metavar="MODULE:NAME", help="Your own callable (source, prefix) -> continuation.")
@click.option("--unadapted", metavar="MODULE:NAME", help="Such a callable for the model before adapting.")
@click.option(
    "--memory-id", "--memory_id", default="1", show_default=True, metavar="ID", help="The memory that the events name."
)
@click.option("--words-only", is_flag=True, help="Ask at word starts only, which is enough for WPA.")
@click.option("--encoding", default="", metavar="NAME", help="By default UTF-8.")
@click.option("--out", type=click.File("w", encoding="utf-8"), default="-", help="By default standard output.")
def simulate(
    source: Path,
    reference: Path,
    base: tuple[Path, Path] | None,
    memory: tuple[Path, Path] | None,
    adapted: str | None,
    unadapted: str | None,
    encoding: str,
    out: IO[str],
    **options: Any,
) -> None:
    """Type the lines of REFERENCE against two models, and write the event log as JSONL."""
    from scoring.interactive import simulation
    from scoring.interactive.ngrams import NgramPredictor

    if not (adapted or memory) or not (unadapted or base):
        raise click.UsageError("Give --base and --memory for the built-in predictors, or --unadapted and --adapted.")
    general, own = (_pairs(*files, encoding) if files else [] for files in (base, memory))
    rows = simulation.simulate(
        _pairs(source, reference, encoding),
        adapted=_load(adapted) if adapted else NgramPredictor(general + own),
        unadapted=_load(unadapted) if unadapted else NgramPredictor(general),
        **options,
    )
    out.writelines(json.dumps(row) + "\n" for row in rows)


def _pairs(source: Path, target: Path, encoding: str) -> list[tuple[str, str]]:
    from scoring.errors import InputError
    from scoring.formats.files import InputFile

    sources, targets = (InputFile.from_path(path).lines(encoding) for path in (source, target))
    if len(sources) != len(targets):
        raise InputError(f"has {len(targets):,} lines, but {source} has {len(sources):,}.", file=str(target))
    return list(zip(sources, targets, strict=True))


def _load(name: str) -> "Model":
    import pkgutil
    import sys

    from scoring.errors import InputError

    sys.path.append(str(Path.cwd()))
    try:
        model = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"{name!r} cannot be loaded ({error}). Name it as MODULE:NAME.") from error
    if not callable(model):
        raise InputError(f"{name!r} is not callable.")
    return model


COMMANDS = [wpa, simulate]
