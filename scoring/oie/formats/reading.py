"""Reads an Open IE set, or one system's outputs, from files of any of the kind's formats."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from scoring.data import Dataset, Example, SystemOutputs
from scoring.errors import InputError
from scoring.formats import names
from scoring.formats.base import Claim, Role
from scoring.formats.brat import one_line
from scoring.formats.claims import choose_format
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.oie.formats.base import KIND, Records, TupleFormat, tuple_formats
from scoring.oie.formats.brat_documents import Brat, document_of, has_annotations, read_documents, unzipped
from scoring.oie.formats.gold import Sentences
from scoring.oie.formats.report import Report
from scoring.oie.tuples import benchmark_system

# The other formats are called after the system that writes them.
_OF_NO_SYSTEM = ("tabbed", "benchie", "evalhub", "triples", "brat")


class OfAnotherSet(InputError):
    """A system's file has tuples, and none of them is about a sentence of the set."""


def read_set(files: SetFiles, options: ReadOptions, *, keep_bare_sentences: bool = True) -> Dataset:
    """Several gold files make one set. `files.sources` lists sentences, with or without gold."""
    from scoring.oie.formats.assembly import GoldBuilder

    if files.tags:
        raise InputError("An Open IE set takes no tag files. Give tags in the gold, in EvalHub's JSONL format.")
    options = replace(options, kind=KIND)
    gold_files, lists = unzipped(files.gold.values()), list(files.sources.values())
    annotated = {document_of(file) for file in gold_files if file.suffix == ".ann"}
    gold_files += [file for file in lists if document_of(file) in annotated]
    lists = [file for file in lists if document_of(file) not in annotated]

    formats, parsed = _parse(gold_files, Role.GOLD, options)
    tuples = [records for each, records in parsed if each.name != Sentences.name]
    report = Report(", ".join(dict.fromkeys(each.name for each, _ in parsed)) or Sentences.name)
    builder = GoldBuilder(report)
    for records in tuples:
        builder.add_gold(report.checked(records))
    listed = [(True, records) for each, records in parsed if each.name == Sentences.name]
    listed += [(keep_bare_sentences or not parsed, Sentences().records(file, options)) for file in lists]
    left_out = 0
    for keep, records in listed:
        # Line numbers name sentences only if there is just one list.
        numbered = (each if len(listed) == 1 else each._replace(sentence_id="") for each in report.checked(records))
        not_in_gold = builder.add_sentences(numbered, keep_new=keep)
        if not keep:
            left_out += not_in_gold
    examples = builder.examples()
    if not examples:
        raise InputError("holds no sentences.", file=next((file.name for file in gold_files + lists), files.name))

    warnings = [*report.warnings(), *builder.warnings()]
    if left_out:
        warnings.append(f"{lists[0].name}: left out {left_out:,} sentences that the gold does not have.")
    if bare := sum(not example.relations for example in examples):
        warnings.append(
            f"{bare:,} of {len(examples):,} sentences have no gold yet, so tuples extracted from them count as false."
        )
    outputs = [read_outputs(name, group, examples, options) for name, group in grouped(files.predictions).items()]
    formats |= {file.name: Sentences.label for file in lists}
    return Dataset(
        files.name, KIND, examples, outputs, ("sentence",), warnings=warnings, report=report.to_json(), formats=formats
    )


def read_outputs(
    name: str, files: Sequence[InputFile], examples: Sequence[Example], options: ReadOptions
) -> SystemOutputs:
    """One system from its file, or from the files of its brat documents."""
    from scoring.oie.formats.assembly import build_outputs

    members = unzipped(files)
    if len(members) != 1 and not has_annotations(members):
        raise InputError("should hold one system's file, or brat's .txt and .ann pairs.", file=files[0].name)
    sentences = "".join(one_line(example.sources[0]) + "\n" for example in examples)
    formats, ((file_format, records),) = _parse(members, Role.OUTPUTS, replace(options, kind=KIND), sentences)
    report = Report(file_format.name)
    outputs = build_outputs(report.checked(records), examples, report)
    if report.outside and not any(output and (output.text or benchmark_system(output)) for output in outputs):
        first = report.outside[0]
        about = repr(first["sentence"][:60]) if first["sentence"] else f"number {first['sentence_id']}"
        cause = f"has no tuple for any sentence of the set. Its first is about {about}. Is it the right file?"
        raise OfAnotherSet(cause, file=files[0].name)
    warnings = (
        report.warnings() if report.read else [f"{files[0].name}: holds no tuples, so all gold counts as missed."]
    )
    return SystemOutputs(name, outputs, report.to_json(), warnings, formats=formats)


def by_system(files: Sequence[InputFile], set_name: str) -> dict[str, InputFile]:
    """`mine.tabbed.txt` is the system `mine`, and `web.clausie.txt` is `clausie` in the set `web`."""
    formats = {each.name for each in tuple_formats() if each.holds_outputs}

    def name_of(file: InputFile) -> str:
        stem = document_of(file).name
        first, _, rest = stem.partition(".")
        stem = rest if rest.lower() not in ("", *_OF_NO_SYSTEM) and names_set(first, set_name) else stem
        name, _, last = stem.rpartition(".")
        return name if name and last.lower() in formats else stem

    return names.by_name(files, name_of)


def names_set(prefix: str, set_name: str) -> bool:
    return set_name == prefix or set_name.startswith((f"{prefix}_", f"{prefix}-"))


def grouped(predictions: Mapping[str, InputFile]) -> dict[str, list[InputFile]]:
    """Each prediction file is one system, except that brat's .txt and .ann files make one together."""
    annotated = {document_of(file) for file in predictions.values() if file.suffix == ".ann"}
    shared: dict[PurePosixPath, str] = {}
    groups = defaultdict(list)
    for name, file in predictions.items():
        if file.suffix in (".txt", ".ann") and document_of(file) in annotated:
            name = shared.setdefault(document_of(file), name[:-4] if name.lower().endswith(file.suffix) else name)
        if file.suffix != ".conf":
            groups[name].append(file)
    return groups


def _parse(
    files: Sequence[InputFile], role: Role, options: ReadOptions, known_text: str = ""
) -> tuple[dict[str, str], list[tuple[TupleFormat, Records]]]:
    """What each file was read as, and the records of each format's files."""
    if has_annotations(files):
        records = read_documents(files, options.encoding, known_text)
        return {file.name: Brat.label for file in files if file.suffix == ".ann"}, [(Brat(), records)]
    chosen = [(file, _format_of(file, role, options)) for file in files]
    return {file.name: str(each) for file, each in chosen}, [
        (each, each.records(file, options)) for file, each in chosen
    ]


def _format_of(file: InputFile, role: Role, options: ReadOptions) -> TupleFormat:
    """One option serves all files, so one that is surely in another format than the stated one is refused."""
    chosen = choose_format(file, role, options)
    assert isinstance(chosen, TupleFormat)
    sure = [str(each) for each in tuple_formats() if each.claim(file, options) is Claim.SURELY]
    if sure and chosen.claim(file, options) is Claim.NOT:
        cause = f"is {' or '.join(sure)}, but was said to be {chosen} ({role.value} {chosen.name})."
        if chosen.claim_content(file, options) is not Claim.NOT:
            cause += " Only its name says so. If that is wrong, rename the file."
        raise InputError(cause, file=file.name)
    return chosen
