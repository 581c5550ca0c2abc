"""Tells the files of scores apart, and reads each in its format."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from scoring.data import DEFAULT_KIND, Dataset, Example, OutsideScore
from scoring.errors import InputError
from scoring.formats.base import Claim
from scoring.formats.columns import is_words
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.formats.tables import Csv, Jsonl, Parquet, TableFormat, Workbook
from scoring.human.formats.reading import Appraise
from scoring.human.joining.esa import is_export
from scoring.outside import comet, number_lines, score_files
from scoring.outside.checks import checked_for
from scoring.outside.known_outputs import KnownOutputs
from scoring.outside.tables import read_score_table

# By the name of their system.
Scores = dict[str, list[OutsideScore]]


def table_format_of(file: InputFile, options: ReadOptions) -> TableFormat | None:
    tables = (Jsonl(), Parquet(), Workbook(), Csv())
    return next((each for each in tables if each.claim(file, options) is not Claim.NOT), None)


def holds_only_scores(file: InputFile, options: ReadOptions) -> bool:
    """Whether its name or its header says so. A file of bare numbers might be a system's answers."""
    if file.suffix == score_files.SUFFIX or comet.is_comet_json(file, options.encoding):
        return True
    try:
        return (table := table_format_of(file, options)) is not None and table.holds_only_scores(file, options)
    except InputError:
        return False


def read_scores(files: Sequence[InputFile], known: KnownOutputs, options: ReadOptions) -> tuple[Scores, dict[str, str]]:
    """The checked scores, and the label of the format that each file was read as."""
    scores: Scores = defaultdict(list)
    formats = {}
    for file in score_files.needed(files):
        formats[file.name], found = _read_file(file, known, options)
        if not found:
            raise InputError("holds no scores.", file=file.name)
        if known.stated_name and len({score.name for _, score in found}) > 1:
            raise InputError("holds several scores, so they cannot be given one name (--score-name).", file=file.name)
        for system, score in found:
            named = replace(score, name=known.stated_name or score.name)
            scores[system].append(checked_for(system, named, known.outputs(system), known.kind, file.name))
    return dict(scores), formats


def _read_file(
    file: InputFile, known: KnownOutputs, options: ReadOptions
) -> tuple[str, list[tuple[str, OutsideScore]]]:
    encoding = options.encoding
    if is_export(file, options):
        raise InputError(Appraise.cause, file=file.name)
    if comet.is_comet_json(file, encoding):
        return comet.LABEL, list(comet.read_comet(file, known, encoding))
    if not number_lines.has_number_lines(file, encoding):
        if table := table_format_of(file, options):
            return str(table), list(read_score_table(file, table, known, options))
        if file.suffix == score_files.SUFFIX or score_files.starts_with_system(file, known.names, encoding):
            by_system = score_files.read_score_file(
                file, known.examples, lambda name, line: known.system_named(name, file, line), encoding
            )
            return score_files.LABEL, list(by_system.items())
    return number_lines.LABEL, [number_lines.read_number_lines(file, known, encoding)]


def as_set(file: InputFile, options: ReadOptions) -> Dataset | None:
    """The set that a file of scores makes by itself, if it is a table or holds its texts."""
    if options.kind not in ("", DEFAULT_KIND):
        return None
    if comet.is_comet_json(file, options.encoding):
        return comet.read_comet_set(file, options.encoding)
    if file.suffix == score_files.SUFFIX or not (table := table_format_of(file, options)):
        return None
    files = SetFiles(file.stem, {file.stem: file}, {}, {}, {})
    return replace(table.read_set(files, options), formats={file.name: str(table)})


def refuse_as_outputs(files: Sequence[InputFile]) -> None:
    for file in (file for file in files if file.suffix == score_files.SUFFIX):
        raise InputError("holds scores (--scores), but it was given as a system's outputs (--pred).", file=file.name)


def refuse_bare_numbers(file: InputFile, examples: Sequence[Example], options: ReadOptions) -> None:
    """For a file without a stated role, where the right answers are words."""
    if options.pred_format or not any(is_words(list(example.references)) for example in examples):
        return
    if number_lines.has_number_lines(file, options.encoding):
        cause = "has a number on each line. Say whether those are scores (--scores) or outputs (--pred-format text)."
        raise InputError(cause, file=file.name)
