"""`evalhub backup`, `evalhub restore` and `evalhub move-to-postgres`."""

from pathlib import Path

import click

from evalhub.cli.stopping import stop_like_ctrl_c


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write the database and all media into FILE, a zip. The site may go on running."""
    from evalhub.cli.database import django_started
    from scoring.errors import InputError

    stop_like_ctrl_c()
    with django_started():
        from django.core.files.storage import default_storage
        from django.db import DEFAULT_DB_ALIAS

        from evalhub.upkeep.backup import is_backup, write_backup

        if file.exists() and file.stat().st_size and not is_backup(file):
            raise InputError("exists, and is not an earlier backup. Choose another name.", file=str(file))
        try:
            contents = write_backup(file, using=DEFAULT_DB_ALIAS, storage=default_storage)
        except OSError as error:
            raise InputError(f"was not written: {error.strerror or error}.", file=str(file)) from error
    click.echo(f"Backed up {contents} to {file}.", err=True)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Fill an empty installation from a backup, made on either database by this version or an earlier one."""
    from evalhub.cli.database import django_started

    stop_like_ctrl_c()
    with django_started(alone=True):
        from evalhub.upkeep.restore import restore_backup

        contents = restore_backup(file)
    click.echo(f"Restored {contents}.", err=True)


@click.command("move-to-postgres")
def move_to_postgres() -> None:
    """Copy the SQLite database in EVALHUB_HOME into the empty PostgreSQL database that DATABASE_URL names."""
    from evalhub.cli.database import django_started

    stop_like_ctrl_c()
    with django_started(alone=True):
        from evalhub.upkeep import moving

        contents = moving.move_to_postgres()
    click.echo(f"Moved {contents.rows:,} rows. From now on, run every command with this DATABASE_URL.", err=True)
