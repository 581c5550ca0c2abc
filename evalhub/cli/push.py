"""`evalhub push`. It talks to a server, and needs no database of its own."""

import re
import warnings
from pathlib import Path
from typing import Any

import click

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
# A commit may be all digits, and version 3.10 is not 3.1.
_NAMES_AN_ID = re.compile(r"(.*[\W_])?(commit|sha|hash|rev|revision|git|id|version|branch|tag)", re.IGNORECASE)
_NAMES_A_COUNT = re.compile(r"(.*[\W_])?(step|epoch|iter|iteration|update)s?", re.IGNORECASE)
_NUMBER = re.compile(r"-?((0|[1-9][0-9]*)(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
_LIKE_A_HASH = re.compile(r"(?=.*e)[0-9e]{7,}|[0-9]{16,}", re.IGNORECASE)


def note_value(name: str, text: str) -> str | int | float:
    """A number, unless that could change what was meant. Double quotes keep any value a text."""
    if len(text) > 1 and text[0] == text[-1] == '"':
        return text[1:-1]
    if _NAMES_A_COUNT.fullmatch(name) and re.fullmatch("[0-9]{1,15}", text):
        return int(text)
    if _NAMES_AN_ID.fullmatch(name) or _LIKE_A_HASH.fullmatch(text.removeprefix("-")) or not _NUMBER.fullmatch(text):
        return text
    return int(text) if text.removeprefix("-").isdecimal() else float(text)


def _notes(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, Any]:
    notes: dict[str, Any] = {}
    for entry in given:
        name, equals, text = (part.strip() for part in entry.partition("="))
        if not (name and equals):
            raise click.BadParameter(f"A note is KEY=VALUE, as in step=400, not {entry!r}.")
        if name in notes:
            raise click.BadParameter(f"The note {name!r} is given twice.")
        notes[name] = note_value(name, text)
    return notes


@click.command()
@click.argument("file", type=_FILE, required=False)
@click.option("--task", required=True, help="The task on the server.")
@click.option("--set", "eval_set", required=True, help="The set that the outputs are for.")
@click.option("--system", required=True, help="The system's name. Changed outputs or notes make a new version.")
@click.option("--note", "notes", multiple=True, callback=_notes, metavar="KEY=VALUE", help="Such as step=400.")
@click.option("--scores", "score_files", type=_FILE, multiple=True, help="Scores from elsewhere for these outputs.")
@click.option("--score-name", help="For a file that holds one score: its name. By default the file's.")
@click.option(
    "--lower-is-better", multiple=True, metavar="NAME", help="A score from elsewhere of which less is better."
)
@click.option("--pred-format", help="Needed only where the content leaves a doubt.")
@click.option("--columns", help="Roles for the columns of FILE, as in pred=answer.")
@click.option("--encoding", help="By default UTF-8.")
@click.option("--wait", is_flag=True, help="Wait until it is scored, and print the scores.")
@click.option("--timeout", type=click.FloatRange(min=0), default=600, metavar="SECONDS", help="For --wait; 600.")
@click.option("--url", help="The server. By default EVALHUB_SERVER.")
def push(
    file: Path | None,
    task: str,
    eval_set: str,
    system: str,
    notes: dict[str, Any],
    score_files: tuple[Path, ...],
    score_name: str | None,
    lower_is_better: tuple[str, ...],
    encoding: str | None,
    wait: bool,
    timeout: float,
    url: str | None,
    **reading: str | None,
) -> None:
    """Send a system's outputs in FILE to a server, with the token in EVALHUB_TOKEN.

    Without FILE, --scores go to outputs that the server has.
    """
    from evalhub.client import Client

    if not file and (notes or not score_files):
        raise click.UsageError("Give a FILE of outputs. Only --scores can be sent without one.")
    hub = Client(url)
    with warnings.catch_warnings():
        warnings.simplefilter("always", UserWarning)
        warnings.showwarning = lambda message, *place, **more: click.echo(f"Warning: {message}", err=True)
        if file:
            lower = () if score_files else lower_is_better
            pushed = hub.push_file(
                task, eval_set, system, file, notes, encoding=encoding, lower_is_better=lower, **reading
            )
            click.echo(
                f"Stored {pushed.name}." if pushed.created else f"The server has this already, as {pushed.name}."
            )
            system = pushed.name
        if score_files:
            options = {"metric": score_name, "encoding": encoding, "lower_is_better": lower_is_better}
            said = "; ".join(hub.push_score_files(task, eval_set, system, *score_files, **options)["changes"])
            click.echo(f"{said[:1].upper()}{said[1:]}." if said else "The server has these scores already.")
        if wait:
            for own in hub.scores(task, eval_set, system, timeout=timeout).values():
                _print_scores(own)


def _print_scores(scores: dict[str, dict[str, Any]]) -> None:
    width = max(map(len, scores), default=0)
    for metric, own in scores.items():
        digits = 2 if abs(own["score"]) >= 1 else 4
        interval = "" if own["low"] is None else f"  [{own['low']:.{digits}f}, {own['high']:.{digits}f}]"
        click.echo(f"{metric:{width}}  {own['score']:6.{digits}f}{interval}")
