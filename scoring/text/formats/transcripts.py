"""Reads transcripts of speech, Kaldi's `text` and sclite's `trn`, which are joined by the ids of their utterances."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar

from scoring.data import Dataset, Example, Settings, SystemOutputs
from scoring.errors import InputError
from scoring.formats.base import Claim, FileFormat
from scoring.formats.claims import PLAIN_LINES
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.formats.joining import Entry, have_ids, join
from scoring.formats.limits import MAX_LINE_CHARACTERS
from scoring.formats.normalizer_names import ERROR_RATES
from scoring.registry import register_format
from scoring.text import alternatives
from scoring.text.formats.fairseq import is_log
from scoring.text.formats.lookalikes import first_lines, unread_format
from scoring.text.formats.utterance_ids import claim_ids

# Sphinx writes a score after the id.
_TRN_LINE = re.compile(r"(?P<text>.*)\(\s*(?P<id>[^\s()]+)(?: -?[0-9]+)?\s*\)", re.DOTALL)


class Transcripts(FileFormat):
    # A file makes no set alone, so no folder is searched for one.
    suffixes = ()
    reads_together = holds_outputs = True
    line_form: ClassVar[str]
    settings: ClassVar[Settings] = Settings()

    @abstractmethod
    def parse(self, line: str) -> tuple[str, str] | None:
        """The id, which is empty if the line lacks one, and the text. `None` for a comment."""

    def plain_text(self, entry: Entry, file: InputFile) -> tuple[str, bool]:
        """The line's first wording, and whether it allows others."""
        return entry.text, False

    def claim(self, file: InputFile, options: ReadOptions) -> Claim:
        lines = first_lines(file, options)
        # Of a few long lines, the last may be cut off before its id, and would then outweigh the others.
        whole = lines[:-1] if len(lines) > 2 and sum(map(len, lines)) > MAX_LINE_CHARACTERS else lines
        parsed = list(filter(None, map(self.parse, whole)))
        # Further columns make it a table.
        if not parsed or 2 * sum("\t" in text for _, text in parsed) > len(parsed) or unread_format(lines):
            return Claim.NOT
        claim = claim_ids(*zip(*parsed, strict=True))
        # What the user says of the references settles the same doubt about the outputs.
        settled = {self.name: Claim.SURELY, PLAIN_LINES: Claim.NOT}
        return settled.get(options.gold_format, claim) if claim is Claim.POSSIBLY else claim

    def holds_set(self, file: InputFile, options: ReadOptions) -> bool:
        return False

    def read_set(self, files: SetFiles, options: ReadOptions) -> Dataset:
        """The examples are in the order of the references."""
        facts: dict[str, dict[str, Any]] = {}
        streams: dict[str, dict[str, str]] = {name: {} for name in files.gold}
        for name, file in files.gold.items():
            for entry in _respelt(self._entries(file, options.encoding), list(facts)):
                own = facts.setdefault(entry.id, {"id": entry.id})
                streams[name][entry.id], has_others = self.plain_text(entry, file)
                if has_others:
                    own.setdefault(alternatives.ALTERNATIVES, []).append(entry.text)
        examples = [
            Example(references=tuple(texts.get(id_, "") for texts in streams.values()), facts=own)
            for id_, own in facts.items()
        ]
        systems = [self.read_outputs(name, file, examples, options) for name, file in files.predictions.items()]
        return Dataset(files.name, "generation", examples, systems, (), (*streams,), settings=self.settings)

    def read_outputs(
        self, name: str, file: InputFile, examples: Sequence[Example], options: ReadOptions
    ) -> SystemOutputs:
        if not have_ids(examples):
            cause = (
                f"is {self}, but the references have no ids to join it on. Give them with ids too, or take the ids "
                "out. If each whole line is a text, say so (--pred-format text)."
            )
            raise InputError(cause, file=file.name)
        entries = []
        for entry in _respelt(self._entries(file, options.encoding), [str(each.facts["id"]) for each in examples]):
            text, has_others = self.plain_text(entry, file)
            if has_others:
                raise InputError("has alternatives, which only a reference may have.", file=file.name, line=entry.line)
            entries.append(replace(entry, text=text))
        return join(name, entries, examples, file)

    def _entries(self, file: InputFile, encoding: str) -> list[Entry]:
        entries: dict[str, Entry] = {}
        for number, line in enumerate(file.lines(encoding), 1):
            if not (line and (parsed := self.parse(line))):
                continue
            id_, text = parsed
            if not (id_ and id_.isprintable()):
                raise InputError(f"has no id. Each line must be {self.line_form}.", file=file.name, line=number)
            if id_ in entries:
                raise InputError(f"repeats the id {id_} of line {entries[id_].line}.", file=file.name, line=number)
            entries[id_] = Entry(id_, text, number)
        if not entries:
            raise InputError("is empty.", file=file.name)
        return list(entries.values())


