"""Reads the logs of fairseq-generate and fairseq-interactive: one set, with a system for each log."""

import operator
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from scoring.data import Dataset, Example, Output, Settings, SystemOutputs
from scoring.errors import InputError
from scoring.formats.base import Claim, FileFormat
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.formats.joining import Entry, join
from scoring.formats.likeness import are_alike
from scoring.formats.limits import MAX_ROW_CHARACTERS
from scoring.formats.names import by_name
from scoring.formats.scripts import is_tokenised, reference_sample
from scoring.formats.tokenizer_names import choose_tokenizer
from scoring.registry import register_format
from scoring.text.formats import subwords

# A progress bar that was logged to the same file leaves its text, without a line end, in front of a record.
_RECORD = re.compile(r"(?:^|[\r\]])(?P<letter>[STHD])-(?P<id>[0-9]{1,12})(?:\t(?P<rest>.*))?$")
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_HYPOTHESIS = re.compile(r"(?:^|\r)[HD]-[0-9]+\t[-+.0-9einfa]+(?:\t|\r?$)", re.MULTILINE)
_MAY_BE_HYPOTHESIS = re.compile(r"-(?<=[HD]-)[0-9]+\t")
_LOGGER = re.compile(r"\| INFO \| fairseq_cli\.(?:generate|interactive) \|")
_MOSES_ESCAPE = re.compile(r"&apos;|(?<!\S)@-@(?!\S)")
_UNKNOWN_WORD = "<<unk>>"


@dataclass(frozen=True, slots=True)
class _Line:
    text: str
    number: int


@dataclass
class _Log:
    file: InputFile
    # The keys are the line's letter and then the sentence's id. Only the first entry of an n-best list is kept.
    lines: dict[str, dict[int, _Line]] = field(default_factory=lambda: defaultdict(dict))

    @property
    def outputs(self) -> dict[int, _Line]:
        return self.lines["H"] | self.lines["D"]


@register_format
class Fairseq(FileFormat):
    name = "fairseq"
    suffixes = (".log", ".out", ".txt")
    label = "a fairseq log"
    reads_together = holds_outputs = under_any_name = True

    def claim(self, file: InputFile, options: ReadOptions) -> Claim:
        return Claim.SURELY if is_log(file, options.encoding) else Claim.NOT

    def read_set(self, files: SetFiles, options: ReadOptions) -> Dataset:
        logs = by_name(list({file.name: file for file in [*files.gold.values(), *files.predictions.values()]}.values()))
        dataset = read_logs(list(logs.values()), options)
        require_references(dataset, next(iter(logs.values())).name)
        dataset.systems = [replace(system, name=name) for name, system in zip(logs, dataset.systems, strict=True)]
        return dataset

    def read_outputs(
        self, name: str, file: InputFile, examples: Sequence[Example], options: ReadOptions
    ) -> SystemOutputs:
        """Read a log for a set that came from other files.

        If those gave no ids, a sentence's id is its line in them.
        """
        log = _parse(file, options.encoding, remove_bpe=not subwords.has_split_references(examples))
        _check_same_test_set(log, examples)
        _check_escapes(log, examples)
        entries = [Entry(str(id_), line.text, line.number) for id_, line in log.outputs.items()]
        return join(name, entries, examples, file)

    def gather(
        self, tree: Tree, homes: Collection[PurePosixPath], options: ReadOptions
    ) -> Iterator[tuple[PurePosixPath, SetFiles]]:
        for folder in dict.fromkeys(path.parent for path in tree.files):
            logs = by_name([file for path, file in tree.files.items() if path.parent == folder])
            yield folder, SetFiles(folder.name or tree.name, logs, {}, {}, {})


def is_log(file: InputFile, encoding: str = "") -> bool:
    """Whether it holds hypotheses. If it only begins as fairseq's logs do, they may follow a long preamble."""
    head = file.head(encoding)
    if _has_hypothesis(head):
        return True
    if not _LOGGER.search(head):
        return False
    file.check_lines(encoding, MAX_ROW_CHARACTERS)
    return _has_hypothesis(file.text(encoding))


def _has_hypothesis(text: str) -> bool:
    # Every file is asked, and most fail the quick test.
    return bool(_MAY_BE_HYPOTHESIS.search(text)) and bool(_HYPOTHESIS.search(text))


def read_logs(files: Sequence[InputFile], options: ReadOptions, *, remove_bpe: bool = True) -> Dataset:
    """The examples are in the order of their ids, which `facts["id"]` keeps. The set is named after the first log.

    Logs without T- lines make a set without references.
    """
    if not files:
        raise InputError("Give at least one fairseq-generate log.")
    logs = [_parse(file, options.encoding, remove_bpe=remove_bpe) for file in files]
    sources = {id_: line.text for log in reversed(logs) for id_, line in log.lines["S"].items()}
    references = _shared_references(logs)
    ids = sorted({id_ for log in logs for lines in log.lines.values() for id_ in lines})
    warnings = []
    if references and (bare := [id_ for id_ in ids if id_ not in references]):
        warnings.append(f"{files[0].name}: left out {len(bare):,} sentences without a reference, first T-{bare[0]}.")
        ids = sorted(references)
    if unknown := sum(_UNKNOWN_WORD in text for text in references.values()):
        warnings.append(
            f"{files[0].name}: fairseq wrote {_UNKNOWN_WORD} for words in {unknown:,} of its references, and they are "
            "scored so, as fairseq does. To score against the real words, give the original references (--gold FILE)."
        )
    examples = [
        Example((sources.get(id_, ""),) if sources else (), (references[id_],) if references else (), facts={"id": id_})
        for id_ in ids
    ]
    return Dataset(
        files[0].stem,
        "generation",
        examples,
        [_system(name, log, ids) for name, log in zip(_system_names(files), logs, strict=True)],
        source_names=("source",) if sources else (),
        reference_names=("reference",) if references else (),
        settings=Settings(tokenize="none" if _keeps_tokens(reference_sample(examples), options.lang) else ""),
        warnings=warnings,
    )


