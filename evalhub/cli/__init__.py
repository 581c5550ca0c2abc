"""The `evalhub` command. Each subcommand imports what it needs when it runs, so that `--help` is instant."""

import os
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import click

from evalhub.cli import accounts, adaptation, baseline, check, export, importing, push, score, serve, upkeep, watch
from evalhub.cli.install_comet import install_comet
from evalhub.kinds import kind_packages


class BadInput(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ValueError as error:
            from scoring.errors import InputError

            if isinstance(error, InputError):
                raise BadInput(str(error)) from error
            raise
        except (click.ClickException, click.exceptions.Exit):
            raise
        except Exception as error:
            from evalhub.client import ClientError

            if isinstance(error, ClientError):
                raise BadInput(str(error)) from error

            from django.db import OperationalError

            from evalhub.home import is_disk_full

            if isinstance(error, OperationalError) or is_disk_full(error):
                raise click.ClickException(f"The database does not answer, or the disk is full: {error}") from error
            raise


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="evalhub")
def main() -> None:
    """Score language systems, see where they differ, label why, and export it all.

    State lives in EVALHUB_HOME (by default your user data folder), or in the database that DATABASE_URL names.
    """
    # Resampling multiplies small matrices. On a busy machine, NumPy's threads wait for each other ten times as long.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def _commands_of_kinds() -> list[click.Command]:
    """A kind's module `commands` lists them in `COMMANDS`. Its app cannot, as `--help` must not start Django."""
    modules = [f"{package}.commands" for package in kind_packages()]
    return [command for module in modules if find_spec(module) for command in import_module(module).COMMANDS]


for command in (
    score.score,
    importing.import_,
    push.push,
    check.check,
    export.export,
    baseline.baseline,
    adaptation.split,
    adaptation.adapt,
    serve.serve,
    serve.worker,
    watch.watch,
    accounts.user,
    accounts.token,
    upkeep.backup,
    upkeep.restore,
    upkeep.move_to_postgres,
    install_comet,
    *_commands_of_kinds(),
):
    main.add_command(command)
