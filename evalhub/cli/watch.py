"""`evalhub watch`."""

import threading
import time
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from evalhub.cli.importing import wait_for_scores
from evalhub.cli.stopping import stop_like_ctrl_c

if TYPE_CHECKING:
    from evalhub.importing.watching.watcher import Watcher

FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


@click.command()
@click.argument("root", metavar="DIR", type=FOLDER)
@click.option("--task", default="", metavar="NAME", help="One task for all sets. By default each folder is a task.")
@click.option("--public", is_flag=True, help="Let anyone read the tasks that this makes.")
@click.option("--metrics", default="", metavar="A,B", help="By default those of each set's configuration file.")
@click.option("--encoding", default="", metavar="NAME", help="The encoding of text files. By default UTF-8.")
@click.option("--once", is_flag=True, help="Store and score what is there now, then stop.")
@click.option("--no-workers", is_flag=True, help="Leave the scoring to `evalhub serve` or `evalhub worker`.")
def watch(root: Path, task: str, public: bool, metrics: str, encoding: str, once: bool, no_workers: bool) -> None:
    """Store and score the sets under DIR, and each change to their outputs as a new version, until Ctrl-C."""
    from evalhub.cli.database import open_database

    open_database()
    from evalhub.importing.debris import clear_debris, clearing_debris
    from evalhub.jobs.supervisor import require_shared_secret_key, workers

    require_shared_secret_key()
    watcher = make_watcher(root, task=task, public=public, metrics=metrics, encoding=encoding)
    stop_like_ctrl_c()
    if once:
        clear_debris()
        _catch_up(watcher, root, score=not no_workers)
        return
    with suppress(KeyboardInterrupt), clearing_debris(), nullcontext() if no_workers else workers(), watcher:
        click.echo(f"Watching {root}. Ctrl-C stops.", err=True)
        threading.Event().wait()


def make_watcher(root: Path, *, public: bool, task: str = "", metrics: str = "", encoding: str = "") -> "Watcher":
    from evalhub.importing.watching.storing import Watch
    from evalhub.importing.watching.watcher import Watcher
    from scoring import registry
    from scoring.formats.inputs import ReadOptions

    names = registry.metric_names(metrics.split(","))
    return Watcher(Watch(root, task, public, ReadOptions(encoding, metrics=names)), partial(click.echo, err=True))


def _catch_up(watcher: "Watcher", root: Path, *, score: bool) -> None:
    from evalhub.benchmarks.models import WatchedFolder
    from evalhub.importing.watching.watcher import POLL_SECONDS
    from scoring.errors import InputError

    while not watcher.look():
        time.sleep(POLL_SECONDS)
    folders = WatchedFolder.objects.filter(root=str(root)).prefetch_related("sets__task")
    for eval_set in (each for folder in folders for each in folder.sets.all() if score):
        wait_for_scores(eval_set.task, [eval_set.slug])
    if not folders:
        raise InputError("holds no files.", file=str(root))
    if refused := [folder.path for folder in folders if folder.unstored]:
        raise InputError(f"Not all could be stored from: {', '.join(refused)}.")
