"""The scores of each set by their agreement with one of them, as `evalhub score --agreement` prints them."""

import json
from collections.abc import Sequence

import click

from evalhub.cli.score_standings import print_table
from evalhub.presentation.agreement import AgreementTable
from evalhub.presentation.latex import to_latex
from evalhub.presentation.tables import stacked_csv
from evalhub.presentation.terminal import warn
from scoring.errors import InputError
from scoring.evaluation.references import copies_of_references
from scoring.evaluation.report import SetReport
from scoring.human.metrics.human import Human
from scoring.metric import Measure, Statistics
from scoring.outside.metrics.outside import Outside
from scoring.stats.autorank import find_name
from scoring.stats.score_agreement import score_agreement


def print_agreement(reports: Sequence[SetReport], truth: str, file_format: str) -> None:
    found = {report.dataset.name: each for report in reports if (each := _agreement(report, truth))}
    if not found:
        known = ", ".join(dict.fromkeys(name for report in reports for name in report.matrices))
        raise InputError(f"No set has the score {truth!r} and another to hold against it. The scores are: {known}.")
    if others := [report.dataset.name for report in reports if report.dataset.name not in found]:
        warn([f"These sets lack {truth} or a second score, and are left out: {', '.join(others)}."])
    tables = {name: each.table() for name, each in found.items()}
    if file_format == "json":
        click.echo(json.dumps([{"set": name, **each.to_json()} for name, each in found.items()], indent=2))
    elif file_format == "csv":
        click.echo(stacked_csv("set", tables), nl=False)
    elif file_format == "latex":
        click.echo("\n".join(to_latex(each.table([name])) for name, each in found.items()), nl=False)
    else:
        for name, table in tables.items():
            click.secho(name, bold=True)
            print_table(table)
            click.secho("\n".join(table.notes) + "\n", dim=True)


def _agreement(report: SetReport, truth: str) -> AgreementTable | None:
    scored = {each.name: (each, _matrices(report, each)) for each in report.measures}
    name = find_name(truth, scored)
    if name is None or len(scored) < 2:
        return None
    true = scored.pop(name)
    return AgreementTable(true[0], {each[0]: score_agreement(each, true, report.mask) for each in scored.values()})


def _matrices(report: SetReport, measure: Measure) -> dict[str, Statistics]:
    """A metric gives a reference full marks against itself, which says nothing about the metric."""
    is_computed = not isinstance(report.metrics[measure.name], Human | Outside)
    copies = copies_of_references(report.dataset) if is_computed else []
    return {system: own for system, own in report.matrices[measure.name].items() if system not in copies}
