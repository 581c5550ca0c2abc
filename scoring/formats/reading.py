"""From what a user hands over (a tree, or files with named roles) to checked datasets, for any kind."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path, PurePosixPath

from scoring import registry
from scoring.data import Dataset, Settings
from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.formats.tokenizer_names import choose_tokenizer

DEFAULT_KIND = "generation"


def read_tree(tree: Tree, options: ReadOptions, kind: str = "") -> list[Dataset]:
    """Every set in a folder or zip. Without `kind`, the layout decides."""
    kinds = [registry.get_kind(kind)] if kind else registry.kinds().values()
    claims = {name: each.files.claims(tree) for name, each in registry.kinds().items()}
    claimed, options = set().union(*claims.values()), replace(options, kind=kind)
    datasets = []
    for candidate in kinds:
        foreign = claimed - claims[candidate.name]
        own = Tree(tree.name, {path: file for path, file in tree.files.items() if path not in foreign})
        datasets += [finish(dataset, options) for dataset in candidate.files.find_sets(own, options)]
    if not datasets and kind and claimed:
        raise InputError(f"holds no set of kind {kind}, but sets of another. Choose a new task.", file=tree.name)
    if not datasets:
        raise InputError(
            "holds no evaluation set. A folder of translations or summaries needs ref_NAME.txt and "
            "pred_SYSTEM.txt, or reference_NAME.txt and SYSTEM/prediction.txt. COCO JSON, fairseq logs, TMX, and CSV "
            "or JSONL with the columns `reference` and `prediction` are read too. An Open IE folder needs "
            "gold.tsv and systems/NAME.txt; give files of other names with --kind oie, --gold and --pred. "
            "A ranking set needs VisDial dialogs or a .qrels file. "
            "A correction benchmark needs corrupt.txt, correct.txt and predictions/SYSTEM.txt.",
            file=tree.name,
        )
    return datasets


def read_per_kind(tree: Tree, options: ReadOptions) -> list[Dataset]:
    """The sets of a tree whose layout sorts them into kinds itself; none for any other."""
    if not any(kind.files.claims(tree) for kind in registry.kinds().values()):
        return []
    datasets = read_tree(tree, options)
    return datasets if all(dataset.task_per_kind for dataset in datasets) else []


def read_files(
    kind: str,
    options: ReadOptions,
    *,
    gold: Sequence[InputFile],
    predictions: Sequence[InputFile] = (),
    sources: Sequence[InputFile] = (),
    tags: Sequence[InputFile] = (),
    dense: Sequence[InputFile] = (),
) -> Dataset:
    """One set from single files. It is named after its first gold file, and each system after its own."""
    named, kind = bool(kind), kind or kind_of(gold or predictions[:1], options)
    if not gold and predictions and holds_set(predictions[0], options, kind):
        gold, options = predictions[:1], replace(options, gold_format=options.gold_format or options.pred_format)
    if not gold and not sources:
        raise InputError("A set needs a gold or reference file (--gold).")
    files = SetFiles([*gold, *sources][0].stem, by_name(gold), by_name(predictions), by_name(sources), by_name(tags))
    reader = registry.get_kind(kind).files
    if dense:
        files = reader.with_dense(files, dense, kind)
    try:
        return finish(reader.read_set(files, options), options)
    except InputError as error:
        if named or kind != DEFAULT_KIND or not (advice := _other_kind([*gold, *predictions], options)):
            raise
        raise InputError(f"{error} {advice}") from error


def _other_kind(files: Sequence[InputFile], options: ReadOptions) -> str:
    for name, kind in registry.kinds().items():
        if any(kind.files.might_read(file, options) for file in files if not file.is_folder):
            return f"If this is {kind.label.lower()}, say so (--kind {name})."
    return ""


def kind_of(files: Sequence[InputFile], options: ReadOptions) -> str:
    """For gold files whose kind the user did not name: the one that claims or recognises them, or else the default."""
    tree = Tree("", {PurePosixPath(Path(file.name).name): file for file in files if not file.is_folder})
    kinds = registry.kinds().values()
    claiming = (kind.name for kind in kinds if kind.files.claims(tree))
    recognising = (
        kind.name for kind in kinds if any(kind.files.recognises(file, options) for file in tree.files.values())
    )
    return next(chain(claiming, recognising), DEFAULT_KIND)


def holds_set(file: InputFile, options: ReadOptions, kind: str = "") -> bool:
    return registry.get_kind(kind or kind_of([file], options)).files.holds_set(file, options)


def renamed(datasets: list[Dataset], name: str) -> list[Dataset]:
    """The one set in `datasets` under the name that the user gave it, if any."""
    if not name:
        return datasets
    if len(datasets) > 1:
        found = ", ".join(dataset.name for dataset in datasets)
        raise InputError(f"One set name was given, but there are {len(datasets)} sets: {found}.")
    return [replace(datasets[0], name=checked_name(name, "set"), title="", task_per_kind=False)]


def by_name(files: Sequence[InputFile]) -> dict[str, InputFile]:
    """Name files by their stem; where stems repeat, by the whole file name, or else by their folder."""
    stems = Counter(file.stem for file in files)
    names = Counter(Path(file.name).name for file in files)
    named: dict[str, InputFile] = {}
    for file in files:
        path = Path(file.name)
        if stems[file.stem] == 1:
            name = file.stem
        elif names[path.name] == 1:
            name = path.name
        else:
            name = path.parent.name
        if not name or name in named:
            raise InputError("has the same name as another of the files. Rename one.", file=file.name)
        named[name] = file
    return named


def checked_name(name: str, what: str) -> str:
    """A name fit to be stored and shown on one line."""
    name = unicodedata.normalize("NFC", name).strip()
    if not name:
        raise InputError(f"A {what} needs a name.")
    if len(name) > limits.MAX_NAME_CHARACTERS:
        raise InputError(f"The {what} name {name[:40]!r}… is longer than {limits.MAX_NAME_CHARACTERS} characters.")
    if any(unicodedata.category(character) in ("Cc", "Cs") and character != "\t" for character in name):
        raise InputError(f"The {what} name {name!r} holds a control character or is not valid Unicode.")
    return name


def checked_settings(settings: Settings, metrics: Sequence[str], kind: str) -> Settings:
    """`settings` in their standard spelling, once every metric has accepted its options."""
    if len(settings.lang) > limits.MAX_LANGUAGE_CHARACTERS or not settings.lang.isprintable():
        raise InputError(f"{settings.lang[:40]!r} is not a language code such as de or zh-Hant.")
    if not isinstance(settings.options, dict) or not all(isinstance(own, dict) for own in settings.options.values()):
        raise InputError('Metric options must be an object per metric, as in {"bleu": {"lowercase": true}}.')
    checked = Settings(
        lang=settings.lang.strip(),
        tokenize=settings.tokenize and choose_tokenizer(settings.tokenize, settings.lang),
        options={name.strip().lower(): own for name, own in settings.options.items()},
    )
    for name in registry.metric_names([*metrics, *checked.options], kind):
        registry.create_metric(name, checked)
    return checked


def finish(dataset: Dataset, options: ReadOptions) -> Dataset:
    """Let the user's options override the files', and check all that will be stored."""
    metrics = registry.metric_names(options.metrics or dataset.metrics, dataset.kind)
    kind = registry.get_kind(dataset.kind)
    metrics = kind.metric_choice.complete(metrics, kind.default_metrics(dataset.examples))
    stated = dataset.settings
    settings = Settings(options.lang or stated.lang, options.tokenize or stated.tokenize, stated.options)
    tags = {tag for example in dataset.examples for tag in example.tags}
    if len(tags) > limits.MAX_TAGS:
        raise InputError(f"has {len(tags):,} different tags; the limit is {limits.MAX_TAGS:,}.", file=dataset.name)
    for tag in tags:
        checked_name(tag, "tag")
    for stream in (*dataset.source_names, *dataset.media_names, *dataset.reference_names):
        checked_name(stream, "file")
    if any(character == "\0" or unicodedata.category(character) == "Cs" for character in dataset.description):
        raise InputError("has a description with a NUL or with text that is not valid Unicode.", file=dataset.name)
    systems = [replace(system, name=checked_name(system.name, "system")) for system in dataset.systems]
    for name, uses in Counter(system.name for system in systems).items():
        if uses > 1:
            raise InputError(f"has {uses} systems named {name!r}.", file=dataset.name)
    return replace(
        dataset,
        name=checked_name(dataset.name, "set"),
        title=dataset.title.strip() and checked_name(dataset.title, "set"),
        source_lang=checked_settings(Settings(lang=options.source_lang or dataset.source_lang), (), dataset.kind).lang,
        systems=systems,
        metrics=metrics,
        settings=checked_settings(settings, metrics, dataset.kind),
        warnings=dataset.warnings + [warning for system in systems for warning in system.warnings],
    )
