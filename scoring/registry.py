"""Finds metrics, file formats and kinds by name. Built-in ones register themselves when their module is imported."""

import dataclasses
import importlib
import pkgutil
import re
import threading
from collections.abc import Container, Iterable
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from scoring.data import Settings
from scoring.errors import InputError, Unavailable
from scoring.metric import Metric

if TYPE_CHECKING:
    from scoring.formats.base import FileFormat
    from scoring.kinds import Kind

M = TypeVar("M", bound=type[Metric])
F = TypeVar("F", bound=type["FileFormat"])
K = TypeVar("K", bound=type["Kind"])

_BUILT_IN = re.compile(r"scoring\.(\w+\.kind|\w+\.metrics\.\w+|(text\.)?formats\.\w+)")

_metrics: dict[str, type[Metric]] = {}
_formats: dict[str, "FileFormat"] = {}
_kinds: dict[str, "Kind"] = {}
# Why a plug-in does not load, by its name. `None` until plug-ins are first looked for.
_broken: dict[str, str] | None = None
_loading = threading.RLock()


def register_metric(metric: M) -> M:
    _check_new(metric, _metrics, "metric", ("name", "label", "kinds"))
    _metrics[metric.name] = metric
    return metric


def register_format(file_format: F) -> F:
    _check_new(file_format, _formats, "format", ("name", "suffixes"))
    if not all(suffix.startswith(".") and suffix == suffix.lower() for suffix in file_format.suffixes):
        raise ValueError(f'The suffixes of {file_format.__name__} must be a tuple such as (".xml",).')
    _formats[file_format.name] = file_format()
    return file_format


def _check_new(added: Any, known: Container[str], what: str, required: tuple[str, ...]) -> None:
    if not _is_built_in(added.__module__):
        # Built-in names are taken first, so that a clash is the plug-in's failure.
        _load_built_ins()
    if lacking := [name for name in required if not hasattr(added, name)]:
        raise ValueError(f"The {what} {added.__name__} must declare: {', '.join(lacking)}.")
    if added.name != added.name.strip().lower():
        raise ValueError(f"The name of a {what} is in lower case, unlike {added.name!r}.")
    if added.name in known:
        raise ValueError(f"A {what} named {added.name!r} is already registered.")


def register_kind(kind: K) -> K:
    _kinds[kind.name] = kind()
    return kind


def _is_built_in(module: str) -> bool:
    return bool(_BUILT_IN.fullmatch(module))


@cache
def _load_built_ins() -> None:
    """These modules import heavy libraries only when they score."""
    package = importlib.import_module("scoring")
    for module in pkgutil.walk_packages(package.__path__, "scoring."):
        if _is_built_in(module.name):
            importlib.import_module(module.name)


def broken_plugins() -> dict[str, str]:
    """Loads plug-ins on first use, which in a worker is after the fork. One may use the registry while it loads."""
    global _broken
    from scoring.plugins.discovery import load_plugins

    with _loading:
        if _broken is None:
            _broken = {}
            _broken.update(load_plugins())
        return _broken


def kinds() -> dict[str, "Kind"]:
    _load_built_ins()
    return dict(sorted(_kinds.items()))


def get_kind(name: str) -> "Kind":
    if name not in kinds():
        raise InputError(f"There is no kind of task named {name!r}. Choose from: {', '.join(kinds())}.")
    return _kinds[name]


def formats() -> dict[str, "FileFormat"]:
    """Those of text generation."""
    _load_built_ins()
    broken_plugins()
    return dict(sorted(_formats.items()))


def get_format(name: str) -> "FileFormat":
    if name not in formats():
        if name in broken_plugins():
            raise Unavailable(broken_plugins()[name])
        raise InputError(f"{name!r} is no format of text generation. Choose from: {', '.join(formats())}.")
    return _formats[name]


def metrics(kind: str | None = None) -> dict[str, type[Metric]]:
    _load_built_ins()
    broken_plugins()
    return {name: metric for name, metric in sorted(_metrics.items()) if kind is None or kind in metric.kinds}


def metric_names(names: Iterable[str], kind: str | None = None) -> tuple[str, ...]:
    """The registered spelling of `names`, without repeats. An unknown one is an error."""
    known = metrics(kind)
    chosen = tuple(dict.fromkeys(name.strip().lower() for name in names if name.strip()))
    for name in chosen:
        if name not in known:
            if name in broken_plugins():
                raise Unavailable(broken_plugins()[name])
            scope = f" for {kind} tasks" if kind else ""
            raise InputError(f"There is no metric named {name!r}{scope}. Choose from: {', '.join(known)}.")
    return chosen


def create_metric(name: str, settings: Settings | None = None, /, **options: Any) -> Metric:
    """Build a metric from a set's settings; `options` take precedence."""
    settings = settings or Settings()
    (name,) = metric_names([name.strip() or "?"])
    accepted = [option.name for option in dataclasses.fields(_metrics[name])]
    shared = {"lang": settings.lang, "tokenize": settings.tokenize}
    chosen = {**settings.options.get(name, {}), **options}
    for option in chosen:
        if option not in accepted and option not in shared:
            raise InputError(f"{name} has no option {option!r}. It has: {', '.join(accepted) or 'none'}.")
    merged = {**{option: value for option, value in shared.items() if value}, **chosen}
    return _metrics[name](**{option: value for option, value in merged.items() if option in accepted})