@register_format
class Kaldi(Transcripts):
    name = "kaldi"
    label = "Kaldi text"
    line_form = "`ID words`"

    def claim(self, file: InputFile, options: ReadOptions) -> Claim:
        claim = super().claim(file, options)
        # The lines of a log begin with ids too, such as S-12.
        if claim is Claim.NOT or is_log(file, options.encoding):
            return Claim.NOT
        lines = first_lines(file, options)
        has_digit = [bool(re.search("[0-9]", self.parse(line)[0])) for line in lines]
        if has_digit[0] or not any(has_digit):
            return claim
        # The first line is a header, which makes it a table if there are tabs or commas between the columns.
        return Claim.NOT if "\t" in lines[1] or "," in lines[0] else Claim.POSSIBLY

    def parse(self, line: str) -> tuple[str, str]:
        id_, *text = line.split(maxsplit=1)
        return id_, "".join(text)


@register_format
class Trn(Transcripts):
    name = "trn"
    label = "an sclite transcript"
    line_form = "`words (ID)`"
    # sclite ignores case, so its files mix it freely.
    settings = Settings(options={name: {"lowercase": True} for name in ERROR_RATES})

    def claim(self, file: InputFile, options: ReadOptions) -> Claim:
        if file.suffix == ".trn":
            return Claim.SURELY
        claim = super().claim(file, options)
        # These are sclite's own suffixes, and a file of whole recordings has too few ids to go by.
        return Claim.SURELY if claim is Claim.POSSIBLY and file.suffix in (".ref", ".hyp") else claim

    def parse(self, line: str) -> tuple[str, str] | None:
        if line.startswith(";;"):
            return None
        match = _TRN_LINE.fullmatch(line) if line.endswith(")") else None
        return (match["id"], match["text"].strip()) if match else ("", line)

    def plain_text(self, entry: Entry, file: InputFile) -> tuple[str, bool]:
        try:
            line = alternatives.parse(entry.text)
        except InputError as error:
            # Without a slash there is nothing to choose, and a stray brace is part of its word.
            if "/" not in entry.text:
                return entry.text, False
            raise InputError(str(error), file=file.name, line=entry.line) from error
        return alternatives.first_wording(line), alternatives.count_wordings(line) > 1


def lines_by_id(file: InputFile, examples: Sequence[Example], encoding: str) -> list[str] | None:
    """The sources or tags in a file such as Kaldi's `utt2spk`. `None` unless it has a line for each id of the set."""
    if not have_ids(examples):
        return None
    ids, lines = [str(example.facts["id"]) for example in examples], list(filter(None, file.lines(encoding)))
    for transcripts in (Kaldi(), Trn()):
        texts = dict(filter(None, map(transcripts.parse, lines)))
        if texts.keys() >= set(ids) and any(texts.values()):
            return [texts[id_] for id_ in ids]
    return None


def _respelt(entries: Sequence[Entry], ids: Sequence[str]) -> list[Entry]:
    """An id that differs from one of `ids` only in case is spelt as that one."""
    spellings = {id_.casefold(): id_ for id_ in ids} | {id_: id_ for id_ in ids}
    return [replace(each, id=spellings.get(each.id) or spellings.get(each.id.casefold(), each.id)) for each in entries]
