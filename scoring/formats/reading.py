"""`read` turns what a user hands over into checked sets or outputs, of any kind. Every door calls it, once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import PurePosixPath

from scoring import registry
from scoring.comet.choosing import with_comet_model
from scoring.data import DEFAULT_KIND, Dataset, Example, Output, OutsideScore, SystemOutputs
from scoring.errors import InputError
from scoring.formats.base import Format, Role
from scoring.formats.checks import finish, with_rubric
from scoring.formats.claims import choose_format, stated_format
from scoring.formats.documents import Place, read_documents, with_documents
from scoring.formats.files import InputFile, Tree
from scoring.formats.folder_documents import names_documents
from scoring.formats.folders import names_its_kinds
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.formats.names import by_name, checked_name, name_key, spelt_as
from scoring.formats.tables import TableFormat
from scoring.outside import reading as outside
from scoring.outside.choosing import computed_metrics
from scoring.outside.files import as_set, holds_only_scores, read_scores, refuse_as_outputs, refuse_bare_numbers
from scoring.outside.folders import read_tree_with_scores
from scoring.outside.known_outputs import KnownOutputs


@dataclass(frozen=True)
class Handed:
    """Either `whole`, which is a folder, a zip or one file, or files whose roles the user has named."""

    whole: Tree | InputFile | None = None
    gold: Sequence[InputFile] = ()
    predictions: Sequence[InputFile] = ()
    sources: Sequence[InputFile] = ()
    tags: Sequence[InputFile] = ()
    dense: Sequence[InputFile] = ()
    # The names that the user gives to the one set, or to the one system, in place of those from the files.
    set_name: str = ""
    system: str = ""
    # Files of scores from elsewhere, for the systems of the other files or else for those of the target's set.
    scores: Sequence[InputFile] = ()
    # For files that hold one score, or the scores of one system: its name, in place of the one that they suggest.
    score_name: str = ""
    score_system: str = ""
    # A file that names each example's document, for the one set of the other files or else for the target's set.
    documents: InputFile | None = None
    # The folder's files arrive one by one, so its scores may be ahead of its outputs or behind them.
    is_growing: bool = False

    @property
    def is_only_outputs(self) -> bool:
        return bool(self.predictions) and not (self.gold or self.sources or self.tags or self.dense)


@dataclass(frozen=True)
class Target:
    """Where the files are to go: a task of `kind`, and perhaps a set that outputs alone can join."""

    kind: str
    set_name: str = ""
    examples: Callable[[], Sequence[Example]] | None = None
    # The systems that scores alone may be given to, each with a way to load its newest outputs.
    outputs: Mapping[str, Callable[[], Sequence[Output | None]]] = field(default_factory=dict)
    # The names of the set's references, if scores may be given to those too.
    references: Sequence[str] = ()


@dataclass(frozen=True)
class Reading:
    """Whole sets, or else what joins the target's set."""

    sets: list[Dataset] = field(default_factory=list)
    systems: list[SystemOutputs] = field(default_factory=list)
    # For outputs that are already stored, by the name of their system.
    scores: dict[str, list[OutsideScore]] = field(default_factory=dict)
    # The label of the format that each file of such scores was read as, by the file's name.
    formats: dict[str, str] = field(default_factory=dict)
    documents: list[Place] = field(default_factory=list)


class OutputsAlone(InputError):
    """There are outputs, but neither gold nor a stored set for them."""


def read(handed: Handed, options: ReadOptions, onto: Target | None = None) -> Reading:
    parsed = parse(handed, options, onto)
    if parsed.sets:
        sets = finished(parsed.sets, options, handed.set_name)
        return replace(parsed, sets=[with_comet_model(each, options.comet_model, handed.whole) for each in sets])
    systems, scores = outside.finished_outputs(parsed.systems, parsed.scores, options, onto.kind if onto else "")
    return replace(parsed, systems=systems, scores=scores)


