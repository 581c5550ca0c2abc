"""Reads an Open IE set, or one system's outputs, from files of any supported format."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import PurePosixPath

from scoring.data import Dataset, Example, SystemOutputs
from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.brat import one_line
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.oie.formats import gold, recognition, systems
from scoring.oie.formats.assembly import GoldBuilder, build_outputs
from scoring.oie.formats.brat_reader import read_brat
from scoring.oie.formats.jsonl import read_jsonl
from scoring.oie.formats.records import Lines, Record, Unreadable
from scoring.oie.formats.report import Report

Records = Iterable[Record | Unreadable]

_GOLD_READERS: dict[str, Callable[[Lines], Records]] = {
    "carb": gold.read_carb,
    "oie2016": gold.read_oie2016,
    "benchie": gold.read_benchie,
    "sentences": gold.read_sentences,
}
_SYSTEM_READERS: dict[str, Callable[[Lines], Records]] = {
    "tabbed": systems.read_tabbed,
    "benchie": systems.read_benchie,
    "clausie": systems.read_clausie,
    "openie4": partial(systems.read_openie, version=4),
    "openie5": partial(systems.read_openie, version=5),
    "props": systems.read_props,
    "reverb": systems.read_reverb,
    "predpatt": systems.read_predpatt,
}
GOLD_FORMATS = ("evalhub", *_GOLD_READERS, "brat")
PRED_FORMATS = ("evalhub", *_SYSTEM_READERS, "brat")


def read_set(files: SetFiles, options: ReadOptions, *, keep_bare_sentences: bool = True) -> Dataset:
    """Several gold files make one set. `files.sources` lists sentences, with or without gold."""
    if files.tags:
        raise InputError("An Open IE set takes no tag files. Give tags in the gold, in EvalHub's JSONL format.")
    gold_files, lists = _unzipped(files.gold.values()), list(files.sources.values())
    annotated = {_document(file) for file in gold_files if file.suffix == ".ann"}
    gold_files += [file for file in lists if _document(file) in annotated]
    lists = [file for file in lists if _document(file) not in annotated]

    warnings: list[str] = []
    parsed = _parse_gold(gold_files, options, warnings)
    report = Report(", ".join(dict.fromkeys(name for name, _ in parsed)) or "sentences")
    builder = GoldBuilder(report)
    builder.add_gold(report.checked(chain.from_iterable(records for name, records in parsed if name != "sentences")))
    listed = [(True, records) for name, records in parsed if name == "sentences"]
    listed += [(keep_bare_sentences or not parsed, gold.read_sentences(_lines(file, options))) for file in lists]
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

    warnings += [*report.warnings(), *builder.warnings()]
    if left_out:
        warnings.append(f"{lists[0].name}: left out {left_out:,} sentences that the gold does not have.")
    if bare := sum(not example.relations for example in examples):
        warnings.append(
            f"{bare:,} of {len(examples):,} sentences have no gold yet, so tuples extracted from them count as false."
        )
    outputs = [read_outputs(name, group, examples, options) for name, group in _systems(files).items()]
    return Dataset(files.name, "oie", examples, outputs, ("sentence",), warnings=warnings, report=report.to_json())


def read_outputs(
    name: str, files: Sequence[InputFile], examples: Sequence[Example], options: ReadOptions
) -> SystemOutputs:
    """One system from its file, or from the files of its brat documents."""
    stated = _stated(options.pred_format, PRED_FORMATS, "--pred-format")
    first_name, files = files[0].name, _unzipped(files)
    warnings: list[str] = []
    if _is_brat(files, stated):
        sentences = "".join(one_line(example.sources[0]) + "\n" for example in examples)
        file_format, records = "brat", _read_brat_files(files, options, sentences)
    elif len(files) == 1:
        file_format, records = _parse_system(files[0], stated, options, warnings)
    else:
        raise InputError("should hold one system's file, or brat's .txt and .ann pairs.", file=first_name)
    report = Report(file_format)
    outputs = build_outputs(report.checked(records), examples, report)
    warnings += report.warnings()
    if report.read == len(report.outside) + len(report.skipped):
        warnings.append(f"{first_name}: has no tuple for any sentence of the set. Is it the right file?")
    return SystemOutputs(name, outputs, report.to_json(), warnings)


def _parse_gold(files: Sequence[InputFile], options: ReadOptions, warnings: list[str]) -> list[tuple[str, Records]]:
    stated = _stated(options.gold_format, GOLD_FORMATS, "--gold-format")
    if files and _is_brat(files, stated):
        return [("brat", _read_brat_files(files, options))]
    parsed: list[tuple[str, Records]] = []
    for file in files:
        text = _text(file, options)
        if stated == "evalhub" or (not stated and recognition.is_jsonl(text)):
            parsed.append(("evalhub", read_jsonl(file.name, text)))
            continue
        lines = _lines(file, options)
        lines.refuse_quoted_cells()
        candidates = recognition.gold_candidates(lines)
        name = stated or recognition.choose(file.name, candidates, GOLD_FORMATS, "--gold-format")
        likely = candidates or [f"a system's file ({each})" for each in recognition.system_candidates(lines)]
        warnings += recognition.contradiction(file.name, name, likely, "--gold-format")
        parsed.append((name, _GOLD_READERS[name](lines)))
    return parsed


def _parse_system(file: InputFile, stated: str, options: ReadOptions, warnings: list[str]) -> tuple[str, Records]:
    text = _text(file, options)
    if stated == "evalhub" or (not stated and (recognition.is_jsonl(text) or not text.strip())):
        return "evalhub", read_jsonl(file.name, text)
    lines = _lines(file, options)
    lines.refuse_quoted_cells()
    # This runs for a stated format too, since it is what refuses Stanford's default output with advice.
    candidates = recognition.system_candidates(lines)
    name = stated or recognition.choose(file.name, candidates, PRED_FORMATS, "--pred-format")
    warnings += recognition.contradiction(file.name, name, candidates, "--pred-format")
    return name, _SYSTEM_READERS[name](lines)


def _is_brat(files: Sequence[InputFile], stated: str) -> bool:
    has_annotations = any(file.suffix == ".ann" for file in files)
    if stated == "brat" and not has_annotations:
        raise InputError("has no .ann file with it. Give brat's .txt and .ann, or a zip of them.", file=files[0].name)
    return has_annotations


def _read_brat_files(files: Sequence[InputFile], options: ReadOptions, known_text: str = "") -> Records:
    """A system's `.ann` may come alone; its text is then the set's sentences, one per line."""
    texts = {_document(file): file for file in files if file.suffix == ".txt"}
    annotations = {_document(file): file for file in files if file.suffix == ".ann"}
    for file in files:
        if file.suffix not in (".txt", ".ann"):
            raise InputError("is neither .txt nor .ann, so it cannot be read with brat's files.", file=file.name)
    for document in sorted(texts.keys() | annotations.keys()):
        lines = _lines(annotations[document], options) if document in annotations else Lines("", [])
        if document in texts:
            records = read_brat(lines, texts[document].name, _text(texts[document], options))
        elif known_text and len(files) == 1:
            records = read_brat(lines, "the set's list of sentences", known_text)
        else:
            raise InputError("needs its .txt file with it. Give both, or a zip of them.", file=lines.name)
        about = Example(document=document.name) if len(texts) > 1 else None
        yield from (record._replace(about=about) for record in records)


def _systems(files: SetFiles) -> dict[str, list[InputFile]]:
    """Each prediction file is one system, except that brat's .txt and .ann files make one together."""
    annotated = {_document(file) for file in files.predictions.values() if file.suffix == ".ann"}
    names: dict[PurePosixPath, str] = {}
    groups = defaultdict(list)
    for name, file in files.predictions.items():
        if file.suffix in (".txt", ".ann") and _document(file) in annotated:
            name = names.setdefault(_document(file), name[:-4] if name.lower().endswith(file.suffix) else name)
        if file.suffix != ".conf":
            groups[name].append(file)
    return groups


def _unzipped(files: Iterable[InputFile]) -> list[InputFile]:
    found = []
    for file in files:
        if file.suffix == ".zip":
            members = Tree.from_zip(file.name, file.content()).files
            kept = [
                replace(each, name=f"{file.name}/{path}") for path, each in members.items() if each.suffix != ".conf"
            ]
            if not kept:
                raise InputError("is empty.", file=file.name)
            found += kept
        elif file.suffix != ".conf":
            found.append(file)
    return found


def _document(file: InputFile) -> PurePosixPath:
    path = PurePosixPath(file.name.replace("\\", "/"))
    return path.parent / path.stem


def _text(file: InputFile, options: ReadOptions) -> str:
    file.check_lines(options.encoding, limits.MAX_ROW_CHARACTERS)
    return file.text(options.encoding)


def _lines(file: InputFile, options: ReadOptions) -> Lines:
    return Lines(file.name, file.lines(options.encoding, strip=False))


def _stated(name: str, known: Sequence[str], option: str) -> str:
    name = name.strip().lower()
    if name and name not in known:
        raise InputError(f"There is no Open IE format named {name!r}. {option} takes: {', '.join(known)}.")
    return name
