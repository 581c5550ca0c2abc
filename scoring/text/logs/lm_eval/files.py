"""Tells the harness's files apart, and says which results file and which task a samples file belongs to."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePath

from scoring.formats.files import InputFile
from scoring.text.logs.lm_eval.reports import Report

_TIME = re.compile(r"_(?P<day>\d{4}-\d\d-\d\d)T(?P<clock>\d\d-\d\d-\d\d(?:\.\d+)?)")
_RESULTS = re.compile(r'"results"\s*:\s*\{')
_OF_RESULTS = re.compile(r'"(n-shot|group_subtasks|lm_eval_version|[^"\n]{1,80}_stderr,[^"\n]{1,80})"\s*:')
_ID = re.compile(r'"doc_id"\s*:')
_OF_SAMPLES = re.compile(r'"filtered_resps"\s*:')
_PREFIX = "samples_"
_UNNAMED = "model"


def is_results(file: InputFile, encoding: str) -> bool:
    def look() -> bool:
        head = file.head(encoding)
        return head.lstrip().startswith("{") and bool(_RESULTS.search(head) and _OF_RESULTS.search(head))

    return file.suffix == ".json" and file.remember(("lm-eval results", encoding), look)


def is_samples(file: InputFile, encoding: str) -> bool:
    """The first line may be longer than the file's head."""
    head, is_named = file.head(encoding), file.stem.startswith(_PREFIX) and time_of(file.name)
    return head.lstrip().startswith(("{", "[")) and bool(_ID.search(head) and (is_named or _OF_SAMPLES.search(head)))


def is_named_by_harness(name: str) -> bool:
    return name.startswith(("results_", _PREFIX)) and bool(time_of(name))


def time_of(name: str) -> str:
    """All files of one run have the same time in their names."""
    match = _TIME.search(PurePath(name).name)
    return f"{match['day']}T{match['clock'].replace('-', ':')}" if match else ""


def place_samples(file: InputFile, reports: Sequence[Report]) -> tuple[Report | None, str]:
    """Its run's results, if they are among `reports`, and its task."""
    time, folder, stem = time_of(file.name), PurePath(file.name).parent, _TIME.split(file.stem)[0]
    near = [each for each in reports if PurePath(each.file).parent == folder]
    timed = [each for each in reports if time and time_of(each.file) == time]
    untimed = [each for each in near if not (time and time_of(each.file))]
    own = stem.removeprefix(_PREFIX)
    for candidates in ([each for each in timed if each in near], timed, untimed):
        # Up to version 0.4.2, the name has the model's arguments before the task.
        named = [(each, task) for each in candidates for task in each.tasks if f"_{stem}".endswith(f"_{task}")]
        best = [each for each in named if each[1] == own or not stem.startswith(_PREFIX)]
        longest = [each for each in best if len(each[1]) == max(len(task) for _, task in best)]
        if len(longest) == 1 and _is_of_model(file, longest[0][0]):
            return longest[0]
    return None, own


def model_of(file: InputFile) -> str:
    """For want of a results file. The harness names a model's folder after it, with `__` for `/`."""
    path = file.origin.absolute() if isinstance(file.origin, Path) else PurePath(file.name)
    return path.parent.name.replace("__", "/") or f"{_UNNAMED} {time_of(file.name)[:19]}".strip()


def companions(file: InputFile, encoding: str) -> list[InputFile]:
    """The files on disk that complete one: the samples of a results file, or the results of a samples file."""
    if not isinstance(file.origin, Path):
        return []
    time, suffix = time_of(file.name), ".jsonl" if is_results(file, encoding) else ".json"
    with suppress(OSError):
        beside = [
            InputFile.from_path(path) for path in sorted(file.origin.parent.glob(f"*{suffix}*")) if path.is_file()
        ]
        return [each for each in beside if each.suffix == suffix and time_of(each.name) == time]
    return []


def _is_of_model(file: InputFile, report: Report) -> bool:
    """Up to version 0.4.2, a run overwrites `results.json` and leaves the samples of other models beside it."""
    arguments = report.part("config").get("model_args")
    is_old_name = "__" in file.stem and not file.stem.startswith(_PREFIX) and isinstance(arguments, str)
    return not is_old_name or _letters(file.stem).startswith(_letters(str(arguments)))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
