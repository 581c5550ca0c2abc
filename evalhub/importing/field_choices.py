"""The fields of the samples in an upload's logs, each of which its sender can make a tag or not."""

from collections.abc import Sequence
from dataclasses import dataclass

from scoring.data import Dataset
from scoring.formats.stated_columns import SKIP, spell_columns
from scoring.text.logs.records import LoggedDataset, TagField

_FIELDS_SHOWN = 24


@dataclass(frozen=True)
class FieldChoices:
    key: str
    field: TagField

    @property
    def values(self) -> str:
        return ", ".join(self.field.values)

    @property
    def choices(self) -> list[tuple[str, str, bool]]:
        """For each choice, its part of the option `columns`, its label, and whether it holds. A default needs none."""
        field = self.field
        return [
            ("" if is_tag == field.is_default else spell_columns([(role, self.key)]), label, is_tag == field.is_tag)
            for role, label, is_tag in ((SKIP, "Not read", False), ("tag", "Tag", True))
        ]


def fields_in(datasets: Sequence[Dataset]) -> list[FieldChoices]:
    """Those that are tags unasked come first."""
    found: dict[str, FieldChoices] = {}
    for dataset in (each for each in datasets if isinstance(each, LoggedDataset)):
        for key, field in dataset.tag_fields.items():
            if key not in found or field.is_default:
                found[key] = FieldChoices(key, field)
    return sorted(found.values(), key=lambda each: not each.field.is_default)[:_FIELDS_SHOWN]
