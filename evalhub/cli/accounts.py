"""`evalhub user` and `evalhub token`."""

import sys

import click


@click.command()
@click.argument("name")
@click.option("--admin/--no-admin", default=None, help="Whether the account may do everything, in every task.")
@click.option("--role", "roles", multiple=True, metavar="TASK:ROLE", help="viewer, submitter, annotator or manager.")
@click.option("--reset-password", is_flag=True, help="Generate and print a new password.")
@click.option("--password-stdin", is_flag=True, help="Read the password from standard input.")
@click.option("--keep-tokens", is_flag=True, help="Keep the account's API tokens, which a new password revokes.")
def user(
    name: str, admin: bool | None, roles: tuple[str, ...], reset_password: bool, password_stdin: bool, keep_tokens: bool
) -> None:
    """Create or update an account. A new one gets a generated password, which is printed once."""
    from evalhub.cli.database import open_database

    open_database()
    from evalhub.accounts.models import User
    from evalhub.accounts.services import save_user
    from evalhub.benchmarks import account_history, tasks
    from scoring.errors import InputError

    password = sys.stdin.readline().rstrip("\r\n") if password_stdin else ""
    if password_stdin and not password:
        raise InputError("Standard input held no password.")
    with account_history.recording(User.objects.filter(username=name), by=None):
        saved = save_user(name=name, admin=admin, password=password, reset=reset_password, keep_tokens=keep_tokens)
        for entry in roles:
            task_name, _, role = entry.rpartition(":")
            if not task_name:
                raise InputError(f"--role takes TASK:ROLE, as in demo:viewer, not {entry!r}.")
            task = tasks.find_task(task_name)
            if task is None:
                raise InputError(f"There is no task named {task_name!r}.")
            tasks.add_member(task=task, user=saved.user, role=role.lower())
    click.echo(f"User: {saved.user.username}")
    if saved.generated_password:
        click.echo(f"Password: {saved.generated_password}")
    if saved.revoked_tokens:
        click.echo(f"Revoked API tokens: {saved.revoked_tokens}. To keep them next time, add --keep-tokens.", err=True)


@click.command()
@click.argument("name")
def token(name: str) -> None:
    """Print a new API token for the user NAME."""
    from evalhub.cli.database import open_database

    open_database()
    from evalhub.accounts.services import create_token, get_user

    click.echo(create_token(user=get_user(name), name="command line"))
