"""Puts a set of text generation together from files of any of its formats."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import cast

from scoring import registry
from scoring.data import DEFAULT_KIND, Dataset, Example, SystemOutputs
from scoring.errors import InputError
from scoring.formats.aligned import read_lines_for
from scoring.formats.base import FileFormat, Role
from scoring.formats.claims import PLAIN_LINES, choose_format, formats_of_unnamed
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.formats.names import checked_name, system_name
from scoring.formats.sources import Sources, with_media
from scoring.formats.tables import TableFormat, refuse_absent_columns
from scoring.media import content_type
from scoring.text.formats.lines import Text
from scoring.text.formats.subwords import with_subwords_joined
from scoring.text.formats.transcripts import lines_by_id
from scoring.text.replies.base import ReplyFormat
from scoring.text.replies.folders import reply_format


def format_of(file: InputFile, role: Role, options: ReadOptions) -> FileFormat:
    return cast(FileFormat, choose_format(file, role, replace(options, kind=DEFAULT_KIND)))


def read_set(files: SetFiles, options: ReadOptions) -> Dataset:
    files = _with_table_as_gold(_with_requests_among_outputs(files, options), options)
    sources = Sources.of(files.sources)
    gold_format, gold = _gold(files, options) if files.gold else _first_source(sources, options)
    formats = {name: format_of(file, Role.OUTPUTS, options) for name, file in files.predictions.items()}
    refuse_absent_columns(
        [(gold, gold_format), *((files.predictions[name], formats[name]) for name in formats)], options
    )
    # Outputs in the gold's format are read with it, since they may decide which examples there are.
    alike = {name: file for name, file in files.predictions.items() if formats[name] is gold_format}
    has_outputs = any(file.name != gold.name for file in files.predictions.values())
    own = replace(files, sources=sources.lines, predictions=alike, has_outputs=has_outputs)
    dataset = gold_format.read_set(own, options)
    if not dataset.examples:
        raise InputError("holds no example.", file=gold.name)
    if not isinstance(gold_format, Text):
        dataset = _with_lines(dataset, own, options)
    for name, file in files.predictions.items():
        # A file that is given as gold and as outputs has been read already.
        is_read = name in alike and (gold_format.reads_together or file.name == gold.name)
        if not is_read and not isinstance(formats[name], ReplyFormat):
            dataset.systems.append(formats[name].read_outputs(name, file, dataset.examples, options))
    for found, replies in _replies_among(files.predictions, options).items():
        if found is not gold_format:
            dataset = found.add_to(dataset, replies, options)
    dataset.systems = [with_subwords_joined(system, dataset.examples) for system in dataset.systems]
    dataset.formats = {file.name: "sources" for file in files.sources.values()}
    dataset.formats |= {file.name: str(gold_format) for file in files.gold.values()}
    dataset.formats |= {file.name: str(formats[name]) for name, file in files.predictions.items()}
    dataset.formats |= {file.name: "tags" for file in files.tags.values()}
    return with_media(replace(dataset, name=files.name), sources, files.beside, gold)


def read_outputs(name: str, file: InputFile, examples: Sequence[Example], options: ReadOptions) -> SystemOutputs:
    found = format_of(file, Role.OUTPUTS, options)
    system = with_subwords_joined(found.read_outputs(name, file, examples, options), examples)
    return replace(system, formats={file.name: str(found)})


def read_systems(
    files: Mapping[str, InputFile], examples: Sequence[Example], options: ReadOptions
) -> list[SystemOutputs]:
    replies = _replies_among(files, options)
    others = {name: file for name, file in files.items() if all(name not in own for own in replies.values())}
    systems = [read_outputs(name, file, examples, options) for name, file in others.items()]
    named = [system for found, own in replies.items() for system in found.read_systems(own, examples, options)]
    return [*systems, *(replace(system, name=checked_name(system.name, "system")) for system in named)]


def _replies_among(files: Mapping[str, InputFile], options: ReadOptions) -> dict[ReplyFormat, dict[str, InputFile]]:
    """They are read together, since a batch has files of requests and of errors beside that of its outputs."""
    replies: dict[ReplyFormat, dict[str, InputFile]] = {}
    for name, file in files.items():
        if isinstance(found := format_of(file, Role.OUTPUTS, options), ReplyFormat):
            replies.setdefault(found, {})[name] = file
    return replies


def _with_requests_among_outputs(files: SetFiles, options: ReadOptions) -> SetFiles:
    """A file of requests or replies that is given as sources joins by its ids. It stands in for gold, if need be."""
    is_plain = options.gold_format == PLAIN_LINES
    own = {name: file for name, file in files.sources.items() if not is_plain and reply_format(file, options)}
    if not own:
        return files
    sources = {name: file for name, file in files.sources.items() if name not in own}
    outputs = dict(files.predictions)
    for file in own.values():
        if all(file.name != each.name for each in outputs.values()):
            outputs[file.name if system_name(file) in outputs else system_name(file)] = file
    gold = files.gold or ({} if sources else dict([next(iter(own.items()))]))
    return replace(files, gold=gold, sources=sources, predictions=outputs)


def _with_table_as_gold(files: SetFiles, options: ReadOptions) -> SetFiles:
    """Without references, a table of sources says which examples there are, as the gold does otherwise."""
    for name, file in () if files.gold else files.sources.items():
        if options.gold_format != PLAIN_LINES and _is_table(file, options):
            others = {each: source for each, source in files.sources.items() if each != name}
            return replace(files, gold={name: file}, sources=others, may_lack_references=True)
    return files


def _is_table(file: InputFile, options: ReadOptions) -> bool:
    if file.is_folder or file.suffix == ".zip" or content_type(file.name):
        return False
    return any(isinstance(each, TableFormat) for each in formats_of_unnamed(file, options))


def _first_source(sources: Sources, options: ReadOptions) -> tuple[FileFormat, InputFile]:
    """What stands in for the gold in a set without references."""
    if not sources.lines:
        cause = "holds media, but nothing says whose they are. Add a .txt file with a file name per example."
        raise InputError(cause, file=sources.unindexed[0].name)
    return cast(FileFormat, registry.get_format(PLAIN_LINES, Role.GOLD, DEFAULT_KIND)), next(
        iter(sources.lines.values())
    )


def _gold(files: SetFiles, options: ReadOptions) -> tuple[FileFormat, InputFile]:
    """The one format of the gold files, and the file that messages name."""
    by_format = {format_of(file, Role.GOLD, options): file for file in files.gold.values()}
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
        [
            lines_by_id(file, dataset.examples, options.encoding)
            or read_lines_for(file, len(dataset.examples), options.encoding, dataset.warnings)
            for file in group.values()
        ]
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
