"""Puts a ranking set together from files whose roles are known."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from scoring.data import Dataset, Example, SystemOutputs
from scoring.errors import InputError
from scoring.formats.aligned import read_lines_for
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.formats.sources import Sources
from scoring.media import Medium, content_type
from scoring.ranking.formats import trec, visdial
from scoring.ranking.questions import is_query

KIND = "ranking"
GOLD_FORMATS = ("visdial", "trec")
PRED_FORMATS = (*GOLD_FORMATS, visdial.SUBSET_FORMAT)


def _is_json(file: InputFile, stated: str, known: Sequence[str], encoding: str) -> bool:
    if stated and stated not in known:
        raise InputError(f"{stated!r} is no format of ranking. Choose from: {', '.join(known)}.")
    if stated:
        return stated != "trec"
    return file.suffix == ".json" or file.head(encoding).lstrip().startswith(("{", "["))


def read_set(files: SetFiles, options: ReadOptions) -> Dataset:
    dense = [file for file in files.gold.values() if visdial.type_of(file, options.encoding) == visdial.DENSE]
    gold = [file for file in files.gold.values() if file not in dense]
    if len(gold) != 1:
        raise InputError("A ranking set needs one gold file: VisDial dialogs or TREC qrels (--gold).")
    is_visdial = _is_json(gold[0], options.gold_format, GOLD_FORMATS, options.encoding)
    read = _read_dialogs if is_visdial else _read_queries
    dataset = read(gold[0], replace(files, dense=(*dense, *files.dense)), options.encoding)
    for file in files.tags.values():
        tags = read_lines_for(file, len(dataset.examples), options.encoding, dataset.warnings)
        dataset.examples = [
            replace(example, tags=tuple(dict.fromkeys(filter(None, [*example.tags, tag]))))
            for example, tag in zip(dataset.examples, tags, strict=True)
        ]
    dataset.systems = [read_outputs(name, file, dataset.examples, options) for name, file in files.predictions.items()]
    return dataset


def read_outputs(name: str, file: InputFile, examples: Sequence[Example], options: ReadOptions) -> SystemOutputs:
    if _is_json(file, options.pred_format, PRED_FORMATS, options.encoding) == is_query(examples[0]):
        wanted = "TREC qrels, so it takes a run" if is_query(examples[0]) else "dialogs, so it takes JSON with ranks"
        raise InputError(f"does not fit: the set's gold is {wanted}.", file=file.name)
    if is_query(examples[0]):
        return trec.read_run(name, file, examples, options.encoding)
    subset = options.pred_format == visdial.SUBSET_FORMAT
    return visdial.read_submission(name, file, examples, options.encoding, subset=subset)


def _read_queries(gold: InputFile, files: SetFiles, encoding: str) -> Dataset:
    if files.dense:
        raise InputError("is for VisDial dialogs. TREC qrels hold their own relevance.", file=files.dense[0].name)
    if len(files.sources) > 1:
        raise InputError("A TREC set takes one source: a file with a query's id, a tab and its text on each line.")
    examples = trec.read_qrels(gold, encoding)
    for file in files.sources.values():
        examples = trec.with_queries(examples, file, encoding)
    return Dataset(files.name, KIND, examples, source_names=("query",))


def _read_dialogs(gold: InputFile, files: SetFiles, encoding: str) -> Dataset:
    examples = visdial.read_dialogs(gold, encoding)
    for file in files.dense:
        examples = visdial.with_dense(examples, file, encoding)
    sources = Sources.of(files.sources)
    for file in sources.lines.values():
        raise InputError("is no image. The only sources that dialogs take are images.", file=file.name)
    dataset = Dataset(files.name, KIND, examples, source_names=("question",), reference_names=("answer",))
    wanted = {example.facts["image_id"] for example in examples}
    images = _images({**files.beside, **sources.media}, wanted)
    if not images and sources.media:
        cause = f"holds no image whose name ends in an image_id, such as {min(wanted):012}.jpg."
        raise InputError(cause, file=sources.unindexed[0].name)
    if not images:
        return dataset
    if lacking := wanted - images.keys():
        dataset.warnings.append(f"{gold.name}: {len(lacking):,} dialogs have no image, first image_id {min(lacking)}.")
    examples = [replace(each, media=(images.get(each.facts["image_id"], Medium()),)) for each in examples]
    return replace(dataset, examples=examples, media_names=("image",))


def _images(files: Mapping[PurePosixPath, InputFile], wanted: set[int]) -> dict[int, Medium]:
    """Match images by the number that ends their names, as in VisualDialog_val2018_000000185565.jpg."""
    found: dict[int, Medium] = {}
    for path, file in files.items():
        number = re.search(r"[0-9]{1,18}$", path.stem)
        if number and (image := int(number[0])) in wanted and content_type(path.name).startswith("image/"):
            if image in found:
                raise InputError(f"is named after image_id {image}, as {found[image].name} is.", file=file.name)
            found[image] = Medium(path.name, file)
    return found
