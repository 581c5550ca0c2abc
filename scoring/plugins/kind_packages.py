"""Kinds of task from outside EvalHub. Each is a package with `kind.py` for scoring and `apps.py` for the site."""

import os
from functools import cache
from importlib import import_module
from importlib.util import find_spec

from scoring.errors import InputError
from scoring.plugins.adapter import describe
from scoring.plugins.entries import entries

VARIABLE = "EVALHUB_KINDS"
GROUP = "evalhub.kinds"


def outside_kind_packages() -> list[str]:
    named = [name.strip() for name in os.environ.get(VARIABLE, "").split(",") if name.strip()]
    for name in named:
        if not name.isidentifier() or not find_spec(name):
            raise InputError(f"{VARIABLE} names {name!r}, but Python finds no top-level package of that name.")
    return list(dict.fromkeys([*(entry.module for entry in entries(GROUP)), *named]))


@cache
def load_outside_kinds() -> None:
    """Unlike a metric, a kind that does not load stops everything: its stored tasks could not be shown."""
    for package in outside_kind_packages():
        try:
            import_module(f"{package}.kind")
        except Exception as error:
            raise InputError(f"The kind in the package {package!r} does not load: {describe(error)}") from error
