"""`evalhub serve` and `evalhub worker`."""

import os
import threading
from contextlib import nullcontext, suppress
from pathlib import Path

import click

from evalhub.cli.stopping import stop_like_ctrl_c
from evalhub.cli.watch import FOLDER, make_watcher

_EVERY_INTERFACE = ("0.0.0.0", "::")
# Only a checkout has it.
_TUTORIAL = Path(__file__).parents[2] / "docs" / "tutorials" / "first-steps.md"


@click.command()
@click.option("--host", "--hostname", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other machines in.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0 picks a free one.")
@click.option("--demo", is_flag=True, help="Load the demo, if it is not there yet.")
@click.option("--no-workers", is_flag=True, help="Leave the jobs to `evalhub worker`.")
@click.option("--data-root", type=FOLDER, metavar="DIR", help="Also watch this folder, as `evalhub watch` does.")
@click.option("--public", is_flag=True, help="Let anyone read the tasks made from --data-root.")
@click.option("--debug", is_flag=True, help="Show tracebacks in the browser, as EVALHUB_DEBUG=true does.")
def serve(
    host: str, port: int, demo: bool, no_workers: bool, data_root: Path | None, public: bool, debug: bool
) -> None:
    """Run the site and its workers, until Ctrl-C."""
    from evalhub.cli.database import open_database

    if public and not data_root:
        raise click.UsageError("--public applies to the tasks of --data-root.")
    if debug:
        os.environ["EVALHUB_DEBUG"] = "true"
    in_url = f"[{host}]" if ":" in host else host
    if not os.environ.get("EVALHUB_URL"):
        os.environ.setdefault("EVALHUB_ALLOWED_HOSTS", "*" if host in _EVERY_INTERFACE else in_url)
    open_database()
    from evalhub.cli.web_server import WebServer
    from evalhub.demo.loading import load_demo
    from evalhub.importing.debris import clearing_debris
    from evalhub.jobs.supervisor import require_shared_secret_key, workers

    require_shared_secret_key()
    server = WebServer(host, port)
    if demo:
        load_demo()
    watcher = make_watcher(data_root, public=public) if data_root else nullcontext()
    stop_like_ctrl_c()
    with suppress(KeyboardInterrupt), clearing_debris(), nullcontext() if no_workers else workers(), watcher:
        server.start_reader()
        _welcome(f"http://{'localhost' if host in _EVERY_INTERFACE else in_url}:{server.port}/", demo=demo)
        server.run()


@click.command()
@click.option("--queue", "queues", multiple=True, metavar="Q", help="default or neural. Without this option, both.")
def worker(queues: tuple[str, ...]) -> None:
    """Run workers only, until Ctrl-C."""
    from evalhub.cli.database import open_database

    open_database()
    from evalhub.importing.debris import clearing_debris
    from evalhub.jobs.queue import QUEUES
    from evalhub.jobs.supervisor import require_shared_secret_key, workers

    if unknown := set(queues) - set(QUEUES):
        raise click.UsageError(f"There is no queue named {unknown.pop()!r}. Choose from: {', '.join(QUEUES)}.")
    require_shared_secret_key()
    stop_like_ctrl_c()
    with suppress(KeyboardInterrupt), clearing_debris(), workers(queues or QUEUES):
        click.echo(f"Taking jobs from: {', '.join(queues or QUEUES)}. Ctrl-C stops.", err=True)
        threading.Event().wait()


def _welcome(address: str, *, demo: bool) -> None:
    from evalhub.accounts.models import User
    from evalhub.accounts.services import save_user
    from evalhub.benchmarks import account_history

    lines = [f"EvalHub is running at {address}"]
    if not User.objects.filter(is_superuser=True).exists() and not User.objects.filter(username="admin").exists():
        with account_history.recording(User.objects.filter(username="admin"), by=None):
            password = save_user(name="admin", admin=True).generated_password
        lines += ["User: admin", f"Password: {password}", "The password is shown only now."]
    lines += ["For a new password: evalhub user NAME --reset-password"]
    if demo and _TUTORIAL.exists():
        lines += [f"New to EvalHub? Follow the first tutorial: {_TUTORIAL}"]
    lines += ["Ctrl-C stops."]
    click.echo("\n" + "\n".join(lines) + "\n")
