"""Tells the formats of text generation apart, and puts a set together from files of any of them."""

from collections.abc import Sequence
from dataclasses import replace

from scoring import registry
from scoring.data import Dataset, Example, SystemOutputs
from scoring.errors import InputError
from scoring.formats.aligned import read_lines_for
from scoring.formats.base import FileFormat
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.formats.sources import Sources, with_media
from scoring.formats.tables import TableFormat
from scoring.text.formats.lines import Text


def format_of(file: InputFile, stated: str, options: ReadOptions) -> FileFormat:
    """Formats that have the file's suffix are asked first. Plain text takes whatever is left."""
    if stated:
        return registry.get_format(stated)
    asked = [each for each in registry.formats().values() if each.any_suffix or file.suffix in each.suffixes]
    asked.sort(key=lambda each: (isinstance(each, Text), file.suffix not in each.suffixes, each.last_resort))
    return next(each for each in asked if each.recognises(file, options))


def holds_set(file: InputFile, options: ReadOptions) -> bool:
    return format_of(file, options.gold_format or options.pred_format, options).holds_set(file, options)


def could_be_ratings(file: InputFile, options: ReadOptions) -> bool:
    """Whether it is a table with a column of systems but none of outputs, as tables of ratings are."""
    file_format = format_of(file, "", options)
    roles = file_format.roles_in(file, options) if isinstance(file_format, TableFormat) else set()
    return "system" in roles and "prediction" not in roles


def read_set(files: SetFiles, options: ReadOptions) -> Dataset:
    gold_format, gold = _gold(files, options)
    sources = Sources.of(files.sources)
    # Outputs in the gold's format are read with it, since they may decide which examples there are.
    alike = {
        name: file
        for name, file in files.predictions.items()
        if format_of(file, options.pred_format, options) is gold_format
    }
    own = replace(files, sources=sources.lines, predictions=alike)
    dataset = gold_format.read_set(own, options)
    if not dataset.examples:
        raise InputError("holds no example.", file=gold.name)
    if not isinstance(gold_format, Text):
        dataset = _with_lines(dataset, own, options)
    for name, file in files.predictions.items():
        # A file that is given as gold and as outputs has been read already.
        is_read = name in alike and (gold_format.reads_together or file.name == gold.name)
        if not is_read:
            dataset.systems.append(read_outputs(name, file, dataset.examples, options))
    return with_media(replace(dataset, name=files.name), sources, files.beside, gold)


def read_outputs(name: str, file: InputFile, examples: Sequence[Example], options: ReadOptions) -> SystemOutputs:
    return format_of(file, options.pred_format, options).read_outputs(name, file, examples, options)


def _gold(files: SetFiles, options: ReadOptions) -> tuple[FileFormat, InputFile]:
    """The one format of the gold files, and the file that messages name."""
    if not files.gold:
        raise InputError("A set needs at least one reference file (--gold).")
    by_format = {format_of(file, options.gold_format, options): file for file in files.gold.values()}
    gold_format = min(by_format, key=lambda each: isinstance(each, Text))
    if len(by_format) > 1 or (len(files.gold) > 1 and not gold_format.reads_together):
        raise InputError("holds the references, so give no other file of them.", file=by_format[gold_format].name)
    return gold_format, by_format[gold_format]


def _with_lines(dataset: Dataset, files: SetFiles, options: ReadOptions) -> Dataset:
    """Adds the sources and tags that came in line-aligned files."""
    if not files.sources and not files.tags:
        return dataset
    if twice := files.sources.keys() & dataset.source_names:
        raise InputError("has the name of another source of the set. Rename it.", file=files.sources[min(twice)].name)
    sources, tags = (
        [read_lines_for(file, len(dataset.examples), options.encoding, dataset.warnings) for file in group.values()]
        for group in (files.sources, files.tags)
    )
    examples = [
        replace(
            example,
            sources=(*example.sources, *(lines[position] for lines in sources)),
            tags=tuple(dict.fromkeys([*example.tags, *(lines[position] for lines in tags if lines[position])])),
        )
        for position, example in enumerate(dataset.examples)
    ]
    return replace(dataset, examples=examples, source_names=(*dataset.source_names, *files.sources))
