"""The `evalhub` command. Each subcommand imports what it needs when it runs, so that `--help` is instant."""

import atexit
import gc
from typing import Any

import click

from evalhub import blas
from evalhub.cli.command_list import CommandList

_RUNNING_FOR_DAYS = ("serve", "worker", "watch")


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


@click.group(
    cls=Commands,
    commands=CommandList(),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="evalhub")
@click.pass_context
def main(context: click.Context) -> None:
    """Score language systems, see where they differ, label why, and export it all.

    State lives in EVALHUB_HOME (by default your user data folder), or in the database that DATABASE_URL names.
    """
    blas.use_one_thread()
    if context.invoked_subcommand not in _RUNNING_FOR_DAYS:
        # Imports and readers make objects that stay, so searching them for cycles only takes time.
        gc.set_threshold(200_000)
        # Nor need Python search them as it ends, since the system takes the memory back.
        atexit.register(gc.freeze)
