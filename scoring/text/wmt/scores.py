"""Gives the systems of a language pair their scores from `metric-scores` and `human-scores`."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import replace
from statistics import mode

from scoring.data import Dataset, Output, OutsideScore, SystemOutputs, reference_as_system
from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.formats.names import spelt_as
from scoring.outside.score_files import ScoreFileName, needed, read_score_file
from scoring.text.wmt.paths import HUMAN_SCORES, METRIC_SCORES, SOURCES, PairFiles

_SYSTEMS_NAMED = 8


def score_files(pair: PairFiles) -> Iterator[tuple[str, InputFile, bool]]:
    """Each score's name, its file of the finest level, and whether it is people's."""
    for folder in (HUMAN_SCORES, METRIC_SCORES):
        stems = {file: stem for stem, file in pair.files[folder].items()}
        for file in needed(stems):
            # By its name alone, `ter-ref.refb.seg.score` would be people's score `refb` for the pair `ter-ref`.
            name = stems[file].rpartition(".")[0] if ScoreFileName.of(file).level else ""
            yield name or stems[file], file, folder == HUMAN_SCORES


def count_segments(pair: PairFiles, encoding: str) -> int:
    """The size of a set of which there are only scores: what most systems have in the first `seg` file."""
    for _, file, _ in score_files(pair):
        if ScoreFileName.of(file).level == "seg":
            lines = Counter(line.rsplit(maxsplit=1)[0] for line in file.lines(encoding) if line)
            return mode(lines.values() or [0])
    cause = (
        f"does not tell how many examples {pair.pair} has. Add {SOURCES}/{pair.pair}.txt, or give it to the stored set "
        "by itself (--scores)."
    )
    raise InputError(cause, file=next(file for own in pair.files.values() for file in own.values()).name)


def with_scores(dataset: Dataset, pair: PairFiles, encoding: str, but: Container[str] = ()) -> Dataset:
    """`but` names the metrics' scores to pass over."""
    systems = {system.name: system for system in dataset.systems}
    scores: dict[str, list[OutsideScore]] = {}
    formats = dict(dataset.formats)

    def system_named(name: str, line: int) -> str:
        return spelt_as(name, [*systems, *dataset.reference_names, *scores])

    for score_name, file, by_people in score_files(pair):
        if not by_people and score_name in but:
            continue
        formats[file.name] = "people's scores" if by_people else "scores"
        for name, score in read_score_file(file, dataset.examples, system_named, encoding).items():
            scores.setdefault(name, []).append(replace(score, name=score_name, by_people=by_people))
    lacking = []
    for name, own in scores.items():
        if system := systems.get(name) or _without_file(name, dataset, pair):
            systems[name] = replace(system, scores=own)
        else:
            lacking.append(name)
    warnings = list(dataset.warnings)
    if lacking:
        listed = ", ".join(lacking[:_SYSTEMS_NAMED]) + (" and more" if len(lacking) > _SYSTEMS_NAMED else "")
        warnings.append(f"{dataset.name}: left out the scores of systems that have no file of outputs: {listed}.")
    return replace(dataset, systems=list(systems.values()), warnings=warnings, formats=formats)


def _without_file(name: str, dataset: Dataset, pair: PairFiles) -> SystemOutputs | None:
    """A reference that has scores is rated like a system. Where the pair has no texts, scores are all there is."""
    if name in dataset.reference_names:
        return reference_as_system(name, dataset.reference_names, dataset.examples)
    return None if pair.has_gold else SystemOutputs(name, [Output()] * len(dataset.examples))
