"""The metrics, file formats and kinds that have registered. `scoring.registry` is the way to look them up."""

import importlib
import re
from collections.abc import Container
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar

from scoring.formats.base import FileFormat, Format, Role
from scoring.kinds import Kind
from scoring.metric import Metric

M = TypeVar("M", bound=type[Metric])
F = TypeVar("F", bound=type[Format])
K = TypeVar("K", bound=type[Kind])

_BUILT_IN = re.compile(r"scoring\.(\w+\.kind|\w+\.metrics\.\w+|(\w+\.)?formats\.\w+)")

# Built-in metrics whose names were free in an earlier release. A user's metric of such a name takes their place.
GIVING_WAY = frozenset({"comet", "exact_match", "judge", "mrr@10", "rouge_lsum", "token_f1"})

metrics: dict[str, type[Metric]] = {}
formats: list[Format] = []
kinds: dict[str, Kind] = {}


def register_metric(metric: M) -> M:
    _check_new(metric, (), "metric", ("name", "label", "kinds"))
    if metric.name in metrics and not gives_way(metric.name):
        raise ValueError(f"A metric named {metric.name!r} is already registered.")
    metrics[metric.name] = metric
    return metric


def gives_way(name: str) -> bool:
    """Whether this is the name of a built-in metric that no user's has replaced, though one may."""
    return name in GIVING_WAY and name in metrics and is_built_in(metrics[name])


def register_format(file_format: F) -> F:
    is_text = issubclass(file_format, FileFormat)
    _check_new(file_format, (), "format", ("name", "suffixes" if is_text else "kinds"))
    if not all(suffix.startswith(".") and suffix == suffix.lower() for suffix in getattr(file_format, "suffixes", ())):
        raise ValueError(f'The suffixes of {file_format.__name__} must be a tuple such as (".xml",).')
    added = file_format()
    for other in (each for each in formats if each.name == added.name):
        shares_role = any(added.holds(role) and other.holds(role) for role in Role)
        if shares_role and set(other.kinds) & set(added.kinds):
            raise ValueError(f"A format named {added.name!r} is already registered.")
    formats.append(added)
    return file_format


def _check_new(added: Any, known: Container[str], what: str, required: tuple[str, ...]) -> None:
    if not is_built_in(added):
        # Built-in names are taken first, so that a clash is the plug-in's failure.
        load_built_ins()
    if lacking := [name for name in required if not hasattr(added, name)]:
        raise ValueError(f"The {what} {added.__name__} must declare: {', '.join(lacking)}.")
    if added.name != added.name.strip().lower():
        raise ValueError(f"The name of a {what} is in lower case, unlike {added.name!r}.")
    if added.name in known:
        raise ValueError(f"A {what} named {added.name!r} is already registered.")


def register_kind(kind: K) -> K:
    _check_new(kind, kinds, "kind", ("name", "label", "files"))
    kinds[kind.name] = kind()
    return kind


def is_built_in(registered: object) -> bool:
    return bool(_BUILT_IN.fullmatch(registered.__module__))


def load_built_ins() -> None:
    """These modules import heavy libraries only when they score."""
    load_built_in_kinds()
    load_built_in_metrics()


@cache
def load_built_in_kinds() -> None:
    """With their formats."""
    for module in _modules("*/kind.py", "formats/*.py", "*/formats/*.py"):
        importlib.import_module(module)


@cache
def load_built_in_metrics() -> None:
    for module in _modules("*/metrics/*.py"):
        importlib.import_module(module)


def load_module_of_metric(name: str) -> None:
    """Most metrics are in a module of their own name, so a command that needs one need not load the others."""
    if name not in metrics and re.fullmatch("[a-z0-9_]{1,40}", name):
        for module in _modules(f"*/metrics/{name}.py"):
            importlib.import_module(module)


@lru_cache
def _modules(*patterns: str) -> list[str]:
    """Those that register something. Their helpers are loaded by whatever needs them."""
    root = Path(__file__).parents[1]
    paths = [path for pattern in patterns for path in root.glob(pattern) if path.stem.isidentifier()]
    names = sorted(path.relative_to(root).parts for path in paths if b"register_" in path.read_bytes())
    return [".".join(("scoring", *parts)).removesuffix(".py") for parts in names]