def require_references(dataset: Dataset, log_name: str) -> None:
    if not dataset.reference_names:
        cause = "has no T- lines, so there is nothing to score against. Give it with its references (--gold FILE)."
        raise InputError(cause, file=log_name)


def _keeps_tokens(references: Sequence[str], lang: str) -> bool:
    """Text that is tokenised already is scored as it is, unless its language has a tokeniser of its own."""
    is_split = is_tokenised(references) or subwords.are_split(references)
    return is_split and choose_tokenizer("", lang) == choose_tokenizer("", "")


def _parse(file: InputFile, encoding: str, *, remove_bpe: bool) -> _Log:
    log = _Log(file)
    for number, line in enumerate(file.lines(encoding, strip=False), 1):
        if not (record := _RECORD.search(_TERMINAL_CODE.sub("", line))):
            continue
        letter, id_, text = record["letter"], int(record["id"]), record["rest"] or ""
        if letter in "HD":
            text = _after_score(text, file, number)
        elif id_ in log.lines[letter]:
            cause = f"repeats {letter}-{id_} of line {log.lines[letter][id_].number}. Keep each run in its own log."
            raise InputError(cause, file=file.name, line=number)
        log.lines[letter].setdefault(id_, _Line(text.strip(), number))
    if not log.outputs:
        raise InputError("has no H- or D- lines, so it is no log of fairseq-generate.", file=file.name)
    if remove_bpe:
        log.lines |= {letter: _joined(lines) for letter, lines in log.lines.items()}
    return log


def _joined(lines: dict[int, _Line]) -> dict[int, _Line]:
    texts = subwords.joined([line.text for line in lines.values()])
    return {id_: _Line(text, line.number) for (id_, line), text in zip(lines.items(), texts, strict=True)}


def _after_score(fields: str, file: InputFile, number: int) -> str:
    score, _, text = fields.partition("\t")
    try:
        float(score)
    except ValueError as error:
        raise InputError("needs a score, a tab and the text after its id.", file=file.name, line=number) from error
    return text


def _shared_references(logs: Sequence[_Log]) -> dict[int, str]:
    references: dict[int, str] = {}
    for log in logs:
        for id_, line in log.lines["T"].items():
            if references.setdefault(id_, line.text) != line.text:
                first = next(earlier.file.name for earlier in logs if id_ in earlier.lines["T"])
                cause = f"T-{id_} differs from that of {first}. The logs need the same test set, split in the same way."
                raise InputError(cause, file=log.file.name, line=line.number)
    return references


def _check_same_test_set(log: _Log, examples: Sequence[Example]) -> None:
    """The T- lines may be tokenised, lowercased or by another translator, so they need only be like the references."""
    by_id = {str(example.facts.get("id", at)): example.usable_references[0] for at, example in enumerate(examples)}
    shared = {id_: line.text for id_, line in log.lines["T"].items() if by_id.get(str(id_))}
    own, theirs = (
        ["".join(text.split()) for text in shared.values()],
        ["".join(by_id[str(id_)].split()) for id_ in shared],
    )
    if 2 * sum(map(operator.ne, own, theirs)) > len(own) and not are_alike(own, theirs):
        cause = "has T- lines that are nothing like the set's references, so it is a log of another test set."
        raise InputError(cause, file=log.file.name)


def _check_escapes(log: _Log, examples: Sequence[Example]) -> None:
    """No tokeniser undoes what Moses makes of apostrophes and hyphens, so those words could never match."""
    escaped = next((line for line in log.outputs.values() if _MOSES_ESCAPE.search(line.text)), None)
    references = reference_sample(examples)
    if not escaped or is_tokenised(references) or any(map(_MOSES_ESCAPE.search, references)):
        return
    if is_tokenised([line.text for line in log.outputs.values()]):
        cause = (
            "has outputs that are still tokenised by Moses, but the references are plain text. Detokenise them, or "
            "score the log against its own T- lines."
        )
        raise InputError(cause, file=log.file.name, line=escaped.number)


def _system_names(files: Sequence[InputFile]) -> list[str]:
    uses: Counter[str] = Counter()
    names = []
    for file in files:
        uses[file.stem] += 1
        names.append(file.stem if uses[file.stem] == 1 else f"{file.stem}.{uses[file.stem]}")
    return names


def _system(name: str, log: _Log, ids: Sequence[int]) -> SystemOutputs:
    outputs, warnings = log.outputs, []
    if missing := [id_ for id_ in ids if id_ not in outputs]:
        warnings.append(f"{log.file.name}: no output for {len(missing)} sentences, first H-{missing[0]}.")
    return SystemOutputs(name, [Output(outputs[id_].text) if id_ in outputs else None for id_ in ids], {}, warnings)
