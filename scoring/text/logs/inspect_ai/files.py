"""Opens the two containers of a log. The events of a sample are most of it, and only one sample's are in memory."""

import re
from collections.abc import Iterator
from typing import Any

from scoring.errors import InputError
from scoring.formats.files import InputFile, check_text_size, zip_members
from scoring.formats.json_limits import read_json_text
from scoring.formats.json_text import parse_json
from scoring.text.logs.inspect_ai.schema import Header, Sample, checked

# A log that is still being written, or whose process was killed, has only the second.
_HEADERS = ("header.json", "_journal/start.json")
_REDUCTIONS = "reductions.json"
_SAMPLE = re.compile(r"samples/.*_epoch_\d+\.json", re.DOTALL)


def open_log(file: InputFile, encoding: str) -> tuple[Header, Iterator[Sample]]:
    return _open_zip(file) if file.suffix == ".eval" else _open_json(file, encoding)


def _open_zip(file: InputFile) -> tuple[Header, Iterator[Sample]]:
    # A sample that ran again is in the zip twice, and the later one counts.
    members = {
        each.name: InputFile(f"{file.name}/{each.name}", each.info.file_size, each.read, each)
        for each in zip_members(file)
    }
    check_text_size(file.name, members.values())
    if not (header_name := next((name for name in _HEADERS if name in members), "")):
        raise InputError(f"is a zip without {_HEADERS[0]}, so it is no log of Inspect.", file=file.name)

    def load(name: str) -> Any:
        return parse_json(read_json_text(members[name], "", holds_media=True), members[name].name)

    header = load(header_name)
    if _REDUCTIONS in members and isinstance(header, dict):
        header["reductions"] = load(_REDUCTIONS)
    names = [name for name in members if _SAMPLE.fullmatch(name)]
    if any(name.startswith("samples/") and name.endswith("/sample.json") for name in members):
        cause = "has its samples in chunks, which EvalHub cannot read. Give the log that it was converted from."
        raise InputError(cause, file=file.name)
    samples = (checked(Sample, load(name), file.name, name) for name in names)
    return checked(Header, header, file.name, header_name), samples


def _open_json(file: InputFile, encoding: str) -> tuple[Header, Iterator[Sample]]:
    log = parse_json(read_json_text(file, encoding, holds_media=True), file.name, object_hook=_without_events)
    header = checked(Header, log, file.name, "")
    if not isinstance(samples := log.get("samples") or [], list):
        raise InputError("is not as Inspect writes its logs (its samples are no list).", file=file.name)
    return header, (checked(Sample, each, file.name, f"sample {number}") for number, each in enumerate(samples, 1))


def _without_events(value: dict[str, Any]) -> dict[str, Any]:
    is_sample = "events" in value and "epoch" in value and "input" in value
    return {key: value[key] for key in Sample.model_fields if key in value} if is_sample else value
