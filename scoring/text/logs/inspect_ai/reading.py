"""Reads Inspect's files as logs, and says what they lack."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.files import InputFile
from scoring.text.logs.inspect_ai.files import open_log
from scoring.text.logs.inspect_ai.samples import Epoch, brief, read_epoch
from scoring.text.logs.inspect_ai.schema import Header
from scoring.text.logs.inspect_ai.scores import Scores
from scoring.text.logs.records import Log

_FINISHED = "success"
_ENDINGS = {"cancelled": "was cancelled", "error": "ended in an error"}
_CAUSES_NAMED = 3
_LONGEST_SETTING = 30
# These change how a run talks to its model, but not what the model says.
_PLUMBING = ("connections", "retries", "timeout", "cache", "batch")

_Read = tuple[Header, Log]


def read_logs(files: Sequence[InputFile], label: str, encoding: str) -> list[Log]:
    read, characters = [], 0
    for file in _without_merged_shards(files):
        header, samples = open_log(file, encoding)
        epochs = _in_order(header, list(map(read_epoch, samples)))
        characters += sum(epoch.characters for epoch in epochs)
        if characters > limits.MAX_TEXT_BYTES:
            cause = f"and the logs before it hold more than {limits.MAX_TEXT_BYTES // 2**30} GB of text, the limit."
            raise InputError(cause, file=file.name)
        read.append((header, _log(header, epochs, file.name, label)))
    return list(_with_tasks_apart(_without_retried(read)))


def _without_merged_shards(files: Sequence[InputFile]) -> list[InputFile]:
    """The workers of a run write into `NAME.shards`, and their logs are then merged into `NAME.eval`."""
    merged = tuple(f"{file.name.removesuffix('.eval')}.shards/" for file in files if file.suffix == ".eval")
    return [file for file in files if not file.name.startswith(merged)]


def _in_order(header: Header, epochs: Sequence[Epoch]) -> list[Epoch]:
    """A zip has its samples as they finished. The epochs of a sample come to stand together."""
    places = {str(each): at for at, each in enumerate(header.run.dataset.sample_ids)}

    def place(epoch: Epoch) -> tuple[int, str, int]:
        own = epoch.sample_id
        return own if isinstance(own, int) else places.get(own, len(places)), str(own), epoch.number

    return sorted(epochs, key=place)


def _log(header: Header, epochs: Sequence[Epoch], file: str, label: str) -> Log:
    # A task of a package is named `package/task`.
    task, model = header.run.task.rpartition("/")[2], header.run.model
    if not epochs:
        return Log(task, model, file, label, [], warnings=[f"{file}: {_why_empty(header)}"])
    scores = Scores(header, epochs, file)
    remarks = [*_shortfalls(header, epochs), *scores.warnings]
    return Log(
        task,
        model,
        file,
        label,
        [epoch.sample for epoch in epochs],
        scores.scores,
        _in_utc(header.run.created),
        [f"{file}: {remark}" for remark in remarks],
        possible_shares=scores.possible_shares,
        settings=_settings(header),
        is_short=header.status != _FINISHED or len({epoch.sample_id for epoch in epochs}) < header.run.dataset.samples,
    )


def _why_empty(header: Header) -> str:
    if header.status != _FINISHED and header.run.config.log_samples:
        return f"has no samples, as the run {_ending(header)}."
    return "has no samples, so there are no outputs to read. Run Inspect without --no-log-samples."


def _ending(header: Header) -> str:
    cause = f" ({brief(header.error.message)})" if header.error.message else ""
    return _ENDINGS.get(header.status, "has not finished") + cause


def _shortfalls(header: Header, epochs: Sequence[Epoch]) -> Iterator[str]:
    if header.status != _FINISHED:
        planned = len(header.run.dataset.sample_ids) * header.run.config.epochs
        count = f"{len(epochs):,} of its {planned:,}" if planned >= len(epochs) else f"{len(epochs):,}"
        yield f"The run {_ending(header)}. The log has {count} samples, and its scores are only of those."
    if causes := Counter(epoch.failure for epoch in epochs if epoch.failure):
        named = [f"{cause} ({count:,})" for cause, count in causes.most_common(_CAUSES_NAMED)]
        listed = "; ".join(named) + ("; and others" if len(causes) > _CAUSES_NAMED else "")
        yield f"{causes.total():,} of {len(epochs):,} samples failed, and count as missing outputs: {listed}."
    if header.invalidated:
        yield "Some samples are marked as invalid in Inspect. They count here, as they do in its report."


def _in_utc(time: str) -> str:
    """So that the times of logs from different places sort."""
    with suppress(ValueError, OverflowError):
        return datetime.fromisoformat(time).astimezone(UTC).isoformat()
    return time


def _settings(header: Header) -> dict[str, str]:
    """Of the model's arguments only the revision, since others may be secrets."""
    run = header.run
    generation = {key: value for key, value in header.plan.config.items() if not any(map(key.count, _PLUMBING))}
    named = {"solver": run.solver or None, "revision": run.model_args.get("revision")}
    return _spelt(run.task_args | run.solver_args | generation | named)


def _spelt(settings: Mapping[str, Any]) -> dict[str, str]:
    """A value that is too long for a name, such as a prompt, is told from others by its digest."""
    texts = {key: each if isinstance(each, str) else json.dumps(each) for key, each in settings.items()}
    return {
        key: text if len(text) <= _LONGEST_SETTING and text.isprintable() else _digest(text)
        for key, text in texts.items()
        if settings[key] is not None
    }


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:6]


def _without_retried(read: Sequence[_Read]) -> list[_Read]:
    """A retry that finished has all that its failed attempts have."""
    finished = {(header.run.task_id, log.model) for header, log in read if header.status == _FINISHED and log.samples}
    return [
        (header, log)
        for header, log in read
        if header.status == _FINISHED or not header.run.task_id or (header.run.task_id, log.model) not in finished
    ]


def _with_tasks_apart(read: Sequence[_Read]) -> Iterator[Log]:
    """Where a task's arguments choose its questions, such as their language, each choice is a task of its own."""
    by_task = defaultdict(list)
    for header, log in read:
        by_task[log.task].append((_spelt(header.run.task_args), log))
    for runs in by_task.values():
        keys = dict.fromkeys(key for arguments, _ in runs for key in arguments)
        differing = [key for key in keys if len({arguments.get(key) for arguments, _ in runs}) > 1]
        is_one_task = not differing or _ask_the_same([log for _, log in runs])
        for arguments, log in runs:
            own = ", ".join(f"{key}={arguments[key]}" for key in differing if key in arguments)
            yield log if is_one_task or not own else replace(log, task=f"{log.task} ({own})")


def _ask_the_same(logs: Sequence[Log]) -> bool:
    """Whether all have examples in common with the longest, and the same inputs for those."""
    inputs = [{each.example.facts["id"]: each.identity for each in log.samples} for log in logs if log.samples]
    longest = max(inputs, key=len, default={})
    return all(
        not longest.keys().isdisjoint(own) and all(longest.get(id_, text) == text for id_, text in own.items())
        for own in inputs
    )