def parse(handed: Handed, options: ReadOptions, onto: Target | None = None) -> Reading:
    """The slow half of `read`. A door that keeps its sets can finish them again for other metrics or another name."""
    if handed.documents:
        return _with_documents(replace(handed, documents=None), handed.documents, options, onto)
    if isinstance(handed.whole, InputFile) and names_documents(PurePosixPath(handed.whole.name)):
        return _with_documents(replace(handed, whole=None), handed.whole, options, onto)
    if handed.scores:
        return _with_scores(handed, options, onto)
    whole, options = handed.whole, _for_parsing(options)
    if isinstance(whole, InputFile) and (whole.is_folder or whole.suffix == ".zip"):
        whole = Tree.from_zipped(whole)
    if options.kind:
        registry.get_kind(options.kind)
    elif onto and not (isinstance(whole, Tree) and names_its_kinds(whole)):
        options = replace(options, kind=onto.kind)
    if isinstance(whole, Tree):
        return Reading(read_tree_with_scores(whole, options, is_growing=handed.is_growing))
    if sets := _sets_in_files(handed, whole, options):
        return Reading(sets)
    if whole and holds_only_scores(whole, options):
        return _read_scores_alone(replace(handed, whole=None, scores=[whole]), options, onto)
    refuse_as_outputs(handed.predictions)
    if onto and onto.examples and handed.is_only_outputs:
        return _read_outputs(handed, onto.set_name, onto.examples(), options)
    if alone := whole or (handed.predictions[0] if handed.is_only_outputs else None):
        found = _format_alone(alone, options)
        if whole and _is_set_without_references(whole, found, options, onto):
            return Reading([_read_set(replace(handed, sources=[whole]), replace(options, kind=DEFAULT_KIND))])
        if found and found.lists_examples and not (onto and onto.examples):
            return Reading([_read_set(replace(handed, sources=[alone]), replace(options, kind=found.kinds[0]))])
        if not (found and found.holds_set(alone, options)) or _joins_stored_set(alone, found, options, onto):
            if onto and onto.examples:
                refuse_bare_numbers(alone, examples := onto.examples(), options)
                return _read_outputs(replace(handed, predictions=[alone]), onto.set_name, examples, options)
            seen, advice = (f"is {found}, and ", found.advice_for_gold(alone, options)) if found else ("", "")
            cause = f"{seen}makes no set alone. Give it with its gold (--gold). {advice}"
            raise OutputsAlone(cause.strip(), file=alone.name)
        if options.pred_format and not options.gold_format:
            options = replace(options, gold_format=found.name)
        handed = replace(handed, gold=[alone])
    return Reading([_read_set(handed, options)])


def finished(parsed: Sequence[Dataset], options: ReadOptions, set_name: str) -> list[Dataset]:
    """A name that one of several sets has already takes that set alone."""
    parsed = [dataset for dataset in parsed if name_key(dataset.name) == name_key(set_name)] or parsed
    parsed = [with_rubric(dataset, options.rubric) for dataset in parsed]
    options = replace(options, metrics=computed_metrics(options.metrics, parsed))
    return _renamed(outside.finished_sets([finish(dataset, options) for dataset in parsed], options), set_name)


def parse_key(handed: Handed, options: ReadOptions) -> object:
    """All that `parse` depends on but the files, as JSON. The set's name counts only where it changes a system's."""
    name = handed.set_name or next((file.stem for file in (*handed.gold, *handed.sources, *handed.predictions)), "")
    readers = [kind.files for kind in registry.kinds().values()]
    systems = [list(reader.by_system([file], name)) for reader in readers for file in handed.predictions]
    return [asdict(_for_parsing(options)), systems]


def _sets_in_files(handed: Handed, whole: InputFile | None, options: ReadOptions) -> list[Dataset]:
    files = list({file.name: file for file in ([whole] if whole else [*handed.gold, *handed.predictions])}.values())
    if not files or handed.sources or handed.tags or handed.dense:
        return []
    sets = registry.get_kind(options.kind or DEFAULT_KIND).files.sets_in_files(files, options)
    if not handed.system:
        return sets
    if any(len(dataset.systems) > 1 for dataset in sets):
        raise InputError("holds several systems, so they cannot be given one name.", file=files[0].name)
    return [replace(each, systems=[replace(each.systems[0], name=handed.system)]) for each in sets]


def _with_documents(others: Handed, file: InputFile, options: ReadOptions, onto: Target | None) -> Reading:
    has_others = others.whole or others.gold or others.sources or others.predictions or others.scores
    reading = parse(others, options, onto) if has_others else Reading()
    if len(reading.sets) > 1:
        cause = f"names the documents of one set, but there are {len(reading.sets)}. Put it in that set's folder."
        raise InputError(cause, file=file.name)
    if reading.sets:
        return replace(reading, sets=[with_documents(reading.sets[0], file, options.encoding)])
    if not (onto and onto.examples):
        cause = "names documents, which make no set alone. Give it with its set's files, or name a stored set (--set)."
        raise InputError(cause, file=file.name)
    return replace(reading, documents=read_documents(file, onto.examples(), options.encoding, []))


