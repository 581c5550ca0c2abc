"""Files of ratings that join sets which are stored already."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from annotations.exchange.imports.esa_sessions import ESA_SESSION, EsaWave, esa_sessions
from annotations.exchange.imports.rated_files import RatedFile, sessions_in
from evalhub.benchmarks import tasks
from evalhub.benchmarks.loading import load_examples, load_outputs
from evalhub.benchmarks.models import EvalSet, Task
from evalhub.importing.rating_files import DatasetWithRatings
from evalhub.importing.same_examples import check_same_examples
from scoring import registry
from scoring.data import DEFAULT_KIND, Example, SystemOutputs
from scoring.errors import InputError
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed
from scoring.formats.rows import TABLE_SUFFIXES
from scoring.human.formats.reading import Appraise
from scoring.human.formats.records import SEGMENT, RatedDataset, RatedSet
from scoring.human.joining.esa import find_exports, is_export, join_esa
from scoring.human.joining.sets import Account, KnownSet, Version
from scoring.human.joining.with_texts import join_by_texts
from scoring.human.ratings import COMPARISONS
from scoring.outside.folders import names_a_set


def read_exports(task: Task, handed: Handed, options: ReadOptions) -> list[DatasetWithRatings]:
    """The task's sets with their ratings, if the files are exports from Appraise."""
    files, unread = _exports_in(handed, options) if task.kind == DEFAULT_KIND else ([], [])
    if not files:
        return []
    sets = list(task.sets.live())
    if handed.set_name:
        if (named := tasks.find_set(task, handed.set_name)) is None:
            have = ", ".join(each.slug for each in sets) or "none"
            cause = f"can only join a stored set, and there is no set {handed.set_name!r}. The task has: {have}."
            raise InputError(cause, file=files[0].name)
        sets = [named]
    known = [_known(each) for each in sets]
    joined, account = join_esa(files, known, options, named=bool(handed.set_name))
    account.warnings += [f"{file.name}: not read, because it is no export from Appraise." for file in unread]
    formats = dict.fromkeys((file.name for file in files), Appraise.label)
    datasets = [
        RatedFile([EsaWave.of(each, ESA_SESSION, account.file)], joins=True).joined_to(each.dataset) for each in joined
    ]
    return _finished(datasets, account, formats, options)


def _exports_in(handed: Handed, options: ReadOptions) -> tuple[list[InputFile], list[InputFile]]:
    """The exports from Appraise, unless they come with the files of a set, and the other tables in their folder."""
    whole = handed.whole
    others = [*handed.gold, *handed.predictions, *handed.sources, *handed.tags, *handed.dense]
    if others or handed.documents or {options.gold_format, options.pred_format} - {"", Appraise.name}:
        return [], []
    if isinstance(whole, InputFile) and (whole.is_folder or whole.suffix == ".zip"):
        whole = Tree.from_zipped(whole)
    named = [*([whole] if isinstance(whole, InputFile) else []), *handed.scores]
    if not all(is_export(file, options) for file in named):
        return [], []
    if not isinstance(whole, Tree):
        return named, []
    exports = find_exports(whole, options)
    if not exports or names_a_set(rest := whole.without(exports)):
        return [], []
    return [*exports.values(), *named], [file for file in rest.files.values() if file.suffix in TABLE_SUFFIXES]


def joins(file: RatedDataset, task: Task, options: ReadOptions) -> EvalSet | None:
    """The stored set that the file is named after, unless the file can update it as a whole."""
    eval_set = tasks.find_set(task, file.name)
    if eval_set is None or task.kind != file.kind or options.reference:
        return None
    if any(COMPARISONS in rating.details for rating in file.rated.ratings):
        return None
    # Only a set that was made of ratings has this fact.
    if not eval_set.examples.filter(position=0, facts__has_key=SEGMENT).exists():
        return eval_set
    try:
        check_same_examples(eval_set, file)
    except InputError:
        return eval_set
    return None


def join_file(file: RatedDataset, eval_set: EvalSet, options: ReadOptions) -> DatasetWithRatings:
    rated, account = join_by_texts(file, _known(eval_set))
    # The file must be recognised when it comes again, even if the set has been given documents since.
    bare = replace(rated.dataset, examples=[Example(each.sources) for each in rated.dataset.examples])
    sessions = sessions_in(RatedSet(bare, rated.ratings), file.file)
    dataset = RatedFile(sessions, joins=True).joined_to(rated.dataset)
    return _finished([dataset], account, file.formats, options)[0]


def _finished(
    datasets: list[DatasetWithRatings], account: Account, formats: dict[str, str], options: ReadOptions
) -> list[DatasetWithRatings]:
    """The account is of the whole file, so only the last set has it."""
    for dataset in datasets:
        dataset.metrics = registry.metric_names(options.metrics, dataset.kind)
    datasets[0].formats = formats
    datasets[-1].report, datasets[-1].warnings = dict(account.to_json()), account.warnings
    return datasets


def _known(eval_set: EvalSet) -> KnownSet:
    return KnownSet(
        eval_set.slug,
        eval_set.task.kind,
        eval_set.source_lang,
        eval_set.lang,
        tuple(eval_set.source_names),
        tuple(eval_set.reference_names),
        set(eval_set.runs.live().values_list("system__name", flat=True)),
        # Media are left out, so that the import does not take them for new ones.
        lambda: [replace(example, media=()) for example in load_examples(eval_set).values()],
        partial(_versions, eval_set),
    )


def _versions(eval_set: EvalSet, system: str) -> Iterator[Version]:
    """Newest first. The waves of a campaign rate the same outputs, so one that has been rated goes before it."""
    runs = list(eval_set.runs.live().filter(system__name=system).order_by("-version"))
    rated = set(esa_sessions(eval_set).values_list("runs", flat=True))
    for run in sorted(runs, key=lambda run: run.pk not in rated):
        outputs = SystemOutputs(system, load_outputs(run), reference=run.reference)
        yield Version(outputs, (run.version or 0) if len(runs) > 1 else 0)
