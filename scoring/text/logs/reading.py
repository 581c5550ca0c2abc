"""Finds the logs among a user's files, and reads them as sets."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from scoring import registry
from scoring.data import DEFAULT_KIND
from scoring.errors import InputError
from scoring.formats.base import Claim
from scoring.formats.claims import formats_of_unnamed, stated_format
from scoring.formats.files import InputFile, NotText, Tree
from scoring.formats.inputs import ReadOptions
from scoring.formats.names import name_key
from scoring.formats.stated_columns import Stated
from scoring.plugins.tables import is_built_in
from scoring.text.logs.base import LogFormat
from scoring.text.logs.joining import join_logs
from scoring.text.logs.records import Log, LoggedDataset
from scoring.text.logs.runs import as_systems
from scoring.text.logs.tags import refuse_absent_fields

Found = dict[LogFormat, list[InputFile]]


def log_paths(tree: Tree, encoding: str = "") -> dict[PurePosixPath, LogFormat]:
    options, formats = ReadOptions(encoding=encoding), _log_formats()
    found = {path: _claimant(file, formats, options) for path, file in tree.files.items()}
    return {path: log_format for path, log_format in found.items() if log_format}


def running_logs(tree: Tree, options: ReadOptions) -> list[PurePosixPath]:
    logs = log_paths(tree, options.encoding)
    return [path for path, log_format in logs.items() if log_format.is_running(tree.files[path], options)]


def read_named_logs(files: Sequence[InputFile], options: ReadOptions) -> list[LoggedDataset]:
    """The sets in files that were named one by one; none unless each is a log, or a folder or zip with logs."""
    stated, loose, packed = stated_format(None, options), [], []
    for file in files:
        if (file.is_folder or file.suffix == ".zip") and (members := _logs_within(file, options)):
            packed += members
        elif isinstance(found := stated or _claimant(file, _log_formats(), options), LogFormat):
            loose.append((file, found))
        else:
            return []
    whole = [(file, each) for each, own in by_format(loose).items() for file in each.with_companions(own, options)]
    return read_logs(by_format([*whole, *packed]), options, keeps_all_runs=not packed)


def by_format(files: Iterable[tuple[InputFile, LogFormat]]) -> Found:
    found: Found = defaultdict(list)
    for file, log_format in files:
        found[log_format].append(file)
    return found


def read_logs(
    found: Found, options: ReadOptions, *, keeps_all_runs: bool = False, among_others: bool = False
) -> list[LoggedDataset]:
    """A set for each task. Two harnesses number and score a task differently, so each gets its own set."""
    by_task: dict[tuple[str, str], list[Log]] = defaultdict(list)
    unread = []
    for log_format, files in found.items():
        for log in log_format.read_logs(files, options):
            if log.samples:
                by_task[name_key(log.task), log_format.name].append(log)
            else:
                unread += log.warnings or [f"{log.file}: has no samples."]
    if unread and not (by_task or among_others):
        raise InputError(unread[0])
    refuse_absent_fields([log for logs in by_task.values() for log in logs], options.columns)
    if by_task and not among_others and (unused := _unused_roles(options)):
        unread.append(f"A log says itself what its fields are, so these roles are not used for it: {unused}.")
    uses = Counter(task for task, _ in by_task)
    datasets: list[LoggedDataset] = []
    for (task, harness), logs in sorted(by_task.items()):
        systems, passed_over = as_systems(logs, keeps_all=keeps_all_runs)
        dataset = join_logs(systems, harness, options.columns)
        name = dataset.long_name if uses[task] > 1 else dataset.name
        warnings = [*(() if datasets else unread), *passed_over, *dataset.warnings]
        datasets.append(replace(dataset, name=name, warnings=warnings))
    return datasets


def _unused_roles(options: ReadOptions) -> str:
    roles = dict(Stated.parse(options.columns).pairs)
    return ", ".join(role for role in roles if role in ("source", "reference", "prediction", "document"))


def _logs_within(file: InputFile, options: ReadOptions) -> list[tuple[InputFile, LogFormat]]:
    tree = Tree.from_zipped(file)
    return [(tree.files[path], each) for path, each in log_paths(tree, options.encoding).items()]


def _log_formats() -> list[LogFormat]:
    return [each for each in registry.formats(DEFAULT_KIND) if isinstance(each, LogFormat)]


def _claimant(file: InputFile, formats: Sequence[LogFormat], options: ReadOptions) -> LogFormat | None:
    """Asking all formats takes long. Only a plug-in goes before a log's own, so without one they are not asked."""

    def look() -> LogFormat | None:
        try:
            found = next((each for each in formats if each.claim(file, options) is Claim.SURELY), None)
        except NotText:
            return None
        finally:
            file.forget_head(options.encoding)
        if not found or all(map(is_built_in, registry.formats())):
            return found
        return next((each for each in formats_of_unnamed(file, options) if isinstance(each, LogFormat)), None)

    is_named_so = any(file.suffix in each.suffixes for each in formats) and not file.is_folder
    return file.remember(("log", options), look) if is_named_so else None
