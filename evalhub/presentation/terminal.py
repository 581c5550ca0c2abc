"""What commands say on standard error."""

import click


def warn(messages: list[str]) -> None:
    for message in messages:
        click.echo(f"Warning: {message}", err=True)
