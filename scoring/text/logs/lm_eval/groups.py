"""A group such as MMLU is also a set: the examples of all its subtasks, each tagged with its subtask."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from scoring.text.logs.lm_eval.reports import Key, Report
from scoring.text.logs.lm_eval.scores import Logged, score_name, with_scores
from scoring.text.logs.records import OF_LOGGED, Log, Sample


def group_logs(report: Report, logs: Mapping[str, Log]) -> Iterator[Log]:
    """For each outermost group that has a reported score, if `logs` has all its subtasks."""
    scored = [name for name in report.part("results") if report.subtasks(name) and report.aggregates(name)]
    paths = {group: _paths(report, group) for group in scored}
    inner = {name for own in paths.values() for path in own.values() for name in path}
    for group in scored:
        if group not in inner and paths[group] and paths[group].keys() <= logs.keys():
            parts = [logs[task] for task in sorted(paths[group])]
            log = replace(
                parts[0],
                task=group,
                file=report.file,
                samples=[_within(sample, paths[group][part.task]) for part in parts for sample in part.samples],
                warnings=[],
                is_short=any(part.is_short for part in parts),
                other_files=(),
            )
            logged = {key: _pooled(parts, key) for key in report.aggregates(group)}
            names = {score.name for part in parts for score in part.scores}
            lost = {key[1] for key in logged if score_name(key) + OF_LOGGED in names}
            yield with_scores(log, logged, report, lost, is_group=True)


def _paths(report: Report, group: str) -> dict[str, tuple[str, ...]]:
    """For each task below a group, the groups between them and then the task itself."""
    paths, seen = {}, {group}
    waiting: list[tuple[str, ...]] = [(name,) for name in report.subtasks(group)]
    while waiting:
        if (name := (path := waiting.pop())[-1]) not in seen:
            seen.add(name)
            waiting += [(*path, each) for each in report.subtasks(name)]
            if not report.subtasks(name):
                paths[name] = path
    return paths


def _within(sample: Sample, path: tuple[str, ...]) -> Sample:
    facts = {**sample.example.facts, "id": f"{path[-1]}/{sample.example.facts['id']}"}
    return replace(sample, example=replace(sample.example, tags=path, facts=facts))


def _pooled(parts: list[Log], key: Key) -> Logged:
    """Nothing, if a subtask has only a whole score. A subtask without the score has no values."""
    pooled = Logged()
    for part in parts:
        by_name = {each.name: each for each in part.scores}
        score = by_name.get(score_name(key) + OF_LOGGED) or by_name.get(score_name(key))
        if score and score.whole is not None:
            return Logged()
        pooled.values += score.values if score else [None] * len(part.samples)
        pooled.reasons += score.reasons if score and score.reasons else [""] * len(part.samples)
    return pooled
