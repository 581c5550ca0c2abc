"""Reads COCO's caption annotations and results, which are joined by the ids of their images."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import PurePosixPath
from typing import Any

from scoring.data import Dataset, Example, SystemOutputs
from scoring.errors import InputError
from scoring.formats.base import Claim, FileFormat
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.formats.joining import Entry, have_ids, join
from scoring.formats.json_limits import read_json_text
from scoring.formats.json_text import parse_json_values
from scoring.formats.names import by_name
from scoring.formats.rows import JSON_SUFFIXES, as_text, parse_as_spelt, read_table, table_header, table_type
from scoring.registry import register_format

_MAX_CAPTIONS = 1000
_RESULT_COLUMNS = frozenset({"image_id", "caption"})


@register_format
class Coco(FileFormat):
    name = "coco"
    label = "COCO captions"
    suffixes = JSON_SUFFIXES
    holds_outputs = True

    def claim(self, file: InputFile, options: ReadOptions) -> Claim:
        if table_type(file, options.encoding) != "jsonl":
            return Claim.NOT
        # Whoever gives roles to the columns of results wants them read as a table.
        is_own = _is_annotations(file, options.encoding) or (
            not options.columns and _is_results(file, options.encoding)
        )
        return Claim.SURELY if is_own else Claim.NOT

    def holds_set(self, file: InputFile, options: ReadOptions) -> bool:
        return _is_annotations(file, options.encoding) or not _is_results(file, options.encoding)

    def read_set(self, files: SetFiles, options: ReadOptions) -> Dataset:
        (file,) = files.gold.values()
        return _read_annotations(file, list(files.predictions.values()), options.encoding)

    def read_outputs(
        self, name: str, file: InputFile, examples: Sequence[Example], options: ReadOptions
    ) -> SystemOutputs:
        if not have_ids(examples):
            cause = "names images by id, but the set has no ids. Import it from COCO annotations."
            raise InputError(cause, file=file.name)
        return join(name, _entries(file, options.encoding), examples, file)

    def gather(
        self, tree: Tree, homes: Collection[PurePosixPath], options: ReadOptions
    ) -> Iterator[tuple[PurePosixPath, SetFiles]]:
        annotations = {path: file for path, file in tree.files.items() if self.holds_set(file, options)}
        for path, file in annotations.items():
            if rivals := [other.name for other in annotations if other.parent == path.parent and other != path]:
                raise InputError(f"lies beside {rivals[0]}. Keep one, or name it as the gold (--gold).", file=file.name)
            # COCO keeps annotations/, results/ and the images side by side.
            others = set(homes) - {path.parent}
            is_alone = not any(other.is_relative_to(path.parent.parent) for other in others)
            folder = path.parent.parent if path.parent.name.lower() == "annotations" and is_alone else path.parent
            inner = [other for other in others if other.is_relative_to(folder)]
            results = [
                result
                for place, result in tree.files.items()
                if place not in annotations
                and place.is_relative_to(folder)
                and not any(map(place.is_relative_to, inner))
            ]
            yield folder, SetFiles(folder.name or tree.name, {path.stem: file}, by_name(results), {}, {})


def _is_annotations(file: InputFile, encoding: str) -> bool:
    """COCO's files of objects and of key points start like those of captions, so the whole file must be read."""

    def has_captions() -> bool:
        # A second value makes it JSONL.
        values = [value for _, value in islice(parse_json_values(read_json_text(file, encoding), file.name), 2)]
        found = values[0].get("annotations") if len(values) == 1 else None
        return isinstance(found, list) and any(isinstance(each, dict) and "caption" in each for each in found[:1])

    head = file.head(encoding).lstrip()
    if not head.startswith("{") or ('"images"' not in head and '"annotations"' not in head):
        return False
    return file.remember(("coco", encoding), has_captions)


def _is_results(file: InputFile, encoding: str) -> bool:
    return _rate(table_header(file, encoding, _rate)) == len(_RESULT_COLUMNS)


def _rate(header: Sequence[str]) -> int:
    return len(_RESULT_COLUMNS.intersection(header))


def _read_annotations(file: InputFile, results: Sequence[InputFile], encoding: str) -> Dataset:
    """The images of `results`, in their order, as COCO scores them; without results, every image with captions."""
    content = parse_as_spelt(read_json_text(file, encoding), file)
    names = {_id(image, "id", file): image.get("file_name") for image in _objects(content, "images", file)}
    captions = defaultdict(list)
    for annotation in _objects(content, "annotations", file):
        captions[_id(annotation, "image_id", file)].append(_caption(annotation, file))
    if not captions:
        raise InputError('has no captions under "annotations".', file=file.name)
    wanted: dict[str, None] = {}
    for result in results:
        for entry in _entries(result, encoding):
            if entry.id not in captions:
                raise InputError(f"has the image {entry.id}, for which {file.name} has no caption.", file=result.name)
            wanted[entry.id] = None
    ids = list(wanted) or [id_ for id_ in names | captions if id_ in captions]
    width = max(len(captions[id_]) for id_ in ids)
    if width > _MAX_CAPTIONS:
        raise InputError(f"has more than {_MAX_CAPTIONS:,} captions for an image, the limit.", file=file.name)
    examples = [Example((), (*captions[id_], *[""] * (width - len(captions[id_]))), facts={"id": id_}) for id_ in ids]
    dataset = Dataset(file.stem, "generation", examples, reference_names=tuple(map(str, range(1, width + 1))))
    images = [as_text(names.get(id_), '"file_name"', file) for id_ in ids]
    if not any(images):
        return dataset
    examples = [replace(example, sources=(image,)) for example, image in zip(examples, images, strict=True)]
    return replace(dataset, examples=examples, source_names=("image",))


def _entries(file: InputFile, encoding: str) -> list[Entry]:
    rows = read_table(file, encoding, _rate).rows
    return [Entry(_id(row.cells, "image_id", file), _caption(row.cells, file), row.line) for row in rows]


def _objects(content: Any, key: str, file: InputFile) -> list[dict[str, Any]]:
    found = content.get(key, []) if isinstance(content, dict) else None
    if not isinstance(found, list) or not all(isinstance(each, dict) for each in found):
        raise InputError(f'needs a list of objects under "{key}".', file=file.name)
    return found


def _id(item: Mapping[str, Any], key: str, file: InputFile) -> str:
    if id_ := as_text(item.get(key), f'"{key}"', file):
        return id_.removesuffix(".0")  # pandas writes 7 as 7.0.
    raise InputError(f'has an entry without "{key}".', file=file.name)


def _caption(item: Mapping[str, Any], file: InputFile) -> str:
    if "caption" not in item:
        raise InputError(f'has no "caption" for the image {item["image_id"]}.', file=file.name)
    return " ".join(as_text(item["caption"], '"caption"', file).split())
