"""What lm-evaluation-harness writes with `--log_samples` (see docs/reference/formats/harness-logs.md)."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.registry import register_format
from scoring.text.logs.base import LogFormat
from scoring.text.logs.records import TEMPLATED, Log, Sample

if TYPE_CHECKING:
    from scoring.text.logs.lm_eval.reports import Report

_NO_SAMPLES = (
    "has the totals of lm-evaluation-harness, but none of the run's samples files is with it. Give the model's whole "
    "folder. If that has none, run the harness again with `--log_samples`."
)
_NO_RESULTS = (
    "came without its results file, so the model's name is a guess, and each score is the plain mean of what was "
    "logged, which may not be what the harness reported."
)


@register_format
class LmEval(LogFormat):
    name = "lm-eval"
    label = "a log of lm-evaluation-harness"
    suffixes = (".json", ".jsonl")

    def recognises(self, file: InputFile, options: ReadOptions) -> bool:
        from scoring.text.logs.lm_eval.files import is_results, is_samples

        return is_results(file, options.encoding) or is_samples(file, options.encoding)

    def with_companions(self, files: Sequence[InputFile], options: ReadOptions) -> Sequence[InputFile]:
        from scoring.text.logs.lm_eval.files import companions, is_results

        found = {file.name: file for file in files}
        for file in files:
            beside = companions(file, options.encoding)
            # Whoever names samples files means only those tasks.
            if not (is_results(file, options.encoding) and any(each.name in found for each in beside)):
                found |= {each.name: each for each in beside if self.recognises(each, options)}
        return list(found.values())

    def read_logs(self, files: Sequence[InputFile], options: ReadOptions) -> Iterator[Log]:
        from scoring.text.logs.lm_eval.files import is_results, model_of, place_samples
        from scoring.text.logs.lm_eval.groups import group_logs
        from scoring.text.logs.lm_eval.lines import lines_in
        from scoring.text.logs.lm_eval.reports import Report

        reports = [Report.read(file, options.encoding) for file in files if is_results(file, options.encoding)]
        runs = {report.file: self._logs_within(report) for report in reports}
        for file in (file for file in files if file.name not in runs):
            report, task = place_samples(file, reports)
            lines = lines_in(file, options.encoding)
            log = self._log(task, file.name, lines, report or Report("", {}))
            log = replace(log, model=log.model or model_of(file))
            if report and task not in runs[report.file]:
                runs[report.file][task] = log
            elif report:
                yield log
            else:
                # Nothing says that two such files are of one model, so neither may replace the other.
                warnings = [*log.warnings, f"{file.name}: {_NO_RESULTS}"] if log.samples else []
                yield replace(log, warnings=warnings, settings={"run": log.time[:19] or file.stem})
        for report in reports:
            logs = runs[report.file]
            yield from logs.values()
            yield from group_logs(report, {task: log for task, log in logs.items() if log.samples})
            if not logs:
                yield Log("", report.model, report.file, self.label, [], warnings=[f"{report.file}: {_NO_SAMPLES}"])

    def _logs_within(self, report: "Report") -> dict[str, Log]:
        """What the harness returns in Python has the samples in it."""
        within = {task: own for task, own in report.part("samples").items() if isinstance(own, list)}
        return {
            task: self._log(task, report.file, ((None, each) for each in own), report) for task, own in within.items()
        }

    def _log(self, task: str, file: str, lines: Iterable[tuple[int | None, Any]], report: "Report") -> Log:
        from scoring.text.logs.lm_eval.files import time_of
        from scoring.text.logs.lm_eval.lines import read_documents
        from scoring.text.logs.lm_eval.samples import read_samples
        from scoring.text.logs.lm_eval.scores import Logged, with_scores

        documents = read_documents(lines, report.filters(task), file)
        read = read_samples(documents, report.part("configs", task)) if documents else []
        size = max(report.size(task) or 0, len(documents))
        counts = {name: sum(name in each.filtered for each in documents) for _, name in report.aggregates(task)}
        lost = {name: count for name, count in counts.items() if count < size}
        log = Log(
            task,
            report.model,
            file,
            self.label,
            [_templated(sample) if report.has_template else sample for sample, _ in read],
            time=time_of(file) or report.time,
            settings=report.settings(task),
            other_files=[report.file] if report.file else [],
            is_short=report.is_limited(task) or bool(lost),
            warnings=[_cut_short(file, lost, size, len(documents))] if lost and documents else [],
        )
        logged = {
            key: Logged([each.values.get(key) for each in documents], [reasons.get(key, "") for _, reasons in read])
            for key in dict.fromkeys(key for document in documents for key in document.values)
        }
        return with_scores(log, logged, report, lost) if documents else log


def _cut_short(file: str, lost: Mapping[str, int], size: int, examples: int) -> str:
    name, count = min(lost.items(), key=lambda each: each[1])
    where = f" under the filter {name}" if count < examples else ""
    return (
        f"{file}: has {count:,} of the {size:,} examples that were run{where}, so their mean is not the reported one."
    )


def _templated(sample: Sample) -> Sample:
    return replace(sample, example=replace(sample.example, facts={**sample.example.facts, TEMPLATED: True}))
