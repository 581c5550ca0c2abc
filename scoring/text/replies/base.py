"""What the formats of replies share. Each is registered by a module in `scoring/text/formats`."""

import re
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace

from scoring.data import DEFAULT_KIND, Dataset, Example, SystemOutputs
from scoring.errors import InputError
from scoring.formats.base import Claim, FileFormat
from scoring.formats.columns import find_columns, stated_key
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.formats.joining import have_ids
from scoring.formats.names import spelt_as
from scoring.formats.rows import JSON_SUFFIXES, Table, table_header, table_type
from scoring.formats.stated_columns import SKIP, Stated
from scoring.text.logs.records import Log, Sample
from scoring.text.logs.tags import find_tags, refuse_absent_fields
from scoring.text.replies.records import ReplyDataset, ReplyFile, all_asked
from scoring.text.replies.systems import Replies, by_system, placed

_NUMBERS = re.compile(r"([0-9]+)")


class ReplyFormat(FileFormat):
    """Its files are JSON objects. They make a set without references, or join any set by what was asked."""

    suffixes = JSON_SUFFIXES
    holds_outputs = reads_together = lists_examples = True
    # The keys of its objects, which tell them from an object that holds a table.
    keys: frozenset[str]
    # Those of them that hold no text. A user who names one means a column of the gold.
    objects: frozenset[str] = frozenset()
    source_name: str
    # The start of the names of the tables that its tool leaves beside its files.
    left_over: tuple[str, ...] = ()

    @abstractmethod
    def is_own(self, header: set[str], file: InputFile, options: ReadOptions) -> bool:
        """`header` has the keys of the file's first objects."""

    @abstractmethod
    def read_file(self, file: InputFile, options: ReadOptions) -> ReplyFile: ...

    @abstractmethod
    def ids_for(self, examples: Sequence[Example], files: Sequence[ReplyFile]) -> list[str]:
        """For each example of another set, the id that its reply has in these files."""

    def rate(self, header: Sequence[str]) -> int:
        return len(self.keys.intersection(header))

    def claim(self, file: InputFile, options: ReadOptions) -> Claim:
        if table_type(file, options.encoding) != "jsonl":
            return Claim.NOT
        header = table_header(file, options.encoding, self.rate)
        is_own = self.is_own(set(header), file, options) and not self._is_table(header, options)
        return Claim.SURELY if is_own else Claim.NOT

    def _is_table(self, header: list[str], options: ReadOptions) -> bool:
        """It is if references, outputs or scores were added to it, or if the user says which keys hold the texts."""
        table, stated = Table(header, []), Stated.parse(options.columns)
        named = (name for role, name in stated.pairs if role not in ("id", "tag", SKIP) and name not in self.objects)
        if any(stated_key(table, name) for name in named):
            return True
        added = Table([key for key in header if key not in self.keys], [])
        return any(
            each.role in ("reference", "score") or (each.role == "prediction" and not each.name)
            for each in find_columns(added, Stated(), "score")
        )

    def holds_set(self, file: InputFile, options: ReadOptions) -> bool:
        return False

    def read_set(self, files: SetFiles, options: ReadOptions) -> Dataset:
        """The replies in a file that is given as gold, and not as outputs too, are the references."""
        as_outputs = {file.name for file in files.predictions.values()}
        gold = self._read_all({name: file for name, file in files.gold.items() if file.name not in as_outputs}, options)
        read = self._read_all(files.predictions, options)
        (references, _), (systems, warnings) = by_system(gold), by_system(read)
        samples = _samples([*gold.values(), *read.values()], references or systems)
        refuse_absent_fields([Log(files.name, "", files.name, str(self), list(samples.values()))], options.columns)
        tags, _ = find_tags(list(samples.values()), options.columns)
        # An example whose request for a reference failed cannot be scored.
        texts = {id_: tuple(_text(replies, id_) for replies in references.values()) for id_ in samples}
        examples = [
            replace(sample.example, references=texts[id_], tags=tuple(dict.fromkeys([*sample.example.tags, *own])))
            for (id_, sample), own in zip(samples.items(), tags, strict=True)
            if any(texts[id_]) or not references
        ]
        if lacking := len(samples) - len(examples):
            warnings.append(
                f"{next(iter(gold.values())).file.name}: left out examples without a reference: {lacking:,}."
            )
        ids = [example.facts["id"] for example in examples]
        return ReplyDataset(
            files.name,
            DEFAULT_KIND,
            examples,
            [placed(name, replies, ids) for name, replies in systems.items()],
            source_names=(self.source_name,) if any(example.sources for example in examples) else (),
            reference_names=tuple(references),
            warnings=warnings,
        )

    def add_to(self, dataset: Dataset, files: Mapping[str, InputFile], options: ReadOptions) -> Dataset:
        """The set of other files with these systems. If it lacks ids or sources, it gets those of what was asked."""
        read = self._read_all(files, options)
        ids, asked = self.ids_for(dataset.examples, list(read.values())), all_asked(read.values())
        dataset = replace(dataset, systems=[*dataset.systems, *self._systems(read, ids)])
        if not all(id_ in asked for id_ in ids):
            return dataset
        examples = dataset.examples
        if not have_ids(examples):
            examples = [replace(each, facts={**each.facts, "id": id_}) for each, id_ in zip(examples, ids, strict=True)]
        if dataset.source_names:
            return replace(dataset, examples=examples)
        examples = [
            replace(each, sources=own.sources, facts={**own.facts, **each.facts}, tags=each.tags or own.tags)
            for each, own in zip(examples, (asked[id_].example for id_ in ids), strict=True)
        ]
        return replace(dataset, examples=examples, source_names=(self.source_name,))

    def read_systems(
        self, files: Mapping[str, InputFile], examples: Sequence[Example], options: ReadOptions
    ) -> list[SystemOutputs]:
        """`files` are under the names that their systems get if nothing names their models."""
        read = self._read_all(files, options)
        if not (systems := self._systems(read, self.ids_for(examples, list(read.values())))):
            cause = "holds requests, but no replies. Give it together with the file of outputs."
            raise InputError(cause, file=next(iter(files.values())).name)
        return systems

    def read_outputs(
        self, name: str, file: InputFile, examples: Sequence[Example], options: ReadOptions
    ) -> SystemOutputs:
        systems = {system.name: system for system in self.read_systems({name: file}, examples, options)}
        if (own := spelt_as(name, systems) if len(systems) > 1 else next(iter(systems))) not in systems:
            cause = f"holds several systems ({', '.join(systems)}). Name one of them, or give no name."
            raise InputError(cause, file=file.name)
        warnings = [each.replace(f"{own}: ", f"{name}: ", 1) for each in systems[own].warnings]
        return replace(systems[own], name=name, warnings=warnings)

    def _read_all(self, files: Mapping[str, InputFile], options: ReadOptions) -> dict[str, ReplyFile]:
        return {name: self.read_file(file, options) for name, file in files.items()}

    def _systems(self, read: Mapping[str, ReplyFile], ids: Sequence[str]) -> list[SystemOutputs]:
        found, warnings = by_system(read)
        systems = [placed(name, replies, ids) for name, replies in found.items()]
        for system in systems[:1]:
            system.warnings += warnings
            system.formats = {each.file.name: str(self) for each in read.values()}
        return systems


def _samples(files: Sequence[ReplyFile], systems: Mapping[str, Replies]) -> dict[str, Sample]:
    """Those that were asked. Where no file tells that, the ids of the replies do, in their natural order."""
    if asked := all_asked(files):
        return asked
    ids = sorted({id_ for replies in systems.values() for id_ in replies}, key=_naturally)
    return {id_: Sample(Example(facts={"id": id_}), None) for id_ in ids}


def _naturally(id_: str) -> tuple[list[tuple[int, str]], str]:
    """`request-9` comes before `request-10`."""
    parts = enumerate(_NUMBERS.split(id_))
    return [(len(part.lstrip("0")), part.lstrip("0")) if at % 2 else (0, part) for at, part in parts], id_


def _text(replies: Replies, id_: str) -> str:
    return text if id_ in replies and isinstance(text := replies[id_].text, str) else ""
