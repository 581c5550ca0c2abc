"""Finds metrics, file formats and kinds by name. Built-in ones register themselves when their module is imported."""

import dataclasses
import threading
from collections.abc import Iterable
from typing import Any

from scoring.data import Settings
from scoring.errors import InputError, Unavailable
from scoring.formats.base import Format, Role
from scoring.kinds import Kind
from scoring.metric import Metric
from scoring.plugins import tables
from scoring.plugins.discovery import load_plugins
from scoring.plugins.kind_packages import load_outside_kinds
from scoring.plugins.tables import register_format, register_kind, register_metric

__all__ = [
    "broken_plugins",
    "create_metric",
    "find_metric",
    "format_names",
    "formats",
    "get_format",
    "get_kind",
    "is_ours",
    "kinds",
    "metric_names",
    "metrics",
    "register_format",
    "register_kind",
    "register_metric",
]


# Why a plug-in does not load, by its name. `None` until plug-ins are first looked for.
_broken: dict[str, str] | None = None
_loading = threading.RLock()


def _load_kinds() -> None:
    """With their formats. A kind from outside brings its metrics too."""
    tables.load_built_in_kinds()
    load_outside_kinds()


def broken_plugins() -> dict[str, str]:
    """Loads plug-ins on first use, which in a worker is after the fork. One may use the registry while it loads."""
    global _broken
    with _loading:
        if _broken is None:
            _broken = {}
            _broken.update(load_plugins())
        return _broken


def kinds() -> dict[str, Kind]:
    _load_kinds()
    return dict(sorted(tables.kinds.items()))


def get_kind(name: str) -> Kind:
    if name not in kinds():
        raise InputError(f"There is no kind of task named {name!r}. Choose from: {', '.join(kinds())}.")
    return tables.kinds[name]


def formats(kind: str = "") -> list[Format]:
    _load_kinds()
    broken_plugins()
    return sorted((each for each in tables.formats if not kind or kind in each.kinds), key=lambda each: each.name)


def format_names(role: Role, kind: str = "") -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.name for each in formats(kind) if each.holds(role)))


def get_format(name: str, role: Role, kind: str = "") -> Format:
    name = name.strip().lower()
    named = [each for each in formats(kind) if each.name == name and each.holds(role)]
    if named:
        return min(named, key=tables.is_built_in)
    if name in broken_plugins():
        raise Unavailable(broken_plugins()[name])
    scope = f" for the kind {get_kind(kind).label}" if kind else ""
    known = ", ".join(format_names(role, kind)) or "none"
    raise InputError(f"There is no format named {name!r}{scope} ({role.value}). Choose from: {known}.")


def metrics(kind: str | None = None) -> dict[str, type[Metric]]:
    tables.load_built_in_metrics()
    load_outside_kinds()
    broken_plugins()
    return {name: metric for name, metric in sorted(tables.metrics.items()) if kind is None or kind in metric.kinds}


def find_metric(name: str, kind: str | None = None) -> type[Metric] | None:
    """The same as `metrics(kind).get(name)`, but it loads the other metrics only if it must."""
    load_outside_kinds()
    broken_plugins()
    tables.load_module_of_metric(name)
    metric = tables.metrics.get(name) or metrics().get(name)
    return metric if metric and (kind is None or kind in metric.kinds) else None


def is_ours(name: str) -> bool:
    """Whether `name` means a built-in metric, and not a user's that has taken its place."""
    metric = find_metric(name)
    return metric is not None and tables.is_built_in(metric)


def metric_names(names: Iterable[str], kind: str | None = None) -> tuple[str, ...]:
    """The registered spelling of `names`, without repeats. An unknown one is an error."""
    chosen = tuple(dict.fromkeys(name.strip().lower() for name in names if name.strip()))
    for name in chosen:
        if not find_metric(name, kind):
            if name in broken_plugins():
                raise Unavailable(broken_plugins()[name])
            scope = f" for {kind} tasks" if kind else ""
            raise InputError(f"There is no metric named {name!r}{scope}. Choose from: {', '.join(metrics(kind))}.")
    return chosen


def create_metric(name: str, settings: Settings | None = None, /, **options: Any) -> Metric:
    """Build a metric from a set's settings; `options` take precedence."""
    settings = settings or Settings()
    (name,) = metric_names([name.strip() or "?"])
    accepted = [option.name for option in dataclasses.fields(tables.metrics[name])]
    shared = {"lang": settings.lang, "tokenize": settings.tokenize}
    chosen = {**settings.options.get(name, {}), **options}
    for option in chosen:
        if option not in accepted and option not in shared:
            raise InputError(f"{name} has no option {option!r}. It has: {', '.join(accepted) or 'none'}.")
    merged = {**{option: value for option, value in shared.items() if value}, **chosen}
    return tables.metrics[name](**{option: value for option, value in merged.items() if option in accepted})
