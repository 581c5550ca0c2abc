"""`read` turns what a user hands over into checked sets or outputs, of any kind. Every door calls it, once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace

from scoring import registry
from scoring.data import DEFAULT_KIND, Dataset, Example, Output, OutsideScore, SystemOutputs
from scoring.errors import InputError
from scoring.formats.base import Format, Role
from scoring.formats.checks import finish
from scoring.formats.claims import choose_format, stated_format
from scoring.formats.documents import Place, read_documents, with_documents
from scoring.formats.files import InputFile, Tree
from scoring.formats.folders import names_its_kinds, read_tree
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.formats.names import by_name, checked_name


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
    # The name of the score in files that hold only one, in place of the name that they suggest.
    score_name: str = ""
    # A file that names each example's document, for the one set of the other files or else for the target's set.
    documents: InputFile | None = None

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


@dataclass(frozen=True)
class Reading:
    """Whole sets, or else what joins the target's set."""

    sets: list[Dataset] = field(default_factory=list)
    systems: list[SystemOutputs] = field(default_factory=list)
    # For outputs that are already stored, by the name of their system.
    scores: dict[str, list[OutsideScore]] = field(default_factory=dict)
    documents: list[Place] = field(default_factory=list)


class OutputsAlone(InputError):
    """There are outputs, but neither gold nor a stored set for them."""


def read(handed: Handed, options: ReadOptions, onto: Target | None = None) -> Reading:
    parsed = parse(handed, options, onto)
    return replace(parsed, sets=finished(parsed.sets, options, handed.set_name))


def parse(handed: Handed, options: ReadOptions, onto: Target | None = None) -> Reading:
    """The slow half of `read`. A door that keeps its sets can finish them again for other metrics or another name."""
    if handed.documents:
        return _with_documents(replace(handed, documents=None), handed.documents, options, onto)
    whole, options = handed.whole, _for_parsing(options)
    if isinstance(whole, InputFile) and (whole.is_folder or whole.suffix == ".zip"):
        whole = Tree.from_zipped(whole)
    if options.kind:
        registry.get_kind(options.kind)
    elif onto and not (isinstance(whole, Tree) and names_its_kinds(whole)):
        options = replace(options, kind=onto.kind)
    if isinstance(whole, Tree):
        return Reading(read_tree(whole, options))
    if onto and onto.examples and handed.is_only_outputs:
        return _read_outputs(handed, onto.set_name, onto.examples(), options)
    if alone := whole or (handed.predictions[0] if handed.is_only_outputs else None):
        found = _format_alone(alone, options)
        if not (found and found.holds_set(alone, options)):
            if onto and onto.examples:
                return _read_outputs(replace(handed, predictions=[alone]), onto.set_name, onto.examples(), options)
            seen, advice = (f"is {found}, and ", found.advice_for_gold(alone, options)) if found else ("", "")
            cause = f"{seen}makes no set alone. Give it with its gold (--gold). {advice}"
            raise OutputsAlone(cause.strip(), file=alone.name)
        if options.pred_format and not options.gold_format:
            options = replace(options, gold_format=found.name)
        handed = replace(handed, gold=[alone])
    return Reading([_read_set(handed, options)])


def finished(parsed: Sequence[Dataset], options: ReadOptions, set_name: str) -> list[Dataset]:
    return _renamed([finish(dataset, options) for dataset in parsed], set_name)


def parse_key(handed: Handed, options: ReadOptions) -> object:
    """All that `parse` depends on but the files, as JSON. The set's name counts only where it changes a system's."""
    name = handed.set_name or next((file.stem for file in (*handed.gold, *handed.sources, *handed.predictions)), "")
    readers = [kind.files for kind in registry.kinds().values()]
    systems = [list(reader.by_system([file], name)) for reader in readers for file in handed.predictions]
    return [asdict(_for_parsing(options)), systems]


def _with_documents(others: Handed, file: InputFile, options: ReadOptions, onto: Target | None) -> Reading:
    has_others = others.whole or others.gold or others.sources or others.predictions or others.scores
    reading = parse(others, options, onto) if has_others else Reading()
    if len(reading.sets) > 1:
        cause = f"names the documents of one set, but there are {len(reading.sets)}. Put it in that set's folder."
        raise InputError(cause, file=file.name)
    if reading.sets:
        return replace(reading, sets=[with_documents(reading.sets[0], file, options.encoding)])
    if not (onto and onto.examples):
        raise OutputsAlone("names documents, which make no set alone. Give it with the set's files.", file=file.name)
    return replace(reading, documents=read_documents(file, onto.examples(), options.encoding, []))


def _for_parsing(options: ReadOptions) -> ReadOptions:
    return replace(options, metrics=(), tokenize="")


def _format_alone(file: InputFile, options: ReadOptions) -> Format | None:
    """`None` in a kind that reads nothing but its own layout."""
    formats = registry.formats(options.kind)
    return choose_format(file, None, options) if any(each.holds(Role.OUTPUTS) for each in formats) else None


def _read_outputs(handed: Handed, set_name: str, examples: Sequence[Example], options: ReadOptions) -> Reading:
    if options.only_references:
        raise InputError("References can be left out (--only-references) only of a set that is read with them.")
    reader = registry.get_kind(options.kind).files
    named = {handed.system: handed.predictions[0]} if handed.system else reader.by_system(handed.predictions, set_name)
    return Reading(
        systems=[
            reader.read_outputs(checked_name(name, "system"), file, examples, options) for name, file in named.items()
        ]
    )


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
