"""Reads AlpacaEval's outputs, which are joined on their instructions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from scoring.data import Example
from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.formats.joining import have_ids
from scoring.formats.rows import Row, as_indented_text, as_text, read_table
from scoring.formats.stated_columns import SKIP, Stated
from scoring.registry import register_format
from scoring.text.logs.records import Sample
from scoring.text.replies.base import ReplyFormat
from scoring.text.replies.records import Failure, Reply, ReplyFile, Run, all_asked


@register_format
class AlpacaEval(ReplyFormat):
    name = "alpaca-eval"
    label = "AlpacaEval's outputs"
    keys = frozenset({"instruction", "input", "output", "generator", "dataset"})
    source_name = "instruction"
    left_over = ("annotations", "leaderboard")

    def is_own(self, header: set[str], file: InputFile, options: ReadOptions) -> bool:
        is_named = file.stem == "model_outputs" and "input" not in header
        return {"instruction", "output"} <= header and ("generator" in header or is_named)

    def read_file(self, file: InputFile, options: ReadOptions) -> ReplyFile:
        by_model: dict[str, list[Row]] = defaultdict(list)
        for row in read_table(file, options.encoding, self.rate, read_as="jsonl").rows:
            by_model[as_text(row.cells.get("generator"), '"generator"', file, row.line)].append(row)
        if not by_model or ("" in by_model and len(by_model) > 1):
            cause = 'names a "generator" for only some of its outputs.' if by_model else "has no outputs."
            raise InputError(cause, file=file.name)
        asked: dict[str, Sample] = {}
        runs, has_tags = [], (SKIP, "dataset") not in Stated.parse(options.columns).pairs
        for model, rows in by_model.items():
            instructions = [_instruction(row, file) for row in rows]
            replies = []
            for id_, instruction, row in zip(_ids(instructions), instructions, rows, strict=True):
                asked.setdefault(id_, self._sample(id_, instruction, row, file, has_tag=has_tags))
                text = row.cells.get("output")
                reply = Failure("no output") if text is None else as_indented_text(text, '"output"', file, row.line)
                replies.append(Reply(id_, reply, file, row.line))
            runs.append(Run(model, replies))
        return ReplyFile(file, asked, runs)

    def _sample(self, id_: str, instruction: str, row: Row, file: InputFile, *, has_tag: bool) -> Sample:
        tag = as_text(row.cells.get("dataset"), '"dataset"', file, row.line)
        example = Example((instruction,), tags=(tag,) if tag and has_tag else (), facts={"id": id_})
        fields = {key: value for key, value in row.cells.items() if key == "dataset" or key not in self.keys}
        return Sample(example, None, fields, identity=id_, line=row.line)

    def ids_for(self, examples: Sequence[Example], files: Sequence[ReplyFile]) -> list[str]:
        asked, file = all_asked(files), files[0].file
        streams = [_ids(texts) for texts in zip(*(example.sources for example in examples), strict=False)]
        # A table has the instruction and its input in two columns.
        streams.append(_ids(" ".join(example.sources) for example in examples))
        own = {str(sample.fields["id"]): id_ for id_, sample in asked.items() if "id" in sample.fields}
        if have_ids(examples):
            streams.append([own.get(id_ := str(example.facts["id"]), id_) for example in examples])
        ids = max(streams, key=lambda ids: len(asked.keys() & ids))
        if not asked.keys().isdisjoint(ids):
            return ids
        if any(example.sources for example in examples) or (own and have_ids(examples)):
            first = next(iter(asked.values())).example.sources[0]
            raise InputError(
                f"has no instruction that is a source of the set. Its first is {first[:80]!r}.", file=file.name
            )
        if len(asked) != len(examples) or any(list(each.asked) != list(asked) for each in files):
            cause = (
                f"has {len(asked):,} instructions, and the set has {len(examples):,} examples without sources. Give "
                "the set its instructions (--source), or give every file an output for each example in the set's order."
            )
            raise InputError(cause, file=file.name)
        return list(asked)


def _instruction(row: Row, file: InputFile) -> str:
    """Older files keep a part of it under `input`, which AlpacaEval joins to it in this way."""
    parts = [as_indented_text(row.cells.get(key), f'"{key}"', file, row.line) for key in ("instruction", "input")]
    if not any(parts):
        raise InputError('has an output without an "instruction".', file=file.name, line=row.line)
    return "\n\n".join(filter(None, parts))


def _ids(instructions: Iterable[str]) -> list[str]:
    """Made of their words alone, so that every file has the same. An instruction that comes again is numbered."""
    import hashlib

    seen: Counter[str] = Counter()
    ids = []
    for text in instructions:
        digest = hashlib.blake2b(" ".join(text.split()).encode(), digest_size=6).hexdigest()
        seen[digest] += 1
        ids.append(digest if seen[digest] == 1 else f"{digest}-{seen[digest]}")
    return ids
