"""The fields of the samples in an upload's logs, each of which its sender can make a tag or not."""

from collections.abc import Sequence
from dataclasses import dataclass

from scoring.data import Dataset
from scoring.formats.stated_columns import SKIP, Stated, spell_columns
from scoring.text.logs.records import LoggedDataset

_FIELDS_SHOWN = 24


@dataclass(frozen=True)
class FieldChoices:
    key: str
    is_tag: bool
    is_stated: bool
    # A few of its values.
    values: Sequence[str]

    @property
    def choices(self) -> list[tuple[str, str, bool]]:
        """For each choice, its part of the option `columns`, its label, and whether it holds. A default needs none."""
        choices = ((SKIP, "Not read", not self.is_tag), ("tag", "Tag", self.is_tag))
        return [
            ("" if holds and not self.is_stated else spell_columns([(role, self.key)]), label, holds)
            for role, label, holds in choices
        ]


def fields_in(datasets: Sequence[Dataset], columns: str) -> list[FieldChoices]:
    stated = {name.casefold() for _, name in Stated.parse(columns).pairs}
    found: dict[str, FieldChoices] = {}
    for dataset in (each for each in datasets if isinstance(each, LoggedDataset)):
        for key, field in dataset.tag_fields.items():
            if key not in found or field.is_tag:
                found[key] = FieldChoices(key, field.is_tag, key.casefold() in stated, field.values)
    return list(found.values())[:_FIELDS_SHOWN]