def _with_scores(handed: Handed, options: ReadOptions, onto: Target | None) -> Reading:
    """The scores are for the outputs that come with them, and otherwise for those that are stored."""
    others, said = replace(handed, scores=()), (handed.score_system or handed.system, handed.score_name)
    has_others = handed.whole or handed.gold or handed.sources or handed.predictions
    if not has_others and not (onto and onto.examples):
        return _read_scores_alone(handed, options, onto)
    reading = parse(others, outside.without_score_columns(options, handed.scores), onto) if has_others else Reading()
    if reading.sets:
        return replace(reading, sets=outside.sets_with_scores(reading.sets, handed.scores, options, *said))
    assert onto and onto.examples
    # A file that names no system is for the outputs beside it.
    new = outside.loaders(reading.systems)
    stored = {name: load for name, load in onto.outputs.items() if spelt_as(name, new) not in new}
    known = KnownOutputs(
        onto.kind, onto.examples(), stored | new, *said, likeliest=tuple(new), references=onto.references
    )
    scores, formats = read_scores(handed.scores, known, options)
    systems = [replace(each, scores=[*each.scores, *scores.pop(each.name, ())]) for each in reading.systems]
    scores = {name: [*reading.scores.get(name, ()), *scores.get(name, ())] for name in reading.scores | scores}
    return replace(reading, systems=systems, scores=scores, formats=reading.formats | formats)


def _read_scores_alone(handed: Handed, options: ReadOptions, onto: Target | None) -> Reading:
    """They join the target's set, or else a table of them is a set."""
    file, *others = handed.scores
    if onto and onto.examples:
        again = outside.as_same_set(file, onto.examples(), onto.outputs, options)
        return Reading([again]) if again else _with_scores(handed, options, onto)
    if not (dataset := as_set(file, options)):
        raise OutputsAlone("holds scores, which make no set alone. Give it with the set (--scores).", file=file.name)
    return Reading([outside.with_scores(dataset, others, options) if others else dataset])


def _for_parsing(options: ReadOptions) -> ReadOptions:
    return replace(options, metrics=(), tokenize="", normalize="", lower_is_better=(), rubric="")


def _is_set_without_references(
    file: InputFile, found: Format | None, options: ReadOptions, onto: Target | None
) -> bool:
    """To a stored set such a table brings one system's outputs, unless it may be that set's own table again."""
    if not (isinstance(found, TableFormat) and found.holds_set_without_references(file, options)):
        return False
    if not (onto and onto.examples):
        return True
    return found.names_its_systems(file, options) and not any(example.references for example in onto.examples())


def _joins_stored_set(file: InputFile, found: Format, options: ReadOptions, onto: Target | None) -> bool:
    if not (onto and onto.examples and found.joins_stored_set(file, options)):
        return False
    return any(example.references for example in onto.examples())


def _format_alone(file: InputFile, options: ReadOptions) -> Format | None:
    """`None` in a kind that reads nothing but its own layout."""
    formats = registry.formats(options.kind)
    return choose_format(file, None, options) if any(each.holds(Role.OUTPUTS) for each in formats) else None


def _read_outputs(handed: Handed, set_name: str, examples: Sequence[Example], options: ReadOptions) -> Reading:
    if options.only_references:
        raise InputError("References can be left out (--only-references) only of a set that is read with them.")
    reader = registry.get_kind(options.kind).files
    if handed.system:
        name = checked_name(handed.system, "system")
        return Reading(systems=[reader.read_outputs(name, handed.predictions[0], examples, options)])
    named = {
        checked_name(name, "system"): file for name, file in reader.by_system(handed.predictions, set_name).items()
    }
    return Reading(systems=reader.read_systems(named, examples, options))


def _read_set(handed: Handed, options: ReadOptions) -> Dataset:
    """It is named after its first gold file."""
    if not handed.gold and not handed.sources:
        raise InputError("A set needs references or other gold (--gold), or sources (--source).")
    options = replace(options, kind=options.kind or _kind_of(handed, options))
    reader = registry.get_kind(options.kind).files
    if handed.dense and not reader.takes_dense:
        cause = f"is given as dense relevance, which a set of kind {options.kind} does not have."
        raise InputError(cause, file=handed.dense[0].name)
    name = [*handed.gold, *handed.sources][0].stem
    files = SetFiles(
        name,
        by_name(handed.gold),
        reader.by_system(handed.predictions, handed.set_name or name),
        by_name(handed.sources),
        by_name(handed.tags),
        dense=handed.dense,
    )
    return reader.read_set(files, options)


def _kind_of(handed: Handed, options: ReadOptions) -> str:
    """That of the first file whose format belongs to a kind other than the default one."""
    if stated := stated_format(None, options):
        return stated.kinds[0]
    given = [(file, Role.GOLD) for file in handed.gold] + [(file, Role.OUTPUTS) for file in handed.predictions]
    kinds = (choose_format(file, role, options).kinds[0] for file, role in given)
    return next((kind for kind in kinds if kind != DEFAULT_KIND), DEFAULT_KIND)


def _renamed(datasets: list[Dataset], name: str) -> list[Dataset]:
    if not (name and datasets):
        return datasets
    if len(datasets) > 1:
        found = ", ".join(dataset.name for dataset in datasets)
        raise InputError(f"One set name was given, but there are {len(datasets)} sets: {found}.")
    return [replace(datasets[0], name=checked_name(name, "set"), title="", task_per_kind=False)]
