"""Recognises Inspect's logs, and the lists of them that it writes into their folder."""

import re
from collections.abc import Iterable, Sequence

from scoring.formats.files import InputFile, zip_members
from scoring.formats.inputs import ReadOptions
from scoring.registry import register_format
from scoring.text.logs.base import LogFormat
from scoring.text.logs.records import Log

_ZIP_START = b"PK"
_LOG_START = re.compile(r'\s*\{\s*"(version|status|eval)"\s*:')
_RUNNING = re.compile(r'\s*\{[^{]*"status"\s*:\s*"started"')
_RUN = re.compile(r'"eval"\s*:\s*\{')
# `logs.json` and `listing.json` have the logs' names as keys. `eval-set.json` has the tasks that are to run.
_MANIFEST_START = re.compile(r'\s*\{\s*("[^"]{1,1000}\.(eval|json)"\s*:\s*\{|"eval_set_id"\s*:)')


@register_format
class InspectLogs(LogFormat):
    name = "inspect"
    label = "an Inspect log"
    suffixes = (".eval", ".json")

    def recognises(self, file: InputFile, options: ReadOptions) -> bool:
        if file.suffix == ".eval":
            # Other tools give this suffix to their reports in plain text.
            with file.stream() as stream:
                return stream.read(len(_ZIP_START)) == _ZIP_START
        head = file.head(options.encoding)
        is_log = _LOG_START.match(head) and _RUN.search(head) and '"task"' in head and '"model"' in head
        return bool(is_log) or _is_manifest(file, options)

    def is_running(self, file: InputFile, options: ReadOptions) -> bool:
        if file.suffix == ".eval":
            return all(member.name != "header.json" for member in zip_members(file))
        return bool(_RUNNING.match(file.head(options.encoding)))

    def read_logs(self, files: Sequence[InputFile], options: ReadOptions) -> Iterable[Log]:
        # pydantic is slow to import, and most users have no such logs.
        from scoring.text.logs.inspect_ai.reading import read_logs

        if logs := [file for file in files if not _is_manifest(file, options)]:
            return read_logs(logs, self.label, options.encoding)
        cause = "only lists Inspect's logs. Give the logs themselves, or their folder."
        return [Log("", "", file.name, self.label, [], warnings=[f"{file.name}: {cause}"]) for file in files]


def _is_manifest(file: InputFile, options: ReadOptions) -> bool:
    def look() -> bool:
        head = file.head(options.encoding)
        return bool(_MANIFEST_START.match(head)) and '"task_id"' in head

    return file.suffix == ".json" and file.remember("lists Inspect's logs", look)
