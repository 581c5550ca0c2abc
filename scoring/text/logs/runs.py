"""Decides which of the runs on one task become systems, and what those are called."""

from collections import defaultdict
from collections.abc import Sequence

from scoring.formats.names import name_key
from scoring.text.logs.records import Log

_FILES_NAMED = 3


def as_systems(logs: Sequence[Log], *, keeps_all: bool) -> tuple[dict[str, Log], list[str]]:
    """The logs by the names of their systems, and a warning for each model whose earlier runs were passed over.

    Runs of one model with other settings are systems of their own. Of the rest the newest counts, unless `keeps_all`.
    """
    by_model: dict[str, list[Log]] = defaultdict(list)
    for log in sorted(logs, key=_recency):
        by_model[name_key(log.model)].append(log)
    systems, warnings = {}, []
    for _, runs in sorted(by_model.items()):
        for name, (*earlier, newest) in _by_settings(runs).items():
            systems[name] = newest
            if keeps_all:
                for number, log in enumerate(earlier, 1):
                    timed = f"{name} ({log.time[:19].replace('T', ' ')})"
                    systems[timed if log.time and timed not in systems else f"{name} (run {number})"] = log
            elif earlier:
                warnings.append(_passed_over(name, newest, earlier))
    return systems, warnings


def _recency(log: Log) -> tuple[bool, bool, str, str]:
    """A run in which every sample failed replaces no other, and a short one replaces no complete one."""
    return any(sample.output is not None for sample in log.samples), not log.is_short, log.time, log.file


def _by_settings(runs: Sequence[Log]) -> dict[str, list[Log]]:
    keys = dict.fromkeys(key for log in runs for key in log.settings)
    differing = [key for key in keys if len({log.settings.get(key) for log in runs}) > 1]
    named = defaultdict(list)
    for log in runs:
        own = " ".join(f"{key}={log.settings[key]}" for key in differing if key in log.settings)
        named[f"{runs[-1].model} ({own})" if own else runs[-1].model].append(log)
    return named


def _passed_over(name: str, newest: Log, earlier: Sequence[Log]) -> str:
    files = ", ".join(log.file for log in earlier[-_FILES_NAMED:]) + (" and more" * (len(earlier) > _FILES_NAMED))
    which = "newest complete one" if any(log.time > newest.time for log in earlier) else "newest"
    return (
        f"{name} has {len(earlier) + 1} runs on {newest.task}, and the {which} was read: {newest.file}. "
        f"Not read: {files}. To compare runs, give their files one by one (--pred)."
    )
