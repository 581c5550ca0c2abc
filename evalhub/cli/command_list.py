"""The subcommands by name. A command's module is imported when that command is asked for."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from importlib.util import find_spec

import click

_PLACES = {
    "adapt": ("adaptation", "adapt"),
    "backup": ("upkeep", "backup"),
    "baseline": ("baseline", "baseline"),
    "check": ("check", "check"),
    "export": ("export", "export"),
    "import": ("importing", "import_"),
    "install-comet": ("install_comet", "install_comet"),
    "move-to-postgres": ("upkeep", "move_to_postgres"),
    "push": ("push", "push"),
    "restore": ("upkeep", "restore"),
    "score": ("score", "score"),
    "serve": ("serve", "serve"),
    "split": ("adaptation", "split"),
    "token": ("accounts", "token"),
    "user": ("accounts", "user"),
    "watch": ("watch", "watch"),
    "worker": ("serve", "worker"),
}


class CommandList(Mapping[str, click.Command]):
    def __getitem__(self, name: str) -> click.Command:
        if name not in _PLACES:
            return _commands_of_kinds()[name]
        module, function = _PLACES[name]
        return getattr(import_module(f"evalhub.cli.{module}"), function)

    def __iter__(self) -> Iterator[str]:
        return iter([*_PLACES, *_commands_of_kinds()])

    def __len__(self) -> int:
        return len(_PLACES) + len(_commands_of_kinds())


@cache
def _commands_of_kinds() -> dict[str, click.Command]:
    """A kind's module `commands` lists them in `COMMANDS`. Its app cannot, as `--help` must not start Django."""
    from evalhub.kinds import kind_packages

    modules = [f"{package}.commands" for package in kind_packages()]
    return {each.name: each for module in modules if find_spec(module) for each in import_module(module).COMMANDS}
