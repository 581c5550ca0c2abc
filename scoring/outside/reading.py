"""Gives the scores of files to the sets and outputs that were read with them, and checks all scores at the end."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from scoring.data import Dataset, Example, OutsideScore, SystemOutputs
from scoring.errors import InputError
from scoring.formats.cells import find_key
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.formats.names import first_spellings, name_key, spelt_as
from scoring.formats.stated_columns import Stated
from scoring.human.joining.esa import is_export
from scoring.outside import score_files
from scoring.outside.checks import are_empty, checked_for
from scoring.outside.files import Scores, as_set, read_scores, table_format_of
from scoring.outside.known_outputs import KnownOutputs, Outputs
from scoring.outside.metrics.outside import OUTSIDE

NOT_READ = "Scores were not read."
_Loaders = Mapping[str, Callable[[], Outputs]]


def loaders(systems: Iterable[SystemOutputs]) -> dict[str, Callable[[], Outputs]]:
    return {system.name: partial(list, system.outputs) for system in systems}


def sets_with_scores(
    datasets: Sequence[Dataset], files: Sequence[InputFile], options: ReadOptions, system: str, name: str
) -> list[Dataset]:
    """Among several sets, a file is for the one that starts its name or is its folder, as in WMT's layout."""
    from scoring.human.joining.esa_scores import with_esa_scores

    exports = [file for file in files if is_export(file, options)]
    datasets, files = with_esa_scores(datasets, exports, options), [file for file in files if file not in exports]
    by_name = {dataset.name: dataset for dataset in datasets}
    own: dict[str, list[InputFile]] = {}
    for file in files:
        hints = (score_files.ScoreFileName.of(file).pair, PurePosixPath(file.name).parent.name)
        named = [each for hint in hints if (each := spelt_as(hint, by_name)) in by_name]
        if not named and len(datasets) > 1:
            cause = f"holds the scores of one set, but there are {len(datasets)}: {', '.join(by_name)}."
            raise InputError(f"{cause} Put it in a folder that is named after its set.", file=file.name)
        own.setdefault([*named, *by_name][0], []).append(file)
    return [with_scores(each, own[each.name], options, system, name) if each.name in own else each for each in datasets]


def with_scores(
    dataset: Dataset, files: Sequence[InputFile], options: ReadOptions, system: str = "", name: str = ""
) -> Dataset:
    """`system` and `name` are what the user has said of the files."""
    known = KnownOutputs(
        dataset.kind, dataset.examples, loaders(dataset.systems), system, name, references=dataset.reference_names
    )
    scores, formats = read_scores(files, known, options)
    added = [known.new_system(name) for name in scores if name not in known.systems]
    systems = [
        replace(each, scores=_once(each.name, [*each.scores, *scores.get(each.name, ())]))
        for each in (*dataset.systems, *added)
    ]
    # The file may also lie in the set's folder, where it could not be read without what the user has now said.
    unread = tuple(f"{NOT_READ} {name}" for file in files for name in (file.name, PurePosixPath(file.name).name))
    warnings = [each for each in dataset.warnings if not each.startswith(unread)]
    return replace(dataset, systems=systems, formats=dataset.formats | formats, warnings=warnings)


def without_score_columns(options: ReadOptions, files: Sequence[InputFile]) -> ReadOptions:
    """The set's own tables need not have the columns that the user has named for the tables of scores."""
    stated = Stated.parse(options.columns)
    header = [key for file in files if (table := table_format_of(file, options)) for key in table.header(file, options)]
    pairs = tuple((role, name) for role, name in stated.pairs if role != "score" or not find_key(header, name))
    return replace(options, columns=str(replace(stated, pairs=pairs)))


def as_same_set(file: InputFile, examples: Sequence[Example], stored: _Loaders, options: ReadOptions) -> Dataset | None:
    """A set without texts may get its table again, with more systems, tags or documents."""
    if any(each.references for each in examples) or not all(are_empty(load()) for load in stored.values()):
        return None
    with suppress(InputError):
        dataset = as_set(file, options)
        if dataset and [each.facts for each in dataset.examples] == [each.facts for each in examples]:
            is_whole = all(None not in system.outputs or system.name not in stored for system in dataset.systems)
            return dataset if is_whole and dataset.systems[0].name != file.stem else None
    return None


def finished_sets(datasets: Sequence[Dataset], options: ReadOptions) -> list[Dataset]:
    settle = _settler((score for each in datasets for system in each.systems for score in system.scores), options)
    return [replace(each, systems=_finished(each.systems, each.kind, settle)) for each in datasets]


def finished_outputs(
    systems: Sequence[SystemOutputs], scores: Scores, options: ReadOptions, kind: str
) -> tuple[list[SystemOutputs], Scores]:
    """Of new outputs for a stored set, and of scores for its stored ones."""
    settle = _settler(
        (score for own in (*(each.scores for each in systems), *scores.values()) for score in own), options
    )
    return _finished(systems, kind, settle), {name: list(map(settle, _once(name, own))) for name, own in scores.items()}


def _finished(
    systems: Sequence[SystemOutputs], kind: str, settle: Callable[[OutsideScore], OutsideScore]
) -> list[SystemOutputs]:
    def checked(system: SystemOutputs) -> list[OutsideScore]:
        own = [checked_for(system.name, settle(score), system.outputs, kind, score.origin) for score in system.scores]
        return _once(system.name, own)

    return [replace(system, scores=checked(system)) for system in systems]


def _once(system: str, scores: Sequence[OutsideScore]) -> list[OutsideScore]:
    """A file that was named may also lie in the set's folder. Other values under the same name are refused."""
    by_name: dict[str, OutsideScore] = {}
    for score in scores:
        first = by_name.setdefault(name_key(score.name), score)
        if (list(first.values), first.whole) != (list(score.values), score.whole):
            raise InputError(
                f"{system} has two scores named {score.name}, from {first.origin} and from {score.origin}. "
                "Give one of them another name, as by calling its file score_NAME."
            )
    return list(by_name.values())


def _settler(scores: Iterable[OutsideScore], options: ReadOptions) -> Callable[[OutsideScore], OutsideScore]:
    """What gives each of the scores one spelling, and the direction that the user has stated."""
    spellings = first_spellings(score.name for score in scores)

    def key(name: str) -> str:
        return name_key(name.removesuffix(OUTSIDE))

    lower = {key(name): name for name in options.lower_is_better}
    if unknown := lower.keys() - map(key, spellings):
        names = ", ".join(dict.fromkeys(spellings.values())) or "none"
        raise InputError(f"The files have no score {lower[min(unknown)]!r} (--lower-is-better). They have: {names}.")

    def settle(score: OutsideScore) -> OutsideScore:
        direction = False if key(score.name) in lower else score.higher_is_better
        return replace(score, name=spellings[score.name], higher_is_better=direction)

    return settle
