"""`python -m bench [NAME ...]`: run benchmarks, and exit with 1 if a target is missed."""

import importlib
import pkgutil
from pathlib import Path

import click

from bench import suites

NAMES = [module.name for module in pkgutil.iter_modules(suites.__path__)]
DEFAULT_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


class MissingData(click.ClickException):
    exit_code = 2

    def __init__(self, path: object) -> None:
        super().__init__(
            f"The benchmark data is missing: there is no {path}. It is not part of the repository; "
            "docs/reference/performance.md says what to put there. Name another folder with --data."
        )


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
@click.option("--data", type=click.Path(path_type=Path), default=DEFAULT_DATA, help="The folder of public test sets.")
def main(names: tuple[str, ...], data: Path) -> None:
    """Measure EvalHub beside the standard tools. Without a name, all run but the slowest."""
    passed = True
    for name in names or NAMES:
        suite = importlib.import_module(f"{suites.__name__}.{name}")
        if not names and getattr(suite, "ONLY_BY_NAME", False):
            click.echo(f"{name}: left out, since it takes many minutes. Name it to run it.")
            continue
        click.echo(f"{name}: {suite.__doc__}")
        try:
            for figure in suite.run(data):
                click.echo(f"  {figure}")
                passed &= figure.passed
        except FileNotFoundError as error:
            raise MissingData(error.filename) from error
    raise SystemExit(0 if passed else 1)


if __name__ == "__main__":
    main(prog_name="python -m bench")
