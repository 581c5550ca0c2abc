"""The format `text`: line-aligned files."""

from collections.abc import Sequence

from scoring.data import Dataset, Example, Output, SystemOutputs
from scoring.errors import InputError
from scoring.formats.aligned import read_aligned, read_lines_for
from scoring.formats.base import Claim, FileFormat, Role
from scoring.formats.claims import PLAIN_LINES
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.formats.rows import read_tsv_records
from scoring.registry import register_format
from scoring.text.formats import lookalikes, subwords


@register_format
class Text(FileFormat):
    name = PLAIN_LINES
    label = "plain lines"
    suffixes = (".txt",)
    reads_together = holds_outputs = True

    def claim(self, file: InputFile, options: ReadOptions) -> Claim:
        """It gets the files that no format claims."""
        return Claim.NOT

    def holds_set(self, file: InputFile, options: ReadOptions) -> bool:
        """It does not. A whole set in a format that is not read is told so, and not asked for its gold."""
        if not file.size:
            raise InputError("is empty.", file=file.name)
        if not (options.gold_format or options.pred_format):
            lookalikes.check_format(file, Role.OUTPUTS, options)
        return False

    def read_set(self, files: SetFiles, options: ReadOptions) -> Dataset:
        """Read the sources and tags too, since the number of examples depends on all of the files."""
        gold, predictions, warnings = list(files.gold.values()), list(files.predictions.values()), list[str]()
        _check_plain(gold, predictions, options)
        groups = [list(files.sources.values()), gold, list(files.tags.values()), predictions]
        streams = iter(read_aligned([file for group in groups for file in group], options.encoding, warnings))
        source_lines, gold_lines, tag_lines, output_lines = ([next(streams) for _ in group] for group in groups)
        if gold and not options.gold_format and len(gold) + len(predictions) > 1:
            lookalikes.check_no_header(gold[0], [*gold_lines, *output_lines])
        references = dict(zip(files.gold, gold_lines, strict=True))
        if gold and options.num_refs > 1:
            references = _between_tabs(files, len(gold_lines[0]), options)
        if options.remove_bpe:
            references = {name: subwords.joined(lines) for name, lines in references.items()}
        examples = [
            Example(
                sources=tuple(lines[position] for lines in source_lines),
                references=tuple(lines[position] for lines in references.values()),
                tags=tuple(dict.fromkeys(lines[position] for lines in tag_lines if lines[position])),
            )
            for position in range(len([*source_lines, *gold_lines, *output_lines][0]))
        ]
        warnings += _missing_references(examples, gold[0]) if gold else []
        systems = [
            SystemOutputs(name, [Output(line) for line in lines])
            for name, lines in zip(files.predictions, output_lines, strict=True)
        ]
        return Dataset(
            files.name, "generation", examples, systems, (*files.sources,), (*references,), warnings=warnings
        )

    def read_outputs(
        self, name: str, file: InputFile, examples: Sequence[Example], options: ReadOptions
    ) -> SystemOutputs:
        if not options.pred_format:
            ids = {str(example.facts["id"]) for example in examples if "id" in example.facts}
            lookalikes.check_outputs(file, options, [example.usable_references[0] for example in examples], ids)
        warnings: list[str] = []
        lines = read_lines_for(file, len(examples), options.encoding, warnings)
        return SystemOutputs(name, [Output(line) for line in lines], warnings=warnings)


def _check_plain(gold: Sequence[InputFile], predictions: Sequence[InputFile], options: ReadOptions) -> None:
    """Files that the user has called plain lines are taken as they are."""
    if not options.gold_format:
        for file in gold:
            lookalikes.check_references(file, options)
    if not options.pred_format:
        references = [] if options.num_refs > 1 or not gold else lookalikes.first_lines(gold[0], options)
        for file in predictions:
            lookalikes.check_outputs(file, options, references)


def _between_tabs(files: SetFiles, count: int, options: ReadOptions) -> dict[str, list[str]]:
    """The references of the first `count` lines, by name. An empty column is no reference."""
    references = {}
    for name, file in files.gold.items():
        records = dict(read_tsv_records(file, options.encoding))
        rows = [records.get(number, [""] * options.num_refs) for number in range(1, count + 1)]
        for number, row in enumerate(rows, 1):
            if len(row) != options.num_refs:
                cause = f"needs {options.num_refs} references between tabs (--num-refs), but has {len(row)}."
                raise InputError(cause, file=file.name, line=number)
        for number, column in enumerate(zip(*rows, strict=True), 1):
            references[f"{name} {number}" if number > 1 else name] = [text.strip() for text in column]
    return references


def _missing_references(examples: Sequence[Example], gold: InputFile) -> list[str]:
    bare = [number for number, example in enumerate(examples, 1) if not any(example.references)]
    if len(bare) == len(examples):
        raise InputError("has only blank lines, so there is no reference to score against.", file=gold.name)
    if not bare:
        return []
    return [
        f"{gold.name}: no reference on {len(bare)} of its lines, first on line {bare[0]}. "
        "As in sacreBLEU, the right output there is taken to be empty."
    ]
