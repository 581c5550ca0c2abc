"""`evalhub install-comet`."""

import os
import sys

import click

from evalhub.cli.stopping import stop_like_ctrl_c
from evalhub.presentation.terminal import warn


@click.command("install-comet")
@click.option(
    "--python", default=sys.executable, metavar="PATH", help="A Python from 3.10 to 3.12. By default this one."
)
def install_comet(python: str) -> None:
    """Install comet-score, which the metric comet runs, into an environment of its own in EVALHUB_HOME.

    It downloads torch, which can take several GB. You can interrupt the command, and run it again at any time.
    """
    from evalhub.home import prepare_home
    from scoring.comet import environment

    stop_like_ctrl_c()
    prepare_home()
    click.echo(f"Setting up COMET in {environment.folder()}.", err=True)
    program = environment.install(python)
    click.echo(f"{program} is ready. The metric comet downloads its model on first use.", err=True)
    if os.environ.get("EVALHUB_COMET"):
        warn(["EVALHUB_COMET is set, so the metric runs the program that it names. Remove it to use this one."])
