"""Imports the metrics and file formats that packages offer as entry points, and those in loose files."""

import logging
import os
import sys
from collections.abc import Callable
from functools import partial
from importlib.metadata import EntryPoint
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from scoring.metric import Metric
from scoring.plugins import tables
from scoring.plugins.adapter import describe
from scoring.plugins.entries import entries
from scoring.plugins.registering import register_scorer

FILE_VARIABLES = ("EVALHUB_SCORERS", "EVALHUB_FORMATS")

logger = logging.getLogger(__name__)


def load_plugins() -> dict[str, str]:
    """Load all that will load. For each of the others, by its name, the result says why it does not."""
    loaders: list[tuple[str, str, Callable[[], object]]] = [
        (entry.name, entry.value, partial(load_entry, entry))
        for group, load_entry in (("evalhub.scorers", _load_scorer), ("evalhub.formats", EntryPoint.load))
        for entry in entries(group)
    ]
    named = ",".join(os.environ.get(variable, "") for variable in FILE_VARIABLES).split(",")
    files = [Path(file.strip()).expanduser() for file in named if file.strip()]
    loaders += [(file.stem, file.name, partial(_load_file, file)) for file in files]
    broken = {}
    for name, origin, load in loaders:
        try:
            load()
        except (Exception, SystemExit) as error:
            broken[name.lower()] = f"The plug-in {name!r} ({origin}) does not load: {describe(error)}"
            logger.warning("%s", broken[name.lower()])
    if broken:
        tables.load_built_in_metrics()
    # Our metric of the same name must not pass for a plug-in that is broken.
    for name in filter(tables.gives_way, broken):
        del tables.metrics[name]
    return broken


def _load_scorer(entry: EntryPoint) -> None:
    """A module registers its own metrics. A function or class that has not done so gets the entry point's name."""
    found = entry.load()
    if isinstance(found, ModuleType):
        return
    if any(found in (metric, getattr(metric, "scorer", None)) for metric in tables.metrics.values()):
        return
    if isinstance(found, type) and issubclass(found, Metric):
        tables.register_metric(found)
    else:
        register_scorer(entry.name)(found)


def _load_file(file: Path) -> None:
    if file.stem in sys.modules:
        if Path(sys.modules[file.stem].__file__ or "").resolve() != file.resolve():
            raise ImportError("another module has this name, so rename the file")
        return
    spec = spec_from_file_location(file.stem, file)
    if not (spec and spec.loader):
        raise ImportError("it is no Python file")
    sys.modules[file.stem] = module = module_from_spec(spec)
    spec.loader.exec_module(module)
