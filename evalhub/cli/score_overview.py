"""What `evalhub score` prints for a model's replies that came without references, so that there is nothing to score."""

import json
from collections.abc import Sequence
from statistics import fmean
from typing import Any

import click

from evalhub.presentation.summary import covered
from evalhub.presentation.terminal import warn
from scoring.data import Dataset, SystemOutputs
from scoring.evaluation.needs import how_to_score, is_scorable
from scoring.text.replies.records import ReplyDataset


def are_bare_replies(datasets: Sequence[Dataset]) -> bool:
    """Their formats never hold references, so their lack is no slip of the user's."""
    return all(isinstance(each, ReplyDataset) and each.systems and not is_scorable(each) for each in datasets)


def print_overview(datasets: Sequence[Dataset], *, as_json: bool) -> None:
    from evalhub.cli.score_tables import plain_table

    warn([warning for dataset in datasets for warning in dataset.warnings])
    if as_json:
        click.echo(json.dumps([*map(_entry, datasets)], indent=2))
    for dataset in () if as_json else datasets:
        size = len(dataset.examples)
        rows = [
            [system.name, f"{covered(system):,}", f"{size - covered(system):,}", f"{_mean_length(system):,.0f}"]
            for system in dataset.systems
        ]
        click.secho(f"{dataset.name}: {size:,} {'example' if size == 1 else 'examples'}\n", bold=True)
        click.echo(plain_table(["System", "Outputs", "Missing", "Mean characters"], rows, ["left", *["right"] * 3], ()))
    click.echo(f"Nothing was scored, since there are no references. {how_to_score(datasets[0])}", err=True)


def _entry(dataset: Dataset) -> dict[str, Any]:
    size = len(dataset.examples)
    return {
        "set": dataset.name,
        "kind": dataset.kind,
        "examples": size,
        "systems": {system.name: {} for system in dataset.systems},
        "partial": [system.name for system in dataset.systems if covered(system) < size],
        "covered": {system.name: covered(system) for system in dataset.systems},
        "signatures": {},
        "warnings": dataset.warnings,
    }


def _mean_length(system: SystemOutputs) -> float:
    return fmean(len(output.text) for output in system.outputs if output)
