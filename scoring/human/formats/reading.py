"""The formats of files of ratings. Each gives a whole set, with the ratings beside it."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from scoring.data import Dataset, Example, SystemOutputs, parts_of
from scoring.errors import InputError
from scoring.formats.base import Claim, FileFormat
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.formats.rows import JSON_SUFFIXES, TABLE_SUFFIXES, table_header, table_type
from scoring.human.formats import label_lists, mqm_reader
from scoring.human.formats.appraise import is_appraise_export
from scoring.human.formats.brat import declares_error_labels
from scoring.human.formats.jsonl import read_ratings
from scoring.human.formats.records import RatedDataset, RatedSet
from scoring.registry import register_format


class RatingsFormat(FileFormat):
    suffixes: ClassVar[tuple[str, ...]] = TABLE_SUFFIXES
    under_any_name = True

    def claim(self, file: InputFile, options: ReadOptions) -> Claim:
        return Claim.SURELY if self.recognises(file, options) else Claim.NOT

    @abstractmethod
    def read_rated(self, file: InputFile, options: ReadOptions) -> RatedSet: ...

    def read_set(self, files: SetFiles, options: ReadOptions) -> Dataset:
        (file,) = files.gold.values()
        rated = self.read_rated(file, options)
        plain = parts_of(rated.dataset)
        plain["systems"] = [_without_version_mark(system) for system in rated.dataset.systems]
        return RatedDataset(**plain, rated=rated, file=file.name)


def _without_version_mark(system: SystemOutputs) -> SystemOutputs:
    """Two rated versions of a system come back as two systems, whose names must not pass for a stored version's."""
    return replace(system, name=re.sub(r"@([0-9]+)$", r" (version \1)", system.name))


@register_format
class Mqm(RatingsFormat):
    name = "mqm"
    label = "a table of MQM ratings"

    def recognises(self, file: InputFile, options: ReadOptions) -> bool:
        return mqm_reader.is_mqm(file, options.encoding)

    def read_rated(self, file: InputFile, options: ReadOptions) -> RatedSet:
        return mqm_reader.read_mqm(file, reference=options.reference, encoding=options.encoding)


@register_format
class RatingLines(RatingsFormat):
    name = "ratings"
    label = "a list of ratings"
    suffixes = JSON_SUFFIXES

    def recognises(self, file: InputFile, options: ReadOptions) -> bool:
        if table_type(file, options.encoding) != "jsonl":
            return False
        keys = set(table_header(file, options.encoding, lambda names: len({"rater", "target"} & set(names))))
        return {"rater", "target"} <= keys and bool({"spans", "score"} & keys) and "severity" not in keys

    def read_rated(self, file: InputFile, options: ReadOptions) -> RatedSet:
        return read_ratings(file, reference=options.reference, encoding=options.encoding)


@register_format
class LabelList(RatingsFormat):
    name = "labels"
    label = "an export of labels"

    def recognises(self, file: InputFile, options: ReadOptions) -> bool:
        return label_lists.lists_labels(file, options.encoding)

    def read_rated(self, file: InputFile, options: ReadOptions) -> RatedSet:
        return label_lists.read_label_list(file, reference=options.reference, encoding=options.encoding)


class RefusedRatings(RatingsFormat):
    """Ratings that make no set. They are claimed in every role, so that no other format takes them for texts."""

    holds_outputs = True
    cause: ClassVar[str]

    def read_rated(self, file: InputFile, options: ReadOptions) -> RatedSet:
        raise InputError(self.cause, file=file.name)

    def read_outputs(
        self, name: str, file: InputFile, examples: Sequence[Example], options: ReadOptions
    ) -> SystemOutputs:
        raise InputError(self.cause, file=file.name)


@register_format
class Appraise(RefusedRatings):
    name = "appraise"
    label = "an export of ratings from Appraise"
    cause = (
        "is an export of ratings from Appraise, which has none of the texts. Import it by itself, into the task that "
        "already holds the sets that were rated."
    )

    def recognises(self, file: InputFile, options: ReadOptions) -> bool:
        return is_appraise_export(file, options.encoding)


@register_format
class BratLabels(RefusedRatings):
    name = "brat-labels"
    label = "a brat export of error labels"
    suffixes = (".conf",)
    cause = (
        "belongs to a brat export of error labels, which lacks the sources and scores of the ratings. "
        "To import a session, export it in the format ratings, mqm, jsonl or csv."
    )

    def recognises(self, file: InputFile, options: ReadOptions) -> bool:
        return declares_error_labels(file)
